"""Streams from programs that real cameras and hubs run: mediamtx for RTSP, and FFmpeg for MJPEG."""

import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests.support.videos import number_in, numbered_picture, write_video
from vision.video.file import VideoFile
from vision.video.live import LiveSource

PATIENCE_S = 90
FRAMES = 1000
PASSWORD = "p#ss@1"
MEDIAMTX = """
logLevel: error
rtspAddress: 127.0.0.1:{port}
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: any, permissions: [{{action: publish}}]}}
  - {{user: referee, pass: "{password}", permissions: [{{action: read}}]}}
paths: {{table: }}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(*command):
    with subprocess.Popen([str(part) for part in command], stdin=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def ffmpeg(clip, fps, *output):
    paced = ["-vf", f"settb=1/{fps},setpts=N,realtime", "-r", fps, "-vsync", "passthrough"]
    return running("ffmpeg", "-v", "error", "-i", clip, *paced, "-threads", 1, *output)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    pictures = [numbered_picture(number, (320, 192)) for number in range(FRAMES)]
    return write_video(
        tmp_path_factory.mktemp("clip") / "clip.h264", pictures, options={"bf": "0", "preset": "ultrafast"}
    )


@pytest.fixture(scope="module")
def mediamtx(tmp_path_factory):
    port, settings = free_port(), tmp_path_factory.mktemp("mediamtx") / "mediamtx.yml"
    settings.write_text(MEDIAMTX.format(port=port, password=PASSWORD))
    with running("mediamtx", settings) as process:
        while True:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            assert process.poll() is None
            time.sleep(0.1)
        yield f"127.0.0.1:{port}/table"


def assert_every_frame_arrives(address, fps, folder):
    with LiveSource(address) as source:
        first = source.read(PATIENCE_S)
        recording = source.record(folder / "play.mp4", first.time_s)
        frames = [first, *(source.read(PATIENCE_S) for _ in range(3 * fps))]
        status = source.status
    start = number_in(first.picture)
    assert [number_in(frame.picture) for frame in frames] == list(range(start, start + len(frames)))
    assert (status.dropped, any(frame.after_gap for frame in frames)) == (0, False)
    assert status.fps == pytest.approx(fps, rel=0.1)
    recorded = [number_in(frame.picture) for frame in VideoFile(recording.path).frames()]
    assert recorded[: len(frames)] == list(range(start, start + len(frames)))


@pytest.mark.parametrize(("fps", "key_every_s"), [(25, 1), (30, 1), (50, 1), (25, 20)])
def test_rtsp_from_mediamtx_with_a_password_as_typed(mediamtx, clip, tmp_path, fps, key_every_s):
    encoding = ["-c:v", "libx264", "-preset", "ultrafast", "-tune", "zerolatency", "-g", fps * key_every_s]
    with ffmpeg(clip, fps, *encoding, "-sc_threshold", 0, "-f", "rtsp", "-rtsp_transport", "tcp", f"rtsp://{mediamtx}"):
        time.sleep(2 if key_every_s > 1 else 0)  # So that the first key frame is missed.
        assert_every_frame_arrives(f"rtsp://referee:{PASSWORD}@{mediamtx}", fps, tmp_path)


@pytest.mark.parametrize("fps", [25, 30, 50])
def test_mjpeg_from_ffmpeg(clip, tmp_path, fps):
    address = f"http://127.0.0.1:{free_port()}/video"
    with ffmpeg(clip, fps, "-q:v", 3, "-f", "mpjpeg", "-listen", 1, address):
        assert_every_frame_arrives(address, fps, tmp_path)
