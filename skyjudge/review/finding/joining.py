"""Joining runs of the board into plays. It sees only snapshots, so it can be tried on true tracks too."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from adjudicator.profile import Profile
from adjudicator.snapshot import Snapshot
from calibration.board import Board
from skyjudge.review.finding.snaps import goes_on, read_snap
from skyjudge.review.records import Snap

LONGEST_STOP_S = 90.0
"""The book gives each coach half a minute to pivot."""
MOST_RUNS = 5


class Take(Protocol):
    """A tracker that has been started on the still men just before a stir."""

    board: Board
    snapshots: list[Snapshot]

    def follow(self, stir: int) -> bool:
        """Tracks on to this stir and until the men are still again. Tells whether the board ran."""


class Footage(Protocol):
    fps: float

    def next_stir(self, start: int, stop: int) -> int | None: ...

    def glance(self, stir: int) -> Take | None: ...


@dataclass(frozen=True)
class _Glance:
    stir: int
    take: Take
    snap: Snap | None


def join_runs(footage: Footage, start: int, stop: int, profile: Profile) -> Iterator[Take]:
    """The plays whose first run starts in this range of frames, each followed to its end."""
    glance = _next_glance(footage, start, stop, profile)
    while glance and glance.stir < stop:
        play = glance.take
        if glance.snap and play.follow(glance.stir):
            following = _follow_on(footage, play, glance.snap, profile)
            yield play
            glance = following or _next_glance(footage, play.snapshots[-1].frame, stop, profile)
        else:
            glance = _next_glance(footage, max(glance.stir + 1, play.snapshots[-1].frame), stop, profile)


def _follow_on(footage: Footage, play: Take, snap: Snap, profile: Profile) -> _Glance | None:
    """Adds the later runs to a play. Gives the glance that showed it to be over, if one did."""
    runs, at_stop = 1, play.snapshots[-1]
    while runs < MOST_RUNS:
        latest = at_stop.frame + round(LONGEST_STOP_S * footage.fps)
        glance = _next_glance(footage, play.snapshots[-1].frame, latest, profile)
        if glance is None or not goes_on(snap, at_stop, glance.take.snapshots[-1], glance.snap):
            return glance
        if play.follow(glance.stir):
            runs, at_stop = runs + 1, play.snapshots[-1]
    return None


def _next_glance(footage: Footage, start: int, stop: int, profile: Profile) -> _Glance | None:
    while (stir := footage.next_stir(start, stop)) is not None:
        take = footage.glance(stir)
        if take is not None:
            return _Glance(stir, take, read_snap(take.snapshots[-1], take.board, profile))
        start = stir + 1
    return None
