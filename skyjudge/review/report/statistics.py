"""Each coach's figures, over one game or all of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

from adjudicator.game.terms import Coach, Phase
from adjudicator.ruling import Kind, Point, Verdict
from skyjudge.inferring.terms import Way
from skyjudge.review.folder import digest
from skyjudge.review.records import Base, Decision, Guess, ReviewedGame, ReviewedPlay, Source

_UNNAMED = {Coach.HOME: "Home", Coach.AWAY: "Away"}


@dataclass
class Figure:
    """A figure that a person has named in several plays."""

    name: str
    runs: list[Base]

    @property
    def speed_mm_s(self) -> float:
        return fmean(base.speed_mm_s for base in self.runs)

    @property
    def curve_deg_per_100mm(self) -> float | None:
        curves = [base.curve_deg_per_100mm for base in self.runs if base.curve_deg_per_100mm is not None]
        return fmean(curves) if curves else None


@dataclass
class CoachFigures:
    name: str
    games: list[ReviewedGame] = field(default_factory=list)
    is_inferred: bool = False
    """Something in one of his plays was guessed. Then no count is sure, not even a count of none."""
    plays: int = 0
    """From scrimmage, with a known gain."""
    yards: float = 0.0
    touchdowns: int = 0
    turnovers: int = 0
    sacks_made: int = 0
    sacks_taken: int = 0
    tackles: int = 0
    tackles_by_side: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    carries: list[Point] = field(default_factory=list)
    """Where his carriers ran, and below where his defense stopped the other's, as if he always went right."""
    stops: list[Point] = field(default_factory=list)
    named: dict[str, Figure] = field(default_factory=dict)

    @property
    def page(self) -> str:
        return f"{digest(self.name.casefold())}.html"

    @property
    def yards_per_play(self) -> float | None:
        return self.yards / self.plays if self.plays else None

    def add(self, play: ReviewedPlay, coach: Coach) -> None:
        has_ball = play.offense is coach
        self.is_inferred |= any(guess is not Guess.DOWN for guess in play.guesses)
        if has_ball and play.call == Phase.SCRIMMAGE and play.gain_yd is not None and play.result.kind != "penalty":
            self.plays += 1
            # The yards of an interception's return are the other coach's.
            self.yards += 0 if play.is_intercepted else play.gain_yd
            self.turnovers += play.is_intercepted or (play.turnover and play.result.kind == Kind.FUMBLE)
        self._add_result(play, coach)
        self.faults.update(one.kind for one in play.rulings if one.is_fault and one.coach is coach and _stands(one))
        for base in play.bases:
            if base.figure and base.with_offense == has_ball:
                self.named.setdefault(base.figure.casefold(), Figure(base.figure, [])).runs.append(base)

    def _add_result(self, play: ReviewedPlay, coach: Coach) -> None:
        result = play.result
        goes_right = (play.direction.sign > 0) == (play.offense is coach)
        path = [(x, y) if goes_right else (100 - x, 1 - y) for x, y in play.carrier_path]
        if result.coach is coach:
            self.carries += path if play.way is not Way.INCOMPLETE else []
            self.touchdowns += result.kind == Kind.TOUCHDOWN
            self.sacks_taken += result.kind == Kind.SACK
        elif result.kind == Kind.SACK:
            self.stops += path[-1:]
            self.sacks_made += 1
        elif result.kind == Kind.TACKLE:
            self.stops += path[-1:]
            self.tackles += 1
            self.tackles_by_side.update([result.side] if result.side else [])


def coach_name(source: Source, coach: Coach) -> str:
    """Two games' unnamed coaches are not the same person."""
    name = source.coach(coach)
    return f"{name} ({source.name})" if name == _UNNAMED[coach] else name


def figures_by_coach(games: Iterable[ReviewedGame]) -> dict[str, CoachFigures]:
    """By the name in small letters, since lists spell one coach in several ways."""
    coaches: dict[str, CoachFigures] = {}
    for game in games:
        for coach in Coach:
            name = coach_name(game.source, coach)
            figures = coaches.setdefault(name.casefold(), CoachFigures(name))
            figures.games.append(game)
            for play in game.plays:
                figures.add(play, coach)
    return dict(sorted(coaches.items()))


def _stands(ruling: Decision) -> bool:
    return ruling.verdict is Verdict.YES or (ruling.inferred and not ruling.close)
