"""Notices a bumped camera or board, and finds the field again once it is still."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from calibration.errors import FieldNotFound
from calibration.find import find_field
from calibration.gauge import Gauge
from calibration.pose import MEASURED_SHAPE_SPREAD, Measured, estimate_pose
from calibration.result import Calibration
from calibration.sampling import Picture
from calibration.scale import pixel_mm

TOLERANCE_MM = 0.5
"""Above the shake of a running board."""
OUT_OF_REACH_MM = 50.0
"""The shift that is reported when the lines have gone further than the watch can follow."""
_LEAST_TOLERANCE_PX = 0.6
_FRAMES_TO_NOTICE = 3
_FRAMES_TO_SETTLE = 4
_FIRST_WAIT_FRAMES, _LONGEST_WAIT_FRAMES = 8, 256

_MOVING = "The camera or the board has moved: calls wait until it is still."
_LOST = "The field has moved or is hidden, and cannot be found: clear the view, or calibrate again."


@dataclass(frozen=True)
class Drift:
    state: Literal["steady", "moving", "refitted", "lost"]
    calibration: Calibration
    """New when the state is `refitted`. Not to be measured with while it is `moving` or `lost`."""
    shift_mm: float = 0.0
    """How far the corner that moved most has gone."""
    message: str = ""


@dataclass
class _Episode:
    """What has happened since the lines were last in their place."""

    frames: int = 0
    last_shift_mm: float = 0.0
    frames_still: int = 0
    failed_searches: int = 0
    next_search_frame: int = 0


class DriftWatch:
    def __init__(self, calibration: Calibration, picture_bgr: Picture) -> None:
        """The picture is the one that was calibrated."""
        self._start(calibration, picture_bgr)

    def _start(self, calibration: Calibration, picture_bgr: Picture) -> None:
        self._calibration = calibration
        self._gauge = Gauge(calibration, picture_bgr)
        self._tolerance_mm = max(TOLERANCE_MM, _LEAST_TOLERANCE_PX * pixel_mm(calibration.camera, calibration.board))
        self._episode = _Episode()

    def update(self, picture_bgr: Picture) -> Drift:
        """Takes a few milliseconds, but as long as a calibration on a frame in which the field is searched for."""
        same_size = picture_bgr.shape[1::-1] == self._calibration.camera.picture_size
        measured_mm = self._gauge.shift_mm(picture_bgr) if same_size else None
        shift_mm = OUT_OF_REACH_MM if measured_mm is None else measured_mm
        if shift_mm < self._tolerance_mm:
            self._episode = _Episode()
            return Drift("steady", self._calibration, shift_mm)

        episode = self._episode
        episode.frames += 1
        # Lines that are out of reach always count as still: only a search can tell more.
        is_still = abs(shift_mm - episode.last_shift_mm) < self._tolerance_mm
        episode.last_shift_mm = shift_mm
        if episode.frames < _FRAMES_TO_NOTICE:
            return Drift("steady", self._calibration, shift_mm)
        episode.frames_still = episode.frames_still + 1 if is_still else 0
        if episode.frames_still >= _FRAMES_TO_SETTLE and episode.frames >= episode.next_search_frame:
            try:
                return self._search(picture_bgr)
            except FieldNotFound:
                wait = min(_FIRST_WAIT_FRAMES * 2**episode.failed_searches, _LONGEST_WAIT_FRAMES)
                episode.failed_searches, episode.next_search_frame = episode.failed_searches + 1, episode.frames + wait
        if episode.failed_searches:
            return Drift("lost", self._calibration, shift_mm, _LOST)
        return Drift("moving", self._calibration, shift_mm, _MOVING)

    def _search(self, picture_bgr: Picture) -> Drift:
        old = self._calibration
        self._start(_refit(old, picture_bgr), picture_bgr)
        corners_mm = np.array(old.board.corners_mm)
        moves_mm = self._calibration.camera.locate(old.camera.project(corners_mm)) - corners_mm
        moved_mm = float(np.linalg.norm(moves_mm, axis=1).max())
        message = f"The camera or the board moved by {moved_mm:.1f} mm, and the field was found again."
        return Drift("refitted", self._calibration, moved_mm, message)


def _refit(old: Calibration, picture_bgr: Picture) -> Calibration:
    """A bump changes neither the board nor the lens, so the camera's height follows from the field's size."""
    same_size = picture_bgr.shape[1::-1] == old.camera.picture_size
    fit, _ = find_field(picture_bgr, old.board, old.camera.lens if same_size and old.method == "lines" else None)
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
