"""A real table and server whose tracker is told where the men are, so that whole games take seconds.

The camera films a small grey picture. Recording, measuring, rules, store and routes are the real ones.
"""

from collections import deque
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from calibration.camera import Camera
from calibration.lens import Lens
from calibration.result import Calibration
from skyjudge.sources.table.camera.setup import FieldSetup
from tests.support.chalkboard import BOARD, CORNER, FLANKER, OTHER_CORNER, QB, RB, Chalkboard
from tests.support.server import PATIENCE_S, running_server
from tests.support.staged_camera import StagedCamera
from vision.video.writer import VideoWriter

SIZE, FPS = (320, 180), 10
TOO_CLOSE_MM = 0.2
"""A gap that makes a close call of a run, where bases are measured to half a millimetre."""
CALIBRATION = Calibration(Camera.aimed((500, 250, 1200), (500, 250), 300, Lens.centred(SIZE)), BOARD)


def write_grey_clip(path, frames=900, fps=FPS):
    with VideoWriter(path, fps, preset="ultrafast") as writer:
        for frame in range(frames):
            writer.write(np.full((*SIZE[::-1], 3), 60 + frame % 100, np.uint8))
    return path


class Coaches:
    """They set up, and work the switch. The offense goes right, and a yard is 10 mm."""

    def __init__(self, server, camera, drawn):
        self._server, self._camera, self._drawn = server, camera, drawn
        self._board, self._shown = Chalkboard(), 0

    def line_up(self, los_yd, error_mm=0, going_left=False):
        """No run can follow when they go left."""
        self._board.still(2, hands=True)
        self._board.men = Chalkboard().men
        for man in list(self._board.men.values()):
            self._board.put(man.id, man.x_mm + 10 * (los_yd - 40), error_mm=error_mm)
            if going_left:
                self._board.put(man.id, 10 * los_yd + 400 - man.x_mm, heading=180 - man.heading_deg)
        self._board.still(1, hands=True).still(6)
        self._film()

    def change(self, number, **traits):
        self._board.put(number, **traits)

    def run(self, to_yd, gap_mm=0.0, back=RB):
        """The back goes round the end, and a cornerback meets him nose to nose."""
        self._go(2, {back: (None, 60), CORNER: (10 * to_yd + 13 + gap_mm, 60)})
        self._go(4, {back: (10 * to_yd - 13, None)})
        self._stop()

    def step_out(self, at_yd):
        self._go(2, {RB: (None, 30)})
        self._go(4, {RB: (10 * at_yd - 13, None)})
        self._go(4, {RB: (None, 0)})
        self._stop()

    def drop_back(self):
        self._go(4, {QB: (self._board.men[QB].x_mm - 20, None)})
        self._stop()

    def sack(self):
        self._go(2, {CORNER: (self._board.men[QB].x_mm, 170)})
        self._go(4, {CORNER: (None, 250 - 15)})
        self._stop()

    def run_after_catch(self, to_yd):
        self._board.still(2, hands=True).put(FLANKER, heading=5).still(3)
        self._go(2, {FLANKER: (None, 470), OTHER_CORNER: (10 * to_yd + 13, 470)})
        self._board.put(FLANKER, heading=0)
        self._go(4, {FLANKER: (10 * to_yd - 13, None)})
        self._stop()

    def practise(self):
        self._go(4, {})
        self._stop()

    def try_a_base(self, speed_mm_s, seconds=1):
        """Alone on the field."""
        self._board.men = {RB: Chalkboard().men[RB]}
        self._board.still(2, hands=True).still(4).run(FPS * seconds, {RB: (speed_mm_s * seconds, 0)})
        self._stop()

    def _go(self, frames, places):
        """Everybody else creeps sideways, as on a real board."""
        men = self._board.men
        moves = {number: (0, -frames) for number in men if number not in (RB, CORNER, FLANKER, OTHER_CORNER)}
        for number, (x, y) in places.items():
            moves[number] = (0 if x is None else x - men[number].x_mm, 0 if y is None else y - men[number].y_mm)
        self._board.run(frames, moves)

    def _stop(self):
        self._board.still(5)
        self._film()

    def _film(self):
        self._drawn.extend(self._board.snapshots[self._shown :])
        self._shown = len(self._board.snapshots)
        self._camera.show(self._shown - 1)
        self._server.live.plays.wait_for_jobs(PATIENCE_S)


@contextmanager
def drawn_table(folder, clip, calibration=CALIBRATION, **options):
    """The server has the coaches as `.coaches`. Its `.camera` shows what is put on `.drawn`."""
    drawn = deque()

    def tracking(calibration, *_):
        def update(frame):
            return replace(drawn.popleft(), frame=frame.index, time_s=frame.time_s)

        return SimpleNamespace(
            calibration=calibration,
            update=update,
            expect=lambda *_: None,
            drift=SimpleNamespace(state="steady", message=""),
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("skyjudge.sources.table.camera.tracking_thread.Tracking", tracking)
        patch.setattr(FieldSetup, "calibrate", lambda *_: calibration)
        camera = StagedCamera(clip)
        with running_server(folder, camera, **options) as server:
            server.coaches = Coaches(server, camera, drawn)
            server.camera, server.drawn = camera, drawn
            yield server
