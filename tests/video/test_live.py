import gc
import subprocess
import sys
import time
import tracemalloc
import zlib
from itertools import pairwise

import av
import pytest

from calibration.errors import SkyjudgeError
from tests.support.mjpeg_server import MjpegServer
from tests.support.rtsp_server import RtspServer
from tests.support.videos import number_in, numbered_picture, write_video
from vision.video import connection, recording
from vision.video.address import parse_address
from vision.video.cameras import list_cameras
from vision.video.file import VideoFile
from vision.video.live import LiveSource, State

PATIENCE_S = 30


@pytest.fixture
def camera():
    with MjpegServer([numbered_picture(number) for number in range(100)], fps=60) as server:
        yield server


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def wait_for_state(source, state):
    wait_until(lambda: source.status.state is state)


def read(source, count):
    return [source.read(PATIENCE_S) for _ in range(count)]


def drain(source):
    frames = []
    while source.status.behind:
        frames += filter(None, [source.read(0.1)])
    return frames + list(iter(lambda: source.read(0.1), None))


def assert_recorded(frames, recorded):
    """The file has these very frames, under the numbers and times that they had live."""
    video = VideoFile(recorded.path)
    stored = {frame.index: (frame.time_s, zlib.crc32(frame.picture)) for frame in video.frames()}
    assert list(stored) == list(range(video.frame_count))
    for frame in frames:
        time_s, checksum = stored[frame.index - recorded.first_index]
        assert checksum == zlib.crc32(frame.picture)
        assert recorded.start_s + time_s == pytest.approx(frame.time_s, abs=1e-4)


def test_a_stream_stalls_drops_and_comes_back(camera, tmp_path):
    with LiveSource(camera.url, timeout_s=20) as source:
        seen = read(source, 5)
        recorded = source.record(tmp_path / "play.mp4", seen[0].time_s)
        for fault, state in ((camera.stall, State.STALLED), (camera.drop, State.LOST)):
            fault()
            wait_for_state(source, state)
            assert source.status.detail
            seen += drain(source)
            camera.resume()
            seen += read(source, 5)
            assert seen[-5].after_gap
            assert source.status.size == (160, 96)
        recorded.stop()

    assert camera.connections >= 2
    assert sorted({frame.index for frame in seen}) == [frame.index for frame in seen]
    assert_recorded(seen, recorded)


def test_a_silent_camera_does_not_hang_the_opening(camera):
    camera.stall()
    with LiveSource(camera.url, timeout_s=0.5) as source:
        wait_for_state(source, State.LOST)
        camera.resume()
        assert source.read(PATIENCE_S) is not None


def test_a_long_stall_is_cured_by_reconnecting(camera):
    with LiveSource(camera.url, timeout_s=0.7) as source:
        read(source, 1)
        camera.stall()
        wait_until(lambda: camera.connections > 1)


def test_a_frozen_feed_is_withheld_until_it_moves(camera):
    with LiveSource(camera.url) as source:
        read(source, 1)
        camera.freeze()
        wait_until(lambda: source.read(0) is None and source.status.state is State.FROZEN)
        drain(source)
        assert source.read(0.2) is None
        camera.resume()
        assert source.read(PATIENCE_S).after_gap


