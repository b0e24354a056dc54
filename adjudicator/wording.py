"""Turning findings into rulings that a referee can read aloud."""

from collections.abc import Sequence
from typing import Any

from adjudicator.doubt import Finding
from adjudicator.ruling import Kind, Ruling, Verdict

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
        **{"rule": RULE_OF[kind], "text": sentence(finding, claim), **evidence},
    )


def sentence(finding: Finding, claim: str) -> str:
    if finding.verdict is Verdict.TOO_CLOSE:
        return f"Too close to call whether {claim}: {finding.reason}."
    return f"{capital(claim)}."


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def yards(count: float) -> str:
    return "1 yard" if count == 1 else f"{count:g} yards"


def place(spot_yd: float) -> str:
    """A spot as the numbers on the field have it."""
    from_nearer_goal = min(spot_yd, 100 - spot_yd)
    return f"on the {from_nearer_goal:.1f}" if from_nearer_goal > 0 else "in the end zone"
