"""Accuracy on 100 simulated plays whose covers and figures were kept out of training.

    python benchmarks/held_out.py --cases DIR                 # film what is missing, analyse, score
    python benchmarks/held_out.py --cases DIR --keep-tracks   # judge the saved tracks again

Filming takes about ten minutes of one core and is done once: a stopped run goes on where it was.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
from scoring import Tally, score

from calibration.errors import SkyjudgeError
from skyjudge.analysis import outputs
from skyjudge.analysis.job import analyze
from skyjudge.simulation import write_case
from vision.simulator.looks import Look
from vision.simulator.plays import FAULTS, simulate

FIRST_CONTACTS = {"back": 20, "rear_corner": 10, "front": 5, "side": 5}
OTHER_PLAYS = {
    **{"graze": 6, "near_miss": 5, "sack": 5, "touchdown": 3, "out_of_bounds": 3, "fumble": 3, "tackler_falls": 3},
    **{"down": 1, "qb_removed": 2, "qb_swapped": 2, "catch": 3, "pitch": 2, "interception": 1, "stick_pass": 1},
    **{"kickoff": 1, "punt": 1},
}
FAULT_MARGIN_MM = 2.5
CAMERAS = {
    (1920, 1080, 30): 43,
    (1080, 1920, 30): 3,
    (1920, 1080, 60): 8,
    (1280, 720, 30): 28,
    (1280, 720, 60): 12,
    (1280, 720, 120): 3,
    (3840, 2160, 30): 3,
}
FIRST_SEED = 500_000
QUICK_CASES = 3


@dataclass(frozen=True)
class Case:
    number: int
    kind: str
    fault: str | None
    margin_mm: float
    size: tuple[int, int]
    fps: int

    @property
    def name(self) -> str:
        what = self.kind if not self.fault else self.fault if self.margin_mm > 0 else f"legal-{self.fault}"
        return f"{self.number:03}-{what}"

    def film(self, folder: Path) -> None:
        """Some figures cannot make some plays, so a few tables are tried."""
        for seed in range(FIRST_SEED + self.number, FIRST_SEED + 5000, 1000):
            look = Look.random(seed, held_out=True, picture_size=self.size)
            try:
                play = simulate(self.kind, seed, fps=self.fps, look=look, fault=self.fault, margin_mm=self.margin_mm)
            except SkyjudgeError:
                continue
            write_case(play, folder)
            return
        raise SkyjudgeError(f"{self.name} could not be staged.")


def plan() -> list[Case]:
    """Shuffled, so that the first few are a fair sample."""
    plays: list[tuple[str, str | None, float]] = []
    plays += [(kind, None, 0.0) for kind, count in (FIRST_CONTACTS | OTHER_PLAYS).items() for _ in range(count)]
    plays += [("formation", fault, sign * FAULT_MARGIN_MM) for fault in FAULTS for sign in (1, -1)]
    cameras = [camera for camera, count in CAMERAS.items() for _ in range(count)]
    rng = np.random.default_rng(0)
    pairs = zip(rng.permutation(len(plays)), rng.permutation(len(cameras)), strict=True)
    return [
        Case(number, *plays[play], cameras[camera][:2], cameras[camera][2])
        for number, (play, camera) in enumerate(pairs)
    ]


def examine(clip: Path, result: Path, keep_tracks: bool) -> Tally:
    try:
        if not (keep_tracks and (result / outputs.TRACKS).exists()):
            analyze(clip / "clip.mp4", result, clip / "play.json", annotated_video=False)
    except SkyjudgeError as error:
        return score(clip, None, str(error))
    return score(clip, result)


def report(tallies: dict[Case, Tally], clips: Path) -> None:
    styles: dict[str, Tally] = defaultdict(Tally)
    everything, first_contacts = Tally(), Tally()
    for case, tally in tallies.items():
        look = json.loads((clips / case.name / "truth.json").read_text(encoding="utf-8"))["look"]
        for style in (*look.split(", "), f"{min(case.size)}p", f"{case.fps} fps"):
            styles[style].add(tally)
        everything.add(tally)
        if case.kind in FIRST_CONTACTS:
            first_contacts.add(tally)
    print("\nStyles, worst first")
    for style, tally in sorted(styles.items(), key=lambda item: -item[1].figures().get("position_mm_p95", np.inf)):
        print(f"  {style:18} {tally.line('recall', 'position_mm_p95', 'gap_mm_p95', 'heading_deg_p95', 'flipped')}")
    print("\nFirst contacts:", first_contacts.line("decided"))
    print("All, from simulation:", everything.line(*everything.figures()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=Path, default=Path("out/held_out"), help="where clips and results are kept")
    parser.add_argument("--only", default="*", help="a glob over the cases' names")
    parser.add_argument("--quick", action="store_true", help=f"the first {QUICK_CASES} cases")
    parser.add_argument("--film-only", action="store_true", help="make the clips and stop")
    parser.add_argument("--no-filming", action="store_true", help="score only the clips that are already there")
    parser.add_argument("--keep-tracks", action="store_true", help="track only the clips that have no saved tracks")
    options = parser.parse_args()
    cases = [case for case in plan() if fnmatch(case.name, options.only)][: QUICK_CASES if options.quick else None]
    clips, tallies = options.cases / "clips", {}
    for case in cases:
        if not (clips / case.name / "truth.json").exists():
            if options.no_filming:
                continue
            case.film(clips / case.name)
            print(f"{case.name:30} filmed", flush=True)
        if not options.film_only:
            tally = tallies[case] = examine(
                clips / case.name, options.cases / "results" / case.name, options.keep_tracks
            )
            figures = tally.line("recall", "position_mm_p95", "gap_mm_p95", "id_switches", grades=False)
            print(f"{case.name:30} {next(iter(tally.grades)):9} {figures} {'; '.join(tally.notes)}", flush=True)
    if tallies:
        report(tallies, clips)


if __name__ == "__main__":
    main()
