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
LEAST_DEFLECTION_MM = 0.5
_SIGMAS = 1.5
"""Enough where the gap reads zero: in simulated scrums, bases that close in so far nearly always touch."""
_BOUNCE_SIGMAS = 6.0
_LEAST_CLOSING_MM_S = 4.0
_BIAS_ERRORS = 1.5
"""With a deflection to show for it, a gap may read this many errors and still be a touch."""
_HINT_ERRORS = 1.75
"""Up to this many, a deflection still leaves room for doubt."""
_HOPELESS_ERROR_MM = 3.0
"""With a gap as unsure as this, what deflected a base may have been someone else."""
_FLOOR_MM = 0.3
"""While two bases push, their measured gap stays this near to where it was when they met."""
_WAY_IN_ERRORS = 0.7
_LAST_STRIDE = 1 / 3
"""Two bases that have less than this share of a frame's closing left to go have met."""
_PUSHING_S = 0.3
_PUSHING_TRAVEL_MM = 3.0
_SLIDING_MM = 6.0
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
    motion, (knocked, hinted) = approach.motion, _knocks(approach)
    beliefs = np.maximum(np.minimum(by_distance, Belief.LIKELY), hinted).astype(np.int8)
    strides_mm = -np.diff(approach.least_mm, prepend=approach.least_mm[0])
    for knock in stretches(knocked):
        floor_mm = approach.least_mm[knock.start : knock.start + motion.ahead + 1].min()
        # Where the outlines are unsure, so is how the gap changed as the two turned on each other.
        near_floor = approach.least_mm <= floor_mm + np.maximum(_FLOOR_MM, _WAY_IN_ERRORS * approach.errors_mm)
        at_floor = near_floor & (approach.least_mm <= floor_mm + np.maximum(_FLOOR_MM, _LAST_STRIDE * strides_mm))
        met = knock.start + int(np.argmax(at_floor[knock.start :]))
        if beliefs[met] < Belief.SURE:
            _rule_out_the_way_in(beliefs, near_floor, met, motion.before)
            beliefs[met : _end_of_floor(approach, met)] = Belief.SURE
    beliefs[pushing(approach)] = Belief.SURE
    beliefs = np.where(approach.errors_mm > _HOPELESS_ERROR_MM, np.minimum(beliefs, Belief.LIKELY), beliefs)
    return np.where((by_distance == Belief.SURE) & (beliefs > Belief.NO), by_distance, beliefs)


def _knocks(approach: Approach) -> tuple[Flags, Flags]:
    """The frames from which the two are surely kept apart by each other, and those in which they may be."""
    motion, run = approach.motion, approach.motion.run
    deflections_mm, closing_mm_s, wander_mm = along_the_gap(approach)
    closing = closing_mm_s > _LEAST_CLOSING_MM_S
    gap_errors = approach.least_mm / np.maximum(approach.errors_mm, 0.1)
    falls = np.logical_or(*(np.diff(one.fallen, prepend=one.fallen[0]) for one in (approach.first, approach.second)))
    falls_next = _any_near(falls, 0, motion.ahead)
    # A course cannot be taken across the start of the run, its end, or a fall.
    testable = ~_any_near(falls, motion.before, 0)
    testable[:3] = False
    testable[max(len(run) - motion.ahead - (motion.frames_in(_SWITCH_S, 1) if run.finished else 0), 0) :] = False

    # A bias can shift as one figure begins to hide the other's base.
    least_deflection_mm = np.maximum(LEAST_DEFLECTION_MM, approach.errors_mm / 2)

    # Two who curve away from each other leave their straight courses with no touch.
    curving_mm = motion.curving_mm(approach.second) - motion.curving_mm(approach.first)
    beyond_curving_mm = deflections_mm - np.vecdot(curving_mm, approach.gaps.normals).clip(0)

    def deflected(sigmas: Floats | float, by_mm: Floats = beyond_curving_mm) -> Flags:
        return closing & testable & (by_mm > np.maximum(sigmas * wander_mm, least_deflection_mm))

    # The wider the gap reads, the plainer the deflection has to be.
    met = (gap_errors <= _BIAS_ERRORS) & deflected(_SIGMAS + np.maximum(gap_errors, 0))
    felled = (gap_errors <= _BIAS_ERRORS) & closing & falls_next & ~falls
    # After a bounce between two frames neither shows the touch, but the course before it leads there.
    foreseen_mm = np.append(np.inf, approach.gaps.mm[:-1] - closing_mm_s[1:] * np.diff(run.times_s))
    bounced = (foreseen_mm < 0) & (approach.least_mm < closing_mm_s * motion.step_s / 2) & deflected(_BOUNCE_SIGMAS)
    hinted = (gap_errors <= _BIAS_ERRORS) & closing & ~testable
    hinted |= (gap_errors <= _HINT_ERRORS) & deflected(_SIGMAS, deflections_mm)
    return met | felled | bounced, hinted


def along_the_gap(approach: Approach) -> tuple[Floats, Floats, Floats]:
    """For each frame: the deflection, the closing speed before it, and one sigma of free wandering."""
    motion, normals = approach.motion, approach.gaps.normals
    deflections_mm, closing_mm_s, wander_mm = np.zeros((3, len(normals)))
    for track, outward in ((approach.first, -1), (approach.second, 1)):
        # How a change of x, y and heading moves the point of contact away from the other base.
        swing = np.vecdot(quarter_turn(approach.gaps.points - track.poses[:, :2]), normals)
        weights = outward * np.column_stack([normals, swing])
        deflections_mm += np.vecdot(motion.departures(track), weights)
        closing_mm_s -= np.vecdot(motion.rates(track), weights)
        wander_mm = np.hypot(wander_mm, np.linalg.norm(motion.wander(track) * weights, axis=1))
    return deflections_mm, closing_mm_s, wander_mm


def _rule_out_the_way_in(beliefs: Beliefs, at_floor: Flags, met: int, frames: int) -> None:
    """The gap at which they met is the true zero, so just before, with a wider one, they were apart."""
    way_in = slice(max(met - frames, 0), met)
    beliefs[way_in][~at_floor[way_in] & (beliefs[way_in] < Belief.SURE)] = Belief.NO


def _end_of_floor(approach: Approach, met: int) -> int:
    floor_mm = np.median(approach.steady_mm[met : met + 2])
    parted = approach.steady_mm[met + 1 :] > min(floor_mm, approach.errors_mm[met] * _BIAS_ERRORS) + _FLOOR_MM
    return met + 1 + int(np.argmax(np.append(parted, True)))


def pushing(approach: Approach) -> Flags:
    """The frames in which the gap is about zero and holds still while the bases move. Free bases drift apart."""
    span = approach.motion.frames_in(_PUSHING_S, 6)
    gaps_mm, places = windows(approach.steady_mm, 0, span), approach.first.poses[:, :2]
    travel_mm, sliding_mm = (
        np.linalg.norm(windows(path, 0, span)[..., -1] - path, axis=1)
        for path in (places, places - approach.second.poses[:, :2])
    )
    level = (np.ptp(gaps_mm, axis=1) <= 1.5 * _FLOOR_MM) & (gaps_mm.mean(axis=1) <= approach.errors_mm)
    # Two bases that pass on parallel courses keep their gap too.
    begins = level & (travel_mm >= _PUSHING_TRAVEL_MM) & (sliding_mm < _SLIDING_MM)
    begins[max(len(begins) - span, 0) :] = False
    return _any_near(begins, span, 0)


def _any_near(flags: Flags, before: int, after: int) -> Flags:
    return np.asarray(windows(flags, before, after).any(axis=1))
