"""From the tracker's snapshots of a play to its final tracks, and to what the table learns from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, islice

import numpy as np

from adjudicator.snapshot import Doubt, Player, Snapshot, Status
from vision.bounds import Bounds
from vision.fit.cast import Role, cast
from vision.fit.solving import Fit, Ideas, solve
from vision.fit.stints import fleeting, gather_spells
from vision.fit.switch import board_switch
from vision.fit.unseen import Path, fill_in
from vision.learn.figures import Figure, Lesson, Portrait
from vision.learn.memory import TableMemory
from vision.track import front
from vision.track.sightings import TrackedSnapshot

_KNOWN_LATER = frozenset({Doubt.FRONT, Doubt.PRESENCE})
_ALL_IDEAS = Ideas()


def fit_play(
    snapshots: Sequence[Snapshot], memory: TableMemory | None = None, ideas: Ideas = _ALL_IDEAS
) -> list[Snapshot]:
    """Uses the memory, and adds to it. Snapshots that did not come from the tracker are final already."""
    tracked = [each for each in snapshots if isinstance(each, TrackedSnapshot)]
    if not tracked or len(tracked) < len(snapshots):
        return list(snapshots)
    memory, switch, tricks = memory or TableMemory(), board_switch(tracked), set(fleeting(tracked))
    paths: dict[int, Path] = defaultdict(dict)
    seen: dict[int, Path] = defaultdict(dict)
    for index, snapshot in enumerate(tracked):
        for player in snapshot.players:
            paths[player.id][index] = player
            if player.fallen and player.status is Status.MEASURED and player.id not in tricks:
                seen[player.id][index] = player

    scene = memory.field.scene
    spells = [spell for spell in gather_spells(tracked, switch) if spell.number not in tricks]
    if roles := cast(spells, memory.figures, scene):
        times_s, hands = np.array([each.time_s for each in tracked]), np.array([each.hands for each in tracked])
        fit = solve(roles, scene, times_s, switch.running, hands, ideas)
        for index, player in _players(fit, roles, paths, tracked[0].bounds):
            seen[player.id][index] = player
        memory.remember(_taught(roles, fit, scene))

    players: list[list[Player]] = [[] for _ in tracked]
    for number in sorted(seen):
        for index, player in fill_in(seen[number], paths[number], tracked, switch).items():
            players[index].append(player)
    return [
        Snapshot(each.frame, each.time_s, on, tuple(men), each.hands, each.calibration_error_mm)
        for each, on, men in zip(tracked, switch.running.tolist(), players, strict=True)
    ]


def _players(fit: Fit, roles: Sequence[Role], tracked: dict[int, Path], bounds: Bounds) -> Iterator[tuple[int, Player]]:
    errors = np.c_[bounds.edge * fit.edge_sigmas_mm, bounds.heading * fit.heading_sigmas_deg]
    poses = np.c_[fit.poses[:, :2], np.degrees(fit.poses[:, 2]) % 360, fit.poses[:, 3:]]
    rows = zip(fit.paths.frames.tolist(), poses.tolist(), errors.tolist(), strict=True)
    for role in roles:
        portrait, figure = role.portrait, role.figure.id if _is_learnt(role) and not role.has_look_alike else None
        reach_mm = tuple(portrait.reach_mm.tolist())
        reach_error_mm = tuple((bounds.reach * portrait.reach_spread_mm).tolist())
        for spell in role.spells:
            may_face_away = portrait.front_odds < front.SURE or spell.stint.front.is_contradicted
            doubts = set(compress((Doubt.FRONT, Doubt.PRESENCE), (may_face_away, spell.stint.faint)))
            for index, pose, (error_mm, heading_error_deg) in islice(rows, sum(len(leg.frames) for leg in spell.legs)):
                live = tracked[spell.number][index]
                x_mm, y_mm, heading_deg, length_mm, width_mm, nose_mm = pose
                yield (
                    index,
                    Player(
                        live.id,
                        live.team,
                        x_mm,
                        y_mm,
                        heading_deg,
                        length_mm,
                        width_mm,
                        nose_mm,
                        error_mm=error_mm,
                        heading_error_deg=heading_error_deg,
                        doubts=(live.doubts - _KNOWN_LATER) | doubts,
                        reach_mm=reach_mm,
                        reach_error_mm=reach_error_mm,
                        jersey_rgb=live.jersey_rgb,
                        figure=figure,
                    ),
                )


def _is_learnt(role: Role) -> bool:
    """What may be print is not."""
    return any(len(spell.stint.looks) and not spell.stint.faint for spell in role.spells)


def _taught(roles: Sequence[Role], fit: Fit, scene: int) -> Iterator[Figure]:
    play = roles[0].spells[0].stint.key
    for role, evidence in zip(roles, fit.evidence, strict=True):
        if _is_learnt(role):
            portrait = Portrait.of([spell.portrait for spell in role.spells])
            yield role.figure.taught(
                Lesson(tuple(spell.stint.key for spell in role.spells), play, scene, portrait, *evidence)
            )
