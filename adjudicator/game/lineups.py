"""Putting the ball down for the next play. Every `ball_on_yd` is from the own goal line of the coach who has it."""

from dataclasses import replace

from adjudicator.game.context import Context
from adjudicator.game.state import GOAL_LINE_YD, State, tidy
from adjudicator.game.terms import Coach, Phase

INCHES_YD = 0.001
"""The nearest that the ball is ever spotted to a goal line."""


def line_up(state: State, phase: Phase, coach: Coach, ball_on_yd: float, down: int, line_to_gain_yd: float) -> State:
    ball_on_yd = tidy(min(max(ball_on_yd, INCHES_YD), GOAL_LINE_YD - INCHES_YD))
    return replace(
        state,
        phase=phase,
        possession=coach,
        direction=state.direction_of(coach),
        los_yd=state.progress(ball_on_yd, coach),
        down=down,
        to_go_yd=tidy(max(min(line_to_gain_yd, GOAL_LINE_YD) - ball_on_yd, INCHES_YD)),
        may_kick_onside=False,
        step=None,
        step_since_s=None,
        loose_ball=None,
    )


def first_down(state: State, context: Context, coach: Coach, ball_on_yd: float) -> State:
    """Overtime gives one set of downs to score, so there the line to gain is the goal line."""
    line_to_gain_yd = GOAL_LINE_YD if state.overtime else max(ball_on_yd, INCHES_YD) + context.rules.first_down_yd
    return line_up(state, Phase.SCRIMMAGE, coach, ball_on_yd, 1, line_to_gain_yd)


def kickoff(state: State, context: Context, kicker: Coach) -> State:
    return line_up(state, Phase.KICKOFF, kicker, context.profile.kicking.kickoff_yd, 1, GOAL_LINE_YD)


def try_after_touchdown(state: State, context: Context, coach: Coach, phase: Phase) -> State:
    rules = context.rules
    from_yd = rules.two_point_from_yd if phase is Phase.TWO_POINT else rules.extra_point_from_yd
    return line_up(state, phase, coach, GOAL_LINE_YD - from_yd, 1, GOAL_LINE_YD)


def out_of_play(state: State, phase: Phase) -> State:
    """No play comes next: a coin has to be flipped, or the game is over."""
    return replace(state, phase=phase, step=None, step_since_s=None, may_kick_onside=False)
