"""The broadcast: its frame rate in a real browser, what it adds to the table's delays, and a game's highlights.

    python benchmarks/broadcast.py [--plays 10] [--fps 30] [--seed 1] [--folder out/live] [--only page|highlights]

The plays are those of live.py, at 1080p. They are refereed twice: with no broadcast, which is the baseline, and with
`/broadcast` open at 1920 x 1080 in Chromium on the same cores, without a GPU. The highlights' baseline is decoding the
game's videos once.
"""

import argparse
import math
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from adjudicator.game import actions
from adjudicator.game.terms import Setup
from adjudicator.profile import Profile
from benchmarks.live import Viewer, camera_of, cpu_s, film_plays, join, referee
from calibration.board import Board
from calibration.find import calibrate
from skyjudge.analysis import analyze
from skyjudge.broadcast.field import View, lines_of, paint_lines, straightened
from skyjudge.broadcast.highlights import Highlights
from skyjudge.broadcast.layers import Layer
from skyjudge.broadcast.sheet import MOVING_WIDTH_PX
from skyjudge.formats.play_file import read_play_file
from skyjudge.formats.tracks import read_tracks
from skyjudge.play.footage import Footage
from skyjudge.store import Store
from skyjudge.workbench.archive import Archive
from tests.support.aired import propose
from tests.support.browser import chromium
from tests.support.live_table import save_board
from tests.support.server import serve_command
from vision.video.file import VideoFile

_NOTE_FRAMES = """() => {
    const draw = ImageBitmapRenderingContext.prototype.transferFromImageBitmap;
    window.frames_drawn = [];
    ImageBitmapRenderingContext.prototype.transferFromImageBitmap = function (bitmap) {
        if (this.canvas.className === "field") frames_drawn.push([performance.now() / 1000, this.canvas.ariaLabel]);
        draw.call(this, bitmap);
    };
}"""
_NO_PICTURE_S = 0.9
"""The camera's file has a hole of a second between plays."""


def refereed(plays: list[dict], fps: int, folder: Path, on_air: bool) -> None:
    data = folder / f"data-{on_air}"
    save_board(data, Board(**plays[0]["play"]["field"]))
    with serve_command(data, folder / "camera.mp4") as server, ExitStack() as stack:
        viewer = Viewer(stack.enter_context(server.socket("pictures=1")))
        viewer.start()
        if on_air:
            page = stack.enter_context(chromium()).new_page(viewport={"width": 1920, "height": 1080})
            page.goto(f"{server.url}/broadcast")
        while camera_of(server)["captured"] < plays[0]["first"]:
            time.sleep(0.1)
        if on_air:
            page.evaluate(_NOTE_FRAMES)
        table = psutil.Process(server.process.pid)
        browser = [one for one in psutil.Process().children(recursive=True) if "chrom" in one.name()]
        before, began_s, sent = (cpu_s(table), sum(map(cpu_s, browser))), time.perf_counter(), []
        for play in plays:
            sent.append(referee(server, play, fps))
            time.sleep(max(0.0, sent[-1][1] + play["frames"] / fps + 0.5 - time.perf_counter()))
        length_s = time.perf_counter() - began_s
        cores = np.subtract((cpu_s(table), sum(map(cpu_s, browser))), before) / length_s
        drawn = page.evaluate("frames_drawn") if on_air else []
    print(f"{'With the' if on_air else 'With no'} broadcast, load {os.getloadavg()[0]:.1f}")
    print(f"  cores used: {cores[0]:.2f} by the table, {cores[1]:.2f} by the browser")
    if drawn:
        print(f"  the browser's processor time a picture: {1000 * cores[1] * length_s / len(drawn):.1f} ms")
    for what, title in (("contact", "contact to ruling"), ("stop", "stop to result")):
        delays_s = [
            viewer.heard_s.get((play_id, what), math.inf) - start_s - play[what] / fps
            for play, (play_id, start_s) in zip(plays, sent, strict=True)
        ]
        print(f"  {title}: median {np.percentile(delays_s, 50, method='higher'):.3f} s")
    if drawn:
        gaps_s = np.diff([time_s for time_s, shot in drawn if shot == "live"])
        gaps_s = gaps_s[gaps_s < _NO_PICTURE_S]
        print(f"  the live field: {1 / gaps_s.mean():.1f} frames a second, over {gaps_s.sum():.0f} s")


