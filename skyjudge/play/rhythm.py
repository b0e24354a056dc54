"""When a recording's teams turn round. It tells half time from a score, after which they line up in the same way."""

import math
from dataclasses import dataclass, replace
from typing import Self

_UNEVEN, _MOST_UNEVEN = 2.0, 3.0
"""The cost of each e-fold by which a quarter or a half is longer or shorter than the one before, and its limit."""
_OUT_OF_PATTERN = 4.0
"""Of a second change of ends in a half, or of none by coaches who play quarters."""


@dataclass(frozen=True)
class Rhythm:
    """Teams turn round after about equal numbers of plays. Within a half they do so once, if they play quarters."""

    plays: int = 0
    """Since they last turned round."""
    plays_before: int = 0
    """Between that time and the one before."""
    has_changed_ends: bool = False
    """In this period."""
    plays_quarters: bool = False
    cost: float = 0.0

    def after_a_play(self) -> Self:
        return replace(self, plays=self.plays + 1)

    def after_a_change_of_ends(self) -> Self:
        return replace(self._turned_round(self.has_changed_ends), has_changed_ends=True, plays_quarters=True)

    def after_a_period(self) -> Self:
        return replace(self._turned_round(self.plays_quarters and not self.has_changed_ends), has_changed_ends=False)

    def after_a_game(self) -> Self:
        return type(self)(cost=self.after_a_period().cost)

    def _turned_round(self, is_out_of_pattern: bool) -> Self:
        plays = max(self.plays, 1)
        uneven = min(_UNEVEN * abs(math.log(plays / (self.plays_before or plays))), _MOST_UNEVEN)
        return replace(self, plays=0, plays_before=plays, cost=self.cost + uneven + _OUT_OF_PATTERN * is_out_of_pattern)
