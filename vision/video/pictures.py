"""Still pictures, through bytes: OpenCV's own file functions fail on Windows for paths that are not ASCII."""

from pathlib import Path

import cv2
import numpy as np

from vision.video.file import VideoFile


def read_picture(path: str | Path) -> np.ndarray:
    """A photograph, or a video's first frame, as upright BGR."""
    return VideoFile(path).frame(0).picture


def encode_picture(picture: np.ndarray, suffix: str = ".jpg", quality: int = 85) -> bytes:
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality] if suffix in (".jpg", ".jpeg") else []
    return cv2.imencode(suffix, picture, settings)[1].tobytes()


def write_picture(path: Path, picture: np.ndarray) -> None:
    path.write_bytes(encode_picture(picture, path.suffix.lower(), quality=92))
