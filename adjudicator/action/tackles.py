"""What a defender's touch does to the carrier: a tackle, a sack, or nothing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from adjudicator.action.carry import Carry, Manner, first_fall
from adjudicator.action.event import Event, at
from adjudicator.action.falls import fall_follows
from adjudicator.action.spots import final_spot, spotted_at_contact, with_doubtful_spot
from adjudicator.contact.pair import Pair
from adjudicator.doubt import (
    HARDLY_SEEN_MM,
    MOMENT_S,
    Belief,
    Beliefs,
    Moment,
    certainly,
    contrary,
    moments,
    tracking_doubt,
)
from adjudicator.ruling import Kind, Side
from adjudicator.snapshot import Doubt
from adjudicator.timeline import Track

_TACKLING_SIDES = {"any": tuple(Side), "not_back": (Side.FRONT, Side.LEFT, Side.RIGHT), "front": (Side.FRONT,)}
_PART_NAMES = {Side.FRONT: "front", Side.LEFT: "left side", Side.RIGHT: "right side", Side.BACK: "back"}


def tackles(carry: Carry) -> Iterator[Event]:
    """A defender's base touches the carrier's with a part that counts, and he stays on his feet."""
    in_the_open = np.minimum(_in_play(carry), contrary(carry.in_pocket))
    for pair in carry.foes:
        touching = np.minimum(pair.touching, in_the_open)
        if not touching.any():
            continue
        counts = _counts(carry, pair)
        for touch in moments(touching):
            yield from _harmless_touch(carry, pair, touch, touching, counts)
        for moment in moments(np.minimum(touching, counts)):
            yield from _tackle(carry, pair, moment)


def sacks(carry: Carry) -> Iterator[Event]:
    """Any part of a defender's base touches a QB who has the ball behind the line."""
    if not carry.in_pocket.any():
        return
    for pair in carry.foes:
        for moment in moments(np.minimum.reduce([pair.touching, carry.in_pocket, carry.has_ball])):
            index, lying = moment.index, carry.carrier.fallen[moment.index]
            sack = _contact(carry, pair, Kind.SACK, moment, tuple(Side), "is sacked")
            knocked_over = fall_follows(carry, carry.fall, index).belief > Belief.NO
            sack = replace(sack, lasts_until=carry.last + 1 if knocked_over else None)
            sack = spotted_at_contact(carry, sack, carry.tip if lying else carry.nose)
            doubt = None if lying else tracking_doubt(carry.carrier.views[index], carry.name, [Doubt.FRONT])
            yield with_doubtful_spot(sack, doubt)


def _in_play(carry: Carry) -> Beliefs:
    """He has the ball and has not gone down with it."""
    fall = len(carry.run) if carry.fall is None or carry.in_pocket[carry.fall] else carry.fall
    return np.minimum(carry.has_ball, certainly(np.arange(len(carry.run)) < fall))


def _sides_that_tackle(carry: Carry) -> tuple[Side, ...]:
    return _TACKLING_SIDES[carry.rules.after_catch if carry.manner is Manner.CATCH else carry.rules.on_runs]


def _counts(carry: Carry, pair: Pair) -> Beliefs:
    sides = _sides_that_tackle(carry)
    counts = pair.nearest_is(sides)
    if Side.BACK in sides and pair.second.fallen.any():
        counts = np.where(pair.second.fallen, pair.nearest_is(_TACKLING_SIDES["not_back"]), counts)
    if carry.rules.front_only_yd and carry.manner in (Manner.QUARTERBACK, Manner.RUN):
        clear_of_the_line = carry.tip.past(carry.line_mm + carry.rules.front_only_yd * carry.yard_mm)
        counts = np.minimum(counts, np.maximum(clear_of_the_line, pair.nearest_is([Side.FRONT])))
    if len(sides) < len(Side):
        counts = np.where(pair.second.doubted(Doubt.FRONT), np.clip(counts, Belief.POSSIBLE, Belief.LIKELY), counts)
    return counts


