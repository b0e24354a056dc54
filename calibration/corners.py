"""A field's four corners: their order, and a calibration that starts from them."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Camera
from calibration.errors import SkyjudgeError
from calibration.finish import Known, finish
from calibration.fit import Fit, camera_through, fit_to_lines
from calibration.lens import Floats, Lens
from calibration.marks import line_contrasts
from calibration.result import Calibration
from calibration.sampling import Plane
from calibration.scale import yard_px

_BENDS = np.arange(-0.4, 0.1, 0.025)
_REACH_YD = 1.2
_TAP_ERROR = 0.004  # in half diagonals: four pixels at 1080p
_UNSEEN_BEND_ERROR = 0.02  # what an ordinary webcam's lens does to the middle of a sideline


def orient_corners(corners_px: Floats) -> Floats:
    """Takes corners that go round the field starting along a sideline, and gives the order of `Board.corners_mm`."""
    along = corners_px[1] - corners_px[0] + corners_px[2] - corners_px[3]
    # x runs to the right. A field that runs up and down is turned a quarter clockwise, so there x runs up.
    if (along[0] if abs(along[0]) >= abs(along[1]) else -along[1]) < 0:
        corners_px = corners_px[[1, 0, 3, 2]]
    turn = np.linalg.det([corners_px[1] - corners_px[0], corners_px[3] - corners_px[0]])
    return corners_px if turn < 0 else corners_px[::-1]


def check_corners(corners_px: ArrayLike, picture_size: tuple[int, int]) -> Floats:
    """Four given points, in order round the field and starting along one of its longer sides."""
    corners = np.asarray(corners_px, dtype=float)
    lens = Lens.centred(picture_size)
    if corners.shape != (4, 2) or not lens.shows(corners, -0.1 * lens.half_diagonal_px).all():
        raise SkyjudgeError("Give four corners, each as two numbers, within the {} x {} picture.".format(*picture_size))
    hull = cv2.convexHull(corners.astype(np.float32), returnPoints=False).ravel().astype(int)
    corners = corners[hull]
    if len(hull) < 4 or cv2.contourArea(corners.astype(np.float32)) < 0.03 * np.prod(picture_size):
        raise SkyjudgeError("These corners do not outline a field: put one where each goal line meets each sideline.")
    sides = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    return corners if sides[::2].sum() >= sides[1::2].sum() else np.roll(corners, 1, axis=0)


def fit_from_corners(light: Plane, corners_px: Floats, known: Known) -> Calibration:
    size = light.shape[1], light.shape[0]
    lenses = [known.lens] if known.lens else [Lens.centred(size, float(k1)) for k1 in _BENDS]
    # From a low angle the longer sides in the picture may be the goal lines.
    for corners in (corners_px, np.roll(corners_px, 1, axis=0)):
        cameras = [camera_through(known.board, orient_corners(lens.straighten(corners)), lens) for lens in lenses]
        # Lines stand out most through the lens that straightens them.
        reach_px = _REACH_YD * yard_px(cameras[0], known.board)
        camera = cameras[np.argmax([line_contrasts(light, each, known.board, reach_px).mean() for each in cameras])]
        # The flanks of a dark line pass for light lines, so both are tried and the closer fit is taken.
        fits = [(fit, paint) for paint in (light, -light) if (fit := _snap(paint, camera, known))]
        if fits:
            fit, paint = min(fits, key=lambda each: each[0].error_px)
            return finish(fit.camera, fit.error_px, known, paint)

    lens = known.lens or Lens.centred(size)
    camera = camera_through(known.board, orient_corners(lens.straighten(corners_px)), lens)
    error_px = lens.half_diagonal_px * (_TAP_ERROR if known.lens else _UNSEEN_BEND_ERROR)
    return finish(camera, error_px, known, None)


def _snap(paint: Plane, camera: Camera, known: Known) -> Fit | None:
    fits = (fit_to_lines(paint, camera, known.board, yards_apart, _REACH_YD, known.lens) for yards_apart in (5, 10))
    return next(filter(None, fits), None)
