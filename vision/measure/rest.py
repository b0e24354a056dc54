"""A cheap check that nothing has stirred, so that an idle board needs no network."""

import cv2
import numpy as np

SHRINK = 4
STIRRED_LEVELS = 9.0


class RestWatch:
    """Compares each base's crop with the one cut at the same place when the board came to rest."""

    def __init__(self, poses: np.ndarray, crops: np.ndarray) -> None:
        self.poses = poses
        self._at_rest = _coarse(crops)

    def stirred(self, crops: np.ndarray) -> bool:
        now = _coarse(crops)
        flicker = self._at_rest.mean(axis=1, keepdims=True) / (now.mean(axis=1, keepdims=True) + 1e-3)
        return bool(abs(now * flicker - self._at_rest).max() > STIRRED_LEVELS)


def _coarse(crops: np.ndarray) -> np.ndarray:
    strip = cv2.cvtColor(crops.reshape(-1, *crops.shape[2:]), cv2.COLOR_BGR2GRAY)
    small = cv2.resize(strip, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA)
    return small.reshape(len(crops), -1).astype(np.float32)
