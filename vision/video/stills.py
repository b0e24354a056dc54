"""Pictures that FFmpeg does not read whole: a HEIC or AVIF grid of tiles, and an animated WebP."""

import io
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import av
import pi_heif
from PIL import Image, ImageOps, ImageSequence

from calibration.errors import SkyjudgeError
from vision.video.converter import check_size

_TILED_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"mif1", b"avif")
_WEBP_ANIMATION_FLAG = 2
_MOST_GIGAPIXELS = 2
_USUAL_FRAME_MS = 100

pi_heif.register_heif_opener()


def needs_rewriting(start: bytes) -> bool:
    """`start` is the first 32 bytes of a file."""
    is_animated_webp = start[8:16] == b"WEBPVP8X" and len(start) > 20 and start[20] & _WEBP_ANIMATION_FLAG
    return bool(is_animated_webp) or (start[4:8] == b"ftyp" and start[8:12] in _TILED_BRANDS)


def rewritten(path: Path) -> io.BytesIO:
    """The same frames and times, upright, in a form that FFmpeg reads."""
    status = path.stat()
    return io.BytesIO(_as_mjpeg(path, (status.st_size, status.st_mtime_ns)))


@lru_cache(maxsize=1)
def _as_mjpeg(path: Path, _stamp: tuple[int, int]) -> bytes:
    memory = io.BytesIO()
    try:
        with Image.open(path) as picture, av.open(memory, "w", format="matroska") as container:
            check_size(*picture.size)
            # A HEIC's other pictures are depth maps and bursts, not later frames.
            is_animated = picture.format == "WEBP"
            if (
                is_animated
                and picture.width * picture.height * getattr(picture, "n_frames", 1) > _MOST_GIGAPIXELS * 1e9
            ):
                raise SkyjudgeError(f"{path} is too long for an animated picture. Save it as H.264.")
            track = container.add_stream("mjpeg", options={"qmin": "1", "qmax": "1"})
            track.pix_fmt, track.codec_context.time_base = "yuvj444p", Fraction(1, 1000)
            time_ms = 0
            for shown in ImageSequence.Iterator(picture) if is_animated else [picture]:
                frame = av.VideoFrame.from_image(ImageOps.exif_transpose(shown).convert("RGB"))
                if not time_ms:
                    track.width, track.height = frame.width, frame.height
                frame.pts, frame.time_base = time_ms, Fraction(1, 1000)
                container.mux(track.encode(frame))
                time_ms += shown.info.get("duration") or _USUAL_FRAME_MS
            container.mux(track.encode(None))
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError, Image.DecompressionBombError) as error:
        raise SkyjudgeError(f"{path} is cut off or damaged: its picture cannot be read.") from error
    return memory.getvalue()
