"""Things that happen during a run, and which of them ends the play."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from adjudicator.doubt import MOMENT_S, Belief, Finding, Moment
from adjudicator.ruling import Kind, Point, Ruling, Side
from adjudicator.timeline import Run
from adjudicator.wording import rule_on


@dataclass(frozen=True)
class Spot:
    yd: float
    error_yd: float


@dataclass(frozen=True)
class Event:
    kind: Kind
    finding: Finding
    moment: Moment
    players: tuple[int, ...]
    """The man with the ball first."""
    claim: str
    point: Point | None = None
    side: Side | None = None
    flag: bool = False
    ends_play: bool = False
    spot: Spot | None = None
    contact_spot_yd: float | None = None
    lasts_until: int | None = None
    """The play goes on to this frame all the same: a man who is tackled can still be carried over the goal line."""
    leads_to: "Event | None" = None
    """The result that it amounts to, where that is of another kind: a sack can be a safety."""
    candidates: "tuple[Event, ...]" = ()
    """Of the event that `deciding` chose: each that may have ended the play, in order. Only the last is final."""

    def ruling(self, run: Run) -> Ruling:
        frame = run.frame(self.moment.index)
        evidence = {"point_mm": self.point, "side": self.side, "flag": self.flag}
        return rule_on(self.kind, self.finding, self.players, frame, self.claim, **evidence)

    def doubting(self, doubt: str | None) -> "Event":
        return replace(self, finding=self.finding.doubting(doubt))

    @property
    def is_sure(self) -> bool:
        return self.finding.belief is Belief.SURE

    def rank(self, index: int) -> tuple[int, int]:
        """Its place in time among the endings, had it happened in this frame."""
        return max(index, self.lasts_until or 0), index


def at(index: int, belief: Belief = Belief.SURE) -> Moment:
    return Moment(index, index, index, index + 1, belief)


def deciding(events: Iterable[Event], run: Run) -> Event | None:
    """The first ending that surely happened, in doubt if another may have come before it. Else the likeliest."""
    endings = sorted((event for event in events if event.ends_play), key=_precedence)
    winner = next((event for event in endings if event.is_sure), None)
    if winner is None:
        likeliest = max(endings, key=lambda event: event.finding.belief, default=None)
        return likeliest and replace(likeliest, candidates=_outcomes(endings))
    rivals = [rival for rival in endings if rival is not winner and _could_come_first(rival, winner, run)]
    outcome = replace(winner.leads_to or winner, candidates=_outcomes([*rivals, winner]))
    if rivals:
        doubt, reason = f"it may be that first {rivals[0].claim}", rivals[0].finding.reason
        return outcome.doubting(f"{doubt} ({reason})" if reason else doubt)
    if len(winner.players) > 1 and not winner.moment.is_sharp(run.times_s):
        return outcome.doubting("it did happen, but the camera cannot tell when")
    return outcome


def _outcomes(endings: list[Event]) -> tuple[Event, ...]:
    """A tackle that may be a safety could be either."""
    outcomes = []
    for event in endings:
        result = event.leads_to or event
        if result.kind is not event.kind:
            outcomes.append(result if event.is_sure else replace(result, finding=event.finding))
        if result.kind is event.kind or not result.is_sure:
            outcomes.append(event)
    return tuple(outcomes)


def _precedence(event: Event) -> tuple[tuple[int, int], float]:
    """Of two things in one frame, the one that has gone further came first."""
    return event.rank(event.moment.index), -(event.finding.margin_mm or 0)


def _could_come_first(rival: Event, winner: Event, run: Run) -> bool:
    if (rival.kind, rival.players) == (winner.kind, winner.players):
        return bool(run.times_s[winner.moment.index] - run.times_s[rival.moment.earliest] > MOMENT_S)
    if rival.is_sure and not rival.finding.error_mm:
        return False
    return rival.rank(rival.moment.earliest) <= winner.rank(winner.moment.index)
