"""Reading a picture: its brightness, and its values between pixels."""

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.lens import Floats

Picture = NDArray[np.uint8]
Plane = NDArray[np.float32]
Mask = NDArray[np.bool_]

_GAMMA = 1.8  # lenses blur light, at a gamma of 2.2; scaling and compression blur grey levels, at 1


def brightness(picture_bgr: Picture) -> Plane:
    """Luma: video keeps it at full resolution, and colour at half."""
    return cv2.cvtColor(picture_bgr, cv2.COLOR_BGR2GRAY).astype(np.float32)


def in_light(grey: Plane) -> Plane:
    """Grey levels as amounts of light, in which a blurred edge is halfway up where the sharp one was."""
    return (255 * (grey / 255) ** _GAMMA).astype(np.float32)


def sample(picture: NDArray, px: Floats) -> Plane:
    """The picture's values at pixels of shape [rows, ..., 2]. Beyond the border they repeat the border's."""
    where = np.clip(px, -1e4, 3e4).astype(np.float32).reshape(len(px), -1, 2)
    values = cv2.remap(picture, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return values.reshape(px.shape[:-1] + picture.shape[2:]).astype(np.float32)


def grid(xs: Floats, ys: Floats) -> Floats:
    """Every pair of an x and a y, with shape [xs, ys, 2]."""
    return np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1)


def peak_positions(rows: NDArray) -> Floats:
    """Where each row is highest, as a fractional index, from a parabola through its three highest neighbours."""
    best = np.clip(rows.argmax(axis=-1), 1, rows.shape[-1] - 2)
    before, peak, after = (np.take_along_axis(rows, (best + step)[..., None], -1)[..., 0] for step in (-1, 0, 1))
    curvature = np.minimum(before - 2 * peak + after, -1e-9)
    return best + np.clip((before - after) / (2 * curvature), -1, 1)
