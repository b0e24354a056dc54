"""Measures what differs from cover to cover: the depth of the end zones and the place of the hash marks."""

import numpy as np
from scipy import ndimage

from calibration.board import Board
from calibration.camera import Camera
from calibration.sampling import Plane, grid, peak_positions, sample
from calibration.scale import yard_px

_SHALLOWEST_YD, _DEEPEST_YD = 3.0, 16.0


def measure_end_zone_yd(paint: Plane, camera: Camera, board: Board) -> float | None:
    """From the middle of a goal line to the inner edge of its end line. None if unseen, or if the two ends differ."""
    depths_yd = [_end_line_yd(paint, camera, board, *end) for end in ((0.0, -1), (board.length_mm, 1))]
    seen = [depth for depth in depths_yd if depth is not None]
    return float(np.mean(seen)) if seen and np.ptp(seen) < 0.5 else None


def _end_line_yd(paint: Plane, camera: Camera, board: Board, goal_line_mm: float, outward: int) -> float | None:
    step_yd = 0.5 / yard_px(camera, board)
    depths_yd = np.arange(_SHALLOWEST_YD, _DEEPEST_YD, step_yd)
    ys = np.linspace(0.02, 0.98, 60) * board.width_mm
    px = camera.project(grid(goal_line_mm + outward * depths_yd * board.yard_mm, ys))
    slopes = ndimage.gaussian_filter1d(sample(paint, px), 2, order=1, axis=0) * camera.lens.shows(px, 1)
    # Lettering makes long edges too, but only the end line's runs from sideline to sideline.
    rises, falls = (np.percentile(ndimage.maximum_filter1d(way * slopes, 5, axis=0), 20, axis=1) for way in (1, -1))
    threshold = max(0.3 * rises.max(), 3 * np.median(np.abs(slopes)), 0.5)
    stretches, count = ndimage.label(rises > threshold)
    # A fall before any rise is the far side of an end line that has the end zone's own colour.
    if not count or np.any(falls[: np.argmax(stretches == 1)] > max(threshold, 0.5 * rises.max())):
        return None
    return _SHALLOWEST_YD + step_yd * float(peak_positions(np.median(slopes, axis=1) * (stretches == 1)))


def measure_hash_marks_mm(paint: Plane, camera: Camera, board: Board) -> tuple[float, float] | None:
    """The outer ends of the two rows of one-yard ticks nearest the middle of the field."""
    step_mm = 0.5 * board.yard_mm / yard_px(camera, board)
    ys = np.arange(0.15 * board.width_mm, 0.85 * board.width_mm, step_mm)
    yards = np.array([yard for yard in range(1, 100) if yard % 5], dtype=float)
    on, before, after = (sample(paint, camera.project(grid((yards + by) * board.yard_mm, ys))) for by in (0, -0.5, 0.5))
    contrast = on - (before + after) / 2
    ticks = ndimage.gaussian_filter1d(np.median(contrast, axis=0), 1)
    if ticks.max() < max(1.5 * np.median(np.abs(contrast)), 4):
        return None
    rows = [(ys[row][0] - step_mm / 2, ys[row][-1] + step_mm / 2) for row in _stretches(ticks > ticks.max() / 2)]
    below = [start for start, end in rows if end < board.width_mm / 2]
    above = [end for start, end in rows if start > board.width_mm / 2]
    if not below or not above or abs(below[-1] + above[0] - board.width_mm) > 0.03 * board.width_mm:
        return None
    return float(below[-1]), float(above[0])


def _stretches(marked: np.ndarray) -> list[slice]:
    return [found[0] for found in ndimage.find_objects(ndimage.label(marked)[0])]
