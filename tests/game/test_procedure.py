import pytest

from adjudicator.game.actions import (
    Choose,
    Correct,
    DeclarePassing,
    EndPeriod,
    Kick,
    NoGain,
    Propose,
    RunClock,
    TakeStep,
    Timeout,
    Touchdown,
)
from adjudicator.game.view import view
from tests.support.games import down_at, drive_from, kicking_off, new_game, played, refusal, series


def steps(game, *names):
    """The seconds on the clock and the holder of the switch after each step."""
    seen = []
    for name in names:
        game = game.after(TakeStep(step=name))
        shown = view(game, 0)
        seen.append((shown.step_clock and shown.step_clock.left_s, shown.switch))
    return seen


def offered(game, group):
    return {offer.label: offer for offer in view(game, 0).offers if offer.group == group}


def test_setting_up_and_audibles_run_on_the_books_clocks():
    seen = steps(drive_from(35), "set_up", "offense_set", "defense_set", "audible", "ready")
    assert [clock_s for clock_s, _ in seen] == [50, 10, 10, 10, None]


def test_the_call_decides_who_has_the_switch():
    assert steps(drive_from(35), "rb_called") == [(None, "away")]
    for choice in ("keep", "pitch"):
        assert steps(drive_from(35), "qb_called", "one_stop", choice) == [(None, "home"), (5, None), (None, "away")]


def test_the_quarterback_has_one_stop():
    assert "cannot follow" in refusal(drive_from(35, TakeStep(step="keep")), TakeStep(step="one_stop"))
    assert "cannot follow" in refusal(drive_from(35, TakeStep(step="rb_called")), TakeStep(step="pass"))


def test_the_pass_clock_counts_from_the_stop():
    game = drive_from(35).after(TakeStep(step="one_stop"), 100).after(TakeStep(step="pass"), 104)
    assert view(game, 110).step_clock.left_s == 15


def test_a_catch_from_the_passing_figure_is_followed_by_pivots():
    game = drive_from(35, DeclarePassing(coach="home", way="figure"))
    assert steps(game, "pass", "catch", "defense_pivots") == [(25, None), (5, None), (10, "away")]
    assert "no step" in refusal(game, TakeStep(step="throw"))


def test_a_stick_pass_is_run_by_the_offense_and_its_catch_has_no_pivots():
    assert steps(drive_from(35), "throw", "catch") == [(None, "home"), (None, "away")]
    assert drive_from(35, TakeStep(step="throw")).state.home.passing == ("sticks", None)


def test_after_an_interception_the_team_that_threw_has_the_switch():
    assert steps(drive_from(35), "interception") == [(None, "home")]


def test_a_kick_is_in_the_air_for_three_seconds_and_a_punt_for_two():
    names = ("flight", "pivots", "defense_pivots", "run")
    assert steps(kicking_off(), *names) == [(3, "home"), (10, None), (15, None), (None, "home")]
    punt = drive_from(30, Choose(play="punt"))
    assert steps(punt, "set_up", "offense_set", "flight") == [(50, None), (10, None), (2, "home")]


def test_a_late_field_goal_is_proposed_as_no_good():
    ready = drive_from(70, Choose(play="field_goal"))
    assert steps(ready, "set_up") == [(50, None)]
    game = ready.after(TakeStep(step="goal_placed"), 100)
    assert view(game, 119.9).expired is None
    assert series(game.after(view(game, 120).expired.action)) == ("away", 63, 1, 10)


def test_an_onside_ball_that_nobody_reaches_in_five_seconds_is_proposed_for_midfield():
    game = drive_from(90, Touchdown(), Kick(good=True), Choose(play="onside"))
    assert steps(game, "ready", "pivots", "run") == [(20, None), (10, None), (5, "away")]
    running = game.after(TakeStep(step="run"))
    assert series(running.after(view(running, 5).expired.action)) == ("away", 50, 1, 10)


def test_an_onside_ball_that_hits_a_receiver_is_returned_like_an_interception():
    game = drive_from(90, Touchdown(), Kick(good=True), Choose(play="onside"))
    assert steps(game, "catch") == [(None, "home")]
    assert series(played(game, TakeStep(step="catch"), down_at(25))) == ("away", 25, 1, 10)


def test_when_set_up_time_runs_out_the_next_step_is_proposed():
    assert view(drive_from(35, TakeStep(step="set_up")), 50).expired.action == TakeStep(step="offense_set")
    assert view(drive_from(35, TakeStep(step="one_stop")), 50).expired is None


def test_the_game_clock_runs_stops_and_proposes_the_end_of_the_half():
    game = drive_from(35, profile={"game": {"period_minutes": 30}}, stage="bracket")
    game = game.after(RunClock(running=True), 1000).after(Timeout(coach="away"), 1600)
    assert (view(game, 5000).game_clock.left_s, view(game, 5000).game_clock.running) == (1200, False)
    game = game.after(RunClock(running=True), 6000)
    assert view(game, 10).game_clock.left_s == 1200  # The laptop's clock was set back.
    assert view(game.after(Correct(clock_left_s=90), 6100), 6110).game_clock.left_s == 80
    assert (view(game, 7199).expired, view(game, 7200).expired.action) == (None, EndPeriod())
    assert view(game.after(EndPeriod(), 7205), 9000).game_clock.left_s == 1800


def test_a_game_may_set_its_own_length():
    assert view(drive_from(35), 0).game_clock is None
    assert view(drive_from(35, period_minutes=10), 0).game_clock.left_s == 600


def test_a_league_may_count_plays_instead_of_minutes():
    game = drive_from(35, NoGain(), profile={"game": {"periods": 4, "plays_per_period": 2}})
    assert (view(game, 0).plays_left, view(game, 0).expired) == (1, None)
    assert view(game.after(NoGain()), 0).expired.label == "End the 1st quarter"


@pytest.mark.parametrize(
    ("game", "plays"),
    [
        (drive_from(30), {"Punt, no return", "Punt with a return"}),
        (drive_from(54), {"Punt, no return", "Punt with a return", "Field goal"}),
        (drive_from(60), {"Punt: touchback", "Field goal"}),
        (drive_from(60, Touchdown()), {"Two-point try"}),
        (drive_from(60, Touchdown(), Kick(good=True)), {"Onside kick"}),
        (kicking_off(), set()),
    ],
)
def test_only_the_plays_that_make_sense_are_offered(game, plays):
    assert set(offered(game, "play")) == plays


def test_a_new_game_offers_a_toss_or_a_first_down_anywhere():
    assert {offer.action.type for offer in offered(new_game(), "main").values()} == {"coin_toss", "start_at"}


def test_a_penalty_is_one_tap_even_over_a_ruling():
    game = drive_from(35, Propose(play_id=1, outcome=down_at(41)))
    penalty = offered(game, "penalty")["Lead blocking by the QB"]
    assert (penalty.needs, series(played(game, penalty.action))) == ((), ("home", 30, 2, 15))
    assert offered(game, "outcome")["Sack"].needs == ("outcome.spot_yd", "reason")
