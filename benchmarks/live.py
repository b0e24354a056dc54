"""A live table with a 1080p camera: how soon viewers hear of a contact, what is dropped, and what is recorded.

    python benchmarks/live.py [--plays 10] [--quick]

`skyjudge serve` runs as a process of its own and reads an MJPEG stream on loopback. This process is the camera, the
referee and the viewers, so it knows when each frame left. It runs with one viewer and then with eight.
"""

import argparse
import json
import math
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import av
import numpy as np
import psutil
from websockets.exceptions import ConnectionClosed

sys.path.insert(0, str(Path(__file__).parents[1]))

from calibration.result import Calibration
from skyjudge.analysis.job import analyze
from skyjudge.formats.rulings import judgement_from_json
from skyjudge.live.play.archive import TABLE_CALIBRATION
from tests.support.live_table import save_board
from tests.support.mjpeg_server import MjpegServer
from tests.support.server import parse, serve_command
from vision.simulator.filming import film
from vision.simulator.looks import Look
from vision.simulator.plays import simulate
from vision.video.pictures import encode_picture

_STILL_FRAMES = 6
_PAUSE_S = 0.7
"""Long enough to be a hole, so that the table expects the men to stand elsewhere afterwards."""


class Script:
    """A hand mends an offside, and then a run ends in a tackle."""

    def __init__(self, size: tuple[int, int], fps: int) -> None:
        look = Look.random(3, plain=True, picture_size=size)
        play = simulate("side", 1, fps=fps, look=look, fault="offside", mend=True, still_s=1.0)
        snapshots = play.snapshots()
        self.fps, self.board, self.play_file = fps, look.board, play.play_file(taps=True)
        self.jpegs = [encode_picture(picture, quality=90) for picture in film(play.scene, play.squads, fps, None, 4)]
        running = [one.frame for one in snapshots if one.running]
        self.hands_gone = 1 + max(one.frame for one in snapshots if one.hands)
        self.snap, self.stop = running[0], running[-1] + 1
        self.contact = math.ceil(play.truth()["result"]["frame"][1])


class Camera(MjpegServer):
    """Plays the script as far as `limit`, and then repeats the still frames just before it."""

    def __init__(self, script: Script) -> None:
        self.script, self.limit, self.place = script, _STILL_FRAMES, 0
        self.sent: list[int] = []
        self.first_sent_s: dict[int, float] = {}
        self._due_s = 0.0
        super().__init__([np.zeros((8, 8, 3), np.uint8)], fps=1000)

    def next_jpeg(self) -> bytes:
        self._due_s = max(self._due_s + 1 / self.script.fps, time.monotonic())
        time.sleep(max(0.0, self._due_s - time.monotonic()))
        frame = self.place if self.place < self.limit else self.limit - _STILL_FRAMES
        self.place = frame + 1
        self.sent.append(frame)
        self.first_sent_s.setdefault(frame, time.monotonic())
        return self.script.jpegs[frame]

    def start_again(self) -> None:
        self.stall()
        time.sleep(_PAUSE_S)
        self.place, self.limit, self.first_sent_s = 0, self.script.snap - 1, {}
        self.resume()

    def has_sent(self, frame: int) -> bool:
        return frame in self.first_sent_s


class Viewer(threading.Thread):
    """Takes pictures as fast as it can, and notes when it first hears of each thing in a play."""

    def __init__(self, socket) -> None:
        super().__init__(daemon=True)
        self.socket, self.pictures = socket, 0
        self.heard_s: dict[str, float] = {}

    def run(self) -> None:
        with suppress(ConnectionClosed):
            for raw in self.socket:
                now_s = time.monotonic()
                if isinstance(raw, bytes):
                    self.pictures += 1
                    self.socket.send("next")
                else:
                    self._note(parse(raw), now_s)

    def _note(self, message: dict, now_s: float) -> None:
        if message["type"] == "provisional" and message["judgement"]["result"]["kind"] == "tackle":
            self.heard_s.setdefault("contact", now_s)
        elif message["type"] == "event" and message["judgement"]:
            self.heard_s.setdefault("result", now_s)
        elif message["type"] == "table" and (formation := message["table"]["formation"]):
            if formation["verdict"] == "setting_up":
                self.heard_s["formation"] = math.inf
            elif self.heard_s.get("formation") == math.inf:
                self.heard_s["formation"] = now_s


@dataclass
class Figures:
    delays_s: dict[str, list[float]] = field(default_factory=lambda: {"formation": [], "contact": [], "result": []})
    memory_mb: list[float] = field(default_factory=list)
    play_ids: list[int] = field(default_factory=list)


