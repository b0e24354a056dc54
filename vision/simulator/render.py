"""Light and shadow on a window of the board, as one eye sees it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.simulator import rays
from vision.simulator.solids import Solids

LIGHTS = ("soft", "hard", "glare", "dim", "flicker")
SHADOW_STEP_MM = 0.7
FAR_MM = 1e6


@dataclass(frozen=True)
class Window:
    """A grid of samples on the board. Its rows run up the field's y."""

    left_mm: float
    bottom_mm: float
    step_mm: float
    rows: int
    columns: int

    @property
    def grid(self) -> tuple[float, float, float]:
        return float(self.left_mm), float(self.bottom_mm), float(self.step_mm)

    def part(self, rows: slice, columns: slice) -> "Window":
        left, bottom = self.left_mm + columns.start * self.step_mm, self.bottom_mm + rows.start * self.step_mm
        return Window(left, bottom, self.step_mm, rows.stop - rows.start, columns.stop - columns.start)


@dataclass(frozen=True)
class Lighting:
    name: str
    ambient: np.ndarray
    """Its strength, how much less of it reaches a wall, and how much less reaches the foot of a figure."""
    lamps: np.ndarray
    """A row for each: direction, colour, and the softness of its shadow in mm."""
    glare: np.ndarray
    """A row for each reflection in the cover: x, y, its two radii, and its strength."""

    @classmethod
    def random(cls, rng: np.random.Generator, name: str, board_size_mm: tuple[float, float]) -> "Lighting":
        hard = name == "hard" or (name != "soft" and rng.random() < 0.3)
        ambient = rng.uniform(0.15, 0.5) if hard else rng.uniform(0.35, 0.8)
        shares = rng.dirichlet(np.full(rng.integers(1, 3 if hard else 4), 3.0)) * (1 - ambient)
        lamps = []
        for share in shares:
            slant, bearing = np.radians(rng.uniform(5, 55)), rng.uniform(0, 2 * np.pi)
            direction = np.sin(slant) * np.cos(bearing), np.sin(slant) * np.sin(bearing), np.cos(slant)
            colour = share / np.cos(slant) * np.exp(rng.normal(0, 0.06) * np.array([1, 0, -1]))
            lamps.append([*direction, *colour, rng.uniform(0.1, 0.7) if hard else rng.uniform(0.4, 3.5)])
        spots = rng.integers(1, 4) if name == "glare" else 0
        glare = rng.uniform((0, 0, 30, 25, 0.15), (*board_size_mm, 160, 90, 0.8), (spots, 5))
        foot = rng.uniform(0, 0.45) if rng.random() < 0.7 else 0.0
        return cls(name, np.array([ambient, rng.uniform(0, 0.6), foot]), np.array(lamps), glare)

    @property
    def eyes(self) -> np.ndarray:
        """Where the lamps are, and last the sky."""
        return np.vstack([self.lamps[:, :3], (0, 0, 1)]) * FAR_MM


def render(solids: Solids, cover: np.ndarray, window: Window, lighting: Lighting, eye_mm: np.ndarray) -> np.ndarray:
    """Linear light from each sample of the window. `cover` is the board's colour at those samples."""
    inverses = np.linalg.inv(solids.frames)
    margin_mm, ratio = 12.0, window.step_mm / SHADOW_STEP_MM
    shadow_grid = window.left_mm - margin_mm, window.bottom_mm - margin_mm, SHADOW_STEP_MM
    border = margin_mm / SHADOW_STEP_MM
    shadow_size = int(window.rows * ratio + 2 * border), int(window.columns * ratio + 2 * border)
    casts = [rays.cast(solids.shapes, solids.frames, inverses, eye, shadow_grid, shadow_size) for eye in lighting.eyes]
    opacity = np.append(solids.materials[:, 3], 0).astype(np.float32)
    on_board = _light_on_board([opacity[hits] for _, hits in casts], lighting)
    to_shadow = np.array([[ratio, 0, border], [0, ratio, border]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    picture = cover * cv2.warpAffine(on_board, to_shadow, (window.columns, window.rows), flags=flags)
    _add_glare(picture, window, lighting.glare)
    rays.shade(
        picture,
        rays.cast(solids.shapes, solids.frames, inverses, eye_mm, window.grid, (window.rows, window.columns)),
        (solids.shapes, inverses, solids.materials),
        eye_mm,
        window.grid,
        (lighting.ambient, lighting.lamps),
        (np.array([heights for heights, _ in casts]), shadow_grid),
    )
    return picture


def _light_on_board(blocked: list[np.ndarray], lighting: Lighting) -> np.ndarray:
    strength, _, foot = lighting.ambient.tolist()
    sky = strength * (1 - 1.6 * foot * cv2.GaussianBlur(blocked[-1], (0, 0), 2 / SHADOW_STEP_MM))
    channels = [sky.copy() for _ in range(3)]
    for lamp, shadow in zip(lighting.lamps.tolist(), blocked, strict=False):
        lit = 1 - cv2.GaussianBlur(shadow, (0, 0), 0.4 + lamp[6] / SHADOW_STEP_MM)
        for channel, colour in zip(channels, lamp[3:6], strict=True):
            channel += lit * (colour * lamp[2])
    return cv2.merge(channels)


def _add_glare(picture: np.ndarray, window: Window, glare: np.ndarray) -> None:
    x = window.left_mm + window.step_mm * np.arange(window.columns, dtype=np.float32)
    y = window.bottom_mm + window.step_mm * np.arange(window.rows, dtype=np.float32)
    for centre_x, centre_y, radius_x, radius_y, strength in glare.tolist():
        veil = np.outer(
            strength * np.exp(-(((y - centre_y) / radius_y) ** 2)), np.exp(-(((x - centre_x) / radius_x) ** 2))
        )
        picture += cv2.merge([veil.astype(np.float32)] * 3)
