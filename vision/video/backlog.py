"""Frames that have been captured and not yet decoded. They are small while compressed, so none need be skipped."""

import threading
from collections import deque
from dataclasses import dataclass

from vision.video.feed import Chunk, Feed
from vision.video.writer import TICKS_PER_S

_MOST_BYTES = 128 * 2**20


@dataclass(frozen=True)
class Waiting:
    feed: Feed
    chunk: Chunk | None
    """None marks the end of a connection."""
    skipped: int = 0
    """The frames before it that were given up."""


class Backlog:
    """When it holds too much, all before the next key frame is given up."""

    def __init__(self, most_behind_s: float) -> None:
        self.skipped = 0
        self.oldest_tick = 0
        self._most_ticks = most_behind_s * TICKS_PER_S
        self._waiting: deque[Waiting] = deque()
        self._bytes = 0
        self._news = threading.Condition()

    def __len__(self) -> int:
        return len(self._waiting)

    def put(self, feed: Feed, chunk: Chunk | None) -> None:
        with self._news:
            skipped = 0
            if chunk and not self._bytes:
                self.oldest_tick = chunk.shown
            if (
                chunk
                and chunk.is_key
                and (self._bytes > _MOST_BYTES or chunk.shown - self.oldest_tick > self._most_ticks)
            ):
                given_up = sum(waiting.chunk is not None for waiting in self._waiting)
                skipped = given_up + sum(waiting.skipped for waiting in self._waiting)
                self.skipped += given_up
                self._waiting.clear()
                self._bytes, self.oldest_tick = 0, chunk.shown
            self._waiting.append(Waiting(feed, chunk, skipped))
            self._bytes += len(chunk.data) if chunk else 0
            self._news.notify()

    def take(self, timeout_s: float) -> Waiting | None:
        with self._news:
            if not self._news.wait_for(lambda: self._waiting, timeout_s):
                return None
            waiting = self._waiting.popleft()
            if waiting.chunk:
                self._bytes -= len(waiting.chunk.data)
                self.oldest_tick = waiting.chunk.shown
            return waiting
