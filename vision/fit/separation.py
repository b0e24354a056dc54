"""The gap between two bases, and how it changes with their poses and sizes.

The rules measure gaps on polygons. The fit needs thousands of them with their slopes, many times over, so it uses
the outline's support function instead: the gap is the widest slab that fits between the two.
"""

from dataclasses import dataclass

import numpy as np

from adjudicator.geometry import HEADING, LENGTH, NOSE, WIDTH

_QUARTERS = np.arange(4) * np.pi / 2
_SEARCHES = [np.linspace(-reach, reach, 9) for reach in (1.2, 0.24, 0.05)]
_FLUSH_RAD = 0.03
"""Faces that are as nearly parallel as this meet in the middle of what they share, and not at one corner."""


@dataclass(frozen=True)
class Separation:
    gaps_mm: np.ndarray
    first_slopes: np.ndarray
    second_slopes: np.ndarray
    """By x, y, heading in degrees, length, width and nose."""


def separation(first: np.ndarray, second: np.ndarray) -> Separation:
    """Between each pair of poses. An overlap is a gap below zero."""
    apart, rows = second[:, :2] - first[:, :2], np.arange(len(first))

    def widest(angles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slabs = apart[:, :1] * np.cos(angles) + apart[:, 1:] * np.sin(angles)
        slabs -= _support(first, angles) + _support(second, angles + np.pi)
        best = slabs.argmax(axis=1)
        return angles[rows, best], slabs[rows, best]

    angle = np.arctan2(apart[:, 1], apart[:, 0])
    for search in _SEARCHES:
        angle, _ = widest(angle[:, None] + search)
    angle, gaps_mm = widest(np.c_[angle, first[:, HEADING, None] + _QUARTERS, second[:, HEADING, None] + _QUARTERS])

    normal = np.c_[np.cos(angle), np.sin(angle)]
    offset_mm = apart[:, 1] * normal[:, 0] - apart[:, 0] * normal[:, 1]
    own, other = _face(first, angle), offset_mm[:, None] - _face(second, angle + np.pi)[:, ::-1]
    lever_mm = (np.maximum(own[:, 0], other[:, 0]) + np.minimum(own[:, 1], other[:, 1])) / 2
    first_slopes = np.c_[-normal, np.radians(lever_mm), -_growth(first, angle)]
    return Separation(
        gaps_mm, first_slopes, np.c_[normal, np.radians(offset_mm - lever_mm), -_growth(second, angle + np.pi)]
    )


def _support(poses: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """How far each outline reaches from its centre in each of its row's directions."""
    turn = (angles - poses[:, HEADING, None]).astype(np.float32)
    ahead, aside, nose = np.cos(turn), np.sin(turn) * poses[:, WIDTH, None] / 2, poses[:, NOSE, None]
    by_nose = nose * np.maximum(ahead, 0)
    return poses[:, LENGTH, None] / 2 * abs(ahead) - by_nose + np.sqrt(by_nose**2 + aside**2)


def _growth(poses: np.ndarray, angle: np.ndarray) -> np.ndarray:
    """What a mm more of length, width and nose adds to that."""
    ahead, aside = np.cos(angle - poses[:, HEADING]), np.sin(angle - poses[:, HEADING])
    # A square front that begins to be rounded loses its corners first, and not the face that it pushes with.
    by_nose, by_side = np.maximum(poses[:, NOSE], 1) * np.maximum(ahead, 0), aside * poses[:, WIDTH] / 2
    curve = np.hypot(by_nose, by_side) + 1e-3
    return np.c_[abs(ahead) / 2, by_side * aside / 2 / curve, np.maximum(ahead, 0) * (by_nose / curve - 1)]


def _face(poses: np.ndarray, angle: np.ndarray) -> np.ndarray:
    """The two ends of the part of each outline that is foremost in a direction, as distances to the left of it."""
    around = _support(poses, angle[:, None] + np.array([-1.2, -1, 1, 1.2]) * _FLUSH_RAD)
    return (around[:, 1::2] - around[:, ::2]) / (0.2 * _FLUSH_RAD)