def test_a_still_field_is_not_frozen():
    def still_field(number):
        picture = numbered_picture(number // 10)  # An encoder repeats a still scene between key frames.
        picture[-24:] = 0
        return picture

    with RtspServer(still_field) as server, LiveSource(server.url) as source:
        while source.read(PATIENCE_S).time_s < 2:
            assert source.status.state is not State.FROZEN


def test_a_slow_reader_misses_no_frame_and_can_record_from_where_he_is(camera, tmp_path):
    with LiveSource(camera.url, preroll_s=0.1) as source:
        seen = read(source, 1)
        wait_until(lambda: source.status.behind >= 40)
        recorded = source.record(tmp_path / "play.mp4", seen[0].time_s)
        seen += read(source, 40)
        recorded.stop()
        assert source.status.dropped == 0
    first = number_in(seen[0].picture)
    assert [number_in(frame.picture) for frame in seen] == [(first + step) % 100 for step in range(41)]
    assert_recorded(seen[5:], recorded)


def test_a_reader_who_is_too_far_behind_jumps_ahead_and_is_told(camera):
    with LiveSource(camera.url, most_behind_s=0.3) as source:
        seen = read(source, 1)
        wait_until(lambda: source.status.dropped >= 10)
        seen += read(source, 6)
    jumps = [(before, after) for before, after in pairwise(seen) if after.index > before.index + 1]
    assert jumps
    for before, after in jumps:
        assert after.after_gap
        assert (number_in(after.picture) - number_in(before.picture)) % 100 == (after.index - before.index) % 100


def test_a_camera_is_waited_for_until_its_key_frame():
    with RtspServer(numbered_picture, first_key=170) as server, LiveSource(server.url, timeout_s=2) as source:
        assert number_in(source.read(4 * PATIENCE_S).picture) == 171


def test_boundaries_need_no_dashes():
    pictures = [numbered_picture(number) for number in range(100)]
    with MjpegServer(pictures, boundary=b"frame") as server, LiveSource(server.url) as source:
        numbers = [number_in(frame.picture) for frame in read(source, 30)[-5:]]
    assert numbers == [(numbers[0] + step) % 100 for step in range(5)]


def test_a_stream_that_changes_size_comes_back_at_that_size(camera):
    with LiveSource(camera.url) as source:
        read(source, 2)
        camera.show([numbered_picture(number, (120, 160)) for number in range(10)])
        while (frame := source.read(PATIENCE_S)).size != (120, 160):
            assert frame.size == (160, 96)
    assert frame.after_gap
    assert number_in(frame.picture) < 10


def test_an_rtsp_camera_is_seen_and_recorded(tmp_path):
    with RtspServer(numbered_picture) as server, LiveSource(server.url) as source:
        seen = read(source, 15)
        recorded = source.record(tmp_path / "play.mp4", seen[-3].time_s)
        seen += read(source, 5)
        assert source.status.fps == pytest.approx(30, abs=2)
    assert_recorded(seen[-8:], recorded)


def turned(track):
    track.set_display_rotation(90)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("b-frames.mp4", {"options": {"g": "12"}, "prepare": turned}),
        ("open-gop.mkv", {"options": {"x264-params": "open-gop=1:keyint=12:scenecut=0:b-adapt=0"}}),
        ("b-frames.avi", {}),
        ("webcam.avi", {"codec": "mjpeg", "pix_fmt": "yuvj422p"}),
        ("uncompressed.nut", {"codec": "rawvideo", "pix_fmt": "yuyv422"}),
    ],
)
def test_a_recording_started_in_the_past_has_the_frames_seen_live(tmp_path, name, form):
    path = write_video(tmp_path / name, 50, **form)
    with LiveSource(path, speed=5) as source:
        seen = read(source, 1)
        while source.status.state is not State.ENDED:
            seen += filter(None, [source.read(0.05)])
        seen += drain(source)
        recorded = source.record(tmp_path / "play.mp4", seen[-1].time_s - 0.6)
    assert seen[-1].index == 49
    assert 20 <= recorded.first_index <= 34
    assert recorded.problem is None
    assert_recorded([frame for frame in seen if frame.index >= recorded.first_index], recorded)
    assert seen[-1].size == VideoFile(path).size


@pytest.mark.parametrize(
    ("name", "form", "most_kept"),
    [("b-frames.mp4", {}, 25), ("webcam.avi", {"codec": "mjpeg", "pix_fmt": "yuvj422p"}, 22)],
)
def test_a_recording_that_is_cut_keeps_its_first_frames_whole(tmp_path, name, form, most_kept):
    with LiveSource(write_video(tmp_path / name, 50, **form), speed=5) as source:
        wait_until(lambda: source.status.captured == 50)
        recorded = source.record(tmp_path / "play.mp4", 0)
        kept = recorded.cut(22)
    video = VideoFile(recorded.path)
    assert 22 <= kept <= most_kept
    assert [number_in(frame.picture) for frame in video.frames()] == list(range(kept))
    assert not video.incomplete


def test_a_file_plays_no_faster_than_real_time_and_loops(tmp_path):
    started_s = time.monotonic()
    with LiveSource(write_video(tmp_path / "short.mp4", 10), loop=True) as source:
        seen = read(source, 22)
    assert time.monotonic() - started_s > 0.6
    assert all(number_in(frame.picture) == frame.index % 10 for frame in seen)
    assert any(frame.after_gap for frame in seen)


