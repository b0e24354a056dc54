"""What stays the same about a figure, averaged over his readings by their sureness."""

from collections.abc import Sequence

import numpy as np

from vision.measure.measurer import Reading

_SIZE, _REACH, _REACH_SPREAD, _JERSEY = slice(0, 3), slice(3, 15), slice(15, 27), slice(27, 30)


class Traits:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self._sums, self._weights = np.zeros((2, _JERSEY.stop))
        self.learn(readings)

    def learn(self, readings: Sequence[Reading]) -> None:
        said = np.array([np.concatenate([one.size, one.reach, one.reach_spread, one.jersey]) for one in readings])
        spreads = np.array([one.spread * (30 if one.fallen else 1) for one in readings]) ** 2
        variances = np.ones_like(said)
        variances[:, 0], variances[:, 1], variances[:, 2] = spreads[:, :2].sum(1), spreads[:, 2:4].sum(1), spreads[:, 5]
        variances[:, _REACH] = variances[:, _REACH_SPREAD] = said[:, _REACH_SPREAD] ** 2
        self._sums += (said / variances).sum(axis=0)
        self._weights += (1 / variances).sum(axis=0)
        means = self._sums / self._weights
        numbers, self.jersey = tuple(means.tolist()), means[_JERSEY]
        self.size_mm, self.reach_mm, self.reach_spread_mm = numbers[_SIZE], numbers[_REACH], numbers[_REACH_SPREAD]
        blue, green, red = map(round, numbers[_JERSEY])
        self.jersey_rgb = red, green, blue
