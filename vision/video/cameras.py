"""Cameras plugged into this machine, through FFmpeg's driver for its system."""

import struct
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import av
import av.device
from av.container import InputContainer

from calibration.errors import SkyjudgeError

_DRIVER = {"win32": "dshow", "darwin": "avfoundation"}.get(sys.platform, "v4l2")
# Over USB 2, uncompressed 1080p manages about 6 frames a second. macOS chooses the format itself.
_ASK_FOR_MJPEG = {"v4l2": {"input_format": "mjpeg"}, "dshow": {"vcodec": "mjpeg"}}.get(_DRIVER, {})
_MODES = [
    {**compression, "video_size": size, "framerate": fps}
    for compression, size, fps in product([_ASK_FOR_MJPEG, {}], ["1920x1080", "1280x720"], ["60", "30"])
]
_POLL_S, _MOST_POLLS = 0.002, 2500

_V4L2_SET_CONTROL = 0xC008561C
_V4L2_EXPOSURE_MAY_LOWER_FPS = 0x009A0903
_V4L2_AUTOFOCUS = 0x009A090C


@dataclass(frozen=True)
class CameraDevice:
    source: str
    """What `LiveSource` takes, such as "camera:0"."""
    name: str
    device: str
    """The driver's name for it."""


def list_cameras() -> list[CameraDevice]:
    try:
        found = av.device.enumerate_input_devices(_DRIVER)
    except (av.FFmpegError, ValueError):  # The system has no camera support at all.
        return []
    cameras = [device for device in found if "video" in device.media_types or not device.media_types]
    cameras = [device for device in cameras if not device.description.startswith("Capture screen")]  # macOS lists them.
    return [
        CameraDevice(f"camera:{number}", device.description or device.name, device.name)
        for number, device in enumerate(sorted(cameras, key=lambda device: (len(device.name), device.name)))
    ]


def open_camera(number: int, timeout_s: float) -> InputContainer:
    """Opens it in the best mode that it accepts. What then arrives is measured, since drivers substitute freely."""
    device = _device(number)
    target = f"video={device}" if _DRIVER == "dshow" else device
    for mode in _MODES:
        with suppress(av.FFmpegError):
            return av.open(target, format=_DRIVER, options=mode, timeout=timeout_s)
    return av.open(target, format=_DRIVER, timeout=timeout_s)


def arriving_packets(container: InputContainer, track: av.VideoStream) -> Iterator[av.Packet]:
    """The macOS driver does not wait for the next frame: it raises an error, which ends PyAV's iterator."""
    polls = 0
    while polls < _MOST_POLLS:
        try:
            for packet in container.demux(track):
                polls = 0
                if packet.size:
                    yield packet
            return
        except BlockingIOError:
            polls += 1
            time.sleep(_POLL_S)
    raise TimeoutError


def ask_permission(number: int, timeout_s: float) -> None:
    """macOS shows its prompt only to the main thread, so the first opening must happen there."""
    if sys.platform == "darwin":
        with suppress(av.FFmpegError, SkyjudgeError):
            open_camera(number, timeout_s).close()


def hold_controls(number: int, held: bool) -> None:
    """Stops a hand from pulling the focus, and dim light from lowering the frame rate. Only Linux lets us."""
    if sys.platform != "linux":
        return
    import fcntl

    with suppress(OSError, SkyjudgeError), Path(_device(number)).open("r+b", buffering=0) as device:
        for control, value in ((_V4L2_AUTOFOCUS, not held), (_V4L2_EXPOSURE_MAY_LOWER_FPS, False)):
            with suppress(OSError):  # This camera lacks the control.
                fcntl.ioctl(device, _V4L2_SET_CONTROL, struct.pack("Ii", control, value))


def _device(number: int) -> str:
    cameras = list_cameras()
    if number >= len(cameras):
        raise SkyjudgeError(f"Camera {number} is not plugged in.")
    return cameras[number].device