def test_a_recording_survives_a_kill(tmp_path):
    source, path = write_video(tmp_path / "source.mp4", 50), tmp_path / "play.mp4"
    script = f"""
import pathlib, time
from vision.video.live import LiveSource
with LiveSource(pathlib.Path({str(source)!r}), loop=True, speed=4) as source:
    source.read(60)
    source.record(pathlib.Path({str(path)!r}), 0)
    time.sleep(120)
"""
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        try:
            wait_until(lambda: path.exists() and path.stat().st_size > 3 * source.stat().st_size)
        finally:
            process.kill()
    numbers = [number_in(frame.picture) for frame in VideoFile(path).frames()]
    assert numbers[:30] == list(range(30))


def test_a_full_disk_stops_the_recording_and_not_the_pictures(camera, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "RESERVED_DISK_BYTES", 2**70)
    with LiveSource(camera.url) as source:
        full = source.record(tmp_path / "play.mp4", source.read(PATIENCE_S).time_s)
        nowhere = source.record(tmp_path / "missing" / "play.mp4", 0)
        wait_until(lambda: full.problem and nowhere.problem)
        assert all(read(source, 10))
    assert "full" in full.problem


def test_a_recording_is_read_while_it_grows(camera, tmp_path):
    with LiveSource(camera.url) as source:
        recorded = source.record(tmp_path / "play.mp4", source.read(PATIENCE_S).time_s)
        wait_until(lambda: recorded.path.exists() and recorded.path.stat().st_size > 30_000)
        assert VideoFile(recorded.path).frame_count > 2
    assert_recorded([], recorded)


def test_a_sleeping_laptop_leaves_a_gap(camera, monkeypatch):
    with LiveSource(camera.url) as source:
        read(source, 2)
        an_hour_on = type("Clock", (), {**vars(time), "time": lambda: time.time() + 3600})
        monkeypatch.setattr(connection, "time", an_hour_on)
        wait_until(lambda: camera.connections > 1)
        wait_until(lambda: source.read(PATIENCE_S).after_gap)


@pytest.mark.parametrize(("password", "typed"), [("s3cret#/?@ 1%", "s3cret#/?@ 1%"), ("s3cret#", "s3cret%23")])
def test_a_password_opens_the_camera_as_typed_and_is_never_shown(capfd, caplog, password, typed):
    with MjpegServer([numbered_picture(0), numbered_picture(1)], login=f"admin:{password}") as server:
        with LiveSource(server.url.replace("//", f"//admin:{typed}@")) as source:
            assert source.read(PATIENCE_S) is not None
        with LiveSource(server.url.replace("//", "//admin:s3cretless@")) as source:
            wait_for_state(source, State.LOST)
            assert "password" in source.status.detail
    assert "s3cret" not in f"{source.label} {source.status} {vars(source)} {capfd.readouterr()} {caplog.text}"
    assert av.logging.get_level() is None


@pytest.mark.parametrize(
    "rest",
    ["u:s3cret@cam.invalid:554/a", "u:a@s3cret@cam.invalid", "u:s3cret/x@cam.invalid", "cam.invalid/v?pwd=a@s3cret"]
    + ["cam.invalid/user=u&password=s3cret", "u:s3cret"],
)
def test_no_label_or_refusal_repeats_a_password(rest):
    address = parse_address(f"rtsp://{rest}")  # Parsed, never opened.
    assert "s3cret" not in address.label + repr(address)
    for mistyped in (f"rstp://{rest}", f"rtsp:/{rest}"):
        with pytest.raises(SkyjudgeError) as refusal:
            parse_address(mistyped)
        assert "s3cret" not in str(refusal.value)


def test_a_camera_that_is_not_plugged_in_is_waited_for():
    with LiveSource(f"camera:{len(list_cameras())}") as source:
        wait_for_state(source, State.LOST)
        assert "not plugged in" in source.status.detail
        with pytest.raises(SkyjudgeError, match="nothing to record"):
            source.record(None, 0)


def test_memory_levels_off_once_the_replay_buffer_is_full(tmp_path):
    path = write_video(tmp_path / "webcam.avi", 50, codec="mjpeg", pix_fmt="yuvj422p")
    held_bytes = []
    tracemalloc.start()
    try:
        with LiveSource(path, loop=True, speed=40, preroll_s=2, most_behind_s=2) as source:
            for count in (150, 1150):
                wait_until(lambda count=count: source.status.captured > count)
                gc.collect()
                held_bytes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held_bytes[1] - held_bytes[0] < 5 * path.stat().st_size  # Twenty times the file has gone by.
