"""Finding bases anywhere on the board, to a millimetre or two, with the ultralytics pose network."""

from pathlib import Path

import cv2
import numpy as np

from calibration.result import Calibration
from vision.crops import PLAN_MM
from vision.networks import load_network
from vision.top_view import ALIGNMENT, TopView

ANSWERS = 12
"""A box, the scores of standing and fallen, and three keypoints."""
LEAST_SCORE = 0.12
"""Low, because the measuring network has the last word on whether a base is there."""
FAINT_SCORE = 0.01
SAME_BASE_MM = 7.0
MOST_BASES = 64
NEARBY_MM = 60.0


class Detector:
    def __init__(self, calibration: Calibration, models: Path) -> None:
        self._network = load_network(models / "detector.onnx", ANSWERS)
        self._view = TopView(calibration, PLAN_MM)

    def find(
        self, picture: np.ndarray, near_mm: np.ndarray | None = None, least_score: float = LEAST_SCORE
    ) -> np.ndarray:
        """Rows of x, y and heading, likeliest first: on the whole board, or only around some points."""
        low, high = np.zeros(2, int), self._view.size
        if near_mm is not None:
            corners = self._view.to_px(np.array([near_mm.min(axis=0) - NEARBY_MM, near_mm.max(axis=0) + NEARBY_MM]))
            first, last = (corners // ALIGNMENT).astype(int) * ALIGNMENT
            low, high = np.clip(first, 0, high - ALIGNMENT), np.clip(last + ALIGNMENT, ALIGNMENT, high)
        view = self._view.of(picture, slice(low[1], high[1]), slice(low[0], high[0]))
        cells = self._network.run(None, {"images": cv2.dnn.blobFromImage(view, 1 / 255, swapRB=True)})[0][0].T
        scores = cells[:, 4:6].max(axis=1)
        likely = np.flatnonzero(scores > least_score)
        centre, nose, doubled = cells[likely[np.argsort(-scores[likely])], 6:].reshape(-1, 3, 2).transpose(1, 0, 2)
        axis = np.arctan2(*(doubled - centre).T[::-1]) / 2
        backwards = ((nose - centre) * np.c_[np.cos(axis), np.sin(axis)]).sum(axis=1) < 0
        # ultralytics counts from a pixel's corner.
        poses = np.c_[self._view.to_mm(centre - 0.5 + low), np.degrees(axis) + 180 * backwards]
        return poses[distinct(poses[:, :2], SAME_BASE_MM)[:MOST_BASES]]


def distinct(points_mm: np.ndarray, apart_mm: float) -> list[int]:
    """The indices of the points that are not near an earlier one that was kept."""
    kept, free = [], np.ones(len(points_mm), bool)
    for index, point in enumerate(points_mm):
        if free[index]:
            kept.append(index)
            free &= np.hypot(*(points_mm - point).T) > apart_mm
    return kept
