"""Two coaches and no referee, in a real browser, on a simulated recording with practice runs between its plays.

    python benchmarks/coaches.py [--plays 20] [--seed 1] [--folder out/coaches]

The recording is the table's camera, and waits while the coaches tap. It is played twice: once with the taps that
coaches would make, and once with none, after which every play is claimed from the list of runs. What the camera has no
part in (a change of ends, a punt's announcement, a coin, an extra point) is entered through the API and not counted.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from calibration.board import Board
from skyjudge.simulation import write_recording
from tests.browser.screen import Screen
from tests.support.browser import chromium, watched_page
from tests.support.live_table import save_board
from tests.support.server import PATIENCE_S, running_server
from tests.support.staged_camera import StagedCamera
from vision.simulator.looks import Look
from vision.simulator.plays.game import record_game

FPS = 20
_TRUE_SPOT_YD = 0.5
_NEEDS_NO_TAP = ("return", "keep")


class Coaches:
    def __init__(self, page, server, camera: StagedCamera) -> None:
        self.screen, self.server, self.camera = Screen(page, server), server, camera
        self.taps = 0

    def watch_until(self, time_s: float) -> None:
        self.camera.show(round(time_s * FPS))
        self.server.live.plays.wait_for_jobs(PATIENCE_S)

    def tap(self, act) -> None:
        """Once the screen has caught up with the table. Returns when the table has answered."""
        seq = self.server.table()["game"]["seq"]
        self.screen.page.wait_for_function("seq => window.link?.table.game.seq === seq", arg=seq)
        with self.screen.page.expect_response(lambda response: response.request.method == "POST"):
            act()
        self.taps += 1

    def tap_man(self, place_mm: list[float]) -> None:
        self.screen.wait_for_picture()
        self.tap(lambda: self.screen.tap(self.server.live.camera.calibration.camera.project(place_mm, 5)))

    def say_stop(self, stop: dict) -> None:
        """A throw is a tap on the receiver, and the camera sees how it ends."""
        play, outcome = self.server.table()["play"], stop["outcome"]
        if not (play and play["stop"]) or outcome in _NEEDS_NO_TAP or "throw" in play["stops"]:
            return None
        if outcome == "incomplete":
            return self.tap(lambda: self.screen.press("Incomplete"))
        if self.server.table()["game"]["state"]["pending"]:
            self.screen.press("Pass or pitch")
            self.taps += 1
        if outcome != "throw" or self.server.table()["game"]["state"]["pending"]:
            self.screen.press(outcome.capitalize())
            self.taps += 1
        return self.tap_man(stop["carrier_mm"])

    def settle(self) -> float | None:
        """Confirms a ruling that still waits, and gives the last play's spot."""
        state = self.server.table()["game"]["state"]
        if state["pending"] and state["pending"]["outcome"]:
            self.tap(self.screen.press_accept)
        elif self.server.table()["play"]:
            self.server.act("void")
        record = self.server.live.book.game.plays()[-1]
        if record.outcome is None:
            return None
        ends_yd = {"no_gain": record.before.los_yd, "touchdown": 50 + 50 * record.before.direction.sign}
        return ends_yd.get(record.outcome.type, getattr(record.outcome, "spot_yd", None))

    def put_game_at(self, play: dict, is_exact: bool) -> None:
        """Only what differs. A line within half a yard is left as the camera's last spot made it."""
        if self.server.table()["game"]["state"]["phase"] == "fumble":
            self.server.act("fumble_flip", heads=True)
        state, phase = (
            self.server.table()["game"]["state"],
            play["call"] if play["call"] in ("kickoff", "punt") else "scrimmage",
        )
        is_there = is_exact and (state["phase"], state["direction"]) == (phase, play["direction"])
        if not is_there or abs(state["los_yd"] - play["line_of_scrimmage"]) > _TRUE_SPOT_YD:
            line = {} if phase == "kickoff" else {"los_yd": play["line_of_scrimmage"], "down": play["down"]}
            self.server.act("correct", play=phase, direction=play["direction"], **line)


def is_true(spot_yd: float | None, play: dict) -> bool:
    return spot_yd is not None and abs(min(max(spot_yd, 0), 100) - min(max(play["spot_yd"], 0), 100)) <= _TRUE_SPOT_YD


