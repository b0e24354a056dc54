"""Measures a lens from pictures of a checkerboard."""

from collections.abc import Iterable

import cv2
import numpy as np

from calibration.errors import SkyjudgeError
from calibration.lens import Floats, Lens, LensProfile
from calibration.sampling import Picture

FEWEST_VIEWS = 4
_MOST_FOCAL_ERROR = 0.1
_MOST_ERROR = 0.003  # in half diagonals: three pixels at 1080p
_SEARCH_SIZE_PX = 1280


def calibrate_lens(pictures_bgr: Iterable[Picture], inner_corners: tuple[int, int] = (9, 6)) -> LensProfile:
    """The checkerboard must be flat, and seen from several angles. The size of its squares does not matter."""
    if not all(3 <= count <= 40 for count in inner_corners):
        raise SkyjudgeError("A checkerboard must have 3 to 40 inner corners each way.")
    views: list[np.ndarray] = []
    sizes = set()
    for picture in pictures_bgr:
        sizes.add((picture.shape[1], picture.shape[0]))
        corners = _find_corners(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), inner_corners)
        # The same view again would make the result look surer than it is.
        if corners is not None and all(np.abs(corners - seen).max() > 0.01 * max(picture.shape) for seen in views):
            views.append(corners)
    if len(sizes) > 1:
        raise SkyjudgeError("The checkerboard pictures differ in size: take them all with one setting, held one way.")
    if len(views) < FEWEST_VIEWS:
        raise SkyjudgeError(
            f"A checkerboard with {inner_corners[0]} x {inner_corners[1]} inner corners was seen in {len(views)} "
            f"different views, and {FEWEST_VIEWS} are needed: count where four squares meet, and show it whole."
        )
    return _solve(views, inner_corners, sizes.pop())


def _find_corners(grey: np.ndarray, inner_corners: tuple[int, int]) -> np.ndarray | None:
    scale = min(_SEARCH_SIZE_PX / max(grey.shape), 1.0)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
    found, corners = cv2.findChessboardCorners(small, inner_corners, flags=flags)
    if not found:
        return None
    corners = ((corners.reshape(-1, 2) + 0.5) / scale - 0.5).astype(np.float32)
    rows = corners.reshape(inner_corners[1], inner_corners[0], 2)
    square_px = min(np.linalg.norm(np.diff(rows, axis=axis), axis=-1).min() for axis in (0, 1))
    window = max(int(0.3 * square_px), 2)
    until = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 30, 0.01)
    return cv2.cornerSubPix(grey, corners, (window, window), (-1, -1), until).reshape(-1, 2)


def _solve(views: list[np.ndarray], inner_corners: tuple[int, int], size: tuple[int, int]) -> LensProfile:
    squares = np.array([(x, y, 0) for y, x in np.ndindex(inner_corners[::-1])], np.float32)
    flags = cv2.CALIB_FIX_ASPECT_RATIO | cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K3
    error_px, intrinsics, distortion, _, _, deviations, _, _ = cv2.calibrateCameraExtended(
        [squares] * len(views), views, size, np.eye(3), np.zeros(5), flags=flags
    )
    focal_px = float(intrinsics[1, 1])
    focal_error = 2 * float(deviations.ravel()[:2].max()) / focal_px
    lens = Lens(size, (float(intrinsics[0, 2]), float(intrinsics[1, 2])))
    if error_px > _MOST_ERROR * lens.half_diagonal_px:
        raise SkyjudgeError(f"No lens fits these views ({error_px:.1f} px out): keep the checkerboard flat and still.")
    if not 0 < focal_error < _MOST_FOCAL_ERROR or _steepest_lean(views, squares) < 0.05:
        raise SkyjudgeError("These views do not give the focal length: tilt the checkerboard a different way in each.")

    seen_px = np.linalg.norm(np.concatenate(views) - lens.centre_px, axis=1).max()
    k1, k2 = _as_division_model(distortion.ravel().astype(float), focal_px, float(seen_px), lens.half_diagonal_px)
    # Paper is never quite flat, which no residual shows.
    return LensProfile(Lens(size, lens.centre_px, k1, k2), focal_px, float(np.hypot(focal_error, 0.01)), error_px)


def _steepest_lean(views: list[np.ndarray], squares: np.ndarray) -> float:
    """The most that the checkerboard recedes in any view: only perspective tells a focal length."""
    places = squares + [0, 0, 1]
    depths = np.array([places @ cv2.findHomography(squares[:, :2], view)[0][2] for view in views])
    return float((np.ptp(depths, axis=1) / depths.mean(axis=1)).max())


def _as_division_model(
    radial: Floats, focal_px: float, reach_px: float, half_diagonal_px: float
) -> tuple[float, float]:
    """OpenCV's two coefficients as ours, matched as far out as corners were seen."""
    straight = np.linspace(0.01, 1.05, 100) * reach_px / focal_px
    shrinkage = 1 + radial[0] * straight**2 + radial[1] * straight**4
    seen = straight * shrinkage * focal_px / half_diagonal_px
    k1, k2 = np.linalg.lstsq(np.column_stack([seen**2, seen**4]), shrinkage - 1)[0]
    return float(k1), float(k2)
