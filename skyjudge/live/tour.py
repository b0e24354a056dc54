"""The sample game as a guided tour: it waits wherever the referee has something to do, and says what."""

from pathlib import Path
from typing import Literal

from adjudicator.game.actions import Correct, Void
from adjudicator.game.terms import PLAYS, Coach, Phase, Setup
from adjudicator.play import Call, Direction, Outcome
from skyjudge.demo.clips import Clip, ClipSource, read_clips
from skyjudge.formats.play_file import Where, Who
from skyjudge.live.camera.setup import FieldSetup
from skyjudge.live.camera.sources import SAMPLE_TABLE
from skyjudge.live.camera.table_camera import TableCamera
from skyjudge.live.camera.tracking_thread import Fix
from skyjudge.live.desk import Desk
from skyjudge.live.entries import BadField, EnterStop, StartPlay, Tap
from skyjudge.live.publish.views import SampleView
from skyjudge.live.scorebook import Scorebook

Waiting = Literal["carrier", "stop", "decision", "next"]

_STOP_HINTS = {
    Outcome.THROW: "The QB has stopped to pass with the sticks. Choose Throw, and tap the marked receiver.",
    Outcome.CATCH: "The pass is caught. Choose Catch, and tap the marked receiver.",
    Outcome.PITCH: "The QB pitches. Choose Pitch, and tap the marked back.",
    Outcome.KEEP: "The carrier keeps the ball. Choose Keep.",
    Outcome.INCOMPLETE: "The pass has missed. Choose Incomplete.",
    Outcome.INTERCEPTION: "The pass is picked off. Choose Interception, and tap the marked defender.",
    Outcome.RETURN: "The kick has come down. Choose Return, and tap the marked returner.",
}


