"""A camera, a network stream, a phone or a file played in real time, watched and reconnected while it is open."""

import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from vision.video.address import FileAddress, explain, parse_address
from vision.video.backlog import Backlog
from vision.video.connection import Connection, LiveClock
from vision.video.feed import HOLE_S, Chunk, Feed
from vision.video.live_decoder import LiveDecoder, LiveFrame
from vision.video.recording import Recording
from vision.video.relay import Relay
from vision.video.tape import Tape
from vision.video.writer import TICKS_PER_S

__all__ = ["LiveFrame", "LiveSource", "State", "Status"]

_DECODED_AHEAD = 4
_RETRY_S = 0.5
_POLL_S = 0.1
_FOCUSING_S = 4.0


class State(StrEnum):
    CONNECTING = "connecting"
    LIVE = "live"
    STALLED = "stalled"
    FROZEN = "frozen"
    LOST = "lost"
    ENDED = "ended"


@dataclass(frozen=True)
class Status:
    state: State
    detail: str
    """A sentence for the referee. Empty while all is well."""
    fps: float
    """Measured from what arrives."""
    size: tuple[int, int] | None
    captured: int
    dropped: int
    """Captured, but never handed to `read`: damaged, or given up when its caller was too far behind."""
    behind: int = 0
    """Frames that wait to be read."""


class LiveSource:
    """`source` is a camera, an RTSP or HTTP address, a phone's relay, or a file, played at `speed` times real time.

    Three threads serve it: one captures, one decodes a few frames ahead of `read`, and one reconnects.
    """

    def __init__(
        self,
        source: str | Path | Relay,
        loop: bool = False,
        speed: float = 1.0,
        preroll_s: float = 10,
        timeout_s: float = 5,
        most_behind_s: float = 75,
    ) -> None:
        self._address = parse_address(source)
        self.label, self.name = self._address.label, self._address.name
        self._is_file = isinstance(self._address, FileAddress)
        self._loop, self._speed, self._timeout_s = loop, speed, timeout_s
        self._tape = Tape(preroll_s)
        self._backlog = Backlog(most_behind_s)
        self._clock = LiveClock()
        self._decoder = LiveDecoder(watches_for_freezing=not self._is_file)
        self._state, self._detail = State.CONNECTING, self._address.waiting
        self._size: tuple[int, int] | None = None
        self._arrived_s = self._moved_s = 0.0
        self._recent_ticks: deque[int] = deque(maxlen=60)
        self._spoilt: tuple[Feed, str] | None = None
        self._has_ended = False
        self._frames: deque[LiveFrame] = deque()
        self._news = threading.Condition()
        self._closed = threading.Event()
        self._threads = [
            threading.Thread(target=work, name=work.__name__, daemon=True) for work in (self._watch, self._decode)
        ]

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._closed.set()
        for thread in self._threads:
            if thread.is_alive():
                thread.join()
        self._tape.close()

    def read(self, timeout_s: float) -> LiveFrame | None:
        """The next frame, or None if none comes in time. None is skipped unless the caller is `most_behind_s` late."""
        with self._news:
            if not self._news.wait_for(lambda: self._frames, timeout_s):
                return None
            self._news.notify_all()
            return self._frames.popleft()

    def record(self, path: Path, from_s: float) -> Recording:
        """Records every frame from the key frame at or before live time `from_s`: up to `preroll_s` before `read`'s."""
        return self._tape.record(path, from_s)

    @property
    def status(self) -> Status:
        with self._news:
            state, detail = self._state, self._detail
            if state is State.LIVE and self._size is None:
                state, detail = State.CONNECTING, self._address.waiting
            elif state is State.LIVE and self._decoder.freeze.frozen:
                state, detail = State.FROZEN, "The camera repeats one picture. It may be unplugged or covered."
            elif state is State.LIVE and not self._is_file and time.perf_counter() - self._arrived_s > 2 * HOLE_S:
                state, detail = State.STALLED, self._address.stalled
            fps = self._fps() if state is State.LIVE else 0.0
            dropped, behind = self._backlog.skipped + self._decoder.damaged, len(self._backlog) + len(self._frames)
            return Status(state, detail, fps, self._size, self._tape.captured, dropped, behind)

    def _fps(self) -> float:
        span = self._recent_ticks[-1] - self._recent_ticks[0]
        return (len(self._recent_ticks) - 1) * TICKS_PER_S / span if span > 0 else 0.0

    def _captured(self, feed: Feed, chunk: Chunk | None) -> None:
        if chunk:
            self._tape.needed_from = self._backlog.oldest_tick
            self._tape.add(feed, chunk)
            with self._news:
                self._state, self._detail, self._arrived_s = State.LIVE, "", time.perf_counter()
                if chunk.after_gap:
                    self._recent_ticks.clear()
                self._recent_ticks.append(chunk.decoded)
        self._backlog.put(feed, chunk)

    def _watch(self) -> None:
        while not self._closed.is_set():
            connection = Connection(self._address, self._captured, self._timeout_s, self._speed, self._clock)
            failure = self._follow(connection)
            connection.close()
            if self._is_file and not self._loop:
                self._has_ended = True
                return
            if failure and not self._closed.is_set():
                if not self._decoder.freeze.frozen:
                    self._state, self._detail = State.LOST, failure
                self._closed.wait(_RETRY_S)

    def _follow(self, connection: Connection) -> str | None:
        """Returns why it ended, or None at the end of a file."""
        started_s, address = time.perf_counter(), self._address
        focusing = True
        while not self._closed.is_set():
            if connection.finished.wait(_POLL_S):
                return connection.failure or (None if self._is_file else address.ended)
            if self._spoilt and self._spoilt[0] is connection.feed:
                return self._spoilt[1]
            # Opening has a timeout of its own; this one is for drivers that ignore it, and for frozen feeds.
            now_s, first_s = time.perf_counter(), connection.first_frame_s
            if first_s is None:
                overdue_s = now_s - started_s - self._timeout_s - address.opening_s
            else:
                last_s = self._moved_s if self._decoder.freeze.frozen else self._arrived_s
                overdue_s = now_s - max(first_s, last_s) - address.silence_s
            if overdue_s > self._timeout_s:
                return "The camera sends no new picture."
            if focusing and first_s and now_s > first_s + _FOCUSING_S:
                focusing = False
                address.hold_controls(True)
        return None

    def _decode(self) -> None:
        while not self._closed.is_set():
            had_ended, waiting = self._has_ended, self._backlog.take(_POLL_S)
            if waiting is None:
                if had_ended:
                    self._state, self._detail = State.ENDED, "The video has ended."
                    return
                continue
            feed, chunk = waiting.feed, waiting.chunk
            try:
                if waiting.skipped:
                    self._decoder.skip(feed, waiting.skipped)
                self._offer(self._decoder.decode(feed, [chunk]) if chunk else self._decoder.finish(feed))
            except Exception as error:  # The watch must outlive anything that one connection sends.
                self._spoilt = feed, explain(error)
            if self._decoder.is_resized and not self._is_file:
                # A new connection takes the new size, for the tracker and the recordings alike.
                self._spoilt = feed, "The picture has changed size."

    def _offer(self, frames: Iterable[LiveFrame]) -> None:
        for frame in frames:
            with self._news:
                self._size, self._moved_s = frame.size, time.perf_counter()
                self._frames.append(frame)
                self._news.notify_all()
                while len(self._frames) >= _DECODED_AHEAD and not self._closed.is_set():
                    self._news.wait(_POLL_S)
