"""Snapshots cut into runs of the board, and each man's path through a run as arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from adjudicator.doubt import allowing_for_wild_misses, stretches
from adjudicator.geometry import HEADING, Floats, outlines, require_numbers, turn_deg
from adjudicator.snapshot import USUAL_CHANCE, Doubt, Player, Snapshot, Team
from adjudicator.tracks import Tracks

Flags = NDArray[np.bool_]

FLICKER_S = 0.09
"""No hand works the switch faster: a shorter run or stop is a misreading."""
STILL_S = 0.25
"""Measured poses of a stopped board are averaged over this long."""
HARDLY_SEEN_MM = 2.0
"""An outline as unsure as this is mostly a guess. It may have caught on print, while the man ran on."""
_FULL_FIELD = 22
STRAYING_MM_S = 60.0
"""How fast a base that is not seen may leave the straight line between two sightings."""
_STRAYING_LIMIT_MM = 15.0


def find_runs(snapshots: Sequence[Snapshot]) -> list[range]:
    """The indices of each run of the board. Stop k of a play lies between runs k and k + 1."""
    tracks, runs = Tracks.of(snapshots), list[range]()
    for run in stretches(tracks.running):
        if runs and tracks.time_s[run.start] - tracks.time_s[runs[-1].stop] < FLICKER_S:
            runs[-1] = range(runs[-1].start, run.stop)
        else:
            runs.append(run)
    return [
        run
        for run in runs
        if run.stop == len(snapshots) or tracks.time_s[run.stop] - tracks.time_s[run.start] >= FLICKER_S
    ]


def at_rest(stills: Sequence[Snapshot]) -> Snapshot:
    """The first of some still frames, with measured men at their median pose over those that follow it closely."""
    tracks = Tracks.of(stills)
    is_apart = tracks.hands | (abs(tracks.time_s - tracks.time_s[0]) > STILL_S)
    tracks = tracks[: 1 + int(np.argmax([*is_apart[1:], True]))]
    measured = tracks.listed & ~tracks.coasting
    views = np.where(measured.any(axis=0), measured, tracks.listed)
    views[:, (tracks.error_mm[0] == 0) | ~tracks.listed[0]] = np.eye(len(tracks), 1, dtype=bool)
    first = tracks.taken_from(np.broadcast_to(views.argmax(axis=0), views.shape))[:1]
    poses, strays = first.poses.copy(), tracks.poses[..., :3] - first.poses[..., :3]
    strays[..., HEADING] = turn_deg(0, strays[..., HEADING])
    poses[..., :3] += np.ma.median(np.ma.array(strays, mask=np.repeat(~views[..., None], 3, axis=2)), axis=0).data
    return replace(first, poses=poses)[0]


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
    tracks, found = Tracks.of(snapshots), {}
    for column in np.flatnonzero(tracks.listed.any(axis=0) & ~tracks.listed[-1]):
        man, last = int(tracks.ids[column]), int(np.flatnonzero(tracks.listed[:, column])[-1])
        if (gone := tracks.player(last, man)) and (new := stand_in(gone, tracks[last], tracks[-1])):
            found[man] = new.id
    return found


@dataclass(frozen=True)
class Track:
    """One man in every frame of a run. Where he was not seen his pose is filled in, and its error grows."""

    id: int
    team: Team
    times_s: Floats
    poses: Floats
    errors_mm: Floats
    turn_errors: Floats
    """In radians."""
    fallen: Flags
    on_field: Flags
    """Seen, or missing from a frame that has too few men in it."""
    is_exact: bool
    seen: Flags
    chances: Floats
    reach_mm: Floats

    @cached_property
    def outlines(self) -> Floats:
        return outlines(self.poses)

    def chance(self, doubt: Doubt) -> Floats:
        return self.chances[:, list(Doubt).index(doubt)]

    def errors_at(self, points: Floats, directions: Floats) -> Floats:
        """The error of a point of the outline in each frame, along a direction: the heading's error swings it."""
        levers = points - self.poses[:, :2]
        swing_mm = levers[:, 0] * directions[..., 1] - levers[:, 1] * directions[..., 0]
        return np.hypot(self.errors_mm, swing_mm * self.turn_errors)


