"""One connection to a source, as compressed frames that can be both decoded and recorded."""

import io
import time
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, dropwhile

import av
from av.container import InputContainer

from calibration.errors import SkyjudgeError
from vision.video.converter import Converter
from vision.video.decoder import decode_packet
from vision.video.drivers import arriving_packets
from vision.video.opening import main_track
from vision.video.writer import TICKS_PER_S, TIME_BASE, prepare_encoder, to_yuv

HOLE_S = 0.5
"""A longer wait between two frames is a hole."""

_RECORDABLE = ("mjpeg", "h264", "hevc")
_UNSTAMPED_STREAMS = ("mpjpeg", "mjpeg", "jpeg_pipe", "h264")
_NO_DISPLAY_ORDER = ("avi", "h264", "hevc")
# A fixed quantiser makes equal pictures give equal key frames, so that a frozen camera still shows.
_ENCODER_OPTIONS = {"preset": "ultrafast", "tune": "zerolatency", "qp": "18", "g": "30"}


@dataclass(frozen=True, slots=True)
class Chunk:
    """A compressed frame. Its stamps are ticks of the live clock."""

    data: bytes
    shown: int
    decoded: int
    is_key: bool
    after_gap: bool
    arrived_s: float

    def to_packet(self, origin: int = 0) -> av.Packet:
        packet = av.Packet(len(self.data))  # Allocated by FFmpeg, with the padding that its decoders read into.
        packet.update(self.data)
        packet.pts, packet.dts, packet.time_base = self.shown - origin, self.decoded - origin, TIME_BASE
        packet.is_keyframe = self.is_key
        return packet


class Feed:
    """Passes the source's own packets on where an MP4 can hold them, and otherwise encodes H.264.

    Either way what is seen live is decoded from what is recorded, so the two have the same pixels.
    """

    def __init__(self, container: InputContainer, label: str, is_file: bool) -> None:
        track = main_track(container, label)
        self._stamp_on_arrival = not is_file and container.format.name in _UNSTAMPED_STREAMS
        self._frame_ticks = round(TICKS_PER_S / (track.average_rate or 30))
        # A description of the track that outlives the connection.
        self._holder = av.open(io.BytesIO(), "w", format="mp4")
        self._packets = arriving_packets(container, track)
        self.decoder = track.codec_context
        self.pixel_aspect = track.sample_aspect_ratio
        muddled = self.decoder.has_b_frames and container.format.name in _NO_DISPLAY_ORDER
        if self.decoder.name in _RECORDABLE and self.decoder.width and not muddled:
            self.template = self._holder.add_stream_from_template(track, opaque=True)
        else:
            self._encode()
        self.decoder.thread_type = "SLICE"  # Frame threads would each hold a frame back.
        self.signature = (self.decoder.name, self.template.width, self.template.height, self.decoder.extradata)

    def chunks(self, first_tick: int) -> Iterator[Chunk]:
        """From the first key frame on, with stamps that start at `first_tick` and always rise."""
        origin = None
        decoded = first_tick - 1
        for packet in dropwhile(lambda packet: not packet.is_keyframe, self._packets):
            arrived_s = time.perf_counter()
            stamps = self._stamps(packet, arrived_s)
            if stamps is None:
                shown = earliest = decoded + self._frame_ticks
            else:
                origin = stamps[1] - decoded - 1 if origin is None else origin
                if stamps[1] - origin < decoded - TICKS_PER_S:  # The source's clock started again.
                    origin = stamps[1] - decoded - self._frame_ticks
                shown, earliest = (stamp - origin for stamp in stamps)
            after_gap = decoded < first_tick or earliest - decoded > HOLE_S * TICKS_PER_S
            decoded = max(decoded + 1, earliest)
            yield Chunk(bytes(packet), max(shown, decoded), decoded, packet.is_keyframe, after_gap, arrived_s)

    def _stamps(self, packet: av.Packet, arrived_s: float) -> tuple[int, int] | None:
        """When it is shown and when it is decoded, in ticks of the source's clock."""
        if self._stamp_on_arrival:
            return (round(arrived_s * TICKS_PER_S),) * 2
        if packet.pts is None:
            return None
        shown = round(packet.pts * packet.time_base * TICKS_PER_S)
        if packet.dts is None:
            return shown, shown - self.decoder.reorder_depth * self._frame_ticks
        return shown, round(packet.dts * packet.time_base * TICKS_PER_S)

    def _encode(self) -> None:
        frames = self._plain_frames(self._packets, self.decoder, self.pixel_aspect)
        first = next(frames, None)
        if first is None:
            raise SkyjudgeError("The camera sends no picture that can be read.")
        self.template = self._holder.add_stream("libx264", Fraction(TICKS_PER_S, self._frame_ticks), _ENCODER_OPTIONS)
        prepare_encoder(self.template, first)
        self._holder.start_encoding()
        self._packets = (packet for frame in chain([first], frames) for packet in self.template.encode(frame))
        self.decoder = av.CodecContext.create("h264", "r")
        self.decoder.extradata = self.template.codec_context.extradata
        self.pixel_aspect = None

    def _plain_frames(
        self, packets: Iterator[av.Packet], decoder: av.VideoCodecContext, pixel_aspect: Fraction | None
    ) -> Iterator[av.VideoFrame]:
        converter = None
        tick = None
        for packet in chain(packets, [None]):
            for decoded in decode_packet(decoder, packet):
                converter = converter or Converter(decoded, pixel_aspect)
                frame = to_yuv(converter.to_bgr(decoded, converter.size))
                stamped = None if decoded.time is None or decoder.has_b_frames else round(decoded.time * TICKS_PER_S)
                if tick is None:
                    tick = stamped or 0
                else:
                    tick = tick + self._frame_ticks if stamped is None else max(stamped, tick + 1)
                frame.pts = tick
                yield frame
