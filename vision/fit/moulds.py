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
    groups = [[index] for index in range(len(sizes_mm))]
    while len(groups) > 1:
        means, spreads = map(np.array, zip(*(_pooled(sizes_mm[each], variances[each]) for each in groups), strict=True))
        odds = _odds(means[:, None] - means, spreads[:, None] + spreads)
        first, second = np.unravel_index(np.triu(odds, 1).argmax(), odds.shape)
        if first == second or odds[first, second] < 1:
            break
        groups[first] += groups.pop(second)

    said_mm, doubts = sizes_mm.copy(), np.full(sizes_mm.shape, np.inf)
    for index, (size_mm, variance) in enumerate(zip(sizes_mm, variances, strict=True)):
        if not (others := [mates for group in groups if (mates := [each for each in group if each != index])]):
            continue
        means, spreads = map(np.array, zip(*(_pooled(sizes_mm[each], variances[each]) for each in others), strict=True))
        odds = _odds(means - size_mm, spreads + variance) * [len(each) for each in others]
        best = odds.argmax()
        chance = odds[best] / (odds.sum() + 1)
        said_mm[index] = means[best]
        doubts[index] = (
            spreads[best]
            + MOULD_SIGMAS_MM**2
            + (variance + (means[best] - size_mm) ** 2) * (1 - chance) / (chance + 1e-9)
        )
    return said_mm, doubts


def _pooled(sizes_mm: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    weights = 1 / variances
    weights /= 1 + (sizes_mm - np.median(sizes_mm, axis=0)) ** 2 * weights / 9
    return (sizes_mm * weights).sum(axis=0) / weights.sum(axis=0), 1 / weights.sum(axis=0)


def _odds(apart_mm: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """That two sizes so far apart are of one mould."""
    densities = (1 - MISREAD_SHARE) * _density(apart_mm, variances) + MISREAD_SHARE * _density(
        apart_mm, variances + MISREAD_MM**2
    )
    return (densities * SPANS_MM).prod(axis=-1) / MOULDS_EXPECTED


def _density(apart: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return np.exp(-(apart**2) / variance / 2) / np.sqrt(2 * np.pi * variance)
