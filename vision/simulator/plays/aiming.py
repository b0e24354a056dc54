"""Setting a defender on a course for the carrier. The simulation, not the aim, decides what then happens."""

import math
from collections.abc import Iterable

import numpy as np

from vision.simulator.plays.men import Man, Miscast, steps_in
from vision.simulator.plays.outlines import HEADING, X, Y, farthest_point, gap, gaps_over_time, on_field
from vision.simulator.plays.referee import BACK_MM

Target = tuple[float, float, float]
"""A point of the defender's outline, forward and left of his centre, and the outline's normal there."""


def front(rng: np.random.Generator, man: Man) -> Target:
    normal = rng.uniform(-0.8, 0.8)
    forward_mm, left_mm = farthest_point(man.outline, man.heading_rad + normal)
    return forward_mm, left_mm, normal


def side(rng: np.random.Generator, man: Man) -> Target:
    return _flank(rng, man, rng.uniform(7, man.figure.length_mm - man.figure.nose_mm - 3))


def back(rng: np.random.Generator, man: Man) -> Target:
    return -man.figure.length_mm / 2, rng.uniform(-0.3, 0.3) * man.figure.width_mm, math.pi


def rear_corner(rng: np.random.Generator, man: Man) -> Target:
    """One to three millimetres to either side of where the back ends."""
    return _flank(rng, man, BACK_MM + (rng.uniform(1, 3) if rng.random() < 0.5 else -rng.uniform(1, 2)))


def _flank(rng: np.random.Generator, man: Man, from_rear_mm: float) -> Target:
    left = rng.choice((-1, 1))
    return from_rear_mm - man.figure.length_mm / 2, left * man.figure.width_mm / 2, left * math.pi / 2


def to_hit(defender: Man, target: Target, carrier_path: np.ndarray, bearing: float, runs_s: tuple[float, ...]) -> Man:
    """The defender, started so that his target first meets the carrier when these runs end.

    `bearing` is the side of the carrier that he comes from, as a turn from the carrier's heading.
    """
    forward_mm, left_mm, normal = target
    step = sum(map(steps_in, runs_s))
    carrier = carrier_path[step]
    outwards = carrier[HEADING] + bearing
    contact = np.array(on_field(carrier, *farthest_point(carrier, outwards)))
    travel = defender.at(np.zeros(3)).path_alone(*runs_s)[-1]
    started = defender.at(np.array([0, 0, outwards + math.pi - normal - travel[HEADING]]))
    arrived = started.at(np.array([*started.point(travel[X], travel[Y]), outwards + math.pi - normal]))
    aimed = started.at(np.array([*(contact - arrived.point(forward_mm, left_mm)), started.heading_rad]))
    gaps_mm = gaps_over_time(carrier_path[: step + 1], aimed.path_alone(*runs_s), 3.0)
    if gaps_mm[: step - steps_in(0.05)].min() < 0.8:
        raise Miscast
    return aimed


def to_pass_by(defender: Man, carrier_path: np.ndarray, least_gap_mm: float) -> Man:
    """A defender who would hit the carrier, shifted until they would pass this close, or overlap if it is negative."""
    seconds = (len(carrier_path) - 1) / steps_in(1)
    for _ in range(12):
        path = defender.path_alone(seconds)
        gaps_mm = gaps_over_time(carrier_path, path, 4.0)
        nearest = int(gaps_mm.argmin())
        if abs(gaps_mm[nearest] - least_gap_mm) < 0.02:
            if gaps_mm[-1] < least_gap_mm + 2:
                break
            return defender
        away = gap(carrier_path[nearest], path[nearest], math.inf)[1]
        defender = defender.moved(away, least_gap_mm - gaps_mm[nearest])
    raise Miscast


def pivot_to_meet(chaser: Man, carrier_path: np.ndarray, runs_s: tuple[float, ...]) -> tuple[int, Man] | None:
    """The step at which a chaser can first reach the carrier's path, and the pivot that takes him there."""
    pivot = chaser.rear
    reached = chaser.path_alone(*runs_s)[:, :2] - pivot
    wanted = carrier_path[:, :2] - pivot
    in_reach = np.hypot(*reached.T) >= np.hypot(*wanted.T)
    if not in_reach.any():
        return None
    step = int(in_reach.argmax())
    turn = math.atan2(wanted[step, Y], wanted[step, X]) - math.atan2(reached[step, Y], reached[step, X])
    return step, chaser.pivoted(chaser.heading_rad + turn)


def clear_of(path: np.ndarray, standing: Iterable[Man], room_mm: float = 1.0) -> bool:
    sparse = np.ascontiguousarray(path[::8])
    return all(
        gaps_over_time(sparse, np.tile(man.outline, (len(sparse), 1)), room_mm).min() > room_mm for man in standing
    )
