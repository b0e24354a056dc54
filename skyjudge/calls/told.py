"""What people have said of a play on video. Whatever is None is read from the picture."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

from adjudicator.play import Call, Direction, Play, Stop
from adjudicator.ruling import Point
from adjudicator.snapshot import Team

Man = Annotated[int, Field(ge=0, le=1_000_000)]


class Told(BaseModel):
    """Men go by their numbers in the tracks."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    carrier: Man | None = Field(default=None, description="Who has the ball at the start. On a kick, the returner.")
    call: Call | None = None
    los_yd: Annotated[float, Field(ge=0, le=100)] | None = None
    direction: Direction | None = None
    to_go_yd: Annotated[float, Field(ge=0, le=100)] | None = None
    stops: Annotated[tuple[Stop, ...], Field(max_length=20)] | None = None
    center: Man | None = None
    quarterback: Man | None = None
    ball_mm: Point | None = Field(default=None, description="Where the ball of an onside kick came to rest.")
    teams: Annotated[tuple[tuple[Man, Team], ...], Field(max_length=40)] = ()
    turn_round: Annotated[tuple[Man, ...], Field(max_length=40)] = ()
    mirrored: bool | None = None
    shift_yd: Annotated[int, Field(ge=-100, le=100, multiple_of=5)] | None = Field(
        default=None, description="For part of a field: what to add to the yards that it was first given."
    )

    @classmethod
    def of(cls, play: Play) -> Self:
        keys = cls.model_fields.keys() & Play.__dataclass_fields__.keys()
        return cls(mirrored=play.board.mirrored, **{key: getattr(play, key) for key in keys})

    @property
    def men(self) -> set[int]:
        at_stops = [man for stop in self.stops or () for man in (stop.carrier, stop.interceptor)]
        named = [self.carrier, self.center, self.quarterback, *at_stops, *dict(self.teams), *self.turn_round]
        return {man for man in named if man is not None}

    def renumbered(self, numbers: dict[int, int]) -> Self:
        """For other tracks of the same video."""

        def now(man: int | None) -> int | None:
            return None if man is None else numbers[man]

        stops = self.stops and tuple(
            replace(stop, carrier=now(stop.carrier), interceptor=now(stop.interceptor)) for stop in self.stops
        )
        roles = {role: now(getattr(self, role)) for role in ("carrier", "center", "quarterback")}
        # Which end was taken for the front is a fault of those tracks, and not of these.
        teams = tuple((numbers[man], team) for man, team in self.teams)
        return self.model_copy(update={**roles, "stops": stops, "teams": teams, "turn_round": ()})
