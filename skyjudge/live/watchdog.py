"""The thread that notices what sends no word of its own: a lost camera, or a dead live view."""

import logging
import threading
import time

from skyjudge.live.camera.table_camera import TableCamera
from skyjudge.live.camera.views import Fault
from skyjudge.live.desk import Desk
from skyjudge.live.noticeboard import Noticeboard

log = logging.getLogger(__name__)

_ROUND_S = 0.2
_HEARTBEAT_S = 1.0


class Watchdog(threading.Thread):
    """It also gives clients their heartbeat."""

    def __init__(self, rig: TableCamera, desk: Desk, board: Noticeboard, lock: threading.RLock) -> None:
        super().__init__(name="watchdog", daemon=True)
        self._rig, self._desk, self._board, self._lock = rig, desk, board, lock
        self._faults: list[Fault] = []
        self._beat_s = 0.0
        self._stopped = threading.Event()

    def run(self) -> None:
        while not self._stopped.wait(_ROUND_S):
            try:
                with self._lock:
                    self._make_round()
            except Exception:  # Nothing watches the watchdog.
                log.exception("The watchdog's round failed.")

    def stop(self) -> None:
        self._stopped.set()
        self.join()

    def _make_round(self) -> None:
        if self._rig.watcher and self._rig.watcher.revive():
            self._board.notice("worker", "The live view stopped by itself, and was started again.")
        before, self._faults = self._faults, self._rig.faults()
        for fault in self._faults:
            if fault.kind == "camera":
                self._desk.interrupt("the camera was lost", lost_sight=True)
            elif fault.kind == "worker":
                self._desk.interrupt("tracking failed")
        if self._faults != before or time.monotonic() - self._beat_s >= _HEARTBEAT_S:
            self._beat_s = time.monotonic()
            self._board.changed()
