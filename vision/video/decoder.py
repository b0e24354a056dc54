"""Decoding chosen frames of an indexed file, and no more of it than they need."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np

from vision.video.index import FrameIndex, packets
from vision.video.opening import main_track, open_file

_THREADS = 2
_SEEK_BEYOND_PACKETS = 120


class Decoder:
    def __init__(self, path: Path, index: FrameIndex) -> None:
        self._path = path
        self._index = index
        self._packets: Iterator[av.Packet]
        self._next_packet: int
        self._open()

    def close(self) -> None:
        self._container.close()

    def decode(self, wanted: np.ndarray) -> Iterator[tuple[int, av.VideoFrame]]:
        """Frames with their numbers: those flagged in `wanted`, and some that they depend on."""
        if not self._index.in_order:
            everything = self._decode_run(int(self._index.key_packets[0]), len(self._index.positions) - 1, None)
            yield from islice(enumerate(everything), np.flatnonzero(wanted).max(initial=-1) + 1)
            return
        for first, last in self._runs(np.flatnonzero(wanted)):
            yield from ((frame.pts, frame) for frame in self._decode_run(first, last, wanted) if frame.pts is not None)

    def _runs(self, frames: np.ndarray) -> list[tuple[int, int]]:
        """The first and last packet of each unbroken run that must be decoded."""
        if not len(frames):
            return []
        firsts = self._index.key_packet_for(frames)
        lasts = np.maximum.accumulate(self._index.packet_of_frame[frames])
        breaks = np.flatnonzero(firsts[1:] > lasts[:-1] + 1)
        return list(zip(firsts[[0, *breaks + 1]].tolist(), lasts[[*breaks, -1]].tolist(), strict=True))

    def _decode_run(self, first: int, last: int, wanted: np.ndarray | None) -> Iterator[av.VideoFrame]:
        self._go_to(first)
        for number, packet in zip(self._index.frame_of_packet[first : last + 1].tolist(), self._packets, strict=False):
            self._next_packet += 1
            # The decoder hands the stamp on to the picture, through any reordering or loss.
            packet.pts, packet.dts = number, None
            needed = wanted is None or (number >= 0 and wanted[number])
            self._track.codec_context.skip_frame = "DEFAULT" if needed else "NONREF"
            yield from decode_packet(self._track.codec_context, packet)
        yield from decode_packet(self._track.codec_context, None)
        self._track.codec_context.flush_buffers()

    def _go_to(self, key_packet: int) -> None:
        if not 0 <= key_packet - self._next_packet <= _SEEK_BEYOND_PACKETS:
            if self._seek(key_packet):
                return
            self.close()
            self._open()
        for _ in islice(self._packets, key_packet - self._next_packet):
            pass
        self._next_packet = key_packet

    def _seek(self, key_packet: int) -> bool:
        """FFmpeg lands somewhere near. False unless the very packet turns up."""
        position = self._index.positions[key_packet]
        if position < 0 or np.count_nonzero(self._index.positions == position) > 1:
            return False
        try:
            self._container.seek(int(self._index.seek_stamps[key_packet]), stream=self._track)
        except av.FFmpegError:
            return False
        following = packets(self._container, self._track)
        found = next((packet for packet in following if (packet.pos or 0) >= position), None)
        if found is None or found.pos != position:
            return False
        self._packets, self._next_packet = chain([found], following), key_packet
        return True

    def _open(self) -> None:
        self._container = open_file(self._path)
        self._track = main_track(self._container, str(self._path))
        self._track.codec_context.thread_type = "AUTO"
        self._track.codec_context.thread_count = _THREADS
        self._packets = packets(self._container, self._track)
        self._next_packet = 0


def decode_packet(codec: av.VideoCodecContext, packet: av.Packet | None) -> list[av.VideoFrame]:
    """A damaged packet costs its frame, not the rest of the video. None drains the decoder."""
    try:
        return codec.decode(packet)
    except av.FFmpegError:
        return []
