"""Rigid bases on a vibrating board, compiled.

The prongs drag a base towards its own velocity within a few hundredths of a second, and contacts are solved on
positions, with Coulomb friction. So a hit deflects and spins a base, and engaged bases lean on each other.
"""

import math

import numba
import numpy as np

from vision.simulator.plays.outlines import HEADING, LENGTH, WIDTH, X, Y, contact_point, extent, gap

STEPS_PER_S = 240
"""A multiple of the usual frame rates, so that each frame falls on a step."""
_GRIP_S = 0.03
_FRICTION = 0.25
_SOLVER_PASSES = 12
_SOLVED_MM = 0.004


@numba.njit(cache=True)
def advance(start: np.ndarray, drives: np.ndarray, mobility: np.ndarray, walls: np.ndarray) -> np.ndarray:
    """Outlines [step, base] from `start` on, one step more than `drives`.

    `drives[step, base]` is the velocity that the prongs aim for: forward and left in mm/s, and spin in rad/s.
    `mobility` is the inverse of each mass; `walls` holds the frame's extent at 0, 90, 180 and 270 degrees.
    """
    path = np.empty((len(drives) + 1, len(start), start.shape[1]))
    path[0] = start
    velocity = np.zeros((len(start), 3))
    for step in range(len(drives)):
        before, now = path[step], path[step + 1]
        now[:] = before
        for base in range(len(now)):
            forward, left, spin = drives[step, base]
            cos, sin = math.cos(now[base, HEADING]), math.sin(now[base, HEADING])
            for axis, wanted in enumerate((forward * cos - left * sin, forward * sin + left * cos, spin)):
                velocity[base, axis] += (wanted - velocity[base, axis]) / (_GRIP_S * STEPS_PER_S)
                now[base, axis] += velocity[base, axis] / STEPS_PER_S
        separate(now, before, mobility, walls)
        for base in range(len(now)):
            for axis in range(3):
                velocity[base, axis] = (now[base, axis] - before[base, axis]) * STEPS_PER_S
    return path


@numba.njit(cache=True)
def separate(now: np.ndarray, before: np.ndarray, mobility: np.ndarray, walls: np.ndarray) -> None:
    """Push overlapping outlines apart, and back inside the frame, in place."""
    for _ in range(_SOLVER_PASSES):
        deepest = 0.0
        for a in range(len(now)):
            _keep_inside(now[a], walls)
            for b in range(a):
                span = (now[a, LENGTH] + now[a, WIDTH] / 2 + now[b, LENGTH] + now[b, WIDTH] / 2) / 2
                if abs(now[a, X] - now[b, X]) > span or abs(now[a, Y] - now[b, Y]) > span:
                    continue
                distance, angle = gap(now[a], now[b], 0.0)
                if distance < 0 and mobility[a] + mobility[b] > 0:
                    _collide(now[a], now[b], before[a], before[b], mobility[a], mobility[b], -distance, angle)
                    deepest = max(deepest, -distance)
        if deepest < _SOLVED_MM:
            return


@numba.njit(cache=True)
def _keep_inside(outline: np.ndarray, walls: np.ndarray) -> None:
    for side in range(4):
        if (outline[X], outline[Y], -outline[X], -outline[Y])[side] + outline[LENGTH] > walls[side]:
            angle = side * math.pi / 2
            beyond = max(extent(outline, angle) - walls[side], 0.0)
            outline[X] -= beyond * math.cos(angle)
            outline[Y] -= beyond * math.sin(angle)


@numba.njit(cache=True)
def _collide(
    a: np.ndarray,
    b: np.ndarray,
    a_before: np.ndarray,
    b_before: np.ndarray,
    a_mobility: float,
    b_mobility: float,
    depth: float,
    angle: float,
) -> None:
    point = contact_point(a, b, angle)
    tangent = angle + math.pi / 2
    slip = _travel(b, b_before, point, tangent) - _travel(a, a_before, point, tangent)
    push = depth / (a_mobility * _give(a, point, angle) + b_mobility * _give(b, point, angle))
    grip = slip / (a_mobility * _give(a, point, tangent) + b_mobility * _give(b, point, tangent))
    grip = min(max(grip, -_FRICTION * push), _FRICTION * push)
    for direction, impulse in ((angle, push), (tangent, -grip)):
        _shove(a, point, direction, -impulse * a_mobility)
        _shove(b, point, direction, impulse * b_mobility)


@numba.njit(cache=True)
def _lever(outline: np.ndarray, point: tuple[float, float], angle: float) -> float:
    return (point[0] - outline[X]) * math.sin(angle) - (point[1] - outline[Y]) * math.cos(angle)


@numba.njit(cache=True)
def _inertia(outline: np.ndarray) -> float:
    """For a unit mass. The prongs stand near the corners, so a base resists turning more than a plate would."""
    return (outline[LENGTH] ** 2 + outline[WIDTH] ** 2) / 6


@numba.njit(cache=True)
def _give(outline: np.ndarray, point: tuple[float, float], angle: float) -> float:
    """How far a point of a unit mass moves under a unit shove."""
    return 1 + _lever(outline, point, angle) ** 2 / _inertia(outline)


@numba.njit(cache=True)
def _travel(outline: np.ndarray, before: np.ndarray, point: tuple[float, float], angle: float) -> float:
    """How far a point of the base has moved in a direction during this step."""
    slide = (outline[X] - before[X]) * math.cos(angle) + (outline[Y] - before[Y]) * math.sin(angle)
    return slide + (outline[HEADING] - before[HEADING]) * _lever(outline, point, angle)


@numba.njit(cache=True)
def _shove(outline: np.ndarray, point: tuple[float, float], angle: float, distance: float) -> None:
    outline[HEADING] += distance * _lever(outline, point, angle) / _inertia(outline)
    outline[X] += distance * math.cos(angle)
    outline[Y] += distance * math.sin(angle)
