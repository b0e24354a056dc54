"""Where the ball is placed when something ends the play."""

from dataclasses import replace

import numpy as np

from adjudicator.action.carry import Carry, Extent
from adjudicator.action.event import Event, Spot
from adjudicator.doubt import Belief, tracking_doubt
from adjudicator.ruling import Kind

SURE_SPOT_YD = 0.5


def spotted(carry: Carry, event: Event, part: Extent, index: int, can_be_safety: bool = False) -> Event:
    """The event as an ending, with the ball where a part of the carrier's base is in a frame."""
    ending = replace(
        event,
        ends_play=True,
        spot=Spot(carry.yard_of(part.mm[index]), float(part.errors_mm[index] / carry.yard_mm)),
        contact_spot_yd=carry.yard_of(carry.tip.mm[event.moment.index]),
    )
    return or_safety(carry, ending, index) if can_be_safety else ending


def spotted_at_contact(carry: Carry, event: Event, part: Extent) -> Event:
    """They met at some time since the frame before, so the spot is no surer than his step."""
    index = event.moment.index
    steps_mm = np.abs(np.diff(part.mm, prepend=part.mm[0])) * (part.errors_mm > 0)
    blurred = replace(part, errors_mm=np.hypot(part.errors_mm, steps_mm / 2))
    return spotted(carry, event, blurred, index, can_be_safety=True)


def spotted_on_reaching(carry: Carry, event: Event, edge: Extent, line_mm: float) -> Event:
    """The ball goes to where his tip was as this edge reached the line, which is between two frames."""
    moment, tip = event.moment, carry.tip
    around = slice(max(moment.earliest - 1, 0), moment.latest + 1)
    # Along a sideline at a shallow angle, a small doubt across the field is a long one down it.
    soonest_mm, place_mm, latest_mm = (
        _when_reached(edge.mm[around] + doubt * edge.errors_mm[around], line_mm, tip.mm[around]) for doubt in (1, 0, -1)
    )
    error_mm = max(abs(soonest_mm - place_mm), abs(latest_mm - place_mm), tip.errors_mm[moment.index])
    spot = Spot(carry.yard_of(place_mm), float(error_mm / carry.yard_mm))
    ending = or_safety(carry, replace(spotted(carry, event, tip, moment.index), spot=spot), moment.index)
    return with_doubtful_spot(ending, "he was at the line for some way" if spot.error_yd > SURE_SPOT_YD else None)


def _when_reached(edges_mm: np.ndarray, line_mm: float, places_mm: np.ndarray) -> float:
    """The place at which the edge first reached the line, or else came nearest to it."""
    first = int(np.argmax(np.minimum(edges_mm, line_mm)))
    step = slice(max(first - 1, 0), first + 1)
    return float(np.interp(line_mm, edges_mm[step], places_mm[step]))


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
