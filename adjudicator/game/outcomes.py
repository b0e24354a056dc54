"""The ways that a run of the board can end, and the book's penalties."""

from dataclasses import replace

from adjudicator.game import scoring
from adjudicator.game.actions import (
    Action,
    BallDown,
    Foul,
    Fumble,
    FumbleFlip,
    NoGain,
    Override,
    OwnPenalty,
    Penalty,
    Safety,
    Touchback,
    Touchdown,
)
from adjudicator.game.context import Context, Refused, require, require_phase
from adjudicator.game.lineups import first_down, line_up, out_of_play
from adjudicator.game.state import GOAL_LINE_YD, LooseBall, State, tidy
from adjudicator.game.terms import KICKOFFS, RUNS, SNAPS, Coach, Passing, Phase, Step
from adjudicator.game.words import ENDINGS

_FOUL_ONLY_WITH = {
    Foul.LINEMAN_HIT_BY_PASS: Passing.FIGURE,
    Foul.LINEMAN_TOUCHED_BALL: Passing.STICKS,
    Foul.OFFENSIVE_INTERFERENCE: Passing.STICKS,
    Foul.DEFENSIVE_INTERFERENCE: Passing.STICKS,
}
_END_ZONE_INTERFERENCE_YD = 99.0


def ball_down(state: State, action: BallDown, context: Context) -> State:
    require_phase(
        state, SNAPS if action.how in ("sack", "catch", "interception") else RUNS, ENDINGS[action.how].lower()
    )
    intercepted = action.how == "interception"
    carrier = _carrier(state, action.carrier or (state.possession.other if intercepted else None))
    require(not intercepted or carrier is not state.possession, "Only the defense can intercept a pass.")
    ball_on_yd = state.progress(action.spot_yd, carrier)
    if state.phase is Phase.ONSIDE and carrier is state.possession:
        line_yd = state.ball_on_yd + context.profile.kicking.onside_yd
        require(ball_on_yd > line_yd, f"The kicking team may recover only past its own {line_yd:g}.")
    if ball_on_yd <= 0 and action.how in ("interception", "recovery") and carrier is not state.possession:
        return scoring.touchback(state, context, carrier)
    return scoring.ball_down(state, context, carrier, ball_on_yd)


def touchdown(state: State, action: Touchdown, context: Context) -> State:
    require_phase(state, RUNS, "touchdown")
    return scoring.touchdown(state, context, _carrier(state, action.carrier))


def safety(state: State, action: Safety, context: Context) -> State:
    require_phase(state, RUNS, "safety")
    return scoring.safety(state, context, _carrier(state, action.carrier))


def touchback(state: State, _action: Touchback, context: Context) -> State:
    require_phase(state, RUNS, "touchback")
    return scoring.touchback(state, context, state.possession.other)


def no_gain(state: State, action: NoGain, context: Context) -> State:
    require_phase(state, SNAPS, ENDINGS[action.how].lower())
    return scoring.next_down(state, context, state.ball_on_yd)


def fumble(state: State, action: Fumble, context: Context) -> State:
    require_phase(state, RUNS, "fumble")
    carrier = _carrier(state, action.carrier)
    short_of_the_goal = state.progress(action.spot_yd, carrier) < GOAL_LINE_YD
    require(short_of_the_goal, "A base that comes to rest across the goal line has scored, not fumbled.")
    if state.phase is Phase.TWO_POINT:
        return scoring.try_over(state, context, points=0)  # It fails whichever way the coin would fall.
    return replace(out_of_play(state, Phase.FUMBLE), loose_ball=LooseBall(carrier, action.spot_yd, state.phase))


