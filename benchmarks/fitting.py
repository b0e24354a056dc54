"""Fits bounds.json to plays whose truth is known, and measures the tails of the errors that it states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, special, stats
from scoring import Matches

from adjudicator.snapshot import Doubt
from adjudicator.tracks import Tracks
from vision.bounds import ALWAYS, DOUBTS, ERRORS, Bounds, Signs
from vision.fit.joint import Findings
from vision.fit.stating import SAID, SLID

BOUND_PERCENTILE = 96
"""A little over 95, as the tables that are fitted on are few."""
TAIL = 4.0
RIDGE = 0.05
"""Mistakes are so few that some signs would otherwise seem to be proof."""

Columns = dict[str, np.ndarray]
"""Signs, and beside them `miss` and `stated`, or `came_true` and `share`."""


@dataclass(frozen=True)
class Sample:
    """What one play says of each error and chance."""

    columns: dict[str, Columns]
    table_mm: float
    """The mean of its stated errors."""

    @classmethod
    def of(cls, true: Tracks, findings: Findings, live: Tracks) -> "Sample":
        seen, columns = findings.tracks, {}
        matches = Matches.of(true, seen)
        for what, rows in _misses(matches).items():
            cells = tuple(np.array(matches.cells)[:, rows.pop("row")])
            columns[what] = _at(findings.signs.get(what, {}), seen, cells) | rows
        columns |= {f"live {what}": rows for what, rows in _misses(Matches.of(true, live)).items()}
        for doubt in DOUBTS:
            cells, came_true = matches.came_true(doubt)
            shares = (seen.chance(doubt)[cells] > 0) / np.bincount(cells[1])[cells[1]]
            columns[doubt] = _at(findings.signs[doubt], seen, cells) | {"came_true": came_true, "share": shares}
        return cls(columns, float(seen.error_mm[seen.listed & ~seen.coasting].mean()))


def _misses(matches: Matches) -> dict[str, Columns]:
    seen, cells, (true, poses) = matches.seen, matches.cells, matches.poses
    standing = np.flatnonzero(matches.standing)
    outlined = np.flatnonzero(matches.standing | seen.fallen[cells])
    upright = standing[(matches.turns_deg[standing] < 90) & ~seen.fallen[cells][standing]]
    errors_mm, (pairs, _, gap_misses_mm) = seen.error_mm[cells], matches.gaps

    def rows(chosen: np.ndarray, misses: np.ndarray, stated: np.ndarray, **more: np.ndarray) -> Columns:
        return {"row": chosen, "miss": misses, "stated": stated[chosen], **{k: v[chosen] for k, v in more.items()}}

    lines_mm = seen.calibration_error_mm[cells[0]]
    return {
        "edge": rows(outlined.repeat(4), matches.edge_misses_mm[outlined].ravel(), errors_mm, lines=lines_mm),
        "heading": rows(upright, matches.turns_deg[upright], seen.heading_error_deg[cells]),
        "reach": rows(upright, matches.reach_misses_mm[upright], seen.reach_error_mm[cells][:, 0]),
        "nose": rows(upright, (poses - true)[upright, 5], errors_mm),
        "gap": {"row": pairs[:, 0], "miss": gap_misses_mm, "stated": np.hypot(*errors_mm[pairs.T])},
    }


def _at(signs: Signs, tracks: Tracks, cells: tuple) -> Columns:
    weighed = {name: sign for name, sign in signs.items() if name not in (SAID, SLID)}
    return {name: np.broadcast_to(sign, tracks.listed.shape)[cells] for name, sign in weighed.items()}


def _joined(samples: Sequence[Sample], what: str) -> Columns:
    parts = [each.columns[what] for each in samples]
    names = dict.fromkeys(name for part in parts for name in part)
    return {name: np.concatenate([part.get(name, 0.0 * next(iter(part.values()))) for part in parts]) for name in names}


def fit_bounds(samples: Sequence[Sample], now: Bounds) -> Bounds:
    """`now` are the bounds that the plays were tracked with."""
    weights, factors = {}, {}
    for what in ERRORS:
        rows = _joined(samples, f"live {what}")
        widening = _widening(rows["miss"], rows["stated"], rows.get("lines", 0))
        factors[what] = getattr(now, what) * widening
    for what in ERRORS:
        weights[what] = _error_weights(_joined(samples, what), sides=4 if what == "edge" else 1)
    # Each gap has two of the edges' errors, and they have to hold for it too.
    gaps = _joined(samples, "gap")
    edges = _joined(samples, "edge")
    fitted = replace(now, weights=weights)
    change = np.median(np.exp(fitted.weigh("edge", edges)) / edges["stated"])
    weights["edge"][ALWAYS] += np.log(max(_widening(gaps["miss"], gaps["stated"] * change, 0), 1))
    for doubt in DOUBTS:
        weights[doubt] = _chance_weights(_joined(samples, doubt), has_a_bias=doubt is not Doubt.FRONT)
    return Bounds(**factors, weights=weights)


def _widening(misses: np.ndarray, stated: np.ndarray, lines: np.ndarray | float) -> float:
    """By what the stated errors have to be multiplied to hold. The calibration's error is not part of them."""
    return float(np.nanpercentile(np.sqrt((misses**2 - lines**2).clip(0)) / stated, BOUND_PERCENTILE))


