"""Bases come from a few moulds, so team-mates whose sizes agree within their errors are measured together."""

from collections.abc import Sequence

import numpy as np

from adjudicator.snapshot import Player

SIZE_ERRORS = np.array([0.8, 0.55, 1.8])
"""The standard errors of length, width and nose, for each mm of a base's stated error."""


def pooled_sizes(men: Sequence[Player], errors_mm: Sequence[float]) -> np.ndarray:
    """A row of length, width and nose for each man: the mean of those of his team-mates that could be his too."""
    sizes = np.array([(man.length_mm, man.width_mm, man.nose_mm) for man in men]).reshape(-1, 3)
    variances = (np.array(errors_mm)[:, None] * SIZE_ERRORS) ** 2 + 1e-9
    team_mates = np.array([[one.team is other.team for other in men] for one in men]).reshape(len(men), len(men))
    misfit = ((sizes[:, None] - sizes) ** 2 / (variances[:, None] + variances)).sum(axis=2)
    weights = team_mates * np.exp(-misfit / 2) / variances[:, 0]
    return weights @ sizes / weights.sum(axis=1, keepdims=True)
