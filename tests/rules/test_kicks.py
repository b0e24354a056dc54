from dataclasses import replace

import pytest

from adjudicator.play import Call, Direction, Outcome, Stop
from tests.support.chalkboard import Chalkboard, calls, ending, line_up

KICKER, RECEIVER, BLOCKER, RETURNER = 0, 11, 16, 21


def kickoff(onside=False):
    """The kickers go right from their 30."""
    kickers = [(285, 40 + 40 * place) for place in range(11)]
    receivers = [(x, 100 + 70 * place) for x in (515, 650) for place in range(5)] + [(1000, 250)]
    return Chalkboard(line_up(kickers, receivers)).put(RETURNER, fallen=not onside)


def punt():
    kickers = [(385, 160 + 30 * place) for place in range(7)] + [(340, 200), (340, 300), (340, 100), (240, 250)]
    receivers = [(x, 190 + 30 * place) for x in (428, 470) for place in range(5)] + [(850, 250)]
    return Chalkboard(line_up(kickers, receivers)).put(RETURNER, fallen=True)


@pytest.mark.parametrize(
    ("call", "number", "legal_x", "faulty_x", "kind"),
    [
        (Call.KICKOFF, KICKER, 287, 287.1, "over_line"),
        (Call.KICKOFF, RECEIVER, 513, 512.9, "over_line"),
        (Call.KICKOFF, RECEIVER, 522.9, 523.1, "men_on_line"),
        (Call.KICKOFF, RETURNER, 1050, 900, "out_of_position"),
        (Call.ONSIDE, RECEIVER, 600, 512.9, "over_line"),
        (Call.PUNT, KICKER, 380, 370, "men_on_line"),
        (Call.PUNT, 10, 237, 236.9, "too_deep"),
        (Call.PUNT, RECEIVER, 423, 422.9, "offside"),
        (Call.PUNT, RECEIVER, 433, 500, "men_on_line"),
        (Call.PUNT, BLOCKER, 463, 462.9, "out_of_position"),
        (Call.PUNT, RETURNER, 860, 780, "out_of_position"),
    ],
)
def test_each_kick_has_its_own_formation(call, number, legal_x, faulty_x, kind):
    def faults(x):
        board = punt() if call is Call.PUNT else kickoff(onside=call is Call.ONSIDE)
        return [one[:2] for one in calls(board.put(number, x).judge(call=call, carrier=None))]

    assert (faults(legal_x), faults(faulty_x)) == ([], [(kind, "yes")])


@pytest.mark.parametrize("direction", list(Direction))
@pytest.mark.parametrize("stops", [(), (Stop(Outcome.RETURN, RETURNER),)])
def test_a_kickoff_is_returned_whichever_direction_the_play_names(direction, stops):
    board = kickoff().run(10).put(KICKER, 900, 250).run(5).still().put(RETURNER, fallen=False).still()
    result = (
        board.run(40, {RETURNER: (-74, 0)})
        .judge(call=Call.KICKOFF, carrier=None, stops=stops, direction=direction)
        .result
    )
    assert (result.kind, result.verdict, result.carrier, result.by) == ("tackle", "yes", RETURNER, KICKER)
    assert (result.spot_yd, result.gain_yd, result.turnover) == (pytest.approx(91.3), pytest.approx(7.4, abs=0.2), True)


def test_a_returner_on_his_side_is_not_tackled_and_has_not_fumbled():
    board = punt().run(10).put(KICKER, 800, 250).run(10, {KICKER: (24, 0)})
    assert ending(board.judge(call=Call.PUNT, carrier=RETURNER)) == ("no_call", "yes")


def test_a_returner_who_is_first_seen_at_the_stop_is_called_the_returner():
    board = punt().run(10).still().put(RETURNER, 40, 60, fallen=False).still().run(20, {RETURNER: (-30, 0)})
    board.snapshots = [replace(one, players=[man for man in one.players if not man.fallen]) for one in board.snapshots]
    names = board.judge(call=Call.PUNT, carrier=RETURNER).names
    assert [number for number, name in names.items() if name == "the returner"] == [RETURNER]


def test_a_punt_return_scores_at_the_punters_goal():
    board = punt().run(10).still().put(RETURNER, 40, 60, fallen=False).still().run(20, {RETURNER: (-30, 0)})
    result = board.judge(call=Call.PUNT, carrier=RETURNER).result
    assert (result.kind, result.spot_yd, result.team) == ("touchdown", 0, "defense")


def onside(board, ball):
    result = board.judge(call=Call.ONSIDE, carrier=None, ball_mm=ball).result
    return result.kind, result.verdict, result.team, pytest.approx(result.spot_yd)


def test_an_onside_kick_has_to_be_wholly_past_the_forty():
    assert onside(kickoff(onside=True), (404, 40)) == ("recovery", "yes", "defense", 40.4)
    assert onside(kickoff(onside=True), (406, 40))[1] == "too_close"


def test_the_first_man_to_an_onside_kick_recovers_it():
    board = kickoff(onside=True).run(50, {KICKER: (120, 0)})
    assert onside(board, (420, 40)) == ("recovery", "yes", "offense", 42)


def test_an_onside_kick_that_nobody_reaches_in_five_seconds_goes_to_midfield():
    board = kickoff(onside=True).run(300, {KICKER: (120, 0)})
    assert onside(board, (420, 40)) == ("recovery", "yes", "defense", 50)


def test_a_receiver_who_is_hit_by_an_onside_kick_returns_it():
    board = kickoff(onside=True).put(RECEIVER, y=80).run(50, {RECEIVER: (-204, 0)})
    result = board.judge(call=Call.ONSIDE, carrier=RECEIVER).result
    assert (result.kind, result.turnover, result.spot_yd) == ("tackle", True, pytest.approx(29.8))
