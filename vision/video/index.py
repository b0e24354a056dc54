"""A file's frames, counted and timed from its packets without decoding them. Headers are not believed."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass

import av
import numpy as np
from av.container import InputContainer

_ASSUMED_FPS = 30.0
_MAX_REORDERING = 32
_HIDDEN = -1
_MISSING = -(2**63)


@dataclass(frozen=True)
class FrameIndex:
    """Packets are numbered in the order stored, frames in the order shown."""

    times_s: np.ndarray
    """By frame: rising, from zero."""
    frame_of_packet: np.ndarray
    """Negative for a packet that is not shown, such as one before an edit list's start."""
    packet_of_frame: np.ndarray
    key_packets: np.ndarray
    """Where decoding can start."""
    key_frames: np.ndarray
    """For each key packet, the first frame that can be decoded from it."""
    seek_stamps: np.ndarray
    positions: np.ndarray
    """By packet: its place in the file, by which it is recognised after a seek."""
    in_order: bool
    """False when the timestamps do not tell which packet is which frame, so that frames must be counted."""
    incomplete: bool

    def key_packet_for(self, frames: np.ndarray) -> np.ndarray:
        return self.key_packets[np.maximum(np.searchsorted(self.key_frames, frames, side="right") - 1, 0)]


def packets(container: InputContainer, track: av.VideoStream) -> Iterator[av.Packet]:
    """The track's packets, as far as the file can be read."""
    try:
        yield from (packet for packet in container.demux(track) if packet.size)
    except (av.FFmpegError, IndexError):  # PyAV raises the latter when damage looks like a new track.
        return


def build_index(container: InputContainer, track: av.VideoStream) -> FrameIndex | None:
    """None when there is no frame to show."""
    table = array("q")
    for packet in packets(container, track):
        stamps = [_MISSING if stamp is None else stamp for stamp in (packet.pts, packet.dts, packet.pos)]
        table.extend([*stamps, packet.is_keyframe, packet.is_discard, packet.is_corrupt])
    pts, dts, positions, *flags = np.array(table, dtype=np.int64).reshape(-1, 6).T
    is_key, hidden, corrupt = (flag.astype(bool) for flag in flags)
    if not is_key.any():
        return None

    key_packets = np.flatnonzero(is_key)
    reordered = track.codec_context.has_b_frames
    stamped = _can_trust(pts) and not (reordered and container.format.name == "avi")
    rank = pts if stamped else np.arange(len(pts))
    hidden[: key_packets[0]] = True
    hidden |= rank < rank[key_packets[0]]
    hidden[-1] |= corrupt[-1]
    shown = np.flatnonzero(~hidden)
    if not len(shown):
        return None

    packet_of_frame = shown[np.argsort(rank[shown], kind="stable")]
    frame_of_packet = np.full(len(pts), _HIDDEN)
    frame_of_packet[packet_of_frame] = np.arange(len(shown))
    in_order = stamped or not reordered
    if not in_order:
        key_packets = key_packets[:1]
    key_frames = np.searchsorted(rank[packet_of_frame], rank[key_packets])
    key_frames = np.maximum(key_frames, frame_of_packet[key_packets])

    frame_s = 1 / float(track.average_rate or track.guessed_rate or _ASSUMED_FPS)
    if stamped and track.time_base:
        ticks = pts[packet_of_frame].astype(float) - float(pts[packet_of_frame[0]])
        stamps_s = ticks * track.time_base.numerator / track.time_base.denominator
        times_s = _spread_repeats(stamps_s, frame_s)
    else:
        times_s = np.arange(len(shown)) * frame_s
    return FrameIndex(
        times_s=times_s,
        frame_of_packet=frame_of_packet,
        packet_of_frame=packet_of_frame,
        key_packets=key_packets,
        key_frames=np.maximum.accumulate(key_frames),
        seek_stamps=np.where(dts == _MISSING, pts, dts),
        positions=positions.copy(),
        in_order=in_order,
        incomplete=bool(corrupt[-1]) or _promised_more(container, track, len(pts), times_s[-1] + frame_s),
    )


def _can_trust(pts: np.ndarray) -> bool:
    """Not where stamps are missing or the clock starts again, as in two recordings joined end to end."""
    moved = np.argsort(pts, kind="stable") - np.arange(len(pts))
    return bool((pts != _MISSING).all() and np.abs(moved).max() <= _MAX_REORDERING)


def _spread_repeats(times_s: np.ndarray, frame_s: float) -> np.ndarray:
    """Frames that share a timestamp share the time up to the next one, so that no speed is infinite."""
    distinct_s, firsts = np.unique(times_s, return_index=True)
    return np.interp(np.arange(len(times_s)), [*firsts, len(times_s)], [*distinct_s, distinct_s[-1] + frame_s])


def _promised_more(container: InputContainer, track: av.VideoStream, packet_count: int, found_s: float) -> bool:
    if len(track.index_entries) > packet_count:
        return True
    if track.duration and track.time_base:
        promised_s = float(track.duration * track.time_base)
    else:
        promised_s = (container.duration or 0) / av.time_base
    # A track's last frame may be held for a while, and the sound may run on.
    return track.frames not in range(1, packet_count + 1) and promised_s > found_s + 0.5
