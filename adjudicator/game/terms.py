"""The game's vocabulary, and what is agreed before it starts."""

from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints


def _one_line(min_length: int, max_length: int) -> StringConstraints:
    return StringConstraints(
        strip_whitespace=True, min_length=min_length, max_length=max_length, pattern=r"^[^\x00-\x1f\x7f]*$"
    )


Name = Annotated[str, _one_line(1, 60)]
Reason = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Serial = Annotated[int, Field(ge=1, le=2**31)]
Rounding = Annotated[float, Field(ge=0, le=5, description="Spots go to the nearest multiple of this. 0: exact.")]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Coach(StrEnum):
    HOME = "home"
    AWAY = "away"

    @cached_property
    def other(self) -> "Coach":
        return Coach.AWAY if self is Coach.HOME else Coach.HOME


class Passing(StrEnum):
    FIGURE = "figure"
    STICKS = "sticks"


class Phase(StrEnum):
    """What the game is waiting for."""

    TOSS = "toss"
    KICKOFF = "kickoff"
    ONSIDE = "onside"
    SCRIMMAGE = "scrimmage"
    PUNT = "punt"
    FIELD_GOAL = "field_goal"
    EXTRA_POINT = "extra_point"
    TWO_POINT = "two_point"
    FUMBLE = "fumble"
    OVERTIME_TOSS = "overtime_toss"
    FINAL = "final"
    """Play is over, and the result is not yet confirmed."""
    CONFIRMED = "confirmed"


KICKOFFS = frozenset({Phase.KICKOFF, Phase.ONSIDE})
TRIES = frozenset({Phase.EXTRA_POINT, Phase.TWO_POINT})
SNAPS = frozenset({Phase.SCRIMMAGE, Phase.TWO_POINT})
PLACE_KICKS = frozenset({Phase.FIELD_GOAL, Phase.EXTRA_POINT})
DOWNS = frozenset({Phase.SCRIMMAGE, Phase.PUNT, Phase.FIELD_GOAL})
"""The phases that have a down and a distance."""
RUNS = SNAPS | KICKOFFS | {Phase.PUNT}
"""The phases in which the board is switched on."""
PLAYS = RUNS | PLACE_KICKS


class Step(StrEnum):
    """A moment in the book's procedure for one play."""

    SET_UP = "set_up"
    OFFENSE_SET = "offense_set"
    DEFENSE_SET = "defense_set"
    AUDIBLE = "audible"
    READY = "ready"
    RB_CALLED = "rb_called"
    QB_CALLED = "qb_called"
    ONE_STOP = "one_stop"
    KEEP = "keep"
    PITCH = "pitch"
    PASS = "pass"
    THROW = "throw"
    CATCH = "catch"
    INTERCEPTION = "interception"
    FLIGHT = "flight"
    PIVOTS = "pivots"
    DEFENSE_PIVOTS = "defense_pivots"
    RUN = "run"
    GOAL_PLACED = "goal_placed"


BEFORE_THE_CALL = frozenset(
    {Step.SET_UP, Step.OFFENSE_SET, Step.DEFENSE_SET, Step.AUDIBLE, Step.READY, Step.GOAL_PLACED}
)
"""The steps at which the ball is not yet in play."""


class Setup(Model):
    home: Name = "Home"
    away: Name = "Away"
    table: Name = "Table 1"
    stage: Literal["pool", "bracket"] = "pool"
    pool: Annotated[str, _one_line(0, 60)] = ""
    """The name of the pool or the round, for standings."""
    automatic_extra_points: bool = False
    spot_rounding_yd: Rounding = 0
    period_minutes: Annotated[float, Field(ge=0, le=240)] | None = None
    """The length of a half or quarter, in place of the profile's. Zero: untimed."""

    def name(self, coach: Coach) -> str:
        return self.home if coach is Coach.HOME else self.away
