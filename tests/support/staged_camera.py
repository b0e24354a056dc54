"""A camera that a test directs. It decodes and records as the real one does, but only when told, so nothing races."""

import queue
from dataclasses import replace

from vision.video.feed import Feed
from vision.video.live import State, Status
from vision.video.live_decoder import LiveDecoder
from vision.video.opening import open_file
from vision.video.tape import Tape
from vision.video.writer import TICKS_PER_S


class StagedCamera:
    """Films one clip."""

    label = "a staged camera"

    def __init__(self, clip):
        self.state = State.LIVE
        self.failure = None
        """Raised once in the thread that reads."""
        self._container = open_file(clip)
        self._feed = Feed(self._container, self.label, is_file=True)
        self._chunks = list(self._feed.chunks(0))
        self._tape = Tape(preroll_s=10)
        self._decoder = LiveDecoder(watches_for_freezing=False)
        self._cues = queue.Queue()
        self._next = self._origin = 0
        self._size = None

    def show(self, until=None):
        """Goes on to this frame, or to the end, and returns when the table has dealt with it."""
        stop = len(self._chunks) if until is None else until + 1
        for chunk in self._chunks[self._next : stop]:
            self._cues.put([self._stamped(chunk)])
        self._next = stop
        self._cues.put([])
        self._cues.join()

    def cut(self):
        """Back to the clip's start, after a hole."""
        self._origin += max(chunk.shown for chunk in self._chunks) + TICKS_PER_S
        self._next = 0

    @property
    def status(self):
        detail = "" if self.state is State.LIVE else f"The camera is {self.state}."
        return Status(self.state, detail, 30.0, self._size, self._tape.captured, 0)

    def start(self):
        pass

    def close(self):
        self._tape.close()

    def record(self, path, from_s):
        return self._tape.record(path, from_s)

    def read(self, timeout_s):
        if failure := self.failure:
            self.failure = None
            raise failure
        if not timeout_s:
            return None
        try:
            chunks = self._cues.get(timeout=timeout_s)
        except queue.Empty:
            return None
        frames = []
        for chunk in chunks:
            self._tape.add(self._feed, chunk)
            frames += self._decoder.decode(self._feed, [chunk])
        self._cues.task_done()
        if not frames:
            return None
        frames[-1].after_gap = any(frame.after_gap for frame in frames)
        self._size = frames[-1].size
        return frames[-1]

    def _stamped(self, chunk):
        return replace(chunk, shown=chunk.shown + self._origin, decoded=chunk.decoded + self._origin)
