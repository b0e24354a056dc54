"""Opening a file with FFmpeg, and saying plainly why it cannot be opened."""

from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from calibration.errors import SkyjudgeError
from vision.video.converter import MAX_MEGAPIXELS, check_size
from vision.video.stills import needs_rewriting, rewritten

_VIDEO_FORMATS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,nut,h264,hevc,mjpeg,mpjpeg,gif,yuv4mpegpipe"
_PICTURE_FORMATS = "image2,jpeg_pipe,png_pipe,bmp_pipe,tiff_pipe,webp_pipe"
DECODER_OPTIONS = {"max_pixels": str(MAX_MEGAPIXELS * 10**6)}
# Playlists are left out: they could make FFmpeg open other files, or the network.
_OPTIONS = {
    "format_whitelist": f"{_VIDEO_FORMATS},{_PICTURE_FORMATS}",
    "protocol_whitelist": "file",
    "pattern_type": "none",
    **DECODER_OPTIONS,
}


def open_file(path: Path) -> InputContainer:
    if not path.exists():
        raise SkyjudgeError(f"{path}: there is no such file.")
    if not path.is_file():
        raise SkyjudgeError(f"{path} is {'a folder' if path.is_dir() else 'a device or a pipe'}, not a video file.")
    if path.stat().st_size == 0:
        raise SkyjudgeError(f"{path} is empty.")
    with path.open("rb") as file:
        start = file.read(32)
    if needs_rewriting(start):
        return av.open(rewritten(path), "r", format="matroska")
    try:
        return av.open(f"file:{path}", options=_OPTIONS, metadata_errors="replace")
    except av.FFmpegError as error:
        if start[4:8] == b"ftyp":
            raise SkyjudgeError(f"{path} is cut off or damaged: its index of frames cannot be read.") from error
        raise SkyjudgeError(f"{path} is not a video or a picture, or its start is damaged.") from error


def main_track(container: InputContainer, name: str) -> av.VideoStream:
    """The track with the most frames: phones add cover pictures, thumbnails and depth maps."""
    tracks = [track for track in container.streams.video if not track.disposition & Disposition.attached_pic]
    if not tracks:
        raise SkyjudgeError(f"{name} has no picture in it.")
    track = max(tracks, key=lambda track: (track.frames, bool(track.disposition & Disposition.default)))
    if track.codec_context is None:
        raise SkyjudgeError(f"{name} uses a codec that cannot be read. Save it as H.264.")
    check_size(track.codec_context.width, track.codec_context.height)
    track.codec_context.options = dict(DECODER_OPTIONS)
    return track
