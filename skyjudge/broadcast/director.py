"""Chooses what is on the air: the live field, a replay, or the two teams."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from adjudicator.game.actions import PlayOn
from adjudicator.game.clocks import game_time_left_s
from adjudicator.game.headlines import Headline
from adjudicator.game.log import Game
from adjudicator.game.terms import Coach
from skyjudge.broadcast.bar import Bar
from skyjudge.broadcast.calls import Call, call_on, is_close, settled_call
from skyjudge.broadcast.cards import matchup
from skyjudge.broadcast.delay import DELAY_S, FRAME_S, DelayLine
from skyjudge.broadcast.finish import Finish
from skyjudge.broadcast.layers import Layer, LiveField
from skyjudge.broadcast.replay import Replay
from skyjudge.broadcast.sheet import MOVING_WIDTH_PX, STAGE_HEIGHT, WIDTH, Sheet
from skyjudge.sources.table.camera.tracking_thread import Sight
from skyjudge.sources.table.table import Table
from skyjudge.store.teams import CoachesTeam
from skyjudge.workbench.archive import StoredPlay
from vision.video.live import State as CameraState

_WHILE_BEHIND_S = 0.15
"""A tracker that is behind by more than the delay needs the processor more than the viewers do."""


class Studio:
    """Has a director while somebody watches, and none otherwise. It is for one thread."""

    def __init__(self, table: Table) -> None:
        self.director: Director | None = None
        self._table, self._viewers = table, 0

    @contextmanager
    def watched(self) -> Iterator["Director"]:
        self.director, self._viewers = self.director or Director(self._table), self._viewers + 1
        self._table.on_air = self.director.see
        try:
            yield self.director
        finally:
            self._viewers -= 1
            if not self._viewers:
                self.director = self._table.on_air = None


class Director:
    """Any thread may use it. However many watch, each picture is drawn once."""

    def __init__(self, table: Table) -> None:
        self.due_s = 0.0
        """When the stage may next change."""
        self._table, self._lock = table, threading.Lock()
        self._game_id, self._game = table.book.current
        self._delay = DelayLine(LiveField(sight) if (sight := table.camera.sight) else None)
        self._posted: object = self
        self._teams: dict[Coach, CoachesTeam] = {}
        self._bar: Bar | None = None
        self._bar_layer = self._stage = Layer("stage", "", Sheet.blank(MOVING_WIDTH_PX).picture)
        self._subject: object = None
        """All that the stage was last drawn from."""
        self._cued: Call | None = None
        self._replay: Replay | None = None
        self._began_s = 0.0
        self._open_review: int | None = None
        """The play whose close call waits for people."""
        self._reviewed: int | None = None
        """The play whose run has just been shown under review."""

    def see(self, sight: Sight) -> None:
        self._delay.add(LiveField(sight), sight.frame.time_s, time.monotonic())

    def ask_for(self, play: StoredPlay) -> None:
        call = call_on(play, self._table.archive.store.teams.in_game(play.listed))
        with self._lock:
            self._cued, self._reviewed = call, None

    def layers(self) -> tuple[Layer, Layer]:
        """The bar and the stage as they are now. Each is the same object for as long as it does not change."""
        with self._lock:
            now_s = time.monotonic()
            if (posted := self._table.bulletin.table) is not self._posted:
                self._posted = posted
                self._follow(*self._table.book.current)
            self._draw_bar()
            if now_s >= self.due_s:
                self._draw_stage(self._delay.take(now_s), now_s)
                self.due_s = self._next_due_s(now_s)
            return self._bar_layer, self._stage

    @property
    def _is_behind(self) -> bool:
        watcher = self._table.camera.watcher
        return bool(watcher and (status := watcher.source.status).behind > DELAY_S * max(status.fps, 10))

    def _next_due_s(self, now_s: float) -> float:
        if self._is_behind:
            return now_s + _WHILE_BEHIND_S
        return max(self.due_s, now_s - FRAME_S) + FRAME_S if self._replay else self._delay.due_s

    def _follow(self, game_id: int, game: Game) -> None:
        """Cues what has been settled or come under review since the last look, and drops what no longer stands."""
        archive = self._table.archive
        self._teams = archive.store.teams.in_game(archive.store.listing(game_id))
        seen_seq = self._game.seq if game_id == self._game_id else game.seq
        if game_id != self._game_id:
            self._cued = self._replay = None
        self._game_id, self._game, records, pending = game_id, game, game.plays(), game.state.pending

        def stands(call: Call) -> bool:
            if call.play and (call.play.listed.id != game_id or call.play.is_aside):
                return True
            return call.record in records if call.record else not call.play or bool(game.state.open_play(call.play.id))

        self._cued = self._cued if self._cued and stands(self._cued) else None
        self._replay = self._replay if self._replay and stands(self._replay.call) else None
        for record in (one for one in records if one.seq > seen_seq):
            call = settled_call(record, archive.play(record.play_id) if record.play_id else None, self._teams)
            self._cued = call if call and call.is_worth_a_replay else self._cued
        if any(isinstance(event.action, PlayOn) for event in game.events(seen_seq)):
            self._cued = Call(Headline("Play on", credit=game.state.dark), self._teams, None)
        waiting = archive.play(pending.play_id) if pending and (pending.is_measurement or not pending.sure) else None
        in_review = waiting.id if waiting and is_close(waiting) else None
        if waiting and in_review and in_review != self._open_review:
            self._cued = call_on(waiting, self._teams)
        self._open_review = in_review

    def _draw_bar(self) -> None:
        game = self._game
        state, context = game.state, game.context(time.time())
        bar = replace(Bar.of(state, game.profile, self._teams), is_under_review=self._open_review is not None)
        if context.period_s and (state.clock_since_s or state.clock_used_s) and not (state.overtime or state.result):
            minutes, seconds = divmod(int(np.ceil(game_time_left_s(state, context))), 60)
            bar = replace(bar, clock=f"{minutes}:{seconds:02}")
        if bar != self._bar:
            self._bar, self._bar_layer = bar, Layer("bar", bar.text, bar.picture(WIDTH))

    def _draw_stage(self, field: LiveField | None, now_s: float) -> None:
        newest = self._table.camera.sight
        if newest and newest.snapshot and newest.snapshot.running:
            self._replay = None
        elif (call := self._cued) and not self._table.plays.jobs:  # A run's files are written after its ruling.
            finish = Finish.of(call.play, self._table.archive) if call.play else None
            is_repeat = bool(call.play and call.play.id == self._reviewed)
            self._replay, self._cued = Replay(call, finish, self._stage.picture, with_run=not is_repeat), None
            self._reviewed = call.play.id if call.play and call.is_under_review else None
            now_s = self._began_s = time.monotonic()
        if self._replay and (moment := self._replay.at(now_s - self._began_s)):
            shot, progress = moment
            self._show(shot.name, moment, lambda: shot.draw(progress, MOVING_WIDTH_PX if progress < 1 else WIDTH))
            return
        self._replay, state, watcher = None, self._game.state, self._table.camera.watcher
        is_live = watcher and watcher.source.status.state is CameraState.LIVE and not state.result
        if is_live and field and (layer := field.layer(state)):
            self._subject = self._stage = layer
            self._draw_ahead()
            return
        teams, scores = list(self._teams.values()), [state.of(coach).score for coach in Coach] if state.result else []
        title = "Final" if scores else "vs"
        self._show("teams", (teams, scores), lambda: matchup(WIDTH, STAGE_HEIGHT, teams, scores, title))

    def _draw_ahead(self) -> None:
        """So that nothing need be drawn while men who have stopped are ruled on."""
        if not (self._table.plays.jobs or self._is_behind):
            for field in [one for one in self._delay.waiting if one.is_to_be_drawn][:2]:
                field.layer(self._game.state)

    def _show(self, shot: str, subject: object, draw: Callable[[], np.ndarray]) -> None:
        if subject != self._subject:
            self._subject, self._stage = subject, Layer("stage", shot, draw())
