"""How far a formation is from each fault. It shares no code with the adjudicator, so that each tests the other."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from adjudicator.snapshot import Team
from vision.simulator.plays.men import Man, Role, Scrimmage

UP, DOWN = math.pi / 2, -math.pi / 2
TOUCH_MM = 0.1
_SPLIT_MM = 12.7


@dataclass(frozen=True, slots=True)
class Margin:
    """A fault when `mm` is above zero."""

    kind: str
    players: tuple[int, ...]
    mm: float


def margins(men: Sequence[Man], scrimmage: Scrimmage, running_back: int | None) -> Iterator[Margin]:
    offense = [man for man in men if man.team is Team.OFFENSE]
    yard_mm = scrimmage.board.yard_mm
    for man in men:
        if man.team is Team.DEFENSE:
            yield Margin("offside", (man.id,), offside_mm(man, scrimmage))
    linemen = interior_line(offense)
    for left, right in pairwise(linemen):
        yield Margin("line_touching", (left.id, right.id), TOUCH_MM - left.gap_mm(right))
        yield Margin("line_split", (left.id, right.id), _split_mm(left, right))
    for man in offense:
        depth_mm = -scrimmage.tip_mm(man)
        yield Margin("over_line", (man.id,), -depth_mm)
        yield Margin("too_deep", (man.id,), depth_mm - 20 * yard_mm)
        belongs_on_line = man.role in (Role.CENTER, Role.LINEMAN, Role.END)
        yield Margin("men_on_line", (man.id,), (depth_mm - yard_mm) * (1 if belongs_on_line else -1))
        outside_mm = max(man.extent_mm(way) - max(each.extent_mm(way) for each in linemen) for way in (UP, DOWN))
        yield Margin("out_of_position", (man.id,), min(outside_mm, depth_mm - 5 * yard_mm))
    for first, second in combinations(men, 2):
        if (stacked_mm := stacking_mm(first, second)) > -math.inf and scrimmage.to_go_yd > 3:
            yield Margin("stacking", (first.id, second.id), stacked_mm)
    quarterback = next(man for man in offense if man.role is Role.QUARTERBACK)
    for man in offense:
        if man.id == running_back:
            yield Margin("ineligible_carrier", (man.id,), float(scrimmage.sign * (man.nose - quarterback.nose)[0]))


def interior_line(men: Sequence[Man]) -> list[Man]:
    """The center, guards and tackles, from the bottom sideline up."""
    line = [man for man in men if man.team is Team.OFFENSE and man.role in (Role.CENTER, Role.LINEMAN)]
    return sorted(line, key=lambda man: man.y_mm)


def offside_mm(defender: Man, scrimmage: Scrimmage) -> float:
    return scrimmage.board.yard_mm + defender.reach_mm(scrimmage.upfield) + scrimmage.line_mm


def stacking_mm(first: Man, second: Man) -> float:
    """Minus infinity for a pair that cannot stack: opponents, men far apart, and the QB behind the center."""
    far_apart = abs(first.y_mm - second.y_mm) > 35 or abs(first.x_mm - second.x_mm) > 70
    if far_apart or first.team is not second.team or {first.role, second.role} == {Role.CENTER, Role.QUARTERBACK}:
        return -math.inf
    overlap_mm = sum(min(first.extent_mm(way), second.extent_mm(way)) for way in (UP, DOWN))
    gap_mm = -sum(min(first.extent_mm(way), second.extent_mm(way)) for way in (0, math.pi))
    narrower_mm = min(first.figure.width_mm, second.figure.width_mm)
    return min(overlap_mm - narrower_mm / 2, max(first.figure.length_mm, second.figure.length_mm) - gap_mm)


def _split_mm(left: Man, right: Man) -> float:
    """Zero all the way from half an inch to a base's width, where the rulebook can be read either way."""
    gap_mm = left.gap_mm(right)
    surely_split_mm = max(left.figure.width_mm, right.figure.width_mm, _SPLIT_MM)
    return min(gap_mm - _SPLIT_MM, 0) + max(gap_mm - surely_split_mm, 0)
