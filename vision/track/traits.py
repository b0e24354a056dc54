"""What stays the same about a figure, averaged over his readings by their sureness."""

import numpy as np

from vision.measure.measurer import Reading

REACH_BOUND = 2.8
"""From the network's spreads to 95% bounds."""
SURE_OF_FRONT = 3.5
FACING_THE_LINE = 2.5
RUNNING_FORWARDS = 2.5
"""All three are log odds. Some men line up backwards and some bases run backwards, so neither settles it."""
_SIZE, _REACH, _REACH_ERROR, _JERSEY = slice(0, 3), slice(3, 15), slice(15, 27), slice(27, 30)


class Traits:
    def __init__(self, reading: Reading) -> None:
        self._sums, self._weights = np.zeros((2, _JERSEY.stop))
        self.learn(reading)

    def learn(self, reading: Reading) -> None:
        front, rear, left, right, _, nose = (reading.spread**2).tolist()
        reach = reading.reach_spread**2
        weights = 1 / np.concatenate([(front + rear, left + right, nose), reach, reach, (1, 1, 1)])
        weights *= 1e-3 if reading.fallen else 1
        self._sums += weights * np.concatenate(
            [reading.size, reading.reach, REACH_BOUND * reading.reach_spread, reading.jersey]
        )
        self._weights += weights
        means = self._sums / self._weights
        numbers, self.jersey = tuple(means.tolist()), means[_JERSEY]
        self.size_mm, self.reach_mm, self.reach_error_mm = numbers[_SIZE], numbers[_REACH], numbers[_REACH_ERROR]
        blue, green, red = map(round, numbers[_JERSEY])
        self.jersey_rgb = red, green, blue


class FrontEvidence:
    """The log odds that a track's heading points out of the front: from his looks, his running and the formation."""

    def __init__(self, looks: float) -> None:
        self._looks, self._readings = looks, 1
        self.forward_mm = self.facing_the_line = 0.0

    def look(self, looks: float) -> None:
        self._readings += 1
        self._looks += (min(max(looks, -8), 8) - self._looks) / self._readings

    def turn_round(self) -> None:
        self._looks, self.forward_mm, self.facing_the_line = -self._looks, -self.forward_mm, -self.facing_the_line

    @property
    def backwards(self) -> bool:
        return self._his_own + FACING_THE_LINE * self.facing_the_line < -0.3

    @property
    def in_doubt(self) -> bool:
        """Facing the line is some assurance. Facing away is no cause for doubt: a quarterback often does."""
        return self._his_own + min(max(5 * self.facing_the_line, 0), FACING_THE_LINE) < SURE_OF_FRONT

    @property
    def _his_own(self) -> float:
        return self._looks + min(max(self.forward_mm / 8, -RUNNING_FORWARDS), RUNNING_FORWARDS)
