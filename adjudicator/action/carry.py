"""One man with the ball during one run of the board: the facts that the rules share, in every reading."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from adjudicator.action.event import Gauge
from adjudicator.contact.motion import Motion
from adjudicator.contact.pair import Contact, Pair, otherwise
from adjudicator.doubt import OPEN, ROUNDING_MM, Finding
from adjudicator.formation.lineup import Lineup
from adjudicator.formation.names import Names
from adjudicator.geometry import Floats, along_axis
from adjudicator.readings import NEVER, Cause, Indices, Readings, at_each
from adjudicator.ruling import Point, Topic
from adjudicator.snapshot import Doubt, Team
from adjudicator.timeline import Flags, Run, Track

_UNSEEN_MAN_TOUCHES = 0.1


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
    turned_mm: Floats
    """Where it is in the readings that have him `turned` round."""
    turned: Flags
    misses: Floats
    """For each reading, in stated errors."""

    def read_mm(self, frames: Indices | int) -> Floats:
        """In each reading, at its own frame."""
        mm, turned_mm, errors_mm = (at_each(one, frames) for one in (self.mm, self.turned_mm, self.errors_mm))
        return np.where(self.turned, turned_mm, mm) + errors_mm * self.misses

    def past(self, line_mm: float | Floats) -> Flags:
        return self._beyond(line_mm + ROUNDING_MM)

    def reaches(self, line_mm: float | Floats) -> Flags:
        return self._beyond(line_mm - ROUNDING_MM)

    def _beyond(self, line_mm: float | Floats) -> Flags:
        """[frames, readings]. Only near the line can the readings disagree."""
        slack_mm = self.errors_mm * abs(self.misses).max()
        is_clear = np.minimum(self.mm, self.turned_mm) - slack_mm > np.max(line_mm)
        near = np.flatnonzero(~is_clear & (np.maximum(self.mm, self.turned_mm) + slack_mm >= np.min(line_mm)))
        beyond = np.repeat(is_clear[:, None], len(self.misses), axis=1)
        beyond[near] = self.read_mm(near[:, None]) > line_mm
        return beyond

    def gauge(self, line_mm: float) -> Gauge:
        return Gauge(self.mm - line_mm, self.errors_mm, self.points)


class Scene:
    """One run, with the formation that the play began in. Each pair's contacts are worked out once."""

    def __init__(self, run: Run, lineup: Lineup, names: Names, readings: Readings) -> None:
        self.run, self.lineup, self.names, self.readings = run, lineup, names, readings
        self.play, self.profile, self.board = lineup.play, lineup.profile, lineup.play.board
        self.last = len(run) - 1
        self._motion = Motion(run)
        self._contacts: dict[tuple[int, int], Contact] = {}

    def contact(self, first: Track, second: Track) -> Contact:
        if (key := (first.id, second.id)) not in self._contacts:
            pair = Pair(self._motion, first, second, self.profile.tackling.touch_mm)
            self._contacts[key] = Contact(pair, self.profile.tackling, self.names, self.readings)
        return self._contacts[key]

    def near(self, track: Track) -> list[Track]:
        """Those who may ever touch him."""
        return self._motion.ever_near(track)

    def otherwise(self, track: Track, doubt: Doubt) -> Flags:
        return otherwise(track, doubt, self.names, self.readings)

    def is_against(self, track: Track, team: Team) -> Flags:
        """Of those with whom he may have been mixed up, half are of the other team."""
        is_mixed_up = self.otherwise(track, Doubt.IDENTITY)
        is_mixed_up = is_mixed_up & (self.readings.shares("mixed up with") < 0.5)
        is_other = self.otherwise(track, Doubt.TEAM) | is_mixed_up
        return (is_other ^ (track.team is not team)) & ~self.otherwise(track, Doubt.PRESENCE)

    def fall(self, track: Track, since: int = 0) -> Indices:
        """The frame in which he goes over. A man who already lay there by the frame `since` has not fallen."""
        chances = track.chance(Doubt.FALLEN)
        # A man who is down stays down, so only a doubt that lasts to the end counts.
        doubted = np.minimum.accumulate((chances >= chances[-1] / 2)[::-1])[::-1]
        as_seen, if_otherwise = (_first_fall(lying, since) for lying in (track.fallen, doubted & ~track.fallen[-1]))
        return np.where(self.otherwise(track, Doubt.FALLEN), if_otherwise, as_seen)

    def opponents(self, team: Team) -> list[Track]:
        return [track for track in self.run.tracks.values() if track.team is not team]

    def is_lineman(self, player_id: int) -> bool:
        return any(man.id == player_id for man in self.lineup.linemen)

    def engaged(self, track: Track) -> Finding:
        """His base touches an opponent's as the board stops."""
        foes = (other for other in self._motion.ever_near(track, slice(-1, None)) if other.team is not track.team)
        chances = (self.contact(*sorted((track, other), key=lambda one: one.team)).chances[-1] for other in foes)
        return Finding(float(max(chances, default=0)), doubt="he may or may not be touching an opponent")


