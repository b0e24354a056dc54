"""The last seconds of a live source, so that a recording can start in the past."""

import math
import threading
from collections import deque
from pathlib import Path

from calibration.errors import SkyjudgeError
from vision.video.feed import Chunk, Feed
from vision.video.recording import Recording
from vision.video.writer import TICKS_PER_S

_MAX_PREROLL_BYTES = 96 * 2**20


class Tape:
    """Keeps whole groups of frames, each from a key frame on, and feeds the recordings under way."""

    def __init__(self, preroll_s: float) -> None:
        self.captured = 0
        self.needed_from: float = math.inf
        """The tick that a reader who is behind has reached. The past is counted from there."""
        self._preroll_ticks = preroll_s * TICKS_PER_S
        self._feed: Feed | None = None
        self._groups: deque[list[Chunk]] = deque()
        self._bytes = 0
        self._recordings: list[Recording] = []
        self._lock = threading.Lock()

    def add(self, feed: Feed, chunk: Chunk) -> None:
        with self._lock:
            if self._feed is not None and feed.signature != self._feed.signature:
                self._groups.clear()
                self._bytes = 0
                for recording in self._open_recordings():
                    recording.abandon("The camera came back in another format.")
            self._feed = feed
            self.captured += 1
            for recording in self._open_recordings():
                recording.add(chunk)
            if chunk.is_key:
                self._groups.append([])
            if self._groups:
                self._groups[-1].append(chunk)
                self._bytes += len(chunk.data)
                self._forget_the_past(min(chunk.shown, self.needed_from))

    def record(self, path: Path, from_s: float) -> Recording:
        with self._lock:
            if self._feed is None or not self._groups:
                raise SkyjudgeError("There is nothing to record: no picture has come from the camera.")
            groups = list(self._groups)
            first = sum(group[0].shown <= round(from_s * TICKS_PER_S) for group in groups[1:])
            preroll = [chunk for group in groups[first:] for chunk in group]
            recording = Recording(path, self._feed, self.captured - len(preroll), preroll)
            self._recordings = [*self._open_recordings(), recording]
            return recording

    def close(self) -> None:
        for recording in self._recordings:
            recording.stop()

    def _open_recordings(self) -> list[Recording]:
        return [recording for recording in self._recordings if recording.is_open]

    def _forget_the_past(self, now: float) -> None:
        while len(self._groups) > 1:
            kept_from = now if self._bytes > _MAX_PREROLL_BYTES else now - self._preroll_ticks
            if self._groups[1][0].shown > kept_from:
                return
            self._bytes -= sum(len(chunk.data) for chunk in self._groups.popleft())
