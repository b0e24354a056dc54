"""One man with the ball during one run of the board: the facts that the rules share."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from adjudicator.contact.motion import Motion
from adjudicator.contact.pair import Pair
from adjudicator.doubt import Belief, Beliefs, Finding, above_zero, certainly, contrary
from adjudicator.formation.lineup import Lineup
from adjudicator.formation.names import Names
from adjudicator.geometry import Floats, along_axis, as_point
from adjudicator.ruling import Point
from adjudicator.snapshot import Doubt, Team
from adjudicator.timeline import Run, Track


class Manner(Enum):
    """How the carrier came by the ball, which decides how he can be brought down."""

    QUARTERBACK = auto()
    RUN = auto()
    CATCH = auto()
    RETURN = auto()


@dataclass(frozen=True)
class Possession:
    holder: int
    team: Team
    sign: int
    """His downfield."""
    manner: Manner


@dataclass(frozen=True)
class Extent:
    """A point of the carrier's base in each frame, as a place along one direction."""

    mm: Floats
    errors_mm: Floats
    points: Floats

    def past(self, line_mm: float) -> Beliefs:
        return above_zero(self.mm - line_mm, self.errors_mm)

    def reaches(self, line_mm: float) -> Beliefs:
        return contrary(above_zero(line_mm - self.mm, self.errors_mm))

    def finding_at(self, index: int, line_mm: float, belief: Belief) -> Finding:
        return Finding(belief, float(self.mm[index] - line_mm), float(self.errors_mm[index]))

    def point_at(self, index: int) -> Point:
        return as_point(self.points[index])


class Scene:
    """One run, with the formation that the play began in. Each pair's contacts are worked out once."""

    def __init__(self, run: Run, lineup: Lineup, names: Names) -> None:
        self.run, self.lineup, self.names = run, lineup, names
        self.play, self.profile, self.board = lineup.play, lineup.profile, lineup.play.board
        self._motion = Motion(run)
        self._pairs: dict[tuple[int, int], Pair] = {}

    def pair(self, first: Track, second: Track) -> Pair:
        if (first.id, second.id) not in self._pairs:
            self._pairs[first.id, second.id] = Pair(self._motion, first, second, self.profile.tackling, self.names)
        return self._pairs[first.id, second.id]

    def opponents(self, team: Team) -> list[Track]:
        return [track for track in self.run.tracks.values() if track.team is not team]

    def is_lineman(self, player_id: int) -> bool:
        return any(man.id == player_id for man in self.lineup.linemen)

    def engaged(self, track: Track) -> Belief:
        """His base touches an opponent's as the board stops."""
        pairs = [self.pair(*sorted((track, other), key=lambda one: one.team)) for other in self.opponents(track.team)]
        return Belief(max((int(pair.touching[-1]) for pair in pairs if pair.ends_near), default=Belief.NO))


class Carry:
    def __init__(self, scene: Scene, possession: Possession, start: int = 0) -> None:
        self.scene, self.run, self.names = scene, scene.run, scene.names
        self.sign, self.team, self.manner = possession.sign, possession.team, possession.manner
        self.rules = scene.profile.tackling
        self.carrier = scene.run.tracks[possession.holder]
        self.name = scene.names[possession.holder]
        self.start, self.last = start, len(scene.run) - 1
        self.yard_mm = scene.board.yard_mm
        self.line_mm = self.sign * scene.play.los_mm
        self.goal_line_mm = max(self.sign * scene.board.length_mm, 0)
        self.own_goal_line_mm = self.goal_line_mm - scene.board.length_mm
        self.has_ball = certainly(np.arange(len(scene.run)) >= start)

    def extent(self, direction: Point) -> Extent:
        """The point of his base that is furthest in a direction."""
        outlines, axis = self.carrier.outlines, np.array(direction, dtype=float)
        return self._placed(outlines[np.arange(len(outlines)), np.argmax(outlines @ axis, axis=1)], axis)

    @cached_property
    def tip(self) -> Extent:
        return self.extent((self.sign, 0))

    @cached_property
    def nose(self) -> Extent:
        return self._placed(along_axis(self.carrier.poses, 0.5), np.array([self.sign, 0.0]))

    @cached_property
    def in_pocket(self) -> Beliefs:
        """He is a QB with the ball whose whole base is behind the line, so that any touch is a sack."""
        if self.manner is not Manner.QUARTERBACK:
            return certainly(np.zeros(len(self.run)))
        return contrary(self.tip.reaches(self.line_mm))

    @cached_property
    def fall(self) -> int | None:
        """The frame in which he goes over. A man who already lay there when he got the ball has not fallen."""
        return first_fall(self.carrier, self.start)

    @cached_property
    def foes(self) -> list[Pair]:
        """His opponents, and any man who might be one."""
        others = [track for track in self.run.tracks.values() if track is not self.carrier]
        touched = [pair for other in others if (pair := self.scene.pair(self.carrier, other)).is_ever_near]
        return [pair for pair in touched if pair.second.team is not self.team or pair.second.doubted(Doubt.TEAM).any()]

    def seconds_between(self, earlier: int, later: int) -> float:
        return float(self.run.times_s[later] - self.run.times_s[earlier])

    def yard_of(self, place_mm: float) -> float:
        return float(self.sign * place_mm / self.yard_mm)

    def _placed(self, points: Floats, axis: Floats) -> Extent:
        return Extent(points @ axis, np.hypot(self.carrier.errors_at(points, axis), self.run.line_errors_mm), points)


def first_fall(track: Track, since: int) -> int | None:
    falls = np.flatnonzero(track.fallen[since + 1 :] & ~track.fallen[since:-1])
    return since + 1 + int(falls[0]) if len(falls) else None
