"""Two coaches with no referee play a simulated game at a real table, whose tracker is told where the men are.

They forget some of their taps, enter nothing by hand, and answer truthfully what the table asks.
"""

from bisect import bisect_right
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from adjudicator.game.log import Game
from adjudicator.game.offers import offers
from calibration.camera import Camera
from calibration.lens import Lens
from calibration.result import Calibration
from skyjudge.sources.table.play.asking import asking, entries_for
from tests.support.drawn_table import SIZE, drawn_table, write_grey_clip
from tests.support.server import PATIENCE_S
from vision.simulator.plays.men import steps_in
from vision.simulator.plays.tracks import snapshot_of, with_noise

FPS, TRUE_SPOT_YD = 20, 0.5
_BUTTONS, _HANDS_EVERY = 3, 5


@dataclass
class Tally:
    plays: int = 0
    taps: int = 0
    answers: int = 0
    """These are taps too."""
    wrong: list[str] = field(default_factory=list)
    """Each snap at which the table's game was not the true one. It is put right, so that a fault counts once."""


@contextmanager
def table_for(recording, folder):
    """The server has `watch_until(time_s)`. Most frames with hands in them are left out, to save time."""
    scene, board = recording.scene, recording.scene.cover.board
    moments = (
        (frame / FPS, scene.at(min(steps_in(frame / FPS), scene.steps - 1))) for frame in range(scene.frame_count(FPS))
    )
    times_s = [time_s for frame, (time_s, one) in enumerate(moments) if not (one.hands and frame % _HANDS_EVERY)]
    ends = (bisect_right(times_s, play["runs_s"][-1][1] + 1.7) for play in recording.truth["plays"])
    batches, middle = pairwise([0, *ends]), (board.length_mm / 2, board.width_mm / 2)
    calibration = Calibration(Camera.aimed((*middle, 1.2 * board.length_mm), middle, 300, Lens.centred(SIZE)), board)
    clip, drawn = write_grey_clip(folder / "grey.mp4", len(times_s), FPS), 0

    def watch_until(time_s):
        nonlocal drawn
        while drawn <= (frame := bisect_right(times_s, time_s) - 1):
            start, drawn = next(batches)
            true = (snapshot_of(scene.at(steps_in(one)), 0, one) for one in times_s[start:drawn])
            server.drawn.extend(replace(one, calibration_error_mm=0.3) for one in with_noise(true, seed=start))
        server.camera.show(frame)
        server.live.plays.wait_for_jobs(PATIENCE_S)

    with drawn_table(folder / "data", clip, calibration) as server:
        server.watch_until = watch_until
        server.put("/api/way", {"way": "no_referee"})
        yield server


class ForgetfulCoaches:
    def __init__(self, server, seed, forgotten=1 / 3):
        self.server, self.tally = server, Tally()
        self._rng, self._forgotten = np.random.default_rng(seed), forgotten

    def play(self, truth):
        """All but the last play, whose formation shows how the one before it ended."""
        last_s = 0.0
        for number, play in enumerate(truth["plays"], start=1):
            for time_s in [*(one for one in truth["practice_s"] if last_s < one < play["start_s"]), play["start_s"]]:
                self.server.watch_until(time_s - 0.15)
                self._answer_all(play)
            if not is_true(state := self.server.live.book.game.state, play) or state.open_plays:
                self._put_right(number, play)
            if play is not truth["plays"][-1]:
                self._run(play)
                self.tally.plays, last_s = number, play["start_s"]
        return self.tally

    def tap_carrier(self, place_mm):
        self.server.post("/api/play", {"carrier": {"mm": place_mm}})

    def say_stop(self, outcome, place_mm, _buttons):
        self.server.post("/api/play/stops", {"outcome": outcome, "carrier": place_mm and {"mm": place_mm}})

    def answer(self, _place, answer):
        self.server.post("/api/answer", {"key": answer.key})

    def accept(self):
        self.server.act("accept")

    def choose(self, offer):
        self.server.post("/api/actions", offer.action.model_dump(mode="json"))

    def keep_the_line(self):
        self.server.post("/api/line", {"offered": False})

    def _remembers(self):
        return self._rng.random() >= self._forgotten

    def _run(self, play):
        server = self.server
        if self._remembers() and play["call"] in ("rb", "qb"):
            self.tap_carrier(play["carrier_mm"])
            self.tally.taps += 1
        for (_, stop_s), stop in zip(play["runs_s"], play["stops"], strict=False):
            server.watch_until(stop_s + 0.7)
            table, outcome = server.table(), stop["outcome"]
            shown, pending = table["play"], table["game"]["state"]["pending"]
            if outcome == "return" or not (shown and shown["stop"]) or "throw" in shown["stops"]:
                continue
            if self._remembers():
                self.say_stop(outcome, stop["carrier_mm"], buttons := _buttons_for(outcome, shown["stop"], pending))
                self.tally.taps += len(buttons) + bool(stop["carrier_mm"])
                if "ball_mm" in stop:  # A camera that sees pictures finds it.
                    men = {"carrier": {"mm": stop["carrier_mm"]}, "ball": {"mm": stop["ball_mm"]}}
                    server.post("/api/play/stops", {"outcome": outcome, **men})
        server.watch_until(play["runs_s"][-1][1] + 0.7)

    def _answer_all(self, play):
        live = self.server.live
        while True:
            state, game = live.call(lambda: (live.plays.state, live.book.game))
            asked, formation, taps = asking(state, game), live.plays.formation.view, 1
            if asked:
                thens = (reduce(Game.after, entries_for(one, state, game), game).state for one in asked.answers)
                place = next((place for place, then in enumerate(thens) if is_true(then, play)), None)
                if place is None:
                    return
                self.answer(place, asked.answers[place])
                taps += place >= _BUTTONS or not asked.answers[place].is_likely
            elif game.state.pending and game.state.pending.is_measurement and state.lined_up:
                choices = (one for one in offers(game, 0.0) if one.group == "ending")
                if not (true := next((one for one in choices if is_true(game.after(one.action).state, play)), None)):
                    return
                self.choose(true)
            elif game.state.pending and game.state.pending.outcome and state.lined_up:
                self.accept()
            elif formation and formation.offered_line_yd:
                self.keep_the_line()
            else:
                return
            self.tally.taps += taps
            self.tally.answers += taps

    def _put_right(self, number, play):
        server, table = self.server, self.server.table()
        asked = table["asking"] and [one["label"] for one in table["asking"]["answers"]]
        true = {key: play[key] for key in ("line_of_scrimmage", "direction", "down", "to_go", "offense", "score")}
        self.tally.wrong.append(f"Before play {number}: {table['game']['situation']}, and not {true}. Asked: {asked}")
        while plays := server.live.book.game.state.open_plays:
            server.act("void", play_id=plays[0].play_id)
        if server.live.book.game.state.loose_ball:
            server.act("fumble_flip", heads=True)
        line = {"los_yd": play["line_of_scrimmage"], "down": play["down"], "to_go_yd": play["to_go"]}
        server.act(
            "correct",
            play=play["call"] if play["call"] in ("kickoff", "punt") else "scrimmage",
            period=play["period"],
            direction=play["direction"],
            possession=play["offense"],
            home_score=play["score"][0],
            away_score=play["score"][1],
            **({} if play["call"] == "kickoff" else line),
        )


