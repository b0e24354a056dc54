"""How far each figure has moved since he was last seen, from aligning his two pictures.

The network needs a base's edges, which a scrum hides and which it reads a little differently in every frame. The
paint on top of a figure stays in view, aligns to a few hundredths of a millimetre, and costs a tenth as much.
Places on the board are complex numbers here.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera

GRID_SHAPE, GRID_STEP_MM = (17, 28), 0.92
"""The samples cover a usual base, whose edges show best how he turns."""
_ACROSS, _ALONG = ((np.arange(count) - (count - 1) / 2) * GRID_STEP_MM for count in GRID_SHAPE)
GRID = np.add.outer(1j * _ACROSS, _ALONG).astype(np.complex64)
DECK_MM = 5.0
PAINT_ABOVE_DECK_MM, PAINT_HEIGHT_ERROR_MM = 7.0, 8.0
SHADING_LEFT_OUT = 0.85
TURN_SEEN = 0.87
"""His shading and his lean do not turn with him, so he seems to turn only this much of the way."""
OUTLIER_SHARE = 0.12
ROUNDS, SETTLED_MM = 4, 0.04
SAMPLES_PER_INDEPENDENT_SAMPLE = 12.0
LEAST_VARIANCE = np.array([1e-4, 1e-4, 2e-3])
DRIFT_VARIANCE_PER_MM = np.array([4e-4, 4e-4, 4e-3])
HELD_WITHIN_MM, MOST_MISFIT = 0.2, 0.75
_FLAT_LEVELS = 2.0
_SOFTEN_ACROSS, _SOFTEN_ALONG = (cv2.blur(np.eye(count, dtype=np.float32), (1, 5)) for count in GRID_SHAPE)
_GRID_POINTS = np.stack([GRID.real.ravel(), GRID.imag.ravel(), np.ones(GRID.size, np.float32)], axis=1)


@dataclass(frozen=True)
class Strides:
    """A row for each man."""

    steps: np.ndarray
    """In x, y and heading."""
    variances: np.ndarray
    """Forwards, sideways and in heading."""
    misfits: np.ndarray
    """What is left between his two pictures, as a share of their contrast."""

    @property
    def held(self) -> np.ndarray:
        """It is the same picture, and its place is sure."""
        return (self.misfits < MOST_MISFIT) & (self.variances[:, :2].max(axis=1) < HELD_WITHIN_MM**2)


class Decks:
    """A picture, as seen on the decks of bases that stand near some poses."""

    def __init__(self, picture: np.ndarray, camera: Camera, poses: np.ndarray) -> None:
        self._picture = picture
        self.places, self.facings = poses[:, 0] + 1j * poses[:, 1], np.exp(1j * np.radians(poses[:, 2]))
        pixels = camera.project(poses[:, None, :2] + [(0, 0), (1, 0), (0, 1)], DECK_MM)
        self._centres_px, self._px_per_mm = pixels[:, :1], pixels[:, 1:] - pixels[:, :1]

    def paint(self, places: np.ndarray | None = None, facings: np.ndarray | None = None) -> np.ndarray:
        """The grey levels at the grid's points, less the shading and the contrast, which the light may change."""
        places, facings = (self.places, self.facings) if places is None or facings is None else (places, facings)
        axes = np.stack([facings, 1j * facings, places - self.places], axis=1)[..., None].view(float) @ self._px_per_mm
        axes[:, 2:] += self._centres_px
        pixels = _GRID_POINTS @ axes.astype(np.float32)
        seen = cv2.remap(self._picture, pixels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
        grey: np.ndarray = cv2.cvtColor(seen.astype(np.float32), cv2.COLOR_BGR2GRAY)
        grey -= SHADING_LEFT_OUT * (_SOFTEN_ACROSS @ grey.reshape(-1, *GRID_SHAPE) @ _SOFTEN_ALONG.T).reshape(
            grey.shape
        )
        grey -= (grey.sum(axis=1) / GRID.size)[:, None]
        return grey / np.sqrt(np.vecdot(grey, grey) / GRID.size + _FLAT_LEVELS**2)[:, None]


def align(picture: np.ndarray, camera: Camera, paints: np.ndarray, poses: np.ndarray, starts: np.ndarray) -> Strides:
    """Each man had this paint at this pose, and is looked for from this start."""
    down, along = (np.gradient(paints.reshape(-1, *GRID_SHAPE), GRID_STEP_MM, axis=axis) for axis in (1, 2))
    slopes = np.stack([along, down, down * GRID.real - along * GRID.imag], axis=1).reshape(len(poses), 3, -1)
    decks, start = Decks(picture, camera, starts), poses[:, 0] + 1j * poses[:, 1]
    place, heading = decks.places, decks.facings
    for _ in range(ROUNDS):
        misfit = decks.paint(place, heading) - paints
        scale = OUTLIER_SHARE + abs(misfit).sum(axis=1, keepdims=True) / GRID.size
        weighted = slopes / (1 + (misfit / scale) ** 2)[:, None]
        inverse = np.linalg.inv(weighted @ slopes.transpose(0, 2, 1) + 1e-3 * np.eye(3))
        forward, left, turn = (inverse @ (weighted @ misfit[..., None]))[..., 0].T
        heading = heading * np.exp(-1j * turn)
        place = place - heading * (forward + 1j * left)
        if max(abs(forward).max(), abs(left).max()) < SETTLED_MM:
            break

    # The paint is above the deck, so it seems to go further than the base and to turn about another point.
    *foot, height_mm = camera.position_mm
    turned, lean = np.angle(heading * np.exp(-1j * np.radians(poses[:, 2]))), (start - complex(*foot)) / height_mm
    turned /= TURN_SEEN
    step = (place - start + 1j * turned * lean * PAINT_ABOVE_DECK_MM) / (1 + PAINT_ABOVE_DECK_MM / height_mm)
    left_over = np.vecdot(misfit, misfit) / GRID.size
    fit = np.diagonal(inverse, axis1=1, axis2=2) * left_over[:, None] * SAMPLES_PER_INDEPENDENT_SAMPLE
    unsettled, sway_mm = np.stack([forward, left, turn], axis=1) ** 2, abs(turned * lean) * PAINT_HEIGHT_ERROR_MM
    variance = (fit + 9 * unsettled) * (1, 1, np.degrees(1) ** 2) + LEAST_VARIANCE
    variance += abs(step)[:, None] * DRIFT_VARIANCE_PER_MM
    variance += np.stack([sway_mm, sway_mm, 0.25 * np.degrees(turned)], axis=1) ** 2
    return Strides(np.stack([step.real, step.imag, np.degrees(turned)], axis=1), variance, np.sqrt(left_over))
