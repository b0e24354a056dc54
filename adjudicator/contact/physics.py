"""Proving a touch between measured bases.

A measured gap is off by a bias of some tenths of a millimetre, so it can never show a gap of zero. A touch is
a gap within its error together with a deflection (the two fail to go where they were heading), or with a gap
that holds still while they push on.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adjudicator.contact.motion import Motion, windows
from adjudicator.doubt import Belief, Beliefs, stretches
from adjudicator.geometry import Floats, Gaps, quarter_turn
from adjudicator.timeline import Flags, Track

_SWITCH_S = 0.05
"""Everything stops short when the board is switched off, which is no deflection."""
_LEAST_DEFLECTION_MM = 0.35
_SIGMAS = 3.0
_LEAST_CLOSING_MM_S = 4.0
_BIAS_ERRORS = 1.5
"""With a deflection to show for it, a gap may read this many errors and still be a touch."""
_FLOOR_MM = 0.3
"""While two bases push, their measured gap stays this near to where it was when they met."""
_PUSHING_S = 0.3
_PUSHING_TRAVEL_MM = 3.0
_FAST_MM = 1.0
"""A gap that changes by more than this from frame to frame is moving, not noisy."""


@dataclass(frozen=True)
class Approach:
    motion: Motion
    first: Track
    second: Track
    gaps: Gaps
    errors_mm: Floats
    least_mm: Floats
    """The gap, or a smaller one that the two passed through since the frame before."""

    @cached_property
    def steady_mm(self) -> Floats:
        """The gap without its single-frame noise."""
        around_mm = windows(self.least_mm, 1, 1)
        return np.where(np.ptp(around_mm, axis=1) > _FAST_MM, self.least_mm, np.median(around_mm, axis=1))


def backed_by_physics(approach: Approach, by_distance: Beliefs) -> Beliefs:
    """Raises beliefs from distance alone to sure where the motion proves a touch."""
    beliefs, motion = np.minimum(by_distance, Belief.LIKELY), approach.motion
    for knock in stretches(_knocked(approach)):
        floor_mm = approach.least_mm[knock.start : knock.start + motion.ahead + 1].min()
        at_floor = approach.least_mm <= floor_mm + _FLOOR_MM
        met = knock.start + int(np.argmax(at_floor[knock.start :]))
        if beliefs[met] < Belief.SURE:
            _rule_out_the_way_in(beliefs, at_floor, met, motion.before)
            beliefs[met : _end_of_floor(approach, met)] = Belief.SURE
    beliefs[_pushing(approach)] = Belief.SURE
    return np.where((by_distance == Belief.SURE) & (beliefs > Belief.NO), by_distance, beliefs)


def _knocked(approach: Approach) -> Flags:
    """The frames in which the two are as good as touching, and from which they are kept apart or one falls."""
    motion, run = approach.motion, approach.motion.run
    deflections_mm, closing_mm_s, wander_mm = _along_the_gap(approach)
    # The wider the gap reads, the plainer the deflection has to be.
    needed_mm = np.maximum(_SIGMAS * wander_mm, _LEAST_DEFLECTION_MM)
    deflected = deflections_mm > needed_mm * np.maximum(approach.least_mm / np.maximum(approach.errors_mm, 0.1), 1)
    deflected[:3] = False
    deflected[max(len(run) - motion.ahead - (motion.frames_in(_SWITCH_S, 1) if run.finished else 0), 0) :] = False
    falls = np.logical_or(*(np.diff(one.fallen, prepend=one.fallen[0]) for one in (approach.first, approach.second)))
    falls_next, just_fell = windows(falls, 0, motion.ahead).any(axis=1), windows(falls, motion.before, 0).any(axis=1)
    # After a bounce between two frames neither shows the touch, but the course before it leads there.
    foreseen_mm = np.append(np.inf, approach.gaps.mm[:-1] - closing_mm_s[1:] * np.diff(run.times_s))
    bounced = (foreseen_mm < 0) & (approach.least_mm < closing_mm_s * motion.step_s / 2) & deflected
    in_reach = (approach.least_mm <= _BIAS_ERRORS * approach.errors_mm) | bounced
    return in_reach & (closing_mm_s > _LEAST_CLOSING_MM_S) & (deflected | falls_next) & ~just_fell


def _along_the_gap(approach: Approach) -> tuple[Floats, Floats, Floats]:
    """For each frame: the deflection, the closing speed before it, and one sigma of free wandering."""
    motion, normals = approach.motion, approach.gaps.normals
    deflections_mm, closing_mm_s, wander_mm = np.zeros((3, len(normals)))
    for track, outward in ((approach.first, -1), (approach.second, 1)):
        # How a change of x, y and heading moves the point of contact away from the other base.
        swing = np.vecdot(quarter_turn(approach.gaps.points - track.poses[:, :2]), normals)
        weights = outward * np.column_stack([normals, swing])
        deflections_mm += np.vecdot(motion.departures(track), weights)
        closing_mm_s -= np.vecdot(motion.rates(track), weights)
        wander_mm = np.hypot(wander_mm, np.linalg.norm(motion.wander * weights, axis=1))
    return deflections_mm, closing_mm_s, wander_mm


def _rule_out_the_way_in(beliefs: Beliefs, at_floor: Flags, met: int, frames: int) -> None:
    """The gap at which they met is the true zero, so just before, with a wider one, they were apart."""
    way_in = slice(max(met - frames, 0), met)
    beliefs[way_in][~at_floor[way_in] & (beliefs[way_in] < Belief.SURE)] = Belief.NO


def _end_of_floor(approach: Approach, met: int) -> int:
    floor_mm = np.median(approach.steady_mm[met : met + 2])
    parted = approach.steady_mm[met + 1 :] > min(floor_mm, approach.errors_mm[met] * _BIAS_ERRORS) + _FLOOR_MM
    return met + 1 + int(np.argmax(np.append(parted, True)))


def _pushing(approach: Approach) -> Flags:
    """The frames in which the gap is about zero and holds still while the bases move. Free bases drift apart."""
    span = approach.motion.frames_in(_PUSHING_S, 6)
    gaps_mm, places = windows(approach.steady_mm, 0, span), approach.first.poses[:, :2]
    travel_mm = np.linalg.norm(windows(places, 0, span)[..., -1] - places, axis=1)
    level = (np.ptp(gaps_mm, axis=1) <= 1.5 * _FLOOR_MM) & (gaps_mm.mean(axis=1) <= approach.errors_mm)
    begins = level & (travel_mm >= _PUSHING_TRAVEL_MM)
    begins[max(len(begins) - span, 0) :] = False
    return windows(begins, span, 0).any(axis=1)
