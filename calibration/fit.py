"""Fits the surface mapping and the lens to measured marks, and judges the fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from calibration.board import Board
from calibration.camera import Camera, transform
from calibration.lens import Floats, Lens
from calibration.marks import ACROSS, ALONG, Marks, line_contrasts, measure_marks, yard_px
from calibration.sampling import Plane, grid

_FREE_LENS_SPREAD = np.array([0.03, 0.03, 0.3, 0.1])  # centre u and v in half diagonals, k1, k2
_KNOWN_LENS_SPREAD = np.array([0.005, 0.005, 0.01, 0.01])
_STRETCHES_PER_LINE = 4
_PRINT_SCATTER_PX = 0.1
_EDGE_BIAS_PX = 0.25  # gamma and sharpening move a bright edge by about this much, and no residual shows it


@dataclass(frozen=True)
class Fit:
    camera: Camera
    error_px: float
    line_support: Floats
    """For each yard line, the share of its length in the picture that was found where the camera puts it."""
    sideline_support: Floats
    goal_line_contrast: float
    """Of the fainter goal line, as a share of a yard line's. A mere change of colour counts."""

    @property
    def convincing(self) -> bool:
        """Chance puts some edge near any line. Only a field puts one on nearly all of them."""
        inner = self.line_support[1:-1]
        has_yard_lines = np.percentile(inner, 25) > 0.45 and np.median(inner) > 0.55
        return bool(has_yard_lines and self.sideline_support.min() > 0.5 and self.goal_line_contrast > 0.15)


def camera_through(board: Board, straight_corners_px: Floats, lens: Lens) -> Camera:
    """The camera that puts `board.corners_mm` at these straightened pixels. Its position is still to be estimated."""
    # OpenCV's getPerspectiveTransform takes single precision, too coarse for the fit's numerical slopes.
    rows = np.column_stack([board.corners_mm, np.ones(4)])
    seen = np.column_stack([straight_corners_px, np.ones(4)])
    from_board, from_picture = (points[:3].T * np.linalg.solve(points[:3].T, points[3]) for points in (rows, seen))
    homography = from_picture @ np.linalg.inv(from_board)
    return Camera(homography / homography[2, 2], lens, (board.length_mm / 2, board.width_mm / 2, 1.5 * board.length_mm))


def fit_to_lines(
    paint: Plane, camera: Camera, board: Board, yards_apart: int, reach_yd: float, known_lens: Lens | None = None
) -> Fit:
    """Measures and fits in turn, looking less far each time. The first camera must be right to about `reach_yd`."""
    one_yard_px = yard_px(camera, board)
    last_reach_px = max(0.15 * one_yard_px, 2.0)
    for reach_px in np.geomspace(max(reach_yd * one_yard_px, 3.0), last_reach_px, 3):
        marks = measure_marks(paint, camera, board, yards_apart, reach_px)
        camera, scatter_px, spread_px = _fit(marks[marks.clear], camera, board, known_lens)

    misses_px = marks.misses_px(camera)
    # A line that is printed a little out of place still counts, as long as it runs true.
    wobble_px = np.abs(misses_px - _median_by_line(marks, misses_px))
    found = marks.clear & (wobble_px < np.clip(4 * scatter_px, 0.5, 0.4 * last_reach_px))
    shown = camera.lens.shows(marks.px, 1)
    support = [
        np.array([found[line].sum() / max(shown[line].sum(), 0.5 * line.sum()) for line in _lines(marks, axis)])
        for axis in (ALONG, ACROSS)
    ]
    error_px = np.sqrt(_misfit_px(marks, misses_px) ** 2 + (2 * spread_px) ** 2 + _EDGE_BIAS_PX**2)
    contrasts = line_contrasts(paint, camera, board, max(0.8 * one_yard_px, 4.0))
    goal_line_contrast = contrasts[[0, -1]].min() / max(np.median(contrasts), 1e-6)
    return Fit(camera, float(error_px), support[ALONG], support[ACROSS], float(goal_line_contrast))


def _lines(marks: Marks, axis: int) -> list[np.ndarray]:
    on_axis = marks.axis == axis
    return [on_axis & (marks.places_mm[:, axis] == at) for at in np.unique(marks.places_mm[on_axis, axis])]


