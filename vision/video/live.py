"""A camera, a network stream or a file played in real time, watched and reconnected for as long as it is open."""

import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from vision.video.address import CameraAddress, FileAddress, explain, parse_address
from vision.video.cameras import ask_permission, hold_controls
from vision.video.connection import Connection, LiveClock
from vision.video.feed import HOLE_S
from vision.video.live_decoder import LiveDecoder, LiveFrame
from vision.video.recording import Recording
from vision.video.tape import Tape

__all__ = ["LiveFrame", "LiveSource", "State", "Status"]

_QUEUED_FRAMES = 4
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
    """Captured and recorded, but never handed to `read`, whose caller was too slow."""


class LiveSource:
    """`source` is a camera's number, an RTSP or HTTP address, or a file, which plays at `speed` times real time."""

    def __init__(
        self, source: str | Path, loop: bool = False, speed: float = 1.0, preroll_s: float = 10, timeout_s: float = 5
    ) -> None:
        self._address = parse_address(source)
        self.label = self._address.label
        self._is_file = isinstance(self._address, FileAddress)
        self._loop, self._speed, self._timeout_s = loop, speed, timeout_s
        self._tape = Tape(preroll_s)
        self._clock = LiveClock()
        self._decoder = LiveDecoder(watches_for_freezing=not self._is_file)
        self._state, self._detail = State.CONNECTING, "Waiting for the first picture."
        self._size: tuple[int, int] | None = None
        self._last_frame_s = 0.0
        self._recent: deque[tuple[int, float]] = deque(maxlen=60)
        self._dropped = 0
        self._frames: deque[LiveFrame] = deque()
        self._news = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watch", daemon=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        if isinstance(self._address, CameraAddress):
            ask_permission(self._address.number, self._timeout_s)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()
        self._tape.close()

    def read(self, timeout_s: float) -> LiveFrame | None:
        """The oldest of the last few frames. None if none comes in time."""
        with self._news:
            self._news.wait_for(lambda: self._frames, timeout_s)
            return self._frames.popleft() if self._frames else None

    def record(self, path: Path, from_s: float) -> Recording:
        """Records every frame from the key frame at or before live time `from_s`, as far back as is still held."""
        return self._tape.record(path, from_s)

    @property
    def status(self) -> Status:
        with self._news:
            state, detail = self._state, self._detail
            if state is State.LIVE and self._decoder.freeze.frozen:
                state, detail = State.FROZEN, "The camera repeats one picture. It may be unplugged or covered."
            elif state is State.LIVE and not self._is_file and time.monotonic() - self._last_frame_s > 2 * HOLE_S:
                state, detail = State.STALLED, "The picture has stopped."
            fps = self._fps() if state is State.LIVE else 0.0
            return Status(state, detail, fps, self._size, self._tape.captured, self._dropped + self._decoder.skipped)

    def _fps(self) -> float:
        (first, first_s), (last, last_s) = self._recent[0], self._recent[-1]
        return (last - first) / (last_s - first_s) if last_s > first_s else 0.0

    def _run(self) -> None:
        while not self._closed.is_set():
            failure = self._watch_one_connection()
            if self._is_file and not self._loop:
                self._state, self._detail = State.ENDED, "The video has ended."
                return
            if failure and not self._closed.is_set():
                if not self._decoder.freeze.frozen:
                    self._state, self._detail = State.LOST, failure
                self._closed.wait(_RETRY_S)

    def _watch_one_connection(self) -> str | None:
        """Returns why it ended, or None at the end of a file."""
        self._hold_controls(False)
        connection = Connection(self._address, self._tape, self._timeout_s, self._speed, self._clock)
        try:
            try:
                return self._follow(connection)
            finally:
                rest = connection.close()
                if connection.feed:
                    self._deliver(self._decoder.decode(connection.feed, rest))
                    self._deliver(self._decoder.finish(connection.feed))
        except Exception as error:  # The watch must outlive anything that one connection sends.
            return explain(error)

    def _follow(self, connection: Connection) -> str | None:
        started_s = time.monotonic()
        focusing = True
        while not self._closed.is_set():
            chunks = connection.take(_POLL_S)
            if chunks and connection.feed:
                self._deliver(self._decoder.decode(connection.feed, chunks))
            elif connection.finished:
                return connection.failure or (None if self._is_file else "The camera closed the connection.")
            # Opening has a timeout of its own; this one is for drivers that ignore it, and for frozen feeds.
            patience_s = self._timeout_s * (1 if self._last_frame_s > started_s else 2)
            if not self._is_file and time.monotonic() - max(started_s, self._last_frame_s) > patience_s:
                return "The camera sends no new picture."
            if focusing and self._last_frame_s > started_s + _FOCUSING_S:
                focusing = False
                self._hold_controls(True)
        return None

    def _deliver(self, frames: Iterable[LiveFrame]) -> None:
        for frame in frames:
            with self._news:
                self._state, self._detail, self._size = State.LIVE, "", frame.size
                self._last_frame_s = time.monotonic()
                if frame.after_gap:
                    self._recent.clear()
                self._recent.append((frame.index, frame.time_s))
                self._frames.append(frame)
                if len(self._frames) > _QUEUED_FRAMES:
                    dropped = self._frames.popleft()
                    self._frames[0].after_gap |= dropped.after_gap
                    self._dropped += 1
                self._news.notify()

    def _hold_controls(self, held: bool) -> None:
        if isinstance(self._address, CameraAddress):
            hold_controls(self._address.number, held)
