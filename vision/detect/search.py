"""Looking for bases that no track is following."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from calibration.board import Board
from calibration.planes import Planes
from vision.detect.detector import distinct
from vision.measure.measurer import MOST_DOUBT, Measurer, Reading
from vision.measure.second_look import SecondLook

APART_MM = 8.0
"""No two bases have centres closer than this, even with one of them on its side."""
OFF_FIELD_MM = 4.0
"""A figure first seen with his centre further than this outside the boundary is a spare."""
WELL_CUT = 1.6, 8.0
"""A crop that is more mm or degrees off its base is cut again."""
PLAIN_FRONT = 2.5
"""In log odds."""


def home_in(measurer: Measurer, picture: Planes, guesses: np.ndarray, taken: np.ndarray) -> list[Reading]:
    """The bases that may be near these guessed poses, facing forwards. Some may claim the same ground.

    `taken` holds the pose and size of each base that is known already.
    """
    for apart_mm in (1.5, 3.0, APART_MM / 2):
        free = np.all(np.linalg.norm(guesses[:, None, :2] - taken[:, :2], axis=2) > APART_MM, axis=1)
        readings = sorted(measurer.measure(picture, guesses[free], [False]), key=lambda reading: reading.doubt)
        guesses = np.array([reading.pose for reading in readings if reading.doubt < 0.9]).reshape(-1, 3)
        guesses = guesses[distinct(guesses[:, :2], apart_mm)]
    candidates = _facing_forwards(measurer, picture, guesses)
    # Where neither end looks like a front, a broad base may have been read crosswise.
    crosswise = np.array([each.pose + (0, 0, 90) for each in candidates if each.facing < PLAIN_FRONT]).reshape(-1, 3)
    for _ in range(2):
        crosswise = np.array([each.pose for each in measurer.measure(picture, crosswise, [False])]).reshape(-1, 3)
    return candidates + _facing_forwards(measurer, picture, crosswise)


def confirm(
    second_look: SecondLook, candidates: np.ndarray, taken: np.ndarray, most_doubt: float = MOST_DOUBT
) -> list[Reading]:
    """Close readings of those of these poses at which there is a base, surest first. No two bases overlap."""
    readings = second_look.read(candidates)
    far_off = [
        index
        for index, each in enumerate(readings)
        if each.doubt < 0.9 and not each.is_near(candidates[index], *WELL_CUT)
    ]
    for index, again in zip(far_off, second_look.read(poses_of([readings[index] for index in far_off])), strict=True):
        readings[index] = again
    found, cores = [], [_core(each) for each in taken]
    for reading in sorted(readings, key=lambda each: (each.doubt + 1e-3) * each.blur_mm**4):
        core = _core(np.r_[reading.pose, reading.size])
        if reading.doubt < most_doubt and not any(shapely.intersects(core, cores)):
            found.append(reading.turned_round() if reading.other_way and reading.facing < 0 else reading)
            cores.append(core)
    return found


def poses_of(readings: Sequence[Reading]) -> np.ndarray:
    return np.array([each.pose for each in readings]).reshape(-1, 3)


def _facing_forwards(measurer: Measurer, picture: Planes, poses: np.ndarray) -> list[Reading]:
    both_ways = measurer.measure(picture, np.concatenate([poses, poses + (0, 0, 180)]), [False])
    return [
        replace(max(pair, key=lambda each: float(each.facing)), facing=abs(pair[0].facing - pair[1].facing) / 2)
        for pair in zip(both_ways[: len(poses)], both_ways[len(poses) :], strict=True)
    ]


def _core(base: np.ndarray) -> shapely.Geometry:
    """A diamond so well inside the base that two of them meet only if two readings claim the same ground."""
    forward = np.exp(1j * np.radians(base[2]))
    half_length, half_width = base[3] / 2 - 2, max(base[4] / 2 - 1.5, 0.5)
    corners = complex(*base[:2]) + forward * np.array([half_length, 1j * half_width, -half_length, -1j * half_width])
    return shapely.Polygon(np.c_[corners.real, corners.imag])


def is_on_field(reading: Reading, board: Board) -> bool:
    x_mm, y_mm, _ = reading.pose
    beyond_ends_mm = abs(x_mm - board.length_mm / 2) - board.length_mm / 2 - board.end_zone_mm
    return bool(max(-y_mm, y_mm - board.width_mm, beyond_ends_mm) < OFF_FIELD_MM)
