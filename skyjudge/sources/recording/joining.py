"""Joining runs of the board into plays. It sees only snapshots, so it can be tried on true tracks too."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from adjudicator.profile import Profile
from adjudicator.snapshot import Snapshot
from calibration.board import Board
from skyjudge.play.snaps import Snap, goes_on, read_snap

LONGEST_STOP_S = 90.0
"""The book gives each coach half a minute to pivot."""
MOST_RUNS = 5
SAME_SNAP_S = 1.0


@dataclass(frozen=True)
class Formations:
    """Reads them. One that an earlier search read is still a play's, even if it is not made out again."""

    profile: Profile
    known: tuple[Snap, ...] = ()

    def read(self, snapshot: Snapshot, board: Board) -> Snap | None:
        earlier = (one for one in self.known if abs(one.time_s - snapshot.time_s) < SAME_SNAP_S)
        return read_snap(snapshot, board, self.profile) or next(earlier, None)


class Take(Protocol):
    """A tracker that has been started on the still men just before a stir."""

    board: Board
    snapshots: list[Snapshot]

    def wait_for(self, stir: int) -> bool:
        """Tracks on to the still men before this stir, if the picture shows most of them where the board left them."""

    def follow(self, stir: int) -> bool:
        """Tracks on to this stir and until the men are still again. Tells whether the board ran."""


class Searchable(Protocol):
    fps: float

    def next_stir(self, start: int, stop: int) -> int | None: ...

    def glance(self, stir: int) -> Take | None: ...


@dataclass(frozen=True)
class _Glance:
    stir: int
    take: Take
    snap: Snap | None


def join_runs(video: Searchable, start: int, stop: int, formations: Formations) -> Iterator[Take]:
    """The plays whose first run starts in this range of frames, each followed to its end."""
    glance = _next_glance(video, start, stop, formations)
    while glance and glance.stir < stop:
        play, following = glance.take, None
        if glance.snap and play.follow(glance.stir):
            following = _follow_on(video, glance, formations)
            yield play
        glance = following or _next_glance(video, _past(glance.stir, play), stop, formations)


def _follow_on(video: Searchable, at_snap: _Glance, formations: Formations) -> _Glance | None:
    """Adds the later runs to a play. Gives the glance that showed it to be over, if one did."""
    assert at_snap.snap is not None
    play, stir = at_snap.take, at_snap.stir
    ends, glance = [len(play.snapshots)], None
    while len(ends) < MOST_RUNS:
        at_stop = play.snapshots[ends[-1] - 1]
        stop = at_stop.frame + round(LONGEST_STOP_S * video.fps)
        glance = _next_glance(video, _past(stir, play), stop, formations, play)
        if glance is None or not goes_on(at_snap.snap, at_stop, glance.take.snapshots[-1], glance.snap):
            break
        if play.follow(glance.stir):
            ends.append(len(play.snapshots))
        stir, glance = glance.stir, None
    del play.snapshots[ends[-1] :]
    # A new play gets a tracker that has no names for the men yet.
    return None if glance and glance.take is play else glance


def _past(stir: int, take: Take) -> int:
    """Where to look for the next stir: after this one, and after any run that it led to."""
    return max([stir, *(snapshot.frame for snapshot in take.snapshots if snapshot.running)]) + 1


def _next_glance(
    video: Searchable, start: int, stop: int, formations: Formations, play: Take | None = None
) -> _Glance | None:
    """Finding the men afresh costs as much as a second of tracking, so the `play`'s tracker looks where it can."""
    while (stir := video.next_stir(start, stop)) is not None:
        take = play if play and play.wait_for(stir) else video.glance(stir)
        if take is not None:
            return _Glance(stir, take, formations.read(take.snapshots[-1], take.board))
        start = stir + 1
    return None
