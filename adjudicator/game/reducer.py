"""`reduce(state, action, context) -> state`: the whole game. Undo works on the log, in log.py."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from adjudicator.game import actions, clocks, corrections, kicks, outcomes, periods, procedure
from adjudicator.game.context import Context, Refused, require, require_phase
from adjudicator.game.state import Pending, State
from adjudicator.game.terms import DOWNS, PLAYS, RUNS

Handler = Callable[[State, Any, Context], State]


def reduce(state: State, action: actions.Action, context: Context) -> State:
    """Raises Refused, with the reason, if the action makes no sense in this state."""
    if type(action) not in _OUTCOMES:
        return _OTHERS[type(action)](state, action, context)
    camera_has_ruled = state.pending and state.pending.outcome
    require(not camera_has_ruled, "A ruling is waiting: accept it, void it, or override it with a reason.")
    return end_play(state, action, context)


def allowed(state: State, action: actions.Action, context: Context) -> bool:
    try:
        reduce(state, action, context)
    except Refused:
        return False
    return True


def end_play(state: State, outcome: actions.Action, context: Context) -> State:
    """The state once the play has ended so, whatever the camera proposed."""
    played = replace(state, pending=None, headline="", plays_in_period=state.plays_in_period + (state.phase in DOWNS))
    return _OUTCOMES[type(outcome)](played, outcome, context)


def _propose(state: State, action: actions.Propose, context: Context) -> State:
    require_phase(state, RUNS, "ruling from the camera")
    same_play = state.pending is None or state.pending.play_id == action.play_id
    require(same_play, "The last play's ruling is waiting: accept, override or void it first.")
    if action.outcome:
        end_play(state, action.outcome, context)  # What could not be accepted is not proposed.
    return replace(state, pending=Pending(action.play_id, action.outcome, action.text, action.sure))


def _accept(state: State, _action: actions.Accept, context: Context) -> State:
    if state.pending is None:
        raise Refused("There is no ruling to accept.")
    if state.pending.outcome is None:
        raise Refused("The camera made no call: say how the play ended, or void it.")
    return end_play(state, state.pending.outcome, context)


def _override(state: State, action: actions.Override, context: Context) -> State:
    require(state.pending, "There is no ruling to override. To change an accepted one, undo it first.")
    return end_play(state, action.outcome, context)


def _void(state: State, action: actions.Void, _context: Context) -> State:
    require_phase(state, PLAYS, "play to void")
    require(state.pending or state.step or action.play_id, "There is no play to void. Undo takes back a finished one.")
    if state.pending:
        require(action.play_id in (None, state.pending.play_id), "Another play's ruling is waiting.")
    return replace(state, pending=None, step=None, step_since_s=None)


_OUTCOMES: dict[type, Handler] = {
    actions.BallDown: outcomes.ball_down,
    actions.Touchdown: outcomes.touchdown,
    actions.Safety: outcomes.safety,
    actions.Touchback: outcomes.touchback,
    actions.NoGain: outcomes.no_gain,
    actions.Fumble: outcomes.fumble,
    actions.Penalty: outcomes.penalty,
    actions.Kick: kicks.kick,
    actions.PuntNoReturn: kicks.punt_no_return,
    actions.OnsideFailed: kicks.onside_failed,
}

_OTHERS: dict[type, Handler] = {
    actions.Propose: _propose,
    actions.Accept: _accept,
    actions.Override: _override,
    actions.Void: _void,
    actions.FumbleFlip: outcomes.fumble_flip,
    actions.Choose: kicks.choose,
    actions.TakeStep: procedure.take_step,
    actions.RunClock: clocks.run_clock,
    actions.Correct: corrections.correct,
    actions.CoinToss: periods.coin_toss,
    actions.StartAt: periods.start_at,
    actions.DeclarePassing: periods.declare_passing,
    actions.Timeout: periods.timeout,
    actions.ChangeEnds: periods.change_ends,
    actions.EndPeriod: periods.end_period,
    actions.Forfeit: periods.forfeit,
    actions.ConfirmResult: periods.confirm_result,
}
