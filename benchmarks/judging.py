"""How long it takes to judge a stored ten-second play again. The target is 100 ms.

The play is the worst ordinary case: 22 measured men at 60 frames a second, the lines pushing against each other
throughout, and a carrier who brushes past two defenders and runs into the back of a third before he is tackled.
Reading the same file with Python's csv module and nothing else is the baseline.
"""

import argparse
import csv
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from adjudicator.judge import judge
from adjudicator.play import Direction, Play
from adjudicator.profile import Profile
from adjudicator.snapshot import Player, Snapshot, Team
from calibration.board import Board
from skyjudge.formats.tracks import read_tracks, write_tracks
from vision.simulator.plays import with_noise

FPS, RUN_S, STILL_S = 60, 10.0, 0.5
CARRIER = 8
PLAY = Play(Board(1000, 500), los_yd=40, direction=Direction.RIGHT, carrier=CARRIER)

# For each man, the (time, x, y) that he passes through.
OFFENSE = [[(0, 385, y), (0.2, 392, y), (10, 410, y)] for y in (250, 272, 228, 294, 206, 360, 140)]
OFFENSE += [
    [(0, 350, 250)],
    [(0, 310, 225), (2, 330, 60), (7, 700, 60), (9.3, 760, 60)],
    [(0, 310, 275)],
    [(0, 365, 430)],
]
DEFENSE = [[(0, 426, y), (0.2, 418, y), (10, 436, y)] for y in (250, 272, 228, 294, 206)]
DEFENSE += [[(0, 500, 78)], [(0, 600, 42)], [(0, 460, 140)], [(0, 460, 360)]]
DEFENSE += [[(7, 726, 60), (9.3, 786, 60)], [(8, 760, 160), (9.6, 760, 80.5)]]
HEADINGS = {20: 0, 21: 270}


def ten_second_play() -> list[Snapshot]:
    men = [
        Player(
            number,
            Team.OFFENSE if number < 11 else Team.DEFENSE,
            0,
            0,
            HEADINGS.get(number, 180 * (number > 10)),
            26,
            15,
            5,
        )
        for number in range(22)
    ]
    paths = [np.array(path).T for path in OFFENSE + DEFENSE]
    snapshots = []
    for frame in range(round((RUN_S + 2 * STILL_S) * FPS)):
        now_s = frame / FPS - STILL_S
        players = tuple(
            replace(man, x_mm=float(np.interp(now_s, times, xs)), y_mm=float(np.interp(now_s, times, ys)))
            for man, (times, xs, ys) in zip(men, paths, strict=True)
        )
        snapshots.append(Snapshot(frame, frame / FPS, 0 < now_s <= RUN_S, players))
    return with_noise(snapshots, error_mm=0.4)


def timed(label: str, work: Callable[[], object], repeats: int) -> None:
    wall_ms, cpu_ms = [], []
    for _ in range(repeats):
        wall_s, cpu_s = time.perf_counter(), time.process_time()
        work()
        wall_ms.append(1000 * (time.perf_counter() - wall_s))
        cpu_ms.append(1000 * (time.process_time() - cpu_s))
    print(f"{label:32} {statistics.median(wall_ms):7.1f} ms ({statistics.median(cpu_ms):.1f} ms of CPU)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="3 repeats instead of 21")
    repeats, profile = 3 if parser.parse_args().quick else 21, Profile()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tracks.csv"
        write_tracks(path, ten_second_play())
        snapshots = read_tracks(path)
        print(f"{len(snapshots)} frames. {judge(snapshots, PLAY, profile).result.text}")
        timed("judging", lambda: judge(snapshots, PLAY, profile), repeats)
        timed("reading tracks.csv", lambda: read_tracks(path), repeats)
        timed("csv.reader alone (baseline)", lambda: list(csv.reader(path.read_text().splitlines())), repeats)


if __name__ == "__main__":
    main()
