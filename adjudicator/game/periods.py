"""Starting and ending the game and its periods, and what the coaches ask for between plays."""

from dataclasses import replace

from adjudicator.game import overtime
from adjudicator.game.actions import (
    ChangeEnds,
    CoinToss,
    ConfirmResult,
    DeclarePassing,
    EndPeriod,
    Forfeit,
    StartAt,
    Timeout,
)
from adjudicator.game.clocks import stop_game_clock
from adjudicator.game.context import Context, require, require_nothing_pending, require_phase
from adjudicator.game.lineups import first_down, kickoff, out_of_play
from adjudicator.game.state import GOAL_LINE_YD, CoachState, Decided, FinalResult, State, opposite, tidy
from adjudicator.game.terms import BEFORE_THE_CALL, DOWNS, KICKOFFS, PLAYS, Coach, Passing, Phase


def before_the_toss(context: Context) -> State:
    coach = CoachState(timeouts_left=context.timeouts_per_half)
    return State(home=coach, away=coach, spot_rounding_yd=context.setup.spot_rounding_yd)


def coin_toss(state: State, action: CoinToss, context: Context) -> State:
    require_phase(state, (Phase.TOSS, Phase.OVERTIME_TOSS), "coin toss")
    # The winner attacks the end that the loser defends.
    if state.phase is Phase.OVERTIME_TOSS:
        return overtime.start_round(state, context, 1, action.winner, action.loser_defends)
    state = replace(state, possession=action.winner, direction=action.loser_defends, opening_receiver=action.winner)
    return kickoff(state, context, action.winner.other)


def start_at(state: State, action: StartAt, context: Context) -> State:
    require(state.phase is Phase.TOSS, "The game has started already: correct the line of scrimmage instead.")
    state = replace(state, possession=action.possession, direction=action.direction, opening_receiver=action.possession)
    return first_down(state, context, action.possession, state.progress(action.los_yd))


def declare_passing(state: State, action: DeclarePassing, context: Context) -> State:
    require_phase(state, PLAYS | {Phase.TOSS, Phase.OVERTIME_TOSS}, "declaration")
    declared = state.of(action.coach).passing[context.half(state)]
    name = context.setup.name(action.coach)
    require(declared is None, f"{name} declared {declared} passing, and keeps it for the half.")
    return with_passing(state, context, action.coach, action.way)


def with_passing(state: State, context: Context, coach: Coach, way: Passing) -> State:
    first, second = state.of(coach).passing
    return state.with_coach(coach, passing=(first, way) if context.half(state) else (way, second))


def timeout(state: State, action: Timeout, context: Context) -> State:
    require_phase(state, PLAYS, "timeout")
    require_nothing_pending(state)
    left = state.of(action.coach).timeouts_left
    require(left or context.timeouts_per_half, f"There are no timeouts in {context.setup.stage} play.")
    require(left, f"{context.setup.name(action.coach)} has no timeout left in this half.")
    require(state.step is None or state.step in BEFORE_THE_CALL, "No timeout now: the ball is in play.")
    state = stop_game_clock(state.with_coach(action.coach, timeouts_left=left - 1), context)
    return replace(state, step=None, step_since_s=None)


def change_ends(state: State, _action: ChangeEnds, _context: Context) -> State:
    require_phase(state, PLAYS, "change of ends")
    require_nothing_pending(state)
    return _mirrored(state)


def end_period(state: State, _action: EndPeriod, context: Context) -> State:
    require_nothing_pending(state)
    if state.phase is Phase.OVERTIME_TOSS or (state.overtime and state.phase is Phase.SCRIMMAGE):
        return _call_it_a_tie(state, context)
    require_phase(state, KICKOFFS | DOWNS, "end of a period")
    require(state.overtime is None, "Overtime ends when both coaches have had their turn.")
    state = replace(stop_game_clock(state, context), headline="", step=None, step_since_s=None)
    if state.period == context.rules.periods:
        return overtime.end_regulation(state)
    following = replace(_mirrored(state), period=state.period + 1, plays_in_period=0, clock_used_s=0.0)
    if context.half(following) == context.half(state):
        return following
    for coach in Coach:
        following = following.with_coach(coach, timeouts_left=context.timeouts_per_half)
    return kickoff(following, context, kicker=state.opening_receiver)


def forfeit(state: State, action: Forfeit, context: Context) -> State:
    require_phase(state, set(Phase) - {Phase.CONFIRMED}, "forfeit")
    over = out_of_play(stop_game_clock(state, context), Phase.CONFIRMED)
    result = FinalResult(action.coach.other, Decided.BY_FORFEIT)
    return replace(over, pending=None, loose_ball=None, headline="", result=result)


def confirm_result(state: State, _action: ConfirmResult, _context: Context) -> State:
    require_phase(state, (Phase.FINAL,), "result to confirm")
    return replace(state, phase=Phase.CONFIRMED, headline="")


def _call_it_a_tie(state: State, context: Context) -> State:
    """For when the hall has to close. The book has no ties."""
    require(context.setup.stage == "pool", "A bracket game needs a winner.")
    between_rounds = state.overtime is None or state.overtime.turn == 1
    require(between_rounds and not overtime.winner_on_points(state), "The round of overtime has to be finished.")
    return replace(out_of_play(state, Phase.FINAL), headline="", result=FinalResult(None, Decided.TIED))


def _mirrored(state: State) -> State:
    turned = state.overtime and replace(state.overtime, direction=opposite(state.overtime.direction))
    mirrored_yd = tidy(GOAL_LINE_YD - state.los_yd)
    return replace(state, direction=opposite(state.direction), los_yd=mirrored_yd, overtime=turned)
