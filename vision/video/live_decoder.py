"""Decoding a live feed."""

import heapq
from collections.abc import Iterator

import av

from vision.video.converter import Converter
from vision.video.decoder import decode_packet
from vision.video.feed import Chunk, Feed
from vision.video.frame import Frame
from vision.video.freeze import FreezeWatch
from vision.video.writer import TICKS_PER_S


class LiveFrame(Frame):
    arrived_s: float
    """`time.perf_counter()` when it reached this machine."""
    after_gap: bool
    """Frames before it were never captured: a stall, a reconnection, a frozen feed, or a file starting again."""


class LiveDecoder:
    """Numbers frames in the order shown, counting those that are lost or skipped: the recording has them all."""

    def __init__(self, watches_for_freezing: bool) -> None:
        self.damaged = 0
        self.is_resized = False
        """The stream has changed size since its connection began."""
        self.freeze = FreezeWatch()
        self._watches_for_freezing = watches_for_freezing
        self._next_index = 0
        self._undecoded_ticks: list[int] = []
        self._gap_ticks: list[int] = []
        self._arrived_s = 0.0
        self._converter: Converter | None = None
        self._first_size = (0, 0)

    def decode(self, feed: Feed, chunks: list[Chunk]) -> Iterator[LiveFrame]:
        for chunk in chunks:
            heapq.heappush(self._undecoded_ticks, chunk.shown)
            if chunk.after_gap:
                self._gap_ticks.append(chunk.shown)
            self._arrived_s = chunk.arrived_s
            yield from self._frames(feed, decode_packet(feed.decoder, chunk.to_packet()))

    def finish(self, feed: Feed) -> Iterator[LiveFrame]:
        """The frames that the decoder still holds at the end of a connection."""
        yield from self._frames(feed, decode_packet(feed.decoder, None))
        self._converter, self.is_resized = None, False

    def skip(self, feed: Feed, count: int) -> None:
        """So many frames will never be decoded, and the next is a key frame."""
        feed.decoder.flush_buffers()
        self._next_index += len(self._undecoded_ticks) + count
        self._undecoded_ticks, self._gap_ticks, self._converter = [], [0], None

    def _frames(self, feed: Feed, pictures: list[av.VideoFrame]) -> Iterator[LiveFrame]:
        for decoded in pictures:
            tick = decoded.pts
            if tick is None or tick not in self._undecoded_ticks:
                continue
            while heapq.heappop(self._undecoded_ticks) < tick:
                self._next_index += 1
                self.damaged += 1
            if self._converter is None:
                self._converter, self._first_size = (
                    Converter(decoded, feed.pixel_aspect),
                    (decoded.width, decoded.height),
                )
            self.is_resized = (decoded.width, decoded.height) != self._first_size
            frame = LiveFrame(self._next_index, tick / TICKS_PER_S, decoded, self._converter)
            self._next_index += 1
            if self._watches_for_freezing:
                self.freeze.see(decoded, frame.time_s)
            if self.freeze.frozen:
                self._gap_ticks = [tick]
                continue
            frame.arrived_s = self._arrived_s
            frame.after_gap = frame.index > 0 and any(gap <= tick for gap in self._gap_ticks)
            self._gap_ticks = [gap for gap in self._gap_ticks if gap > tick]
            yield frame
