"""Stepping back and forth through a video."""

import threading
from collections import deque
from collections.abc import Iterator

from vision.video.file import VideoFile
from vision.video.frame import Frame

_KEPT_PIXELS = 24 * 1920 * 1080


class Scrubber:
    """Keeps its place and the frames just behind it, so that a step either way seldom needs a seek."""

    def __init__(self, video: VideoFile) -> None:
        self.video = video
        width, height = video.size
        self._kept: deque[Frame] = deque(maxlen=min(60, max(2, _KEPT_PIXELS // (width * height))))
        self._following: Iterator[Frame] = iter(())
        self._lock = threading.Lock()

    def frame(self, index: int) -> Frame:
        with self._lock:
            if 0 <= index < self.video.frame_count:
                self._advance_to(index)
                for frame in self._kept:
                    if frame.index >= index:
                        return frame
        return self.video.frame(index)

    def _advance_to(self, index: int) -> None:
        reach = self._kept.maxlen or 0
        if not self._kept or not self._kept[0].index <= index <= self._kept[-1].index + reach:
            self._kept.clear()
            self._following = self.video.frames(max(0, index - reach + 1))
        while not self._kept or self._kept[-1].index < index:
            frame = next(self._following, None)
            if frame is None:
                return
            self._kept.append(frame)
