"""Proving a touch between measured bases.

A measured gap is off by a bias of some tenths of a millimetre, so it can never show a gap of zero. Motion is
measured far better, since the bias cancels. A touch is therefore a gap within its error together with a
deflection (the two fail to go where they were heading), or a gap that holds still while they push on.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from adjudicator.doubt import Belief, Beliefs, stretches
from adjudicator.geometry import Floats, Gaps, quarter_turn
from adjudicator.timeline import Flags, Run, Track

_BEFORE_S = 0.14
"""The course of a base is taken from this long before a frame..."""
_AFTER_S = 0.08
"""...and compared with where it really went during this long."""
_SWITCH_S = 0.05
"""Everything stops short when the board is switched off, which is no deflection."""
_LEAST_DEFLECTION_MM = 0.35
_SIGMAS = 4.0
_LEAST_CLOSING_MM_S = 4.0
_BIAS_ERRORS = 1.5
"""With a deflection to show for it, a gap may read this many errors and still be a touch."""
_FLOOR_MM = 0.3
"""While two bases push, their measured gap stays this near to where it was when they met."""
_PUSHING_S = 0.3
_PUSHING_TRAVEL_MM = 3.0


@dataclass(frozen=True)
class Approach:
    run: Run
    first: Track
    second: Track
    gaps: Gaps
    errors_mm: Floats
    least_mm: Floats
    """The least gap since the frame before."""

    @cached_property
    def step_s(self) -> float:
        return max(float(np.median(np.diff(self.run.times_s))), 1e-3) if len(self.run) > 1 else _BEFORE_S

    def frames_in(self, seconds: float, at_least: int) -> int:
        return max(round(seconds / self.step_s), at_least)

    @cached_property
    def steady_mm(self) -> Floats:
        """The gap without its single-frame noise."""
        return np.median(_windows(self.least_mm, 1, 1), axis=-1)


def backed_by_physics(approach: Approach, by_distance: Beliefs) -> Beliefs:
    """Raises beliefs from distance alone to sure where the motion proves a touch."""
    beliefs = np.minimum(by_distance, Belief.LIKELY)
    ahead = approach.frames_in(_AFTER_S, 2)
    for knock in stretches(_knocked(approach)):
        floor_mm = approach.least_mm[knock.start : knock.start + ahead + 1].min()
        at_floor = approach.least_mm <= floor_mm + _FLOOR_MM
        met = knock.start + int(np.argmax(at_floor[knock.start :]))
        if beliefs[met] < Belief.SURE:
            _rule_out_the_way_in(beliefs, at_floor, met, approach.frames_in(_BEFORE_S, 3))
            beliefs[met : _end_of_floor(approach, met)] = Belief.SURE
    for push in stretches(_pushing(approach)):
        beliefs[push.start : push.stop] = Belief.SURE
    return np.where((by_distance == Belief.SURE) & (beliefs > Belief.NO), by_distance, beliefs)


def _knocked(approach: Approach) -> Flags:
    """The frames in which the two are as good as touching, and from which they are kept apart or one falls."""
    run, normals = approach.run, approach.gaps.normals
    before, ahead = approach.frames_in(_BEFORE_S, 4), approach.frames_in(_AFTER_S, 2)
    deflections_mm, closing_mm_s, wander_mm = np.zeros(len(run)), np.zeros(len(run)), np.zeros(len(run))
    falls_next, just_fell = np.zeros(len(run), dtype=bool), np.zeros(len(run), dtype=bool)
    for track, outward in ((approach.first, -1), (approach.second, 1)):
        velocities, departures = _departures(track, before, ahead)
        # How a change of x, y and heading moves the point of contact away from the other base.
        swing = np.vecdot(quarter_turn(approach.gaps.points - track.poses[:, :2]), normals)
        weights = outward * np.column_stack([normals, swing])
        deflections_mm += np.vecdot(departures, weights)
        closing_mm_s -= np.vecdot(velocities, weights)
        usual = 1.48 * np.median(np.abs(departures[min(before, len(run) - 1) :]), axis=0)
        wander_mm = np.hypot(wander_mm, np.linalg.norm(usual * weights, axis=1))
        falls = np.diff(track.fallen, prepend=track.fallen[0])
        falls_next |= _windows(falls, 0, ahead).any(axis=-1) & ~falls
        just_fell |= _windows(falls, before, 0).any(axis=-1)
    deflected = deflections_mm > np.maximum(_SIGMAS * wander_mm, _LEAST_DEFLECTION_MM)
    deflected[:3] = False
    deflected[len(run) - ahead - (approach.frames_in(_SWITCH_S, 1) if run.finished else 0) :] = False
    # After a bounce between two frames neither shows the touch, but the course before it leads there.
    foreseen_mm = np.append(np.inf, approach.gaps.mm[:-1] - closing_mm_s[1:] * np.diff(run.times_s))
    bounced = (foreseen_mm < 0) & (approach.least_mm < closing_mm_s * approach.step_s / 2)
    in_reach = (approach.least_mm <= _BIAS_ERRORS * approach.errors_mm) | bounced
    return in_reach & (closing_mm_s > _LEAST_CLOSING_MM_S) & (deflected | falls_next) & ~just_fell


def _departures(track: Track, before: int, ahead: int) -> tuple[Floats, Floats]:
    """For each frame, the rate of x, y and heading up to it, and how far the next frames depart from that course."""
    times_s, poses = _windows(track.times_s, before, ahead), _windows(track.poses[:, :3], before, ahead)
    past_s, past = times_s[:, None, :before], poses[..., :before]
    offsets_s = past_s - past_s.mean(axis=-1, keepdims=True)
    rates = np.vecdot(offsets_s, past) / np.maximum(np.vecdot(offsets_s, offsets_s), 1e-12)
    elapsed_s = times_s[:, None, before + 1 :].mean(axis=-1) - past_s.mean(axis=-1)
    return rates, poses[..., before + 1 :].mean(axis=-1) - past.mean(axis=-1) - rates * elapsed_s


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
    span = approach.frames_in(_PUSHING_S, 6)
    gaps_mm, places = _windows(approach.steady_mm, 0, span), approach.first.poses[:, :2]
    travel_mm = np.linalg.norm(_windows(places, 0, span)[..., -1] - places, axis=1)
    level = (np.ptp(gaps_mm, axis=-1) <= 1.5 * _FLOOR_MM) & (gaps_mm.mean(axis=-1) <= approach.errors_mm)
    begins = level & (travel_mm >= _PUSHING_TRAVEL_MM)
    begins[max(len(begins) - span, 0) :] = False
    return np.convolve(begins, np.ones(span + 1))[: len(begins)] > 0


def _windows(values: np.ndarray, before: int, after: int) -> np.ndarray:
    """Each frame's neighbours along a new last axis. The first and last frames stand in for those beyond them."""
    padded = values[np.clip(np.arange(-before, len(values) + after), 0, len(values) - 1)]
    return sliding_window_view(padded, before + after + 1, axis=0)
