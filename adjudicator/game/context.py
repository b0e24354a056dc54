"""What the reducer knows besides the state, and how it refuses."""

from collections.abc import Collection
from dataclasses import dataclass

from adjudicator.game.settings import GameRules
from adjudicator.game.state import State
from adjudicator.game.terms import Passing, Phase, Setup
from adjudicator.profile import Profile
from calibration.errors import SkyjudgeError

_WAITING_FOR = {
    Phase.TOSS: "the game starts with a coin toss, or a first down anywhere",
    Phase.KICKOFF: "this play is a kickoff",
    Phase.ONSIDE: "this play is an onside kick",
    Phase.SCRIMMAGE: "this play is from scrimmage",
    Phase.PUNT: "this play is a punt",
    Phase.FIELD_GOAL: "this play is a field goal",
    Phase.EXTRA_POINT: "this play is an extra point",
    Phase.TWO_POINT: "this play is a two-point try",
    Phase.FUMBLE: "a fumble is waiting for its coin flip",
    Phase.OVERTIME_TOSS: "overtime starts with a coin toss",
    Phase.FINAL: "play is over",
    Phase.CONFIRMED: "the result is confirmed, and can only be undone",
}


class Refused(SkyjudgeError):
    """An action that makes no sense where the game stands."""


@dataclass(frozen=True, slots=True)
class Context:
    setup: Setup
    profile: Profile
    now_s: float

    @property
    def rules(self) -> GameRules:
        return self.profile.game

    @property
    def period_s(self) -> float:
        """Zero when the game is untimed."""
        minutes = self.setup.period_minutes
        return 60 * (self.rules.period_minutes if minutes is None else minutes)

    @property
    def timeouts_per_half(self) -> int:
        in_pool = self.setup.stage == "pool"
        return self.rules.pool_timeouts_per_half if in_pool else self.rules.bracket_timeouts_per_half

    def half(self, state: State) -> int:
        """0 or 1. Overtime belongs to the second half."""
        return int(state.period > self.rules.periods // 2)

    def way_of_passing(self, state: State) -> Passing | None:
        return state.of(state.possession).passing[self.half(state)]


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refused(reason)


def require_phase(state: State, phases: Collection[Phase], what: str) -> None:
    require(state.phase in phases, f"No {what} now: {_WAITING_FOR[state.phase]}.")


def require_nothing_pending(state: State) -> None:
    require(state.pending is None, "A ruling is waiting: accept, override or void it first.")


def require_two_names(home: str, away: str) -> None:
    require(home.casefold().split() != away.casefold().split(), "The two coaches need different names.")
