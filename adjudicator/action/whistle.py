"""From what happened in each reading to one result, and to the rulings that led up to it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adjudicator.action.carry import Scene
from adjudicator.action.event import Event
from adjudicator.contact.pair import Contact
from adjudicator.doubt import SURE, WORTH_RAISING
from adjudicator.geometry import Floats
from adjudicator.questions import question_of
from adjudicator.readings import Indices
from adjudicator.ruling import Ending, Kind, Result, Ruling, Side, Verdict
from adjudicator.snapshot import Team
from adjudicator.timeline import Flags
from adjudicator.wording import RULE_OF, capital, halves_by_role, in_percent, place, rule_on, why_of

SAME_SPOT_YD = 0.5
SAME_MOMENT_FRAMES = 4
_SIDE_NAMED = 0.93
"""Less than sure: readings differ on the side mostly at a corner, where both sides touch."""
_MOST_ENDINGS = 4
_UNSPOKEN_SPOTS = (Kind.TOUCHDOWN, Kind.SAFETY, Kind.INCOMPLETE, Kind.ILLEGAL_TOUCH)
_CONTACTS = (Kind.TACKLE, Kind.SACK)
_PARTS = {Side.FRONT: "front", Side.LEFT: "left side", Side.RIGHT: "right side", Side.BACK: "back"}


@dataclass(frozen=True)
class Ended:
    """The readings in which one event ended the play."""

    event: Event
    readings: Flags
    scene: Scene
    team: Team
    gain_from: tuple[float, int]
    """The yard, and the direction."""

    @property
    def by(self) -> int | None:
        """A team-mate who knocks him over is nobody's tackler."""
        others = self.event.players[1:]
        is_mate = others and self.event.kind not in _CONTACTS and self.scene.run.tracks[others[0]].team is self.team
        return others[0] if others and not is_mate else None

    @property
    def consequence(self) -> tuple[object, ...]:
        """What the game needs, with the spot. The contract leaves only a tackle's defender open."""
        event = self.event
        return event.kind, event.players[:1], self.team, None if event.kind is Kind.TACKLE else self.by


@dataclass(frozen=True)
class _Group:
    """Readings that agree."""

    likeliest: Ended
    readings: Flags
    spot_yd: float | None
    spot_error_yd: float | None

    @property
    def own(self) -> Flags:
        return self.likeliest.readings & self.readings

    @property
    def index(self) -> int:
        return self.likeliest.event.index_to_show(self.own)


def rulings_of(events: Sequence[Event], scene: Scene, live: Flags, ended: tuple[Indices, Indices]) -> Iterator[Ruling]:
    """What happened before the play was over. `ended` is the frame of its ending, and that to which it went on."""
    for event in events:
        is_crossing = event.kind is Kind.LOS_CROSSING
        holds = live & event.happens & (event.at <= ended[is_crossing])
        if holds.sum() <= live.sum() * (WORTH_RAISING if event.flag else 1 - SURE):
            continue
        agrees = _at_one_moment(event, holds) if is_crossing else holds
        finding, point = event.shown(holds, agrees.sum() / live.sum())
        if cause := scene.readings.cause_of(agrees, live):
            finding = replace(finding, doubt=cause.reason)
        side = _side(event, holds, scene, agreeing=0)
        frame = scene.run.frame(event.index_to_show(holds))
        evidence = {"point_mm": point, "side": side, "flag": event.flag}
        yield rule_on(event.kind, finding, event.players, frame, _claim(event, side), **evidence)


def result_of(endings: Sequence[Ended], unknown: Flags) -> Result:
    """The likeliest. In the `unknown` readings the play may have ended in any way."""
    lead, *others = _groups(endings)
    ended, event, scene = lead.likeliest, lead.likeliest.event, lead.likeliest.scene
    agrees, named = lead.readings & ~unknown, _at_one_moment(event, lead.own)
    agrees = agrees & named if event.kind is Kind.SACK else agrees
    chance, cause = float(agrees.mean()), scene.readings.cause_of(agrees, scene.readings.all)
    is_sure = chance >= SURE
    # When the likeliest is that nothing happened, what may have is the thing to look at.
    shown = others[0] if others and not is_sure and event.kind is Kind.NO_CALL else lead
    finding, point = shown.likeliest.event.shown(shown.own, chance)
    finding = replace(finding, doubt=cause.reason if cause else None, proof=finding.proof if shown is lead else None)
    is_named = event.kind is not Kind.TACKLE or named.sum() >= lead.readings.sum() * (SURE if is_sure else 0.5)
    side = _side(event, lead.own, scene, _SIDE_NAMED if is_sure else 0) if is_named else None
    claim = _claim(event, side) if is_named else f"{scene.names[event.players[0]]} is tackled"
    frame = shown.likeliest.scene.run.frame(shown.index)
    return Result(
        kind=event.kind,
        verdict=Verdict.YES if is_sure else Verdict.TOO_CLOSE,
        frame=frame,
        rule=RULE_OF[event.kind],
        text=_text(lead, claim, chance, None if is_sure else finding.doubt or "the camera cannot tell"),
        carrier=next(iter(event.players), None),
        by=ended.by if is_named else None,
        side=side if ended.by is not None else None,
        spot_yd=lead.spot_yd,
        spot_error_yd=lead.spot_error_yd,
        gain_yd=None if lead.spot_yd is None else ended.gain_from[1] * (lead.spot_yd - ended.gain_from[0]),
        contact_spot_yd=None if event.tips_yd is None else float(event.tips_yd[lead.index]),
        point_mm=point,
        margin_mm=finding.margin_mm,
        error_mm=finding.error_mm,
        reason=None if is_sure else finding.doubt or "the camera cannot tell",
        team=ended.team,
        turnover=ended.team is not scene.lineup.team,
        final=scene.run.finished,
        why=why_of(finding) if is_sure else finding.doubt and f"{capital(finding.doubt)}.",
        deflection=finding.deflection,
        endings=() if is_sure else _endings([lead, *others]),
        chance=chance,
        question=question_of(cause, scene.run, frame) if cause and not is_sure else None,
    )


