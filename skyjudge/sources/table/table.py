"""A live table. Frames, requests and finished jobs all go through one queue, and one thread applies them."""

import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar, runtime_checkable

from pydantic import ValidationError

from adjudicator.game import actions
from adjudicator.game.events import Origin
from adjudicator.game.log import Game
from adjudicator.game.proposals import play_for
from adjudicator.game.terms import SNAPS, Phase, Setup
from adjudicator.profile import Profile
from calibration.errors import SkyjudgeError
from calibration.lens import LensProfile
from skyjudge.errors import BadField, Conflict, blaming
from skyjudge.formats.settings import NO_CAMERA, SAMPLE_TABLE
from skyjudge.sources.table.camera.setup import Calibrate, FieldSetup
from skyjudge.sources.table.camera.sources import SAMPLE, Source, require_camera
from skyjudge.sources.table.camera.table_camera import TableCamera
from skyjudge.sources.table.camera.tracking_thread import Fix, Sight, TrackingThread
from skyjudge.sources.table.entries import (
    UNCHECKED,
    Answering,
    ClaimRun,
    EnterStop,
    NewGame,
    Seen,
    StartPlay,
    TakeLine,
    Way,
)
from skyjudge.sources.table.play import claims
from skyjudge.sources.table.play.asking import asking, entries_for
from skyjudge.sources.table.play.runner import PlayRunner
from skyjudge.sources.table.play.runs import KEPT_S
from skyjudge.sources.table.play.taps import Pointer
from skyjudge.sources.table.publish.bulletin import Bulletin
from skyjudge.sources.table.publish.presenting import locate
from skyjudge.sources.table.publish.table_view import TableViewer
from skyjudge.sources.table.publish.views import PlayView, SampleView, TableView
from skyjudge.sources.table.scorebook import Scorebook
from skyjudge.sources.table.watchdog import Watchdog
from skyjudge.store import PlayFile, Store
from skyjudge.store.games import StoredRuling
from skyjudge.workbench.archive import Archive
from skyjudge.workbench.bench import Workbench

log = logging.getLogger(__name__)

T = TypeVar("T")

_ANSWER_WITHIN_S = 20.0


@runtime_checkable
class Guide(Protocol):
    """The sample game: a client that brings its own camera."""

    def is_held(self) -> bool: ...
    def begin(self) -> None: ...
    def go_on(self, number: int | None) -> None: ...
    def view(self, play: PlayView | None) -> SampleView: ...


