"""Snapshots cut into runs of the board, and each man's path through a run as arrays."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from statistics import median

import numpy as np
from numpy.typing import NDArray

from adjudicator.doubt import stretches
from adjudicator.geometry import HEADING, Floats, outlines, require_numbers, turn_deg
from adjudicator.snapshot import Doubt, Player, Snapshot, Status, Team

Flags = NDArray[np.bool_]

FLICKER_S = 0.09
"""No hand works the switch faster: a shorter run or stop is a misreading."""
STILL_S = 0.25
"""Measured poses of a stopped board are averaged over this long."""
_FULL_FIELD = 22
STRAYING_MM_S = 60.0
"""How fast a base that is not seen may leave the straight line between two sightings."""
_STRAYING_LIMIT_MM = 15.0
_NUMBERS = attrgetter(
    "x_mm", "y_mm", "heading_deg", "length_mm", "width_mm", "nose_mm", "error_mm", "heading_error_deg", "fallen"
)


def find_runs(snapshots: Sequence[Snapshot]) -> list[range]:
    """The indices of each run of the board. Stop k of a play lies between runs k and k + 1."""
    runs: list[range] = []
    for run in stretches([snapshot.running for snapshot in snapshots]):
        if runs and snapshots[run.start].time_s - snapshots[runs[-1].stop].time_s < FLICKER_S:
            runs[-1] = range(runs[-1].start, run.stop)
        else:
            runs.append(run)
    return [
        run
        for run in runs
        if run.stop == len(snapshots) or snapshots[run.stop].time_s - snapshots[run.start].time_s >= FLICKER_S
    ]


def at_rest(stills: Sequence[Snapshot]) -> Snapshot:
    """The first of some still frames, with measured men at their median pose over those that follow it closely."""
    first = stills[0]
    seen: dict[int, list[Player]] = defaultdict(list)
    for snapshot in stills:
        if snapshot is not first and (snapshot.hands or abs(snapshot.time_s - first.time_s) > STILL_S):
            break
        for player in snapshot.players:
            seen[player.id].append(player)
    return replace(first, players=tuple(_median_pose(seen[player.id]) for player in first.players))


def swing_deg(before: Player, after: Player) -> float:
    return turn_deg(before.heading_deg, after.heading_deg)


def shift_mm(before: Player, after: Player) -> float:
    return math.hypot(after.x_mm - before.x_mm, after.y_mm - before.y_mm)


def find_player(snapshot: Snapshot, player_id: int | None) -> Player | None:
    return next((player for player in snapshot.players if player.id == player_id), None)


def stand_in(gone: Player, earlier: Snapshot, later: Snapshot) -> Player | None:
    """The new figure that stands where another was taken away, and so takes over his role and the ball."""
    known = {player.id for player in earlier.players}
    newcomers = [new for new in later.players if new.id not in known and shift_mm(gone, new) <= gone.length_mm]
    return min(newcomers, key=lambda new: shift_mm(gone, new), default=None)


def find_stand_ins(snapshots: Sequence[Snapshot]) -> dict[int, int]:
    """For each man who is gone by the last of these frames, the figure that has taken his place, if one has."""
    last_seen = {player.id: (player, snapshot) for snapshot in snapshots for player in snapshot.players}
    gone = [(player, snapshot) for player, snapshot in last_seen.values() if snapshot is not snapshots[-1]]
    return {old.id: new.id for old, earlier in gone if (new := stand_in(old, earlier, snapshots[-1]))}


def _median_pose(views: list[Player]) -> Player:
    if not views[0].error_mm:
        return views[0]
    views = [view for view in views if view.status is Status.MEASURED] or views
    first = views[0]
    if views.count(first) == len(views):
        return first
    return replace(
        first,
        x_mm=median(view.x_mm for view in views),
        y_mm=median(view.y_mm for view in views),
        heading_deg=first.heading_deg + median(swing_deg(first, view) for view in views),
    )


@dataclass(frozen=True)
class Track:
    """One man in every frame of a run. Where he was not seen his pose is filled in, and its error grows."""

    id: int
    team: Team
    times_s: Floats
    views: list[Player | None]
    poses: Floats
    errors_mm: Floats
    turn_errors: Floats
    """In radians."""
    fallen: Flags
    on_field: Flags
    """Seen, or missing from a frame that has too few men in it."""
    is_exact: bool

    @cached_property
    def outlines(self) -> Floats:
        return outlines(self.poses)

    @cached_property
    def seen(self) -> Flags:
        return np.array([view is not None and view.status is Status.MEASURED for view in self.views])

    def doubted(self, doubt: Doubt) -> Flags:
        return np.array([view is not None and doubt in view.doubts for view in self.views])

    def errors_at(self, points: Floats, directions: Floats) -> Floats:
        """The error of a point of the outline in each frame, along a direction: the heading's error swings it."""
        levers = points - self.poses[:, :2]
        swing_mm = levers[:, 0] * directions[..., 1] - levers[:, 1] * directions[..., 0]
        return np.hypot(self.errors_mm, swing_mm * self.turn_errors)


