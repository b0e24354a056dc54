"""When exactly the board went on and off, and which frames of a run only repeat the one before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from adjudicator.doubt import stretches
from adjudicator.timeline import Flags
from vision.track.sightings import TrackedSnapshot

LAG_S = 0.15
"""The tracker knows of the switch this much too late, at most."""
SHORTEST_PAUSE_S = 0.09
SHORTEST_RUN_S = 0.12
REPEAT_MM, STRIDE_MM = 0.05, 0.4
"""In a run, bases shake by more than the first of these in every frame that is really new."""
LEAP, LEAP_MM = 1.8, 2.0
"""After a real stop the first step is at most a usual one. A longer one makes up for frames that were not shown."""
FROZEN_SNAP_S = 0.3


@dataclass(frozen=True)
class Switch:
    running: Flags
    repeated: Flags


def board_switch(snapshots: Sequence[TrackedSnapshot]) -> Switch:
    """The board is off only where the men were seen to stand still."""
    times = np.array([each.time_s for each in snapshots])
    hands = np.array([each.hands for each in snapshots])
    steps_mm = np.array([math.nan, *(_step_mm(*pair) for pair in pairwise(snapshots))])
    running = _trimmed(np.array([each.running for each in snapshots]), steps_mm, times)
    for run in stretches(running):
        start = run.start
        while start > 0 and np.isnan(steps_mm[start - 1]) and not hands[start - 1]:
            start -= 1
        running[start : run.start] = True

    repeated = np.zeros_like(running)
    for pause in stretches((steps_mm < STRIDE_MM) & ~running & ~hands):
        if pause.stop < len(times) and not hands[pause.stop] and _leaps(steps_mm, pause.stop, snapshots):
            snap = max(int(np.searchsorted(times, times[pause.stop] - FROZEN_SNAP_S)), pause.start + 1)
            first = pause.start if running[pause.start - 1] else snap
            running[first : pause.stop + 1] = repeated[first : pause.stop] = True
    for state, shortest_s in ((False, SHORTEST_PAUSE_S), (True, SHORTEST_RUN_S)):
        for span in stretches(running == state):
            if span.start > 0 and span.stop < len(times) and times[span.stop] - times[span.start] < shortest_s:
                running[span] = not state
    for still in stretches(running & (steps_mm < REPEAT_MM)):
        if still.stop < len(times) and running[still.stop] and not steps_mm[still.stop] < STRIDE_MM:
            repeated[still] = True
    return Switch(running, repeated & running)


def _trimmed(running: Flags, steps_mm: np.ndarray, times: np.ndarray) -> Flags:
    """Each of the tracker's runs, from its first step to its last."""
    trimmed, previous_stop = np.zeros_like(running), 0
    for run in stretches(running):
        earliest = min(max(previous_stop, int(np.searchsorted(times, times[run.start] - LAG_S))), run.start)
        strides_mm = steps_mm[run][steps_mm[run] > REPEAT_MM]
        least_mm = 0.4 * np.percentile(strides_mm, 40) if len(strides_mm) else REPEAT_MM
        steps = steps_mm[earliest : run.stop]
        first = min([run.start, *(earliest + np.flatnonzero(steps >= least_mm))])
        last = max([first, *(earliest + np.flatnonzero(~(steps < least_mm)))])
        trimmed[first : run.stop if run.stop == len(times) else last + 1] = True
        previous_stop = run.stop
    return trimmed


def _leaps(steps_mm: np.ndarray, frame: int, snapshots: Sequence[TrackedSnapshot]) -> bool:
    """This frame shows the men further on than they can have come since the one before."""
    before_s, now_s, *later_s = (each.time_s for each in snapshots[frame - 1 : frame + 5])
    if np.isnan(steps_mm[frame]):
        return bool(snapshots[frame].sightings) and now_s - before_s < SHORTEST_PAUSE_S
    later = steps_mm[frame + 1 : frame + 5]
    usual_mm_s = np.nanmax(later / np.diff([now_s, *later_s]).clip(1e-3), initial=0)
    return bool(
        steps_mm[frame] > max(LEAP * np.nanmax(later, initial=0), LEAP * usual_mm_s * (now_s - before_s), LEAP_MM)
    )


def _step_mm(before: TrackedSnapshot, after: TrackedSnapshot) -> float:
    """How far the livelier bases went in one frame. NaN if odometry held too few of them to tell."""
    was = {(each.number, each.leg): each.odometer for each in before.sightings}
    steps = [
        math.hypot(each.odometer[0] - then[0], each.odometer[1] - then[1])
        for each in after.sightings
        if (then := was.get((each.number, each.leg)))
    ]
    return (
        sorted(steps)[int(0.8 * len(steps))] if len(steps) > max(len(before.players) / 2, 0.75 * len(was)) else math.nan
    )
