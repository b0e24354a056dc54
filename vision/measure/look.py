"""A figure's look: small pictures of him by which he is known again, wherever he stands and however he leans."""

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.planes import Planes, split_pixels

HEIGHTS_MM = np.linspace(5, 27.5, 6)
"""There is a picture for each. Whatever is at one of these heights stays in its place there as he moves about."""
SHAPE = (len(HEIGHTS_MM), 10, 16, 3)
_FINE_GRID = np.add.outer(1j * np.linspace(-7, 7, 2 * SHAPE[1]), np.linspace(-11.5, 11.5, 2 * SHAPE[2]))
_MIDDLE_LEVEL = 100
_SHADING_KEPT = 0.4
"""Light and shade change as he turns, and his colours do not."""


def looks_of(picture: Planes, camera: Camera, poses: np.ndarray) -> np.ndarray:
    """One for each row of x, y and heading, all brought to the same brightness."""
    points = (poses[:, 0] + 1j * poses[:, 1])[:, None, None] + np.exp(1j * np.radians(poses[:, 2:, None])) * _FINE_GRID
    pixels = camera.project(points[:, None, ..., None].view(float), HEIGHTS_MM[:, None, None])
    fine = picture.colours(*split_pixels(pixels.reshape(-1, _FINE_GRID.shape[1], 2)))
    looks = cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).reshape(len(poses), *SHAPE)
    levels = looks * (_MIDDLE_LEVEL / (looks.mean(axis=(1, 2, 3, 4), keepdims=True) + 1))
    levels -= (1 - _SHADING_KEPT) * (levels.mean(axis=-1, keepdims=True) - _MIDDLE_LEVEL)
    return levels.clip(0, 255).astype(np.uint8)


def turned_round(looks: np.ndarray) -> np.ndarray:
    return looks[..., ::-1, ::-1, :]


def unlikeness(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each pair of looks, by how many levels a typical spot of him differs, at the height that suits it best."""
    return _spots_apart(some, others).min(axis=2).mean(axis=2)


def log_unlikeness_to_all(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each of `some`, where a spot may also take whichever of `others` suits it. A few odd spots count little."""
    return np.log1p(_spots_apart(some, others).min(axis=(1, 2))).mean(axis=1)


def _spots_apart(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    first, second = np.repeat(some, len(others), axis=0), np.tile(others, (len(some), 1, 1, 1, 1))
    apart = cv2.absdiff(first.reshape(-1, *SHAPE[2:]), second.reshape(-1, *SHAPE[2:]))
    spots = cv2.blur(cv2.transform(apart.astype(np.float32), np.full((1, 3), 1 / 3)), (3, 3))
    return spots.reshape(len(some), len(others), len(HEIGHTS_MM), -1)
