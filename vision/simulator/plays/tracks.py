"""True tracks as the adjudicator takes them, exact or with errors like a camera's."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from adjudicator.snapshot import Player, Snapshot
from vision.simulator.plays.acts import Moment

_SIGMAS_IN_95 = 1.96
_LEVER_MM = 13.0
"""From the centre of a base to its ends: what turns an error of heading into one of the outline."""


def snapshot_of(moment: Moment, frame: int, time_s: float) -> Snapshot:
    players = []
    for man in moment.men:
        x_mm, y_mm, heading_rad, length_mm, width_mm, nose_mm = man.outline.tolist()
        pose = x_mm, y_mm, math.degrees(heading_rad) % 360
        reach_mm = () if man.lying else man.figure.reach_mm
        size = length_mm, width_mm, nose_mm
        exact = (0.0,) * len(reach_mm)
        players.append(Player(man.id, man.team, *pose, *size, bool(man.lying), reach_mm=reach_mm, reach_error_mm=exact))
    return Snapshot(frame, time_s, moment.running, tuple(players), hands=bool(moment.hands))


def with_noise(snapshots: Iterable[Snapshot], error_mm: float = 0.4, seed: int = 0) -> list[Snapshot]:
    """Tracks whose edges are within `error_mm` of the truth about 95% of the time, and say so.

    As with a camera, most of each player's error is a bias that stays with him.
    """
    rng = np.random.default_rng(seed)
    sigma_mm = error_mm / _SIGMAS_IN_95
    heading_sigma_deg = math.degrees(0.4 * sigma_mm / _LEVER_MM)
    sigmas = np.array([0.85 * sigma_mm, 0.85 * sigma_mm, heading_sigma_deg])
    biases: dict[int, np.ndarray] = {}

    def measured(player: Player) -> Player:
        if player.id not in biases:
            biases[player.id] = rng.normal(size=5)
        bias = biases[player.id]
        x_mm, y_mm, heading_deg = ((0.8 * bias[:3] + 0.6 * rng.normal(size=3)) * sigmas).tolist()
        length_mm, width_mm = (bias[3:] * 0.7 * sigma_mm).tolist()
        return replace(
            player,
            x_mm=player.x_mm + x_mm,
            y_mm=player.y_mm + y_mm,
            heading_deg=(player.heading_deg + heading_deg) % 360,
            length_mm=player.length_mm + length_mm,
            width_mm=player.width_mm + width_mm,
            error_mm=error_mm,
            heading_error_deg=heading_sigma_deg * _SIGMAS_IN_95,
            reach_error_mm=(error_mm,) * len(player.reach_mm),
        )

    return [replace(snapshot, players=tuple(map(measured, snapshot.players))) for snapshot in snapshots]
