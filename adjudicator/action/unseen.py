"""Whatever the camera missed might have ended the play."""

from collections.abc import Iterator

import numpy as np

from adjudicator.action.carry import Carry
from adjudicator.action.event import Event, at
from adjudicator.doubt import HARDLY_SEEN_MM, Belief, Finding, stretches
from adjudicator.ruling import Kind
from adjudicator.snapshot import Doubt
from adjudicator.timeline import Run

HOLE_S = 0.2
"""In less time than this a base moves under its own length, and its path can be filled in."""


def holes(run: Run) -> Iterator[Event]:
    steps_s = np.diff(run.times_s)
    for index in np.flatnonzero(steps_s > HOLE_S).tolist():
        if run.snapshots[index].running:
            yield not_seen(index, f"{steps_s[index]:.1f} s of the recording are missing")


def carrier_lost(carry: Carry) -> Iterator[Event]:
    carrier = carry.carrier
    # An outline that is mostly a guess may have caught on print, while he ran on.
    guessed = (carrier.errors_mm > HARDLY_SEEN_MM) & ~carrier.fallen
    for stretch in stretches((~carrier.seen | guessed) & (carry.has_ball > Belief.NO)):
        unseen_s = carry.seconds_between(max(stretch.start - 1, 0), min(stretch.stop, carry.last))
        if unseen_s > HOLE_S:
            how = "could hardly be seen" if carrier.seen[stretch].all() else "was not seen"
            yield not_seen(stretch.start, f"{carry.name} {how} for {unseen_s:.1f} s")
    mixed_up = carrier.doubted(Doubt.IDENTITY) & (carry.has_ball > Belief.NO)
    if mixed_up.any():
        yield not_seen(int(np.argmax(mixed_up)), f"{carry.name} may have been mixed up with another man")


def not_seen(index: int, why: str) -> Event:
    finding = Finding(Belief.POSSIBLE, doubt=why)
    return Event(Kind.NO_CALL, finding, at(index, Belief.POSSIBLE), (), "the play ended unseen", ends_play=True)
