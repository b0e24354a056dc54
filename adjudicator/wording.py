"""Turning findings into rulings that a referee can read aloud."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from adjudicator.doubt import Finding
from adjudicator.ruling import Kind, Ruling, Verdict

Halves = tuple[str, str]
"""Whose the left half of the field is, and whose the right: "Sam's", "the Bisons'"."""
_ROLES = (("the offense", "the defense"), ("the kicking team", "the receiving team"))

# The heading in the EFWC rulebook under which each kind is found.
_RULES = {
    "Defense positioning": [Kind.OFFSIDE],
    "Offense positioning": [
        Kind.OVER_LINE,
        Kind.MEN_ON_LINE,
        Kind.LINE_TOUCHING,
        Kind.LINE_SPLIT,
        Kind.OUT_OF_POSITION,
        Kind.TOO_DEEP,
        Kind.STACKING,
        Kind.INELIGIBLE_CARRIER,
    ],
    "Offense rules": [Kind.QB_SNEAK, Kind.LEAD_BLOCKING],
    "Play procedure": [
        Kind.PLAYER_COUNT,
        Kind.FORMATION_NOT_SEEN,
        Kind.LINE_MISMATCH,
        Kind.LOS_CROSSING,
        Kind.TOUCHDOWN,
        Kind.OUT_OF_BOUNDS,
        Kind.NO_CALL,
        Kind.PIVOT,
        Kind.ILLEGAL_PIVOT,
        Kind.PIVOT_CREEP,
    ],
    "QB called procedure": [Kind.DEAD_BALL],
    "QB pitch procedure": [Kind.ILLEGAL_PITCH],
    "QB pass procedure": [Kind.ILLEGAL_PASS, Kind.INCOMPLETE],
    "QB pass with sticks": [Kind.CATCH, Kind.ILLEGAL_TOUCH, Kind.PASS_INTERFERENCE],
    "Interception": [Kind.INTERCEPTION],
    "Onside kick procedure": [Kind.RECOVERY],
    "Tackling": [Kind.TACKLE, Kind.NO_TACKLE],
    "Sack": [Kind.SACK],
    "Safety": [Kind.SAFETY],
    "Fumbles": [Kind.FUMBLE],
    "Fallen players": [Kind.DOWN],
}
RULE_OF = {kind: rule for rule, kinds in _RULES.items() for kind in kinds}
TITLES: dict[str, str] = {
    Kind.OVER_LINE: "Over the line",
    Kind.MEN_ON_LINE: "Wrong number on the line",
    Kind.LINE_TOUCHING: "Linemen touching",
    Kind.LINE_SPLIT: "Split too wide",
    Kind.PLAYER_COUNT: "Wrong number of men",
    Kind.LINE_MISMATCH: "Lined up elsewhere",
    Kind.LOS_CROSSING: "Crossed the line",
    Kind.QB_SNEAK: "QB sneak",
    Kind.PIVOT: "Moved at the stop",
    Kind.PIVOT_CREEP: "Crept in his pivot",
}
"""Of the kinds whose names would not say what happened."""
FOR_THE_REFEREE = "that is for the referee to judge"
_INCH_MM = 25.4
_MILLIMETRES = re.compile(r"(at least )?(\d+(?:\.\d+)?)(?: ± (\d+(?:\.\d+)?))? mm\b")


def rule_on(kind: Kind, finding: Finding, players: Sequence[int], frame: int, claim: str, **evidence: Any) -> Ruling:
    """`claim` says what is so if the finding holds, as a clause: "the left guard is over the line"."""
    return Ruling(
        kind=kind,
        verdict=finding.verdict,
        players=tuple(players),
        frame=frame,
        margin_mm=finding.margin_mm,
        error_mm=finding.error_mm,
        reason=finding.reason,
        why=why_of(finding),
        deflection=finding.deflection,
        chance=finding.chance,
        **{"rule": RULE_OF[kind], "text": sentence(finding, claim), **evidence},
    )


def sentence(finding: Finding, claim: str) -> str:
    if finding.verdict is Verdict.TOO_CLOSE:
        return f"Too close to call whether {claim}: {finding.reason}."
    return f"{capital(claim)}."


def why_of(finding: Finding) -> str | None:
    """What a verdict rests on. None where there is nothing to add to the call itself."""
    if finding.reason:
        return f"{capital(finding.reason)}."
    if finding.proof:
        return finding.proof.words
    if finding.margin_mm is None or finding.error_mm is None:
        return None
    clear = at_least(abs(finding.margin_mm) - finding.error_mm)
    return f"Clear by {clear}, even allowing for the camera's error." if clear else None


def in_percent(chance: float) -> str:
    """Never 0% or 100%, since a close call is not certain."""
    return f"{min(max(round(100 * chance), 1), 99)}%"


def at_least(least_mm: float) -> str | None:
    """Rounded down, so that it stays true. None if nothing is left."""
    tenths = math.floor(least_mm * 10)
    return f"at least {tenths / 10 if tenths < 50 else tenths // 10:g} mm" if tenths > 0 else None


def in_units(text: str, inches: bool | None = None) -> str:
    """Unless one unit is asked for, a length is in a ruler's inches, and a measurement in millimetres."""

    def length(match: re.Match[str]) -> str:
        bound, value, error = match.groups()
        if bound or error:
            numbers = " ± ".join(f"{float(one) / _INCH_MM:.3f}" for one in (value, error) if one)
            return f"{bound or ''}{numbers} in" if inches else match[0]
        return match[0] if inches is False else _on_a_ruler(float(value))

    return _MILLIMETRES.sub(length, text)


