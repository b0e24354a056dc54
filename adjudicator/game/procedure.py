"""The book's procedure for each kind of play: the order of its steps, their clocks, and who has the switch."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from adjudicator.game.actions import TakeStep
from adjudicator.game.context import Context, require, require_phase
from adjudicator.game.periods import with_passing
from adjudicator.game.state import State
from adjudicator.game.terms import PLACE_KICKS, PLAYS, SNAPS, Passing, Phase, Step
from adjudicator.profile import Profile


@dataclass(frozen=True, slots=True)
class StepRule:
    after: Step | None
    label: str
    """What has just happened."""
    instruction: str
    """What the coaches do now."""
    clock_s: float | None = None
    switch: Literal["offense", "defense"] | None = None
    """By the roles at the start of the play; the kicking team is the offense."""
    shares_clock: bool = False
    """Its time counts from the start of the step before."""


Procedure = Mapping[Step, StepRule]


def procedure(state: State, context: Context) -> Procedure:
    profile = context.profile
    if state.phase in SNAPS:
        with_sticks = context.way_of_passing(state) is Passing.STICKS
        return {**_snap(profile), **(_stick_pass() if with_sticks else _figure_pass(profile))}
    if state.phase is Phase.KICKOFF:
        return _return(profile, None, profile.clocks.kickoff_flight_s)
    if state.phase is Phase.PUNT:
        return {**_set_up(profile), **_return(profile, Step.OFFENSE_SET, profile.clocks.punt_flight_s)}
    if state.phase is Phase.ONSIDE:
        return _onside(profile)
    automatic = state.phase is Phase.EXTRA_POINT and context.setup.automatic_extra_points
    return _place_kick(profile, state.phase) if state.phase in PLACE_KICKS and not automatic else {}


def take_step(state: State, action: TakeStep, context: Context) -> State:
    require_phase(state, PLAYS, "step of a play")
    require(not (state.pending and state.pending.outcome), "The play is over: accept, override or void its ruling.")
    if action.step is Step.THROW and state.phase in SNAPS and context.way_of_passing(state) is None:
        state = with_passing(state, context, state.possession, Passing.STICKS)
    steps = procedure(state, context)
    require(action.step in steps, f"This play has no step called {action.step}.")
    rule = steps[action.step]
    require(state.step in _earlier(steps, action.step), f"'{rule.label}' cannot follow {state.step} in the same play.")
    follows_on = rule.shares_clock and state.step is rule.after
    return replace(state, step=action.step, step_since_s=state.step_since_s if follows_on else context.now_s)


def _earlier(steps: Procedure, step: Step | None) -> list[Step | None]:
    return [] if step is None else [steps[step].after, *_earlier(steps, steps[step].after)]


def _set_up(profile: Profile) -> Procedure:
    clocks = profile.clocks
    return {
        Step.SET_UP: StepRule(None, "Start the set-up clock", "The offense sets up.", clocks.offense_set_up_s),
        Step.OFFENSE_SET: StepRule(Step.SET_UP, "The offense is set", "The defense sets up.", clocks.defense_set_up_s),
    }


def _snap(profile: Profile) -> Procedure:
    clocks = profile.clocks
    audible = f"The offense may pivot up to {profile.pivots.audible_men} men, or put one of them in motion instead."
    return {
        **_set_up(profile),
        Step.DEFENSE_SET: StepRule(Step.OFFENSE_SET, "The defense is set", audible, clocks.audible_s),
        Step.AUDIBLE: StepRule(
            Step.DEFENSE_SET, "The audible is made", "The defense may match it, like for like.", clocks.match_s
        ),
        Step.READY: StepRule(Step.AUDIBLE, "Both are set", "The offense calls QB or RB."),
        Step.RB_CALLED: StepRule(
            Step.READY, "RB called", "Turn the QB away, remove him or swap him, and name the back.", switch="defense"
        ),
        Step.QB_CALLED: StepRule(Step.READY, "QB called", "The QB may stop once behind the line.", switch="offense"),
        Step.ONE_STOP: StepRule(Step.QB_CALLED, "QB stops", "The offense says pass, pitch or run.", clocks.one_stop_s),
        Step.KEEP: StepRule(Step.ONE_STOP, "QB keeps it", "The play runs to its end.", switch="defense"),
        Step.PITCH: StepRule(Step.ONE_STOP, "Pitch", "The play runs to its end.", switch="defense"),
        Step.PASS: StepRule(Step.ONE_STOP, "Pass", "Name the receiver and throw.", clocks.pass_s, shares_clock=True),
    }


_INTERCEPTED = "The interceptor is pivoted, then every unengaged man of the team that threw."


def _figure_pass(profile: Profile) -> Procedure:
    clocks = profile.clocks
    return {
        Step.CATCH: StepRule(Step.PASS, "Caught", "Pivot the receiver. Fallen men get up.", clocks.receiver_pivot_s),
        Step.DEFENSE_PIVOTS: StepRule(
            Step.CATCH, "The receiver has pivoted", "Unengaged defenders may pivot.", clocks.defense_pivot_s, "defense"
        ),
        Step.INTERCEPTION: StepRule(Step.PASS, "Intercepted", _INTERCEPTED, switch="offense"),
    }


def _stick_pass() -> Procedure:
    return {
        Step.THROW: StepRule(
            Step.PASS,
            "The magnet ball is down",
            "Unengaged defenders pivot, and one is named to intercept.",
            None,
            "offense",
        ),
        Step.CATCH: StepRule(Step.THROW, "Caught", "Remove the ball. No pivots; fallen men get up.", switch="defense"),
        Step.INTERCEPTION: StepRule(Step.THROW, "Intercepted", f"Remove the ball. {_INTERCEPTED}", switch="offense"),
    }


def _return(profile: Profile, after: Step | None, flight_s: float) -> Procedure:
    clocks = profile.clocks
    stand_up = "Stand up the returner and any man who fell. Unengaged men of both teams may pivot."
    return {
        Step.FLIGHT: StepRule(after, "We switched on", "The returner lies on his side meanwhile.", flight_s, "offense"),
        Step.PIVOTS: StepRule(Step.FLIGHT, "We switched off", stand_up, clocks.return_pivot_s),
        Step.DEFENSE_PIVOTS: StepRule(
            Step.PIVOTS,
            "The receivers have pivoted",
            "The kickers finish pivoting.",
            clocks.coverage_pivot_s,
            shares_clock=True,
        ),
        Step.RUN: StepRule(Step.DEFENSE_PIVOTS, "Return", "The return runs to its end.", switch="offense"),
    }


def _onside(profile: Profile) -> Procedure:
    clocks = profile.clocks
    pivots = f"Each team may pivot {profile.pivots.onside_men} men toward the ball."
    fielded = "He has the ball and is pivoted, then every unengaged man of the kicking team."
    return {
        Step.READY: StepRule(None, "Both are set", "The kicking coach drops or kicks the ball.", clocks.onside_kick_s),
        Step.CATCH: StepRule(Step.READY, "Ball hit a receiver", fielded, switch="offense"),
        Step.PIVOTS: StepRule(Step.READY, "Ball in play", pivots, clocks.onside_pivot_s),
        Step.RUN: StepRule(
            Step.PIVOTS, "We switched on", "Run until a man touches the ball.", profile.kicking.onside_run_s, "defense"
        ),
    }


def _place_kick(profile: Profile, phase: Phase) -> Procedure:
    clocks = profile.clocks
    set_up = {Step.SET_UP: StepRule(None, "Start the kicker's clock", "The kicker is placed.", clocks.kicker_set_up_s)}
    if phase is Phase.EXTRA_POINT:
        return set_up
    return {
        **set_up,
        Step.GOAL_PLACED: StepRule(Step.SET_UP, "Start the kick clock", "The kick is taken.", clocks.field_goal_s),
    }
