"""Where live pictures come from. An address may hold a password, so only its label is ever shown."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import av
from av.container import InputContainer

from calibration.errors import SkyjudgeError
from vision.video.cameras import open_camera
from vision.video.file import VideoFile
from vision.video.opening import DECODER_OPTIONS, open_file

_SCHEMES = ("rtsp", "rtsps", "http", "https")
_STREAM_OPTIONS = {
    "format_whitelist": "rtsp,mpjpeg,mjpeg,jpeg_pipe,mpegts,flv,h264",
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp",
    "rtsp_transport": "tcp",  # Over UDP a lost packet smears the picture until the next key frame.
    "http_proxy": "",  # A camera is on this network. A proxy named in the environment would be sent its password.
    "allowed_media_types": "video",
    "fpsprobesize": "0",
    **DECODER_OPTIONS,
}


@dataclass(frozen=True)
class CameraAddress:
    number: int

    @property
    def label(self) -> str:
        return f"Camera {self.number}"

    def open(self, timeout_s: float) -> InputContainer:
        return open_camera(self.number, timeout_s)


@dataclass(frozen=True)
class StreamAddress:
    url: str = field(repr=False)

    @property
    def label(self) -> str:
        """The scheme and host alone: cameras take passwords in the path and the query too."""
        scheme, _, rest = self.url.partition("://")
        login, _, place = rest.rpartition("@")
        host = re.match(r"([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?(?=$|[/?#])", place)
        if host is None or re.search("[/?#]", login):  # No telling where the password ends.
            return f"{scheme} camera"
        return f"{scheme}://{host[0]}"

    def open(self, timeout_s: float) -> InputContainer:
        return av.open(self.url, options=_STREAM_OPTIONS, timeout=timeout_s, metadata_errors="replace")


@dataclass(frozen=True)
class FileAddress:
    path: Path

    @property
    def label(self) -> str:
        return self.path.name

    def open(self, timeout_s: float) -> InputContainer:
        return open_file(self.path)


Address = CameraAddress | StreamAddress | FileAddress


def parse_address(source: str | Path) -> Address:
    if isinstance(source, str):
        source = source.strip()
        if camera := re.fullmatch(r"(?:camera:)?([0-9]{1,3})", source):
            return CameraAddress(int(camera[1]))
        scheme, separator, rest = source.partition("://")
        if separator and scheme.lower() in _SCHEMES:
            return StreamAddress(f"{scheme.lower()}://{rest}")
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
