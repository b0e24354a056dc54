"""Cutting the idle tail off a recording that was kept open in case the board ran on."""

from itertools import islice
from pathlib import Path

import av

from skyjudge.store.plays import written_whole
from vision.video.opening import open_file


def trim(path: Path, frame_count: int) -> None:
    """Nothing is encoded again. A few later frames stay where the ones that are kept depend on them."""
    with written_whole(path) as unfinished, open_file(path) as source:
        track = source.streams.video[0]
        stamps = [packet.pts for packet in source.demux(track) if packet.pts is not None]
        last_shown = sorted(stamps)[:frame_count][-1]
        kept = 1 + max(place for place, stamp in enumerate(stamps) if stamp <= last_shown)
        with open_file(path) as again, av.open(f"file:{unfinished}", "w", format="mp4") as trimmed:
            copy = trimmed.add_stream_from_template(track, opaque=True, time_base=track.time_base)
            for packet in islice(again.demux(again.streams.video[0]), kept):
                packet.stream = copy
                trimmed.mux_one(packet)
