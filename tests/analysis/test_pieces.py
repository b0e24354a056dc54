import gc
import os
import shutil
import sys
import tracemalloc
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from adjudicator.geometry import outline
from adjudicator.ruling import Verdict
from adjudicator.snapshot import Player, Snapshot, Team
from adjudicator.tracks import Tracks
from calibration.board import Board
from calibration.camera import Camera
from calibration.errors import SkyjudgeError
from calibration.lens import Lens
from calibration.result import Calibration
from skyjudge.exports.canvas import AMBER, BLUE, GREEN, ICE
from skyjudge.exports.dispute import dispute_clip, dispute_sheet
from skyjudge.exports.evidence import evidence_picture
from skyjudge.exports.overlay import close_view, whole_view
from skyjudge.play.footage import Footage
from skyjudge.play.taps import DECK_MM, Taps, player_tapped
from skyjudge.sources import settled
from skyjudge.sources.settled import SettledTracks
from tests.support.stored_plays import ruled
from vision.video.file import VideoFile

CAMERA = Camera.aimed((375, 210, 800), (375, 210), 1500, Lens.centred((1920, 1080)))


def man(number, x_mm, y_mm=210.0):
    return Player(number, Team.OFFENSE, x_mm, y_mm, 90, 26, 15, 6)


def test_a_tap_on_a_leaning_figure_means_him_and_not_the_base_behind():
    snapshot = Snapshot(0, 0, False, (man(1, 720), man(2, 738)))
    helmet = CAMERA.project((720, 210), 31)
    assert abs(CAMERA.locate(helmet, DECK_MM)[0] - 738) < 7.5
    assert player_tapped(snapshot, CAMERA, helmet).id == 1
    assert player_tapped(snapshot, CAMERA, CAMERA.project((738, 220), DECK_MM)).id == 2
    assert player_tapped(snapshot, CAMERA, CAMERA.project((690, 210))) is None


def test_a_tap_is_looked_up_at_its_own_moment():
    snap, stop = (man(1, 100), man(2, 200)), (man(1, 200), man(2, 300))
    states = [(False, snap)] * 5 + [(True, snap)] * 5 + [(False, stop)] * 5
    snapshots = [Snapshot(frame, frame / 10, *state) for frame, state in enumerate(states)]
    taps = Taps(Footage(Tracks.of(snapshots), Board(750, 420), ((0, Calibration(CAMERA, Board(750, 420))),)))
    px = tuple(CAMERA.project((200, 210), DECK_MM))
    assert (taps.find_player(px, None), taps.find_player(px, 0)) == (2, 1)
    for tap, stop_index, cause in ((px, 1, "stop 2"), ((5, 5), 0, "nobody at stop 1"), ((2000, 5), None, "outside")):
        with pytest.raises(SkyjudgeError, match=cause):
            taps.find_player(tap, stop_index)


def test_a_tap_for_the_snap_waits_for_the_first_frame_that_shows_anybody():
    snapshots = [Snapshot(frame, frame / 10, True, (man(1, 100),) * (frame > 2)) for frame in range(6)]
    taps = Taps(Footage(Tracks.of(snapshots), Board(750, 420), ((0, Calibration(CAMERA, Board(750, 420))),)))
    assert taps.find_player(tuple(CAMERA.project((100, 210), DECK_MM)), None) == 1


def result_on(snapshots, judged):
    said = {name: getattr(judged.play, name) for name in ("los_yd", "direction", "call", "carrier")}
    return ruled(replace(judged.footage, tracks=Tracks.of(snapshots)), **said).judgement.result


def test_a_run_with_frames_missing_is_not_seen(judged):
    frame = judged.judgement.result.frame
    holed = [snapshot for snapshot in judged.snapshots if not frame - 20 < snapshot.frame < frame - 8]
    result = result_on(holed, judged)
    assert result.verdict is Verdict.TOO_CLOSE
    assert "missing" in result.reason


