"""A live table. It joins camera, desk and game under one lock."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from adjudicator.game.actions import Action
from adjudicator.game.terms import Setup
from adjudicator.game.view import view as game_view
from adjudicator.profile import Profile
from calibration.errors import SkyjudgeError
from calibration.lens import LensProfile
from skyjudge.demo.clips import SAMPLE_FOLDER
from skyjudge.live import decisions
from skyjudge.live.camera.setup import Calibrate
from skyjudge.live.camera.sources import SAMPLE, Source, require_camera
from skyjudge.live.camera.table_camera import TableCamera
from skyjudge.live.camera.tracking_thread import Fix, Sight, TrackingThread
from skyjudge.live.camera.views import Fault
from skyjudge.live.desk import Desk
from skyjudge.live.entries import Correction, EnterStop, NewGame, StartPlay, TakeLine, blaming
from skyjudge.live.noticeboard import Noticeboard
from skyjudge.live.play.archive import Archive
from skyjudge.live.play.exports import Exports
from skyjudge.live.publish.bulletin import Bulletin
from skyjudge.live.publish.messages import picture_message
from skyjudge.live.publish.presenting import marker_guide
from skyjudge.live.publish.views import TableView
from skyjudge.live.scorebook import Scorebook
from skyjudge.live.tour import Tour
from skyjudge.live.watchdog import Watchdog
from skyjudge.store import Store

log = logging.getLogger(__name__)

_BEHIND_FRAMES = 10


class Table:
    """`source` is what `skyjudge serve` takes, or a source that the caller has made."""

    def __init__(
        self,
        store: Store,
        name: str,
        profile: Profile,
        source: str | Source | None = None,
        lens: LensProfile | None = None,
    ) -> None:
        try:
            self.name = Setup(table=name).table
        except ValidationError:
            raise SkyjudgeError("A table's name is one line of 1 to 60 characters.") from None
        self.bulletin = Bulletin()
        self.archive = Archive(store)
        self.exports = Exports(self.archive)
        self.book = Scorebook(store, self.archive, profile)
        self.camera = TableCamera(store, self.name, lens, self._see)
        self._lock = threading.RLock()
        self._board = Noticeboard(self.bulletin, self.view)
        self.desk = Desk(self.camera, self.book, self.archive, self._board, self._lock)
        self._tour: Tour | None = None
        self._first_source = source or self.camera.saved.source or SAMPLE
        self._watchdog = Watchdog(self.camera, self.desk, self._board, self._lock)

    def __enter__(self) -> Self:
        with self._changing():
            self._watch(self._open(self._first_source))
            self._board.notice("play", self.archive.cut_short(self.book.game_id))
        self._watchdog.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._watchdog.stop()
        with self._lock:
            pending = self.desk.pending
            self.desk.drop()
            watcher, self.camera.watcher = self.camera.watcher, None
        if watcher:
            watcher.close(wait=True)
        if pending:  # A thread that is still inside the network when Python exits takes the process down with it.
            pending.measuring.thread.join(1)
        self.desk.close()

    def view(self) -> TableView:
        with self._lock:
            game_id, game = self.book.current
            seen, fix = game_view(game, time.time()), self.camera.fix
            return TableView(
                table=self.name,
                game_id=game_id,
                game=seen,
                camera=self.camera.camera_view(),
                calibration=self.camera.calibration_view(),
                faults=self._faults(),
                neutral_zone_yd=game.profile.formation.neutral_zone_yd,
                formation=None if self.camera.faults() else self.desk.lineup.formation,
                play=self.desk.view(),
                last_play_id=max(self.archive.store.play_ids(game_id), default=None),
                guide=marker_guide(seen.next_state or seen.state, fix.calibration.board) if fix else None,
                sample=self._tour.view() if self._tour else None,
            )

    def act(self, action: Action, request_id: str | None = None, expected_seq: int | None = None) -> None:
        with self._changing():
            decisions.act(self.desk, self.book, action, request_id, expected_seq)

    def start_game(self, entry: NewGame, request_id: str | None = None) -> None:
        profile = self.book.profile_named(entry.rules) if entry.rules else self.book.profile
        with self._changing():
            self.book.start(entry.setup.model_copy(update={"table": self.book.game.setup.table}), profile, request_id)
            self.desk.drop()
            if self._tour:
                self._tour.begin(self.camera, self.book, self.desk)

    def start_play(self, entry: StartPlay) -> None:
        with self._changing():
            self.desk.start(entry)
            if self._tour:
                self._tour.carrier_tapped()

    def enter_stop(self, entry: EnterStop) -> None:
        with self._changing():
            self.desk.enter_stop(entry)
            if self._tour:
                self._tour.stop_entered()

    def take_line(self, entry: TakeLine, request_id: str | None = None) -> None:
        with self._changing():
            self.act(decisions.line_from(entry, self.desk, self.book), request_id)

    def correct(self, play_id: int, correction: Correction) -> None:
        with self._changing():
            decisions.correct(self.desk, self.book, self.archive, play_id, correction)

    def keep_replay(self) -> int:
        with self._changing():
            return decisions.keep_replay(self.camera, self.book, self.archive)

    def go_on(self, clip: int | None) -> None:
        with self._changing():
            if self._tour is None:
                raise SkyjudgeError("This table is not showing the sample game.")
            self._tour.go_on(clip)

    def choose_source(self, source: str) -> None:
        with self._changing():
            self._require_no_play()
            with blaming("source"):
                opened = self._open(require_camera(source))
            self.camera.save(source=source)
            self._watch(opened)

    def calibrate(self, entry: Calibrate) -> None:
        """The search takes a second or so, which the table does not wait for."""
        watcher, mount = self.camera.watcher, self.camera.mount.changed_by(entry)
        self._require_no_play()
        picture = self.camera.picture()
        fix = Fix(mount.calibrate(picture), picture)
        with self._changing():
            self._require_no_play()
            if watcher is not self.camera.watcher:
                raise SkyjudgeError("The camera was changed meanwhile. Try again.")
            if self._tour:
                self._tour.rewind(mount, fix)
            else:
                self.camera.save(mount=mount, corners_on=self.camera.label)
                self.camera.adopt(mount, fix)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self._board.changed()

    def _require_no_play(self) -> None:
        if self.desk.pending:
            raise SkyjudgeError("A play is in progress. Finish or void it first.")

    def _open(self, source: str | Source) -> Source | Tour | None:
        if not isinstance(source, str):
            return source
        if source == SAMPLE:
            return Tour(SAMPLE_FOLDER)
        if os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on an address that is too long for a file's name)
            return Tour(Path(source))
        return self.camera.open(source)

    def _watch(self, opened: Source | Tour | None) -> None:
        self._tour = opened if isinstance(opened, Tour) else None
        if isinstance(opened, Tour):
            opened.begin(self.camera, self.book, self.desk)
        else:
            self.book.resume(self.name)
            self.camera.watch_as_saved(opened)
            if self.camera.mount.corners_px:
                self._board.notice("calibration", "The corners are those dragged last time. Check the lines in set-up.")

    def _faults(self) -> list[Fault]:
        faults = dict(self._board.notices)
        problem = self.desk.pending.recording.problem if self.desk.pending else None
        if problem or not self.archive.store.room_to_record():
            text = problem or "The disk is nearly full, and recording will stop. Refereeing goes on."
            faults["disk"] = Fault(kind="disk", text=text, calls_wait=False)
        return [*self.camera.faults(), *faults.values()]

    def _see(self, watcher: TrackingThread, sight: Sight) -> None:
        with self._lock:
            if watcher is not self.camera.watcher:
                return
            before, self.camera.sight = self.camera.sight, sight
            shown = sight
            try:
                shown = self.desk.see(sight)
            except Exception as error:  # The picture matters more than any one check of it.
                if "worker" not in self._board.notices:
                    log.exception("Checking a frame failed.")
                    self._board.notice("worker", f"A check of the live picture failed ({type(error).__name__}).")
            self.bulletin.post_picture(lambda: picture_message(shown))
            pending = self.desk.pending
            watcher.is_sparing = bool(pending and sight.frame.index - pending.measuring.frame > _BEHIND_FRAMES)
            if sight.drift == "refitted" and sight.fix:
                self.camera.follow_bump(sight.fix.calibration)
                self._board.notice("bump", sight.drift_message)
            if (self._tour and self._tour.has_arrived()) or before is None or before.standing != sight.standing:
                self.desk.check_formation()
                self._board.changed()
