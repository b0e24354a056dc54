"""Which formation rules hold for which call."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from adjudicator.formation import kicks, scrimmage
from adjudicator.formation.check import Check
from adjudicator.formation.footing import line_mismatch
from adjudicator.formation.lineup import Lineup
from adjudicator.formation.readings import only_in_others, other_lineups, over_all_readings
from adjudicator.formation.stacking import stacking
from adjudicator.play import Call
from adjudicator.ruling import Ruling

Rule = Callable[[Lineup], Iterator[Check]]

_ALWAYS: list[Rule] = [scrimmage.player_count, scrimmage.over_line]
_AT_THE_LINE: list[Rule] = [*_ALWAYS, scrimmage.offside, scrimmage.men_on_line, scrimmage.too_deep]
_FROM_SCRIMMAGE: list[Rule] = [
    *_AT_THE_LINE,
    scrimmage.line_spacing,
    scrimmage.out_of_position,
    stacking,
    scrimmage.ineligible_carrier,
]
_RULES: dict[Call, list[Rule]] = {
    Call.RB: _FROM_SCRIMMAGE,
    Call.QB: _FROM_SCRIMMAGE,
    Call.KICKOFF: [*_ALWAYS, kicks.receivers_behind_their_line, kicks.returner_in_place],
    Call.ONSIDE: [*_ALWAYS, kicks.receivers_behind_their_line],
    Call.PUNT: [*_AT_THE_LINE, kicks.punt_rush, kicks.returner_in_place],
}
_HEADINGS = {Call.KICKOFF: "Kickoff setup", Call.ONSIDE: "Onside kick setup", Call.PUNT: "Punt setup with return"}


def formation_rulings(lineup: Lineup, names: Mapping[int, str]) -> list[Ruling]:
    """Every check, those that pass too. Against a line that does not fit the formation, only that is said."""
    if mismatch := line_mismatch(lineup):
        return [mismatch]
    checks, heading = _checks(lineup), _HEADINGS.get(lineup.play.call)
    lineups = other_lineups(lineup, names, has_a_fault=any(check.fault.is_worth_raising for check in checks))
    others = [(other, {one.topic: one for one in _checks(other.lineup)} if other.lineup else None) for other in lineups]
    checks = [over_all_readings(check, others) for check in (*checks, *only_in_others(checks, others))]
    return [replace(check, rule=heading or check.rule).ruling(lineup, names) for check in checks]


def _checks(lineup: Lineup) -> list[Check]:
    return [check for rule in _RULES[lineup.play.call] for check in rule(lineup)]
