"""Long recordings made by joining videos end to end, without encoding anything."""

import math
from fractions import Fraction
from pathlib import Path

import av

SAMPLES = Path(__file__).parents[2] / "sample_videos"


def join_videos(paths, joined, until_s=math.inf):
    """The videos must come from one encoder with one set of options. Gives the time at which each starts.

    Each is cut before its first key frame after `until_s`.
    """
    starts_s, offset_s = [], Fraction(0)
    joined.parent.mkdir(parents=True, exist_ok=True)
    with av.open(f"file:{joined}", "w", format="mp4") as output:
        track = None
        for path in paths:
            starts_s.append(float(offset_s))
            with av.open(f"file:{path}") as part:
                source = part.streams.video[0]
                track = track or output.add_stream_from_template(source)
                shift = int(offset_s / source.time_base)
                for packet in part.demux(source):
                    if packet.is_keyframe and packet.size and packet.pts * source.time_base > until_s:
                        break
                    if packet.size:
                        offset_s += 1 / source.average_rate.limit_denominator(100)
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, track
                        output.mux(packet)
    return starts_s


def sample_drive(joined, *clips):
    return join_videos([SAMPLES / clip / "clip.mp4" for clip in clips], joined)
