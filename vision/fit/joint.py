"""The backward pass over a play: what the tracker learnt late is applied to the frames before."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from adjudicator.geometry import turn_deg
from adjudicator.snapshot import Doubt, Player, Snapshot, Status
from vision.fit.moulds import pooled_sizes
from vision.fit.paths import smooth
from vision.fit.switch import board_switch
from vision.track.sightings import LEG, NUMBER, TrackedSnapshot
from vision.track.track import OTHER_BASE_MM, bounds

Path = dict[int, Player]
"""One man, by the index of each snapshot that he is in."""

Sizes = dict[tuple[int, float], list[float]]
"""Rows of `pooled_sizes`, by a man's number and the length that he was tracked with."""

SETTLED_LATER = frozenset({Doubt.FRONT, Doubt.PRESENCE})
LEAST_LIFE_S = 0.15
SAME_PLACE_MM, SAME_HEADING_DEG = 0.8, 4.0


def fit_play(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    paths: dict[int, Path] = defaultdict(dict)
    for index, snapshot in enumerate(snapshots):
        for player in snapshot.players:
            paths[player.id][index] = player
    running = board_switch(snapshots)
    players: list[list[Player]] = [[] for _ in snapshots]
    lasting = [path for path in paths.values() if _measured(path) and not _is_fleeting(path, snapshots)]
    for path in lasting:
        _carry_back_his_figure(path, snapshots)
    sizes = _pool_sizes(lasting)
    sightings = _sightings_by_man(snapshots)
    for path in lasting:
        _smooth(path, sightings[next(iter(path.values())).id], sizes)
        _bridge_gaps(path, snapshots)
        _hold_still(path, snapshots, running)
        for index, player in path.items():
            players[index].append(player)
    return [
        Snapshot(each.frame, each.time_s, on, tuple(men), each.hands, each.calibration_error_mm)
        for each, on, men in zip(snapshots, running, players, strict=True)
    ]


def _measured(path: Path) -> list[int]:
    return sorted(index for index, player in path.items() if player.status is Status.MEASURED)


def _is_fleeting(path: Path, snapshots: Sequence[Snapshot]) -> bool:
    """Seen for a moment and then lost: a trick of the light."""
    seen = _measured(path)
    life_s = snapshots[seen[-1]].time_s - snapshots[seen[0]].time_s
    return life_s < LEAST_LIFE_S < snapshots[-1].time_s - snapshots[seen[-1]].time_s and not snapshots[seen[-1]].hands


def _carry_back_his_figure(path: Path, snapshots: Sequence[Snapshot]) -> None:
    """Give earlier frames his final size, reach and front, back to where a hand may have changed them."""
    known: Player | None = None
    later_heading, handled = 0.0, False
    for index in sorted(path, reverse=True):
        player = path[index]
        if player.status is not Status.MEASURED:
            handled |= snapshots[index].hands
            continue
        reversed_since = abs(turn_deg(player.heading_deg, later_heading)) > 135
        if known and handled and (reversed_since or _is_other_base(player, known)):
            known = None
        if known and reversed_since:
            path[index] = player = replace(player, heading_deg=(player.heading_deg + 180) % 360)
        if known is None and not player.fallen:
            known = player
        elif known and not player.fallen:
            path[index] = replace(
                player,
                length_mm=known.length_mm,
                width_mm=known.width_mm,
                nose_mm=known.nose_mm,
                reach_mm=known.reach_mm,
                reach_error_mm=known.reach_error_mm,
                doubts=player.doubts - SETTLED_LATER | known.doubts & SETTLED_LATER,
            )
        later_heading, handled = player.heading_deg, False


def _pool_sizes(paths: list[Path]) -> Sizes:
    errors_mm: dict[tuple[int, float], list[float]] = defaultdict(list)
    figures: dict[tuple[int, float], Player] = {}
    for player in (each for path in paths for each in path.values() if _is_sized(each)):
        figures[player.id, player.length_mm] = player
        errors_mm[player.id, player.length_mm].append(player.error_mm)
    pooled = pooled_sizes(list(figures.values()), [float(np.percentile(each, 30)) for each in errors_mm.values()])
    return dict(zip(figures, pooled.tolist(), strict=True))


def _is_sized(player: Player) -> bool:
    return player.status is Status.MEASURED and not player.fallen


def _is_other_base(player: Player, other: Player) -> bool:
    return max(abs(player.length_mm - other.length_mm), abs(player.width_mm - other.width_mm)) > OTHER_BASE_MM / 2


def _sightings_by_man(snapshots: Sequence[Snapshot]) -> dict[int, dict[int, np.ndarray]]:
    by_man: dict[int, dict[int, np.ndarray]] = defaultdict(dict)
    for index, snapshot in enumerate(snapshots):
        for row in snapshot.sightings if isinstance(snapshot, TrackedSnapshot) else ():
            by_man[int(row[NUMBER])][index] = row
    return by_man


def _smooth(path: Path, sightings: dict[int, np.ndarray], sizes: Sizes) -> None:
    standing = [index for index in sightings if index in path and _is_sized(path[index])]
    legs = groupby(standing, lambda index: (sightings[index][LEG], path[index].length_mm))
    for indices in [list(leg) for _, leg in legs]:
        men, rows = [path[index] for index in indices], np.array([sightings[index] for index in indices])
        length_mm, width_mm, nose_mm, doubt_mm = sizes[men[0].id, men[0].length_mm]
        fits = smooth(rows, np.array([length_mm, width_mm]), np.array([man.heading_deg for man in men]))
        for index, man, (x_mm, y_mm, heading_deg, spread, swing) in zip(indices, men, fits.tolist(), strict=True):
            error_mm, heading_error_deg = bounds(spread, swing, length_mm)
            fitted = replace(
                man,
                x_mm=x_mm,
                y_mm=y_mm,
                heading_deg=heading_deg,
                length_mm=length_mm,
                width_mm=width_mm,
                nose_mm=nose_mm,
                error_mm=math.hypot(error_mm, doubt_mm),
                heading_error_deg=heading_error_deg,
            )
            # While the board rests he is not read again.
            while index in path and _is_sized(path[index]) and (path[index] is man or index not in sightings):
                path[index], index = fitted, index + 1


def _bridge_gaps(path: Path, snapshots: Sequence[Snapshot]) -> None:
    """Between two sightings a straight line is better than coasting on, unless a hand moved him."""
    seen = _measured(path)
    for start, end in zip(seen, seen[1:], strict=False):
        before, after = path[start], path[end]
        for index in range(start + 1, end):
            if index not in path or snapshots[index].hands:
                continue
            share = (index - start) / (end - start)
            unseen_s = min(
                snapshots[index].time_s - snapshots[start].time_s, snapshots[end].time_s - snapshots[index].time_s
            )
            # A man who is next seen lying down was lost because he fell.
            share = 1.0 if after.fallen and not before.fallen else share
            path[index] = replace(
                after,
                x_mm=before.x_mm + share * (after.x_mm - before.x_mm),
                y_mm=before.y_mm + share * (after.y_mm - before.y_mm),
                heading_deg=(before.heading_deg + share * turn_deg(before.heading_deg, after.heading_deg)) % 360,
                status=Status.COASTING,
                error_mm=max(before.error_mm, after.error_mm) + min(40 * unseen_s, 20),
            )


def _hold_still(path: Path, snapshots: Sequence[Snapshot], running: list[bool]) -> None:
    """With the board off and no hand about he has one pose, and it is the middle of all its readings."""
    for at_rest, stretch in groupby(
        range(len(snapshots)), lambda index: not (running[index] or snapshots[index].hands)
    ):
        indices = list(stretch)
        seen = [index for index in indices if index in path and path[index].status is Status.MEASURED]
        if not at_rest or not seen:
            continue
        middle = path[seen[len(seen) // 2]]
        agreeing = [path[index] for index in seen if _same_pose(path[index], middle)]
        x_mm, y_mm, turn = np.median(
            [(each.x_mm, each.y_mm, turn_deg(middle.heading_deg, each.heading_deg)) for each in agreeing], axis=0
        ).tolist()
        held = replace(middle, x_mm=x_mm, y_mm=y_mm, heading_deg=(middle.heading_deg + turn) % 360)
        for index in indices:
            found_late = index < seen[0] and held.error_mm > 0
            if found_late or (index in path and index <= seen[-1] and _same_pose(path[index], middle)):
                path[index] = held


def _same_pose(player: Player, other: Player) -> bool:
    near = math.hypot(player.x_mm - other.x_mm, player.y_mm - other.y_mm) < max(SAME_PLACE_MM, player.error_mm)
    return near and abs(turn_deg(player.heading_deg, other.heading_deg)) < max(
        SAME_HEADING_DEG, player.heading_error_deg
    )
