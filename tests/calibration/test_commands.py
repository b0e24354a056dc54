"""`skyjudge calibrate`, for a field and for a lens."""

import json

import cv2
import numpy as np
import pytest

from calibration.checkerboard import calibrate_lens
from calibration.errors import SkyjudgeError
from calibration.lens import Lens, LensProfile
from calibration.result import Calibration
from tests.support.printed_fields import Print, camera, landmark_errors_px
from vision.video.pictures import read_picture, write_picture
from vision.video.writer import VideoWriter

LENS = {"distortion": -0.12, "height_mm": 800.0}


def checkerboard_view(tilt_deg, roll_deg, target):
    optics = camera(tilt_deg, roll_deg, target=target, **LENS | {"height_mm": 800 * np.cos(np.radians(tilt_deg))})
    squares = optics.board_under_pixels() / 45
    wave = np.clip(np.sin(np.pi * squares) * 12, -1, 1).prod(axis=-1)
    on_paper = ((squares > 0) & (squares < (10, 7))).all(axis=-1)
    return cv2.cvtColor(np.where(on_paper, 128 + 100 * wave, 228).astype(np.uint8), cv2.COLOR_GRAY2BGR)


def test_calibrate_writes_the_landmarks_and_a_diagnostic_picture(cli, tmp_path, picture, optics):
    video, play, out = tmp_path / "täble one.mp4", tmp_path / "play.json", tmp_path / "out"
    with VideoWriter(video, fps=2) as writer:
        for frame in (np.zeros_like(picture), picture):
            writer.write(frame)
    field = {"length_mm": 750, "width_mm": 420}
    play.write_text(json.dumps({"field": field, "line_of_scrimmage": 30, "direction": "left"}))
    outcome = cli("calibrate", video, "--play", play, "--camera-height", "120 cm", "--out", out)
    assert outcome.status == 0 and "750 x 420 mm" in outcome.stdout
    saved = Calibration.from_json(json.loads((out / "calibration.json").read_text()))
    assert landmark_errors_px(saved, optics).max() < 0.6
    assert saved.camera.position_mm[2] == pytest.approx(1200, abs=10)
    blue, green, red = read_picture(out / "calibration.png").reshape(-1, 3).T
    assert np.sum((blue > 200) & (green < 120) & (red > 200)) > 3000


@pytest.mark.parametrize(
    ("options", "cause"),
    [([], "No football field"), (["--checkerboard", "9x6"], "0 different views"), (["--checkerboard", "big"], "9x6")],
)
def test_a_refusal_leaves_nothing_behind(cli, tmp_path, options, cause):
    write_picture(tmp_path / "wall.png", np.full((360, 640, 3), 200, np.uint8))
    assert cause in cli("calibrate", tmp_path / "wall.png", "--out", tmp_path / "out", *options).refusal
    assert not (tmp_path / "out").exists()


def test_a_checkerboard_gives_the_lens_and_with_it_the_cameras_height(cli, tmp_path):
    views = [
        (30, 0, (225, 150)),
        (-30, 10, (20, 130)),
        (25, -15, (430, 180)),
        (-20, 170, (60, 170)),
        (35, 20, (380, 190)),
    ]
    paths = [tmp_path / f"{index}.png" for index in range(len(views))]
    for path, view in zip(paths, views, strict=True):
        write_picture(path, checkerboard_view(*view))
    assert cli("calibrate", *paths, "--checkerboard", "9x6", "--out", tmp_path).status == 0

    optics = camera(size=(1280, 720), **LENS)
    write_picture(tmp_path / "field.png", Print().picture(optics))
    cli("calibrate", tmp_path / "field.png", "--lens", tmp_path / "lens.json", "--board", "750x420", "--out", tmp_path)
    saved = Calibration.from_json(json.loads((tmp_path / "calibration.json").read_text()))
    assert abs(saved.camera.position_mm[2] / 800 - 1) < saved.height_error < 0.03
    assert landmark_errors_px(saved, optics).max() < 0.6


def test_a_checkerboard_that_always_faces_the_camera_is_refused():
    views = [checkerboard_view(0, roll_deg, (225 + 8 * roll_deg, 150)) for roll_deg in (-10, -3, 4, 10)]
    with pytest.raises(SkyjudgeError, match="tilt the checkerboard"):
        calibrate_lens(views)


def test_a_lens_file_for_another_shape_of_picture_is_refused():
    with pytest.raises(SkyjudgeError, match="640 x 480"):
        LensProfile(Lens.centred((640, 480)), 500, 0.01, 0.2).for_picture((1920, 1080))
