"""Radial lens distortion."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_TABLE_REACH = 1.6  # in half diagonals: well beyond the picture's corners
_TABLE_ROWS = 2048


@dataclass(frozen=True)
class Lens:
    """The division model: a pixel at radius r belongs at r / (1 + k1 r^2 + k2 r^4), so barrel distortion has k1 < 0.

    Radii are in half diagonals of the picture. Unlike the usual polynomial, this stays sane for fisheye lenses.
    """

    picture_size: tuple[int, int]
    centre_px: tuple[float, float]
    k1: float = 0.0
    k2: float = 0.0

    @classmethod
    def centred(cls, picture_size: tuple[int, int], k1: float = 0.0, k2: float = 0.0) -> "Lens":
        width, height = picture_size
        return cls((width, height), ((width - 1) / 2, (height - 1) / 2), k1, k2)

    @property
    def half_diagonal_px(self) -> float:
        return float(np.hypot(*self.picture_size)) / 2

    def straighten(self, px: ArrayLike) -> Floats:
        """Where a perfect lens would have put these pixels."""
        seen, straight = self._radii_px
        return self._move_radially(px, seen, straight)

    def bend(self, straight_px: ArrayLike) -> Floats:
        """The inverse of `straighten`."""
        seen, straight = self._radii_px
        return self._move_radially(straight_px, straight, seen)

    def _move_radially(self, px: ArrayLike, radii_from: Floats, radii_to: Floats) -> Floats:
        offset = np.asarray(px, dtype=float) - self.centre_px
        radius = np.sqrt(offset[..., 0] ** 2 + offset[..., 1] ** 2) + 1e-12
        moved = np.interp(radius, radii_from, radii_to)
        return self.centre_px + offset * (moved / radius)[..., None]

    @cached_property
    def _radii_px(self) -> tuple[Floats, Floats]:
        """Seen and straightened radii. One table serves both directions, which makes them exact inverses."""
        seen = np.linspace(0, _TABLE_REACH, _TABLE_ROWS)
        divisor = 1 + self.k1 * seen**2 + self.k2 * seen**4
        straight = seen / np.maximum(divisor, 0.05)
        # Far outside the picture a fitted curve may fold back. It is cut there and carried on in a straight line.
        straight = np.concatenate([[0], np.cumsum(np.maximum(np.diff(straight), 0.2 * seen[1]))])
        far = 1e4
        scale = self.half_diagonal_px
        return np.append(seen, far) * scale, np.append(straight, far * straight[-1] / seen[-1]) * scale
