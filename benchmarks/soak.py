"""A day's plays through one table, as fast as it takes them, with eight clients: does anything grow?

    python benchmarks/soak.py [--plays 400] [--quick]

Each play is the sample's first run, cut to under three seconds at 10 frames a second. It is recorded, tracked,
judged, stored and accepted through the real API; now and then it is replayed, and a client leaves and resumes. Clients
share the server's process, so the memory is an upper bound. The first stretch of plays is the baseline for the others.
"""

import argparse
import json
import statistics
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from websockets.exceptions import ConnectionClosed

sys.path.insert(0, str(Path(__file__).parents[1]))

from skyjudge.formats.tracks import read_tracks
from tests.support.live_table import CARRIER, RUN, save_board
from tests.support.server import PATIENCE_S, running_server
from tests.support.staged_camera import StagedCamera
from vision.video.file import VideoFile
from vision.video.writer import VideoWriter

CLIENTS = 8
STRETCHES = 8
PLAYS_IN_A_GAME = 50
_STEP, _SET_FRAMES, _REST_FRAMES = 3, 5, 8
_ALLOWED_MEMORY_GROWTH, _ALLOWED_DELAY_GROWTH, _ALLOWED_MORE_FILES = 1.15, 1.5, 4


class Client(threading.Thread):
    """Follows the log, and checks that no event is missed or doubled, across reconnections too."""

    def __init__(self, server) -> None:
        super().__init__(daemon=True)
        self.server, self.socket = server, None
        self.game_id, self.seq = server.table()["game_id"], 0
        self.out_of_order = 0
        self.rulings = threading.Semaphore(0)
        self.is_done = False

    def run(self) -> None:
        while not self.is_done:
            query = f"after={self.seq}&game={self.game_id}&pictures=1"
            with suppress(ConnectionClosed), self.server.socket(query) as self.socket:
                for raw in self.socket:
                    if isinstance(raw, bytes):
                        self.socket.send("next")
                    elif raw.startswith('{"type":"event"'):
                        self._count(json.loads(raw))

    def _count(self, event: dict) -> None:
        self.out_of_order += event["seq"] != (self.seq + 1 if event["game_id"] == self.game_id else 1)
        self.game_id, self.seq = event["game_id"], event["seq"]
        if event["judgement"]:
            self.rulings.release()


def write_short_clip(path: Path) -> int:
    """Returns the frame at which the board stops."""
    running = [one.frame for one in read_tracks(RUN.video.with_name("tracks.csv.gz")) if one.running]
    first = running[0] - _STEP * _SET_FRAMES
    with VideoWriter(path, fps=30 // _STEP, crf=18, preset="ultrafast") as writer:
        for frame in VideoFile(RUN.video).pick(range(first, running[-1] + _STEP * _REST_FRAMES, _STEP)):
            writer.write(frame.picture)
    return (running[-1] - first) // _STEP + 1


def play_once(server, camera: StagedCamera, clients: list[Client], stop_frame: int, number: int) -> float:
    """Returns the time from the stop until the last client has the ruling."""
    if number % PLAYS_IN_A_GAME == 0:
        server.post("/api/games")
    server.act(
        "correct", play="scrimmage", possession="home", direction="right", los_yd=RUN.play.line_of_scrimmage, down=1
    )
    camera.cut()
    camera.show(_SET_FRAMES - 2)
    play = f"/api/plays/{server.post('/api/play', CARRIER)['play']['id']}"
    camera.show(stop_frame)
    stopped_s = time.monotonic()
    camera.show()
    if not all(client.rulings.acquire(timeout=PATIENCE_S) for client in clients):
        sys.exit(f"Play {number} got no ruling: {server.table()['play']}")
    delay_s = time.monotonic() - stopped_s
    if number % 10 == 5:
        server.get(f"{play}/tracks")
        server.http.get(f"{play}/frames/{stop_frame}").raise_for_status()
        clients[number // 10 % CLIENTS].socket.close()
    server.act("accept")
    return delay_s


def soak(plays: int, folder: Path) -> bool:
    stop_frame = write_short_clip(folder / "clip.mp4")
    save_board(folder, RUN.play.board())
    camera, process, rows = StagedCamera(folder / "clip.mp4"), psutil.Process(), []
    stretch, began_s = max(1, plays // STRETCHES), time.monotonic()
    print("plays  memory MB  open files  threads  stop to ruling, median ms  seconds")
    with running_server(folder, camera) as server:
        clients = [Client(server) for _ in range(CLIENTS)]
        for client in clients:
            client.start()
        for first in range(0, plays, stretch):
            numbers = range(first, min(first + stretch, plays))
            delay_s = statistics.median(play_once(server, camera, clients, stop_frame, one) for one in numbers)
            time.sleep(0.5)  # A client that was sent away is back by then.
            files = process.num_handles() if sys.platform == "win32" else process.num_fds()
            rows.append((process.memory_info().rss / 2**20, files, delay_s))
            print(
                f"{numbers.stop:5}  {rows[-1][0]:9.0f}  {files:10}  {threading.active_count():7}  "
                f"{delay_s * 1000:25.0f}  {time.monotonic() - began_s:7.0f}"
            )
        for client in clients:
            client.is_done = True
    (memory_mb, files, delay_s), last = rows[0], rows[-1]
    checks = {
        "memory level": last[0] <= memory_mb * _ALLOWED_MEMORY_GROWTH,
        "open files level": last[1] <= files + _ALLOWED_MORE_FILES,
        "delay level": last[2] <= delay_s * _ALLOWED_DELAY_GROWTH,
        "every event once and in order": not any(client.out_of_order for client in clients),
    }
    print("; ".join(f"{name}: {'yes' if holds else 'NO'}" for name, holds in checks.items()))
    return all(checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--plays", type=int, default=400)
    parser.add_argument("--quick", action="store_true", help="Eight plays: too few for memory to level off.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        is_level = soak(8 if options.quick else options.plays, Path(folder))
    sys.exit(0 if is_level or options.quick else 1)


if __name__ == "__main__":
    main()
