"""Opening cameras. No USB camera is at hand, so a stand-in takes the driver's place."""

import errno
from types import SimpleNamespace

import av
import pytest

from tests.support.mjpeg_server import MjpegServer
from tests.support.videos import numbered_picture
from vision.video import cameras
from vision.video.address import parse_address


@pytest.fixture
def plugged_in(monkeypatch):
    found = [("1", "Capture screen 0", "video"), ("0", "Webcam", "video"), ("0", "Microphone", "audio")]
    devices = [av.device.DeviceInfo(name, description, False, [kind]) for name, description, kind in found]
    monkeypatch.setattr(av.device, "enumerate_input_devices", lambda _: devices)


def test_screens_and_microphones_are_no_cameras(plugged_in):
    assert [(camera.source, camera.name) for camera in cameras.list_cameras()] == [("camera:0", "Webcam")]


def test_a_camera_is_opened_in_the_best_mode_that_it_accepts(plugged_in, monkeypatch):
    def driver(_device, options, **_):
        if options["framerate"] == "60":
            raise av.ArgumentError(errno.EINVAL, "Invalid argument")
        return options

    monkeypatch.setattr(av, "open", driver)
    assert cameras.open_camera(0, 1) == {**cameras._ASK_FOR_MJPEG, "video_size": "1920x1080", "framerate": "30"}


def test_a_driver_that_does_not_wait_for_its_frames_is_asked_again_but_not_for_ever(monkeypatch):
    answers = [av.Packet(1), None, None, av.Packet(2), None, None, av.Packet(3), None, None, None]

    def demux(_track):
        while (packet := answers.pop(0)) is not None:
            yield packet
        raise av.BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")

    monkeypatch.setattr(cameras, "_MOST_POLLS", 3)
    packets = cameras.arriving_packets(SimpleNamespace(demux=demux), None)
    assert [next(packets).size for _ in range(3)] == [1, 2, 3]
    with pytest.raises(TimeoutError):
        next(packets)


def test_a_stream_is_not_sent_through_the_environments_proxy(monkeypatch):
    with MjpegServer([numbered_picture(0)]) as camera, MjpegServer([numbered_picture(1)]) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.delenv("no_proxy", raising=False)
        parse_address(camera.url).open(30).close()
    assert (camera.connections, proxy.connections) == (1, 0)
