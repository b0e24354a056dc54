"""Each coach's figures, over one game or all of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

from adjudicator.game.terms import Coach, Phase
from adjudicator.ruling import Kind, Point, Verdict
from skyjudge.review.folder import digest
from skyjudge.review.records import Base, Decision, Guess, ReviewedGame, ReviewedPlay, Source, Way

_UNNAMED = {Coach.HOME: "Home", Coach.AWAY: "Away"}


@dataclass
class Tally:
    count: int = 0
    inferred: int = 0
    """How many of them."""

    def add(self, is_inferred: bool) -> None:
        self.count, self.inferred = self.count + 1, self.inferred + is_inferred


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
    plays: Tally = field(default_factory=Tally)
    """From scrimmage, with a known gain."""
    yards: float = 0.0
    touchdowns: Tally = field(default_factory=Tally)
    turnovers: Tally = field(default_factory=Tally)
    sacks_made: Tally = field(default_factory=Tally)
    sacks_taken: Tally = field(default_factory=Tally)
    tackles: Tally = field(default_factory=Tally)
    tackles_by_side: Counter[str] = field(default_factory=Counter)
    faults: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    carries: list[Point] = field(default_factory=list)
    """Where his carriers ran, and below where his defense stopped the other's, as if he always went right."""
    stops: list[Point] = field(default_factory=list)
    named: dict[str, Figure] = field(default_factory=dict)

    @property
    def page(self) -> str:
        return f"{digest(self.name.casefold())}.html"

    @property
    def yards_per_play(self) -> float | None:
        return self.yards / self.plays.count if self.plays.count else None

    @property
    def all_faults(self) -> Tally:
        tallies = self.faults.values()
        return Tally(sum(one.count for one in tallies), sum(one.inferred for one in tallies))

    def add(self, play: ReviewedPlay, coach: Coach) -> None:
        has_ball = play.offense is coach
        if has_ball and play.call == Phase.SCRIMMAGE and play.gain_yd is not None and play.result.kind != "penalty":
            # The yards of an interception's return are the other coach's.
            self.plays.add(Guess.GAIN in play.guesses)
            self.yards += 0 if play.is_intercepted else play.gain_yd
            if play.is_intercepted or (play.turnover and play.result.kind == Kind.FUMBLE):
                self.turnovers.add(play.result.inferred)
        self._add_result(play, coach)
        for ruling in play.rulings:
            if ruling.is_fault and ruling.coach is coach and _stands(ruling):
                self.faults[ruling.kind].add(ruling.inferred)
        for base in play.bases:
            if base.figure and base.with_offense == has_ball:
                self.named.setdefault(base.figure.casefold(), Figure(base.figure, [])).runs.append(base)

    def _add_result(self, play: ReviewedPlay, coach: Coach) -> None:
        result = play.result
        goes_right = (play.direction.sign > 0) == (play.offense is coach)
        path = [(x, y) if goes_right else (100 - x, 1 - y) for x, y in play.carrier_path]
        if result.coach is coach:
            self.carries += path if play.way is not Way.INCOMPLETE else []
            tally = {Kind.TOUCHDOWN.value: self.touchdowns, Kind.SACK.value: self.sacks_taken}.get(result.kind)
        else:
            tally = {Kind.TACKLE.value: self.tackles, Kind.SACK.value: self.sacks_made}.get(result.kind)
            self.stops += path[-1:] if tally else []
            if result.kind == Kind.TACKLE and result.side:
                self.tackles_by_side[result.side] += 1
        if tally:
            tally.add(result.inferred)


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
