from dataclasses import replace

import pytest

from adjudicator.judge import check_formation, name_players
from adjudicator.play import Call, Direction
from adjudicator.profile import Profile
from adjudicator.snapshot import Chances, Doubt, Status
from skyjudge.formats.profiles import load_profile
from tests.support import chalkboard as men
from tests.support.chalkboard import BOARD, CENTER, NOSE_GUARD, QB, RB, Chalkboard, calls, ending, play

# A man, where he is exactly at the limit, the way to the fault, and the fault.
LIMITS = [
    (men.CORNER, (423, 140), (-1, 0), "offside"),
    (men.LEFT_END, (387, 360), (1, 0), "over_line"),
    (men.FLANKER, (377, 430), (1, 0), "men_on_line"),
    (men.LEFT_TACKLE, (385, 287.101), (0, -1), "line_touching"),
    (men.FLANKER, (337, 430), (-1, 0), "out_of_position"),
    (men.OTHER_BACK, (310, 294), (0, 1), "out_of_position"),
    (RB, (187, 225), (-1, 0), "too_deep"),
    (men.OTHER_BACK, (258, 225), (1, 0), "stacking"),
    (men.SAFETY, (552, 215), (-1, 0), "stacking"),
    (men.SAFETY, (540, 207.499), (0, 1), "stacking"),
]


@pytest.mark.parametrize(("number", "place", "way", "kind"), LIMITS)
def test_the_limit_is_legal_and_a_hair_past_it_is_a_fault(number, place, way, kind):
    assert calls(Chalkboard().put(number, *place).judge()) == []
    board = Chalkboard().put(number, place[0] + 0.05 * way[0], place[1] + 0.05 * way[1])
    (fault,) = board.judge().rulings
    assert (fault.kind, fault.verdict, fault.players[0]) == (kind, "yes", number)
    assert fault.margin_mm == pytest.approx(0.05, abs=0.002)


@pytest.mark.parametrize(("number", "place", "way", "kind"), LIMITS)
def test_a_fault_within_the_error_is_too_close_and_the_advised_move_mends_it(number, place, way, kind):
    x, y = place[0] + 0.2 * way[0], place[1] + 0.2 * way[1]
    (fault,) = Chalkboard().measured(0.5).put(number, x, y).judge().rulings
    assert (fault.kind, fault.verdict) == (kind, "too_close")
    assert "closer than the camera can measure" in fault.reason
    mended = Chalkboard().measured(0.5).put(number, x + fault.move_mm[0], y + fault.move_mm[1])
    assert calls(mended.judge()) == []


def test_an_overhanging_arm_is_offside():
    reach = (19.0, *[10.0] * 11)
    (fault,) = Chalkboard().put(NOSE_GUARD, reach_mm=reach).judge().rulings
    assert (fault.kind, fault.margin_mm) == ("offside", pytest.approx(3))
    assert "figure" in fault.text


def test_six_men_on_the_line():
    (fault,) = Chalkboard().put(men.LEFT_END, 375).judge().rulings
    assert (fault.kind, fault.verdict, fault.players) == ("men_on_line", "yes", (men.LEFT_END,))


@pytest.mark.parametrize(("gap_mm", "verdicts"), [(12.7, []), (14.9, ["too_close"]), (15.1, ["yes"])])
def test_a_split_up_to_a_base_width_is_too_close(gap_mm, verdicts):
    judgement = Chalkboard().put(men.LEFT_TACKLE, y=287 + gap_mm).judge()
    assert calls(judgement) == [("line_split", one, (men.LEFT_TACKLE, men.LEFT_GUARD)) for one in verdicts]


def test_an_assumed_board_size_widens_the_error_of_millimetre_rules_only():
    board = Chalkboard().put(men.LEFT_TACKLE, y=300.5).put(NOSE_GUARD, 422.5)
    judgement = board.judge(board=replace(BOARD, scale_error=0.15))
    assert {call[:2] for call in calls(judgement)} == {("line_split", "too_close"), ("offside", "yes")}


def test_the_referee_can_name_the_center():
    assert [call[0] for call in calls(Chalkboard().judge(center=men.LEFT_GUARD), "line_split")] == ["line_split"]


def test_one_linebacker_may_match_a_quarterback_under_center():
    def matched():
        return Chalkboard().put(men.LINEBACKER, 460, 250)

    assert calls(matched().put(QB, 319).judge()) == []
    assert calls(matched().put(QB, 318.9).judge()) == [("stacking", "yes", (men.LINEBACKER, NOSE_GUARD))]
    assert calls(matched().put(men.SAFETY, 495, 250).judge()) == [("stacking", "yes", (men.SAFETY, men.LINEBACKER))]