class Run:
    """One run of the board, with the first still frame after it."""

    def __init__(self, snapshots: Sequence[Snapshot], stills: Sequence[Snapshot] = ()) -> None:
        self.finished, self.snapshots = len(stills) > 0, Tracks.of(snapshots)
        if self.finished and not stills[0].hands:
            self.snapshots = Tracks.joined([self.snapshots, Tracks.of([at_rest(stills)])])
        tracks = self.snapshots
        self.times_s, self.line_errors_mm = tracks.time_s, tracks.calibration_error_mm
        require_numbers(self.times_s + self.line_errors_mm)
        self.missing_s = np.maximum(np.diff(self.times_s, prepend=self.times_s[0]), tracks.unseen_s)
        """The time that passed unseen before each frame."""
        counts = tracks.listed.sum(axis=1)
        someone_missing = counts < min(max(counts[0], np.median(counts)), _FULL_FIELD)
        self.tracks = {man: _track(tracks, man, someone_missing) for man in sorted(tracks.men)}

    def __len__(self) -> int:
        return len(self.snapshots)

    @property
    def rest(self) -> Snapshot:
        """The men as they stood when the board stopped, or as they stand now."""
        return self.snapshots[-1]

    def frame(self, index: int) -> int:
        return int(self.snapshots.frame[index])


def _track(tracks: Tracks, man: int, someone_missing: Flags) -> Track:
    column, times_s = tracks.column(man), tracks.time_s
    listed = tracks.listed[:, column]
    own = (
        getattr(tracks, name)[listed, column]
        for name in ("poses", "error_mm", "heading_error_deg", "fallen", "chances")
    )
    numbers = np.column_stack(list(own))
    require_numbers(numbers)
    numbers[:, HEADING] = np.unwrap(np.radians(numbers[:, HEADING]))
    is_guessed = (tracks.error_mm[:, column] > HARDLY_SEEN_MM) & ~tracks.fallen[:, column]
    is_exact, seen = not numbers[:, 6].any(), listed & ~tracks.coasting[:, column] & ~is_guessed
    numbers[:, 6] = allowing_for_wild_misses(numbers[:, 6])
    if not listed.all():
        numbers = np.stack([np.interp(times_s, times_s[listed], each) for each in numbers.T], axis=1)
        for hole in stretches(~listed):
            edges_s = times_s[[index for index in (hole.start - 1, hole.stop) if 0 <= index < len(listed)]]
            unseen_s = np.abs(times_s[hole, None] - edges_s).min(axis=1)
            numbers[hole, 6] += np.minimum(unseen_s * STRAYING_MM_S, _STRAYING_LIMIT_MM)
    # A man who goes over is easily lost, so one who is not seen again may have.
    is_lost, may_have_fallen = (
        ~np.logical_or.accumulate(seen[::-1])[::-1],
        numbers[:, 9 + list(Doubt).index(Doubt.FALLEN)],
    )
    may_have_fallen[is_lost] = may_have_fallen[is_lost].clip(min=USUAL_CHANCE * (not is_exact))
    return Track(
        id=man,
        team=Team.DEFENSE if tracks.defense[listed, column][listed.sum() // 2] else Team.OFFENSE,
        times_s=times_s,
        poses=numbers[:, :6],
        errors_mm=numbers[:, 6],
        turn_errors=np.radians(numbers[:, 7]),
        fallen=numbers[:, 8] > 0.5,
        on_field=listed | someone_missing,
        is_exact=is_exact,
        seen=seen,
        chances=numbers[:, 9:],
        reach_mm=tracks.reach_mm[:, column],
    )
