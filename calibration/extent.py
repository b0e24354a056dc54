"""How much of a field a picture shows."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Extent:
    first_yd: float = 0
    last_yd: float = 100
    """The first and last of the printed lines that are seen."""
    sidelines: tuple[bool, bool] = (True, True)
    """Whether the bottom one and the top one are."""

    def shifted(self, by_yd: float) -> "Extent":
        return replace(self, first_yd=self.first_yd + by_yd, last_yd=self.last_yd + by_yd)


WHOLE = Extent()
