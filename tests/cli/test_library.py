"""The promised names, used together as a newcomer would."""

import json
import math
from pathlib import Path

import cv2
import numpy as np
import pytest

from skyjudge import Board, SkyjudgeError, calibrate, judge, load_profile, read_play_file, read_tracks
from vision.video.file import VideoFile

RUN = Path(__file__).parents[2] / "sample_videos" / "run"


def test_what_the_readers_return_is_what_judge_takes(tmp_path):
    truth = json.loads((RUN / "truth.json").read_bytes())["result"]
    play = json.loads((RUN / "play.json").read_bytes()) | {"carrier": {"player": truth["carrier"]}}
    (tmp_path / "play.json").write_text(json.dumps(play))
    right = [read_tracks(RUN / "tracks.csv.gz"), read_play_file(tmp_path / "play.json"), load_profile()]
    result = judge(*right).result
    assert (result.kind, result.by) == (truth["kind"], truth["by"])
    for place, reader in enumerate(["read_tracks", "read_play_file", "load_profile"]):
        with pytest.raises(SkyjudgeError, match=reader):
            judge(*right[:place], "a file's name", *right[place + 1 :])


def test_a_grey_picture_is_calibrated_like_a_coloured_one():
    picture = VideoFile(RUN / "clip.mp4").frame(0).picture
    board = Board(750, 420)
    coloured, grey = (calibrate(one, board) for one in (picture, cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)))
    assert np.allclose(grey.camera.project(board.corners_mm), coloured.camera.project(board.corners_mm), atol=0.5)


@pytest.mark.parametrize(
    "picture",
    [None, "field.jpg", np.zeros(9, np.uint8), np.zeros((300, 300, 2), np.uint8), np.zeros((300, 300, 3), int)],
)
def test_what_is_no_picture_is_refused(picture):
    with pytest.raises(SkyjudgeError, match="8-bit pixels"):
        calibrate(picture, Board(750, 420))


@pytest.mark.parametrize(
    "wrong",
    [
        {"length_mm": -5},
        {"width_mm": math.nan},
        {"width_mm": "420"},
        {"end_zone_yd": math.inf},
        {"hash_marks_mm": 150},
        {"scale_error": -1},
    ],
)
def test_an_impossible_board_is_refused(wrong):
    with pytest.raises(SkyjudgeError, match=next(iter(wrong))):
        Board(**{"length_mm": 750, "width_mm": 420} | wrong)


@pytest.mark.parametrize("text", ["a." * 50_000 + "a=1", "[" + "'a' . " * 50_000 + "a]", "a=" + "[" * 50_000], ids=len)
def test_a_profile_that_would_exhaust_the_parser_is_refused(tmp_path, text):
    (tmp_path / "deep.toml").write_text(text)
    with pytest.raises(SkyjudgeError, match="nested too deeply"):
        load_profile(tmp_path / "deep.toml")