def _tackle(carry: Carry, pair: Pair, moment: Moment) -> Iterator[Event]:
    index, tackler = moment.index, pair.second
    name, fall = carry.names[tackler.id], first_fall(tackler, max(index - 1, 0))
    tackle = _contact(carry, pair, Kind.TACKLE, moment, _sides_that_tackle(carry), "is tackled")
    if carry.rules.fallen_tackler_counts or tackler.fallen[max(index - 1, 0)]:
        yield _placed(carry, tackle)
        return
    fell = fall_follows(carry, fall, index)
    if fell.belief > Belief.NO:
        claim = f"{name} falls from his hit on {carry.name}, and makes no tackle"
        yield replace(tackle, kind=Kind.NO_TACKLE, finding=tackle.finding & fell, claim=claim)
        tackle = tackle.doubting(fell.doubt)
    if fell.belief < Belief.SURE:
        unclear = _may_have_fallen(carry, tackler, index)
        yield _placed(carry, tackle.doubting(f"the camera cannot tell whether {name} fell" if unclear else None))
    elif fall is not None and carry.seconds_between(fall, max(moment.end - 1, fall)) > MOMENT_S:
        # Is it still the hit that felled him, or now a fallen man's tackle? The book does not say.
        lying = _contact(carry, pair, Kind.TACKLE, at(fall), _sides_that_tackle(carry), "is tackled")
        yield _placed(carry, lying.doubting(f"{name} fell from the hit, but his base stayed against the carrier's"))


def _may_have_fallen(carry: Carry, tackler: Track, hit: int) -> bool:
    """A man who goes over is easily lost, so he has to be seen plainly once the time for that has passed."""
    end = int(np.searchsorted(carry.run.times_s, carry.run.times_s[hit] + carry.rules.fall_window_s))
    plainly_seen = tackler.seen & ((tackler.errors_mm <= HARDLY_SEEN_MM) | tackler.fallen)
    return bool(tackler.doubted(Doubt.FALLEN)[hit:end].any() or not plainly_seen[max(end - 1, hit) :].any())


def _placed(carry: Carry, tackle: Event) -> Event:
    """The tackle as an ending, with its spot."""
    if carry.rules.unclear_is_no_tackle and not tackle.is_sure:
        return tackle
    if carry.rules.spot == "contact":
        return spotted_at_contact(carry, tackle, carry.tip)
    lasts_until = carry.last + 1
    if carry.fall is not None and fall_follows(carry, carry.fall, tackle.moment.index).belief is Belief.NO:
        lasts_until = carry.fall - 1  # A fall long after the tackle is no fumble: he was already down.
    return final_spot(carry, replace(tackle, lasts_until=lasts_until), can_be_safety=True)


def _harmless_touch(carry: Carry, pair: Pair, touch: Moment, touching: Beliefs, counts: Beliefs) -> Iterator[Event]:
    """A contact that begins on a part of the base that makes no tackle."""
    harmless = np.minimum(touching, contrary(counts))[touch.index : touch.end]
    until_it_counts = np.argmax(np.append(counts[touch.index : touch.end], Belief.SURE) == Belief.SURE)
    if until_it_counts:
        belief = Belief(int(harmless[:until_it_counts].max()))
        index = touch.index + int(np.argmax(harmless >= min(belief, Belief.LIKELY)))
        event = _contact(carry, pair, Kind.NO_TACKLE, at(index, belief), tuple(Side), "is touched")
        yield replace(event, claim=f"{event.claim}, which makes no tackle")


def _contact(carry: Carry, pair: Pair, kind: Kind, moment: Moment, sides: tuple[Side, ...], verb: str) -> Event:
    index, defender = moment.index, pair.second
    name, side = carry.names[defender.id], pair.side_at(index, sides)
    side = side.mirrored if carry.scene.board.mirrored else side
    finding = pair.finding_at(index, moment.belief)
    if finding.doubt is None and moment.belief is not Belief.SURE:
        on_the_line = Belief.NO < carry.in_pocket[index] < Belief.SURE
        why = "he may have reached the line" if on_the_line else "the touch is at the edge of the part that counts"
        finding = replace(finding, doubt=why)
    that_matter = [Doubt.IDENTITY, Doubt.TEAM, *([Doubt.FRONT] if len(sides) < len(Side) else [])]
    doubt = tracking_doubt(defender.views[index], name, that_matter)
    doubt = doubt or tracking_doubt(carry.carrier.views[index], carry.name, [])
    if defender.team is carry.team:
        doubt = doubt or f"the camera cannot tell which team {name} is on"
    if doubt:
        finding = replace(finding, belief=min(finding.belief, Belief.LIKELY), doubt=doubt)
    claim = f"{carry.name} {verb} by the {_PART_NAMES[side]} of the base of {name}"
    return Event(kind, finding, moment, (carry.carrier.id, defender.id), claim, pair.point_at(index), side)
