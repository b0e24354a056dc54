"""Finds a family of evenly spaced lines, a ladder, without knowing yet which rung is which yard.

A few rungs in a row are a seed. Through a radial lens, lines that are parallel and evenly spaced on the board appear as
a pencil of circles, and fitting one is linear. So the seed can grow cheaply, a little further in each round, until it
holds every line, however tilted or bent.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from calibration.lens import Floats, Lens
from calibration.ridges import Ridges
from calibration.sampling import Mask

_PROBES = 80
_PROBE_HALF_WIDTH_PX = 14
_FEWEST_SEED_RUNGS = 5
_CLOSEST_RUNGS_PX = 9
_MOST_LADDERS = 4
_PARALLEL = np.cos(np.radians(12))


@dataclass(frozen=True)
class Ladder:
    px: Floats
    """Points on the rungs."""
    rungs: Floats
    """The number of each point's rung, counted from the middle of the seed."""
    middle_px: Floats
    spacing_px: float


@dataclass(frozen=True)
class _Seed:
    points: np.ndarray
    rungs: Floats
    middle_px: Floats
    normal: Floats
    spacing_px: float

    @property
    def merit(self) -> float:
        """Long runs of lines far apart come first: hash marks and wood grain are closer together."""
        return float(min(np.ptp(self.rungs), 12) * np.sqrt(self.spacing_px))


def find_ladders(ridges: Ridges, lens: Lens) -> Iterator[Ladder]:
    """The likeliest first."""
    if len(ridges.px) < _PROBES:
        return
    odds = np.sqrt(ridges.strength)
    starts = np.random.default_rng(0).choice(len(odds), _PROBES, p=odds / odds.sum())
    seeds = sorted(filter(None, (_probe(ridges, start) for start in starts)), key=lambda seed: -seed.merit)
    for _ in range(_MOST_LADDERS):
        if not seeds:
            return
        seed = seeds.pop(0)
        ladder, members = _grow(ridges, seed, lens)
        if len(members) > len(seed.points):
            yield ladder
        # Seeds on the same lines would most likely grow into the same ladder, so they go to the back.
        seeds.sort(key=lambda other: bool(np.isin(other.points, members).mean() > 0.8))


