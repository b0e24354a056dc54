"""Between the game and the rules of one play: what the judge is told, and what its result proposes."""

import math

from adjudicator.game import actions
from adjudicator.game.context import Refused
from adjudicator.game.lineups import INCHES_YD
from adjudicator.game.log import Game
from adjudicator.game.reducer import end_play
from adjudicator.game.state import State, tidy
from adjudicator.game.statements import Decision, Situation
from adjudicator.game.terms import Phase
from adjudicator.play import Call, Play
from adjudicator.ruling import Ending, Kind, Result, Verdict
from calibration.board import Board

KICK_CALLS = {Phase.KICKOFF: Call.KICKOFF, Phase.ONSIDE: Call.ONSIDE, Phase.PUNT: Call.PUNT}
MADE, SHORT = "First down", "Short of a first down"
_AT_A_SPOT = {Kind.TACKLE, Kind.SACK, Kind.OUT_OF_BOUNDS, Kind.DOWN, Kind.CATCH, Kind.INTERCEPTION, Kind.RECOVERY}


def play_for(state: State | Situation, board: Board) -> Play:
    """The next play as far as the game knows it. The call, the carrier and the stops are for people to add."""
    return Play(board, state.los_yd, state.direction, state.to_go_yd, KICK_CALLS.get(state.phase, Call.RB))


def propose(play_id: int, result: Result, game: Game) -> actions.Propose:
    """A result that the game could not take becomes no call, with the reason.

    Where the play likelier goes on, what may have ended it is proposed, with playing on first among its endings.
    """
    outcome, text = outcome_of(ending_in_question(result) or result, game.state), result.text
    if outcome:
        try:
            end_play(game.state, outcome, game.context(0.0))
        except Refused as refusal:
            outcome, text = None, f"{text} {refusal}"
    sure = outcome is not None and result.verdict is Verdict.YES
    endings = tuple(
        actions.Ending(label=one.label, outcome=outcome_of(one, game.state)) for one in result.endings if outcome
    )
    endings += _measurement(outcome, result.spot_error_yd or 0, game.state)[1 if endings else 0 :]
    return actions.Propose(play_id=play_id, outcome=outcome, text=text, sure=sure, frame=result.frame, endings=endings)


def _measurement(outcome: actions.Outcome | None, error_yd: float, state: State) -> tuple[actions.Ending, ...]:
    """The ball on each side of the line to gain, as it was measured first, if the camera cannot tell which it is."""
    if not isinstance(outcome, actions.BallDown) or outcome.carrier is not state.possession:
        return ()
    line_yd = state.progress(state.line_to_gain_yd)
    past_yd = state.progress(outcome.spot_yd) - line_yd
    # The line was set from an earlier spot, which had as much error.
    if state.phase is not Phase.SCRIMMAGE or state.goal_to_go or abs(past_yd) >= math.hypot(error_yd, error_yd):
        return ()

    def ending(label: str, past_yd: float) -> actions.Ending:
        spot_yd = tidy(state.progress(line_yd + past_yd))
        return actions.Ending(label=label, outcome=outcome.model_copy(update={"spot_yd": spot_yd}))

    if past_yd >= 0:
        return actions.Ending(label=MADE, outcome=outcome), ending(SHORT, -INCHES_YD)
    return actions.Ending(label=SHORT, outcome=outcome), ending(MADE, 0)


def ending_in_question(result: Result) -> Ending | None:
    """Of a close call that leans to no call."""
    others = (one for one in result.endings if one.kind is not Kind.NO_CALL)
    return next(others, None) if result.kind is Kind.NO_CALL else None


def outcome_of(result: Result | Ending | Decision, state: State) -> actions.Outcome | None:
    changed_hands = result.turnover or state.phase in (Phase.KICKOFF, Phase.PUNT)
    carrier = state.possession.other if changed_hands else state.possession
    match result.kind:
        case Kind.TOUCHDOWN:
            return actions.Touchdown(carrier=carrier)
        case Kind.SAFETY:
            return actions.Safety(carrier=carrier)
        case Kind.INCOMPLETE:
            return actions.NoGain(how="incomplete")
        case Kind.DEAD_BALL:
            return actions.NoGain(how="dead_ball")
        case Kind.ILLEGAL_TOUCH:
            return actions.Penalty(foul=actions.Foul.LINEMAN_TOUCHED_BALL)
    if result.spot_yd is None:
        return None
    spot_yd = min(max(result.spot_yd, -actions.END_ZONE_YD), 100 + actions.END_ZONE_YD)
    if result.kind is Kind.FUMBLE:
        return actions.Fumble(spot_yd=spot_yd, carrier=carrier)
    if result.kind is Kind.SACK and state.progress(spot_yd) <= 0:
        # His nose is in the end zone but the rest of his base is not, or the rules would have called a safety.
        spot_yd = state.progress(INCHES_YD)
    if result.kind in _AT_A_SPOT:
        return actions.BallDown.model_validate({"spot_yd": spot_yd, "carrier": carrier, "how": result.kind.value})
    return None