class Tour:
    def __init__(self, folder: Path) -> None:
        self.clips = read_clips(folder)
        self._number = 0
        self._is_lined_up = False
        """The game stands where the clip does."""
        self._was_tapped = False
        self._plays_before = 0

    def begin(self, rig: TableCamera, book: Scorebook, desk: Desk) -> None:
        """A sample game that was left in the middle stays as it stood until the referee goes on."""
        self._rig, self._book, self._desk = rig, book, desk
        book.resume(SAMPLE_TABLE)
        played = len(book.game.plays())
        if book.game.seq == 0:
            self._open(0)
            return
        self._show(played % len(self.clips))
        self._is_lined_up = book.game.state.pending is None and self._correction() is None
        self._was_tapped = book.game.state.pending is not None

    def go_on(self, number: int | None) -> None:
        if number is not None and number >= len(self.clips):
            raise BadField("clip", f"The sample has clips 0 to {len(self.clips) - 1}.")
        if number is not None:
            self._open(number)
        elif self._is_over:
            self._open((self._number + 1) % len(self.clips))
        elif not self._is_lined_up or (self._source.hold_frame == self._source.last_frame and not self._was_tapped):
            self._open(self._number)
        else:
            self._play_past(self._source.hold_frame)

    def rewind(self, mount: FieldSetup, fix: Fix) -> None:
        """A held clip sends no frame that a new calibration could be tried on, so it starts again."""
        self._show(self._number, mount, fix)

    def carrier_tapped(self) -> None:
        self._was_tapped = True
        self._play_past(self._snap_hold)

    def stop_entered(self) -> None:
        entered = len(self._desk.pending.taps.stops) if self._desk.pending else 0
        self._play_past([self._snap_hold, *self._stop_holds][: entered + 1][-1])

    def has_arrived(self) -> bool:
        """Called for each frame. No more of a play will be seen once its clip has ended."""
        pending = self._desk.pending
        is_at_end = self._is_held and self._source.hold_frame == self._source.last_frame
        if is_at_end and pending and pending.phase in ("set", "running"):
            self._desk.interrupt("the clip has ended")
        return self._is_held

    def view(self) -> SampleView:
        waiting, hint, entry = self._advice()
        tap_px = entry.carrier.px if entry and entry.carrier else None
        return SampleView(
            clip=self._number,
            clips=[clip.title for clip in self.clips],
            waiting=waiting,
            hint=hint,
            tap_px=tap_px,
            entry=entry.model_dump(mode="json", exclude_none=True) if entry else None,
        )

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
        was_entered = len(self._book.game.plays()) > self._plays_before
        return self._desk.pending is None and (self._was_tapped or was_entered)

    @property
    def _is_held(self) -> bool:
        sight = self._rig.sight
        return bool(sight and sight.snapshot and sight.frame.index >= self._source.hold_frame)

    def _advice(self) -> tuple[Waiting | None, str, StartPlay | EnterStop | None]:
        pending, hold = self._desk.pending, self._source.hold_frame
        stop_holds = self._stop_holds
        if pending and pending.phase == "stopped" and self._is_held and hold in stop_holds:
            stop = self._clip.play.stops[stop_holds.index(hold)]
            taps = {field: _tap(getattr(stop, field)) for field in ("carrier", "interceptor", "ball")}
            return "stop", _STOP_HINTS[stop.outcome], EnterStop(outcome=stop.outcome, **taps)
        if self._book.game.state.pending and (pending is None or pending.phase == "stopped"):
            return "decision", "Open the replay to see the contact frame by frame. Then accept, or override.", None
        if self._is_over or (pending is None and not self._is_lined_up):
            return "next", "The guide shows where the markers go. Go on to the next play when you are ready.", None
        if not self._is_held or (pending and pending.phase == "measuring"):
            return None, "The board is running." if pending else "The coaches are setting up.", None
        if pending and hold == self._source.last_frame:
            return "decision", "The camera has no call. Say how the play ended, or void it.", None
        if pending or hold > self._snap_hold:
            return "next", "Go on when you are ready.", None
        if hold < self._snap_hold:
            return (
                "next",
                "The formation has a fault, and the picture shows whom to move. Go on to see it mended.",
                None,
            )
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

    def _play_past(self, frame: int) -> None:
        self._source.play_to(next((hold for hold in self._clip.holds if hold > frame), self._source.last_frame))

    def _show(self, number: int, mount: FieldSetup | None = None, fix: Fix | None = None) -> None:
        self._desk.drop()
        self._number, self._was_tapped, self._plays_before = number, False, len(self._book.game.plays())
        self._source = ClipSource(self._clip)
        play = self._clip.play
        if mount is None:
            mount = FieldSetup(play.board(), camera_height_mm=play.field.camera_height_mm)
            is_same_table = self._rig.label == self._source.label and self._rig.mount == mount
            fix = self._rig.fix if is_same_table else None
        self._rig.watch(self._source, mount, fix)

    def _open(self, number: int) -> None:
        book = self._book
        if book.game.state.pending:
            book.enter(Void())
        if book.game.state.phase not in PLAYS | {Phase.TOSS} or book.game.state.overtime:
            book.start(Setup(table=SAMPLE_TABLE), book.profile)
        self._show(number)
        if correction := self._correction():
            book.enter(correction)
        self._is_lined_up = True

    def _correction(self) -> Correct | None:
        """What puts the game where the clip's men stand, if it is not there."""
        play, state = self._clip.play, self._book.game.state
        name = play.call.value if play.call.is_kick else "field_goal" if self._clip.is_field_goal else "scrimmage"
        direction = Direction(play.direction)
        is_kickoff = play.call in (Call.KICKOFF, Call.ONSIDE)
        los_yd = None if is_kickoff else play.line_of_scrimmage
        if state.phase == name and state.direction is direction and los_yd in (None, state.los_yd):
            return None
        possession = Coach.HOME if state.direction_of(Coach.HOME) is direction else Coach.AWAY
        return Correct.model_validate(
            {"play": name, "possession": possession, "direction": direction, "los_yd": los_yd}
        )


def _tap(who: Who | Where | None) -> Tap | None:
    return Tap(px=who.px) if who and who.px else None
