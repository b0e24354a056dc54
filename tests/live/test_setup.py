"""Setting a table up on a real stream, which then stalls, drops and is bumped."""

import cv2
import numpy as np
import pytest

from calibration.board import Board
from skyjudge.store import Store
from tests.support.live_table import CARRIER, RUN, SET_FRAME, save_board
from tests.support.mjpeg_server import MjpegServer
from tests.support.server import running_server
from tests.support.staged_camera import StagedCamera
from vision.video.file import VideoFile
from vision.video.writer import VideoWriter


@pytest.fixture(scope="module")
def stills():
    """The formation, with a sensor's noise: without any the feed would count as frozen."""
    picture = VideoFile(RUN.video).frame(SET_FRAME).picture
    noise = np.random.default_rng(0).integers(0, 4, (3, *picture.shape), np.uint8)
    return [cv2.add(picture, layer) for layer in noise]


def is_ready(table):
    return not any(fault["calls_wait"] for fault in table["faults"])


def test_a_stream_is_set_up_saved_and_followed_through_a_stall_and_a_drop(stills, tmp_path):
    with MjpegServer(stills, fps=8) as camera:
        with running_server(tmp_path) as server:
            assert server.put("/api/setup/source", {"source": camera.url})["camera"]["label"] in camera.url
            assert server.wait_for(is_ready)["calibration"]["board"]["scale_error"] > 0
            corners_px = server.get("/api/geometry")["corners_px"]
            setup = server.put("/api/setup/calibration", {"length": "75 cm", "width": "420", "corners_px": corners_px})
            assert setup["calibration"]["board"]["scale_error"] == 0
            assert {"accuracy", "focus", "glare"} <= {advice["topic"] for advice in setup["advice"]}
            server.wait_for(lambda table: table["camera"]["captured"] - table["camera"]["skipped"] > 9)
            assert "flicker" in {advice["topic"] for advice in server.get("/api/setup")["advice"]}
            in_a_row = [[10, 10], [20, 10], [30, 10], [40, 10]]
            assert (
                server.http.put("/api/setup/calibration", json={"corners_px": in_a_row}).json()["field"] == "corners_px"
            )

            for misbehave, states in ((camera.stall, ("stalled", "lost")), (camera.drop, ("lost",))):
                misbehave()
                table = server.wait_for(lambda table, states=states: table["camera"]["state"] in states)
                assert not is_ready(table)
            camera.resume()
            server.wait_for(is_ready)

        with Store(tmp_path, read_only=True) as store:
            saved = store.table("Table 1")
    assert (saved["source"], saved["mount"]["board"]["length_mm"]) == (camera.url, 750)


def test_calls_wait_after_a_bump_until_the_field_is_found_again(stills, tmp_path):
    shift_px, clip = 14, tmp_path / "bump.mp4"
    with VideoWriter(clip, fps=10, preset="ultrafast") as writer:
        for number in range(40):
            writer.write(np.roll(stills[number % 3], shift_px if number >= 8 else 0, axis=1))
    save_board(tmp_path, Board(750, 420))
    camera = StagedCamera(clip)
    with running_server(tmp_path, camera) as server:
        server.act("start_at", los_yd=RUN.play.line_of_scrimmage)
        camera.show(7)
        before = server.get("/api/geometry")
        camera.show(10)
        table = server.table()
        assert [(fault["kind"], fault["calls_wait"]) for fault in table["faults"]] == [("bump", True)]
        assert table["formation"] is None
        assert server.http.post("/api/play", json=CARRIER).status_code == 409

        camera.show()
        table, after = server.table(), server.get("/api/geometry")
    assert is_ready(table) and table["formation"]["verdict"] != "fault"
    assert after["revision"] != before["revision"]
    assert np.subtract(after["corners_px"], before["corners_px"]) == pytest.approx(
        np.tile([shift_px, 0], (4, 1)), abs=1
    )
