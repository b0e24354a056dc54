"""What a formation rule yields, and how that becomes a ruling."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from adjudicator.doubt import Belief, Finding, tracking_doubt
from adjudicator.formation.lineup import Lineup
from adjudicator.ruling import Kind, Point, Ruling, Verdict
from adjudicator.snapshot import Doubt
from adjudicator.standing import Man
from adjudicator.wording import RULE_OF, capital, rule_on, sentence

_SPARE_MM = 0.2
_ACCUSING = 1.5
"""Dozens of checks are made before each snap, and one in twenty is out by more than its error."""
_NEED_EVERYONE = {Kind.MEN_ON_LINE, Kind.LINE_SPLIT, Kind.OUT_OF_POSITION, Kind.INELIGIBLE_CARRIER, Kind.STACKING}
"""Faults that one unseen offensive man could explain away."""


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

    def ruling(self, lineup: Lineup, names: Mapping[int, str]) -> Ruling:
        fault = self.fault
        if fault.belief is Belief.SURE and self.kind is not Kind.PLAYER_COUNT:
            fault = fault.doubting(lineup.count_doubt(needs_everyone=self.kind in _NEED_EVERYONE))
        if fault.belief is Belief.SURE and fault.error_mm and (fault.margin_mm or 0) < _ACCUSING * fault.error_mm:
            fault = fault.doubting(
                f"the margin of {fault.margin_mm:.1f} mm is barely over the error of {fault.error_mm:.1f} mm"
            )
        for man in self.men:
            fault = fault.doubting(tracking_doubt(man.player, names[man.id], [Doubt.TEAM]))
            if fault.belief is Belief.SURE and fault.margin_mm and man.could_be_misread_by(fault.margin_mm):
                fault = fault.doubting(f"the base of {names[man.id]} is not seen plainly enough for so small a margin")
            if Doubt.PRESENCE in man.player.doubts:
                fault = fault.doubting(f"{names[man.id]} is faint, and may be print on the cover")
        claim = self.claim.format(*(names[man.id] for man in self.men))
        return rule_on(
            self.kind,
            fault,
            [man.id for man in self.men],
            lineup.snapshot.frame,
            claim,
            rule=self.rule or RULE_OF[self.kind],
            text=self._text(fault, claim, names),
            point_mm=self.point,
            move_mm=self._move(),
        )

    def _text(self, fault: Finding, claim: str, names: Mapping[int, str]) -> str:
        if fault.verdict is Verdict.NO:
            who = " and ".join(names[man.id] for man in self.men) or "the formation"
            spare = f", with {abs(fault.margin_mm):.1f} mm to spare" if fault.margin_mm is not None else ""
            return f"No fault by {who}{spare}."
        if fault.verdict is Verdict.YES and self.mend and self.kind is not Kind.LINE_TOUCHING:
            return f"{capital(claim)}, by {fault.margin_mm:.1f} mm."
        return sentence(fault, claim)

    def _move(self) -> Point | None:
        if self.mend is None or self.fault.belief is Belief.NO or self.fault.margin_mm is None:
            return None
        distance_mm = self.fault.margin_mm + (self.fault.error_mm or 0) + _SPARE_MM
        return self.mend[0] * distance_mm, self.mend[1] * distance_mm


def fewer_than(count: int, findings: Iterable[Finding]) -> Finding:
    """Fewer than `count` of the findings hold. It rests on the one that would make up the number."""
    ranked = sorted(findings, key=lambda one: (one.belief, one.margin_mm or 0), reverse=True)
    return ~ranked[count - 1] if 0 < count <= len(ranked) else Finding.known(count > 0)
