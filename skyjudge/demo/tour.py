"""The sample game as a guided tour: it waits wherever the referee has something to do, and says what."""

import time
from pathlib import Path
from typing import Literal

from adjudicator.game.actions import Action, Correct, Remark, Void
from adjudicator.game.statements import Statement
from adjudicator.game.terms import PLAYS, Coach, Phase, Setup
from adjudicator.play import Call, Direction, Outcome
from skyjudge.demo.clips import SAMPLE_FOLDER, Clip, ClipSource, read_clips
from skyjudge.errors import BadField
from skyjudge.formats.play_file import Where, Who
from skyjudge.sources.table.camera.setup import FieldSetup
from skyjudge.sources.table.entries import EnterStop, NewGame, StartPlay, Tap
from skyjudge.sources.table.publish.views import PlayView, SampleView
from skyjudge.sources.table.table import Table

Waiting = Literal["carrier", "stop", "decision", "next"]

_CATCH_SHOWN_S = 5.0
_SAME_SPOT_YD = 0.25
"""A spot that was accepted stays, though the next clip's men were set up by eye."""
_STOP_HINTS = {
    Outcome.THROW: "The QB has stopped to pass with the sticks. Tap the marked receiver.",
    Outcome.CATCH: "The pass is caught. Choose Catch, and tap the marked receiver.",
    Outcome.PITCH: "The QB pitches. Choose Pitch, and tap the marked back.",
    Outcome.KEEP: "The carrier keeps the ball. Choose Keep.",
    Outcome.INCOMPLETE: "The pass has missed. Choose Incomplete.",
    Outcome.INTERCEPTION: "The pass is picked off. Choose Interception, and tap the marked defender.",
    Outcome.RETURN: "The kick has come down. Tap the marked returner.",
}
_SEEN_CATCH = "The camera sees who reaches the ball, so this stop needs no tap. The board runs again in a moment."
_DECISION_HINTS = {
    (True, True): "Open the replay to see the deciding moment frame by frame. Then accept, or override.",
    (True, False): "The camera is not sure. Look at the replay, and choose how the play ended.",
    (False, False): "The camera has no call. Say how the play ended, or void it.",
}
"""By whether the ruling has an outcome, and whether it is sure."""


