"""The camera: between pixels and millimetres, at any height above the board."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from calibration.lens import Floats, Lens


def transform(homography: Floats, points: ArrayLike) -> Floats:
    """Apply a 3 x 3 homography to points of shape [..., 2]."""
    mapped = np.asarray(points, dtype=float) @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


@dataclass(frozen=True, eq=False)
class Camera:
    """How the board's surface appears in the picture, and where it is seen from.

    The two are kept apart because the printed lines give the first to a fraction of a pixel and, for a camera that
    looks straight down, say nothing about its height. Points have any shape [..., 2]. A height is one number or one
    for each point.
    """

    homography: Floats
    """From millimetres on the surface to straightened pixels."""
    lens: Lens
    position_mm: tuple[float, float, float]

    @classmethod
    def aimed(
        cls, position_mm: tuple[float, float, float], target_mm: tuple[float, float], focal_px: float, lens: Lens,
        roll_deg: float = 0.0,
    ) -> "Camera":  # fmt: skip
        """A camera pointed at a spot on the board. With no roll, x runs to the right of its picture and y up."""
        forward = np.array([*target_mm, 0.0]) - position_mm
        forward /= np.linalg.norm(forward)
        right = np.cross(forward, [0.0, 1.0, 0.0])
        right /= np.linalg.norm(right)
        down = np.cross(forward, right)
        cos, sin = np.cos(np.radians(roll_deg)), np.sin(np.radians(roll_deg))
        rotation = np.array([cos * right + sin * down, cos * down - sin * right, forward])
        intrinsics = np.array([[focal_px, 0, lens.centre_px[0]], [0, focal_px, lens.centre_px[1]], [0, 0, 1]])
        pose = np.column_stack([rotation[:, :2], -rotation @ position_mm])
        return cls(intrinsics @ pose, lens, position_mm)

    @property
    def picture_size(self) -> tuple[int, int]:
        return self.lens.picture_size

    def project(self, points_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """The pixels of points that are `height_mm` above these places on the board."""
        foot = np.array(self.position_mm[:2])
        behind_mm = foot + (np.asarray(points_mm, dtype=float) - foot) / self._shrinkage(height_mm)
        return self.lens.bend(transform(self.homography, behind_mm))

    def locate(self, px: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """The places on the board beneath points that are seen at these pixels and are `height_mm` up."""
        foot = np.array(self.position_mm[:2])
        behind_mm = transform(self._inverse, self.lens.straighten(px))
        return foot + (behind_mm - foot) * self._shrinkage(height_mm)

    def mm_per_px(self, points_mm: ArrayLike) -> Floats:
        """The size of a pixel at these places, in the direction where it is largest."""
        px = self.project(points_mm)
        here = self.locate(px)
        steps = np.stack([self.locate(px + step) - here for step in np.eye(2)], axis=-1)
        return np.linalg.norm(steps, ord=2, axis=(-2, -1))

    @property
    def target_mm(self) -> Floats:
        """The place on the board that the lens points at."""
        return transform(self._inverse, self.lens.centre_px)

    @property
    def tilt_deg(self) -> float:
        """The angle between the lens's axis and straight down."""
        reach_mm = np.linalg.norm(self.target_mm - self.position_mm[:2])
        return float(np.degrees(np.arctan2(reach_mm, self.position_mm[2])))

    def with_height(self, z_mm: float) -> "Camera":
        """The camera at another height that sees the surface in just the same way."""
        # For the same perspective from twice as high, a camera tilts twice as much and stands four times as far off.
        target = self.target_mm
        x_mm, y_mm = target + (self.position_mm[:2] - target) * (z_mm / self.position_mm[2]) ** 2
        return replace(self, position_mm=(float(x_mm), float(y_mm), float(z_mm)))

    def _shrinkage(self, height_mm: ArrayLike) -> Floats:
        return 1 - np.asarray(height_mm, dtype=float)[..., None] / self.position_mm[2]

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self.homography).astype(float)
