"""Small videos whose frames show their own numbers, in the forms that phones, browsers and camcorders write."""

from fractions import Fraction

import av
import numpy as np

SIZE = (160, 96)
_BITS = 10


def numbered_picture(number, size=SIZE):
    """Green with sensor noise, a red patch at the top left, and the number in binary along the bottom."""
    width, height = size
    noise = np.random.default_rng(number).integers(0, 12, (height, width, 1))
    picture = (noise + (40, 140, 40)).astype(np.uint8)
    picture[: height // 3, : width // 4] = (0, 0, 230)
    bits = np.array([255 * (number >> bit & 1) for bit in range(_BITS)])
    picture[-height // 4 :] = bits[np.arange(width) * _BITS // width, None]
    return picture


def number_in(picture):
    height, width = picture.shape[:2]
    cells = picture[-height // 8, ((np.arange(_BITS) + 0.5) * width / _BITS).astype(int), 1]
    return sum(1 << bit for bit, level in enumerate(cells) if level > 128)


def write_video(
    path, pictures=30, codec="libx264", pix_fmt="yuv420p", times_ms=None, options=None, muxer=None, prepare=None
):
    """`pictures` is a list, or how many numbered ones. `prepare(track)` may tag the track."""
    if isinstance(pictures, int):
        pictures = [numbered_picture(number) for number in range(pictures)]
    with av.open(f"file:{path}", "w", options=muxer) as container:
        track = container.add_stream(codec, 25, {"threads": "1", **(options or {})})
        track.height, track.width = pictures[0].shape[:2]
        track.pix_fmt = pix_fmt
        if times_ms is not None:
            track.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(track)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="bgr24")
            if times_ms is not None:
                frame.pts, frame.time_base = times_ms[number], Fraction(1, 1000)
            container.mux(track.encode(frame))
        container.mux(track.encode(None))
    return path


def remux(source, path, restamp):
    """Copies the packets, with `restamp(stamp_ms)` for their timestamps."""
    with av.open(source) as reading, av.open(path, "w") as writing:
        track = writing.add_stream_from_template(reading.streams.video[0], opaque=True)
        for packet in reading.demux(video=0):
            if packet.size:
                milliseconds = packet.time_base * 1000
                packet.pts, packet.dts = (restamp(round(stamp * milliseconds)) for stamp in (packet.pts, packet.dts))
                packet.time_base, packet.duration, packet.stream = Fraction(1, 1000), 40, track
                writing.mux(packet)
    return path
