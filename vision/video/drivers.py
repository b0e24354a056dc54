"""FFmpeg's camera drivers: Video4Linux, DirectShow and AVFoundation.

AVFoundation shows its permission prompt only to a main thread, waits for ever for a first frame, and never notices a
camera that is plugged in later. So it runs in a process of its own, which is this module.
"""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from fractions import Fraction
from itertools import product

import av
import av.device
from av.container import InputContainer

from calibration.errors import SkyjudgeError

DRIVER = {"win32": "dshow", "darwin": "avfoundation"}.get(sys.platform, "v4l2")
_KEPT_APART = "avfoundation"
_SIZES = ("1920x1080", "1280x720")
# DirectShow and AVFoundation take a rate only if the camera names that very one.
_RATES = ("60", "60000/1001", "50", "30", "30000/1001", "25", "24", "120")
_SLOWEST_FPS = 23
_PROMPT_S = 30.0
"""Time for somebody to answer the permission prompt."""
_POLL_S, _MOST_POLLS = 0.002, 2500


def devices() -> list[tuple[str, str]]:
    """Each video device: what it is opened by, and its title."""
    if DRIVER != _KEPT_APART:
        return _devices(DRIVER)
    try:
        listing = subprocess.run(_command(DRIVER), capture_output=True, timeout=_PROMPT_S, check=True).stdout
    except subprocess.SubprocessError:
        return []
    return [(device, title) for device, title in json.loads(listing)]


def open_device(device: str, timeout_s: float) -> AbstractContextManager[InputContainer]:
    if DRIVER == _KEPT_APART:
        return _opened_apart(DRIVER, device, timeout_s)
    return _in_best_mode(DRIVER, device, timeout_s)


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


def _devices(driver: str) -> list[tuple[str, str]]:
    try:
        found = av.device.enumerate_input_devices(driver)
    except (av.FFmpegError, ValueError):  # The system has no camera support at all.
        return []
    return [(one.name, one.description or one.name) for one in found if "video" in (one.media_types or ["video"])]


def _in_best_mode(driver: str, device: str, timeout_s: float) -> InputContainer:
    """Over USB 2, uncompressed 1080p manages about 6 frames a second, and Video4Linux substitutes that silently."""
    target = f"video={device}" if driver == "dshow" else device
    for mode in _modes(driver):
        with suppress(av.FFmpegError):
            # As plain options they would reach the decoder too, which would then expect the size that was asked for.
            container = av.open(target, format=driver, container_options=mode, timeout=timeout_s)
            if (container.streams.video[0].average_rate or _SLOWEST_FPS) >= _SLOWEST_FPS:
                return container
            container.close()
    return av.open(target, format=driver, timeout=timeout_s)


def _modes(driver: str) -> list[dict[str, str]]:
    if driver == "v4l2":
        formats = [{"input_format": "mjpeg"}, {}]
        return [{**one, "video_size": size, "framerate": "60"} for one, size in product(formats, _SIZES)]
    # DirectShow takes no codec as an option, but only a compressed mode offers these rates at these sizes.
    # Its buffer of 3 MB would drop every uncompressed frame of 1080p.
    buffer = {"rtbufsize": "128M"} if driver == "dshow" else {}
    return [{**buffer, "video_size": size, "framerate": rate} for size, rate in product(_SIZES, _RATES)]


@contextmanager
def _opened_apart(driver: str, device: str, timeout_s: float) -> Iterator[InputContainer]:
    with subprocess.Popen(
        _command(driver, device), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
    ) as child:
        limit = threading.Timer(timeout_s + _PROMPT_S, child.kill)
        limit.daemon = True
        limit.start()
        try:
            try:
                container = av.open(child.stdout, "r", format="nut", options={"fpsprobesize": "0"}, buffer_size=2**20)
            except av.FFmpegError:
                advice = "Allow Terminal to use it, under Privacy & Security in System Settings."
                raise SkyjudgeError(f"The camera cannot be opened. {advice}") from None
            finally:
                limit.cancel()
            with container:
                yield container
        finally:
            child.kill()


def _command(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "vision.video.drivers", *arguments]


def _serve_parent(driver: str, device: str | None = None) -> None:
    """Lists the devices on stdout, or copies one's frames there until the parent goes."""
    if device is None:
        print(json.dumps(_devices(driver)))
        return
    with (
        _in_best_mode(driver, device, _PROMPT_S) as camera,
        av.open("pipe:1", "w", format="nut", options={"flush_packets": "1"}) as pipe,
    ):
        track = camera.streams.video[0]
        # The raw encoder is what writes the pixel format into the stream.
        copy = pipe.add_stream("rawvideo", track.average_rate)
        copy.width, copy.height, copy.pix_fmt = track.width, track.height, track.pix_fmt
        copy.codec_context.time_base = track.time_base or Fraction(1, av.time_base)
        for packet in arriving_packets(camera, track):
            for frame in packet.decode():
                pipe.mux(copy.encode(frame))


if __name__ == "__main__":
    _serve_parent(*sys.argv[1:])
