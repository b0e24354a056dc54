"""A phone's video, as pieces that are late, doubled or lost on the way."""

import struct

import av
import pytest

from tests.support.videos import number_in, write_video
from vision.video.file import VideoFile
from vision.video.live import LiveSource, State
from vision.video.relay import Relay, TakeOver, TakeReplaced

PATIENCE_S = 30
TIMES_MS = [33 * number + 7 * (number % 3) for number in range(60)]


@pytest.fixture
def frames(tmp_path):
    """As the phone's page sends them: IVF, with its header on the first."""
    with av.open(write_video(tmp_path / "take.h264", 60, options={"bf": "0", "g": "30"})) as container:
        packets = [bytes(packet) for packet in container.demux() if packet.size]
    pieces = [struct.pack("<IQ", len(data), 1000 * ms) + data for data, ms in zip(packets, TIMES_MS, strict=True)]
    pieces[0] = struct.pack("<4sHH4sHHII8x", b"DKIF", 0, 32, b"H264", 160, 96, 10**6, 1) + pieces[0]
    return pieces


def test_a_break_loses_no_frame_and_no_capture_time(frames, tmp_path):
    relay, stream, half = Relay(), b"".join(frames), len(b"".join(frames[:30]))
    with LiveSource(relay, timeout_s=0.2) as source:
        assert "Scan the code" in source.status.detail
        assert relay.receive("take", 0, stream[:half]) == half
        seen = [source.read(PATIENCE_S) for _ in range(30)]
        recorded = source.record(tmp_path / "play.mp4", 0)
        while source.status.state is not State.STALLED:
            assert source.read(0.1) is None
        assert relay.receive("take", half - 100, stream[half - 100 :]) == len(stream)  # Its answer had been lost.
        seen += [source.read(PATIENCE_S) for _ in range(30)]
    assert [number_in(frame.picture) for frame in seen] == list(range(60))
    assert not any(frame.after_gap for frame in seen)
    assert [1000 * (frame.time_s - seen[0].time_s) for frame in seen] == pytest.approx(TIMES_MS, abs=0.1)
    assert 1000 * VideoFile(recorded.path).times_s == pytest.approx(TIMES_MS, abs=0.1)


def test_a_second_phone_takes_over_and_the_first_is_told(frames):
    relay, stream = Relay(), b"".join(frames)
    with LiveSource(relay) as source:
        relay.receive("first", 0, stream)
        assert all(source.read(PATIENCE_S) for _ in range(60))
        relay.receive("second", 0, stream)
        assert source.read(PATIENCE_S).after_gap
        with pytest.raises(TakeReplaced):
            relay.receive("first", len(stream), b"more")
    with pytest.raises(TakeOver):
        relay.receive("second", len(stream), b"more")
    with pytest.raises(TakeOver):
        Relay().receive("second", len(stream), b"more")
