"""Recording a live source by copying its compressed frames: it costs next to nothing, and changes no pixel."""

import queue
import shutil
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import av

from vision.video.feed import Chunk, Feed
from vision.video.writer import TICKS_PER_S, TIME_BASE

RESERVED_DISK_BYTES = 200 * 2**20
"""Recording stops with this much left, so that the game's log can still be written."""
MAX_BACKLOG_BYTES = 192 * 2**20

_FRAMES_PER_DISK_CHECK = 60
# Each frame carries its own piece of the index, so the file can be read while it grows and after a kill.
_MUXER_OPTIONS = {"movflags": "empty_moov+default_base_moof+frag_every_frame", "flush_packets": "1"}


class Recording:
    """Frame k of the file is live frame `first_index + k`, and its time 0 is live time `start_s`."""

    def __init__(self, path: Path, feed: Feed, first_index: int, preroll: list[Chunk]) -> None:
        self.path = path
        self.first_index = first_index
        self.start_s = preroll[0].shown / TICKS_PER_S
        self.problem: str | None = None
        """Why the file ends early, as a sentence."""
        self.is_open = True
        self._feed = feed
        self._key = preroll[0]
        self._unwritten = _Backlog()
        self._shown: list[int] = []
        for chunk in preroll:
            self.add(chunk)
        self._thread = threading.Thread(target=self._write, name="record", daemon=True)
        self._thread.start()

    def add(self, chunk: Chunk) -> None:
        if chunk.shown < self._key.shown:
            self.first_index += 1  # Shown before the key frame, and built on frames that the file lacks.
            return
        self._shown.append(chunk.shown)
        self._unwritten.put(chunk)

    def abandon(self, problem: str) -> None:
        self.problem = self.problem or problem
        self._end()

    def stop(self) -> None:
        """Returns when all that was captured is in the file."""
        self._end()
        self._thread.join()

    def cut(self, frame_count: int) -> int:
        """Stops, and drops what follows these frames. Gives how many stay: some are built on ones shown later."""
        self.stop()
        shown, kept = self._shown, min(frame_count, len(self._shown))
        while 0 < kept < len(shown) and max(shown[:kept]) > min(shown[kept:]):
            kept += 1
        with suppress(OSError), self.path.open("r+b") as file:  # On Windows someone may be watching it.
            _keep_fragments(file, kept)
        return kept

    def _end(self) -> None:
        self.is_open = False
        self._unwritten.close()

    def _write(self) -> None:
        try:
            with av.open(f"file:{self.path}", "w", format="mp4", options=_MUXER_OPTIONS) as container:
                track = container.add_stream_from_template(self._feed.template, opaque=True, time_base=TIME_BASE)
                for count, chunk in enumerate(self._unwritten):
                    if count % _FRAMES_PER_DISK_CHECK == 0 and self._disk_is_full():
                        self.problem = "The disk is nearly full, so recording has stopped."
                        break
                    packet = chunk.to_packet(origin=self._key.decoded)
                    packet.stream = track
                    container.mux_one(packet)
        except (av.FFmpegError, OSError) as error:
            self.problem = f"Recording has stopped: {error.strerror}."
        if self._unwritten.overflowed:
            self.problem = self.problem or "The disk is too slow, so recording has stopped."
        self._unwritten.close()

    def _disk_is_full(self) -> bool:
        return shutil.disk_usage(self.path.parent).free < RESERVED_DISK_BYTES


def _keep_fragments(file: BinaryIO, count: int) -> None:
    """Copying a long recording would hold the ruling up, and would fail on a full disk."""
    start = 0
    while len(header := file.read(8)) == 8 and header[:4] != bytes(4):
        count -= header[4:] == b"moof"
        if count < 0:
            file.truncate(start)
            return
        start = file.seek(start + int.from_bytes(header[:4]))


class _Backlog:
    """A queue from one thread to another that never blocks the first: it closes when it is full."""

    def __init__(self) -> None:
        self.overflowed = False
        self._closed = False
        self._chunks: queue.SimpleQueue[Chunk | None] = queue.SimpleQueue()
        self._bytes_put = self._bytes_taken = 0

    def __iter__(self) -> Iterator[Chunk]:
        for chunk in iter(self._chunks.get, None):
            self._bytes_taken += len(chunk.data)
            yield chunk

    def put(self, chunk: Chunk) -> None:
        if self._closed:
            return
        if self._bytes_put - self._bytes_taken > MAX_BACKLOG_BYTES:
            self.overflowed = True
            self.close()
        else:
            self._bytes_put += len(chunk.data)
            self._chunks.put(chunk)

    def close(self) -> None:
        self._closed = True
        self._chunks.put(None)
