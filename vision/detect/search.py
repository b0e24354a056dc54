"""Looking for bases that no track is following, and deciding whose they are."""

import math
from dataclasses import replace

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

from vision.detect.detector import distinct
from vision.measure.measurer import Measurer, Reading
from vision.track.track import TOP_SPEED_MM_S, Track

APART_MM = 8.0
"""No two bases have centres closer than this, even with one of them on its side."""
FALL_MM = 22.0
"""How far a fall can move the centre of a base's ground."""
JERSEY_LEVELS = 30.0
NO_MATCH = 12.0
CLEARLY_BETTER = 1.5


def confirm(measurer: Measurer, picture: np.ndarray, guesses: np.ndarray, taken: list[np.ndarray]) -> list[Reading]:
    """Home in on each guessed pose. Gives the bases that are really there, facing forwards, surest first.

    `taken` holds the pose and size of each base that is known already, which no other can overlap.
    """
    taken_mm = np.array([each[:2] for each in taken]).reshape(-1, 2)
    for apart_mm in (1.5, 3.0, APART_MM / 2):
        free = np.all(np.linalg.norm(guesses[:, None, :2] - taken_mm, axis=2) > APART_MM, axis=1)
        readings = sorted(measurer.measure(picture, guesses[free], [False]), key=lambda reading: reading.doubt)
        guesses = np.array([reading.pose for reading in readings if reading.doubt < 0.9]).reshape(-1, 3)
        guesses = guesses[distinct(guesses[:, :2], apart_mm)]
    both_ways = measurer.measure(picture, np.concatenate([guesses, guesses + (0, 0, 180)]))
    candidates = [
        replace(max(pair, key=lambda each: float(each.facing)), facing=abs(pair[0].facing - pair[1].facing) / 2)
        for pair in zip(both_ways[: len(guesses)], both_ways[len(guesses) :], strict=True)
    ]
    found, cores = [], [_core(each) for each in taken]
    for reading in sorted(candidates, key=lambda each: each.doubt * each.spread[:4].mean() ** 4):
        core = _core(np.r_[reading.pose, reading.size])
        if reading.present and not any(shapely.intersects(core, cores)):
            found.append(reading)
            cores.append(core)
    return found


def _core(base: np.ndarray) -> shapely.Geometry:
    """A diamond so well inside the base that two of them meet only if two readings claim the same ground."""
    forward = np.exp(1j * np.radians(base[2]))
    half_length, half_width = base[3] / 2 - 2, max(base[4] / 2 - 1.5, 0.5)
    corners = complex(*base[:2]) + forward * np.array([half_length, 1j * half_width, -half_length, -1j * half_width])
    return shapely.Polygon(np.c_[corners.real, corners.imag])


def scattered(guesses: np.ndarray) -> np.ndarray:
    """Many starts around each faint guess, whose place and heading the detector only roughly knows."""
    starts = np.array([(x, y, turn) for x, y in ((0, 0), (6, 0), (-6, 0), (0, 6), (0, -6)) for turn in (0, 60, 120)])
    return (guesses[:, None] + starts).reshape(-1, 3)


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