class Carry:
    def __init__(self, scene: Scene, possession: Possession, start: int = 0) -> None:
        self.scene, self.run, self.names, self.readings = scene, scene.run, scene.names, scene.readings
        self.sign, self.team, self.manner = possession.sign, possession.team, possession.manner
        self.rules = scene.profile.tackling
        self.carrier = scene.run.tracks[possession.holder]
        self.name = scene.names[possession.holder]
        self.start, self.last = start, scene.last
        self.yard_mm = scene.board.yard_mm
        self.line_mm = self.sign * scene.play.los_mm
        self.goal_line_mm = max(self.sign * scene.board.length_mm, 0)
        self.own_goal_line_mm = self.goal_line_mm - scene.board.length_mm
        self.frames = np.arange(len(scene.run))[:, None]
        self.has_ball = self.frames >= start

    def extent(self, direction: Point, line_error_mm: float = 0) -> Extent:
        """The point of his base that is furthest in a direction."""
        outlines, axis = self.carrier.outlines, np.array(direction, dtype=float)
        ahead, behind = (outlines[np.arange(len(outlines)), np.argmax(outlines @ way, axis=1)] for way in (axis, -axis))
        return self._placed(ahead, behind, axis, line_error_mm)

    @cached_property
    def tip(self) -> Extent:
        return self.extent((self.sign, 0))

    @cached_property
    def nose(self) -> Extent:
        nose = along_axis(self.carrier.poses, 0.5)
        return self._placed(nose, nose, np.array([self.sign, 0.0]))

    @cached_property
    def read_line_mm(self) -> Floats:
        error_mm = self.scene.play.los_error_yd * self.yard_mm
        return self.line_mm + error_mm * self.readings.miss("line", Cause("nobody has said where the line is"))

    @cached_property
    def is_quarterback(self) -> Flags:
        may_be = self.scene.play.call_is_open and self.carrier.id == self.scene.play.carrier
        cause = Cause("the video does not show whether he is the quarterback", Topic.QUARTERBACK, self.carrier.id)
        chance = float(self.manner is Manner.QUARTERBACK) or may_be * (1 - OPEN)
        return self.readings.whether(chance, "quarterback", cause)

    @cached_property
    def in_pocket(self) -> Flags:
        """He is a QB with the ball whose whole base is behind the line, so that any touch is a sack."""
        return self.is_quarterback & ~self.tip.reaches(self.read_line_mm)

    @cached_property
    def fall(self) -> Indices:
        return self.scene.fall(self.carrier, self.start)

    @cached_property
    def contacts(self) -> list[Contact]:
        """With each man who touches him in any reading."""
        near = (self.scene.contact(self.carrier, other) for other in self.scene.near(self.carrier))
        return [contact for contact in near if contact.touching.any()]

    @cached_property
    def foes(self) -> list[tuple[Contact, Flags]]:
        """Each with where he touches the carrier as an opponent."""
        touches = ((one, one.touching & self.scene.is_against(one.second, self.team)) for one in self.contacts)
        return [(contact, touching) for contact, touching in touches if touching.any()]

    @cached_property
    def unseen_touch(self) -> Indices:
        """When an opponent whom the camera missed touches him. Men seldom fall by themselves."""
        scene, falls = self.scene, self.fall < NEVER
        cause = Cause("an opponent who was not seen may have touched him", Topic.MISSING)
        at = self.start + (self.readings.shares("unseen at") * (self.last + 1 - self.start)).astype(np.intp)
        at = np.where(falls, self.fall - 1, at)
        men = sorted(self.run.tracks.values(), key=lambda one: np.hypot(*(one.poses - self.carrier.poses)[0, :2]))
        in_sight = np.sum([one.on_field[at] & scene.is_against(one, self.team) for one in men], axis=0)
        everybody = np.sum([one.on_field[at] & ~scene.otherwise(one, Doubt.PRESENCE) for one in men], axis=0)
        squad = scene.profile.formation.players  # With two squads in sight, one man is only on the wrong team.
        is_short = (in_sight < squad) & (everybody < 2 * squad) & (not self.carrier.is_exact)
        chance = (1 - OPEN if falls.mean() > 0.5 else _UNSEEN_MAN_TOUCHES) * is_short.any()
        return np.where(is_short & self.readings.whether(chance, "unseen touch", cause), at, NEVER)

    def follows_soon(self, fall: Indices, hit: Indices) -> Flags:
        """A fall comes soon enough after a hit to be its doing."""
        times_s, cause = self.run.times_s, Cause("he fell so long after the hit that it may not be what felled him")
        after_s = times_s[fall.clip(max=self.last)] - times_s[hit.clip(max=self.last)]
        if not self.carrier.is_exact and (fall < NEVER).any():
            after_s = after_s + 2 * np.median(np.diff(times_s)) * self.readings.miss("fall", cause)
        return (hit <= fall) & (fall < NEVER) & (after_s <= self.rules.fall_window_s + ROUNDING_MM)

    def yard_of(self, place_mm: float | Floats) -> Floats:
        return np.asarray(self.sign * place_mm / self.yard_mm)

    def _placed(self, points: Floats, opposite: Floats, axis: Floats, line_error_mm: float = 0) -> Extent:
        """Turned round, he has the `opposite` points mirrored in his middle."""
        carrier, along = self.carrier, abs(axis[0]) > abs(axis[1])
        errors_mm = np.hypot(carrier.errors_at(points, axis), np.hypot(self.run.line_errors_mm, line_error_mm))
        turned = self.scene.otherwise(carrier, Doubt.FRONT)
        cause = Cause(f"the camera cannot see exactly {'how far' if along else 'how wide'} {self.name} got")
        misses = self.readings.miss((carrier.id, along), cause) * (axis[0] * self.sign or 1)
        return Extent(points @ axis, errors_mm, points, (2 * carrier.poses[:, :2] - opposite) @ axis, turned, misses)


def _first_fall(lying: Flags, since: int) -> int:
    falls = np.flatnonzero(lying[since + 1 :] & ~lying[since:-1])
    return since + 1 + int(falls[0]) if len(falls) else NEVER
