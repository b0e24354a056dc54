"""Looking for bases that no track is following, and deciding whose they are."""

import math
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.detector import distinct
from vision.measurer import Measurer, Reading
from vision.track import TOP_SPEED_MM_S, Track

APART_MM = 8.0
"""No two bases have centres closer than this, even with one of them on its side."""
FALL_MM = 22.0
"""How far a fall can move the centre of a base's ground."""
JERSEY_LEVELS = 30.0
NO_MATCH = 12.0
CLEARLY_BETTER = 1.5


def confirm(measurer: Measurer, picture: np.ndarray, guesses: np.ndarray, taken_mm: np.ndarray) -> list[Reading]:
    """Home in on each guessed pose. Gives the bases that are really there and not yet taken, facing forwards."""
    for apart_mm in (APART_MM / 2, APART_MM):
        readings = measurer.measure(picture, _free(guesses, taken_mm, apart_mm), views=[False])
        readings.sort(key=lambda reading: reading.doubt)
        guesses = np.array([reading.pose for reading in readings if reading.doubt < 0.9]).reshape(-1, 3)
    guesses = _free(guesses, taken_mm, APART_MM)
    both_ways = measurer.measure(picture, np.concatenate([guesses, guesses + (0, 0, 180)]))
    found = []
    for one, other in zip(both_ways[: len(guesses)], both_ways[len(guesses) :], strict=True):
        best = max(one, other, key=lambda reading: float(reading.facing))
        if best.present:
            found.append(replace(best, facing=np.minimum(abs(one.facing - other.facing) / 2, 8)))
    return found


def _free(poses: np.ndarray, taken_mm: np.ndarray, apart_mm: float) -> np.ndarray:
    poses = poses[np.all(np.linalg.norm(poses[:, None, :2] - taken_mm, axis=2) > apart_mm, axis=1)]
    return poses[distinct(poses[:, :2], apart_mm)]


def fall_guesses(track: Track) -> np.ndarray:
    """Where his base lies if he has just tipped over sideways."""
    heading = math.radians(track.pose[2])
    sideways = np.array([-math.sin(heading), math.cos(heading), 0]) * (track.size[1] / 2 + 2.5)
    return np.array([track.pose + sideways, track.pose - sideways])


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
    if not handled and distance_mm > FALL_MM + TOP_SPEED_MM_S * (time_s - track.seen_s):
        return NO_MATCH
    colour = math.dist(track.jersey, reading.jersey) / JERSEY_LEVELS
    size = 0.0 if reading.fallen or track.fallen else math.dist(track.size[:2], reading.size[:2])
    return 2 * math.log1p(distance_mm / 8) + min(colour**2 / 2, NO_MATCH if handled else 4) + min(size / 2, 1.5)