def _error_weights(columns: Columns, sides: int) -> dict[str, float]:
    """A man has a row for each of his `sides`. The worst one shapes the error, or three plain ones would hide it."""
    every_miss = columns.pop("miss").reshape(-1, sides)
    misses, lines = abs(every_miss).max(axis=1), columns.pop("lines", np.zeros(every_miss.size))[::sides]
    del columns["stated"]
    signs = np.column_stack([np.ones(len(misses)), *(column[::sides] for column in columns.values())])
    unit = stats.t.ppf(0.975, TAIL)

    def surprise(weights: np.ndarray) -> tuple[float, np.ndarray]:
        own = np.exp(2 * signs @ weights)
        squares = (misses * unit) ** 2 / (own + lines**2) / TAIL
        slopes = (1 - (TAIL + 1) * squares / (1 + squares)) * own / (own + lines**2)
        return np.mean(np.log(own + lines**2) + (TAIL + 1) * np.log1p(squares)) / 2, slopes @ signs / len(misses)

    weights = optimize.minimize(surprise, np.zeros(signs.shape[1]), jac=True).x
    weights[0] += np.log(_widening(every_miss, np.exp(signs @ weights)[:, None], lines[:, None]))
    return dict(zip([ALWAYS, *columns], weights.tolist(), strict=True))


def _chance_weights(columns: Columns, has_a_bias: bool) -> dict[str, float]:
    """Each man in each play counts once. Evidence of a front has no bias, as it must count alike either way round."""
    came_true, shares = columns.pop("came_true"), columns.pop("share")
    signs = np.column_stack([np.full(len(shares), float(has_a_bias)), *columns.values()])
    ridge = RIDGE * (np.arange(signs.shape[1]) > 0)

    def surprise(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = signs @ weights
        total = shares @ (np.logaddexp(0, odds) - came_true * odds) + ridge @ weights**2 / 2
        return total, (shares * (special.expit(odds) - came_true)) @ signs + ridge * weights

    weights = optimize.minimize(surprise, np.zeros(signs.shape[1]), jac=True).x
    return dict(zip([ALWAYS, *columns], weights.tolist(), strict=True))


def tails(samples: Sequence[Sample]) -> Iterator[str]:
    """Student's t, fitted to each miss as a share of its stated error. A nose's is held against the edges' error."""
    yield "Degrees of freedom and scale, on the better half of the plays, the next 35% and the worst 15%"
    ranked = sorted(samples, key=lambda each: each.table_mm)
    thirds = [
        ranked[round(start * len(ranked)) : round(stop * len(ranked))]
        for start, stop in ((0, 0.5), (0.5, 0.85), (0.85, 1))
    ]
    yield "  up to   " + "".join(f"{part[-1].table_mm:11.2f} mm" for part in thirds if part)
    for what in ("edge", "gap", "heading", "reach", "nose"):
        line = f"  {what:8}"
        for rows in (_joined(part, what) for part in thirds if part):
            shares = rows["miss"] / np.hypot(rows["stated"], rows.get("lines", 0))
            freedom, _, scale = stats.t.fit(shares[:: len(shares) // 20_000 + 1], floc=0)
            line += f"{freedom:8.1f}{scale:6.2f}"
        yield line
