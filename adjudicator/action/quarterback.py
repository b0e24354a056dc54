"""What a QB may not do: run into his own line, or block for the runner."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from adjudicator.action.carry import Carry, Manner
from adjudicator.action.event import Event, Spot, at
from adjudicator.doubt import Belief, Beliefs, Finding, certainly, contrary, moments, tracking_doubt
from adjudicator.geometry import HEADING, LENGTH, WIDTH, X, Y, unit_vectors
from adjudicator.ruling import Kind, Side
from adjudicator.snapshot import Doubt
from adjudicator.timeline import Flags, Track
from adjudicator.wording import yards

_LEAD_LENGTHS = 2.5
"""A blocker this many base lengths ahead of the runner, or fewer, is leading him."""


def dead_ball(carry: Carry) -> Iterator[Event]:
    """He runs forward into the back of his own lineman while part of his base is past the line."""
    if carry.manner is not Manner.QUARTERBACK:
        return
    past_the_line = carry.tip.past(carry.line_mm)
    for lineman, running_into in _running_into_linemen(carry, past_the_line):
        pair, name = carry.scene.pair(carry.carrier, lineman), carry.names[lineman.id]
        for moment in moments(running_into):
            index = moment.index
            finding = pair.finding_at(index, moment.belief)
            finding = finding.doubting(tracking_doubt(lineman.views[index], name, [Doubt.FRONT, Doubt.IDENTITY]))
            claim = f"{carry.name} runs into the back of {name} past the line, so the play is dead for no gain"
            players, spot = (carry.carrier.id, lineman.id), Spot(carry.scene.play.los_yd, 0)
            event = Event(Kind.DEAD_BALL, finding, moment, players, claim, pair.point_at(index), Side.BACK)
            yield replace(event, ends_play=True, spot=spot, contact_spot_yd=carry.yard_of(carry.tip.mm[index]))


def qb_sneak(carry: Carry) -> Iterator[Event]:
    """A QB who lined up under center carries the ball into the line, and it is not short yardage."""
    lineup = carry.scene.lineup
    if carry.manner is not Manner.QUARTERBACK or lineup.is_short_yardage or lineup.under_center.belief is Belief.NO:
        return
    into_line = np.minimum(carry.tip.reaches(carry.line_mm), certainly(_between_tackles(carry, carry.carrier)))
    into_line[np.argmax(np.append(carry.in_pocket == Belief.NO, True)) + 1 :] = Belief.NO
    for _, running_into in _running_into_linemen(carry, carry.has_ball):
        into_line = np.maximum(into_line, running_into)
    moment = max(moments(into_line), key=lambda moment: moment.belief, default=None)
    if moment:
        claim = (
            f"{carry.name} carries the ball into the line from under center "
            f"with more than {yards(lineup.rules.short_yardage_yd)} to go"
        )
        finding, point = Finding(moment.belief) & lineup.under_center, carry.tip.point_at(moment.index)
        yield Event(Kind.QB_SNEAK, finding, moment, (carry.carrier.id,), claim, point, flag=True)


def lead_blocking(carry: Carry) -> Iterator[Event]:
    """The QB meets a defender just ahead of the runner, between the tackles. Only flagged."""
    lined_up = carry.scene.lineup.quarterback
    quarterback = carry.run.tracks.get(lined_up.id) if lined_up else None
    if carry.manner is not Manner.RUN or quarterback is None or quarterback is carry.carrier:
        return
    own, runner = quarterback.poses, carry.carrier.poses
    lead_mm = carry.sign * (own[:, X] - runner[:, X])
    leading = (
        (lead_mm > 0) & (lead_mm < _LEAD_LENGTHS * own[:, LENGTH]) & (abs(own[:, Y] - runner[:, Y]) < own[:, WIDTH])
    )
    leading &= _between_tackles(carry, carry.carrier) & _moving_forward(carry, quarterback)
    if not leading.any():
        return
    pairs = [carry.scene.pair(quarterback, defender) for defender in carry.scene.opponents(carry.team)]
    blocks = [(int(np.argmax(met)), pair) for pair in pairs if (met := leading & (pair.touching > Belief.NO)).any()]
    if blocks:
        index, pair = min(blocks, key=lambda block: (block[0], block[1].gaps.mm[block[0]]))
        finding = Finding(Belief.LIKELY, doubt="that is for the referee to judge")
        claim = f"{carry.names[quarterback.id]} is the lead blocker for {carry.name}"
        players = (quarterback.id, pair.second.id)
        yield Event(Kind.LEAD_BLOCKING, finding, at(index), players, claim, pair.point_at(index), flag=True)


def _running_into_linemen(carry: Carry, during: Beliefs) -> Iterator[tuple[Track, Beliefs]]:
    during = np.minimum(during, certainly(_moving_forward(carry, carry.carrier)))
    for lineman in carry.run.tracks.values():
        if during.any() and lineman is not carry.carrier and carry.scene.is_lineman(lineman.id):
            pair = carry.scene.pair(carry.carrier, lineman)
            from_behind = contrary(pair.nearest_is([Side.FRONT, Side.LEFT, Side.RIGHT]))
            to_his_front = np.vecdot(pair.gaps.normals, unit_vectors(carry.carrier.poses[:, HEADING])) > 0.5
            yield lineman, np.minimum.reduce([pair.touching, from_behind, during, certainly(to_his_front)])


def _moving_forward(carry: Carry, track: Track) -> Flags:
    """He is on his feet, points downfield, and has gained ground in the last quarter second."""
    earlier = np.searchsorted(track.times_s, track.times_s - 0.25)
    gained_mm = carry.sign * (track.poses[:, X] - track.poses[earlier, X])
    return (gained_mm > 0.5) & (carry.sign * np.cos(track.poses[:, HEADING]) > 0) & ~track.fallen


def _between_tackles(carry: Carry, track: Track) -> Flags:
    line = carry.scene.lineup.linemen
    if not line:
        return np.zeros(len(carry.run), dtype=bool)
    return (track.poses[:, Y] > line[0].bottom.mm) & (track.poses[:, Y] < line[-1].top.mm)
