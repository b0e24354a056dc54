"""Films sample_videos/: one drive, in which each play starts where the one before it ended."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from calibration.board import Board
from skyjudge.simulation import write_case, write_json
from vision.simulator.looks import Look
from vision.simulator.plays import SimulatedPlay
from vision.simulator.plays.game import Situation
from vision.simulator.plays.physics import STEPS_PER_S
from vision.simulator.plays.scene import Scene

FOLDER = Path(__file__).parents[1] / "sample_videos"
BOARD = Board(750, 420, hash_marks_mm=(150, 270))
STILL_S = 1.1
DRIVE: list[tuple[str, str, dict[str, Any]]] = [
    ("run", "A run round the end", {"kind": "side", "seed": 1}),
    (
        "offside",
        "A defender lines up offside",
        {"kind": "front", "seed": 2, "fault": "offside", "margin_mm": 5, "mend": True},
    ),
    ("stick_pass", "A stick pass", {"kind": "stick_pass", "seed": 3}),
    ("field_goal", "A field goal", {"kind": "field_goal", "seed": 4}),
    ("kickoff", "A kickoff return", {"kind": "kickoff", "seed": 5}),
    ("graze", "A graze", {"kind": "graze", "seed": 6}),
]


def sample_look() -> Look:
    """The most lifelike parts of a few plain tables."""
    looks = {seed: Look.random(seed, plain=True, picture_size=(1280, 720), board=BOARD) for seed in (0, 2, 6, 7)}
    cover = replace(looks[2].cover, turf=looks[6].cover.turf)
    sensor = replace(looks[2].sensor, blur_px=0.45, noise=1.0)
    return replace(looks[2], cover=cover, sensor=sensor, offense=looks[7].offense, defense=looks[0].defense)


def with_set_up(play: SimulatedPlay, previous: SimulatedPlay) -> SimulatedPlay:
    scene = Scene(play.scene.cover, previous.scene.now)
    scene.wait(0.3)
    scene.set_up(play.scene.at(0))
    scene.extend(play.scene)
    return replace(play, scene=scene)


def holds(play: SimulatedPlay, mended: bool) -> list[int]:
    """The frames at which the demonstration waits for the referee: on a fault, and before each run."""
    ends = [run.start for run in play.runs] or [play.scene.steps]
    if mended:
        # The last four acts are the mending, a pause, the run and a pause.
        ends.insert(0, play.scene.starts[-4])
    return [int(step * play.fps / STEPS_PER_S) - 2 for step in ends]


def main() -> None:
    look, situation = sample_look(), Situation(los_yd=35, sign=1)
    plays: dict[str, SimulatedPlay] = {}
    for name, _, options in DRIVE:
        plays[name] = situation.play(look=look, still_s=STILL_S, **options)
        situation = situation.after(plays[name])
    plays["offside"] = with_set_up(plays["offside"], plays["run"])
    clips = [
        {
            "title": title,
            "video": f"{name}/clip.mp4",
            "play": f"{name}/play.json",
            "holds": holds(plays[name], "mend" in options),
        }
        | ({"kind": name} if name == "field_goal" else {})
        for name, title, options in DRIVE
    ]
    for name, play in plays.items():
        write_case(play, FOLDER / name, crf=21)
        print(f"{name}: from yard {play.scrimmage.los_yd} to {play.spot_yd:.1f}", flush=True)
    write_json(FOLDER / "game.json", {"version": 1, "clips": clips})


if __name__ == "__main__":
    main()
