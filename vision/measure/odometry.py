"""How far each figure has moved since the last frame, from aligning his two pictures.

The network needs a base's edges, which a scrum hides and which it reads a little differently in every frame. The
paint on top of a figure stays in view, and aligns to a few hundredths of a millimetre.
Places on the board are complex numbers here.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.crops import CROP_MM, CROP_SIZE
from vision.measure.measurer import Reading

GRID_SHAPE = (14, 24)
GRID = np.add.outer(1j * np.linspace(-5.85, 5.85, GRID_SHAPE[0]), np.linspace(-10.35, 10.35, GRID_SHAPE[1]))
GRID = GRID.astype(np.complex64)
GRID_STEP_MM = 0.9
"""The samples fit on the deck of the smallest base."""
PAINT_HEIGHT_MM, PAINT_HEIGHT_ERROR_MM = 18.0, 9.0
OUTLIER_LEVELS = 6.0
ROUNDS = 3
SAMPLES_PER_INDEPENDENT_SAMPLE = 12.0
LEAST_VARIANCE = np.array([1e-4, 1e-4, 2e-3])
DRIFT_VARIANCE_PER_MM = np.array([4e-4, 4e-4, 4e-3])


def align(
    before: Sequence[Reading], poses: np.ndarray, after: Sequence[Reading], eye_mm: tuple[float, float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """Each figure's step in x, y and heading from `poses`, and its variance forwards, sideways and in heading."""
    start, facing = poses[:, 0] + 1j * poses[:, 1], np.exp(1j * np.radians(poses[:, 2]))
    template = _Views(before).sample(start, facing)
    down, along = (np.gradient(template.reshape(-1, *GRID_SHAPE), GRID_STEP_MM, axis=axis) for axis in (1, 2))
    slopes = np.stack([along, down, down * GRID.real - along * GRID.imag], axis=1).reshape(len(poses), 3, -1)

    views, brightness = _Views(after), template.mean(1, keepdims=True)
    place, heading = views.centres, views.facings * np.sign((views.facings / facing).real)
    for _ in range(ROUNDS):
        seen = views.sample(place, heading)
        misfit = seen * (brightness / (seen.mean(1, keepdims=True) + 1e-3)) - template
        scale = OUTLIER_LEVELS + abs(misfit).mean(1, keepdims=True)
        weighted = slopes / (1 + (misfit / scale) ** 2)[:, None]
        inverse = np.linalg.inv(weighted @ slopes.transpose(0, 2, 1) + np.eye(3))
        forward, left, turn = (inverse @ (weighted @ misfit[..., None]))[..., 0].T
        heading = heading * np.exp(-1j * turn)
        place = place - heading * (forward + 1j * left)

    # The paint is above the board, so it seems to go further than the base and to turn about another point.
    turned, lean = np.angle(heading / facing), (start - complex(*eye_mm[:2])) / eye_mm[2]
    step = (place - start + 1j * turned * lean * PAINT_HEIGHT_MM) / (1 + PAINT_HEIGHT_MM / eye_mm[2])
    fit = np.diagonal(inverse, axis1=1, axis2=2) * (misfit**2).mean(1, keepdims=True) * SAMPLES_PER_INDEPENDENT_SAMPLE
    unsettled = np.c_[forward, left, turn] ** 2
    variance = (fit + 9 * unsettled) * (1, 1, np.degrees(1) ** 2) + LEAST_VARIANCE
    variance += abs(step)[:, None] * DRIFT_VARIANCE_PER_MM
    variance += np.c_[np.tile(abs(turned * lean * PAINT_HEIGHT_ERROR_MM)[:, None], 2), 0.1 * np.degrees(turned)] ** 2
    return np.c_[step.real, step.imag, np.degrees(turned)], variance


class _Views:
    """The crops of some readings, one above another in grey."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        grey = cv2.cvtColor(np.concatenate([each.crop for each in readings]), cv2.COLOR_BGR2GRAY)
        self._strip = grey.astype(np.float32)
        x, y, heading = np.array([each.crop_pose for each in readings]).T
        self.centres, self.facings = x + 1j * y, np.exp(1j * np.radians(heading))
        columns, rows = CROP_SIZE
        self._middles = (columns - 1) / 2 + 1j * ((rows - 1) / 2 + rows * np.arange(len(readings)))

    def sample(self, places: np.ndarray, facings: np.ndarray) -> np.ndarray:
        """The grey levels at the grid's points, for bases at these poses."""
        centres = (places - self.centres) / self.facings / CROP_MM + self._middles
        steps = (facings / self.facings / CROP_MM).astype(np.complex64)
        pixels = centres.astype(np.complex64)[:, None] + np.outer(steps, GRID)
        return cv2.remap(self._strip, pixels[..., None].view(np.float32), None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
