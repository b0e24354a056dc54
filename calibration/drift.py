"""Follows a swaying camera, and finds the field again after a bump that is too sudden to follow."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from calibration.errors import FieldNotFound
from calibration.find import find_field, nearest_to
from calibration.gauge import Gauge
from calibration.planes import Planes
from calibration.pose import MEASURED_SHAPE_SPREAD, Measured, estimate_pose
from calibration.result import Calibration
from calibration.sampling import Picture
from calibration.scale import pixel_mm

TOLERANCE_MM = 0.5
"""Above the shake of a running board."""
SWAY_MM = 0.12
"""From here on the camera is followed, well before the men would seem to move."""
OUT_OF_REACH_MM = 50.0
"""The shift that is reported when the lines have gone further than the watch can follow."""
_FRAMES_TO_NOTICE, _FRAMES_TO_SEARCH, _FRAMES_TO_REST = 3, 6, 20
_FIRST_WAIT_FRAMES, _LONGEST_WAIT_FRAMES = 8, 256

_MOVING = "The camera or the board has moved: calls are paused until it is still."
_LOST = "The field has moved or is hidden, and cannot be found: clear the view, or calibrate again."


@dataclass(frozen=True)
class Drift:
    state: Literal["steady", "moving", "refitted", "lost"]
    calibration: Calibration
    """The latest. Not to be measured with while the state is `moving` or `lost`."""
    shift_mm: float = 0.0
    """How far the lines may be from where it has them or, once `refitted`, how far the furthest corner went."""
    message: str = ""
    swaying: bool = False
    """The camera is being followed from frame to frame, or has just come to rest after that."""


class DriftWatch:
    def __init__(self, calibration: Calibration, picture_bgr: Picture) -> None:
        """The picture is the one that was calibrated."""
        self._start(calibration, picture_bgr)

    def _start(self, calibration: Calibration, picture_bgr: Picture) -> None:
        self._first = self._calibration = self._announced = calibration
        self._gauge = Gauge(calibration, picture_bgr)
        self._warp, self._stride, self._rest = np.tile(np.eye(3), (3, 1, 1))
        self._frames_at_rest, self._frames_lost, self._failed_searches = _FRAMES_TO_REST, 0, 0
        self._next_search_frame = _FRAMES_TO_SEARCH

    def update(self, picture: Picture | Planes) -> Drift:
        """Takes about a millisecond, but as long as a calibration on a frame in which the field is searched for."""
        planes = Planes.of(picture)
        same_size = planes.size == self._first.camera.picture_size
        warp = self._gauge.warp(planes, self._warp @ self._stride) if same_size else None
        if warp is None:
            self._stride = np.eye(3)
            return self._out_of_reach(planes)
        self._frames_lost, self._failed_searches, self._next_search_frame = 0, 0, _FRAMES_TO_SEARCH
        self._frames_at_rest += 1
        if self._gauge.apart_mm(warp, self._rest) > SWAY_MM:
            self._rest, self._frames_at_rest = warp, 0
        if self._frames_at_rest > _FRAMES_TO_REST:
            self._stride = np.eye(3)
            return Drift("steady", self._calibration)
        self._warp, self._stride = warp, np.linalg.solve(self._warp, warp)
        camera = replace(self._first.camera, homography=self._first.camera.homography @ warp)
        self._calibration = replace(self._first, camera=camera)
        if self._frames_at_rest == _FRAMES_TO_REST and _moved_mm(self._announced, self._calibration) > TOLERANCE_MM:
            return replace(self._announce(self._announced), swaying=True)
        return Drift("steady", self._calibration, swaying=True)

    def _out_of_reach(self, planes: Planes) -> Drift:
        self._frames_lost += 1
        if self._frames_lost < _FRAMES_TO_NOTICE:
            return Drift("steady", self._calibration, OUT_OF_REACH_MM)
        if self._frames_lost >= self._next_search_frame:
            try:
                old, picture_bgr = self._announced, planes.convert()
                self._start(_refit(self._calibration, picture_bgr), picture_bgr)
                return self._announce(old)
            except FieldNotFound:
                wait = min(_FIRST_WAIT_FRAMES * 2**self._failed_searches, _LONGEST_WAIT_FRAMES)
                self._failed_searches, self._next_search_frame = self._failed_searches + 1, self._frames_lost + wait
        if self._failed_searches:
            return Drift("lost", self._calibration, OUT_OF_REACH_MM, _LOST)
        return Drift("moving", self._calibration, OUT_OF_REACH_MM, _MOVING)

    def _announce(self, old: Calibration) -> Drift:
        self._announced, moved_mm = self._calibration, _moved_mm(old, self._calibration)
        message = f"The camera or the board moved by {moved_mm:.1f} mm, and the field was found again."
        return Drift("refitted", self._calibration, moved_mm, message)


def _moved_mm(old: Calibration, new: Calibration) -> float:
    corners_mm = np.array(old.board.corners_mm)
    return float(np.linalg.norm(new.camera.locate(old.camera.project(corners_mm)) - corners_mm, axis=1).max())


def _refit(old: Calibration, picture_bgr: Picture) -> Calibration:
    """A bump changes neither the board nor the lens, so the camera's height follows from the field's size."""
    same_size = picture_bgr.shape[1::-1] == old.camera.picture_size
    lens = old.camera.lens if same_size and old.method == "lines" else None
    fit, _ = find_field(picture_bgr, old.board, lens, nearest_to(old.camera.project(np.mean(old.board.corners_mm, 0))))
    span_mm, old_span_mm = (pixel_mm(each, old.board) * each.lens.half_diagonal_px for each in (fit.camera, old.camera))
    height_mm = old.camera.position_mm[2] * span_mm / old_span_mm
    pose = estimate_pose(fit.camera.homography, fit.camera.lens, MEASURED_SHAPE_SPREAD, height=Measured(height_mm, 0))
    return replace(
        old,
        camera=replace(fit.camera, position_mm=pose.position_mm).with_height(height_mm),
        error_px=fit.error_px,
        error_mm=fit.error_px * pixel_mm(fit.camera, old.board),
        height_error=old.height_error + abs(span_mm / old_span_mm - 1),
        method="lines",
    )
