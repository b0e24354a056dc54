"""Exact gaps between the outlines of bases, compiled.

An outline is a row of x, y, heading in radians, length, width and nose. The gap between two convex shapes is the
widest separation along any direction, so it needs only their support functions and no polygon.
"""

import math

import numba
import numpy as np

X, Y, HEADING, LENGTH, WIDTH, NOSE = range(6)
_COARSE_DIRECTIONS = 16
_REFINEMENTS = 9
_FLAT_RAD = 0.01
"""Edges this close to parallel touch along their length, not at one end."""


@numba.njit(cache=True)
def farthest_point(outline: np.ndarray, angle: float) -> tuple[float, float]:
    """The point of an outline that lies farthest in a direction of the field, as (forward, left) of its centre."""
    forward, left = math.cos(angle - outline[HEADING]), math.sin(angle - outline[HEADING])
    half_length, half_width, nose = outline[LENGTH] / 2, outline[WIDTH] / 2, outline[NOSE]
    if forward <= 0:
        return -half_length, math.copysign(half_width, left)
    radius = math.sqrt((nose * forward) ** 2 + (half_width * left) ** 2) + 1e-12
    return half_length - nose + nose**2 * forward / radius, half_width**2 * left / radius


@numba.njit(cache=True)
def on_field(outline: np.ndarray, forward: float, left: float) -> tuple[float, float]:
    cos, sin = math.cos(outline[HEADING]), math.sin(outline[HEADING])
    return outline[X] + forward * cos - left * sin, outline[Y] + forward * sin + left * cos


@numba.njit(cache=True)
def _reach(outline: np.ndarray, forward: float, left: float) -> float:
    half_length, half_width, nose = outline[LENGTH] / 2, outline[WIDTH] / 2, outline[NOSE]
    if forward <= 0:
        return -half_length * forward + half_width * abs(left)
    return (half_length - nose) * forward + math.sqrt((nose * forward) ** 2 + (half_width * left) ** 2)


@numba.njit(cache=True)
def extent(outline: np.ndarray, angle: float) -> float:
    """How far the outline gets in a direction, measured from the field's origin."""
    turn = angle - outline[HEADING]
    centre = outline[X] * math.cos(angle) + outline[Y] * math.sin(angle)
    return centre + _reach(outline, math.cos(turn), math.sin(turn))


@numba.njit(cache=True)
def _separation(a: np.ndarray, b: np.ndarray, placing: tuple[float, float, float, float], angle: float) -> float:
    """The room between two outlines along a direction of a's own. `placing` is b's offset and turn, seen from a."""
    offset_forward, offset_left, cos_turn, sin_turn = placing
    cos, sin = math.cos(angle), math.sin(angle)
    reach_b = _reach(b, -cos * cos_turn - sin * sin_turn, cos * sin_turn - sin * cos_turn)
    return offset_forward * cos + offset_left * sin - _reach(a, cos, sin) - reach_b


@numba.njit(cache=True)
def gap(a: np.ndarray, b: np.ndarray, enough_mm: float) -> tuple[float, float]:
    """The gap (negative in overlap) and its direction from a to b. Above `enough_mm` it is only a lower bound."""
    offset_forward, offset_left = _seen_from(a, b[X], b[Y])
    turn = b[HEADING] - a[HEADING]
    placing = offset_forward, offset_left, math.cos(turn), math.sin(turn)
    best, best_angle = -math.inf, 0.0
    step = 2 * math.pi / _COARSE_DIRECTIONS
    for index in range(8 + _COARSE_DIRECTIONS):
        # The eight edge normals come first: they settle most pairs, and the separation has its kinks there.
        angle = index * math.pi / 2 + turn * (index // 4) if index < 8 else index * step
        value = _separation(a, b, placing, angle)
        if value > best:
            best, best_angle = value, angle
        if best > enough_mm:
            return best, best_angle + a[HEADING]
    for _ in range(_REFINEMENTS):
        step /= 2
        for angle in (best_angle - step, best_angle + step):
            value = _separation(a, b, placing, angle)
            if value > best:
                best, best_angle = value, angle
    return best, best_angle + a[HEADING]


@numba.njit(cache=True)
def _seen_from(outline: np.ndarray, x: float, y: float) -> tuple[float, float]:
    cos, sin = math.cos(outline[HEADING]), math.sin(outline[HEADING])
    return (x - outline[X]) * cos + (y - outline[Y]) * sin, (y - outline[Y]) * cos - (x - outline[X]) * sin


@numba.njit(cache=True)
def _facing_span(outline: np.ndarray, facing: float, angle: float) -> tuple[float, float]:
    """The stretch of an outline that faces a direction, as coordinates at right angles to `angle`."""
    x0, y0 = on_field(outline, *farthest_point(outline, facing - _FLAT_RAD))
    x1, y1 = on_field(outline, *farthest_point(outline, facing + _FLAT_RAD))
    first, second = y0 * math.cos(angle) - x0 * math.sin(angle), y1 * math.cos(angle) - x1 * math.sin(angle)
    return min(first, second), max(first, second)


@numba.njit(cache=True)
def contact_point(a: np.ndarray, b: np.ndarray, angle: float) -> tuple[float, float]:
    """The point of b that is nearest to a, given the direction of their gap."""
    low_a, high_a = _facing_span(a, angle, angle)
    low_b, high_b = _facing_span(b, angle + math.pi, angle)
    across = (max(low_a, low_b) + min(high_a, high_b)) / 2
    along = -extent(b, angle + math.pi)
    return along * math.cos(angle) - across * math.sin(angle), along * math.sin(angle) + across * math.cos(angle)


def touched_part(a: np.ndarray, b: np.ndarray) -> tuple[float, float]:
    """Where a is nearest to b, as (forward, left) of b's centre."""
    return _seen_from(b, *contact_point(a, b, gap(a, b, math.inf)[1]))


@numba.njit(cache=True)
def gaps_over_time(a: np.ndarray, b: np.ndarray, enough_mm: float) -> np.ndarray:
    """The gap at each step of two paths of outlines."""
    gaps = np.empty(len(a))
    for step in range(len(a)):
        gaps[step] = gap(a[step], b[step], enough_mm)[0]
    return gaps


@numba.njit(cache=True)
def extents_over_time(path: np.ndarray, angle: float) -> np.ndarray:
    extents = np.empty(len(path))
    for step in range(len(path)):
        extents[step] = extent(path[step], angle)
    return extents
