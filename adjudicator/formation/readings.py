"""The other ways in which a formation may stand. A fault is only as sure as it is in all of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from adjudicator.doubt import OPEN, SURE, WORTH_RAISING
from adjudicator.formation.check import Check, as_most_are_legal
from adjudicator.formation.lineup import Lineup
from adjudicator.readings import Cause
from adjudicator.ruling import Kind
from adjudicator.snapshot import USUAL_CHANCE, Doubt, Player, Status, Team
from adjudicator.timeline import HARDLY_SEEN_MM

_ONE_MAN_COULD_MEND = {Kind.MEN_ON_LINE, Kind.LINE_SPLIT, Kind.OUT_OF_POSITION, Kind.INELIGIBLE_CARRIER, Kind.STACKING}


@dataclass(frozen=True)
class Other:
    chance: float
    reason: str
    lineup: Lineup | None
    """None with a man who was not seen, and so could stand anywhere."""
    accuses: float = 0.0
    """The weight of a fault that only it has. Those that merely follow from another fault have none."""


Checked = Sequence[tuple[Other, Mapping[object, Check] | None]]
"""Each with its checks, by topic."""


def other_lineups(lineup: Lineup, names: Mapping[int, str], has_a_fault: bool) -> Iterator[Other]:
    """Each differs from what was seen in one thing. It takes less to clear a man than to bring up a fault."""
    least = (1 - SURE) / 30 if has_a_fault else WORTH_RAISING

    def but(player: Player, instead: Player | None) -> Lineup:
        players = tuple(filter(None, (instead if one is player else one for one in lineup.snapshot.players)))
        return Lineup(replace(lineup.snapshot, players=players), lineup.play, lineup.profile, lineup.men.values())

    for man in lineup.men.values():
        player = man.player
        # A passer who leans back is taken the wrong way round more often than he is put down so.
        is_odd = {Doubt.FRONT: man is lineup.quarterback and man.faces() < 0 < player.error_mm, Doubt.TEAM: False}
        is_odd[Doubt.PRESENCE] = player.status is Status.COASTING or player.error_mm > HARDLY_SEEN_MM
        for doubt in is_odd:
            if (chance := max(getattr(player.chances, doubt), USUAL_CHANCE * is_odd[doubt])) > least:
                reason = Cause.of(doubt, player.id, names[player.id]).reason
                yield Other(chance, reason, but(player, _otherwise(player, doubt)), accuses=chance)
    for man in lineup.offense:
        on_line = lineup.is_on_line(man)
        if (chance := min(on_line.chance, 1 - on_line.chance)) > least and has_a_fault and on_line.margin_mm:
            moved = replace(man.player, x_mm=man.player.x_mm - 2 * lineup.sign * on_line.margin_mm)
            other = but(man.player, moved)
            accuses = (1 - as_most_are_legal(1 - chance)) * (len(other.on_line) == lineup.rules.men_on_line)
            yield Other(chance, f"it is not clear whether {names[man.id]} is on the line", other, accuses)
    for man in (
        man for man in lineup.middle_men if man is not lineup.center and has_a_fault and lineup.play.center is None
    ):
        reason = f"with {len(lineup.on_line)} men on the line it is not clear who the center is"
        play = replace(lineup.play, center=man.id)
        yield Other(OPEN, reason, Lineup(lineup.snapshot, play, lineup.profile, lineup.men.values()))
    phantoms = [man.player.chances.presence for man in lineup.offense if man.player.chances.presence > least]
    if (missing := lineup.rules.players - len(lineup.offense) + sum(phantoms)) > 0:
        yield Other(OPEN * min(missing, 1), "not all of the offense was seen", None)


def only_in_others(checks: Sequence[Check], others: Checked) -> Iterator[Check]:
    """Faults that are not even checked for as the men were seen, as when print stands in for a lineman."""
    topics = {check.topic for check in checks}
    for other, theirs in others:
        for topic, check in theirs.items() if theirs else ():
            if topic not in topics and other.accuses * check.fault.chance >= WORTH_RAISING:
                topics.add(topic)
                yield replace(check, fault=replace(check.fault, chance=0.0))


def over_all_readings(check: Check, others: Checked) -> Check:
    """The doubt that makes the most difference becomes its reason."""
    fault = check.fault
    kept, made, most = 1.0, 0.0, min(fault.chance, 1 - fault.chance)
    for other, checks in others:
        theirs = fault.chance * (check.kind not in _ONE_MAN_COULD_MEND)
        if checks is not None:
            theirs = checks[check.topic].fault.chance if check.topic in checks else 0
        change = other.chance * (theirs - fault.chance)
        kept *= 1 + min(change, 0) / max(fault.chance, 1 - SURE)
        made = max(made, other.accuses * (theirs - fault.chance))
        if abs(change) > most:
            most, fault = abs(change), replace(fault, doubt=other.reason)
    # A fault that was seen is always brought up, however much else is in doubt.
    chance = max(fault.chance * kept + made * (not fault.likely), WORTH_RAISING * fault.likely)
    return replace(check, fault=replace(fault, chance=chance))


def _otherwise(player: Player, doubt: Doubt) -> Player | None:
    if doubt is Doubt.TEAM:
        return replace(player, team=Team.DEFENSE if player.team is Team.OFFENSE else Team.OFFENSE)
    half = len(player.reach_mm) // 2
    reaches = {
        name: getattr(player, name)[half:] + getattr(player, name)[:half] for name in ("reach_mm", "reach_error_mm")
    }
    return replace(player, heading_deg=player.heading_deg + 180, **reaches) if doubt is Doubt.FRONT else None
