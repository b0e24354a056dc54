"""Where live pictures come from. An address may hold a password, so only its label is ever shown."""

import math
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import av
from av.container import InputContainer

from calibration.errors import SkyjudgeError
from vision.video.cameras import CameraDevice, find_camera, hold_controls
from vision.video.drivers import open_device
from vision.video.file import VideoFile
from vision.video.opening import DECODER_OPTIONS, open_file
from vision.video.relay import PHONE, Relay, Take

KEY_FRAME_WAIT_S = 30
"""Nothing can be shown before a key frame, and some network cameras send one only every 20 s."""

_SCHEMES = ("rtsp", "rtsps", "http", "https")
_STREAM_OPTIONS = {
    "format_whitelist": "rtsp,mpjpeg,mjpeg,jpeg_pipe,mpegts,flv,h264",
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp",
    "rtsp_transport": "tcp",  # Over UDP a lost packet smears the picture until the next key frame.
    "http_proxy": "",  # A camera is on this network. A proxy named in the environment would be sent its password.
    "allowed_media_types": "video",
    "fpsprobesize": "0",
    "analyzeduration": str(KEY_FRAME_WAIT_S * 10**6),
    "probesize": "64M",
    **DECODER_OPTIONS,
}
_PHONE_OPTIONS = {
    "format_whitelist": "ivf,matroska,mov",
    "protocol_whitelist": "none",
    "fpsprobesize": "0",
    **DECODER_OPTIONS,
}
_HOST = r"(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?"
# The login runs to the last @ that a host follows, unless the address starts with a host or a query comes first.
_LOGIN = re.compile(rf"(?!{_HOST}[/?])((?:(?!\?\w+=).)*)@(?={_HOST}(?:$|[/?]))")


class Address(ABC):
    label: str
    name: str
    """What chooses it from a list. It never holds a path or a password."""
    waiting = "Waiting for the first picture."
    stalled = "The picture has stopped."
    ended = "The camera closed the connection."
    opening_s = 0.0
    """How long the first picture may take, beyond the usual patience."""
    silence_s = 0.0
    """How long it may send nothing and still be waited for, beyond the usual patience."""

    @abstractmethod
    def open(self, timeout_s: float, closed: threading.Event) -> AbstractContextManager[InputContainer]: ...

    def hold_controls(self, held: bool) -> None:  # noqa: B027 (most have none)
        """Locks or frees the focus."""

    def interrupt(self) -> None:  # noqa: B027 (most time out by themselves)
        """Ends a read that would wait for ever."""


class CameraAddress(Address):
    opening_s = 40.0
    """Each mode is tried in turn, and macOS asks for permission."""

    def __init__(self, name: str) -> None:
        self.label = f"Camera {name}" if name.isdecimal() else name
        self.name, self._wanted = f"camera:{name}", name
        self._camera: CameraDevice | None = None

    def open(self, timeout_s: float, closed: threading.Event) -> AbstractContextManager[InputContainer]:
        self._camera = find_camera(self._wanted)
        self._wanted = self._camera.name  # Its place in the list may be another camera's by the next time.
        self.hold_controls(False)
        return open_device(self._camera.device, timeout_s)

    def hold_controls(self, held: bool) -> None:
        if self._camera:
            hold_controls(self._camera, held)


class StreamAddress(Address):
    name = "address"
    waiting = "Waiting for the first picture. Some network cameras take 20 seconds."
    opening_s = KEY_FRAME_WAIT_S

    def __init__(self, scheme: str, rest: str) -> None:
        login = _LOGIN.match(rest)
        place = rest[login.end() :] if login else rest
        # What is already written as %23 stays as it is.
        self._url = f"{scheme}://{quote(login[1], safe=':%')}@{place}" if login else f"{scheme}://{place}"
        # The scheme and host alone: cameras take passwords in the path and the query too.
        host = re.match(rf"{_HOST}(?=$|[/?#])", place)
        self.label = f"{scheme}://{host[0]}" if host and "@" not in place else f"{scheme} camera"

    def open(self, timeout_s: float, closed: threading.Event) -> InputContainer:
        try:
            return self._open(None, timeout_s)
        except av.InvalidDataError:
            # FFmpeg wants two dashes before each boundary. Taken for bare JPEGs, the stream needs no boundaries.
            if self._url.startswith("http"):
                with suppress(av.FFmpegError):
                    container = self._open("mjpeg", timeout_s)
                    if container.streams.video[0].width:
                        return container
                    container.close()
            raise

    def _open(self, container_format: str | None, timeout_s: float) -> InputContainer:
        """The socket's own timeout notices silence, while a camera that is sending has time for its key frame."""
        options = {**_STREAM_OPTIONS, "timeout": str(round(timeout_s * 10**6))}
        limits_s = (timeout_s + KEY_FRAME_WAIT_S, timeout_s)
        return av.open(self._url, "r", container_format, options, timeout=limits_s, metadata_errors="replace")


class PhoneAddress(Address):
    label, name = "Phone", PHONE
    waiting = "Waiting for the phone. Scan the code under Camera and board."
    stalled = "The phone is out of reach or asleep. It keeps what it films, and sends that when it is back."
    ended = "The phone is starting again."
    opening_s = silence_s = math.inf

    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        self._take: Take | None = None

    @contextmanager
    def open(self, timeout_s: float, closed: threading.Event) -> Iterator[InputContainer]:
        take = None
        while take is None and not closed.is_set():
            take = self._take = self._relay.claim(0.1)
        if take is None:
            raise SkyjudgeError(self.waiting)
        try:
            with av.open(take, "r", options=_PHONE_OPTIONS, metadata_errors="replace") as container:
                yield container
        finally:
            take.end()

    def interrupt(self) -> None:
        if self._take:
            self._take.end()


class FileAddress(Address):
    name = "file"
    opening_s = silence_s = math.inf

    def __init__(self, path: Path) -> None:
        self.label = path.name
        self._path = path

    def open(self, timeout_s: float, closed: threading.Event) -> InputContainer:
        return open_file(self._path)


def parse_address(source: str | Path | Relay) -> Address:
    if isinstance(source, Relay):
        return PhoneAddress(source)
    if isinstance(source, str):
        source = source.strip()
        if camera := re.fullmatch(r"camera:(.+)|([0-9]{1,3})", source):
            return CameraAddress(camera[1] or camera[2])
        scheme, separator, rest = source.partition("://")
        if separator and scheme.lower() in _SCHEMES:
            return StreamAddress(scheme.lower(), rest)
        # A mistyped address must not be repeated in a message about a missing file.
        if separator or (re.search(r"(?i)^(rtsps?|https?):|:.*@|\?.*=", source) and not Path(source).exists()):
            raise SkyjudgeError("A camera's address starts with rtsp://, rtsps://, http:// or https://.")
    return FileAddress(VideoFile(source).path)


def explain(error: Exception) -> str:
    """Why a source failed. FFmpeg's own message quotes the address, password and all."""
    match error:
        case SkyjudgeError():
            return str(error)
        case av.HTTPUnauthorizedError() | av.HTTPForbiddenError():
            return "The camera refused the user name or password."
        case av.ExitError() | TimeoutError():
            return "The camera does not answer."
        case av.InvalidDataError():
            return "What this address sends is not video."
        case av.FFmpegError() | OSError():
            return f"The camera cannot be read: {error.strerror}."
    return f"The camera cannot be read: {type(error).__name__}."
