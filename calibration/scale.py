"""How large a board is in its picture."""

import numpy as np

from calibration.board import Board
from calibration.camera import Camera
from calibration.sampling import grid


def yard_px(camera: Camera, board: Board) -> float:
    """A yard's mean length in the picture."""
    ends = camera.project([(0, board.width_mm / 2), (board.length_mm, board.width_mm / 2)])
    return float(np.linalg.norm(ends[1] - ends[0])) / 100


def pixel_mm(camera: Camera, board: Board) -> float:
    """The size of a pixel on the coarser parts of the field."""
    places_mm = grid(np.linspace(0, board.length_mm, 5), np.linspace(0, board.width_mm, 3))
    return float(np.percentile(camera.mm_per_px(places_mm), 75))
