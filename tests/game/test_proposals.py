import pytest

from adjudicator.game.actions import Accept, ChangeEnds, Choose, DeclarePassing, Kick, Touchdown
from adjudicator.game.proposals import play_for, propose
from adjudicator.ruling import Ending, Kind, Result, Verdict
from calibration.board import Board
from tests.support.games import drive_from, kicking_off, played, series, situation

ONSIDE = (Touchdown(), Kick(good=True), Choose(play="onside"))


def result(kind, verdict=Verdict.YES, **details):
    return Result(Kind(kind), verdict, frame=90, rule="Tackling", text="It ended so.", **details)


@pytest.mark.parametrize(
    ("game", "ending", "words"),
    [
        (drive_from(35.5), result("tackle", spot_yd=41.3), "Ball on Home's 41, 2nd and 4"),
        (drive_from(35.5), result("out_of_bounds", spot_yd=60, turnover=True), "Ball on Away's 40, 1st and 10"),
        (drive_from(5), result("sack", spot_yd=-0.4), "Ball inches from Home's goal line, 2nd and 15"),
        (drive_from(5), result("safety", spot_yd=-4), "Kickoff by Home from their own 30"),
        (drive_from(35), result("touchdown", spot_yd=0, turnover=True), "Extra point for Away, ball on Home's 10"),
        (drive_from(35), result("fumble", spot_yd=38), "Loose ball on Home's 38: flip a coin"),
        (drive_from(35), result("incomplete"), "Ball on Home's 35, 2nd and 10"),
        (drive_from(35), result("dead_ball", spot_yd=35), "Ball on Home's 35, 2nd and 10"),
        (drive_from(35), result("illegal_touch"), "Ball on Home's 30, 2nd and 15"),
        (drive_from(95), result("interception", spot_yd=103, turnover=True), "Ball on Away's 20, 1st and 10"),
        (kicking_off(), result("tackle", spot_yd=77, turnover=True), "Ball on Away's 23, 1st and 10"),
    ],
)
def test_each_result_of_the_rules_moves_the_game_on(game, ending, words):
    assert situation(played(game, propose(1, ending, game), Accept())) == words


@pytest.mark.parametrize(("turnover", "coach"), [(False, "home"), (True, "away")])
def test_an_onside_kick_goes_to_the_team_that_recovered_it(turnover, coach):
    game = drive_from(90, *ONSIDE)
    recovery = result("recovery", spot_yd=44, turnover=turnover)
    assert series(played(game, propose(1, recovery, game), Accept())) == (coach, 44, 1, 10)


def test_a_doubtful_result_is_not_proposed_as_sure():
    assert propose(1, result("tackle", spot_yd=41), drive_from(35)).sure
    assert not propose(1, result("tackle", Verdict.TOO_CLOSE, spot_yd=41), drive_from(35)).sure
    assert propose(1, result("no_call", spot_yd=41), drive_from(35)).outcome is None


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("past_yd", "downs"), [(0.1, [1, 2]), (0, [1, 2]), (-0.1, [2, 1]), (0.2, []), (-0.2, [])])
def test_a_spot_within_its_error_of_the_line_to_gain_is_offered_on_both_sides(sign, past_yd, downs):
    game = drive_from(35, *[ChangeEnds()] * (sign < 0))
    proposal = propose(1, result("tackle", spot_yd=50 + sign * (past_yd - 5), spot_error_yd=0.1), game)
    assert [played(game, one.outcome).state.down for one in proposal.endings] == downs
    assert played(game, proposal).state.pending.is_measurement == bool(downs)


def test_a_close_call_at_the_line_to_gain_says_on_which_side_each_tackle_lies():
    endings = Ending("Tackle by the safety", Kind.TACKLE, 90, spot_yd=44.99), Ending("Play on", Kind.NO_CALL, 90)
    close = result("tackle", Verdict.TOO_CLOSE, spot_yd=44.99, spot_error_yd=0.1, endings=endings)
    labels = [one.label for one in propose(1, close, drive_from(35)).endings]
    assert labels == ["Tackle by the safety, short of a first down", "Play on", "Tackle, first down"]


def test_a_result_that_the_game_could_not_take_is_left_to_the_referee():
    game = drive_from(35, DeclarePassing(coach="home", way="figure"))
    proposal = propose(1, result("illegal_touch"), game)
    assert (proposal.outcome, proposal.sure) == (None, False)
    assert "other way of passing" in proposal.text


@pytest.mark.parametrize(
    ("actions", "call"),
    [((), "rb"), ((Choose(play="punt"),), "punt"), (ONSIDE, "onside")],
)
def test_the_judge_is_told_what_the_game_knows(actions, call):
    game = drive_from(70, *actions, direction="left")
    play = play_for(game.state, Board(750, 420))
    assert (play.los_yd, play.direction, play.call) == (70, "left", call)
