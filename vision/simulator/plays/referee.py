"""How a run really ended, read from every step of the simulation. It shares no code with the adjudicator."""

import math
from dataclasses import dataclass

import numpy as np

from vision.simulator.plays.acts import Run
from vision.simulator.plays.men import Man, Miscast, Scrimmage, steps_in
from vision.simulator.plays.outlines import (
    HEADING,
    LENGTH,
    NOSE,
    WIDTH,
    X,
    Y,
    extents_over_time,
    gaps_over_time,
    touched_part,
)

BACK_MM = 2.0
_FELL_FROM_HIT_S = 0.5
_PHOTO_FINISH_S = 0.08
_CORNER_MM = 1.5
"""A contact this near to where two parts of an outline meet may be given to either."""


@dataclass(frozen=True, slots=True)
class Carry:
    """Who has the ball, which way he goes, and the rules that he runs under."""

    carrier: int
    sign: int
    any_touch: bool = False
    passer: bool = False


@dataclass(frozen=True, slots=True)
class Strictness:
    touch_mm: float
    back_mm: float
    line_mm: float


EAGER = Strictness(touch_mm=0.15, back_mm=BACK_MM - 0.5, line_mm=-0.2)
WARY = Strictness(touch_mm=0.03, back_mm=BACK_MM + 0.5, line_mm=0.2)


@dataclass(frozen=True, slots=True)
class Touch:
    step: int
    defender: int
    sides: frozenset[str]


@dataclass(frozen=True, slots=True)
class Ending:
    """`waved_off` is the step of the first contact that did not count, and `crossing` that of passing the line."""

    kind: str
    step: int
    spot_mm: float
    touch: Touch | None
    waved_off: int | None
    crossing: int | None


def clear_ending(run: Run, carry: Carry, scrimmage: Scrimmage) -> tuple[Ending, Ending]:
    """The earliest and the latest reading of a run. One whose result hangs on a hair is refused."""
    eager, wary = (ending(run, carry, scrimmage, strictness) for strictness in (EAGER, WARY))

    def gist(reading: Ending) -> tuple[object, ...]:
        return (
            reading.kind,
            reading.touch and reading.touch.defender,
            reading.waved_off is None,
            reading.crossing is None,
        )

    if gist(eager) != gist(wary) or (eager.kind != "no_call" and wary.step - eager.step > steps_in(0.1)):
        raise Miscast
    return eager, wary


def ending(run: Run, carry: Carry, scrimmage: Scrimmage, strictness: Strictness) -> Ending:
    board, path = scrimmage.board, run.path_of(carry.carrier)
    tips_mm = extents_over_time(path, 0.0 if carry.sign > 0 else math.pi)
    crossing = _first(tips_mm > scrimmage.line_mm + strictness.line_mm) if carry.sign == scrimmage.sign else None
    sackable_steps = (len(path) if crossing is None else crossing) if carry.passer else 0
    touch, waved_off = _first_touch(run, carry, strictness, sackable_steps)

    def ends(kind: str, step: int, spot_mm: float, touch: Touch | None = None) -> Ending:
        crossed_in_play = crossing if crossing is not None and crossing <= step else None
        return Ending(kind, step, carry.sign * float(spot_mm), touch, waved_off, crossed_in_play)

    goal_mm = board.length_mm if carry.sign > 0 else 0.0
    beyond_mm = np.maximum(extents_over_time(path, math.pi / 2) - board.width_mm, extents_over_time(path, -math.pi / 2))
    scored, out = _first(tips_mm > goal_mm + strictness.line_mm), _first(beyond_mm > strictness.line_mm)
    if scored is not None and (out is None or scored < out):
        return ends("touchdown", scored, goal_mm)
    if out is not None:
        return ends("out_of_bounds", out, tips_mm[out])
    if run.fall and run.fall.man_id == carry.carrier:
        return ends("fumble" if was_hit(run, carry.carrier, run.fall.step) else "down", run.fall.step, tips_mm[-1])
    if touch and touch.step < sackable_steps:
        at_contact = path[touch.step]
        nose_mm = at_contact[X] + at_contact[LENGTH] / 2 * math.cos(at_contact[HEADING])
        return ends("sack", touch.step, carry.sign * nose_mm, touch)
    return ends("tackle", touch.step, tips_mm[-1], touch) if touch else ends("no_call", run.steps, tips_mm[-1])


def gaps_to(run: Run, man_id: int, other_id: int) -> np.ndarray:
    """The gap at each step, exact below 3 mm."""
    return gaps_over_time(run.path_of(man_id), run.path_of(other_id), 3.0)


def was_hit(run: Run, man_id: int, step: int) -> bool:
    """Whether anybody touched him, or nearly, in the moments before a step."""
    lately = slice(max(step - steps_in(_FELL_FROM_HIT_S), 0), step)
    return any(gaps_to(run, man_id, man.id)[lately].min() < 1.0 for man in run.start.men if man.id != man_id)


def _first_touch(
    run: Run, carry: Carry, strictness: Strictness, sackable_steps: int
) -> tuple[Touch | None, int | None]:
    """The first contact that counts, and the step of an earlier one that does not."""
    path = run.path_of(carry.carrier)
    team = next(man.team for man in run.start.men if man.id == carry.carrier)
    counted: list[tuple[int, Man]] = []
    first_contact = len(path)
    for man in (man for man in run.start.men if man.team is not team):
        touching = gaps_to(run, carry.carrier, man.id) <= strictness.touch_mm
        if (first := _first(touching)) is None:
            continue
        first_contact = min(first_contact, first)
        if not carry.any_touch and first >= sackable_steps:
            front_part = _without_back(run.path_of(man.id), strictness.back_mm)
            touching = gaps_over_time(path, front_part, 1.0) <= strictness.touch_mm
        if run.fall and run.fall.man_id == man.id:
            touching[max(run.fall.step - steps_in(_FELL_FROM_HIT_S), 0) : run.fall.step] = False
        if (step := _first(touching)) is not None:
            counted.append((step, man))
    if not counted:
        return None, first_contact if first_contact < len(path) else None
    counted.sort(key=lambda each: each[0])
    step, man = counted[0]
    if len(counted) > 1 and counted[1][0] - step < steps_in(_PHOTO_FINISH_S):
        raise Miscast
    touch = Touch(step, man.id, _sides(path[step], run.path_of(man.id)[step]))
    return touch, first_contact if step - first_contact > steps_in(_PHOTO_FINISH_S) else None


def _without_back(path: np.ndarray, back_mm: float) -> np.ndarray:
    trimmed = path.copy()
    trimmed[:, LENGTH] -= back_mm
    trimmed[:, X] += back_mm / 2 * np.cos(path[:, HEADING])
    trimmed[:, Y] += back_mm / 2 * np.sin(path[:, HEADING])
    return trimmed


def _sides(carrier: np.ndarray, defender: np.ndarray) -> frozenset[str]:
    forward_mm, left_mm = touched_part(carrier, defender)
    shoulder_mm, hip_mm = defender[LENGTH] / 2 - defender[NOSE], BACK_MM - defender[LENGTH] / 2
    on_flank = abs(left_mm) > defender[WIDTH] / 2 - _CORNER_MM
    parts = {
        "front": forward_mm > shoulder_mm - _CORNER_MM,
        "left" if left_mm > 0 else "right": on_flank and forward_mm < shoulder_mm + _CORNER_MM,
        "back": forward_mm < hip_mm + _CORNER_MM,
    }
    return frozenset(part for part, touched in parts.items() if touched)


def _first(happened: np.ndarray) -> int | None:
    return int(happened.argmax()) if happened.any() else None
