"""What the referee has tapped during a play.

The live view and the measuring of the recording each number the men in their own way, so a tap is kept as a place
and a frame, and is looked up in either.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from adjudicator.geometry import player_at
from adjudicator.play import Call, Outcome, Play, Stop
from adjudicator.ruling import Point
from adjudicator.snapshot import Player, Snapshot
from adjudicator.timeline import find_player, find_runs
from calibration.result import Calibration
from skyjudge.analysis.taps import player_tapped
from skyjudge.live.entries import BadField, Tap
from skyjudge.live.publish.presenting import locate

_FINGER_MM = 12.0
_SAME_MAN_MM = 6.0


@dataclass(frozen=True)
class Mark:
    frame: int
    player: Player
    """As the live view had him in that frame."""


@dataclass(frozen=True)
class MarkedStop:
    frame: int
    """The live frame in which the board was seen to have stopped."""
    outcome: Outcome
    carrier: Mark | None = None
    interceptor: Mark | None = None
    ball_mm: Point | None = None

    @property
    def is_throw(self) -> bool:
        return self.outcome is Outcome.THROW


@dataclass(frozen=True)
class Taps:
    call: Call
    carrier: Mark | None = None
    center: Mark | None = None
    quarterback: Mark | None = None
    ball_mm: Point | None = None
    stops: dict[int, MarkedStop] = field(default_factory=dict)
    """By their frames."""

    @property
    def last_stop(self) -> MarkedStop | None:
        return self.stops[max(self.stops)] if self.stops else None

    @property
    def holder(self) -> Mark | None:
        """The last man who was given the ball."""
        given = (stop.carrier for _, stop in sorted(self.stops.items(), reverse=True) if not stop.is_throw)
        return next(filter(None, given), self.carrier)

    def with_stop(self, stop: MarkedStop) -> "Taps":
        return replace(self, stops={**self.stops, stop.frame: stop})

    def in_view(self, play: Play, snapshots: Sequence[Snapshot]) -> Play:
        return self._filled(play, snapshots, 0, lambda mark: mark.player.id)

    def in_recording(self, play: Play, snapshots: Sequence[Snapshot], first_index: int) -> Play:
        """`snapshots` count their frames from the live frame `first_index`."""

        def find(mark: Mark) -> int | None:
            return same_man(mark.player, snapshot_at(snapshots, mark.frame - first_index))

        return self._filled(play, snapshots, first_index, find)

    def _filled(
        self, play: Play, snapshots: Sequence[Snapshot], first_index: int, find: Callable[[Mark], int | None]
    ) -> Play:
        def number(mark: Mark | None) -> int | None:
            return find(mark) if mark else None

        run_starts = [snapshots[run.start].frame + first_index for run in find_runs(snapshots)]
        entered = {
            bisect_right(run_starts, stop.frame) - 1: Stop(
                stop.outcome, number(stop.carrier), number(stop.interceptor), stop.ball_mm
            )
            for _, stop in sorted(self.stops.items())
        }
        unsaid = Stop(Outcome.KEEP)
        return replace(
            play,
            call=self.call,
            carrier=number(self.carrier),
            center=number(self.center),
            quarterback=number(self.quarterback),
            ball_mm=self.ball_mm,
            stops=tuple(entered.get(index, unsaid) for index in range(max(entered, default=-1) + 1)),
        )


@dataclass(frozen=True)
class Pointer:
    """Turns the taps of one entry into men and places."""

    snapshot: Snapshot
    calibration: Calibration

    def man(self, tap: Tap | None, field: str) -> Mark | None:
        if tap is None:
            return None
        if tap.player is not None:
            player = find_player(self.snapshot, tap.player)
        else:
            point_mm, camera = self._point(tap, field), self.calibration.camera
            player = (
                player_tapped(self.snapshot, camera, tap.px)
                if tap.px
                else player_at(self.snapshot, point_mm, _FINGER_MM)
            )
        if player is None:
            raise BadField(field, "Nobody stands there. Tap a man's base.")
        return Mark(self.snapshot.frame, player)

    def place(self, tap: Tap | None, field: str) -> Point | None:
        if tap is None:
            return None
        x_mm, y_mm = self._point(tap, field)
        board = self.calibration.board
        if abs(x_mm - board.length_mm / 2) > board.length_mm or abs(y_mm - board.width_mm / 2) > board.width_mm:
            raise BadField(field, "That is far off the board.")
        return x_mm, y_mm

    def _point(self, tap: Tap, field: str) -> Point:
        if tap.px is not None:
            return locate(self.calibration, tap.px, 0.0, f"{field}.px")
        if tap.mm is None:
            raise BadField(field, "Give this as a place: px or mm.")
        return tap.mm


def snapshot_at(snapshots: Sequence[Snapshot], frame: int) -> Snapshot:
    """The last one at or before the frame, or else the first."""
    return snapshots[max(0, bisect_right(snapshots, frame, key=lambda snapshot: snapshot.frame) - 1)]


def same_man(player: Player, snapshot: Snapshot) -> int | None:
    """His number in another tracker's snapshot of the same moment."""

    def apart_mm(other: Player) -> float:
        return math.hypot(other.x_mm - player.x_mm, other.y_mm - player.y_mm)

    nearest = min(snapshot.players, key=apart_mm, default=None)
    return nearest.id if nearest and apart_mm(nearest) <= _SAME_MAN_MM else None