class Run:
    """One run of the board, with the first still frame after it."""

    def __init__(self, snapshots: Sequence[Snapshot], stills: Sequence[Snapshot] = ()) -> None:
        self.finished = bool(stills)
        self.rest = at_rest(stills) if stills and not stills[0].hands else snapshots[-1]
        """The men as they stood when the board stopped, or as they stand now."""
        self.snapshots = [*snapshots, self.rest] if self.rest is not snapshots[-1] else list(snapshots)
        self.times_s = np.array([snapshot.time_s for snapshot in self.snapshots])
        self.line_errors_mm = np.array([snapshot.calibration_error_mm for snapshot in self.snapshots])
        require_numbers(self.times_s + self.line_errors_mm)
        views: dict[int, list[Player | None]] = defaultdict(lambda: [None] * len(self.snapshots))
        for index, snapshot in enumerate(self.snapshots):
            for player in snapshot.players:
                views[player.id][index] = player
        counts = np.array([len(snapshot.players) for snapshot in self.snapshots])
        someone_missing = counts < min(max(counts[0], np.median(counts)), _FULL_FIELD)
        self.tracks = {number: _track(own, self.times_s, someone_missing) for number, own in views.items()}

    def __len__(self) -> int:
        return len(self.snapshots)

    def frame(self, index: int) -> int:
        return self.snapshots[index].frame


def _track(views: list[Player | None], times_s: Floats, someone_missing: Flags) -> Track:
    players = [view for view in views if view is not None]
    numbers = np.fromiter(chain.from_iterable(map(_NUMBERS, players)), dtype=float).reshape(len(players), -1)
    require_numbers(numbers)
    numbers[:, HEADING] = np.unwrap(np.radians(numbers[:, HEADING]))
    is_exact = not numbers[:, 6].any()
    listed = np.ones(len(views), dtype=bool)
    if len(players) < len(views):
        listed = np.array([view is not None for view in views])
        numbers = np.stack([np.interp(times_s, times_s[listed], column) for column in numbers.T], axis=1)
        for hole in stretches(~listed):
            edges_s = times_s[[index for index in (hole.start - 1, hole.stop) if 0 <= index < len(views)]]
            unseen_s = np.abs(times_s[hole, None] - edges_s).min(axis=1)
            numbers[hole, 6] += np.minimum(unseen_s * STRAYING_MM_S, _STRAYING_LIMIT_MM)
    usual = players[len(players) // 2]
    return Track(
        id=usual.id,
        team=usual.team,
        times_s=times_s,
        views=views,
        poses=numbers[:, :6],
        errors_mm=numbers[:, 6],
        turn_errors=np.radians(numbers[:, 7]),
        fallen=numbers[:, 8] > 0.5,
        on_field=listed | someone_missing,
        is_exact=is_exact,
    )
