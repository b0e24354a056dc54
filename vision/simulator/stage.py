"""Whole pictures of a table. Only what has moved since the last picture is drawn again."""

from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from vision.simulator import rays
from vision.simulator.cover import TO_LINEAR
from vision.simulator.looks import Look
from vision.simulator.render import render
from vision.simulator.solids import Solids

SAMPLES_PER_PIXEL = 1.6
CELL = 32
PENUMBRA_MM = 7.0
BLEED_PX = 8


class Thing(Protocol):
    """A `Placed` figure, a `Hand` or a `Prop`."""

    def solids(self) -> Solids: ...

    def __hash__(self) -> int: ...


class Stage:
    def __init__(self, look: Look) -> None:
        self.look = look
        under_pixels = look.optics.board_under_pixels()
        row, column = np.array(under_pixels.shape[:2]) // 2
        pixel_mm = float(np.linalg.norm(under_pixels[row, column + 1] - under_pixels[row, column]))
        self._cover, self._window = look.cover.paint(pixel_mm / SAMPLES_PER_PIXEL)
        origin = np.array(self._window.grid[:2], np.float32)
        self._samples_under_pixels = (under_pixels - origin) / np.float32(self._window.step_mm)
        self._canvas = np.zeros_like(self._cover)
        self._draw(Solids.joined([]), slice(0, self._window.rows), slice(0, self._window.columns))
        self._rng = np.random.default_rng(look.cover.seed)
        self._grain = look.sensor.grain(self._rng, len(under_pixels) + 64, under_pixels.shape[1] + 64)
        self._shown: dict[Thing, Solids] = {}
        soft = cv2.GaussianBlur(self._canvas, (0, 0), look.sensor.blur_px * SAMPLES_PER_PIXEL)
        self._seen = _sampled(soft, self._samples_under_pixels)
        self._clean = look.sensor.sharpened(self._seen)

    def picture(self, things: Sequence[Thing], time_s: float = 0.0) -> np.ndarray:
        """What the camera gives, as BGR. Its noise is fresh at every call."""
        shown = {thing: self._shown.get(thing) or thing.solids() for thing in things}
        changed = [
            solids for thing, solids in (shown | self._shown).items() if (thing in shown) != (thing in self._shown)
        ]
        if changed:
            everything = Solids.joined(shown.values())
            for rows, columns in self._touched_by(Solids.joined(changed)):
                self._draw(everything, rows, columns)
                self._develop(rows, columns)
            self._shown, self._clean = shown, self.look.sensor.sharpened(self._seen)
        top, left = self._rng.integers(64, size=2)
        grain = self._grain[top : top + self._clean.shape[0], left : left + self._clean.shape[1]]
        return cv2.add(self.look.sensor.banded(self._clean, time_s), grain, dtype=cv2.CV_8U)

    def _touched_by(self, solids: Solids) -> list[tuple[slice, slice]]:
        """Rectangles of the canvas that hold these solids and their shadows."""
        window = self._window
        eyes = [self.look.optics.position_mm, *self.look.lighting.eyes]
        bounds = np.vstack([rays.outlines_on_board(solids.frames, eye) for eye in eyes])
        bounds += np.array([-1, -1, 1, 1]) * PENUMBRA_MM - np.tile(window.grid[:2], 2)
        cells = np.zeros((window.rows // CELL + 1, window.columns // CELL + 1), np.uint8)
        boxes = (bounds // (window.step_mm * CELL)).clip(-1, 30_000).astype(np.int16)
        for left, bottom, right, top in np.unique(boxes.view(np.int64))[:, None].view(np.int16).tolist():
            cv2.rectangle(cells, (left, bottom), (right, top), 1, -1)
        regions = cv2.connectedComponentsWithStats(cells, connectivity=4)[2][1:, :4] * CELL
        return [
            (slice(y, min(y + rows, window.rows)), slice(x, min(x + columns, window.columns)))
            for x, y, columns, rows in regions.tolist()
            if y < window.rows and x < window.columns
        ]

    def _draw(self, solids: Solids, rows: slice, columns: slice) -> None:
        cover = cv2.LUT(self._cover[rows, columns], TO_LINEAR)
        light = render(
            solids, cover, self._window.part(rows, columns), self.look.lighting, self.look.optics.position_mm
        )
        self._canvas[rows, columns] = self.look.sensor.levels(light)

    def _develop(self, rows: slice, columns: slice) -> None:
        """Brings the pixels that see this part of the canvas up to date."""
        sensor, window = self.look.sensor, self._window.part(rows, columns)
        along, across = (np.linspace(0, count, 5) * window.step_mm for count in (window.columns, window.rows))
        pixels = self.look.optics.project(
            np.stack(np.meshgrid(along, across), axis=-1).reshape(-1, 2) + window.grid[:2]
        )
        (left, top), (right, bottom) = (pixels.min(axis=0) - BLEED_PX).clip(0), (pixels.max(axis=0) + BLEED_PX).clip(0)
        region = np.s_[int(top) : int(bottom), int(left) : int(right)]
        if (samples := self._samples_under_pixels[region]).size:
            rim = np.concatenate([samples[0], samples[-1], samples[:, 0], samples[:, -1]])
            (x0, y0), (x1, y1) = (
                each.astype(int).clip(0).tolist() for each in (rim.min(0) - BLEED_PX, rim.max(0) + BLEED_PX)
            )
            soft = cv2.GaussianBlur(self._canvas[y0:y1, x0:x1], (0, 0), sensor.blur_px * SAMPLES_PER_PIXEL)
            self._seen[region] = _sampled(soft, samples - np.array([x0, y0], np.float32))


def _sampled(canvas: np.ndarray, samples: np.ndarray) -> np.ndarray:
    return cv2.remap(canvas, samples, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