def test_stacks_are_legal_on_short_yardage():
    board = Chalkboard().put(men.SAFETY, 530, 215).put(men.OTHER_BACK, 280, 225)
    assert len(calls(board.judge(to_go_yd=3.1))) == 2
    assert calls(board.judge(to_go_yd=3)) == []


def test_a_called_back_may_be_level_with_the_quarterback_but_not_ahead():
    def back_at(x):
        return Chalkboard().put(QB, 300).put(RB, x)

    assert calls(back_at(300).judge()) == []
    assert calls(back_at(300.1).judge()) == [("ineligible_carrier", "yes", (RB,))]
    assert calls(back_at(300.1).judge(call=Call.QB)) == []


@pytest.mark.parametrize("hands_seen", [True, False])
@pytest.mark.parametrize(
    "deal_with_him",
    [lambda board: board.put(QB, 274, heading=180), lambda board: board.remove(QB), lambda board: board.swap(QB, 30)],
    ids=["turned", "removed", "swapped"],
)
@pytest.mark.parametrize(("back_x", "faults"), [(295, []), (305, [("ineligible_carrier", "yes", (RB,))])])
def test_the_quarterback_counts_where_he_stood_before(deal_with_him, hands_seen, back_x, faults):
    board = Chalkboard().put(QB, 300).put(RB, back_x).put(men.OTHER_BACK, 270).still().still(hands=hands_seen)
    assert calls(deal_with_him(board).still().run(10).judge()) == faults


def test_a_fault_that_was_mended_before_the_snap_is_none():
    board = Chalkboard().put(NOSE_GUARD, 415).still().still(hands=True).put(NOSE_GUARD, 426).still()
    set_frame = board.frame
    judgement = board.put(NOSE_GUARD, 415).still(hands=True).run(10).judge()
    assert (calls(judgement), judgement.set_frame) == ([], set_frame)


def test_a_missing_man_is_a_warning_and_no_sure_fault_on_the_line():
    judgement = Chalkboard().remove(men.LEFT_END).judge()
    assert [call[:2] for call in calls(judgement)] == [("player_count", "yes"), ("men_on_line", "too_close")]


@pytest.mark.parametrize("trouble", [{"chances": Chances.of({Doubt.TEAM})}, {"status": Status.COASTING}])
def test_a_fault_by_a_doubtful_man_is_too_close(trouble):
    (fault,) = Chalkboard().put(men.CORNER, 415, **trouble).judge().rulings
    assert (fault.verdict, "cornerback" in fault.reason) == ("too_close", True)


def test_a_doubtful_twenty_third_man_commits_no_sure_fault():
    board = Chalkboard()
    board.men[30] = replace(board.men[RB], id=30, x_mm=100, chances=Chances.of({Doubt.PRESENCE}))
    assert [call[:2] for call in calls(board.judge())] == [("player_count", "too_close"), ("too_deep", "too_close")]


@pytest.mark.parametrize(("man", "called"), [(RB, []), (QB, [("ineligible_carrier", "too_close")])])
def test_a_doubtful_front_matters_to_eligibility_only_if_turning_him_round_would_change_it(man, called):
    board = Chalkboard().put(RB, 335, 215).measured(0.5).put(man, chances=Chances(front=0.4))
    assert [call[:2] for call in calls(board.still().judge()) if call[0] == "ineligible_carrier"] == called


@pytest.mark.parametrize(("error_mm", "verdict"), [(0, "yes"), (0.5, "too_close")])
def test_the_camera_alone_makes_no_carrier_ineligible_by_a_quarterback_who_faces_away(error_mm, verdict):
    board = Chalkboard().put(RB, 335, 215).put(QB, heading=180, error_mm=error_mm).still()
    assert ("ineligible_carrier", verdict) in [call[:2] for call in calls(board.judge())]


def test_measured_linemen_who_seem_to_overlap_are_misread_and_not_surely_touching():
    board = Chalkboard().put(men.LEFT_TACKLE, y=283).measured(0.5).still()
    assert [call[:2] for call in calls(board.judge())] == [("line_touching", "too_close")]


def test_without_a_carrier_the_formation_is_judged_and_he_is_asked_for():
    judgement = Chalkboard().put(NOSE_GUARD, 420).run(20).judge(carrier=None)
    assert calls(judgement) == [("offside", "yes", (NOSE_GUARD,))]
    assert (ending(judgement), judgement.needs) == (("no_call", "too_close"), ("Say who has the ball at the snap.",))


def test_a_clip_that_begins_with_the_board_on_has_no_formation():
    board = Chalkboard().put(NOSE_GUARD, 410).run(20)
    del board.snapshots[:10]
    judgement = board.judge(stopped=False)
    assert (calls(judgement), judgement.set_frame) == ([("formation_not_seen", "yes", ())], None)


