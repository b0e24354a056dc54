"""What people have said of a play's runs. Men go by their numbers in the tracks."""

from typing import Annotated, Literal, Self

from pydantic import Field

from adjudicator.game.terms import Model, Phase, Serial
from adjudicator.play import Direction, Outcome
from adjudicator.snapshot import Team

Man = Annotated[int, Field(ge=0, le=1_000_000)]
StopIndex = Annotated[int, Field(ge=0, le=99)]
Coordinate = Annotated[float, Field(ge=-20_000, le=20_000)]
Point = tuple[Coordinate, Coordinate]


class StopSaid(Model):
    index: StopIndex
    """Stop k follows run k of the board, and both count from 0."""
    outcome: Outcome
    carrier: Man | None = None
    interceptor: Man | None = None
    ball_mm: Point | None = None


class Account(Model):
    """Whatever is left out is read from the formation, or inferred."""

    play_id: Serial
    """A play has the number of its first run."""
    joined: tuple[Serial, ...] = ()
    """Its later runs."""
    carrier: Man | None = None
    """At the snap. On a kick, the returner."""
    last_carrier: Man | None = None
    """Who had the ball at the end, where nobody has said how he got it."""
    call: Literal["rb", "qb"] | None = None
    center: Man | None = None
    quarterback: Man | None = None
    ball_mm: Point | None = None
    """Where an onside kick came to rest."""
    stops: tuple[StopSaid, ...] = ()
    teams: tuple[tuple[Man, Team], ...] = ()
    turn_round: tuple[Man, ...] = ()
    """Men whose front was taken for the back."""
    played_on_to: Annotated[int, Field(ge=0)] | None = None
    """Close calls up to this frame were waved off."""

    @property
    def runs(self) -> tuple[int, ...]:
        return self.play_id, *self.joined

    def stop(self, index: int) -> StopSaid | None:
        return next((stop for stop in self.stops if stop.index == index), None)

    def adding(self, news: "Account") -> Self:
        """The later word holds. A call goes with the carrier whom it was said of."""
        said = {name: value for name in Account.model_fields if (value := getattr(news, name)) not in (None, ())}
        stops = {stop.index: stop for stop in (*self.stops, *news.stops)}
        merged = {
            "joined": tuple(dict.fromkeys((*self.joined, *news.joined))),
            "stops": tuple(stops[index] for index in sorted(stops)),
            "teams": tuple(dict((*self.teams, *news.teams)).items()),
            "turn_round": tuple(sorted({*self.turn_round} ^ {*news.turn_round})),
        }
        outdated = {} if news.carrier is None else {"call": None, "last_carrier": None}
        return self.model_copy(update=outdated | said | merged)


class Situation(Model):
    """What the game tells the rules of a play."""

    phase: Phase
    los_yd: float
    direction: Direction
    to_go_yd: float
