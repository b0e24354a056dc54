"""Bases come from a few moulds, so team-mates whose sizes agree within their errors are measured together."""

from collections.abc import Sequence

import numpy as np

from adjudicator.snapshot import Player

SIZE_ERRORS = np.array([1.05, 0.72, 2.4])
"""The standard errors of length, width and nose, for each mm of a base's stated error."""
MISREAD_SHARE, MISREAD_MM = 0.1, 4.0
"""Now and then a printed line or a platform is taken for an edge."""
ALONE, COMMON = 1.4, 2.5
"""How many men have a size, counting himself."""
SIZES_MM3 = 1000.0
"""The span of lengths, widths and noses that a mould of his own could have."""


def pooled_sizes(men: Sequence[Player], errors_mm: Sequence[float]) -> np.ndarray:
    """A row for each man: his length, width and nose, and the doubt in mm that his team-mates' sizes cast on these."""
    sizes = np.array([(man.length_mm, man.width_mm, man.nose_mm) for man in men]).reshape(-1, 3)
    variances = (np.array(errors_mm)[:, None] * SIZE_ERRORS) ** 2 + 1e-9
    team_mates = np.array([[one.team is other.team for other in men] for one in men]).reshape(len(men), len(men))
    apart, together = sizes[:, None] - sizes, variances[:, None] + variances
    agreement = team_mates * np.exp(-(apart**2 / together).sum(axis=2) / 2)
    weights = agreement / variances[:, 0]
    pooled = weights @ sizes / weights.sum(axis=1, keepdims=True)

    # One who is like nobody, but for a single measure, may be of a common mould and misread.
    misread = MISREAD_SHARE * _density(apart, together + MISREAD_MM**2)
    chances = team_mates * ((1 - MISREAD_SHARE) * _density(apart, together) + misread).prod(axis=2)
    company = agreement.sum(axis=1)
    chances *= np.outer(company < ALONE, company > COMMON)
    np.fill_diagonal(chances, 1 / SIZES_MM3)
    chances /= chances.sum(axis=1, keepdims=True)
    likely = chances @ pooled
    doubts_mm = np.sqrt(np.vecdot(chances, ((likely[:, None] - pooled)[..., :2] ** 2).sum(axis=2)))
    return np.c_[likely, doubts_mm]


def _density(apart: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return np.exp(-(apart**2) / variance / 2) / np.sqrt(2 * np.pi * variance)
