"""Draws a calibration over its picture, so that a person can see whether it is right."""

import cv2
import numpy as np

from calibration.lens import Floats
from calibration.result import Calibration
from calibration.sampling import Picture

_LINES_BGR, _LANDMARKS_BGR, _FOOT_BGR = (255, 0, 255), (0, 255, 255), (255, 255, 0)
_NARROWEST_PX = 1280
_SUBPIXEL_BITS = 4


def field_lines_px(calibration: Calibration) -> list[Floats]:
    """Curves in the picture: every fifth yard, both end lines, both sidelines, and the hash marks' outer ends."""
    board = calibration.board
    left_mm, right_mm = -board.end_zone_mm, board.length_mm + board.end_zone_mm
    xs = [left_mm, *np.linspace(0, board.length_mm, 21), right_mm]
    ends = [((x, 0.0), (x, board.width_mm)) for x in xs]
    ends += [((left_mm, y), (right_mm, y)) for y in (0.0, board.width_mm)]
    ends += [((0.0, y), (board.length_mm, y)) for y in board.hash_marks_mm or ()]
    return [calibration.camera.project(np.linspace(start, end, 33)) for start, end in ends]


def describe(calibration: Calibration) -> str:
    """The calibration in one line."""
    camera, board = calibration.camera, calibration.board
    return (
        f"Field {board.length_mm:.0f} x {board.width_mm:.0f} mm, "
        f"found to {calibration.error_px:.2f} px ({calibration.error_mm:.2f} mm). "
        f"Camera {camera.position_mm[2]:.0f} mm up (within {calibration.height_error:.0%}), "
        f"tilted {camera.tilt_deg:.0f} degrees."
    )


def draw_diagnostic(picture_bgr: Picture, calibration: Calibration) -> Picture:
    """The found lines, the numbered landmarks and a cross beneath the camera, above a caption."""
    zoom = max(_NARROWEST_PX / picture_bgr.shape[1], 1.0)
    canvas = cv2.resize(picture_bgr, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    size = canvas.shape[1] / _NARROWEST_PX
    thickness = max(int(size), 1)

    def on_canvas(px: Floats) -> Floats:
        return np.clip((px + 0.5) * zoom - 0.5, -1e5, 1e5)

    curves = [np.round(on_canvas(line) * 2**_SUBPIXEL_BITS).astype(np.int32) for line in field_lines_px(calibration)]
    cv2.polylines(canvas, curves, False, _LINES_BGR, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    for landmark in calibration.landmarks():
        u, v = np.round(on_canvas(np.array(landmark["px"]))).astype(int).tolist()
        cv2.circle(canvas, (u, v), round(5 * size), _LANDMARKS_BGR, thickness, cv2.LINE_AA)
        if landmark["side"] == "bottom":
            _label(canvas, str(landmark["yard"]), (u + round(7 * size), v - round(7 * size)), size)
    u, v = np.round(on_canvas(calibration.camera.project(calibration.camera.position_mm[:2]))).astype(int).tolist()
    cv2.drawMarker(canvas, (u, v), _FOOT_BGR, cv2.MARKER_TILTED_CROSS, round(20 * size), 2 * thickness, cv2.LINE_AA)

    caption = np.zeros((round(36 * size), canvas.shape[1], 3), np.uint8)
    _label(caption, describe(calibration), (round(10 * size), round(24 * size)), size)
    return np.vstack([canvas, caption]).astype(np.uint8)


def _label(canvas: np.ndarray, text: str, at: tuple[int, int], size: float) -> None:
    font, scale = cv2.FONT_HERSHEY_SIMPLEX, 0.55 * size
    (width, height), below = cv2.getTextSize(text, font, scale, 1)
    cv2.rectangle(canvas, (at[0] - 2, at[1] - height - 2), (at[0] + width + 2, at[1] + below), (0, 0, 0), cv2.FILLED)
    cv2.putText(canvas, text, at, font, scale, (255, 255, 255), 1, cv2.LINE_AA)
