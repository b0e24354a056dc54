"""Which end of a base is its front."""

from typing import NamedTuple

SURE = 3.5
FACING_THE_LINE = 2.5
RUNNING_FORWARDS = 2.5
"""All three are log odds. Some men line up backwards and some bases run backwards, so neither settles it."""
_PLAINEST_LOOK = 8.0


class Front(NamedTuple):
    """The evidence that a heading points out of the front: from his looks, his running and the formation."""

    looks: float
    readings: int = 1
    forward_mm: float = 0.0
    facing_the_line: float = 0.0

    def after(self, looks: float, forward_mm: float) -> "Front":
        """With one more reading, and the way that he has gone forwards since the last."""
        looks, readings = min(max(looks, -_PLAINEST_LOOK), _PLAINEST_LOOK), self.readings + 1
        mean = self.looks + (looks - self.looks) / readings
        return Front(mean, readings, self.forward_mm + forward_mm, self.facing_the_line)

    def turned_round(self) -> "Front":
        return Front(-self.looks, self.readings, -self.forward_mm, -self.facing_the_line)

    @property
    def is_contradicted(self) -> bool:
        """He looks the other way round, whatever else speaks for this one."""
        return self.looks < -1

    @property
    def odds(self) -> float:
        """A passer who leans back looks reversed, so a man who seems to face away needs more to show for it."""
        running = min(max(self.forward_mm / 8, -RUNNING_FORWARDS), RUNNING_FORWARDS)
        lined_up = (
            min(5 * self.facing_the_line, FACING_THE_LINE) if self.facing_the_line > 0 else 4 * self.facing_the_line
        )
        return self.looks + running + lined_up
