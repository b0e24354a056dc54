"""Draining a source on a thread of its own, so that nothing slow can make it fall behind."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from vision.video.address import Address, FileAddress, explain
from vision.video.feed import Chunk, Feed
from vision.video.tape import Tape
from vision.video.writer import TICKS_PER_S


class Connection:
    """One attempt to read a source. A driver may hang for good, so a connection is closed without waiting for it."""

    def __init__(self, address: Address, tape: Tape, timeout_s: float, speed: float, clock: "LiveClock") -> None:
        self.feed: Feed | None = None
        self.finished = False
        self.failure: str | None = None
        self._address = address
        self._tape = tape
        self._timeout_s = timeout_s
        self._speed = speed
        self._clock = clock
        self._waiting: deque[Chunk] = deque()
        self._news = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._drain, name="capture", daemon=True)
        self._thread.start()

    def take(self, timeout_s: float) -> list[Chunk]:
        """All that has arrived since the last call."""
        with self._news:
            self._news.wait_for(lambda: self._waiting or self.finished, timeout_s)
            chunks = list(self._waiting)
            self._waiting.clear()
        return chunks

    def close(self) -> list[Chunk]:
        """Returns what was captured and never taken. Nothing more is captured after this."""
        with self._news:
            self._closed.set()
        self._thread.join(0.5)
        return self.take(0)

    def _drain(self) -> None:
        is_file = isinstance(self._address, FileAddress)
        try:
            with self._address.open(self._timeout_s) as container:
                self.feed = Feed(container, self._address.label, is_file)
                chunks = self.feed.chunks(self._clock.resume(is_file))
                self._deliver(self.feed, self._paced(chunks) if is_file else self._while_awake(chunks))
        except Exception as error:  # Whatever it is, the cure is to connect again.
            self.failure = explain(error)
        with self._news:
            self.finished = True
            self._news.notify()

    def _deliver(self, feed: Feed, chunks: Iterator[Chunk]) -> None:
        for chunk in chunks:
            with self._news:
                if self._closed.is_set():
                    return
                self._clock.reach(chunk.shown)
                self._tape.add(feed, chunk)
                self._waiting.append(chunk)
                self._news.notify()

    def _paced(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        origin_s = None
        for chunk in chunks:
            played_s = chunk.decoded / TICKS_PER_S / self._speed
            origin_s = time.monotonic() - played_s if origin_s is None else origin_s
            self._closed.wait(origin_s + played_s - time.monotonic())
            yield replace(chunk, arrived_s=origin_s + played_s)

    def _while_awake(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        """The monotonic clock, and so every timeout, stands still while a laptop sleeps. The wall clock does not."""
        lead_s = time.time() - time.monotonic()
        for chunk in chunks:
            before_s, lead_s = lead_s, time.time() - time.monotonic()
            if lead_s - before_s > 1:
                self.failure = "The computer was asleep."
                return
            yield chunk


class LiveClock:
    """Ticks since the source was started. They rise across connections, whatever each one's own clock says."""

    def __init__(self) -> None:
        self._started_s = time.monotonic()
        self._latest = -1

    def resume(self, is_file: bool) -> int:
        """The first tick of a new connection."""
        if is_file:
            return self._latest + TICKS_PER_S // 30 if self._latest >= 0 else 0
        return max(self._latest + 1, round((time.monotonic() - self._started_s) * TICKS_PER_S))

    def reach(self, tick: int) -> None:
        self._latest = max(self._latest, tick)
