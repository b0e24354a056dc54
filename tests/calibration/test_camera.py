import json

import numpy as np
import pytest

from calibration.camera import Camera
from calibration.errors import SkyjudgeError
from calibration.lens import Lens
from calibration.presets import board_from_measures, parse_length_mm
from calibration.result import Calibration
from tests.support.printed_fields import BOARD

PLACES_MM = np.random.default_rng(0).uniform((-75, 0), (825, 420), (50, 2))


def tilted(k1=0.0):
    return Camera.aimed((350.0, -100.0, 1200.0), (375, 210), 2200, Lens.centred((1920, 1080), k1), roll_deg=3)


@pytest.mark.parametrize("k1", [0.05, 0, -0.35])
def test_locating_undoes_projecting_at_any_height(k1):
    camera, heights_mm = tilted(k1), np.linspace(0, 35, len(PLACES_MM))
    assert camera.locate(camera.project(PLACES_MM, heights_mm), heights_mm) == pytest.approx(PLACES_MM, abs=1e-6)


def test_a_deck_half_a_metre_off_axis_appears_two_millimetres_away():
    camera = Camera.aimed((0.0, 0.0, 1200.0), (0, 0), 2000, Lens.centred((1920, 1080)))
    assert camera.locate(camera.project([500, 0], 5)) == pytest.approx([500 * 1200 / 1195, 0])


def test_another_height_keeps_the_surface_and_can_be_undone():
    camera = tilted(-0.1)
    raised = camera.with_height(1500)
    assert raised.project(PLACES_MM) == pytest.approx(camera.project(PLACES_MM), abs=1e-9)
    assert raised.tilt_deg > camera.tilt_deg
    assert raised.with_height(1200).position_mm == pytest.approx(camera.position_mm)


def test_a_calibration_survives_being_saved():
    saved = json.loads(json.dumps(Calibration(tilted(-0.1), BOARD, 0.3, 0.2, 0.1, notes=("A note.",)).to_json()))
    read = Calibration.from_json(saved)
    assert read.to_json() == saved
    assert np.array_equal(read.camera.project(PLACES_MM, 5), tilted(-0.1).project(PLACES_MM, 5))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer"),
        ({"camera": {}}, "damaged"),
        ({"error_mm": float("nan")}, "damaged"),
        (
            {"board": {"length_mm": 0, "width_mm": 420, "end_zone_yd": 10, "hash_marks_mm": None, "scale_error": 0}},
            "damaged",
        ),
        (
            {
                "board": {
                    "length_mm": "long",
                    "width_mm": 420,
                    "end_zone_yd": 10,
                    "hash_marks_mm": None,
                    "scale_error": 0,
                }
            },
            "damaged",
        ),
    ],
)
def test_a_bad_saved_calibration_is_refused(change, cause):
    with pytest.raises(SkyjudgeError, match=cause):
        Calibration.from_json(Calibration(tilted(), BOARD).to_json() | change)


@pytest.mark.parametrize(
    "text", ["749.3", " 749,3 MM ", "74.93cm", "0.7493 m", '29.5"', "29 1/2 in", "29-1/2 inches", "29½”", "29.5 in."]
)
def test_a_length_is_read_as_people_type_it(text):
    assert parse_length_mm(text) == pytest.approx(749.3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("29.5", "add the unit"),
        ("1,270", "comma"),
        ("", "not a length"),
        ("nan", "not a length"),
        ("3 1/0 in", "not a"),
    ],
)
def test_an_unclear_length_is_refused(text, cause):
    with pytest.raises(SkyjudgeError, match=cause):
        parse_length_mm(text)


@pytest.mark.parametrize(
    ("length", "width", "cause"), [("420", "750", "length between"), ("750 in", "420 in", "300 to")]
)
def test_measures_that_no_board_has_are_refused(length, width, cause):
    with pytest.raises(SkyjudgeError, match=cause):
        board_from_measures(length, width)