def _probe(ridges: Ridges, start: int) -> _Seed | None:
    """Look along a narrow strip square to one ridge for more lines at even steps."""
    origin, normal = ridges.px[start], ridges.normals[start]
    tangent = np.array([-normal[1], normal[0]])
    aside = ridges.px @ tangent - origin @ tangent
    near = np.flatnonzero(np.abs(aside) < _PROBE_HALF_WIDTH_PX)
    near = near[np.abs(ridges.normals[near] @ normal) > _PARALLEL]
    ahead = (ridges.px[near] - origin) @ normal
    order = np.argsort(ahead)
    near, ahead = near[order], ahead[order]

    firsts = np.flatnonzero(np.diff(ahead, prepend=-np.inf) > 1.5)
    counts = np.diff(firsts, append=len(ahead))
    weights = np.add.reduceat(ridges.strength[near], firsts)
    long = counts > 1.3 * _PROBE_HALF_WIDTH_PX
    if long.sum() < _FEWEST_SEED_RUNGS:
        return None
    crossings = np.flatnonzero(long & (weights > 0.3 * np.median(weights[long])))
    distances = ahead[firsts + counts // 2][crossings]
    run = _longest_even_run(distances)
    if len(run) < _FEWEST_SEED_RUNGS:
        return None
    chosen = crossings[run]
    points = np.concatenate([near[firsts[index] : firsts[index] + counts[index]] for index in chosen])
    rungs = np.repeat(np.arange(len(run)) - len(run) // 2, counts[chosen]).astype(float)
    middle_px = origin + normal * distances[run[len(run) // 2]]
    return _Seed(points, rungs, middle_px, normal, float(np.median(np.diff(distances[run]))))


def _longest_even_run(distances: Floats) -> list[int]:
    """Perspective lets each gap differ a little from the one before."""
    gaps = np.diff(distances)
    best: list[int] = []
    run = [0]
    for index, gap in enumerate(gaps):
        if gap < _CLOSEST_RUNGS_PX:
            run = [index + 1]
        elif len(run) == 1 or abs(gap - gaps[index - 1]) < 0.1 * gap + 0.5:
            run = [*run, index + 1]
        else:
            run = [index, index + 1]
        best = max(best, run, key=len)
    return best


def _grow(ridges: Ridges, seed: _Seed, lens: Lens) -> tuple[Ladder, np.ndarray]:
    """The seed's whole ladder, and the indices of the ridge points on it."""
    usable = np.flatnonzero(np.abs(ridges.normals @ seed.normal) > np.cos(np.radians(40)))
    px, normals = ridges.px[usable], ridges.normals[usable]
    terms, stepped_terms = _terms(px, lens), _terms(px + normals, lens)
    offset = px - seed.middle_px
    ahead_px, aside_px = np.abs(offset @ seed.normal), np.abs(offset @ [-seed.normal[1], seed.normal[0]])

    pencil = _fit_pencil(_terms(ridges.px[seed.points], lens), seed.rungs, np.full(len(seed.rungs), seed.spacing_px))
    reach_ahead_px, reach_aside_px = np.abs(seed.rungs).max() * seed.spacing_px, float(_PROBE_HALF_WIDTH_PX)
    for _ in range(14):
        reach_ahead_px = 1.15 * reach_ahead_px + seed.spacing_px
        reach_aside_px *= 1.45
        position = _rung_position(pencil, terms)
        rungs = np.round(position)
        rungs_per_px = np.abs(_rung_position(pencil, stepped_terms) - position) + 1e-9
        miss_px = np.abs(position - rungs) / rungs_per_px
        near = (miss_px < 3) & (np.abs(position - rungs) < 0.15) & (np.abs(rungs) < 30)
        near &= (ahead_px < reach_ahead_px) & (aside_px < reach_aside_px)
        near[near] = _runs_along_rung(pencil, px[near], normals[near], rungs_per_px[near], lens)
        trust = 1 / np.sqrt(1 + (miss_px[near] / 0.7) ** 2)
        pencil = _fit_pencil(terms[near], rungs[near], trust * np.minimum(1 / rungs_per_px[near], 3 * seed.spacing_px))

    # Numbers in discs can break every second line, and then the seed has stepped over those.
    on_rung = near & (miss_px < 1.5)
    halfway = np.abs(position % 1 - 0.5) < 1.5 * rungs_per_px
    halfway[halfway] = _runs_along_rung(pencil, px[halfway], normals[halfway], rungs_per_px[halfway], lens)
    if halfway.sum() > 0.35 * on_rung.sum():
        on_rung, rungs, spacing_px = on_rung | halfway, np.round(2 * position), seed.spacing_px / 2
    else:
        spacing_px = seed.spacing_px
    return Ladder(px[on_rung], rungs[on_rung], seed.middle_px, spacing_px), usable[on_rung]


def _runs_along_rung(pencil: Floats, px: Floats, normals: Floats, rungs_per_px: Floats, lens: Lens) -> Mask:
    tangents = normals[:, ::-1] * [-1, 1]
    sideways = _rung_position(pencil, _terms(px + tangents, lens)) - _rung_position(pencil, _terms(px, lens))
    return np.abs(sideways) < 0.2 * rungs_per_px


def _terms(px: Floats, lens: Lens) -> Floats:
    u, v = ((px - lens.centre_px) / lens.half_diagonal_px).T
    squared = u * u + v * v
    return np.column_stack([np.ones_like(u), u, v, squared, squared * squared])


def _rung_position(pencil: Floats, terms: Floats) -> Floats:
    return (terms @ pencil[:5]) / np.maximum(1 + terms[:, 1:] @ pencil[5:], 1e-3)


def _fit_pencil(terms: Floats, rungs: Floats, weights: Floats) -> Floats:
    """Solves rung = numerator / (1 + denominator). Weights turn rungs into pixels."""
    design = np.column_stack([terms, -rungs[:, None] * terms[:, 1:]]) * weights[:, None]
    # What a small seed cannot tell, bending above all, stays near zero until the ladder is large enough to tell it.
    likely_size = np.array([1e3, 1e3, 1e3, 1.0, 0.1, 0.3, 0.3, 0.1, 0.02])
    return np.linalg.solve(design.T @ design + np.diag((2 / likely_size) ** 2), design.T @ (rungs * weights))
