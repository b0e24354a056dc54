"""Lettering and made-up emblems, drawn into patches of a cover. A patch's rows run upwards."""

from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.simulator import paints

WORDS = ("HOME", "VISITORS", "ELECTRIC", "FOOTBALL", "LEAGUE", "BOWL", "NORTH", "SOUTH", "1958", "80", "EF", "X")
TYPE_PX = 80


def ink(colour: np.ndarray) -> list[int]:
    return (255 * np.clip(colour, 0, 1) ** (1 / paints.GAMMA)).round().astype(int).tolist()


def random_word(rng: np.random.Generator) -> str:
    return WORDS[rng.integers(len(WORDS))]


@lru_cache(maxsize=256)
def _stencil(text: str, stroke_px: int) -> np.ndarray:
    sheet = Image.new("L", (TYPE_PX * (len(text) + 1), 2 * TYPE_PX))
    ImageDraw.Draw(sheet).text((20, 20), text, 255, ImageFont.load_default(TYPE_PX), stroke_width=stroke_px)
    return np.asarray(sheet.crop(sheet.getbbox()))


def draw_text(patch: np.ndarray, text: str, colour: np.ndarray, quarter_turns: int, weight: float) -> None:
    """Stretch the text over the whole patch."""
    stencil = np.rot90(_stencil(text, int(weight * TYPE_PX)), quarter_turns)[::-1]
    share = cv2.resize(np.ascontiguousarray(stencil), patch.shape[1::-1]).astype(np.float32) / 255
    paint = np.empty_like(patch)
    cv2.rectangle(paint, (0, 0), patch.shape[1::-1], ink(colour), -1)
    patch[:] = cv2.blendLinear(paint, patch, share, 1 - share)


def draw_emblem(patch: np.ndarray, rng: np.random.Generator) -> None:
    """Nested stars, shields and ovals, often with a word across them."""
    centre = np.array(patch.shape[1::-1]) / 2
    size = 1.0
    for layer in range(rng.integers(2, 6)):
        corners = int(rng.choice([3, 4, 6, 10, 16, 48]))
        angles = np.arange(corners) * 2 * np.pi / corners + rng.uniform(0, 6.3)
        radii = np.where(np.arange(corners) % 2, rng.uniform(0.4, 1) if corners in (10, 16) else 1, 1) * size
        points = np.c_[np.cos(angles), np.sin(angles) * rng.uniform(0.6, 1)] * radii[:, None]
        colour = paints.white(rng) if layer == 0 and rng.random() < 0.5 else paints.any_colour(rng)
        cv2.fillPoly(patch, [((points + 1) * centre * 16).astype(np.int32)], ink(colour), cv2.LINE_AA, 4)
        size *= rng.uniform(0.55, 0.92)
    if rng.random() < 0.7:
        rows, columns = patch.shape[:2]
        band = patch[int(rows * 0.38) : int(rows * 0.62), int(columns * 0.2) : int(columns * 0.8)]
        draw_text(band, random_word(rng), paints.any_colour(rng), 0, rng.uniform(0, 0.07))