def _misfit_px(marks: Marks, misses_px: Floats) -> float:
    """How far whole stretches of line lie from the model. Noise averages out of this; a warped board does not."""
    worst = []
    for axis in (ALONG, ACROSS):
        lines = [np.flatnonzero(line) for line in _lines(marks, axis)]
        stretches = [part for line in lines for part in np.array_split(line, _STRETCHES_PER_LINE)]
        offsets = [
            np.median(misses_px[part[marks.clear[part]]]) for part in stretches if marks.clear[part].mean() > 0.7
        ]
        worst.append(np.percentile(np.abs(offsets), 90) if offsets else 1.0)
    return float(np.linalg.norm(worst))


def _fit(marks: Marks, start: Camera, board: Board, known_lens: Lens | None) -> tuple[Camera, float, float]:
    """Robust Gauss-Newton. Returns the camera, the marks' scatter, and the standard error at the worst corner."""
    size, half_diagonal_px = start.picture_size, start.lens.half_diagonal_px

    def lens_numbers(lens: Lens) -> Floats:
        return np.array([*np.divide(lens.centre_px, half_diagonal_px), lens.k1, lens.k2])

    def camera_of(numbers: Floats) -> Camera:
        centre_u, centre_v = map(float, numbers[8:10] * half_diagonal_px)
        lens = Lens(size, (centre_u, centre_v), float(numbers[10]), float(numbers[11]))
        moved = camera_through(board, numbers[:8].reshape(4, 2) * half_diagonal_px, lens)
        return replace(moved, position_mm=start.position_mm)

    def slopes(measure: Callable[[Camera], Floats], numbers: Floats) -> Floats:
        here = measure(camera_of(numbers))
        return np.stack([measure(camera_of(numbers + nudge)) - here for nudge in 1e-6 * np.eye(12)], axis=-1) / 1e-6

    corners = transform(start.homography, board.corners_mm).ravel() / half_diagonal_px
    numbers = np.concatenate([corners, lens_numbers(start.lens)])
    expected = np.concatenate([corners, lens_numbers(known_lens or Lens.centred(size))])
    prior = np.concatenate([np.full(8, 0.2), _KNOWN_LENS_SPREAD if known_lens else _FREE_LENS_SPREAD]) ** -2
    # Goal lines are often wider than the rest, or border a colour that shifts their look.
    is_goal_line = (marks.axis == ALONG) & np.isin(marks.places_mm[:, 0], [0, 100 * board.yard_mm])
    scatter_px, information = 1.0, np.diag(prior)
    for _ in range(6 if len(marks.px) else 0):
        misses_px = marks.misses_px(camera_of(numbers))
        scatter_px = max(1.48 * float(np.median(np.abs(misses_px))), 0.03)
        # A line that lies off the model as a whole is not an outlier: there are only two sidelines to learn from.
        own_scatter_px = np.where(marks.axis == ACROSS, 1.48 * _median_by_line(marks, np.abs(misses_px)), 0)
        own_scatter_px = np.maximum(own_scatter_px, max(scatter_px, _PRINT_SCATTER_PX))
        # Neighbouring marks share their faults, so each counts for a quarter of an independent one.
        weights = np.where(is_goal_line, 0.05, 0.25) / (own_scatter_px**2 + misses_px**2 / 4)
        design = slopes(marks.misses_px, numbers)
        information = design.T @ (design * weights[:, None]) + np.diag(prior)
        numbers -= np.linalg.solve(information, design.T @ (weights * misses_px) + prior * (numbers - expected))

    outline_mm = grid(np.linspace(0, board.length_mm, 3), np.array([0, board.width_mm]))
    movement = slopes(lambda camera: camera.project(outline_mm), numbers)
    variance = np.einsum("...ai,ij,...aj->...", movement, np.linalg.inv(information), movement)
    return camera_of(numbers), scatter_px, float(np.sqrt(variance.max()))


def _median_by_line(marks: Marks, values: Floats) -> Floats:
    medians = np.zeros(len(values))
    for line in _lines(marks, ALONG) + _lines(marks, ACROSS):
        if marks.clear[line].any():
            medians[line] = np.median(values[line & marks.clear])
    return medians
