"""Turns what the camera sees into events for `step`, and carries out its effects. Used on the table's thread."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import Any, TypeVar

import numpy as np

from adjudicator.game import actions
from adjudicator.game.events import Origin
from adjudicator.game.log import Game
from adjudicator.game.proposals import play_for
from adjudicator.game.statements import Statement
from adjudicator.game.terms import RUNS, Step
from adjudicator.game.told import plays_told
from adjudicator.game.view import if_accepted
from adjudicator.play import Call, Outcome
from adjudicator.snapshot import Snapshot
from adjudicator.tracks import Tracks
from calibration.errors import SkyjudgeError
from calibration.presets import ASSUMED_620
from skyjudge.memory import release_memory
from skyjudge.play.footage import Footage
from skyjudge.play.inferring import infer
from skyjudge.play.snaps import Snap, read_snap
from skyjudge.sources.table.camera.table_camera import TableCamera
from skyjudge.sources.table.camera.tracking_thread import Sight
from skyjudge.sources.table.entries import Way
from skyjudge.sources.table.play.ball import find_ball
from skyjudge.sources.table.play.formation import FormationWatch
from skyjudge.sources.table.play.judging import Question, find
from skyjudge.sources.table.play.provisional import Provisional
from skyjudge.sources.table.play.runs import RunCutter
from skyjudge.sources.table.play.state import PlayState
from skyjudge.sources.table.play.step import (
    BoardStarted,
    Enter,
    Event,
    Judged,
    LinedUp,
    LogChanged,
    RunChanged,
    SightChanged,
    step,
)
from skyjudge.sources.table.play.take import Take
from skyjudge.sources.table.publish.bulletin import Bulletin
from skyjudge.sources.table.scorebook import Scorebook
from skyjudge.store import DiskFull
from skyjudge.store.games import StoredRuling
from skyjudge.store.runs import Run
from skyjudge.workbench.archive import Archive
from vision.fit.joint import fit_play

log = logging.getLogger(__name__)

Done = TypeVar("Done")

HOLE = "the picture has a hole in it, from a stalled camera or a sleeping laptop"
_AFTER_SET = (Step.DEFENSE_SET, Step.AUDIBLE, Step.READY)
_CLOSING_S, _GIVING_WAY_S = 60.0, 0.25
_RUNS_AT_HAND, _NEIGHBOURS = 60, 12


class PlayRunner:
    """`call` runs a function on the table's thread, and waits for it."""

    def __init__(
        self, camera: TableCamera, book: Scorebook, archive: Archive, bulletin: Bulletin, call: Callable[..., Any]
    ) -> None:
        self.state = PlayState()
        self.formation = FormationWatch()
        self.provisional = Provisional(archive, bulletin)
        self.take: Take | None = None
        self.line_answered: tuple[int, int] | None = None
        """The game, and its count of plays, when an offered line was last taken or declined."""
        self.jobs = 0
        self._camera, self._book, self._archive, self._bulletin, self._call = camera, book, archive, bulletin, call
        self._cutter = RunCutter()
        self._ruled: threading.Event | None = None
        self._stop_picture: np.ndarray | None = None
        self._judging, self._chores = ThreadPoolExecutor(1, "judging"), ThreadPoolExecutor(1, "chores")

    def close(self) -> None:
        """Not for the table's thread, which the last jobs report to."""
        self.wait_for_jobs(_CLOSING_S)
        self._judging.shutdown()
        self._chores.shutdown()

    def open(self, way: Way) -> None:
        """When the table starts, and when its game or its way changes."""
        stored = self._archive.store.runs(self._book.game.setup.table, _RUNS_AT_HAND)
        under_way = {run.id: run for run in self.state.runs.values() if run.stage in ("running", "measuring")}
        runs = {run.id: _as_left(run) for run in stored} | under_way
        self.state = PlayState(way, runs, self.state.numbering, self.state.lined_up, time.time())
        self.log_changed()

    def enter(
        self,
        action: actions.Action,
        request_id: str | None = None,
        origin: Origin = "referee",
        ruling: StoredRuling | None = None,
    ) -> None:
        self._log(action, request_id, origin, ruling)
        self.log_changed()

    def enter_all(self, entries: Sequence[actions.Action], request_id: str | None) -> None:
        """None is entered unless all make sense, and the table does nothing by itself between them."""
        reduce(Game.after, entries, self._book.game)
        try:
            for number, entry in enumerate(entries):
                self._log(entry, None if number else request_id, "referee", None)
        finally:
            self.log_changed()

    def log_changed(self) -> None:
        self.apply(LogChanged())
        try:
            self.check_formation()
            self._look_for_ball()
        except Exception:  # The entry is in the log, and its sender must not be told otherwise.
            log.exception("Checking the men after an entry failed.")

    def apply(self, event: Event | None) -> None:
        while event:
            self._load_open_runs()
            self.state, effects = step(self.state, event, self._book.game)
            event = next(filter(None, map(self._carry_out, effects)), None)
        self._bulletin.changed()

    def wait_for_jobs(self, timeout_s: float) -> None:
        """Not for the table's thread. A job may lead to another."""
        deadline_s = time.monotonic() + timeout_s
        with suppress(TimeoutError):
            while self._call(lambda: self.jobs):
                self._judging.submit(int).result(max(deadline_s - time.monotonic(), 0))

    def give_way(self) -> None:
        """For the tracker's thread. Men who have just stopped can wait while their ruling has the processor."""
        ruled, self._ruled = self._ruled, None
        if ruled:
            ruled.wait(_GIVING_WAY_S)

    def see(self, sight: Sight) -> Sight:
        """Returns the sight with each man in his team."""
        if sight.numbering != self.state.numbering:
            self.lose_sight(HOLE if sight.snapshot else "tracking failed", sight.numbering)
        if sight.snapshot is None:
            return sight
        snapshot = self.formation.with_teams(sight.snapshot)
        change = self._cutter.see(snapshot, sight.repeats)
        if change == "started":
            self._start()
        elif change == "stopped":
            self._stop_picture = sight.frame.picture
            self._stop()
        elif self.take and change == "paused":
            self._work(partial(self.take.fit_early, len(self.take.frames)), lambda _: None)
        elif self.take and snapshot.running:
            self.provisional.see(self.take, self.state, self._book.game)
        self.formation.see(sight.snapshot, is_running=self._cutter.frames is not None)
        if self.formation.is_due:
            self.check_formation()
        if self.formation.has_just_settled:
            self._look_for_ball()
        return replace(sight, snapshot=snapshot)

    def lose_sight(self, reason: str, numbering: int | None = None) -> None:
        """A run that had only just begun is one that was not seen, like any other."""
        if self._cutter.frames is None and self._cutter.is_stirring:
            self._cutter.begin()
            self._start()
        if self._cutter.frames is not None:
            self._stop(reason)
        self._cutter, self.formation = RunCutter(), FormationWatch()
        self.apply(SightChanged(numbering))

    def await_run(self) -> int:
        """The number of the next run, for a play that is claimed before it."""
        run = Run(stage="awaited", time_s=time.time(), numbering=self.state.numbering or 0)
        run = run.but(id=self._archive.store.new_play(self._book.game_id, run))
        self.apply(RunChanged(run))
        self._bulletin.notices.clear()
        return run.id

    @property
    def lies_as_left(self) -> bool:
        """The men stand where the last run left them, but for pivots."""
        if not self.formation.recent or not self.state.seen:
            return False
        return self._carries_on(self.formation.recent[-1], self.formation.snap)

    def check_formation(self) -> None:
        """While a ruling waits, the teams are checked against the play that it leads to."""
        watch, game, fix = self.formation, self._book.game, self._camera.fix
        if not watch.recent or not watch.is_set_up or fix is None:
            return
        state, had_view = if_accepted(game) or game.state, watch.view is not None
        if not state.result and self.state.way != "disputes" and not self._camera.faults():
            play = play_for(state, fix.calibration.board)
            said = next((one for one in state.open_plays if self.state.runs[one.play_id].stage == "awaited"), None)
            if said and state.phase in RUNS:
                standing = Footage(Tracks.of([watch.recent[-1]]), play.board)
                told = infer(
                    standing, said.but(los_yd=play.los_yd, direction=play.direction), game.profile, state.situation
                )
                play = replace(told.play(play.board), los_yd=play.los_yd, direction=play.direction)
            is_kicked = said is not None and play.call is Call.ONSIDE  # Pivots toward the ball are counted too.
            is_settled = not game.state.pending and game.state.open_plays[:1] in ((), (said,))
            offers_line = is_settled and self.line_answered != (self._book.game_id, len(game.plays()))
            watch.check(play, game.profile, is_kicked or state.step in _AFTER_SET, offers_line, state.situation)
        else:
            watch.rest()
        if self.lies_as_left:
            watch.view = None
        if stills := watch.to_recognise():
            self._chores.submit(self._recognise, watch, stills).add_done_callback(_log_failure)
        lined_up = watch.snap.model_copy(update={"time_s": time.time()}) if watch.view and watch.snap else None
        if lined_up or (self.state.lined_up and not watch.recent[-1].hands):
            self.apply(LinedUp(lined_up))
        elif had_view or watch.view:
            self._bulletin.changed()

    def _recognise(self, watch: FormationWatch, stills: list[Snapshot]) -> None:
        """On a copy of the memory, since only runs teach it."""
        tracks = fit_play(stills[:: max(1, len(stills) // 6)], replace(self._camera.memory))
        figures = {man: figure for man in tracks.men if (figure := tracks.figure_of(man))}
        self._call(watch.recognised, figures, stills[0].time_s)
        self._bulletin.changed()

    def _carry_out(self, effect: Enter | Question) -> Event | None:
        if isinstance(effect, Question):
            self._ask(effect)
            return None
        finding = next((one for one in self.state.findings.values() if one.entry is effect.action), None)
        try:
            for entry in (effect.action, *effect.then):
                self._log(entry, None, "camera", StoredRuling(ruling=finding.ruling) if finding else None)
        except SkyjudgeError as error:
            ruled = f"{finding.ruling.judgement.result.text} " if finding else ""
            self._bulletin.notice("disk", f"{ruled}That could not be entered: {error}")
            return None
        self._bulletin.notice("play", effect.notice)
        return LogChanged()

    def _log(self, action: actions.Action, request_id: str | None, origin: Origin, ruling: StoredRuling | None) -> None:
        before = plays_told(self._book.game)
        self._book.enter(action, request_id, origin, ruling)
        for play_id, told in plays_told(self._book.game).items():
            if told.ruling and (play_id not in before or before[play_id].ruling != told.ruling):
                self._chores.submit(self._archive.copy_out, play_id).add_done_callback(_log_failure)

    def _ask(self, question: Question) -> None:
        game, runs = self._book.game, [self.state.runs[run] for run in question.said.runs]
        before_any_run = None
        if runs[0].stage == "awaited" and self.formation.recent:
            board = self._camera.calibration.board
            before_any_run = Footage(Tracks.of([self.formation.standing(play_for(game.state, board))]), board)

        def judge() -> Event:
            try:
                footage = before_any_run or self._archive.files(question.said, runs).footage(self._archive.fresh)
                return Judged(find(question, footage, game))
            except Exception as error:
                log.exception("Ruling on a play failed.")
                unseen = Footage(
                    Tracks.of([]), ASSUMED_620, hole=f"judging failed ({str(error) or type(error).__name__})"
                )
                return Judged(replace(find(replace(question, is_over=True), unseen, game), question=question))

        def judged(event: Event) -> None:
            self.apply(event)
            self._look_for_ball()

        self._work(judge, judged)

    def _work(self, job: Callable[[], Done], then: Callable[[Done], None]) -> None:
        """The job runs on the judging thread, and what follows it on the table's."""

        def work() -> None:
            try:
                self._call(then, job())
            finally:
                self._call(lambda: setattr(self, "jobs", self.jobs - 1))

        self._judging.submit(work).add_done_callback(_log_failure)
        self.jobs += 1

    def _start(self) -> None:
        frames, game, now_s = self._cutter.frames or [], self._book.game, time.time()
        still = next((one for one in reversed(frames) if not (one.running or one.hands)), frames[0])
        calibration, numbering = self._camera.calibration, self.state.numbering or 0
        snap = read_snap(still, calibration.board, game.profile)
        runs = (self.state.runs[said.play_id] for said in game.state.open_plays)
        awaited = next((run for run in runs if run.stage == "awaited" and run.numbering == numbering), None)
        run = Run(
            id=awaited.id if awaited else 0,
            stage="running",
            time_s=now_s,
            numbering=numbering,
            snap=snap.model_copy(update={"time_s": now_s}) if snap else None,
            follows=self.state.seen[-1].id if not awaited and self._carries_on(still, snap) else None,
        )
        try:
            self.take = Take(run, frames, self._book.game_id, self._camera, self._archive)
        except SkyjudgeError as error:
            self._bulletin.notice("disk", f"This run is not kept. {error}")
            return
        self.provisional.begin()
        self.apply(BoardStarted(self.take.run))

    def _stop(self, hole: str | None = None) -> None:
        take, self.take = self.take, None
        self._cutter.end()
        if take is None:
            return

        def measured(run: Run) -> None:
            self.apply(RunChanged(run))
            self._judging.submit(ruled.set)  # After any ruling that the change has called for.
            self._work(take.store, stored)

        def stored(_: None) -> None:
            self._bulletin.notice("disk", take.problem)
            self._chores.submit(self._tidy).add_done_callback(_log_failure)

        ruled = self._ruled = threading.Event()
        self._work(lambda: take.measure(hole), measured)
        self.apply(RunChanged(take.run.but(stage="measuring")))

    def _tidy(self) -> None:
        self._archive.store.videos.prune()
        self._camera.save_memory()
        release_memory()

    def _carries_on(self, now: Snapshot, lined_up: Snap | None) -> bool:
        first = next((run for run in reversed(self.state.seen) if not run.follows), None)
        return first is not None and self._cutter.carries_on(now, first.snap, lined_up)

    def _load_open_runs(self) -> None:
        """An old run comes with those around it, which show what followed it."""
        game = self._book.game
        for run_id in {run for said in game.state.open_plays for run in said.runs} - set(self.state.runs):
            around = self._archive.store.runs(game.setup.table, _NEIGHBOURS, before=run_id + _NEIGHBOURS)
            loaded = {run.id: _as_left(run) for run in (*around, self._archive.store.run(run_id))}
            self.state = replace(self.state, runs=loaded | dict(self.state.runs))

    def _look_for_ball(self) -> None:
        finding = self.state.latest_finding(self._book.game)
        now = self.formation.recent[-1] if self.formation.recent else None
        if not (finding and finding.stop and now and self._cutter.at_stop) or now.hands or self._stop_picture is None:
            return
        said: Statement = finding.question.said
        throw = said.stop(finding.stop.index)
        if self.state.is_over(said) or throw is None or throw.outcome is not Outcome.THROW or throw.ball_mm:
            return
        for receiver in (one for one in finding.stop.receivers if one.player == throw.carrier):
            pictures, men = (self._stop_picture, self._camera.picture()), [*self._cutter.at_stop.players, *now.players]
            sizes = receiver.stick_mm, self._book.game.profile.passing.magnet_ball_mm
            if ball_mm := find_ball(*pictures, self._camera.calibration.camera, men, receiver.nose_mm, *sizes):
                self.enter(actions.BallFound(play_id=said.play_id, throw=throw, ball_mm=ball_mm), origin="camera")


def _as_left(run: Run) -> Run:
    return run.but(stage="stored", hole="skyjudge was stopped during the run") if run.stage == "running" else run


def _log_failure(job: Future[Any]) -> None:
    if (error := job.exception()) and not isinstance(error, DiskFull):
        log.error("A job of the table failed.", exc_info=error)
