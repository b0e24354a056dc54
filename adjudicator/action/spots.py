"""Where the ball is placed when something ends the play."""

from dataclasses import replace

from adjudicator.action.carry import Carry, Extent
from adjudicator.action.event import Event, Spot
from adjudicator.doubt import Belief, tracking_doubt
from adjudicator.ruling import Kind


def spotted(carry: Carry, event: Event, part: Extent, index: int, can_be_safety: bool = False) -> Event:
    """The event as an ending, with the ball where a part of the carrier's base is in a frame."""
    ending = replace(
        event,
        ends_play=True,
        spot=Spot(carry.yard_of(part.mm[index]), float(part.errors_mm[index] / carry.yard_mm)),
        contact_spot_yd=carry.yard_of(carry.tip.mm[event.moment.index]),
    )
    return or_safety(carry, ending, index) if can_be_safety else ending


def final_spot(carry: Carry, event: Event, can_be_safety: bool = False) -> Event:
    """The ball goes to the carrier's tip as the board stops."""
    ending = spotted(carry, event, carry.tip, carry.last, can_be_safety)
    doubt = tracking_doubt(carry.carrier.views[carry.last], carry.name, [], "when the board stopped")
    return with_doubtful_spot(ending, doubt if carry.run.finished else None)


def with_doubtful_spot(ending: Event, doubt: str | None) -> Event:
    """The ruling stands, but the result is too close to call."""
    if doubt is None:
        return ending
    return replace(ending, leads_to=(ending.leads_to or ending).doubting(f"the spot is in doubt, as {doubt}"))


def or_safety(carry: Carry, ending: Event, index: int) -> Event:
    """It is a safety if his whole base is behind his own goal line in this frame."""
    belief = Belief(int(carry.tip.reaches(carry.own_goal_line_mm)[index]))
    behind = ~carry.tip.finding_at(index, carry.own_goal_line_mm, belief)
    if behind.belief is Belief.NO:
        return ending
    finding = ending.finding if behind.belief is Belief.SURE else behind
    claim = f"{ending.claim} in his own end zone, for a safety"
    return replace(ending, leads_to=replace(ending, kind=Kind.SAFETY, finding=finding, claim=claim))
