"""Looking for bases that no track is following."""

from dataclasses import replace

import numpy as np
import shapely

from calibration.board import Board
from vision.detect.detector import distinct
from vision.measure.measurer import Measurer, Reading

APART_MM = 8.0
"""No two bases have centres closer than this, even with one of them on its side."""
OFF_FIELD_MM = 4.0
"""A figure first seen with his centre further than this outside the boundary is a spare."""
PLAIN_FRONT = 2.5
"""In log odds."""


def confirm(measurer: Measurer, picture: np.ndarray, guesses: np.ndarray, taken: list[np.ndarray]) -> list[Reading]:
    """Home in on each guessed pose. Gives the bases that are really there, facing forwards, surest first.

    `taken` holds the pose and size of each base that is known already, which no other can overlap.
    """
    taken_mm = np.array([each[:2] for each in taken]).reshape(-1, 2)
    for apart_mm in (1.5, 3.0, APART_MM / 2):
        free = np.all(np.linalg.norm(guesses[:, None, :2] - taken_mm, axis=2) > APART_MM, axis=1)
        readings = sorted(measurer.measure(picture, guesses[free], [False]), key=lambda reading: reading.doubt)
        guesses = np.array([reading.pose for reading in readings if reading.doubt < 0.9]).reshape(-1, 3)
        guesses = guesses[distinct(guesses[:, :2], apart_mm)]
    candidates = _facing_forwards(measurer, picture, guesses)
    # Where neither end looks like a front, a broad base may have been read crosswise.
    crosswise = np.array([each.pose + (0, 0, 90) for each in candidates if each.facing < PLAIN_FRONT]).reshape(-1, 3)
    for _ in range(2):
        crosswise = np.array([each.pose for each in measurer.measure(picture, crosswise, [False])]).reshape(-1, 3)
    candidates += _facing_forwards(measurer, picture, crosswise)
    found, cores = [], [_core(each) for each in taken]
    for reading in sorted(candidates, key=lambda each: each.doubt * each.spread[:4].mean() ** 4):
        core = _core(np.r_[reading.pose, reading.size])
        if reading.present and not any(shapely.intersects(core, cores)):
            found.append(reading)
            cores.append(core)
    return found


def _facing_forwards(measurer: Measurer, picture: np.ndarray, poses: np.ndarray) -> list[Reading]:
    both_ways = measurer.measure(picture, np.concatenate([poses, poses + (0, 0, 180)]))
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
