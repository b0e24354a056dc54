"""The game clock. Time is passed in, as seconds on any clock that survives a restart."""

from dataclasses import replace

from adjudicator.game.actions import RunClock
from adjudicator.game.context import Context, require, require_phase
from adjudicator.game.state import State
from adjudicator.game.terms import PLAYS, Phase


def run_clock(state: State, action: RunClock, context: Context) -> State:
    require_phase(state, PLAYS | {Phase.FUMBLE}, "game clock")
    require(context.period_s and state.overtime is None, "This part of the game is untimed.")
    running = state.clock_since_s is not None
    require(action.running != running, f"The game clock is {'running' if running else 'stopped'} already.")
    return replace(state, clock_since_s=context.now_s) if action.running else stop_game_clock(state, context)


def stop_game_clock(state: State, context: Context) -> State:
    return replace(state, clock_used_s=context.period_s - game_time_left_s(state, context), clock_since_s=None)


def game_time_left_s(state: State, context: Context) -> float:
    return time_left_s(context.period_s - state.clock_used_s, state.clock_since_s, context.now_s)


def time_left_s(allowed_s: float, since_s: float | None, now_s: float) -> float:
    # A laptop's clock may be set back; that gives nobody extra time.
    elapsed_s = 0.0 if since_s is None else max(now_s - since_s, 0.0)
    return max(allowed_s - elapsed_s, 0.0)
