"""Which of the bases that a search has found are men who were lost."""

import math

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.measure.measurer import Reading
from vision.track.track import TOP_SPEED_MM_S, Track

FALL_MM = 22.0
"""How far a fall can move the centre of a base's ground."""
JERSEY_LEVELS = 30.0
NO_MATCH = 12.0
CLEARLY_BETTER = 1.5


def fall_guesses(track: Track) -> np.ndarray:
    """Where his base lies if he has just tipped over sideways."""
    heading = math.radians(track.pose[2])
    sideways = np.array([-math.sin(heading), math.cos(heading), 0]) * (track.size[1] / 2 + 2.5)
    return np.array([sideways, -sideways]) + track.pose


def match(lost: list[Track], found: list[Reading], time_s: float, handled: set[int]) -> list[tuple[Track, int, bool]]:
    """Pair lost tracks with indices of found bases, and say of each pair whether another pairing is nearly as good.

    `handled` holds the numbers of those that a hand may have moved.
    """
    if not lost or not found:
        return []
    costs = np.array([[_cost(track, each, time_s, track.number in handled) for each in found] for track in lost])
    costs = costs.clip(max=NO_MATCH)
    rows, columns = linear_sum_assignment(costs)
    pairs = []
    for row, column in zip(rows, columns, strict=True):
        if costs[row, column] < NO_MATCH:
            otherwise = costs.copy()
            otherwise[row, column] = NO_MATCH
            regret = otherwise[linear_sum_assignment(otherwise)].sum() - costs[rows, columns].sum()
            pairs.append((lost[row], int(column), bool(regret < CLEARLY_BETTER)))
    return pairs


def _cost(track: Track, reading: Reading, time_s: float, handled: bool) -> float:
    distance_mm = math.dist(track.expected(time_s)[:2], reading.pose[:2])
    reach_mm = (0 if reading.fallen else math.inf) if handled else TOP_SPEED_MM_S * (time_s - track.seen_s)
    if distance_mm > FALL_MM + reach_mm:
        return NO_MATCH
    colour = math.dist(track.traits.jersey, reading.jersey) / JERSEY_LEVELS
    size = 0.0 if reading.fallen or track.fallen else math.dist(track.size[:2], reading.size[:2])
    return 2 * math.log1p(distance_mm / 8) + min(colour**2 / 2, NO_MATCH if handled else 4) + min(size / 2, 1.5)