def _buttons_for(outcome, stop, pending):
    """Those that are pressed before any man is tapped."""
    if pending:
        return ["Pass or pitch", outcome.capitalize()]
    return [] if outcome in (stop["outcomes"][0], "interception") else [outcome.capitalize()]


class CoachesAtTheScreen(ForgetfulCoaches):
    """Their taps are clicks in a browser."""

    def __init__(self, server, seed, screen):
        super().__init__(server, seed)
        self._screen = screen
        screen.page.evaluate("async () => { window.link = (await import('/static/session.js')).link; }")

    def tap_carrier(self, place_mm):
        self._write([], place_mm)

    def say_stop(self, _outcome, place_mm, buttons):
        self._write(buttons, place_mm)

    def answer(self, place, answer):
        if place < _BUTTONS and answer.is_likely:
            self._write([answer.label if place else "Yes"])
        else:
            self._write(["Something else", " ".join(filter(None, [answer.label, answer.then]))])

    def accept(self):
        with self._answered():
            self._screen.press_accept()

    def choose(self, offer):
        self._write([offer.label])

    def keep_the_line(self):
        with self._answered():
            self._screen.prompt.get_by_role("button", name="Keep the").click()

    def _write(self, buttons, place_mm=None):
        with self._answered():
            self._screen.press(*buttons)
            if place_mm:
                self._screen.tap(self.server.live.camera.calibration.camera.project(place_mm, 5))

    @contextmanager
    def _answered(self):
        """From when the screen has caught up with the table until the table has answered."""
        page, table = self._screen.page, self.server.table()
        shown = "({game, asking, play}) => JSON.stringify([game.seq, asking, play?.phase])"
        page.wait_for_function(f"table => ({shown})(link.table) === ({shown})(table)", arg=table)
        self._screen.wait_for_picture()
        with page.expect_response(lambda response: response.request.method == "POST") as answered:
            yield
        assert answered.value.ok, answered.value.text()


def is_true(state, play):
    """The score, who has the ball, which way, the down, the spot and the line to gain."""
    if [state.home.score, state.away.score] != play["score"] or state.period != play["period"] or state.pending:
        return False
    phases = {"kickoff": ["kickoff"], "punt": ["punt"]}.get(play["call"], ["scrimmage"])
    if state.phase not in phases or (state.possession, state.direction) != (play["offense"], play["direction"]):
        return False
    to_gain_yd = min(max(play["line_of_scrimmage"] + state.direction.sign * play["to_go"], 0), 100)
    misses_yd = state.los_yd - play["line_of_scrimmage"], state.line_to_gain_yd - to_gain_yd
    return state.phase == "kickoff" or (state.down == play["down"] and max(map(abs, misses_yd)) <= TRUE_SPOT_YD)