def test_memory_is_level_on_a_video_ten_times_as_long(monkeypatch):
    monkeypatch.setattr(settled, "SHORTEST_PIECE", 150)

    def peak_bytes(count):
        snapshots = (Snapshot(n, n / 60, False, (man(1, 100 + n % 2 / 100), man(2, 200))) for n in range(count))
        gc.collect()
        tracemalloc.start()
        with SettledTracks(snapshots) as tracks:
            assert all(one.frame == place for place, one in enumerate(chain.from_iterable(tracks)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_bytes(3000) < 2 * peak_bytes(300)


def test_a_long_wait_is_thinned_for_the_rules_and_the_run_is_not(judged, monkeypatch):
    monkeypatch.setattr(settled, "SHORTEST_PIECE", 150)
    monkeypatch.setattr(settled, "LONGEST_PIECE", 300)
    waiting = [judged.snapshots[0]] * 400 + list(judged.snapshots)
    with SettledTracks(replace(one, frame=n, time_s=n / 30) for n, one in enumerate(waiting)) as tracks:
        kept, is_whole = tracks.for_judging()
    assert is_whole
    assert len(kept) < 350
    result = result_on(kept, judged)
    assert (result.kind, result.frame) == (judged.judgement.result.kind, judged.judgement.result.frame + 400)


def shows(picture, px, colour, within=110):
    u, v = np.round(px).astype(int)
    return np.abs(picture[v - 1 : v + 2, u - 1 : u + 2].astype(int) - colour).sum(axis=2).min() < within


def test_the_overlay_lies_where_the_things_are(judged):
    last, camera, yard_mm = judged.snapshots[-1], judged.calibration_at(0).camera, judged.play.board.yard_mm
    frame = judged.video.frame(last.frame)
    picture = whole_view(judged, frame, last, [], 1280)
    for x_mm, colour in ((judged.play.los_mm, BLUE), (judged.judgement.result.spot_yd * yard_mm, GREEN)):
        assert shows(picture, camera.project((x_mm, 4)), colour, within=10)
        assert not shows(frame.picture, camera.project((x_mm, 4)), colour, within=10)
    corners = [(camera.project(outline(one)[0], DECK_MM), one.team) for one in last.players]
    assert sum(shows(picture, px, AMBER if team is Team.OFFENSE else ICE) for px, team in corners) >= 19


def test_a_close_view_is_centred_on_the_contact(judged):
    result = judged.judgement.result
    frame = judged.video.frame(result.frame)
    bare, drawn = (close_view(judged, frame, result, (401, 401), 40, bare) for bare in (True, False))
    u, v = np.round(judged.calibration_at(0).camera.project(result.point_mm, DECK_MM)).astype(int)
    assert np.abs(bare[193:208, 193:208].mean(axis=(0, 1)) - frame.picture[v, u]).max() < 30
    assert (drawn != bare)[197:204, 197:204].any()


def test_a_dispute_sheet_stands_alone_and_keeps_text_as_text(judged, tmp_path):
    result = replace(judged.judgement.result, text="<b>Coach A</b> & B")
    dispute_sheet(replace(judged, judgement=replace(judged.judgement, result=result)), tmp_path / "sheet.html")
    page = (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Coach A&lt;/b&gt; &amp; B" in page
    assert page.count("<img") == page.count('src="data:image/jpeg') == 8
    assert "<polyline" in page


def test_a_dispute_is_exported_even_when_tracking_failed(judged, tmp_path):
    untracked = replace(judged, footage=Footage(Tracks.of([]), judged.play.board))
    dispute_sheet(untracked, tmp_path / "sheet.html", frame=10**6)
    dispute_clip(untracked, tmp_path / "clip.mp4", frame=0)
    assert "<polyline" not in (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert VideoFile(tmp_path / "clip.mp4").duration_s > 1.5 + 2 + 1


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name.")
def test_a_video_whose_name_is_not_utf8_gets_its_evidence(judged, tmp_path):
    video = VideoFile(shutil.copy(judged.video.path, tmp_path / os.fsdecode(b"caf\xe9.mp4")))
    assert evidence_picture(replace(judged, video=video), judged.judgement.result).any()
