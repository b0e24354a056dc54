"""Frames in, snapshots out: the one pipeline that a file, a live table and a review all run."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from adjudicator.play import Play
from adjudicator.snapshot import Snapshot, Status
from calibration.drift import Drift, DriftWatch
from calibration.result import Calibration
from skyjudge.analysis.settled import SettledTracks
from vision.teams import assign_teams
from vision.track.tracker import Tracker
from vision.video.frame import Frame

_DRIFT_CHECK_S = 0.06
_SETTLING_S = 0.4
"""A bump and a new calibration shift every man a little. For this long that is not taken for a run."""
_SUSPECT_SHIFT_MM = 1.0
_LOST_ERROR_MM = 50.0


class Tracking:
    """Tracks the bases, and follows the camera or the board when either is bumped.

    `picture` is the one that was calibrated on; without it, the first frame is taken to match the calibration.
    """

    drift: Drift

    def __init__(self, calibration: Calibration, picture: np.ndarray | None = None) -> None:
        self._tracker = Tracker(calibration)
        self._watch = None if picture is None else DriftWatch(calibration, picture)
        self._watched_height_mm = calibration.camera.position_mm[2]
        self._next_check_s = self._settling_until_s = -math.inf
        self._last: Snapshot | None = None
        self.bump_frames: list[int] = []
        """The frames from which a new calibration holds."""
        self._before_bumps: list[Calibration] = []

    @property
    def calibration(self) -> Calibration:
        return self._tracker.calibration

    def calibration_at(self, frame: int) -> Calibration:
        return [*self._before_bumps, self.calibration][bisect_right(self.bump_frames, frame)]

    def update(self, frame: Frame) -> Snapshot:
        if frame.time_s >= self._next_check_s:
            self._follow_drift(frame)
        doubt_mm = _doubt_mm(self.drift)
        if doubt_mm and self._last is not None and not self._last.running:
            # Measured now, all the men would seem to move, as if the board had started. It is treated as a hand.
            held = tuple(replace(player, status=Status.COASTING) for player in self._last.players)
            snapshot = replace(self._last, frame=frame.index, time_s=frame.time_s, players=held, hands=True)
        else:
            snapshot = self._tracker.update(frame.picture, frame.index, frame.time_s)
            if snapshot.running and frame.time_s < self._settling_until_s:
                snapshot = replace(snapshot, running=False, hands=True)
            self._last = snapshot
        # In a run the gaps between bases still hold, but not their distances from any line.
        return replace(snapshot, calibration_error_mm=snapshot.calibration_error_mm + doubt_mm)

    def _follow_drift(self, frame: Frame) -> None:
        self._watch = self._watch or DriftWatch(self.calibration, frame.picture)
        self.drift = self._watch.update(frame.picture)
        if self.drift.state == "refitted":
            self._adopt(self.drift.calibration, frame)
        is_calm = self.drift.state == "steady" and not _doubt_mm(self.drift)
        self._next_check_s = frame.time_s + (_DRIFT_CHECK_S if is_calm else 0)

    def _adopt(self, refitted: Calibration, frame: Frame) -> None:
        self.bump_frames.append(frame.index)
        self._before_bumps.append(self.calibration)
        # The watch knows how the height changed, but not what the tracker has learnt of it from the figures.
        height_mm = refitted.camera.position_mm[2]
        rise, self._watched_height_mm = height_mm / self._watched_height_mm, height_mm
        error = self.calibration.height_error + abs(rise - 1)
        self._tracker.recalibrate(refitted.with_height(self.calibration.camera.position_mm[2] * rise, error))
        if self._last is not None and not self._last.running:
            self._settling_until_s = frame.time_s + _SETTLING_S


def _doubt_mm(drift: Drift) -> float:
    """How far the lines may be from where the calibration has them."""
    if drift.state == "steady":
        return drift.shift_mm if drift.shift_mm > _SUSPECT_SHIFT_MM else 0.0
    return 0.0 if drift.state == "refitted" else min(drift.shift_mm or _LOST_ERROR_MM, _LOST_ERROR_MM)


def finish(snapshots: Iterable[Snapshot], play: Play) -> list[Snapshot]:
    """The tracker's snapshots of one play, made ready for the rules just as `analyze` makes them."""
    with SettledTracks(snapshots) as settled:
        return assign_teams(list(settled), play.los_mm, play.direction.sign)
