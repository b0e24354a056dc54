import json
import math
from pathlib import Path

import cv2
import numpy as np
import pytest

from skyjudge.formats.play_file import read_play_file
from skyjudge.formats.tracks import read_tracks
from vision.simulator.filming import bumped, film, landmarks
from vision.simulator.looks import Look
from vision.simulator.plays import simulate
from vision.video.file import VideoFile

SAMPLES = Path(__file__).parents[2] / "sample_videos"


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_simulate_writes_a_case_whose_files_agree(cli, tmp_path):
    outcome = cli("simulate", "--out", tmp_path, "--kind", "formation", "--fault", "too_deep", "--size", "640x360")
    assert outcome.status == 0, outcome.stderr
    case = tmp_path / "clips" / "00-formation-too_deep"
    video, tracks = VideoFile(case / "clip.mp4"), read_tracks(case / "tracks.csv.gz")
    assert (video.size, video.frame_count) == ((640, 360), len(tracks))
    [(_, [offender])] = read_json(case / "truth.json")["must"]
    man = next(player for player in tracks[0].players if player.id == offender)
    optics = Look.random(0, plain=True, picture_size=(640, 360)).optics
    tap = read_play_file(case / "play.json").carrier.px
    assert math.dist(tap, optics.project(np.array([[man.x_mm, man.y_mm]]), 5)[0]) < 1.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--kind", "nope"], "nope"), (["--fault", "holding"], "holding"), (["--size", "99999x2"], "--size")],
)
def test_bad_requests_are_refused_and_leave_nothing(cli, tmp_path, arguments, cause):
    assert cause in cli("simulate", "--out", tmp_path / "out", *arguments).refusal
    assert not (tmp_path / "out").exists()


def test_a_knock_moves_the_picture_as_far_as_the_true_landmarks():
    look = Look.random(0, plain=True, picture_size=(640, 360))
    play = simulate("formation", look=look, still_s=0.1)
    first, second, knocked = (
        cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in film(play.scene, play.squads, 30, bump_s=2 / 30)
    )

    def along_midfield(picture, marks):
        ends = [mark["px"] for mark in marks if mark["yard"] == 50]
        columns, rows = np.linspace(*ends, 50).round().astype(int).T
        return np.median(picture[rows, columns])

    on_line = along_midfield(first, landmarks(look))
    assert along_midfield(second, landmarks(look)) == pytest.approx(on_line, abs=10)
    assert along_midfield(knocked, landmarks(look)) < on_line - 30
    assert along_midfield(knocked, landmarks(bumped(look))) == pytest.approx(on_line, abs=25)


def test_the_sample_game_is_small_and_holds_only_on_still_frames():
    assert sum(path.stat().st_size for path in SAMPLES.rglob("*")) < 8_000_000
    for clip in read_json(SAMPLES / "game.json")["clips"]:
        tracks = read_tracks((SAMPLES / clip["video"]).with_name("tracks.csv.gz"))
        assert VideoFile(SAMPLES / clip["video"]).frame_count == tracks[-1].frame + 1
        for hold in clip["holds"]:
            before = [snapshot for snapshot in tracks if hold - 24 <= snapshot.frame <= hold]
            assert [snapshot.running or snapshot.hands for snapshot in before] == [False] * 25


def test_the_sample_drive_follows_its_own_spots():
    for name, sequel in (("run", "offside"), ("offside", "stick_pass"), ("stick_pass", "field_goal")):
        spot_yd = read_json(SAMPLES / name / "truth.json")["result"]["spot_yd"][1]
        assert read_play_file(SAMPLES / sequel / "play.json").line_of_scrimmage == pytest.approx(spot_yd, abs=0.06)
