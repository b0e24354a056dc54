"""What becomes of a carrier who falls."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from adjudicator.action.carry import Carry
from adjudicator.action.event import Event, Spot, at
from adjudicator.action.spots import final_spot, spotted
from adjudicator.doubt import Belief, Finding, above_zero, certainly, moments, tracking_doubt
from adjudicator.geometry import HEADING, unit_vectors
from adjudicator.ruling import Kind
from adjudicator.snapshot import Doubt

_FALL_TIMING_S = 0.05
"""How far off the camera's first fallen frame may be."""


def fall_follows(carry: Carry, fall: int | None, hit: int) -> Finding:
    """A fall comes soon enough after a hit to be its doing."""
    if fall is None or fall < hit:
        return Finding.known(False)
    error_s = 0 if carry.carrier.is_exact else _FALL_TIMING_S
    too_late = above_zero(carry.seconds_between(hit, fall) - carry.rules.fall_window_s, error_s)
    return ~Finding(Belief(int(too_late)), doubt="the fall comes at the very end of the time that ties it to the hit")


def carrier_falls(carry: Carry) -> Iterator[Event]:
    """From a hit it is a fumble. With none he is down, unless he is a QB behind the line, who may still throw."""
    index, carrier = carry.fall, carry.carrier
    if index is None:
        for moment in moments(np.minimum(certainly(carrier.doubted(Doubt.FALLEN)), carry.has_ball)):
            finding = Finding(Belief.POSSIBLE, doubt=f"the camera cannot tell whether {carry.name} is standing")
            yield final_spot(carry, Event(Kind.DOWN, finding, moment, (carrier.id,), f"{carry.name} falls"))
        return
    hit, hitter = _hit_before(carry, index)
    if hit.likely or (hit.belief > Belief.NO and carry.in_pocket[index - 1]):
        claim = f"{carry.name} is knocked over by {carry.names[hitter[0]]}, and fumbles"
        event = Event(Kind.FUMBLE, hit, at(index), (carrier.id, *hitter), claim)
    elif carry.in_pocket[index - 1] < Belief.SURE:
        event = Event(Kind.DOWN, ~hit, at(index), (carrier.id,), f"{carry.name} falls with nobody touching him")
        event = event.doubting("he may have been behind the line" if carry.in_pocket[index - 1] else None)
        event = event.doubting(_unseen_hitter(carry, index))
    else:
        return
    event = event.doubting(tracking_doubt(carrier.views[carry.last], carry.name, [Doubt.FALLEN]))
    yield _unless_he_scored(carry, final_spot(carry, replace(event, point=carry.tip.point_at(index))))


def fallen_quarterback_touched(carry: Carry) -> Iterator[Event]:
    """A defender's base at the figure of a fallen QB is a sack too, but a lying figure's outline is only rough."""
    if carry.fall is None or not carry.in_pocket[carry.last]:
        return
    views = carry.carrier.views
    frames = [index for index in range(carry.fall, len(views)) if (view := views[index]) and view.reach_mm]
    if not frames:
        return
    reaches_mm = np.array([views[index].reach_mm for index in frames])  # type: ignore[union-attr]
    poses = carry.carrier.poses[frames]
    bearings = unit_vectors(poses[:, HEADING, None] + np.linspace(0, 2 * np.pi, reaches_mm.shape[1], endpoint=False))
    for defender in carry.scene.opponents(carry.team):
        offsets = defender.outlines[frames] - poses[:, None, :2]
        clear_mm = ((bearings @ offsets.swapaxes(1, 2)).min(axis=2) - reaches_mm).max(axis=1)
        if (clear_mm <= 0).any():
            index = frames[int(np.argmax(clear_mm <= 0))]
            finding = Finding(Belief.LIKELY, doubt="the camera sees where a fallen figure lies only roughly")
            claim = f"{carry.name} is sacked by {carry.names[defender.id]} touching his fallen figure"
            sack = Event(Kind.SACK, finding, at(index), (carry.carrier.id, defender.id), claim)
            yield spotted(carry, sack, carry.tip, index)


def _hit_before(carry: Carry, fall: int) -> tuple[Finding, tuple[int, ...]]:
    """The surest touch by anyone in the half second before a fall."""
    best: tuple[Finding, tuple[int, ...]] = Finding.known(False), ()
    for other in carry.run.tracks.values():
        if other is carry.carrier:
            continue
        pair = carry.scene.pair(carry.carrier, other)
        for moment in moments(pair.touching[: fall + 1]):
            hit = pair.finding_at(moment.index, moment.belief) & fall_follows(carry, fall, moment.end - 1)
            if hit.belief > best[0].belief:
                best = hit, (other.id,)
    return best


def _unseen_hitter(carry: Carry, fall: int) -> str | None:
    """Men seldom fall by themselves, so it takes every opponent in sight to say that none hit him."""
    in_sight = sum(
        one.seen[fall] and not one.doubted(Doubt.PRESENCE)[fall] for one in carry.scene.opponents(carry.team)
    )
    if carry.carrier.is_exact or in_sight >= carry.scene.profile.formation.players:
        return None
    return "an opponent who was not seen may have hit him"


def _unless_he_scored(carry: Carry, fall: Event) -> Event:
    belief = Belief(int(carry.tip.reaches(carry.goal_line_mm)[carry.last]))
    if belief is Belief.NO:
        return fall
    across = carry.tip.finding_at(carry.last, carry.goal_line_mm, belief)
    claim = f"{carry.name} falls across the goal line for a touchdown"
    spot = Spot(carry.yard_of(carry.goal_line_mm), 0)
    return replace(fall, kind=Kind.TOUCHDOWN, finding=across, players=fall.players[:1], claim=claim, spot=spot)
