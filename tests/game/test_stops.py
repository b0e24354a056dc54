"""What the camera checks at each stop of the book's procedure."""

import pytest

from adjudicator.judge import check_audible
from adjudicator.play import Call, Outcome, Stop
from adjudicator.profile import Profile
from tests.rules.test_kicks import BLOCKER, KICKER, RECEIVER, RETURNER, kickoff
from tests.rules.test_passing import THROW, after, at_the_stop, pivoted
from tests.support.chalkboard import CORNER, FLANKER, LINEBACKER, RB, SAFETY, Chalkboard, calls, play


def illegally_moved(judgement):
    return {number for _, _, players in calls(judgement, "illegal_pivot") for number in players}


def test_before_a_return_the_fallen_get_up_and_only_free_men_pivot():
    board = kickoff().run(5).put(KICKER, 489, 100).put(BLOCKER, fallen=True).run(5).still()
    for number in (KICKER, KICKER + 1, RECEIVER + 1, BLOCKER, RETURNER):
        pivoted(board, number).put(number, fallen=False)
    assert illegally_moved(board.still().run(10).judge(call=Call.KICKOFF, carrier=RETURNER)) == {KICKER}


@pytest.mark.parametrize(("men", "faults"), [(3, 0), (4, 1)])
def test_three_men_of_a_team_may_pivot_toward_an_onside_kick(men, faults):
    board = kickoff(onside=True).still()
    for number in range(men):
        pivoted(board, number)
    rulings = check_audible(board.snapshots[0], board.still().snapshots[-1], play(call=Call.ONSIDE), Profile())
    assert len(calls(rulings, "illegal_pivot")) == faults


def test_after_an_interception_only_he_and_the_free_men_who_threw_it_pivot():
    board = at_the_stop()
    for number in (SAFETY, LINEBACKER, FLANKER, RB):
        pivoted(board, number)
    assert illegally_moved(after(board.still().run(10), Stop(Outcome.INTERCEPTION, SAFETY))) == {LINEBACKER}


@pytest.mark.parametrize(
    ("stop", "faults"), [(Stop(Outcome.CATCH, FLANKER), set()), (Stop(Outcome.KEEP), {RB}), (THROW, {RB})]
)
def test_a_fallen_man_is_picked_up_only_after_a_catch(stop, faults):
    board = Chalkboard().run(5).put(RB, fallen=True).put(FLANKER, 500, 60).run(5).still()
    pivoted(board, RB).put(RB, fallen=False)
    assert illegally_moved(after(board.still().run(10), stop)) == faults


def test_a_knock_on_the_way_to_the_magnet_ball_is_flagged():
    board = at_the_stop(corner=(500, 100, 270)).run(20, {CORNER: (0, -19.5)})
    (knock,) = [ruling for ruling in after(board, THROW).rulings if ruling.kind == "pass_interference"]
    assert (knock.players, knock.flag, knock.verdict) == ((FLANKER, CORNER), True, "too_close")
