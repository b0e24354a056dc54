"""Light and shadow on a window of the board, as one eye sees it."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.simulator import rays
from vision.simulator.solids import Solids

LIGHTS = ("soft", "hard", "glare", "dim", "flicker")
SHADOW_STEP_MM = 0.7
FAR_MM = 1e6
SKY_RAYS = 9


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
    bounce: np.ndarray = field(default_factory=lambda: np.zeros(3))
    """The light that comes back up from the cover."""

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

    def resolved(self, rng: np.random.Generator, turf: np.ndarray) -> "Lighting":
        """The same light from many directions, at three times the cost.

        Shadows then are sharp at a man's foot and soft far from it, men shade each other from the room, and the cover
        tints whatever faces it.
        """
        rays = []
        for lamp in self.lamps:
            count, radius = int(np.clip(1 + 2 * lamp[6], 2, 5)), lamp[6] / 8
            for place in _spiral(rng, count) * radius + complex(*lamp[:2]):
                rays.append(_ray(place, lamp[3:6] * lamp[2] / count, 0.15 + lamp[6] / 6))
        sky, window = _spiral(rng, SKY_RAYS) * 0.95, rng.normal(0, 0.9, 2)
        shares = np.exp(sky.real * window[0] + sky.imag * window[1] + rng.normal(0, 0.3, SKY_RAYS))
        unresolved = rng.uniform(0.05, 0.35)
        shares *= self.ambient[0] * (1 - unresolved) / shares.sum()
        rays += [_ray(place, np.full(3, share), 0.6) for place, share in zip(sky, shares, strict=True)]
        ambient = self.ambient * (unresolved, 1, 1)
        return replace(self, ambient=ambient, lamps=np.array(rays), bounce=turf * rng.uniform(0.5, 1))

    @property
    def eyes(self) -> np.ndarray:
        """Where the lamps are, and last the sky."""
        return np.vstack([self.lamps[:, :3], (0, 0, 1)]) * FAR_MM


def _spiral(rng: np.random.Generator, count: int) -> np.ndarray:
    """Points spread evenly over the unit disc, as complex numbers."""
    return np.sqrt((np.arange(count) + 0.5) / count) * np.exp(2j * np.pi * (0.382 * np.arange(count) + rng.random()))


def _ray(level: complex, on_board: np.ndarray, softness_mm: float) -> list[float]:
    """A lamp's row, from the level part of its direction and the light that it gives the board."""
    level /= max(abs(level) / 0.93, 1)
    up = np.sqrt(1 - abs(level) ** 2)
    return [level.real, level.imag, up, *on_board / up, softness_mm]


def render(solids: Solids, cover: np.ndarray, window: Window, lighting: Lighting, eye_mm: np.ndarray) -> np.ndarray:
    """Linear light from each sample of the window. `cover` is the board's colour at those samples."""
    inverses = np.linalg.inv(solids.frames)
    margin_mm, ratio = 12.0, window.step_mm / SHADOW_STEP_MM
    shadow_grid = window.left_mm - margin_mm, window.bottom_mm - margin_mm, SHADOW_STEP_MM
    border = margin_mm / SHADOW_STEP_MM
    shadow_size = int(window.rows * ratio + 2 * border), int(window.columns * ratio + 2 * border)
    placed = solids.shapes, solids.frames, inverses
    casts = [rays.cast((*placed, 0 * solids.smears), eye, shadow_grid, shadow_size) for eye in lighting.eyes]
    opacity = np.append(solids.materials[:, 3], 0).astype(np.float32)
    on_board = _light_on_board([opacity.take(hits) for _, hits in casts], lighting)
    to_shadow = np.array([[ratio, 0, border], [0, ratio, border]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    picture = cover * cv2.warpAffine(on_board, to_shadow, (window.columns, window.rows), flags=flags)
    _add_glare(picture, window, lighting.glare)
    rays.shade(
        picture,
        rays.cast((*placed, solids.smears), eye_mm, window.grid, (window.rows, window.columns)),
        (solids.shapes, inverses, solids.materials, solids.smears),
        eye_mm,
        window.grid,
        (lighting.ambient, lighting.lamps, lighting.bounce),
        (np.array([heights for heights, _ in casts]), shadow_grid),
    )
    return picture


def bare(cover: np.ndarray, window: Window, lighting: Lighting) -> np.ndarray:
    """As `render`, with nothing standing on the cover."""
    picture = cover * (lighting.ambient[0] + lighting.lamps[:, 2] @ lighting.lamps[:, 3:6]).astype(np.float32)
    _add_glare(picture, window, lighting.glare)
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
