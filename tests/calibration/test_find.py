from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.board import Board
from calibration.errors import FieldNotFound, PartOfField, SkyjudgeError
from calibration.find import calibrate, calibrate_from_corners
from tests.support.printed_fields import (
    BOARD,
    GREEN,
    HASH_MARKS_MM,
    WHITE,
    Print,
    camera,
    landmark_errors_px,
    with_arm,
    with_noise,
)

COVERS = {
    "thin end lines in step with the yard lines": Print(border_mm=1.6, end_zone_yd=5, end_zone=GREEN),
    "ten-yard lines only, and end lines in step": Print(border_mm=1.6, yards_apart=10, hash_marks=False),
    "dark lines on a pale cover": Print(turf=(0.7, 0.75, 0.8), line=(0.02, 0.02, 0.02), end_zone=(0.2, 0.2, 0.7)),
    "goal lines that are only a change of colour": Print(goal_lines=False, end_zone=WHITE),
    "discs that break every second line": Print(discs=True, turf=(0.3, 0.05, 0.02)),
}
CAMERAS = {
    "steep": camera(tilt_deg=40, zoom=0.85),
    "wide": camera(height_mm=600, distortion=-0.15, zoom=1.1),
    "askew and far": camera(roll_deg=20, zoom=0.7),
    "upright": camera(roll_deg=-88, size=(540, 960)),
    "with the end zones cut off": camera(roll_deg=0.3, size=(900, 600), zoom=1.28),
}


def assert_found(calibration, optics, within_px=0.5):
    assert np.percentile(landmark_errors_px(calibration, optics), 95) < within_px


def test_a_plain_field_is_found_within_its_stated_error(calibration, optics):
    assert np.percentile(landmark_errors_px(calibration, optics), 95) < calibration.error_px < 0.5
    assert calibration.board.hash_marks_mm == pytest.approx(HASH_MARKS_MM, abs=0.7)
    assert (calibration.method, calibration.notes) == ("lines", ())


@pytest.mark.parametrize("name", COVERS)
def test_any_cover(name, optics):
    found = calibrate(COVERS[name].picture(optics), BOARD)
    assert_found(found, optics)
    assert found.board.end_zone_yd == pytest.approx(COVERS[name].end_zone_yd, abs=0.15)
    assert (found.board.hash_marks_mm is not None) == COVERS[name].hash_marks


@pytest.mark.parametrize("name", CAMERAS)
def test_any_camera(name):
    optics = CAMERAS[name]
    found = calibrate(Print().picture(optics), BOARD)
    assert_found(found, optics)
    assert abs(optics.position_mm[2] / found.camera.position_mm[2] - 1) < found.height_error


def test_yards_count_from_the_left_whichever_way_up_the_camera_is(picture):
    found = calibrate(np.ascontiguousarray(picture[::-1, ::-1]), BOARD)
    origin, far_corner = found.camera.project([(0, 0), (750, 420)])
    assert origin[0] < far_corner[0] and origin[1] > far_corner[1]


def test_an_arm_in_a_dim_grainy_picture(picture, optics):
    assert_found(calibrate(with_noise(with_arm(picture) * 0.3, 4), BOARD), optics)


def test_a_rucked_cover_widens_the_stated_error(optics):
    assert calibrate(Print(ruck_mm=0.8).picture(optics), BOARD).error_mm > 0.6


def test_tilt_tells_the_height_and_looking_straight_down_does_not(calibration):
    optics = camera(tilt_deg=25, height_mm=1500, zoom=0.9)
    tilted = calibrate(Print().picture(optics), BOARD)
    assert tilted.height_error < 0.1 < 0.5 < calibration.height_error
    corners_mm = np.array(BOARD.corners_mm)
    assert tilted.camera.project(corners_mm, 33) == pytest.approx(optics.project(corners_mm, 33), abs=0.7)


def test_a_taped_height_places_the_camera(picture, optics):
    found = calibrate(picture, BOARD, camera_height_mm=1200)
    assert found.camera.position_mm == pytest.approx(optics.position_mm, abs=10)
    assert found.height_error < 0.03


def test_an_unmeasured_board_gets_its_width_from_the_picture(picture):
    found = calibrate(picture, Board(750, 350, scale_error=0.15))
    assert found.board.width_mm == pytest.approx(420, abs=2)
    assert found.board.scale_error >= 0.15 and "not measured" in found.notes[0]


def test_a_wrongly_typed_width_is_pointed_out(picture):
    found = calibrate(picture, replace(BOARD, width_mm=450))
    assert "measure again" in found.notes[0] and found.board.scale_error > 0.05


@pytest.mark.parametrize(
    ("cover", "columns", "rows"),
    [
        (Print(), slice(0, 520), slice(None)),  # eleven lines, as on a whole field with one every ten yards
        (COVERS["thin end lines in step with the yard lines"], slice(0, 815), slice(None)),  # twenty-one lines
        (Print(), slice(None), slice(0, 420)),
    ],
)
def test_part_of_a_field_is_refused(cover, columns, rows, optics):
    with pytest.raises(PartOfField, match="whole field"):
        calibrate(cover.picture(optics)[rows, columns].copy())


def _ruled(step_u, step_v):
    picture = np.full((360, 640, 3), (40, 120, 40), np.uint8)
    picture[:, 10::step_u] = picture[10::step_v] = 230
    return cv2.GaussianBlur(picture, (0, 0), 0.8)


@pytest.mark.parametrize(
    "picture",
    [np.zeros((360, 640, 3), np.uint8), with_noise(np.full((360, 640, 3), 128), 40), _ruled(25, 25), _ruled(20, 300)],
    ids=["black", "noise", "tiles", "planks"],
)
def test_a_picture_with_no_field_is_refused(picture):
    with pytest.raises(FieldNotFound):
        calibrate(picture)


@pytest.mark.parametrize(
    ("cover", "optics"), [(Print(), CAMERAS["wide"]), (COVERS["dark lines on a pale cover"], camera(tilt_deg=4))]
)
def test_rough_corners_in_any_order_snap_to_the_lines(cover, optics):
    rough_px = optics.project(np.array(BOARD.corners_mm)) + [(3, -2), (-3, 3), (2, 3), (-2, -3)]
    found = calibrate_from_corners(cover.picture(optics), rough_px[[2, 0, 3, 1]], BOARD)
    assert found.method == "lines"
    assert_found(found, optics)


def test_corners_alone_serve_when_there_are_no_lines(optics):
    blank = with_noise(np.full((540, 960, 3), 90), 2)
    found = calibrate_from_corners(blank, optics.project(np.array(BOARD.corners_mm)), BOARD)
    assert found.method == "corners" and "four corners" in found.notes[0]
    assert landmark_errors_px(found, optics).max() < found.error_px


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (9, 9), (99, 99), (500, 500)],
        [(0, 0), (900, 0), (900, 500)],
        [(0, 0), (900, 0), (900, np.nan), (0, 500)],
    ],
)
def test_corners_that_outline_nothing_are_refused(picture, corners):
    with pytest.raises(SkyjudgeError, match="corners"):
        calibrate_from_corners(picture, corners, BOARD)
