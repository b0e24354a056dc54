"""Where a game stands. Spots are yards from the left goal line; `progress` is yards from a coach's own goal line."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from adjudicator.game.actions import Ending, Outcome
from adjudicator.game.statements import Situation, Statement
from adjudicator.game.terms import Coach, Passing, Phase, Step
from adjudicator.play import Direction

GOAL_LINE_YD = 100.0
# Mirroring a spot twice must give the same spot, and a ball on the line to gain must not be short by float noise.
_DIGITS = 6


class Decided(StrEnum):
    ON_POINTS = "on_points"
    ON_YARDS = "on_yards"
    BY_FORFEIT = "by_forfeit"
    TIED = "tied"


@dataclass(frozen=True, slots=True)
class CoachState:
    score: int = 0
    timeouts_left: int = 0
    passing: tuple[Passing | None, Passing | None] = (None, None)
    """As declared for the first half, and for the second half and overtime."""
    overtime_yd: float | None = None
    """Net yards in the latest round of overtime, once he has had his turn."""
    lost_ball: bool = False
    """In that turn, which then ranks below any in which the ball was kept."""


@dataclass(frozen=True, slots=True)
class Overtime:
    round: int
    turn: Literal[1, 2]
    first: Coach
    direction: Direction
    """Both coaches go for the same goal."""
    from_yd: float
    """Yards to that goal at the start of each turn."""
    one_play: bool
    """One play each and no field goals, rather than a set of downs each."""

    @property
    def offense(self) -> Coach:
        return self.first if self.turn == 1 else self.first.other


@dataclass(frozen=True, slots=True)
class Pending:
    """The camera's ruling on a play, waiting for the referee."""

    play_id: int
    outcome: Outcome | None
    text: str
    sure: bool
    inferred: bool = False
    frame: int = 0
    endings: tuple[Ending, ...] = ()
    caution: str = ""
    is_measurement: bool = False
    """The ending is sure, but not on which side of the line to gain it lies."""


@dataclass(frozen=True, slots=True)
class LooseBall:
    """A fumble that waits for its coin flip."""

    carrier: Coach
    spot_yd: float
    during: Phase


@dataclass(frozen=True, slots=True)
class FinalResult:
    winner: Coach | None
    decided: Decided


@dataclass(frozen=True, slots=True)
class State:
    phase: Phase = Phase.TOSS
    period: int = 1
    possession: Coach = Coach.HOME
    """Who puts the ball in play: the offense, or the kicking team."""
    direction: Direction = Direction.RIGHT
    """Where `possession` is going."""
    los_yd: float = 50.0
    """The line of scrimmage, or the line that a kickoff is taken from."""
    down: int = 1
    to_go_yd: float = 10.0
    home: CoachState = CoachState()
    away: CoachState = CoachState()
    headline: str = ""
    """What the last play came to, where that is news: "First down", "Touchdown"."""
    spot_rounding_yd: float = 0.0
    opening_receiver: Coach = Coach.HOME
    may_kick_onside: bool = False
    plays_in_period: int = 0
    step: Step | None = None
    step_since_s: float | None = None
    """When the clock of `step` started."""
    clock_used_s: float = 0.0
    clock_since_s: float | None = None
    """When the game clock was last started; None while it is stopped."""
    pending: Pending | None = None
    open_plays: Annotated[tuple[Statement, ...], Field(exclude=True)] = ()
    """Claimed and not yet settled. Only the first can have a ruling that waits."""
    names: tuple[str, str] | None = None
    """Home and away, once they have been changed."""
    loose_ball: LooseBall | None = None
    overtime: Overtime | None = None
    result: FinalResult | None = None

    def open_play(self, play_id: int) -> Statement | None:
        return next((said for said in self.open_plays if said.play_id == play_id), None)

    @property
    def situation(self) -> Situation:
        return Situation(phase=self.phase, los_yd=self.los_yd, direction=self.direction, to_go_yd=self.to_go_yd)

    def of(self, coach: Coach) -> CoachState:
        return self.home if coach is Coach.HOME else self.away

    def with_coach(self, coach: Coach, **changes: Any) -> Self:
        changed = replace(self.of(coach), **changes)
        return replace(self, home=changed) if coach is Coach.HOME else replace(self, away=changed)

    def direction_of(self, coach: Coach) -> Direction:
        return self.direction if coach is self.possession else opposite(self.direction)

    def progress(self, spot_yd: float, coach: Coach | None = None) -> float:
        """How far a spot is from the own goal line of `coach` (by default `possession`). It is its own inverse."""
        going_right = self.direction_of(coach or self.possession) is Direction.RIGHT
        return tidy(spot_yd if going_right else GOAL_LINE_YD - spot_yd)

    @property
    def ball_on_yd(self) -> float:
        """The line of scrimmage, from the own goal line of `possession`."""
        return self.progress(self.los_yd)

    @property
    def line_to_gain_yd(self) -> float:
        return self.progress(self.ball_on_yd + self.to_go_yd)

    @property
    def goal_to_go(self) -> bool:
        return self.progress(self.line_to_gain_yd) >= GOAL_LINE_YD

    @property
    def dark(self) -> Coach:
        """Who plays the dark jerseys: the offense, and the receivers of a kickoff."""
        return self.possession.other if self.phase in (Phase.KICKOFF, Phase.ONSIDE) else self.possession


def opposite(direction: Direction) -> Direction:
    return Direction.LEFT if direction is Direction.RIGHT else Direction.RIGHT


def tidy(yards: float) -> float:
    return round(yards, _DIGITS) + 0.0
