"""Choosing a kick or a try, and the kicks that end without a run of the board."""

from dataclasses import replace

from adjudicator.game import scoring
from adjudicator.game.actions import Choose, Kick, OnsideFailed, PuntNoReturn
from adjudicator.game.context import Context, Refused, require, require_nothing_pending, require_phase
from adjudicator.game.lineups import try_after_touchdown
from adjudicator.game.state import GOAL_LINE_YD, State
from adjudicator.game.terms import DOWNS, KICKOFFS, PLACE_KICKS, TRIES, Phase
from adjudicator.game.words import PLAY_NAMES

_FOAM_BALL_YD = 3.0
"""An onside ball that still touches the line is short, so its spot may lie this far beyond the line."""


def choose(state: State, action: Choose, context: Context) -> State:
    phase = Phase(action.play)
    alternatives = next(family for family in (KICKOFFS, TRIES, DOWNS) if phase in family)
    require_phase(state, alternatives - {phase}, f"change to {PLAY_NAMES[phase].lower()}")
    require_nothing_pending(state)
    if phase in TRIES:
        return try_after_touchdown(state, context, state.possession, phase)
    if phase is Phase.ONSIDE:
        require(state.may_kick_onside, "An onside kick has to be announced straight after a score.")
    if phase is Phase.PUNT:
        require(state.overtime is None, "There are no punts in overtime.")
        require(not punt_is_touchback(state, context), "A punt from here is a touchback: it cannot be returned.")
    if phase is Phase.FIELD_GOAL:
        within_yd = context.rules.field_goal_within_yd
        require(not (state.overtime and state.overtime.one_play), "This round of overtime allows no field goal.")
        require(state.ball_on_yd >= GOAL_LINE_YD - within_yd, f"A field goal needs the opponents' {within_yd:g}.")
    return replace(state, phase=phase, step=None, step_since_s=None)


def kick(state: State, action: Kick, context: Context) -> State:
    require_phase(state, PLACE_KICKS, "kick at goal")
    if state.phase is Phase.EXTRA_POINT:
        require(action.good or not context.setup.automatic_extra_points, "The coaches made extra points automatic.")
        return scoring.try_over(state, context, context.rules.extra_point_points if action.good else 0)
    if action.good:
        return scoring.field_goal(state, context)
    kicked_from_yd = state.ball_on_yd - context.rules.field_goal_behind_line_yd
    defense = state.possession.other
    return scoring.new_possession(state, context, defense, GOAL_LINE_YD - kicked_from_yd, "The field goal is no good")


def punt_no_return(state: State, _action: PuntNoReturn, context: Context) -> State:
    require_phase(state, (Phase.SCRIMMAGE, Phase.PUNT), "punt")
    require(state.overtime is None, "There are no punts in overtime.")
    receiver = state.possession.other
    if punt_is_touchback(state, context):
        return scoring.touchback(state, context, receiver)
    lands_yd = state.ball_on_yd + context.profile.kicking.punt_yd
    return scoring.new_possession(state, context, receiver, GOAL_LINE_YD - lands_yd, "")


def punt_is_touchback(state: State, context: Context) -> bool:
    """Any punt that would reach the goal line is one."""
    return state.ball_on_yd + context.profile.kicking.punt_yd >= GOAL_LINE_YD


def onside_failed(state: State, action: OnsideFailed, context: Context) -> State:
    require_phase(state, (Phase.ONSIDE,), "failed onside kick")
    receiver = state.possession.other
    if action.how == "untouched":
        return scoring.new_possession(state, context, receiver, context.rules.onside_untouched_yd, "")
    if action.spot_yd is None:
        raise Refused("The receivers take over where the ball stopped or was touched: give spot_yd.")
    line_yd = state.ball_on_yd + context.profile.kicking.onside_yd
    travelled_to_yd = state.progress(action.spot_yd)
    require(travelled_to_yd <= line_yd + _FOAM_BALL_YD, f"That ball is past the {line_yd:g}, so it is in play.")
    spot_yd = scoring.rounded(state, state.progress(action.spot_yd, receiver))
    return scoring.new_possession(state, context, receiver, spot_yd, "")
