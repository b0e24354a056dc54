"""Two bases through one run: the gap between them, and whether they touch."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np

from adjudicator.contact import parts
from adjudicator.contact.account import account_of_touch
from adjudicator.contact.motion import Motion
from adjudicator.contact.physics import Approach, backed_by_physics
from adjudicator.doubt import Belief, Beliefs, Finding, above_zero, certainly
from adjudicator.geometry import Floats, Gaps, as_point, gaps_between, least_gaps, outlines
from adjudicator.profile import Tackling
from adjudicator.ruling import Point, Side
from adjudicator.timeline import STRAYING_MM_S, Flags, Track

_SUB_STEPS = (0.25, 0.5, 0.75)
_UNPROVEN = "the bases came nearer than the camera can tell from a touch, and no deflection proves that they met"
_IN_A_HOLE = "frames are missing just when the two were close"


class Pair:
    """Sides are those of the second man's base."""

    def __init__(self, motion: Motion, first: Track, second: Track, rules: Tackling, names: Mapping[int, str]) -> None:
        self.motion, self.first, self.second, self.rules = motion, first, second, rules
        self._names = names
        self.is_exact = first.is_exact and second.is_exact
        self._least_mm = least_gaps(first.poses, second.poses)
        steps = np.diff(second.poses[:, :2] - first.poses[:, :2], axis=0, prepend=np.nan)
        self._travel_mm = np.nan_to_num(np.linalg.norm(steps, axis=1))
        self._on_field = first.on_field & second.on_field
        doubt_mm = 2 * (first.errors_mm + second.errors_mm) + 15 * (first.turn_errors + second.turn_errors)
        self._strayed_mm = STRAYING_MM_S * motion.holes_s * (not self.is_exact)
        self._near = (self._least_mm <= rules.touch_mm + doubt_mm + self._travel_mm + self._strayed_mm) & self._on_field
        self.is_ever_near, self.ends_near = bool(self._near.any()), bool(self._near[-1])

    @cached_property
    def gaps(self) -> Gaps:
        """Measured on the outlines where the two are near; elsewhere only a lower bound."""
        gaps = Gaps(self._least_mm.copy(), self.first.poses[:, :2].copy(), np.zeros((len(self._near), 2)))
        near = gaps_between(outlines(self.first.poses[self._near]), outlines(self.second.poses[self._near]))
        gaps.mm[self._near], gaps.points[self._near], gaps.normals[self._near] = near.mm, near.points, near.normals
        return gaps

    @cached_property
    def errors_mm(self) -> Floats:
        return gap_errors(self.first, self.second, self.gaps)

    @cached_property
    def touching(self) -> Beliefs:
        if not self.is_ever_near:
            return certainly(self._near)
        if self.is_exact:
            beliefs = self._within_touch(self.gaps.mm)
        else:
            beliefs = backed_by_physics(self._approach, self._within_touch(self._approach.steady_mm))
            beliefs = np.maximum(beliefs, np.minimum(certainly(self._may_have_met_unseen), Belief.POSSIBLE))
        if beliefs.any():
            beliefs = np.where(self.first.seen & self.second.seen, beliefs, np.minimum(beliefs, Belief.LIKELY))
        return np.minimum(beliefs, certainly(self._on_field))

    def touching_with(self, sides: Collection[Side]) -> Beliefs:
        """The first base touches one of these parts of the second."""
        return np.minimum(self.touching, self.nearest_is(sides))

    def nearest_is(self, sides: Collection[Side]) -> Beliefs:
        """If the two touch, one of these parts does."""
        beliefs = certainly(self.touching)
        frames = np.flatnonzero(beliefs)
        if len(frames) and len(sides) < len(Side):
            beliefs[frames] = parts.touches_part(self._meeting(frames), sides, self.rules)
        return beliefs

    def side_at(self, index: int, among: Collection[Side] = tuple(Side)) -> Side:
        return parts.nearest_sides(self._meeting(np.array([index])), among, self.rules)[0]

    def point_at(self, index: int) -> Point:
        return as_point(self.gaps.points[index])

    def finding_at(self, index: int, belief: Belief) -> Finding:
        """A belief about a contact, with the gap that it rests on."""
        gap_mm, error_mm = float(self.gaps.mm[index]), float(self.errors_mm[index])
        margin_mm = self.rules.touch_mm - gap_mm
        soon = self.touching[index : index + self.motion.ahead + 1] == Belief.SURE
        proven = index + int(np.argmax(soon))
        account = account_of_touch(self._approach, proven, self._names) if soon.any() else None
        if soon[0] or belief is Belief.SURE:
            return Finding(belief, margin_mm, error_mm, None, account)
        doubt = _IN_A_HOLE if self._may_have_met_unseen[index] else _UNPROVEN
        return Finding(belief, margin_mm, error_mm, doubt, account)

    @cached_property
    def _approach(self) -> Approach:
        return Approach(self.motion, self.first, self.second, self.gaps, self.errors_mm, self._least_since_last())

    @cached_property
    def _may_have_met_unseen(self) -> Flags:
        """A touch in a hole bends both paths, so the straight lines across it miss each other."""
        least_mm = np.minimum(self._approach.least_mm, np.roll(self.gaps.mm, 1))
        return (self._strayed_mm > 0) & (least_mm < self.errors_mm + self._strayed_mm)

    def _within_touch(self, gaps_mm: Floats) -> Beliefs:
        return (Belief.SURE - above_zero(gaps_mm - self.rules.touch_mm, self.errors_mm)).astype(np.int8)

    def _meeting(self, frames: np.ndarray) -> parts.Meeting:
        gaps = Gaps(self.gaps.mm[frames], self.gaps.points[frames], self.gaps.normals[frames])
        return parts.Meeting.of(self.first, self.second, frames, gaps)

    def _least_since_last(self) -> Floats:
        """Two corners can pass each other between frames."""
        least_mm = self.gaps.mm.copy()
        within_a_step = least_mm < self._travel_mm + 2 * self.errors_mm
        fast = np.flatnonzero(self._near & within_a_step & (self._travel_mm > 1))
        for share in _SUB_STEPS if len(fast) else ():
            first, second = (
                outlines(track.poses[fast - 1] * (1 - share) + track.poses[fast] * share)
                for track in (self.first, self.second)
            )
            least_mm[fast] = np.minimum(least_mm[fast], gaps_between(first, second).mm)
        return np.where(least_mm < np.roll(self.gaps.mm, 1), least_mm, self.gaps.mm)


def gap_errors(first: Track, second: Track, gaps: Gaps) -> Floats:
    return np.hypot(first.errors_at(gaps.points, gaps.normals), second.errors_at(gaps.points, gaps.normals))
