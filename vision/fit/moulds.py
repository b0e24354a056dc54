"""Bases come from a few moulds, so those whose sizes agree within their errors are measured together."""

import numpy as np

MOULD_SIGMAS_MM = np.array([0.08, 0.08, 0.15])
"""How much length, width and nose differ between bases from one mould."""
SPANS_MM = np.array([8.0, 7.0, 8.0])
"""The ranges of each that another mould could have."""
MISREAD_SHARE, MISREAD_MM = 0.03, 3.0
"""Now and then a printed line or a platform is taken for an edge."""
MOULDS_EXPECTED = 4.0


def mould_sizes(sizes_mm: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What the others say of each base's length, width and nose, and the variances of that."""
    variances = variances + MOULD_SIGMAS_MM**2
    groups = _groups(sizes_mm, variances)
    # For each base, each group without him. An empty one is pooled from everybody, and then gets no odds.
    mates = groups & ~np.eye(len(sizes_mm), dtype=bool)[:, None]
    counts = mates.sum(axis=2)
    means, spreads = _pooled(sizes_mm, variances, mates | (counts == 0)[..., None])
    odds = _odds(means - sizes_mm[:, None], spreads + variances[:, None]) * counts
    best = np.arange(len(sizes_mm)), odds.argmax(axis=1)
    chance = (odds[best] / (odds.sum(axis=1) + 1))[:, None]
    if_another_mould = (variances + (means[best] - sizes_mm) ** 2) * (1 - chance) / (chance + 1e-9)
    return means[best], spreads[best] + MOULD_SIGMAS_MM**2 + if_another_mould


def _groups(sizes_mm: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """A row for each likely mould, which flags its bases."""
    groups, means, spreads = np.eye(len(sizes_mm), dtype=bool), sizes_mm.copy(), variances.copy()
    while True:
        odds = np.triu(_odds(means[:, None] - means, spreads[:, None] + spreads), 1)
        first, second = np.unravel_index(odds.argmax(), odds.shape)
        if odds[first, second] < 1:
            return groups
        groups[first] |= groups[second]
        means[first], spreads[first] = _pooled(sizes_mm, variances, groups[first])
        groups, means, spreads = (np.delete(each, second, axis=0) for each in (groups, means, spreads))


def _pooled(sizes_mm: np.ndarray, variances: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The size and its variance, for each row of flags."""
    members, counts = groups[..., None], groups.sum(axis=-1)[..., None, None]
    ordered = np.sort(np.where(members, sizes_mm, np.inf), axis=-2)
    medians = sum(np.take_along_axis(ordered, middle, axis=-2) for middle in ((counts - 1) // 2, counts // 2)) / 2
    weights = members / (variances + (sizes_mm - medians) ** 2 / 9)
    return (sizes_mm * weights).sum(axis=-2) / weights.sum(axis=-2), 1 / weights.sum(axis=-2)


def _odds(apart_mm: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """That two sizes so far apart are of one mould."""
    densities = (1 - MISREAD_SHARE) * _density(apart_mm, variances) + MISREAD_SHARE * _density(
        apart_mm, variances + MISREAD_MM**2
    )
    return (densities * SPANS_MM).prod(axis=-1) / MOULDS_EXPECTED


def _density(apart: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return np.exp(-(apart**2) / variance / 2) / np.sqrt(2 * np.pi * variance)
