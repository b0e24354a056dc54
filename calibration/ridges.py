"""Points along the middle of everything thin and bright in a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.lens import Floats
from calibration.sampling import Mask, Plane

_BLUR_PX = 1.4
_FAINTEST = 0.35  # grey levels per square pixel: a hairline about seven levels above its ground
_MOST_POINTS = 60_000


@dataclass(frozen=True)
class Ridges:
    px: Floats
    normals: Floats
    """Unit vectors across the line, of either sign."""
    strength: Floats

    def __getitem__(self, chosen: Mask) -> "Ridges":
        return Ridges(self.px[chosen], self.normals[chosen], self.strength[chosen])


def find_ridges(grey: Plane) -> Ridges:
    """Steger's test: the brightness curves down sharply in one direction, and peaks within the pixel."""
    smooth = cv2.GaussianBlur(grey, (0, 0), _BLUR_PX)
    uu, vv, uv = (cv2.Sobel(smooth, cv2.CV_32F, *order, scale=0.25) for order in ((2, 0), (0, 2), (1, 1)))
    mean, spread = (uu + vv) / 2, cv2.magnitude((uu - vv) / 2, uv)
    strength = spread - mean
    noise = float(np.median(spread[::4, ::4]))
    # A spot curves down both ways; a line curves along its length hardly at all.
    rows, columns = np.nonzero((strength > max(_FAINTEST, 3 * noise)) & (np.abs(spread + mean) < 0.4 * strength))

    at = rows, columns
    angle = np.arctan2(-2 * uv[at], vv[at] - uu[at]).astype(float) / 2
    normals = np.column_stack([np.cos(angle), np.sin(angle)])
    slope_u, slope_v = (cv2.Sobel(smooth, cv2.CV_32F, *order, scale=0.125)[at] for order in ((1, 0), (0, 1)))
    to_peak = (slope_u * normals[:, 0] + slope_v * normals[:, 1]) / strength[at]
    ridges = Ridges(np.column_stack([columns, rows]) + normals * to_peak[:, None], normals, strength[at].astype(float))
    ridges = ridges[np.abs(to_peak) < 0.65]
    if len(ridges.px) > _MOST_POINTS:
        ridges = ridges[ridges.strength > np.sort(ridges.strength)[-_MOST_POINTS]]
    return ridges
