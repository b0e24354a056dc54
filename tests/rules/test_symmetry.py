"""Mirroring the field, turning it round or renumbering the men changes no ruling."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudicator.judge import judge
from adjudicator.play import Direction
from adjudicator.profile import Profile
from adjudicator.ruling import Side
from vision.simulator.plays import simulate, with_noise

PLAYS = [
    ("side", "offside"),
    ("rear_corner", "stacking"),
    ("sack", "line_split"),
    ("fumble", "men_on_line"),
    ("out_of_bounds", "out_of_position"),
    ("interception", None),
    ("stick_pass", None),
    ("punt", None),
]
OTHER_SIDE = {Side.LEFT: Side.RIGHT, Side.RIGHT: Side.LEFT}


@cache
def judged(kind, fault, noisy):
    simulated = simulate(kind, seed=5, fault=fault)
    snapshots = with_noise(simulated.snapshots()) if noisy else simulated.snapshots()
    return snapshots, simulated.play, judge(snapshots, simulated.play, Profile())


class Mirror:
    def __init__(self, board, ends, sides, numbers):
        self.board, self.ends, self.sides, self.numbers = board, ends, sides, numbers

    def number(self, number):
        return None if number is None else self.numbers[number]

    def yard(self, yard):
        return 100 - yard if self.ends and yard is not None else yard

    def point(self, point):
        if point is None:
            return None
        x_mm, y_mm = point
        return self.board.length_mm - x_mm if self.ends else x_mm, self.board.width_mm - y_mm if self.sides else y_mm

    def player(self, player):
        x_mm, y_mm = self.point((player.x_mm, player.y_mm))
        heading = 180 - player.heading_deg if self.ends else player.heading_deg
        reach = player.reach_mm[:1] + player.reach_mm[:0:-1] if self.ends != self.sides else player.reach_mm
        heading = -heading if self.sides else heading
        return replace(player, id=self.number(player.id), x_mm=x_mm, y_mm=y_mm, heading_deg=heading, reach_mm=reach)

    def snapshot(self, snapshot):
        return replace(snapshot, players=tuple(sorted(map(self.player, snapshot.players), key=lambda one: one.id)))

    def play(self, play):
        stops = [
            replace(
                stop,
                carrier=self.number(stop.carrier),
                interceptor=self.number(stop.interceptor),
                ball_mm=self.point(stop.ball_mm),
            )
            for stop in play.stops
        ]
        direction = next(one for one in Direction if (one is play.direction) != self.ends)
        los_yd, carrier = self.yard(play.los_yd), self.number(play.carrier)
        return replace(play, los_yd=los_yd, direction=direction, carrier=carrier, stops=tuple(stops))

    def gist(self, judgement):
        result = judgement.result
        side = OTHER_SIDE.get(result.side, result.side) if self.ends != self.sides else result.side
        rulings = [
            (one.kind, one.verdict, one.frame, sorted(map(self.number, one.players))) for one in judgement.rulings
        ]
        return sorted(rulings), result.kind, result.verdict, result.frame, self.number(result.by), side


@pytest.mark.parametrize(("kind", "fault"), PLAYS)
@settings(max_examples=6)
@given(st.booleans(), st.booleans(), st.booleans(), st.permutations(range(100, 123)))
def test_no_ruling_depends_on_the_view_or_the_numbers(kind, fault, noisy, ends, sides, numbers):
    snapshots, play, original = judged(kind, fault, noisy)
    mirror = Mirror(play.board, ends, sides, numbers)
    mirrored = judge([mirror.snapshot(one) for one in snapshots], mirror.play(play), Profile())
    assert Mirror(play.board, False, False, range(123)).gist(mirrored) == mirror.gist(original)
    assert mirrored.result.spot_yd == pytest.approx(mirror.yard(original.result.spot_yd))
    assert original.result.kind != "no_call" or original.rulings
