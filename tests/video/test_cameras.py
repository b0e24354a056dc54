"""Opening cameras. No USB camera is at hand, so a stand-in takes the driver's place."""

import errno
import os
import threading
from contextlib import nullcontext
from types import SimpleNamespace

import av
import pytest

from calibration.errors import SkyjudgeError
from tests.support.mjpeg_server import MjpegServer
from tests.support.videos import number_in, numbered_picture, write_video
from vision.video import address, cameras, drivers
from vision.video.address import parse_address


@pytest.fixture
def plugged_in(monkeypatch):
    """The devices that the driver lists, as (name, title). A test may change them."""
    found = [("0", "OBS Virtual Camera"), ("1", "Capture screen 0"), ("2", "Webcam")]

    def enumerate_devices(_):
        videos = [av.device.DeviceInfo(name, title, False, ["video"]) for name, title in found]
        return [*videos, av.device.DeviceInfo("0", "Microphone", False, ["audio"])]

    monkeypatch.setattr(av.device, "enumerate_input_devices", enumerate_devices)
    return found


def opened(camera):
    return camera.open(1, threading.Event())


def test_real_cameras_come_first_and_screens_and_microphones_not_at_all(plugged_in):
    assert [camera.source for camera in cameras.list_cameras()] == ["camera:Webcam", "camera:OBS Virtual Camera"]


def test_linux_metadata_nodes_are_left_out_and_twins_go_by_their_sockets(plugged_in, tmp_path, monkeypatch):
    monkeypatch.setattr(cameras, "_LINUX_NODES", tmp_path)
    plugged_in[:] = [(f"/dev/video{number}", "Webcam") for number in range(4)]
    for number in range(4):
        (tmp_path / f"video{number}").mkdir()
        (tmp_path / f"video{number}" / "index").write_text(f"{number % 2}\n")
        (tmp_path / f"video{number}" / "device").symlink_to(tmp_path / f"socket-{number // 2}")
    first, second = cameras.list_cameras()
    assert (first.device, second.device) == ("/dev/video0", "/dev/video2")
    del plugged_in[:2]
    assert cameras.find_camera(second.name).device == "/dev/video2"
    with pytest.raises(SkyjudgeError, match="not plugged in"):
        cameras.find_camera(first.name)


@pytest.mark.parametrize("source", ["camera:Webcam", "camera:0"])
def test_a_reconnection_never_lands_on_another_camera(plugged_in, monkeypatch, source):
    monkeypatch.setattr(address, "open_device", lambda device, _: device)
    camera = parse_address(source)
    assert opened(camera) == "2"
    plugged_in[:] = [("0", "Laptop")]
    with pytest.raises(SkyjudgeError, match="Webcam is not plugged in"):
        opened(camera)
    plugged_in.append(("1", "Webcam"))
    assert opened(camera) == "1"


def stand_in(options, fps):
    return SimpleNamespace(
        options=options, streams=SimpleNamespace(video=[SimpleNamespace(average_rate=fps)]), close=nullcontext
    )


@pytest.mark.parametrize("offered", ["30000/1001", "50", "25", "24", "120"])
def test_directshow_is_asked_for_the_very_rate_that_the_camera_offers(monkeypatch, offered):
    def driver(_device, container_options, **_):
        if container_options["framerate"] != offered:
            raise av.ArgumentError(errno.EINVAL, "Invalid argument")
        return stand_in(container_options, 30)

    monkeypatch.setattr(av, "open", driver)
    monkeypatch.setattr(drivers, "DRIVER", "dshow")
    assert drivers.open_device("camera", 1).options["video_size"] == "1920x1080"


def test_a_slow_mode_that_the_driver_substitutes_is_passed_over(monkeypatch):
    def driver(_device, container_options, **_):
        return stand_in(container_options, 5 if "1080" in container_options["video_size"] else 30)

    monkeypatch.setattr(av, "open", driver)
    assert drivers.open_device("camera", 1).options["video_size"] == "1280x720"


def test_a_driver_in_a_process_of_its_own_sends_frames_and_is_given_up_when_it_hangs(monkeypatch, tmp_path):
    for setting in ("DRIVER", "_KEPT_APART"):
        monkeypatch.setattr(drivers, setting, "yuv4mpegpipe")
    with drivers.open_device(str(write_video(tmp_path / "camera.y4m", 5, codec="rawvideo")), 60) as container:
        assert [number_in(frame.to_ndarray(format="bgr24")) for frame in container.decode()] == [0, 1, 2, 3, 4]
    monkeypatch.setattr(drivers, "_PROMPT_S", 0)
    os.mkfifo(tmp_path / "silent")
    with pytest.raises(SkyjudgeError, match="cannot be opened"), drivers.open_device(str(tmp_path / "silent"), 0.5):
        pass


def test_a_driver_that_does_not_wait_for_its_frames_is_asked_again_but_not_for_ever(monkeypatch):
    answers = [av.Packet(1), None, None, av.Packet(2), None, None, av.Packet(3), None, None, None]

    def demux(_track):
        while (packet := answers.pop(0)) is not None:
            yield packet
        raise av.BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")

    monkeypatch.setattr(drivers, "_MOST_POLLS", 3)
    packets = drivers.arriving_packets(SimpleNamespace(demux=demux), None)
    assert [next(packets).size for _ in range(3)] == [1, 2, 3]
    with pytest.raises(TimeoutError):
        next(packets)


def test_a_stream_is_not_sent_through_the_environments_proxy(monkeypatch):
    with MjpegServer([numbered_picture(0)]) as camera, MjpegServer([numbered_picture(1)]) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.delenv("no_proxy", raising=False)
        parse_address(camera.url).open(30, threading.Event()).close()
    assert (camera.connections, proxy.connections) == (1, 0)