def no_result(frame: int, text: str, is_clear: bool) -> Result:
    """For a play that could not be followed, or that has not begun."""
    verdict, reason = (Verdict.YES, None) if is_clear else (Verdict.TOO_CLOSE, text)
    return Result(Kind.NO_CALL, verdict, frame, RULE_OF[Kind.NO_CALL], text, reason=reason, chance=float(is_clear))


def _groups(endings: Sequence[Ended]) -> list[_Group]:
    """The likeliest first. Each event is offered once, at its own likeliest spot."""
    groups, left = list[_Group](), [one for one in endings if one.readings.any()]
    while left and len(groups) < _MOST_ENDINGS:
        alike = {one.consequence: [other for other in left if other.consequence == one.consequence] for one in left}
        # What happened comes before where: a likely tackle at an unsure spot outranks an unlikely miss.
        group = _agreeing(max(alike.values(), key=lambda same: sum(one.readings.sum() for one in same)))
        if groups and group.readings.mean() < (1 - SURE) / 2:
            break
        groups.append(group)
        left = [one for one in left if not (one.readings & group.readings).any()]
    return groups


def _agreeing(alike: list[Ended]) -> _Group:
    """The most of these readings that one spot does for."""
    readings, spot_yd, error_yd = np.any([one.readings for one in alike], axis=0), None, None
    if alike[0].event.spot_yd is not None:
        spots_yd: Floats = np.select([one.readings for one in alike], [one.event.spot_yd for one in alike], np.nan)  # type: ignore[misc]
        rising = np.sort(spots_yd[readings])
        ends = rising.searchsorted(rising + 2 * SAME_SPOT_YD, "right")
        start = int(np.argmax(ends - np.arange(len(rising))))
        spot_yd = float(np.median(rising[start : ends[start]]))
        error_yd = float(np.quantile(abs(rising - spot_yd), 0.95))
        readings = abs(spots_yd - spot_yd) <= SAME_SPOT_YD
    return _Group(max(alike, key=lambda one: (one.readings & readings).sum()), readings, spot_yd, error_yd)


def _endings(groups: list[_Group]) -> tuple[Ending, ...]:
    """A league may have playing on come first, likelier or not."""
    scene, endings = groups[0].likeliest.scene, []
    has_contact = any(one.likeliest.event.kind in _CONTACTS for one in groups)
    for group in groups:
        ended, kind = group.likeliest, group.likeliest.event.kind
        label = capital(kind.replace("_", " ")) + (
            f" by {scene.names[ended.by]}" if ended.by is not None and kind in _CONTACTS else ""
        )
        label = label if kind is not Kind.NO_CALL else "No tackle, play on" if has_contact else "Play on"
        turnover, frame = ended.team is not scene.lineup.team, ended.scene.run.frame(group.index)
        endings.append(Ending(label, kind, frame, ended.by, group.spot_yd, turnover, float(group.readings.mean())))
    if scene.profile.tackling.close_call == "play_on":
        endings.sort(key=lambda one: (one.kind is not Kind.NO_CALL, one.kind in _CONTACTS))
    return tuple(endings)


def _text(lead: _Group, claim: str, chance: float, reason: str | None) -> str:
    scene, text = lead.likeliest.scene, f"{capital(claim)}."
    if reason:
        text = f"Too close to call: {reason}. Most likely {claim} ({in_percent(chance)})."
    if lead.spot_yd is not None and lead.likeliest.event.kind not in _UNSPOKEN_SPOTS:
        halves = halves_by_role(scene.lineup.sign, scene.play.call.is_kick)
        text += f" The ball {'would be' if reason else 'is'} {place(lead.spot_yd, halves)}."
    return text


def _at_one_moment(event: Event, readings: Flags) -> Flags:
    return readings & (abs(event.at - event.index_in(readings)) <= SAME_MOMENT_FRAMES)


def _side(event: Event, readings: Flags, scene: Scene, agreeing: float) -> Side | None:
    """The likeliest, if that share of the readings has it. In a mirror, left and right are the table's."""
    if not (event.sides and isinstance(event.evidence, Contact)):
        return None
    ((side, count),) = Counter(event.evidence.sides_at(event.at, event.sides, readings)).most_common(1)
    if count < agreeing * readings.sum() or (scene.board.mirrored is None and side.mirrored is not side):
        return None
    return side.mirrored if scene.board.mirrored else side


def _claim(event: Event, side: Side | None) -> str:
    return event.claim.replace("{part}", f"{_PARTS[side]} of the " if side else "")