@pytest.mark.parametrize("told", [{"los_yd": 60}, {"los_yd": 39.5}, {"los_yd": 41}, {"direction": Direction.LEFT}])
def test_a_line_that_does_not_fit_the_formation_is_said_once_in_place_of_faults(told):
    assert calls(Chalkboard().measured(0.5).judge(**told)) == [("line_mismatch", "yes", ())]


def test_three_men_over_the_line_are_still_three_faults():
    board = Chalkboard().put(CENTER, 389).put(men.LEFT_GUARD, 389).put(men.RIGHT_GUARD, 389)
    assert [kind for kind, *_ in calls(board.judge())] == ["over_line"] * 3


@pytest.mark.parametrize(("los_yd", "verdict"), [(41, "yes"), (60, "too_close")])
def test_a_tackle_stands_from_a_line_that_is_a_little_off_but_not_from_one_that_is_far_off(los_yd, verdict):
    board = men.open_field().put(men.SAFETY, 560, 60).run(20, {RB: (34, 0)})
    assert ending(board.judge(los_yd=los_yd)) == ("tackle", verdict)


def test_a_phantom_who_makes_up_the_count_leaves_a_split_across_a_missed_lineman_too_close():
    board = Chalkboard().measured(0.5).put(men.LEFT_GUARD, 150, 420, chances=Chances.of({Doubt.PRESENCE}))
    splits = [verdict for _, verdict, _ in calls(board.judge(center=CENTER), "line_split")]
    assert splits and set(splits) == {"too_close"}


@pytest.mark.parametrize(("tackle_y", "verdicts"), [(294, []), (306, ["too_close"])])
def test_print_that_is_taken_for_a_lineman_does_not_hide_a_fault_by_a_real_one(tackle_y, verdicts):
    board = Chalkboard().measured(0.5).put(men.LEFT_TACKLE, y=tackle_y)
    board.men[30] = replace(board.men[RB], id=30, x_mm=550, y_mm=260, chances=Chances(presence=0.48))
    splits = calls(board.judge(center=CENTER), "line_split")
    assert [verdict for _, verdict, pair in splits if pair == (men.LEFT_TACKLE, men.LEFT_GUARD)] == verdicts


@pytest.mark.parametrize("x_mm", [376.9, 375.2], ids=["as likely as not", "seemingly off it"])
def test_a_guard_who_may_be_off_the_line_does_not_hide_a_back_outside_his_tackle(x_mm):
    board = Chalkboard().measured(0.5).put(men.OTHER_BACK, 310, 300).put(men.LEFT_GUARD, x_mm, error_mm=1.5)
    (ruling,) = (one for one in board.judge(center=CENTER).rulings if one.kind == "out_of_position")
    assert (ruling.verdict, ruling.players, ruling.move_mm) == ("too_close", (men.OTHER_BACK,), None)


def test_coaches_see_every_mans_margin():
    rulings = check_formation(Chalkboard().still().snapshots[0], play(), Profile())
    margins = {one.players[0]: one.margin_mm for one in rulings if one.kind in ("offside", "over_line")}
    assert (len(margins), margins[NOSE_GUARD], margins[CENTER]) == (22, pytest.approx(-3), pytest.approx(-2))


def test_men_are_named_by_role_from_their_own_side():
    names = name_players(Chalkboard().still().snapshots[0], play(), Profile())
    assert len(set(names.values())) == 22
    assert [names[one] for one in (CENTER, men.LEFT_GUARD, QB, RB, men.LINEBACKER, NOSE_GUARD)] == [
        "the center",
        "the left guard",
        "the quarterback",
        "the right running back",
        "the left linebacker",
        "the third-from-left defensive lineman",
    ]


def test_other_leagues_read_stacks_and_touching_linemen_their_own_way():
    board = Chalkboard().put(men.SAFETY, 530, 215).put(men.OTHER_SAFETY, 526, 285).put(men.LEFT_TACKLE, y=287)
    kinds = {name: [call[0] for call in calls(board.judge(load_profile(name)))] for name in ("efwc", "houston", "dfw")}
    assert kinds == {
        "efwc": ["line_touching", "stacking", "stacking"],
        "houston": ["line_touching", "stacking"],
        "dfw": [],
    }


@pytest.mark.parametrize(("past_mm", "is_raised"), [(-1.2, False), (-0.4, True)])
def test_an_arm_that_reads_legal_is_brought_up_only_if_a_fault_is_a_real_chance(past_mm, is_raised):
    board = Chalkboard().put(NOSE_GUARD, reach_mm=(16 + past_mm,) * 12, reach_error_mm=(2.0,) * 12).still()
    assert bool(calls(board.judge(), "offside")) == is_raised
    asked = check_formation(board.snapshots[0], play(), Profile())
    (check,) = (one for one in asked if (one.kind, one.players) == ("offside", (NOSE_GUARD,)))
    assert (check.margin_mm, check.chance > 0) == (pytest.approx(past_mm), True)
