"""The printed cover, with the frame and the table around it."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.board import Board
from vision.simulator import paints
from vision.simulator.artwork import draw_emblem, draw_text, ink, random_word
from vision.simulator.render import Window

PATTERNS = ("solid", "bands", "stripes", "mottled")
HELD_OUT_PATTERNS = ("chequered", "tartan")
SURROUND_MM = 150.0
TO_LINEAR = ((np.arange(256) / 255) ** paints.GAMMA).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Cover:
    board: Board
    pattern: str
    turf: np.ndarray
    border_mm: float
    """The width of the white boundary."""
    apron_mm: float
    """From the inner edge of the boundary to the frame."""
    seed: int

    def paint(self, step_mm: float) -> tuple[np.ndarray, Window]:
        """The cover as 8-bit colours, and the window that its pixels sample."""
        board, rng = self.board, np.random.default_rng(self.seed)
        margin = board.end_zone_mm + SURROUND_MM
        rows, columns = (board.width_mm + 2 * SURROUND_MM) / step_mm, (board.length_mm + 2 * margin) / step_mm
        sheet = Sheet(Window(-margin, -SURROUND_MM, step_mm, int(rows), int(columns)), paints.any_colour(rng) * 0.5)
        line = paints.white(rng)
        frame_mm = self.apron_mm + rng.uniform(8, 25)
        for outset, colour in (
            (frame_mm, paints.any_colour(rng)),
            (self.apron_mm, self.turf if rng.random() < 0.6 else paints.dark(rng)),
            (self.border_mm, line),
            (0, self.turf),
        ):
            beyond = board.end_zone_mm + outset
            sheet.fill(-beyond, -outset, board.length_mm + beyond, board.width_mm + outset, colour)
        self._paint_turf(sheet, rng)
        self._paint_end_zones(sheet, rng)
        logo_first = rng.random() < 0.5
        if logo_first:
            self._paint_logos(sheet, rng)
        self._paint_lines(sheet, rng, line)
        if not logo_first:
            self._paint_logos(sheet, rng)
        self._paint_numbers(sheet, rng, line)
        return sheet.pixels, sheet.window

    def _paint_turf(self, sheet: "Sheet", rng: np.random.Generator) -> None:
        length, width = self.board.length_mm, self.board.width_mm
        other = np.clip(self.turf * rng.choice([rng.uniform(0.6, 0.88), rng.uniform(1.15, 1.5)]), 0, 1)
        if self.pattern in ("bands", "tartan"):
            band = length / rng.choice([10, 20])
            for x in np.arange(0, length - 1, 2 * band):
                sheet.fill(x, 0, x + band, width, other)
        if self.pattern in ("stripes", "tartan"):
            band = width / (2 * rng.integers(4, 12))
            for y in np.arange(0, width - 1, 2 * band):
                sheet.fill(0, y, length, y + band, other * 0.85, 0.6)
        if self.pattern == "chequered":
            for column, row in np.ndindex(20, 12):
                if (column + row) % 2:
                    x, y = column * length / 20, row * width / 12
                    sheet.fill(x, y, x + length / 20, y + width / 12, other)
        if self.pattern == "mottled":
            field = sheet.region(0, 0, length, width)
            grain_mm = rng.uniform(0.8, 12)
            grain = rng.normal(128, rng.uniform(2, 9), (int(width / grain_mm), int(length / grain_mm)))
            gain = cv2.resize(grain.astype(np.uint8), field.shape[1::-1])
            field[:] = cv2.multiply(field, cv2.merge([gain] * 3), scale=1 / 128)

    def _paint_end_zones(self, sheet: "Sheet", rng: np.random.Generator) -> None:
        depth, width = self.board.end_zone_mm, self.board.width_mm
        for left, quarter_turns in ((-depth, 1), (self.board.length_mm, 3)):
            if rng.random() < 0.85:
                sheet.fill(left, 0, left + depth, width, paints.dark(rng))
            lettering = sheet.region(left + depth * 0.2, width * 0.15, left + depth * 0.8, width * 0.85)
            draw_text(lettering, random_word(rng), paints.any_colour(rng), quarter_turns, rng.uniform(0, 0.06))

    def _paint_logos(self, sheet: "Sheet", rng: np.random.Generator) -> None:
        length, width = self.board.length_mm, self.board.width_mm
        places = [(0.5, 0.5, rng.uniform(0.06, 0.13))] if rng.random() < 0.75 else []
        if rng.random() < 0.3:
            places += [(0.25, 0.33, 0.035), (0.75, 0.67, 0.035)]
        for along, across, size in places:
            x, y, radius = along * length, across * width, size * length
            draw_emblem(sheet.region(x - radius, y - radius, x + radius, y + radius), rng)

    def _paint_lines(self, sheet: "Sheet", rng: np.random.Generator, colour: np.ndarray) -> None:
        board, half = self.board, rng.uniform(0.45, 1.3)
        goal_half, tick = half * rng.choice([1, 1.5, 2]), rng.uniform(4, 8)
        low, high = board.hash_marks_mm or (board.width_mm * 0.4, board.width_mm * 0.6)
        tick_rows = [low, high - tick] + ([1.5, board.width_mm - 1.5 - tick] if rng.random() < 0.7 else [])
        for yard in range(101):
            x = yard * board.yard_mm
            if yard % 5 == 0:
                reach = goal_half if yard in (0, 100) else half
                sheet.fill(x - reach, 0, x + reach, board.width_mm, colour)
            else:
                for y in tick_rows:
                    sheet.fill(x - half * 0.7, y, x + half * 0.7, y + tick, colour)

    def _paint_numbers(self, sheet: "Sheet", rng: np.random.Generator, colour: np.ndarray) -> None:
        board, half, weight = self.board, rng.uniform(7, 15), rng.uniform(0, 0.07)
        inset, wide = board.width_mm * rng.uniform(0.1, 0.2), rng.uniform(1.1, 1.6)
        disc = paints.any_colour(rng) if rng.random() < 0.3 else None
        figures = colour if disc is None or disc.mean() < 0.3 else paints.dark(rng)
        for yard in range(10, 100, 10):
            for y, quarter_turns in ((inset, 0), (board.width_mm - inset, 2)):
                x = yard * board.yard_mm
                if disc is not None:
                    patch = sheet.region(x - 2 * half, y - 2 * half, x + 2 * half, y + 2 * half)
                    centre = len(patch) // 2
                    cv2.circle(patch, (centre, centre), int(centre * 0.85), ink(disc), -1, cv2.LINE_AA)
                patch = sheet.region(x - half * wide, y - half * 0.8, x + half * wide, y + half * 0.8)
                draw_text(patch, str(min(yard, 100 - yard)), figures, quarter_turns, weight)


class Sheet:
    """A picture that is painted in millimetres."""

    def __init__(self, window: Window, colour: np.ndarray) -> None:
        self.window = window
        self.pixels = np.empty((window.rows, window.columns, 3), np.uint8)
        cv2.rectangle(self.pixels, (0, 0), (window.columns, window.rows), ink(colour), -1)

    def _edges(self, left: float, bottom: float, right: float, top: float) -> np.ndarray:
        """In pixels, with pixel n reaching from n to n + 1."""
        origin = self.window.left_mm, self.window.bottom_mm
        return ((np.array([[left, bottom], [right, top]]) - origin) / self.window.step_mm + 0.5).ravel()

    def region(self, left: float, bottom: float, right: float, top: float) -> np.ndarray:
        x0, y0, x1, y1 = self._edges(left, bottom, right, top).round().astype(int)
        return self.pixels[y0:y1, x0:x1]

    def fill(
        self, left: float, bottom: float, right: float, top: float, colour: np.ndarray, opacity: float = 1
    ) -> None:
        """Edges are blended by the share of each pixel that they cover, since lines are the truth for calibration."""
        x0, y0, x1, y1 = self._edges(left, bottom, right, top)
        paint = np.array(ink(colour), np.float32)
        for rows, height in _runs(y0, y1):
            for columns, width in _runs(x0, x1):
                patch, share = self.pixels[rows, columns], height * width * opacity
                if share == 1:
                    cv2.rectangle(patch, (0, 0), patch.shape[1::-1], ink(colour), -1)
                else:
                    patch[:] = patch + share * (paint - patch) + 0.5


def _runs(start: float, stop: float) -> list[tuple[slice, float]]:
    """The pixels from `start` to `stop`, in runs that are equally covered."""
    first, last = int(start), int(stop)
    if first == last:
        return [(slice(first, first + 1), stop - start)]
    whole = [(slice(first + 1, last), 1.0)] if last > first + 1 else []
    return [(slice(first, first + 1), first + 1 - start), *whole, (slice(last, last + 1), stop - last)]