def with_taps(coaches: Coaches, truth: dict) -> None:
    coaches.screen.press("No referee")
    plays, rows = truth["plays"], []
    coaches.put_game_at(plays[0], is_exact=False)
    for play, following in zip(plays, [*plays[1:], None], strict=True):
        coaches.watch_until(play["start_s"] - 0.2)
        coaches.taps = 0
        if play["call"] in ("kickoff", "punt"):
            coaches.tap(lambda: coaches.screen.press("Watch the kick"))
        else:
            coaches.tap_man(play["carrier_mm"])
        for (_, stop_s), stop in zip(play["runs_s"], play["stops"], strict=False):
            coaches.watch_until(stop_s + 0.7)
            coaches.say_stop(stop)
        coaches.watch_until(following["start_s"] - 0.2 if following else truth["duration_s"] - 0.2)
        said = coaches.server.table()["game"]["proposal"]
        spot_yd = coaches.settle()
        rows.append((play, coaches.taps, is_true(spot_yd, play)))
        print(f"{play['kind']:14} {coaches.taps} taps, spot {spot_yd} for {play['spot_yd']}. {said or ''}", flush=True)
        if following:
            coaches.put_game_at(following, is_exact=True)
    runs = [taps for play, taps, _ in rows if play["call"] == "rb"]
    print(f"With no referee: {statistics.mean(runs):.2f} taps a run play ({len(runs)} of them),", end=" ")
    print(f"{statistics.mean(taps for _, taps, _ in rows):.2f} over all {len(rows)} plays.")
    print(f"Spots within {_TRUE_SPOT_YD} yards of the truth: {sum(true for *_, true in rows)} of {len(rows)}.\n")


def with_no_tap(coaches: Coaches, truth: dict) -> None:
    server, runs_of = coaches.server, []
    for play in truth["plays"]:
        runs_of.append([])
        for _, stop_s in play["runs_s"]:
            coaches.watch_until(stop_s + 0.7)
            runs_of[-1].append(server.table()["runs"][0]["id"])
    coaches.watch_until(truth["duration_s"] - 0.2)
    print(f"With no tap: {len(server.get('/api/runs'))} runs kept, {len(server.get('/api/plays'))} plays listed.")
    proposed = told = 0
    for play, runs in zip(truth["plays"], runs_of, strict=True):
        coaches.put_game_at(play, is_exact=False)
        coaches.screen.press("All runs")
        coaches.screen.dialog.get_by_role("button", name=f"Run {runs[0]} ·").click()
        coaches.tap(lambda: coaches.screen.press("Claim as a play"))
        proposed += is_true(getattr(server.live.book.game.state.pending, "outcome", None) and spot_of(server), play)
        tell(server, play, runs)
        spot_yd = coaches.settle()
        told += is_true(spot_yd, play)
        print(f"{play['kind']:14} runs {runs}, spot {spot_yd} for {play['spot_yd']}", flush=True)
    count = len(truth["plays"])
    print(f"True spots afterwards: {proposed} of {count} as the camera proposed, {told} once told who had the ball.")


def spot_of(server) -> float | None:
    state = server.live.book.game.state
    ends_yd = {"no_gain": state.los_yd, "touchdown": 50 + 50 * state.direction.sign}
    return ends_yd.get(state.pending.outcome.type, getattr(state.pending.outcome, "spot_yd", None))


def tell(server, play: dict, runs: list[int]) -> None:
    """The corrections that taps in the replay would send."""

    def man_at(place_mm, run: int, at_the_end: bool):
        frames = server.get(f"/api/plays/{run}/tracks")
        running = [one for one in frames if one["running"]]
        men = (running[-1] if at_the_end else running[0])["players"]
        return min(men, key=lambda man: abs(complex(man["x_mm"], man["y_mm"]) - complex(*place_mm)))["id"]

    if play["call"] in ("kickoff", "punt"):
        return
    corrections = [{"carrier": man_at(play["carrier_mm"], runs[0], at_the_end=False)}]
    for index, stop in enumerate(play["stops"]):
        man = stop["carrier_mm"] and man_at(stop["carrier_mm"], runs[min(index + 1, len(runs) - 1)], at_the_end=False)
        corrections.append({"stop": index, "outcome": stop["outcome"], "carrier": man})
    for correction in corrections:
        answer = server.http.post(f"/api/plays/{runs[0]}/corrections", json=correction)
        if answer.status_code != 200:
            print(f"  refused: {answer.json()['message']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--plays", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, default=Path("out/coaches"), help="The recording is kept here.")
    parser.add_argument("--only", choices=["film", "with_taps", "with_no_tap"])
    options = parser.parse_args()
    folder = options.folder / f"{options.plays}-plays-seed-{options.seed}"
    if not (folder / "truth.json").exists():
        look = Look.random(options.seed, plain=True, picture_size=(1280, 720))
        write_recording(record_game(look, 0, options.seed, options.plays), folder, FPS)
    truth = json.loads((folder / "truth.json").read_bytes())
    for part in (part for part in (with_taps, with_no_tap) if options.only in (None, part.__name__)):
        with tempfile.TemporaryDirectory() as data, chromium() as browser:
            save_board(data, Board(**truth["field"]))
            camera = StagedCamera(folder / "recording.mp4")
            with running_server(Path(data), camera) as server, watched_page(browser) as page:
                page.expected_errors.append("Failed to load resource")
                coaches = Coaches(page, server, camera)
                page.evaluate("async () => { window.link = (await import('/static/session.js')).link; }")
                part(coaches, truth)


if __name__ == "__main__":
    main()