def time_a_live_picture(video: Path, footage: Footage, los_yd: float) -> None:
    """Processor time, which a busy machine changes little."""
    camera, view, used_s = footage.calibration_at(0).camera, View.whole(footage.board), []
    for frame, snapshot in zip(VideoFile(video).frames(), footage.tracks, strict=False):
        picture, began_s = frame.picture, time.process_time()
        canvas = straightened(picture, camera, view, MOVING_WIDTH_PX)
        paint_lines(canvas, footage.board, lines_of(los_yd, los_yd + 10), snapshot)
        Layer("stage", "live", canvas.picture)
        used_s.append(time.process_time() - began_s)
    print(f"A live picture takes the table {1000 * np.median(used_s):.1f} ms of processor time")


def highlights(plays: list[dict], folder: Path, count: int = 40) -> None:
    board, clips = Board(**plays[0]["play"]["field"]), []
    calibration = calibrate(VideoFile(plays[0]["video"]).frame(0).picture, board)
    for play in plays:
        if not ((out := play["video"].with_suffix("")) / "tracks.csv").exists():
            analyze(play["video"], out, play["play"], calibration=calibration, annotated_video=False)
        told = read_play_file(out / "judged-play.json").resolve()
        footage = Footage(read_tracks(out / "tracks.csv"), board, ((0, calibration),))
        clips.append((play["video"], footage, told.los_yd, told.direction, told.carrier))
    time_a_live_picture(*clips[0][:3])
    with Store(folder / "game") as store:
        game = store.create_game(Setup(), Profile())
        store.append(game, actions.StartAt(los_yd=20))
        for clip in islice(cycle(clips), count):
            propose(store, game, *clip)
            store.append(game, actions.Accept() if store.game(game).state.pending.outcome else actions.NoGain())
            if store.game(game).state.loose_ball:
                store.append(game, actions.FumbleFlip(heads=True))
        made, began = Highlights(Archive(store), game), (time.perf_counter(), time.process_time())
        made.write_video(path := folder / "highlights.mp4")
    wall_s, used_s = np.subtract((time.perf_counter(), time.process_time()), began)
    decoding_s = -time.process_time()
    frames = sum(frame.picture is not None for play in plays for frame in VideoFile(play["video"]).frames())
    decoding_s = (decoding_s + time.process_time()) * count / len(plays)
    length_s, size_mb = VideoFile(path).duration_s, path.stat().st_size / 1e6
    print(f"Highlights of {count} plays: {len(made.chosen())} chosen, {length_s:.0f} s long, {size_mb:.0f} MB")
    print(f"  made in {wall_s:.0f} s, with {used_s:.0f} s of processor time, load {os.getloadavg()[0]:.1f}")
    print(f"  decoding all {frames * count // len(plays)} frames once takes {decoding_s:.0f} s of processor time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--plays", type=int, default=10)
    parser.add_argument("--fps", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, default=Path("out/live"), help="The filmed plays are kept here.")
    parser.add_argument("--only", choices=["page", "highlights"])
    options = parser.parse_args()
    filmed = options.folder / f"1080p{options.fps}-seed-{options.seed}"
    plays = film_plays(filmed, options.plays, (1920, 1080), options.fps, options.seed)
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "highlights":
            join(plays, Path(folder, "camera.mp4"), options.fps)
            for on_air in (False, True):
                refereed(plays, options.fps, Path(folder), on_air)
        if options.only != "page":
            highlights(plays, Path(folder))


if __name__ == "__main__":
    main()
