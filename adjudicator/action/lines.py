"""The carrier and the lines on the field."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from adjudicator.action.carry import Carry, Extent, Manner
from adjudicator.action.event import Event, Spot
from adjudicator.action.spots import or_safety, spotted, spotted_on_reaching
from adjudicator.doubt import Belief, Beliefs, moments, tracking_doubt
from adjudicator.ruling import Kind
from adjudicator.wording import yards


def los_crossing(carry: Carry) -> Iterator[Event]:
    """The first moment that the carrier's tip passes the line of scrimmage."""
    past = carry.tip.past(carry.line_mm)
    if carry.manner is Manner.RETURN or past[carry.start] == Belief.SURE:
        return
    claim = f"{carry.name} crosses the line of scrimmage"
    crossings = list(_reaching(carry, Kind.LOS_CROSSING, carry.tip, carry.line_mm, past, claim))
    if crossings:
        crossing = next((event for event in crossings if event.finding.likely), crossings[0])
        lingered = not crossing.moment.is_sharp(carry.run.times_s)
        yield crossing.doubting("he lingers on it, so the camera cannot tell when" if lingered else None)


def touchdown(carry: Carry) -> Iterator[Event]:
    """Any part of his base reaches the goal line."""
    line_mm, claim = carry.goal_line_mm, f"{carry.name} reaches the goal line for a touchdown"
    for event in _reaching(carry, Kind.TOUCHDOWN, carry.tip, line_mm, carry.tip.reaches(line_mm), claim):
        yield replace(spotted(carry, event, carry.tip, event.moment.index), spot=Spot(carry.yard_of(line_mm), 0))


def out_of_bounds(carry: Carry) -> Iterator[Event]:
    """Any part of his base touches the boundary."""
    board, top = carry.scene.board, carry.extent((0, 1))
    boundaries = [
        (carry.extent((0, -1)), 0.0),
        (replace(top, errors_mm=np.hypot(top.errors_mm, carry.scene.play.width_error_mm)), board.width_mm),
        (carry.extent((-carry.sign, 0)), board.end_zone_mm - carry.own_goal_line_mm),
    ]
    for edge, line_mm in boundaries:
        claim = f"{carry.name} goes out of bounds"
        for event in _reaching(carry, Kind.OUT_OF_BOUNDS, edge, line_mm, edge.reaches(line_mm), claim):
            yield spotted_on_reaching(carry, event, edge, line_mm)


def deep_sack(carry: Carry) -> Iterator[Event]:
    """A QB whose whole base drops more than twenty yards behind the line is sacked there."""
    if carry.manner is not Manner.QUARTERBACK:
        return
    limit_mm = carry.line_mm - carry.rules.sack_depth_yd * carry.yard_mm
    retreat = replace(carry.tip, mm=-carry.tip.mm)
    claim = f"{carry.name} is sacked by dropping back more than {yards(carry.rules.sack_depth_yd)}"
    for event in _reaching(carry, Kind.SACK, retreat, -limit_mm, retreat.past(-limit_mm), claim):
        ending = replace(spotted(carry, event, carry.tip, event.moment.index), spot=Spot(carry.yard_of(limit_mm), 0))
        yield or_safety(carry, ending, event.moment.index) if limit_mm <= carry.own_goal_line_mm else ending


def _reaching(carry: Carry, kind: Kind, part: Extent, line_mm: float, beliefs: Beliefs, claim: str) -> Iterator[Event]:
    for moment in moments(np.minimum(beliefs, carry.has_ball)):
        # The margin is taken where it first became clear, or where it came nearest to that.
        clearest = moment.earliest + int(np.argmax(part.mm[moment.earliest : moment.latest + 1]))
        finding = part.finding_at(clearest, line_mm, moment.belief)
        finding = finding.doubting(tracking_doubt(carry.carrier.views[moment.latest], carry.name, []))
        yield Event(kind, finding, moment, (carry.carrier.id,), claim, part.point_at(moment.index))
