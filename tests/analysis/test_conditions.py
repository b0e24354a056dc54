"""The sample play as an unkind camera films it."""

import math

import cv2
import numpy as np
import pytest

import skyjudge
from adjudicator.timeline import find_runs
from skyjudge.formats.tracks import read_tracks
from vision.video.file import VideoFile
from vision.video.flicker import PICTURES_NEEDED, WIDTH_PX, flicker_advice
from vision.video.writer import VideoWriter

FIRST = 15
"""Most of the wait before the snap is left out."""


def in_slow_motion(frame):
    """At an eighth of the speed from the middle of the run, as a phone stamps it."""
    return frame.picture, frame.time_s + 7 * max(0, frame.time_s - 1.5)


def banded(picture, number, depth):
    rows = np.linspace(0, 3 * 2 * np.pi, len(picture))
    return (picture * (1 - depth + depth * np.sin(rows + 2.1 * number))[:, None, None].astype(np.float32)).astype(
        np.uint8
    )


def in_flicker(frame):
    return banded(frame.picture, frame.index, 0.1), frame.time_s


def with_the_focus_pulled(frame):
    """Before the snap, for a third of a second."""
    blur_px = 3 * math.exp(-(((frame.index - FIRST - 8) / 3) ** 2))
    return cv2.GaussianBlur(frame.picture, (0, 0), blur_px) if blur_px > 0.3 else frame.picture, frame.time_s


@pytest.mark.parametrize("filmed", [in_slow_motion, in_flicker, with_the_focus_pulled])
def test_the_same_things_happen_in_the_same_order(sample, judged, tmp_path, filmed):
    with VideoWriter(tmp_path / "clip.mp4", judged.video.fps, crf=14, preset="ultrafast") as writer:
        for frame in judged.video.frames(FIRST):
            picture, time_s = filmed(frame)
            writer.write(picture, time_s - judged.video.times_s[FIRST])
    found = skyjudge.analyze(tmp_path / "clip.mp4", tmp_path / "out", sample.play, annotated_video=False).judgement
    assert len(find_runs(read_tracks(tmp_path / "out" / "tracks.csv"))) == 1
    assert [one.kind for one in found.rulings if one.verdict == "yes"] == ["los_crossing", "tackle"]
    assert abs(FIRST + found.result.frame - sample.truth["result"]["frame"][1]) <= 2
    assert found.result.spot_yd == pytest.approx(sample.truth["result"]["spot_yd"][0], abs=0.25)


def test_flicker_is_advised_on_and_a_play_a_hand_or_a_step_of_the_exposure_is_none(sample):
    running = [frame.small(WIDTH_PX) for frame in VideoFile(sample.video).frames(45, 45 + PICTURES_NEEDED)]
    assert not flicker_advice([banded(picture, number, 0.04) for number, picture in enumerate(running)]).good
    assert not flicker_advice([picture * (0.9 + 0.05 * (number % 2)) for number, picture in enumerate(running)]).good
    for number, picture in enumerate(running):
        picture[: 10 * number, 5 * number : 5 * number + 30] = (120, 150, 200)
    assert flicker_advice([*running[:4], *(picture // 2 for picture in running[4:])]).good
