"""The camera's height, from how far the figures seem to lean away from it.

Seen from straight above, the printed lines look the same from any height.
"""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from calibration.result import Calibration
from vision.measure.measurer import Reading

LEAN_NOISE = 0.08
LEAN_READ = 0.88
"""The share of a true lean that the network reports, on held-out tiles: when unsure it hedges towards upright."""
LEAST_ERROR = 0.15
"""Figures differ in height and stoop from those that the network knows, however many are averaged."""
INDEPENDENT_READINGS = 30
"""The same men are read again and again, so more readings than this add nothing to the certainty."""


class HeightGauge:
    def __init__(self, calibration: Calibration, leans: np.ndarray) -> None:
        """`leans` are those seen before by this camera."""
        self._first = calibration
        self._samples: deque[np.ndarray] = deque(leans, maxlen=250)
        self._log_ratios = np.linspace(-1.2, 1.2, 97)
        first_mm = calibration.camera.position_mm[2]
        cameras = [calibration.camera.with_height(first_mm * math.exp(each)) for each in self._log_ratios]
        self._positions = np.array([camera.position_mm for camera in cameras])[:, None]

    @property
    def leans(self) -> np.ndarray:
        return np.array(self._samples).reshape(-1, 4)

    @property
    def needed(self) -> bool:
        return self._first.height_error > LEAST_ERROR

    def refined(self, now: Calibration, blind_readings: list[Reading]) -> Calibration:
        """The calibration as it is `now`, in the light of these readings and those before."""
        self._samples.extend(
            np.r_[each.pose[:2], each.lean] for each in blind_readings if each.present and not each.fallen
        )
        if not self._samples:
            return now
        samples = self.leans
        expected = LEAN_READ * (samples[:, :2] - self._positions[..., :2]) / self._positions[..., 2:]
        misfit = 3 * np.log1p(((expected - samples[:, 2:]) / LEAN_NOISE) ** 2 / 5).sum(axis=(1, 2))
        misfit *= min(1, INDEPENDENT_READINGS / len(samples))
        misfit += (self._log_ratios / (math.log1p(self._first.height_error) / 1.96)) ** 2 / 2
        belief = np.exp(misfit.min() - misfit)
        mean = np.average(self._log_ratios, weights=belief)
        error = 1.96 * math.sqrt(np.average((self._log_ratios - mean) ** 2, weights=belief))
        raised = self._first.camera.with_height(self._first.camera.position_mm[2] * math.exp(mean))
        return replace(
            now, camera=replace(now.camera, position_mm=raised.position_mm), height_error=max(error, LEAST_ERROR)
        )
