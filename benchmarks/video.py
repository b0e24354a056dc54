"""What reading, skimming and recording 1080p video cost, beside the plain PyAV way of doing each."""

import argparse
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import av
import cv2
import numpy as np

from vision.video.ahead import ahead
from vision.video.feed import Feed
from vision.video.file import VideoFile
from vision.video.tape import Tape
from vision.video.writer import VideoWriter

SAMPLE = Path(__file__).parents[1] / "sample_videos" / "run" / "clip.mp4"
FPS = 60


def film(path: Path, count: int) -> None:
    """The sample play, enlarged, repeated and given a sensor's noise."""
    sample = list(VideoFile(SAMPLE).frames(0, count))
    noises = np.random.default_rng(0).integers(0, 6, (5, 1080, 1920, 3), dtype=np.uint8)
    with VideoWriter(path, FPS) as writer:
        for number in range(count):
            picture = cv2.resize(sample[number % len(sample)].picture, (1920, 1080))
            writer.write(cv2.add(picture, noises[number % len(noises)]))


def plain(path: Path, convert_every: int | None) -> None:
    with av.open(path) as container:
        container.streams.video[0].thread_type = "AUTO"
        for number, frame in enumerate(container.decode(video=0)):
            if convert_every and number % convert_every == 0:
                frame.to_ndarray(format="bgr24")


def record_by_encoding(path: Path) -> None:
    with VideoWriter(path.with_name("encoded.mp4"), FPS, preset="ultrafast") as writer:
        for frame in VideoFile(path).frames():
            writer.write(frame.picture)


def record_by_copying(path: Path) -> None:
    with av.open(path) as container:
        feed, tape = Feed(container, path.name, is_file=True), Tape(preroll_s=10)
        for chunk in feed.chunks(0):
            tape.add(feed, chunk)
            if tape.captured == 1:
                tape.record(path.with_name("copied.mp4"), 0)
        tape.close()


WAYS: dict[str, Callable[[Path], object]] = {
    "PyAV: decode": lambda path: plain(path, None),
    "PyAV: decode and convert": lambda path: plain(path, 1),
    "skyjudge: decode and convert": lambda path: deque(ahead(VideoFile(path).frames()), maxlen=0),
    "PyAV: a picture every 2 s": lambda path: plain(path, 2 * FPS),
    "skyjudge: a picture every 2 s": lambda path: [frame.picture.shape for frame in VideoFile(path).skim(2)],
    "decode, and record by encoding": record_by_encoding,
    "skyjudge: record by copying": record_by_copying,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    count = 20 if parser.parse_args().quick else 1200
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clip.mp4"
        film(path, count)
        print(f"{count} frames of 1080p H.264{'frames/s':>20}{'CPU ms/frame':>14}")
        for name, way in WAYS.items():
            started_s, started_cpu_s = time.perf_counter(), time.process_time()
            way(path)
            fps = count / (time.perf_counter() - started_s)
            print(f"{name:36}{fps:10.0f}{(time.process_time() - started_cpu_s) / count * 1000:14.2f}")


if __name__ == "__main__":
    main()