def referee_one_play(server, camera: Camera, viewers: list[Viewer], figures: Figures) -> None:
    script = camera.script
    camera.start_again()
    for viewer in viewers:
        viewer.heard_s = {}
    while not camera.has_sent(script.snap - 2):
        time.sleep(0.05)
    now = server.table()["camera"]["captured"]
    server.wait_for(lambda table: table["formation"] and table["formation"]["frame"] >= now)
    play_id = server.post("/api/play", {"carrier": script.play_file["carrier"]})["play"]["id"]
    time.sleep(1)  # The coach reaches for the switch.
    camera.limit = len(script.jpegs)
    deadline_s = time.monotonic() + 60
    while not all("result" in viewer.heard_s for viewer in viewers) and time.monotonic() < deadline_s:
        time.sleep(0.05)
    table = server.table()
    print(f"play {play_id}: {table['game']['proposal']}", *(fault["text"] for fault in table["faults"]))
    if table["game"]["proposal"]:
        figures.play_ids.append(play_id)
    figures.memory_mb.append(psutil.Process(server.process.pid).memory_info().rss / 2**20)
    for what, frame in (("formation", script.hands_gone), ("contact", script.contact), ("result", script.stop)):
        sent_s = camera.first_sent_s[frame]
        figures.delays_s[what] += [viewer.heard_s.get(what, math.inf) - sent_s for viewer in viewers]
    if table["play"]:
        server.act("void")


def is_recorded_whole(folder: Path, camera: Camera) -> bool:
    """The recording is, byte for byte, an unbroken stretch of what the camera sent."""
    numbers = {jpeg: number for number, jpeg in enumerate(camera.script.jpegs)}
    with av.open(folder / "video.mp4") as video:
        recorded = [numbers.get(bytes(packet)) for packet in video.demux(video=0) if packet.size]
    is_unbroken = any(camera.sent[start : start + len(recorded)] == recorded for start in range(len(camera.sent)))
    return is_unbroken and {camera.script.snap - 2, camera.script.stop} <= set(recorded)


def equals_analyze(folder: Path) -> bool:
    calibration = Calibration.from_json(json.loads((folder / TABLE_CALIBRATION).read_bytes()))
    analyze(
        folder / "video.mp4", folder / "again", folder / "play.json", calibration=calibration, annotated_video=False
    )
    live, again = (
        judgement_from_json(json.loads((place / "rulings.json").read_bytes())) for place in (folder, folder / "again")
    )
    return (live.result, live.rulings) == (again.result, again.rulings)


def run(script: Script, viewer_count: int, plays: int, folder: Path) -> None:
    save_board(folder, script.board)
    figures = Figures()
    with Camera(script) as camera, serve_command(folder, camera.url) as server, ExitStack() as sockets:
        server.act("start_at", los_yd=script.play_file["line_of_scrimmage"], direction=script.play_file["direction"])
        before = server.wait_for(lambda table: table["formation"])["camera"]
        viewers = [Viewer(sockets.enter_context(server.socket("pictures=1"))) for _ in range(viewer_count)]
        for viewer in viewers:
            viewer.start()
        for _ in range(plays):
            referee_one_play(server, camera, viewers, figures)
        camera.stall()
        time.sleep(1)
        after = server.table()["camera"]
    captured, skipped = after["captured"] - before["captured"], after["skipped"] - before["skipped"]
    folders = [folder / "plays" / f"{play_id:06}" for play_id in figures.play_ids]
    print(f"\n{viewer_count} viewers, {plays} plays, {after['size'][0]} x {after['size'][1]} at {script.fps} fps")
    print(f"  frames: {len(camera.sent)} sent, {after['captured']} captured, {skipped / captured:.1%} skipped in view")
    print(f"  pictures at each viewer: {min(viewer.pictures for viewer in viewers) / captured:.0%} of frames or more")
    for what, title, target_s in (
        ("formation", "hands gone to formation check", 1.0),
        ("contact", "contact to provisional ruling", 0.25),
        ("result", "stop to proposed result", 2.0),
    ):
        median_s, slow_s = np.percentile(figures.delays_s[what], [50, 95], method="higher")  # inf: never heard
        print(f"  {title}: median {median_s * 1000:.0f} ms, 95% {slow_s * 1000:.0f} ms (target {target_s * 1000:.0f})")
    print(
        f"  server memory: {figures.memory_mb[0]:.0f} MB after the first play, {max(figures.memory_mb):.0f} MB at most"
    )
    print(f"  recordings with every frame: {sum(is_recorded_whole(one, camera) for one in folders)} of {plays}")
    print(f"  results equal to analyze: {sum(equals_analyze(one) for one in folders)} of {plays}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--plays", type=int, default=10)
    parser.add_argument("--fps", type=int, default=30)
    parser.add_argument("--quick", action="store_true", help="One play at 720p and 15 fps, with eight viewers only.")
    options = parser.parse_args()
    script = Script((1280, 720), 15) if options.quick else Script((1920, 1080), options.fps)
    for viewer_count, plays in [(8, 1)] if options.quick else [(1, max(1, options.plays // 3)), (8, options.plays)]:
        with tempfile.TemporaryDirectory() as folder:
            run(script, viewer_count, plays, Path(folder))


if __name__ == "__main__":
    main()