class Table:
    """`source` is what `skyjudge serve` takes, or a source that the caller has made. Any thread may use a table."""

    def __init__(
        self,
        store: Store,
        name: str,
        profile: Profile,
        source: str | Source | None = None,
        lens: LensProfile | None = None,
        open_sample: Callable[["Table", Path | None], Guide] | None = None,
    ) -> None:
        try:
            self.name = Setup(table=name).table
        except ValidationError:
            raise SkyjudgeError("A table's name is one line of 1 to 60 characters.") from None
        self.bulletin = Bulletin(self.view)
        self.archive = Archive(store)
        self.workbench = Workbench(self.archive, self._append)
        self.book = Scorebook(store, profile)
        self.camera = TableCamera(store, self.name, lens, self._on_sight)
        self.plays = PlayRunner(self.camera, self.book, self.archive, self.bulletin, self.call)
        self.guide: Guide | None = None
        self.on_air: Callable[[Sight], None] | None = None
        """It is given every sight, on the table's thread."""
        self._open_sample = open_sample
        self._first_source = source or self.camera.saved.source or (SAMPLE if open_sample else NO_CAMERA)
        self._way: Any = store.way(self.name)
        self._viewer = TableViewer(self.name, self.book, self.camera, self.plays, self.archive, self.bulletin)
        self._queue = ThreadPoolExecutor(1, "table")
        self._thread_id = self._queue.submit(threading.get_ident).result()
        self._watchdog = Watchdog(self.camera, self.plays, self.bulletin, self.call)

    def __enter__(self) -> Self:
        self.call(lambda: self._watch(self._open(self._first_source)))
        self._watchdog.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._watchdog.stopped.set()
        self._watchdog.join()
        watcher = self.camera.watcher
        self.call(self.plays.lose_sight, "skyjudge was stopped during the run")
        if watcher:
            watcher.close(wait=True)
        self.plays.close()
        self._queue.shutdown()

    def call(self, work: Callable[..., T], *arguments: Any) -> T:
        """Runs it on the table's thread, after all that was asked before."""
        if threading.get_ident() == self._thread_id:
            return work(*arguments)
        return self._queue.submit(work, *arguments).result()

    def view(self) -> TableView:
        return self.call(lambda: self._viewer.view(self._way, self.guide.view if self.guide else None))

    def act(
        self, action: actions.Action, request_id: str | None = None, seen: Seen = UNCHECKED, origin: Origin = "referee"
    ) -> None:
        if isinstance(action, actions.OfRuns):
            raise BadField("type", "Only the table enters that. Enter the outcome itself, or claim the run.")
        self._write(request_id, seen, lambda: self.plays.enter(self.book.as_shown(action), request_id, origin), action)

    def settle(self) -> None:
        """Waits for any ruling that is on its way."""
        self.plays.wait_for_jobs(_ANSWER_WITHIN_S)

    def start_game(self, entry: NewGame, request_id: str | None = None, seen: Seen = UNCHECKED) -> None:
        profile = self.book.profile_named(entry.rules) if entry.rules else self.book.profile

        def start() -> None:
            self.book.start(entry.setup.model_copy(update={"table": self.book.game.setup.table}), profile, request_id)
            self._game_changed()

        self._write(request_id, seen, start)

    def reopen_game(self, game_id: int, seen: Seen = UNCHECKED) -> None:
        def reopen() -> None:
            self.book.reopen(game_id)
            self._game_changed()

        self._write(None, seen, reopen)

    def choose_way(self, way: Way) -> None:
        def choose() -> None:
            self.archive.store.save_way(self.name, way)
            self._way = way
            self._open_plays()

        self.call(choose)

    def start_play(self, entry: StartPlay, request_id: str | None = None, seen: Seen = UNCHECKED) -> None:
        def tap() -> None:
            self.plays.enter_all(claims.tap_carrier(entry, self._pointer(), self.plays, self.book.game), request_id)

        self._write(request_id, seen, tap)

    def enter_stop(self, entry: EnterStop, request_id: str | None = None, seen: Seen = UNCHECKED) -> None:
        self.settle()

        def tap() -> None:
            self.plays.enter(
                claims.tap_stop(entry, self._pointer(), self.plays, self.archive, self.book.game), request_id
            )

        self._write(request_id, seen, tap)

    def answer(self, entry: Answering, request_id: str | None = None, seen: Seen = UNCHECKED) -> None:
        def answer() -> None:
            state, game = self.plays.state, self.book.game
            asked = asking(state, game)
            chosen = next((one for one in asked.answers if one.key == entry.key), None) if asked else None
            if chosen is None:
                raise Conflict("The table no longer asks that, so nothing was entered.")
            self.plays.enter_all(entries_for(chosen, state, game), request_id)

        self._write(request_id, seen, answer)

    def look_for_a_man(self, px: tuple[float, float]) -> None:
        locate(self._pointer().calibration, px, 0.0, "px")
        if watcher := self.camera.watcher:
            watcher.taps.append(px)

    def take_line(self, entry: TakeLine, request_id: str | None = None, seen: Seen = UNCHECKED) -> None:
        def take() -> None:
            state, formation = self.book.game.state, self.plays.formation
            if state.phase not in SNAPS | {Phase.PUNT, Phase.FIELD_GOAL, Phase.TOSS}:
                raise SkyjudgeError("This play has no line of scrimmage to take.")
            if entry.offered is None:
                calibration = self._pointer().calibration
                standing = formation.standing(play_for(state, calibration.board))
                los_yd: float | None = Pointer(standing, calibration).line_yd(entry.marker, state.direction.sign)
            elif formation.view is None or (los_yd := formation.view.offered_line_yd) is None:
                raise SkyjudgeError("No other line is on offer now.")
            self.plays.line_answered = self.book.game_id, len(self.book.game.plays())
            if entry.offered is False:
                self.plays.check_formation()
            else:
                self.plays.enter(actions.Correct(los_yd=los_yd), request_id)

        self._write(request_id, seen, take)

    def claim_run(self, run_id: int, entry: ClaimRun, request_id: str | None = None, seen: Seen = UNCHECKED) -> None:
        entry = entry.model_copy(update={"aside": entry.aside or self.plays.state.way == "disputes"})
        self._say(lambda game: claims.claim(run_id, entry, self.archive, game), request_id, seen)

    def join_run(self, run_id: int, request_id: str | None = None, seen: Seen = UNCHECKED) -> None:
        aside = self.plays.state.way == "disputes"
        self._say(lambda game: claims.join(run_id, self.archive, game, aside), request_id, seen)

    def release_run(self, run_id: int, request_id: str | None = None, seen: Seen = UNCHECKED) -> None:
        self._say(lambda game: claims.release(run_id, self.archive, game), request_id, seen)

    def keep_replay(self) -> int:
        store, now_s = self.archive.store, self.camera.newest().frame.time_s
        if stopped := store.videos.why_not_recording():
            raise SkyjudgeError(stopped)
        play_id = store.new_play(self.book.game_id)
        self.camera.record(store.play_path(play_id, PlayFile.VIDEO), now_s - KEPT_S).stop()
        if fix := self.camera.fix:
            store.write_json(play_id, PlayFile.CALIBRATION, fix.calibration.to_json())
        store.videos.prune()
        return play_id

    def go_on(self, clip: int | None, seen: Seen = UNCHECKED) -> None:
        guide = self.guide
        if guide is None:
            raise SkyjudgeError("This table is not showing the sample game.")
        self._write(None, seen, lambda: guide.go_on(clip))

    def show_sample(self, source: Source, setup: FieldSetup, fix: Fix | None) -> None:
        self.call(self.plays.lose_sight, "the sample went on to another play")
        self.call(self.camera.watch, source, setup, fix)

    def choose_source(self, source: str) -> None:
        def choose() -> None:
            self._require_no_run()
            with blaming("source"):
                named = require_camera(source)
                opened = self._open(named)
            self.camera.save(source=named, address_left_out=False)
            self._watch(opened)

        self.call(choose)

    def calibrate(self, entry: Calibrate) -> None:
        """The search takes a second or so, which the table does not wait for."""
        watcher, mount = self.camera.watcher, self.camera.mount.changed_by(entry)
        self._require_no_run()
        picture = self.camera.picture()
        fix = Fix(mount.calibrate(picture), picture)

        def adopt() -> None:
            self._require_no_run()
            if watcher is not self.camera.watcher:
                raise SkyjudgeError("The camera was changed meanwhile. Try again.")
            if not self.guide:
                self.camera.save(mount=mount, corners_on=self.camera.label)
            self.camera.adopt(mount, fix)
            self.bulletin.changed()

        self.call(adopt)

    def _append(
        self,
        game_id: int,
        action: actions.Action,
        origin: Origin = "referee",
        request_id: str | None = None,
        expected_seq: int | None = None,
        ruling: StoredRuling | None = None,
    ) -> None:
        """For the workbench, whose play may or may not be of the game at this table."""

        def append() -> None:
            if game_id == self.book.game_id:
                self.book.is_news(None, Seen(game_id, expected_seq))
                self.plays.enter(action, request_id, origin, ruling)
            else:
                store = self.archive.store
                store.append(
                    game_id, action, origin=origin, request_id=request_id, expected_seq=expected_seq, ruling=ruling
                )

        self._write(None, UNCHECKED, append)

    def _write(
        self, request_id: str | None, seen: Seen, work: Callable[[], object], action: actions.Action | None = None
    ) -> None:
        """The answer waits for any ruling that the write calls for."""

        def write() -> bool:
            jobs = self.plays.jobs
            if self.book.is_news(request_id, seen, action):
                work()
                self.bulletin.changed()
            return self.plays.jobs > jobs

        if self.call(write) and threading.get_ident() != self._thread_id:
            self.settle()

    def _say(self, saying: Callable[[Game], claims.Said], request_id: str | None, seen: Seen) -> None:
        """Reading a run's tracks would hold the table up, so it is done first, and refused if the game has moved."""
        self.settle()
        game_id, game = self.call(lambda: self.book.current)
        if self.call(self.book.is_news, request_id, seen):
            said = saying(game)
            checked = Seen(game_id, game.seq)
            self._write(request_id, checked, lambda: self.plays.enter(said.action, request_id, ruling=said.ruling))

    def _pointer(self) -> Pointer:
        if faults := self.camera.faults():
            raise SkyjudgeError(f"Calls have to wait. {faults[0].text}")
        formation = self.plays.formation
        if not formation.recent:
            raise SkyjudgeError("Calls have to wait. The camera has not found the men yet.")
        return Pointer(formation.with_teams(formation.recent[-1]), self.camera.calibration)

    def _require_no_run(self) -> None:
        if self.plays.take:
            raise SkyjudgeError("The board is running. Switch it off first.")

    def _open(self, source: str | Source) -> Source | Guide | None:
        """Checks the source without starting it, so that a bad one changes nothing."""
        if not isinstance(source, str):
            return source
        # Path.is_dir raises on an address that is too long for a file's name.
        if source != SAMPLE and not os.path.isdir(source):  # noqa: PTH112
            return self.camera.open(source)
        if self._open_sample is None:
            raise SkyjudgeError("This table has no sample game.")
        return self._open_sample(self, None if source == SAMPLE else Path(source))

    def _watch(self, opened: Source | Guide | None) -> None:
        self.guide = opened if isinstance(opened, Guide) else None
        self.book.resume(SAMPLE_TABLE if self.guide else self.name)
        self._open_plays()
        self.plays.lose_sight("another camera was chosen")
        self.camera.open_memory(is_kept=self.guide is None)
        self.bulletin.notice("play", " ".join(self.camera.notes()))
        if isinstance(opened, Guide):
            opened.begin()
        else:
            self.camera.watch_as_saved(opened)
            if self.camera.mount.corners_px:
                self.bulletin.notice("calibration", "The corners are those dragged last time. Check them in set-up.")

    def _open_plays(self) -> None:
        self.plays.open("referee" if self.guide else self._way or "referee")

    def _game_changed(self) -> None:
        self._open_plays()
        if self.guide:
            self.guide.begin()

    def _on_sight(self, watcher: TrackingThread, sight: Sight) -> None:
        with suppress(RuntimeError):  # The table has closed.
            self.call(self._see, watcher, sight)
        self.plays.give_way()

    def _see(self, watcher: TrackingThread, sight: Sight) -> None:
        if watcher is not self.camera.watcher or self._watchdog.stopped.is_set():
            return
        before, self.camera.sight = self.camera.sight, sight
        shown = sight
        try:
            shown = self.plays.see(sight)
            if (self.guide and self.guide.is_held()) or before is None or before.standing != sight.standing:
                self.plays.check_formation()
                self.bulletin.changed()
        except Exception as error:  # The picture matters more than any one check of it.
            if "worker" not in self.bulletin.notices:
                log.exception("Checking a frame failed.")
                self.bulletin.notice("worker", f"A check of the live picture failed ({type(error).__name__}).")
        self.bulletin.show(shown)
        if self.on_air:
            self.on_air(sight)
        if sight.drift == "refitted" and sight.fix:
            self.camera.follow_bump(sight.fix.calibration)
            self.bulletin.notice("bump", sight.drift_message)
