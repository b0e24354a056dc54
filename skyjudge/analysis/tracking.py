"""Frames in, snapshots out: the one pipeline that a file, a live table and a review all run."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from adjudicator.play import Play
from adjudicator.snapshot import Snapshot
from calibration.drift import Drift, DriftWatch
from calibration.result import Calibration
from skyjudge.analysis.settled import SettledTracks
from vision.teams import assign_teams
from vision.tracker import Tracker
from vision.video.frame import Frame

_DRIFT_CHECK_S = 0.06
_LOST_ERROR_MM = 50.0


class Tracking:
    """Tracks the bases, and follows the camera or the board when either is bumped.

    `picture` is the one that was calibrated on; without it, the first frame is taken to match the calibration.
    """

    drift: Drift

    def __init__(self, calibration: Calibration, picture: np.ndarray | None = None) -> None:
        self._tracker = Tracker(calibration)
        self._watch = None if picture is None else DriftWatch(calibration, picture)
        self._next_check_s = -math.inf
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
        snapshot = self._tracker.update(frame.picture, frame.index, frame.time_s)
        if self.drift.state in ("steady", "refitted"):
            return snapshot
        # The gaps between bases still hold, but not their distances from any line.
        doubt_mm = self.drift.shift_mm if self.drift.state == "moving" else _LOST_ERROR_MM
        return replace(snapshot, calibration_error_mm=snapshot.calibration_error_mm + min(doubt_mm, _LOST_ERROR_MM))

    def _follow_drift(self, frame: Frame) -> None:
        self._watch = self._watch or DriftWatch(self.calibration, frame.picture)
        self.drift = self._watch.update(frame.picture)
        if self.drift.state == "refitted":
            self.bump_frames.append(frame.index)
            self._before_bumps.append(self.calibration)
            self._tracker.recalibrate(self.drift.calibration)
        self._next_check_s = frame.time_s + (_DRIFT_CHECK_S if self.drift.state == "steady" else 0)


def finish(snapshots: Iterable[Snapshot], play: Play) -> list[Snapshot]:
    """The tracker's snapshots of one play, made ready for the rules just as `analyze` makes them."""
    with SettledTracks(snapshots) as settled:
        return assign_teams(list(settled), play.los_mm, play.direction.sign)
