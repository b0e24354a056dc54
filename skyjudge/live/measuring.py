"""The thread that measures every frame of a play's recording while it is being made, just as `analyze` would."""

import logging
import threading

from adjudicator.snapshot import Snapshot
from calibration.result import Calibration
from skyjudge.analysis.tracking import Tracking
from skyjudge.live.camera.sources import follows_gap
from vision.video.recording import Recording

log = logging.getLogger(__name__)

HOLE = "the picture has a hole in it, from a stalled camera or a sleeping laptop"
_HUNG_S = 60.0


class Measuring:
    def __init__(self, recording: Recording, calibration: Calibration, from_frame: int) -> None:
        """A recording starts at a key frame, which may be well before the live frame that the play starts from."""
        self.calibration = calibration
        self.failure: str | None = None
        self._recording = recording
        self._snapshots: list[Snapshot] = []
        self._from_frame = from_frame
        self._measured = -1
        self._over = False
        self._progress = threading.Condition()
        self.thread = threading.Thread(target=self._work, name="measuring", daemon=True)
        self.thread.start()

    @property
    def frame(self) -> int:
        """The last live frame that has been measured."""
        return self._recording.first_index + self._measured

    def until(self, live_frame: int | None) -> list[Snapshot]:
        """Waits for that frame, or with None for the end of the recording. Frames count from the recording's first."""
        with self._progress:
            while not self._over and (live_frame is None or self.frame < live_frame):
                if not self._progress.wait(_HUNG_S):
                    self._over, self.failure = True, "no frame was measured for a minute"
            if live_frame is None:
                return list(self._snapshots)
            return [one for one in self._snapshots if one.frame + self._recording.first_index <= live_frame]

    def abandon(self) -> None:
        with self._progress:
            self._over = True
            self._progress.notify_all()

    def _work(self) -> None:
        try:
            tracking = Tracking(self.calibration)
            for frame in self._recording.frames():
                is_early = frame.index + self._recording.first_index <= self._from_frame
                if follows_gap(frame) and not is_early:
                    self.failure = HOLE
                    return
                snapshot = tracking.update(frame)
                with self._progress:
                    if self._over:
                        return
                    if is_early and (snapshot.running or follows_gap(frame)):
                        self._snapshots.clear()  # That was before this play.
                    self._snapshots.append(snapshot)
                    self._measured, self.calibration = frame.index, tracking.calibration
                    self._progress.notify_all()
        except Exception as error:
            log.exception("Measuring a play failed.")
            self.failure = f"tracking failed ({str(error) or type(error).__name__})"
        finally:
            self.abandon()