class Tour:
    """It reads the game's log as any client does, and notes there which play it is showing."""

    def __init__(self, table: Table, folder: Path | None = None) -> None:
        self.clips = read_clips(folder or SAMPLE_FOLDER)
        self._table = table
        self._number = self._opened_seq = self._let_go = 0
        self._first_run_s = 0.0

    def begin(self) -> None:
        """A sample game that was left in the middle stays as it stood until somebody goes on."""
        game = self._table.book.game
        remarks: list[Action] = [self._remark(number) for number in range(len(self.clips))]
        marks = [event for event in game.events() if event.action in remarks]
        if marks:
            self._opened_seq = marks[-1].seq
            self._show(remarks.index(marks[-1].action))
        elif game.seq:  # An earlier release left no marks.
            self._opened_seq = game.seq
            self._show(len(game.plays()) % len(self.clips))
        else:
            self._open(0)

    def go_on(self, number: int | None) -> None:
        if number is not None and number >= len(self.clips):
            raise BadField("clip", f"The sample has clips 0 to {len(self.clips) - 1}.")
        if number is not None:
            self._open(number)
        elif self._is_finished:
            self._table.start_game(NewGame(setup=Setup()))
        elif self._is_over:
            self._open(self._number + 1)
        elif self._must_start_again:
            self._open(self._number)
        elif self._has_run_out:
            self._enter(Void())
        else:
            self._let_go = self._hold_after(self._source.hold_frame)

    def view(self, play: PlayView | None) -> SampleView:
        waiting, hint, entry = self._advice(play)
        return SampleView(
            clip=self._number,
            clips=[clip.title for clip in self.clips],
            waiting=waiting,
            hint=hint,
            finished=self._is_finished,
            tap_px=entry.carrier.px if entry and entry.carrier else None,
            entry=entry.model_dump(mode="json", exclude_none=True) if entry else None,
        )

    def is_held(self) -> bool:
        sight = self._table.camera.sight
        return bool(sight and sight.snapshot and sight.frame.index >= self._source.hold_frame)

    @property
    def _clip(self) -> Clip:
        return self.clips[self._number]

    @property
    def _snap_hold(self) -> int:
        return self._clip.holds[max(0, len(self._clip.holds) - len(self._clip.play.stops) - 1)]

    @property
    def _stop_holds(self) -> list[int]:
        return [frame for frame in self._clip.holds if frame > self._snap_hold]

    @property
    def _is_over(self) -> bool:
        """The clip's play has been dealt with, by the camera or without it."""
        game = self._table.book.game
        return not game.state.open_plays and any(record.seq > self._opened_seq for record in game.plays())

    @property
    def _is_finished(self) -> bool:
        return self._is_over and self._number == len(self.clips) - 1

    @property
    def _must_start_again(self) -> bool:
        """The game is not where the clip's men stand, or they have run with no play to show for it."""
        is_open = self._table.book.game.state.open_plays
        return not is_open and (self._correction() is not None or self._source.hold_frame > self._snap_hold)

    @property
    def _has_run_out(self) -> bool:
        """The clip has ended, and its play has not."""
        state = self._table.book.game.state
        is_at_the_end = self.is_held() and self._source.hold_frame == self._source.last_frame
        return is_at_the_end and bool(state.open_plays) and state.pending is None

    def _advice(self, play: PlayView | None) -> tuple[Waiting | None, str, StartPlay | EnterStop | None]:
        hold, pending = self._source.hold_frame, self._table.book.game.state.pending
        if play and play.stop and self.is_held() and hold in self._stop_holds:
            stop = self._clip.play.stops[self._stop_holds.index(hold)]
            if stop.outcome in play.stop.outcomes and not (pending and pending.outcome):
                taps = {field: _tap(getattr(stop, field)) for field in ("carrier", "interceptor", "ball")}
                hint = _SEEN_CATCH if "throw" in play.stops and not play.stop.entered else _STOP_HINTS[stop.outcome]
                return "stop", hint, EnterStop(outcome=stop.outcome, **taps)
        if pending and not (play and play.phase in ("running", "measuring")):
            return "decision", _DECISION_HINTS[pending.outcome is not None, pending.sure], None
        if self._is_finished:
            return "next", "That was the whole sample. Set up your own table, or play it again.", None
        if self._is_over:
            return (
                "next",
                "The lines on the picture show where the markers go. Go on to the next play when you are ready.",
                None,
            )
        if self._must_start_again:
            return "next", "The men do not stand where the game does. Go on to have them set up again.", None
        if not self.is_held() or (play and play.phase in ("running", "measuring")):
            return None, "The board is running." if play else "The coaches are setting up.", None
        if self._has_run_out:
            return "next", "At a table the board would run on, but this film ends here. Go on to void the play.", None
        if play:
            return "next", "Go on to switch the board on again.", None
        if hold < self._snap_hold:
            return "next", "The formation has a fault, and the picture shows whom to move. Go on to mend it.", None
        return self._before_snap()

    def _before_snap(self) -> tuple[Waiting, str, StartPlay | None]:
        play = self._clip.play
        if self._clip.is_field_goal:
            return "decision", "The camera cannot see a flicked kick. Say with one tap whether it was good.", None
        if play.call.is_kick:
            return (
                "carrier",
                "Both teams are set for the kick. Tap the marked returner.",
                StartPlay(carrier=_tap(play.carrier)),
            )
        entry = StartPlay(carrier=_tap(play.carrier), call="qb" if play.call is Call.QB else "rb")
        who = "quarterback" if play.call is Call.QB else "running back"
        return "carrier", f"Both teams are set. Tap the marked {who}: he has the ball.", entry

    def _hold_after(self, frame: int) -> int:
        return next((hold for hold in self._clip.holds if hold > frame), self._source.last_frame)

    def _let_go_to(self) -> int:
        """Naming the carrier switches the board on, and so does saying what happened at a stop."""
        game, runs = self._table.book.game, self._table.plays.state.runs
        for said in game.state.open_plays:
            if said.play_id in runs and runs[said.play_id].time_s >= self._first_run_s:
                told = max((stop.index + 1 for stop in said.stops), default=0)
                told += self._is_caught(said) and self._source.held_s > _CATCH_SHOWN_S
                return max(self._let_go, self._hold_after([self._snap_hold, *self._stop_holds][: told + 1][-1]))
        return self._let_go

    def _is_caught(self, said: Statement) -> bool:
        """The camera sees how a throw ends, so the coach switches on again without being told."""
        sight, stops = self._table.camera.sight, self._stop_holds
        is_after_throw = bool(said.stops) and said.stops[-1].outcome is Outcome.THROW
        return is_after_throw and sight is not None and sight.frame.index in stops[said.stops[-1].index + 1 :]

    def _show(self, number: int) -> None:
        self._number, self._let_go, self._first_run_s = number, self.clips[number].holds[0], time.time()
        source = self._source = ClipSource(self._clip, lambda: self._let_go_to() if source is self._source else 0)
        camera, play = self._table.camera, self._clip.play
        setup = FieldSetup(play.board(), camera_height_mm=play.field.camera_height_mm)
        is_same_table = camera.label == source.label and camera.mount == setup
        self._table.show_sample(source, setup, camera.fix if is_same_table else None)

    def _open(self, number: int) -> None:
        book = self._table.book
        if book.game.state.phase not in PLAYS | {Phase.TOSS} or book.game.state.overtime:
            self._table.start_game(NewGame(setup=Setup()))
        while book.game.state.pending or book.game.state.open_plays:
            waiting = book.game.state.pending or book.game.state.open_plays[0]
            self._enter(Void(play_id=waiting.play_id))
        self._show(number)
        if correction := self._correction():
            self._enter(correction)
        self._enter(self._remark(number))
        self._opened_seq = book.game.seq

    def _remark(self, number: int) -> Remark:
        return Remark(text=f"Sample play {number + 1}: {self.clips[number].title}")

    def _enter(self, action: Action) -> None:
        self._table.act(action, origin="camera")

    def _correction(self) -> Correct | None:
        """What puts the game where the clip's men stand, if it is not there."""
        play, state = self._clip.play, self._table.book.game.state
        name = play.call.value if play.call.is_kick else "field_goal" if self._clip.is_field_goal else "scrimmage"
        direction = Direction(play.direction)
        is_kickoff = play.call in (Call.KICKOFF, Call.ONSIDE)
        los_yd = None if is_kickoff else play.line_of_scrimmage
        is_at_the_line = los_yd is None or abs(los_yd - state.los_yd) <= _SAME_SPOT_YD
        if state.phase == name and state.direction is direction and is_at_the_line:
            return None
        possession = Coach.HOME if state.direction_of(Coach.HOME) is direction else Coach.AWAY
        return Correct.model_validate(
            {"play": name, "possession": possession, "direction": direction, "los_yd": los_yd}
        )


def _tap(who: Who | Where | None) -> Tap | None:
    return Tap(px=who.px) if who and who.px else None