def _on_a_ruler(length_mm: float) -> str:
    """In sixteenths, and in thirty-seconds under an eighth."""
    parts = 32 if length_mm < _INCH_MM / 8 else 16
    inches = Fraction(int(length_mm / _INCH_MM * parts + 0.5), parts)
    number = " ".join(str(one) for one in divmod(inches, 1) if one) or "under 1/32"
    return f"{number} {'inches' if inches > 1 else 'inch'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def yards(count: float) -> str:
    return "1 yard" if count == 1 else f"{count:g} yards"


def whole_yards(count: float) -> int:
    """A half goes away from zero, as a scorer's does."""
    return int(math.copysign(int(abs(count) + 0.5), count))


def possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def halves_of(attacker: str, defender: str, attack_sign: int) -> Halves:
    own, other = possessive(attacker), possessive(defender)
    return (own, other) if attack_sign > 0 else (other, own)


def halves_by_role(attack_sign: int, is_kick: bool) -> Halves:
    """A ruling is stored with the teams' roles at the snap, since their names may come later."""
    return halves_of(*_ROLES[is_kick], attack_sign)


def owners_by_role(attacker: str, defender: str) -> dict[str, str]:
    """For `with_owners`. `attacker` put the ball in play."""
    return {role: name for roles in _ROLES for role, name in zip(roles, (attacker, defender), strict=True)}


def with_owners(text: str, owners: Mapping[str, str]) -> str:
    """The same words, with the halves of the field under other names."""
    renamed = {possessive(old): possessive(new) for old, new in owners.items()}
    pattern = rf"(?<!\w)({'|'.join(map(re.escape, renamed))})(?= (?:\d\d?\b|end zone|goal line|half\b))"
    return re.sub(pattern, lambda owner: renamed[owner[1]], text) if renamed and "'" in text else text


def spot_name(spot_yd: float, halves: Halves) -> str:
    """In whole yards, as the numbers on the field have it: "the Bisons' 25", "the 50"."""
    owner, from_goal_yd = halves[spot_yd > 50], min(spot_yd, 100 - spot_yd)
    if from_goal_yd <= 0:
        return f"{owner} end zone"
    number = max(whole_yards(from_goal_yd), 1)
    return "the 50" if number == 50 else f"{owner} {number}"


def place(spot_yd: float, halves: Halves) -> str:
    """As in "on the Bisons' 25"."""
    from_goal_yd = min(spot_yd, 100 - spot_yd)
    if 0 < from_goal_yd < 0.5:
        return f"inches from {halves[spot_yd > 50]} goal line"
    return f"{'on' if from_goal_yd > 0 else 'in'} {spot_name(spot_yd, halves)}"


def without_spot(text: str) -> str:
    """A result's text, less its last sentence if that places the ball."""
    rest, _, last = text.rpartition(". ")
    return f"{rest}." if rest and last.startswith("The ball ") else text
