"""From the name of a source to something that a table can watch."""

import os
import re
from pathlib import Path

from calibration.errors import SkyjudgeError
from skyjudge.live.rig import NO_CAMERA, SAMPLE
from skyjudge.live.sample import SAMPLE_FOLDER
from skyjudge.live.sources import Source
from skyjudge.live.tour import Tour
from vision.video.live import LiveSource


def open_source(source: str | Source) -> Source | Tour | None:
    """Checks the source without starting it, so that a bad one changes nothing."""
    if not isinstance(source, str):
        return source
    if source == NO_CAMERA:
        return None
    if source == SAMPLE:
        return Tour(SAMPLE_FOLDER)
    if os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on an address that is too long for a file's name)
        return Tour(Path(source))
    return LiveSource(source, loop=True)


def require_camera(source: str) -> str:
    """A client may not name a file: it could then read any video or picture on this machine."""
    if source not in (SAMPLE, NO_CAMERA) and not re.fullmatch(r"(camera:)?[0-9]{1,3}|[A-Za-z]{4,5}://[!-~]+", source):
        raise SkyjudgeError("Choose a camera, or give an address that starts with rtsp:// or http://.")
    return source
