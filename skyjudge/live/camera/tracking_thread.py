"""The thread behind the live view. It tracks the newest frame, and skips those that it has no time for."""

import itertools
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from adjudicator.snapshot import Snapshot
from calibration.errors import SkyjudgeError
from calibration.result import Calibration
from skyjudge.analysis.tracking import Tracking
from skyjudge.live.camera.setup import FieldSetup
from skyjudge.live.camera.sources import Source, follows_gap
from vision.video.flicker import PICTURES_NEEDED
from vision.video.frame import Frame
from vision.video.live import LiveFrame

log = logging.getLogger(__name__)

_INTERVAL_S = 0.025
"""The live view is no better for more than 40 frames a second."""
_SPARING_INTERVAL_S = 0.08
_CLOSING_S = 1.0
_RETRY_S = 2.0
_HUNG_S = 60.0
_REDRAW_HEIGHT_CHANGE = 0.02
# They start from the clock, so that a screen which outlives the server does not take a new geometry for its old one.
_revisions = itertools.count(int(time.time()))


@dataclass(frozen=True, eq=False)
class Fix:
    """Where the field is. A screen fetches its geometry again when the revision changes."""

    calibration: Calibration
    picture: np.ndarray
    """One that it holds for, to tell a later bump by."""
    revision: int = field(default_factory=lambda: next(_revisions))


@dataclass(frozen=True)
class Sight:
    frame: Frame
    after_gap: bool = False
    """Frames before this one are missing for good."""
    fix: Fix | None = None
    snapshot: Snapshot | None = None
    fresh: bool = False
    """The men have new numbers from this frame on."""
    drift: Literal["steady", "moving", "refitted", "lost"] = "steady"
    drift_message: str = ""
    repeats: bool = False
    """A camera has sent the very same picture again."""

    @property
    def standing(self) -> tuple[object, ...]:
        """What screens have to be told of when it changes."""
        return self.fix, self.snapshot is None, self.drift


class TrackingThread:
    def __init__(
        self, source: Source, mount: FieldSetup, fix: Fix | None, on_sight: Callable[["TrackingThread", Sight], None]
    ) -> None:
        self.source = source
        self.fix = fix
        self.no_field: str | None = None
        self.failure: str | None = None
        self.is_sparing = False
        """Set while the measuring of a play is behind, to leave it more of the processor."""
        self._glimpse = b""
        self.looked = 0
        self.recent: deque[Frame] = deque(maxlen=PICTURES_NEEDED)
        self._mount = mount
        self._on_sight = on_sight
        self._tracking: Tracking | None = None
        self._adopted: Fix | None = None
        self._retry_s = 0.0
        self._alive_s = 0.0
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self.source.start()
        self._start_thread()

    def close(self, wait: bool = False) -> None:
        """A silent camera can take seconds to let go, so it is closed on a thread of its own."""
        worker, self._thread = self._thread, None
        closer = threading.Thread(target=self.source.close, name="closing", daemon=True)
        closer.start()
        if wait and worker:
            worker.join(_CLOSING_S)
            closer.join(_CLOSING_S)

    def adopt(self, mount: FieldSetup, fix: Fix) -> None:
        self._mount = mount
        self.fix = self._adopted = fix

    def revive(self) -> bool:
        """Replaces a thread that has died or hangs, and says whether it had to."""
        if self._thread is None or (self._thread.is_alive() and time.monotonic() - self._alive_s < _HUNG_S):
            return False
        self._tracking = None
        self._start_thread()
        return True

    def _start_thread(self) -> None:
        self._alive_s = time.monotonic()
        self._thread = threading.Thread(target=self._work, name="live view", daemon=True)
        self._thread.start()

    def _work(self) -> None:
        while self._thread is threading.current_thread():
            self._alive_s = time.monotonic()
            frame = self.source.read(0.25)
            if frame is None:
                continue
            began_s = time.monotonic()
            after_gap = follows_gap(frame)
            while newer := self.source.read(0):
                frame, after_gap = newer, after_gap or follows_gap(newer)
            self.looked += 1
            self.recent.append(frame.unconverted())
            self._on_sight(self, self._look(frame, after_gap))
            interval_s = _SPARING_INTERVAL_S if self.is_sparing and isinstance(frame, LiveFrame) else _INTERVAL_S
            time.sleep(max(0.0, began_s + interval_s - time.monotonic()))

    def _look(self, frame: Frame, after_gap: bool) -> Sight:
        """Pictures keep coming whatever becomes of the tracker: the referee can still watch and replay them."""
        if adopted := self._adopted:
            self.fix, self._adopted, self._tracking = adopted, None, None
            self.no_field, self._retry_s = None, 0.0
        if self.fix and self.fix.calibration.camera.picture_size != frame.size:
            self.fix = self._tracking = None
        if frame.time_s >= self._retry_s:
            try:
                if fix := self.fix or self._find_field(frame, after_gap):
                    return self._track(frame, after_gap, fix)
            except Exception as error:
                if self.failure is None:
                    log.exception("Tracking failed.")
                self.failure = str(error) or type(error).__name__
                self._tracking, self._retry_s = None, frame.time_s + _RETRY_S
        return Sight(frame, after_gap, self.fix)

    def _find_field(self, frame: Frame, after_gap: bool) -> Fix | None:
        self._on_sight(self, Sight(frame, after_gap))
        used_s = time.thread_time()
        try:
            self.fix, self.no_field = Fix(self._mount.calibrate(frame.picture), frame.picture), None
        except SkyjudgeError as error:
            self.no_field = str(error)
            # The picture stands still during a search, and somebody is aiming the camera by it.
            self._retry_s = frame.time_s + max(_RETRY_S, 4 * (time.thread_time() - used_s))
        return self.fix

    def _track(self, frame: Frame, after_gap: bool, fix: Fix) -> Sight:
        fresh = self._tracking is None or after_gap
        if self._tracking is None or after_gap:
            self._tracking = Tracking(fix.calibration, fix.picture)
        tracking = self._tracking
        snapshot = tracking.update(frame)
        self.failure = None
        drift = tracking.drift
        if drift.state == "refitted":
            fix = self.fix = Fix(tracking.calibration, frame.picture)
        elif _height_differs(tracking.calibration, fix.calibration):
            fix = self.fix = Fix(tracking.calibration, fix.picture)
        before, self._glimpse = self._glimpse, frame.picture[::16, ::16].tobytes()
        repeats = isinstance(frame, LiveFrame) and before == self._glimpse
        return Sight(frame, after_gap, fix, snapshot, fresh, drift.state, drift.message, repeats)


def _height_differs(one: Calibration, other: Calibration) -> bool:
    return abs(one.camera.position_mm[2] / other.camera.position_mm[2] - 1) > _REDRAW_HEIGHT_CHANGE
