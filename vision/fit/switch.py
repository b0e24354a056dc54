"""When exactly the board went on and off. The tracker knows it only a few frames late."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from adjudicator.snapshot import Snapshot, Status

LAG_S = 0.15
SHORTEST_PAUSE_S = 0.09
SHORTEST_RUN_S = 0.12


def board_switch(snapshots: Sequence[Snapshot]) -> list[bool]:
    """Whether the board is on in each snapshot."""
    times = np.array([each.time_s for each in snapshots])
    running, previous_stop = np.zeros(len(times), bool), 1
    for start, stop in _stretches(np.array([each.running for each in snapshots], bool), True):
        earliest = min(max(previous_stop, int(np.searchsorted(times, times[start] - LAG_S))), stop - 1)
        steps = np.array([_step_mm(snapshots[max(index - 1, 0)], snapshots[index]) for index in range(earliest, stop)])
        active = earliest + np.flatnonzero(steps >= 0.4 * np.percentile(steps[max(start - earliest, 0) :], 40))
        running[min(start, active[0]) : stop if stop == len(times) else active[-1] + 1] = True
        previous_stop = stop
    for state, shortest_s in ((False, SHORTEST_PAUSE_S), (True, SHORTEST_RUN_S)):
        for start, stop in _stretches(running, state):
            if start > 0 and stop < len(times) and times[stop] - times[start] < shortest_s:
                running[start:stop] = not state
    return running.tolist()


def _stretches(flags: np.ndarray, state: bool) -> list[tuple[int, int]]:
    groups = (list(group) for value, group in groupby(range(len(flags)), flags.__getitem__) if value == state)
    return [(group[0], group[-1] + 1) for group in groups]


def _step_mm(before: Snapshot, after: Snapshot) -> float:
    """How far the livelier bases went in one frame."""
    places = {man.id: (man.x_mm, man.y_mm) for man in before.players if man.status is Status.MEASURED}
    steps = [math.dist(places[man.id], (man.x_mm, man.y_mm)) for man in after.players if man.id in places]
    return sorted(steps)[int(0.8 * len(steps))] if steps else 0.0
