"""One man's path fitted to all his sightings at once: odometry gives its shape, and the readings say where it lies.

The live filter knows only the past, and took his size for less than it is now known. Here a clear view late in a run
also places him in the scrum that he came from.
"""

import numpy as np
from scipy.linalg import solveh_banded

from vision.track import sightings as column

FRESH_VIEW_MM = 2.0
"""A reading errs like the one before, until he has moved about this far."""
SAME_VIEW_WEIGHT = 0.1
SIZE_SPREAD_MM = 0.12
OUTLIER_SIGMAS = 3.0
ROUNDS = 3


def smooth(rows: np.ndarray, sizes_mm: np.ndarray, headings_deg: np.ndarray) -> np.ndarray:
    """`rows` are the sightings of one leg, and `headings_deg` say which end of each is the front.

    Gives for each his x, y and heading, and the spreads of his edges and of his heading.
    """
    if len(rows) == 1:  # SciPy solves no band of one.
        return smooth(rows.repeat(2, axis=0), sizes_mm, headings_deg.repeat(2))[:1]
    travel, slip = rows[:, column.TRAVEL], np.diff(rows[:, column.SLIP], axis=0) + 1e-6
    moved_mm = np.linalg.norm(np.diff(travel[:, :2], axis=0, prepend=travel[:1, :2]), axis=1)
    news = np.minimum(SAME_VIEW_WEIGHT + moved_mm / FRESH_VIEW_MM, 1)
    places, edge_spreads = _places(rows, sizes_mm, news, slip[:, 0])
    read_deg, spreads_deg = rows[:, column.POSE][:, 2], rows[:, column.SPREAD][:, 4]
    unwrapped_deg = np.unwrap(headings_deg, period=360)
    offsets_deg = unwrapped_deg + (read_deg - headings_deg + 90) % 180 - 90 - travel[:, 2]
    fitted_deg, heading_spreads = _fit_line(offsets_deg, spreads_deg, news, slip[:, 1])
    return np.c_[places, (fitted_deg + travel[:, 2]) % 360, edge_spreads, heading_spreads]


def _places(
    rows: np.ndarray, sizes_mm: np.ndarray, news: np.ndarray, slip: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each of the four edges, with his known size, says where his centre is along one direction."""
    pose, travel = rows[:, column.POSE], rows[:, column.TRAVEL][:, :2]
    outwards = np.exp(1j * np.radians(pose[:, 2:])) * np.array([1, -1, 1j, -1j])
    normals = np.stack([outwards.real, outwards.imag], axis=2)
    oversize_mm = np.repeat(rows[:, column.SIZE] - sizes_mm, 2, axis=1) / 2
    said_mm = np.vecdot(normals, (pose[:, :2] - travel)[:, None]) + oversize_mm
    spreads = np.hypot(rows[:, column.SPREAD][:, :4], SIZE_SPREAD_MM)
    trust, hold = np.ones_like(spreads), np.ones_like(slip)
    for _ in range(ROUNDS):
        weights = news[:, None] * trust / spreads**2
        bands = _chain(np.repeat(hold / slip, 2), 2)
        bands[0] += np.einsum("ne,nei->ni", weights, normals**2).ravel()
        bands[1, ::2] = np.vecdot(weights, normals.prod(axis=2))
        pulls = np.einsum("ne,nei->ni", weights * said_mm, normals)
        offsets = solveh_banded(bands, pulls.ravel(), lower=True).reshape(-1, 2)
        trust = _trust((np.vecdot(normals, offsets[:, None]) - said_mm) / spreads)
        hold = _trust(np.linalg.norm(np.diff(offsets, axis=0), axis=1) / np.sqrt(slip))
    along, across = (_spread_of_fit(spreads[:, edges], weights[:, edges], hold / slip) for edges in ([0, 1], [2, 3]))
    return offsets + travel, np.maximum(along, across)


def _fit_line(said: np.ndarray, spreads: np.ndarray, news: np.ndarray, slip: np.ndarray) -> tuple[np.ndarray, ...]:
    trust, hold = np.ones_like(spreads), np.ones_like(slip)
    for _ in range(ROUNDS):
        weights = news * trust / spreads**2
        fitted = _averaged(said, weights, hold / slip)
        trust, hold = _trust((fitted - said) / spreads), _trust(np.diff(fitted) / np.sqrt(slip))
    return fitted, _averaged(spreads, weights, hold / slip)


def _spread_of_fit(spreads: np.ndarray, weights: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Readings err alike, so the fit is as unsure as the readings that it leans on, however many they are."""
    return _averaged(np.average(spreads, axis=1, weights=weights), weights.sum(axis=1), links)


def _averaged(values: np.ndarray, weights: np.ndarray, links: np.ndarray) -> np.ndarray:
    bands = _chain(links, 1)
    bands[0] += weights
    return solveh_banded(bands, weights * values, lower=True)


def _chain(links: np.ndarray, apart: int) -> np.ndarray:
    """The lower bands of the normal equations that tie each unknown to the one `apart` after it."""
    bands = np.zeros((apart + 1, len(links) + apart))
    bands[0, :-apart] += links
    bands[0, apart:] += links
    bands[apart, :-apart] = -links
    return bands


def _trust(sigmas: np.ndarray) -> np.ndarray:
    return 1 / (1 + (sigmas / OUTLIER_SIGMAS) ** 2)