def fumble_flip(state: State, action: FumbleFlip, context: Context) -> State:
    loose = state.loose_ball
    if loose is None:
        raise Refused("There is no fumble to flip a coin for.")
    coach = loose.carrier if action.heads else loose.carrier.other
    state = replace(state, phase=loose.during, loose_ball=None, headline="")
    ball_on_yd = state.progress(loose.spot_yd, coach)
    regained = coach is state.possession and coach is not loose.carrier
    if regained and 0 < ball_on_yd < GOAL_LINE_YD:
        # The ball changed hands twice, so the old series of downs is over.
        return scoring.new_possession(state, context, coach, scoring.rounded(state, ball_on_yd), "Turnover")
    return scoring.ball_down(state, context, coach, ball_on_yd)


def penalty(state: State, action: Penalty, context: Context) -> State:
    """Near a goal line a penalty is half the distance to it."""
    require_phase(state, SNAPS, "such penalty")
    declared, needed = context.way_of_passing(state), _FOUL_ONLY_WITH.get(action.foul)
    require(
        declared is None or needed in (None, declared),
        f"That foul belongs to the other way of passing: {context.setup.name(state.possession)} declared {declared}.",
    )
    if action.foul is Foul.DEFENSIVE_INTERFERENCE:
        return _defensive_interference(state, action.spot_yd, context)
    walked_yd = min(context.rules.penalty_yd, state.ball_on_yd / 2)
    return scoring.next_down(state, context, tidy(state.ball_on_yd - walked_yd))


def own_penalty(state: State, action: OwnPenalty, context: Context) -> State:
    require_phase(state, RUNS, "penalty")
    if action.against is state.possession:
        ball_on_yd = tidy(state.ball_on_yd - min(action.yards, state.ball_on_yd / 2))
    else:
        ball_on_yd = tidy(state.ball_on_yd + min(action.yards, (GOAL_LINE_YD - state.ball_on_yd) / 2))
    require(state.phase not in KICKOFFS, "A kickoff is always taken from its own line: void it, and kick again.")
    if action.down == "lost":
        require_phase(state, SNAPS, "loss of down")
        return scoring.next_down(state, context, ball_on_yd)
    line_to_gain_yd = state.progress(state.line_to_gain_yd)
    if state.phase is not Phase.TWO_POINT and (action.down == "first" or ball_on_yd >= line_to_gain_yd):
        return first_down(replace(state, headline="First down"), context, state.possession, ball_on_yd)
    return line_up(state, state.phase, state.possession, ball_on_yd, state.down, line_to_gain_yd)


def with_carrier_named(action: Action, state: State) -> Action:
    """An ending is stored with the coach who had the ball, so that no change to an earlier entry gives it away."""
    if isinstance(action, Override):
        return action.model_copy(update={"outcome": with_carrier_named(action.outcome, state)})
    if not isinstance(action, BallDown | Touchdown | Safety | Fumble) or action.carrier:
        return action
    intercepted = isinstance(action, BallDown) and action.how == "interception"
    return action.model_copy(update={"carrier": state.possession.other if intercepted else _carrier(state, None)})


def _defensive_interference(state: State, spot_yd: float | None, context: Context) -> State:
    if spot_yd is None:
        raise Refused("Defensive interference is walked off from the spot of the foul: give spot_yd.")
    foul_yd = max(state.progress(spot_yd), 0)
    if foul_yd >= GOAL_LINE_YD:
        ball_on_yd = max(_END_ZONE_INTERFERENCE_YD, (state.ball_on_yd + GOAL_LINE_YD) / 2)
    else:
        ball_on_yd = foul_yd + min(context.rules.penalty_yd, (GOAL_LINE_YD - foul_yd) / 2)
    if state.phase is Phase.TWO_POINT:
        return line_up(state, Phase.TWO_POINT, state.possession, ball_on_yd, 1, GOAL_LINE_YD)
    return first_down(replace(state, headline="First down"), context, state.possession, ball_on_yd)


def _carrier(state: State, named: Coach | None) -> Coach:
    if state.phase in (Phase.KICKOFF, Phase.PUNT):
        require(named is not state.possession, "The kicking team gets the ball only by winning a fumble's coin flip.")
    changed_hands = state.phase not in SNAPS or state.step is Step.INTERCEPTION
    return named or (state.possession.other if changed_hands else state.possession)
