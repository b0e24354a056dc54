"""From linear light to the 8-bit picture that a cheap camera gives."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.simulator.paints import GAMMA


@dataclass(frozen=True, eq=False)
class Sensor:
    gains: np.ndarray
    """Exposure and white balance."""
    gamma: float
    blur_px: float
    sharpening: float
    noise: float
    """In grey levels."""
    flicker: float
    """The depth of the bands that mains lighting draws."""

    @classmethod
    def random(cls, rng: np.random.Generator, light: str) -> "Sensor":
        exposure = rng.uniform(0.15, 0.45) if light == "dim" else rng.uniform(0.65, 1.25)
        gains = exposure * np.exp(rng.normal(0, 0.1) * np.array([1, 0, -1]) + rng.normal(0, 0.03, 3))
        return cls(
            gains=gains.astype(np.float32),
            gamma=GAMMA * rng.uniform(0.8, 1.1),
            blur_px=0.38 + rng.exponential(0.15) + rng.uniform(0, 0.25),
            sharpening=rng.uniform(0, 0.9) if rng.random() < 0.4 else 0.0,
            noise=rng.uniform(2.5, 7) if light == "dim" else rng.uniform(0.4, 3),
            flicker=rng.uniform(0.03, 0.1) if light == "flicker" else 0.0,
        )

    def levels(self, light: np.ndarray) -> np.ndarray:
        """The grey levels, from 0 to 255, of a picture of linear light."""
        exposed = cv2.transform(light, np.diag(self.gains))
        return cv2.convertScaleAbs(cv2.pow(exposed, 1 / self.gamma), alpha=255)

    def sharpened(self, picture: np.ndarray) -> np.ndarray:
        if not self.sharpening:
            return picture
        return cv2.addWeighted(
            picture, 1 + self.sharpening, cv2.GaussianBlur(picture, (5, 5), 1.1), -self.sharpening, 0
        )

    def grain(self, rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
        """Noise to add to a picture, mostly in brightness."""
        sources = rng.integers(-128, 128, (rows, columns, 4), np.int8).astype(np.float32) / 74
        noise = cv2.transform(sources, self.noise * np.c_[0.6 * np.eye(3), np.full(3, 0.8)])
        return noise.round().astype(np.int8)

    def banded(self, picture: np.ndarray, time_s: float) -> np.ndarray:
        if not self.flicker:
            return picture
        rows, columns = picture.shape[:2]
        gain = 128 * (1 + self.flicker * np.sin(2 * np.pi * (100 * time_s + 1.7 * np.arange(rows) / rows)))
        bands = np.repeat(gain.astype(np.uint8), columns * 3).reshape(picture.shape)
        return cv2.multiply(picture, bands, scale=1 / 128)
