"""Extra print for training tiles. Logos and lettering are rare on a cover, hard to see past, and easy to take for
a base."""

import string

import cv2
import numpy as np

from vision.simulator import paints
from vision.simulator.artwork import draw_emblem, draw_text, ink, random_word

GLYPHS = string.ascii_uppercase + string.digits * 3 + "0000Ii#&@"


def overprint(rng: np.random.Generator, cover: np.ndarray) -> None:
    if rng.random() < 0.15:
        _tint_patches(rng, cover)
    for _ in range(rng.integers(1, 4) if rng.random() < 0.25 else 0):
        rows, columns = rng.integers(40, 220, 2)
        top, left = rng.integers(len(cover) - rows), rng.integers(len(cover) - columns)
        patch = cover[top : top + rows, left : left + columns]
        if rng.random() < 0.5:
            draw_emblem(patch, rng)
        else:
            draw_text(patch, random_word(rng), paints.any_colour(rng), int(rng.integers(4)), rng.uniform(0, 0.1))
    if rng.random() < 0.12:
        _paste_photograph(rng, cover)
    if rng.random() < 0.5:
        _texture(rng, cover)


def _noise(rng: np.random.Generator, side: int, cells: int, channels: int = 1) -> np.ndarray:
    coarse = rng.standard_normal((cells, cells, channels), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC).reshape(side, side, channels)


def _texture(rng: np.random.Generator, cover: np.ndarray) -> None:
    """Printed grass, cloth or wear."""
    grain = sum(_noise(rng, len(cover), int(cells)) for cells in np.exp(rng.uniform((2, 4.2), (4.2, 5.7))))
    cover[:] = (cover * (1 + rng.uniform(0.01, 0.08) * grain)).clip(0, 255)


def _paste_photograph(rng: np.random.Generator, cover: np.ndarray) -> None:
    """Shapes of many sizes, with shading and fine detail, as a team's crest or a sponsor's picture has."""
    side = len(cover)
    relief = sum(_noise(rng, side, cells)[..., 0] * cells ** -rng.uniform(0.6, 1.1) for cells in (4, 9, 21, 50))
    steps = ((relief / np.std(relief) + 3) * rng.uniform(0.6, 2.2)).clip(0, 15).astype(np.uint8)
    palette = np.array([ink(paints.any_colour(rng)) for _ in range(16)], np.float32)
    picture = cv2.GaussianBlur(palette[steps], (0, 0), rng.uniform(0.5, 2.5)) * (1 + 0.08 * _noise(rng, side, 30, 3))
    inside = _noise(rng, side, 3) > rng.uniform(-0.8, 0.3)
    np.copyto(cover, picture.clip(0, 255).astype(np.uint8), where=inside)


def _tint_patches(rng: np.random.Generator, cover: np.ndarray) -> None:
    """Stripes, blocks and blots, whose edges and corners can pass for those of a base."""
    for _ in range(rng.integers(4, 20)):
        angle = rng.uniform(0, 180) if rng.random() < 0.5 else 90 * rng.integers(2)
        box = rng.uniform(0, len(cover), 2).tolist(), np.exp(rng.uniform((1, 3.5), (5, 7))).tolist(), float(angle)
        tinted, colour, share = cover.copy(), ink(paints.any_colour(rng)), rng.uniform(0.05, 0.6)
        if rng.random() < 0.25:
            cv2.ellipse(tinted, box, colour, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(tinted, cv2.boxPoints(box).astype(np.int32), colour, cv2.LINE_AA)
        cv2.addWeighted(tinted, share, cover, 1 - share, 0, dst=cover)


def print_decoys(rng: np.random.Generator, cover: np.ndarray) -> np.ndarray:
    """Fill the cover with glyphs, numbers and badges of about a base's size.

    Gives their centres, as shares of its side.
    """
    across = int(rng.integers(3, 7))
    cell, quarter_turns = len(cover) // across, int(rng.integers(4))
    centres = (np.array(list(np.ndindex(across, across))) + 0.5) * cell
    for x, y in centres.astype(int).tolist():
        half_width, half_height = (rng.uniform(0.2, 0.48, 2) * cell).astype(int).tolist()
        colour = paints.white(rng) if rng.random() < 0.4 else paints.any_colour(rng)
        if rng.random() < 0.15:
            cv2.circle(cover, (x, y), cell // 2, ink(paints.any_colour(rng)), -1, cv2.LINE_AA)
        patch = cover[y - half_height : y + half_height, x - half_width : x + half_width]
        if rng.random() < 0.3:
            cv2.line(cover, (x, y - cell // 2), (x, y + cell // 2), ink(colour), int(rng.integers(2, 6)))
        if rng.random() < 0.12:
            draw_emblem(patch, rng)
        elif rng.random() < 0.55:
            squat = patch[half_height // 3 : -half_height // 3] if half_height > 0.8 * half_width else patch
            draw_text(squat, f"{rng.integers(1, 6)}0", colour, 2 * int(rng.integers(2)), rng.uniform(0, 0.09))
        else:
            draw_text(patch, GLYPHS[rng.integers(len(GLYPHS))], colour, quarter_turns, rng.uniform(0, 0.09))
    return centres / len(cover)
