"""What a formation rule yields, and how that becomes a ruling."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from adjudicator.doubt import Finding
from adjudicator.formation.lineup import Lineup
from adjudicator.ruling import Kind, Point, Ruling, Verdict
from adjudicator.standing import Man
from adjudicator.wording import RULE_OF, capital, rule_on, sentence

_SPARE_MM = 0.2
_LEGAL_TO_ONE = 10
"""Dozens of checks are made before each snap. Of the men who stand near a limit, most are on its right side."""


def as_most_are_legal(measured: float) -> float:
    """The chance of a fault, from what its measurement alone gives it."""
    return measured / (measured + _LEGAL_TO_ONE * (1 - measured))


@dataclass(frozen=True)
class Check:
    kind: Kind
    fault: Finding
    men: tuple[Man, ...]
    claim: str
    """The fault as a clause, with {0} and {1} for the men."""
    mend: Point | None = None
    """The direction in which moving the first man undoes the fault."""
    point: Point | None = None
    rule: str | None = None

    @property
    def topic(self) -> object:
        """The same in every reading of the formation. Which man would mend a count may not be."""
        is_a_count = self.kind in (Kind.MEN_ON_LINE, Kind.PLAYER_COUNT)
        return self.kind, self.claim * is_a_count, frozenset(() if is_a_count else (man.id for man in self.men))

    def ruling(self, lineup: Lineup, names: Mapping[int, str]) -> Ruling:
        """A fault that is not worth raising is none. Its margin and its chance are still there to be asked for."""
        chance = as_most_are_legal(self.fault.chance)
        fault = replace(self.fault, chance=chance * self.fault.is_worth_raising)
        claim = self.claim.format(*(names[man.id] for man in self.men))
        ruling = rule_on(
            self.kind,
            fault,
            [man.id for man in self.men],
            lineup.snapshot.frame,
            claim,
            rule=self.rule or RULE_OF[self.kind],
            text=self._text(fault, claim, names),
            point_mm=self.point,
            move_mm=self._move(fault),
        )
        return replace(ruling, chance=chance)

    def _text(self, fault: Finding, claim: str, names: Mapping[int, str]) -> str:
        if fault.verdict is Verdict.NO:
            who = " and ".join(names[man.id] for man in self.men) or "the formation"
            spare = (
                f", with {abs(fault.margin_mm):.1f} mm to spare"
                if fault.margin_mm is not None and fault.margin_mm <= 0
                else ""
            )
            return f"No fault by {who}{spare}."
        if fault.verdict is Verdict.YES and self.mend and self.kind is not Kind.LINE_TOUCHING:
            return f"{capital(claim)}, by {fault.margin_mm:.1f} mm."
        return sentence(fault, claim)

    def _move(self, fault: Finding) -> Point | None:
        if self.mend is None or fault.verdict is Verdict.NO or fault.margin_mm is None:
            return None
        distance_mm = fault.margin_mm + (fault.error_mm or 0) * (1 + (self.kind is Kind.LINE_TOUCHING)) + _SPARE_MM
        # He is well clear as he was seen, if it is a fault only in another reading.
        return (self.mend[0] * distance_mm, self.mend[1] * distance_mm) if distance_mm > 0 else None


def fewer_than(count: int, findings: Iterable[Finding]) -> Finding:
    """Fewer than `count` of the findings hold. It rests on the one that would make up the number."""
    ranked = sorted(findings, key=lambda one: (one.chance, one.margin_mm or 0), reverse=True)
    return ~ranked[count - 1] if 0 < count <= len(ranked) else Finding.known(count > 0)
