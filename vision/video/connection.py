"""Draining a source on a thread of its own, so that nothing slow can make it fall behind."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from vision.video.address import Address, FileAddress, explain
from vision.video.feed import Chunk, Feed
from vision.video.writer import TICKS_PER_S

Deliver = Callable[[Feed, Chunk | None], None]
"""Takes each frame as it is captured, and None after a connection's last."""


class Connection:
    """One attempt to read a source. A driver may hang for good, so a connection is closed without waiting for it."""

    def __init__(self, address: Address, deliver: Deliver, timeout_s: float, speed: float, clock: "LiveClock") -> None:
        self.feed: Feed | None = None
        self.finished = threading.Event()
        self.failure: str | None = None
        self.first_frame_s: float | None = None
        self._address = address
        self._deliver = deliver
        self._timeout_s = timeout_s
        self._speed = speed
        self._clock = clock
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._drain, name="capture", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Nothing more is delivered after this."""
        with self._lock:
            self._closed.set()
            if self.feed:
                self._deliver(self.feed, None)
        self._address.interrupt()
        self._thread.join(0.5)

    def _drain(self) -> None:
        is_file = isinstance(self._address, FileAddress)
        try:
            with self._address.open(self._timeout_s, self._closed) as container:
                feed = self.feed = Feed(container, self._address.label, is_file)
                chunks = feed.chunks(self._clock.resume(is_file))
                for chunk in self._paced(chunks) if is_file else self._while_awake(chunks):
                    with self._lock:
                        if self._closed.is_set():
                            break
                        self._clock.reach(chunk.shown)
                        self._deliver(feed, chunk)
                        self.first_frame_s = self.first_frame_s or time.perf_counter()
        except Exception as error:  # Whatever it is, the cure is to connect again.
            self.failure = explain(error)
        self.finished.set()

    def _paced(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        origin_s = None
        for chunk in chunks:
            played_s = chunk.decoded / TICKS_PER_S / self._speed
            origin_s = time.perf_counter() - played_s if origin_s is None else origin_s
            self._closed.wait(origin_s + played_s - time.perf_counter())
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
        self._started_s = time.perf_counter()
        self._latest = -1

    def resume(self, is_file: bool) -> int:
        """The first tick of a new connection."""
        if is_file:
            return self._latest + TICKS_PER_S // 30 if self._latest >= 0 else 0
        return max(self._latest + 1, round((time.perf_counter() - self._started_s) * TICKS_PER_S))

    def reach(self, tick: int) -> None:
        self._latest = max(self._latest, tick)
