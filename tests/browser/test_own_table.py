"""Setting up on a network camera, bumping and losing it, and correcting outlines on its picture."""

import json
import math
import re
from itertools import islice

import numpy as np
import pytest
from playwright.sync_api import expect

from skyjudge.demo.clips import SAMPLE_FOLDER
from tests.browser.screen import Screen
from tests.support.mjpeg_server import MjpegServer
from vision.video.file import VideoFile

CLIP = SAMPLE_FOLDER / "run"
LANDMARKS = json.loads((CLIP / "truth.json").read_text())["landmarks"]
CORNERS_PX = [mark["px"] for mark in LANDMARKS if mark["yard"] in (0, 100)]


@pytest.fixture
def still():
    return [frame.picture for frame in islice(VideoFile(CLIP / "clip.mp4").frames(), 20)]


@pytest.fixture
def camera(still):
    with MjpegServer(still, fps=5) as streaming:
        yield streaming


def corner_error_px(server):
    found = server.get("/api/geometry")["corners_px"]
    return max(min(math.dist(true, corner) for corner in found) for true in CORNERS_PX)


def test_set_up_then_the_camera_is_bumped_and_lost_and_comes_back(still, camera, page, serve):
    page.expected_errors.append("/api/setup/board")
    server = serve()
    screen = Screen(page, server)
    screen.press("Set up the camera")
    page.get_by_label("Camera", exact=True).select_option(label="A network camera")
    page.get_by_label("Address").fill(camera.url)
    screen.press("Use this camera")
    expect(page.get_by_text("1280 × 720")).to_be_visible()
    expect(page.get_by_text("Lines found")).to_be_visible()

    screen.press("Done")
    expect(screen.prompt).to_be_visible()
    screen.press("Settings", "Camera and board")
    expect(page.get_by_label("Board", exact=True)).to_have_value("620")
    page.get_by_label("Board", exact=True).select_option(label="My own measures (most exact)")
    expect(page.get_by_label("Goal line to goal line")).to_be_empty()
    page.get_by_label("Goal line to goal line").fill("long")
    page.get_by_label("Between the sidelines").fill("42 cm")
    screen.press("Find the lines")
    expect(page.get_by_role("alert").filter(has_text="is not a length")).to_be_visible()
    page.get_by_label("Goal line to goal line").fill("29 1/2 in")
    screen.press("Find the lines")
    server.wait_for(lambda table: (table["calibration"]["board"] or {}).get("length_mm") == pytest.approx(749.3))
    assert corner_error_px(server) < 1.5
    expect(page.get_by_role("listitem").filter(has_text=re.compile("frame rate", re.I)).first).to_be_visible()

    screen.press("Drag corners")
    expect(screen.button("Use these corners")).to_be_visible()
    u, v = CORNERS_PX[0]
    screen.drag((u, v), (u + 40, v - 30))
    screen.drag((u + 40, v - 30), (u + 3, v))
    with page.expect_response("**/api/setup/calibration") as answer:
        screen.press("Use these corners")
    assert answer.value.ok
    sent = answer.value.request.post_data_json["corners_px"]
    assert min(math.dist((u + 3, v), corner) for corner in sent) < 2
    screen.press("Done")

    server.act("start_at", los_yd=35)
    camera.show([np.roll(picture, 20 + 50 * (index % 2), axis=1) for index, picture in enumerate(still)])
    expect(page.locator(".notices")).to_contain_text("has moved: calls are paused")
    expect(screen.prompt).to_contain_text("Calls paused")
    camera.show([np.roll(picture, 20, axis=1) for picture in still])
    expect(page.locator(".notices")).to_contain_text("the field was found again")
    expect(screen.prompt).not_to_contain_text("Calls paused")

    camera.drop()
    expect(page.locator(".curtain")).to_be_visible()
    camera.resume()
    expect(page.locator(".curtain")).to_have_count(0)


def test_outlines_are_corrected_and_saved_for_training(camera, page, serve, tmp_path):
    server = serve(camera.url)
    server.act("start_at", los_yd=35)
    server.wait_for(lambda table: table["formation"])
    screen = Screen(page, server)
    screen.press("Replay")
    expect(page.get_by_text("Nothing was ruled here")).to_be_visible()
    expect(page.locator(".position")).to_contain_text("Frame")
    screen.press("Live", "Settings", "Camera and board")
    screen.wait_for_men()
    screen.press("Fix the outlines", "Next base")
    count = int(page.get_by_text("Base 1 of").inner_text().split()[-1])
    screen.press("Remove", "Whole field", "Add a base")

    project = server.live.camera.fix.calibration.camera.project
    screen.tap(project((600, 100), 5))
    screen.drag(project((600, 100), 5), project((620, 130), 5))
    screen.drag(project((643, 130), 5), project((620, 190), 5))
    screen.press("Length: more", "Fallen", "Save this frame")
    expect(page.get_by_text("Frames so far: 1")).to_be_visible()

    [saved] = (tmp_path / "labels").glob("*.json")
    bases = json.loads(saved.read_text())["bases"]
    assert len(bases) == count >= 20
    expected = {"x_mm": 620, "y_mm": 130, "heading_deg": 90, "width_mm": 15, "nose_mm": 7}
    assert {key: bases[-1][key] for key in expected} == pytest.approx(expected, abs=2)
    assert (bases[-1]["length_mm"], bases[-1]["fallen"]) == (26.2, True)
