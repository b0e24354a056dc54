"""Between the game and the rules of one play: what the judge is told, and what its result proposes."""

from adjudicator.game import actions
from adjudicator.game.context import Refused
from adjudicator.game.lineups import INCHES_YD
from adjudicator.game.log import Game
from adjudicator.game.measurement import with_measurement
from adjudicator.game.reducer import end_play
from adjudicator.game.state import State
from adjudicator.game.statements import Decision, Situation
from adjudicator.game.terms import Phase
from adjudicator.play import Call, Play
from adjudicator.ruling import Ending, Kind, Result, Verdict
from calibration.board import Board

KICK_CALLS = {Phase.KICKOFF: Call.KICKOFF, Phase.ONSIDE: Call.ONSIDE, Phase.PUNT: Call.PUNT}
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
    endings = (
        actions.Ending(label=one.label, outcome=outcome_of(one, game.state)) for one in result.endings if outcome
    )
    proposal = actions.Propose(
        play_id=play_id, outcome=outcome, text=text, sure=sure, frame=result.frame, endings=tuple(endings)
    )
    return with_measurement(proposal, result.spot_error_yd or 0, game.state, game.profile.game)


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
