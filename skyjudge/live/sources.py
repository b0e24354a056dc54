"""What a table needs of a camera. vision.video.live has the real one, and sample.py one that waits for the referee."""

from pathlib import Path
from typing import Protocol

from vision.video.frame import Frame
from vision.video.live import LiveFrame, Status
from vision.video.recording import Recording


class Source(Protocol):
    @property
    def label(self) -> str: ...
    @property
    def status(self) -> Status: ...
    def start(self) -> object: ...
    def read(self, timeout_s: float) -> Frame | None: ...
    def record(self, path: Path, from_s: float) -> Recording: ...
    def close(self) -> None: ...


def follows_gap(frame: Frame) -> bool:
    """Frames before it were never captured."""
    return isinstance(frame, LiveFrame) and frame.after_gap
