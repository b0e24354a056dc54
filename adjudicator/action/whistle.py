"""From the event that ended a play to its result, and to the rulings that led up to it."""

from collections.abc import Iterator

from adjudicator.action.carry import Scene
from adjudicator.action.endings import endings_of
from adjudicator.action.event import Event
from adjudicator.doubt import Belief
from adjudicator.ruling import Kind, Result, Ruling, Verdict
from adjudicator.snapshot import Team
from adjudicator.timeline import Run
from adjudicator.wording import RULE_OF, half_of, place, sentence, why_of

_UNSPOKEN_SPOTS = (Kind.TOUCHDOWN, Kind.SAFETY, Kind.INCOMPLETE, Kind.ILLEGAL_TOUCH)


def rulings_until(ending: Event | None, events: list[Event], run: Run) -> Iterator[Ruling]:
    """What happened before the play was over, each thing once. Nothing after that matters."""
    said = set()
    for event in sorted(events, key=lambda event: event.moment.index):
        topic = (event.kind, event.players, event.finding.verdict, event.side, event.flag and event.claim)
        if topic not in said and event.finding.belief > Belief.NO and _is_in_time(event, ending):
            said.add(topic)
            yield event.ruling(run)
            if ending and ending.kind is Kind.SAFETY and event.leads_to and event.moment == ending.moment:
                yield event.leads_to.ruling(run)


def result_of(ending: Event, scene: Scene, team: Team, gain_from_yd: float, gain_sign: int) -> Result:
    finding, spot, players = ending.finding, ending.spot, ending.players
    text = sentence(finding, ending.claim)
    if spot and ending.kind not in _UNSPOKEN_SPOTS:
        half = half_of(spot.yd, scene.lineup.sign, scene.play.call.is_kick)
        text += f" The ball {'is' if ending.is_sure else 'would be'} {place(spot.yd)}{half}."
    by = players[1] if len(players) > 1 and scene.run.tracks[players[1]].team is not team else None
    return Result(
        kind=ending.kind,
        verdict=finding.verdict,
        frame=scene.run.frame(ending.moment.index),
        rule=RULE_OF[ending.kind],
        text=text,
        carrier=players[0] if players else None,
        by=by,
        side=None if by is None else ending.side,
        spot_yd=spot.yd if spot else None,
        spot_error_yd=spot.error_yd if spot else None,
        gain_yd=gain_sign * (spot.yd - gain_from_yd) if spot else None,
        contact_spot_yd=ending.contact_spot_yd,
        point_mm=ending.point,
        margin_mm=finding.margin_mm,
        error_mm=finding.error_mm,
        reason=finding.reason,
        team=team,
        turnover=team is not scene.lineup.team,
        final=scene.run.finished,
        why=why_of(finding),
        deflection=finding.deflection,
        endings=endings_of(ending, scene, turnover=team is not scene.lineup.team),
    )


def no_result(frame: int, text: str, is_clear: bool) -> Result:
    """For a play that could not be followed, or that has not begun."""
    verdict = Verdict.YES if is_clear else Verdict.TOO_CLOSE
    return Result(Kind.NO_CALL, verdict, frame, RULE_OF[Kind.NO_CALL], text, reason=None if is_clear else text)


def _is_in_time(event: Event, ending: Event | None) -> bool:
    if ending is None:
        return True
    if event.kind is Kind.LOS_CROSSING:
        return event.moment.index <= ending.rank(ending.moment.index)[0]
    return event.moment.earliest <= ending.moment.index
