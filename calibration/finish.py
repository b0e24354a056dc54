"""Turns a fitted surface mapping into a calibration: the board's measures, the camera's position, the errors."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.board import Board
from calibration.camera import Camera
from calibration.lens import Lens, LensProfile
from calibration.markings import measure_end_zone_yd, measure_hash_marks_mm
from calibration.pose import MEASURED_SHAPE_SPREAD, UNKNOWN_SHAPE_SPREAD, Measured, Pose, estimate_pose
from calibration.result import Calibration
from calibration.sampling import Plane
from calibration.scale import pixel_mm

_TAPE_ERROR = 0.02  # nobody knows just where in a camera its lens is
_SUSPECT_STRETCH = 0.02


@dataclass(frozen=True)
class Known:
    """What the user has told us."""

    board: Board
    camera_height_mm: float | None = None
    profile: LensProfile | None = None

    @property
    def lens(self) -> Lens | None:
        return self.profile.lens if self.profile else None


def finish(camera: Camera, error_px: float, known: Known, paint: Plane | None) -> Calibration:
    """`paint` is the picture with its lines bright, or None when the camera rests on given corners alone."""
    board, notes = known.board, []
    if board.scale_error:
        shape = _pose(camera, known, UNKNOWN_SHAPE_SPREAD)
        scale_error = float(np.hypot(board.scale_error, shape.stretch_error))
        board = replace(board, width_mm=board.width_mm * shape.stretch, scale_error=round(scale_error, 3))
        camera = replace(camera, homography=camera.homography @ np.diag([1, 1 / shape.stretch, 1]))
        notes.append(
            f"The board was not measured: its goal lines are taken to be {board.length_mm:.0f} mm apart, which makes "
            f"it {board.width_mm:.0f} mm wide. Millimetres may be out by {board.scale_error:.0%}; yards are not."
        )
    pose = _pose(camera, known, UNKNOWN_SHAPE_SPREAD if board.scale_error else MEASURED_SHAPE_SPREAD)
    camera = replace(camera, position_mm=pose.position_mm)
    if not board.scale_error and abs(pose.stretch - 1) > _SUSPECT_STRETCH + pose.stretch_error:
        board = replace(board, scale_error=abs(pose.stretch - 1))
        notes.append(
            f"A field {board.length_mm:.0f} mm long would look {board.width_mm * pose.stretch:.0f} mm wide in this "
            f"picture, not {board.width_mm:.0f}: measure again, between the goal lines and inside the sidelines."
        )

    if paint is None:
        notes.append("No printed lines were matched: all rests on the four corners, and a bump may go unseen.")
    else:
        board = _with_markings(paint, camera, board)
    error_mm = error_px * pixel_mm(camera, board)
    method = "corners" if paint is None else "lines"
    return Calibration(camera, board, error_px, error_mm, pose.height_error, method, tuple(notes))


def _pose(camera: Camera, known: Known, shape_spread: float) -> Pose:
    focal = Measured(known.profile.focal_px, known.profile.focal_error) if known.profile else None
    # A true height means little in the millimetres of a board whose size is a guess.
    height_error = float(np.hypot(_TAPE_ERROR, known.board.scale_error))
    height = Measured(known.camera_height_mm, height_error) if known.camera_height_mm else None
    return estimate_pose(camera.homography, camera.lens, shape_spread, focal, height)


def _with_markings(paint: Plane, camera: Camera, board: Board) -> Board:
    """Fills in what the user has left at its default."""
    if board.end_zone_yd == Board(1, 1).end_zone_yd:
        board = replace(board, end_zone_yd=measure_end_zone_yd(paint, camera, board) or board.end_zone_yd)
    return replace(board, hash_marks_mm=board.hash_marks_mm or measure_hash_marks_mm(paint, camera, board))
