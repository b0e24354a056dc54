"""Tracks with errors like a camera's: sure when the physics proves it, and otherwise too close, with the reason."""

import math
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from adjudicator.contact.history import gap_history
from adjudicator.judge import judge
from adjudicator.play import Call
from adjudicator.profile import Profile, Tackling
from adjudicator.ruling import Topic
from adjudicator.snapshot import Chances, Doubt, Status
from calibration.errors import SkyjudgeError
from skyjudge.formats.profiles import load_profile
from tests.support import chalkboard as men
from tests.support.chalkboard import QB, RB, SAFETY, Chalkboard, calls, ending, play
from vision.simulator.plays import simulate, with_noise

SEEDS = range(12)


def facing(heading=180, x=560, y=60):
    return Chalkboard().put(RB, 500, 60).put(SAFETY, x, y, heading)


def collision(board, short_by_mm=0.0):
    """The running back is stopped dead in frame 29."""
    return board.run(20, {RB: (34 - short_by_mm, 0)}).run(20).still()


def measured(board, seed, profile=None):
    return judge(with_noise(board.snapshots, 0.5, seed), play(), profile or Profile())


def endings(board):
    return Counter(ending(measured(board, seed)) for seed in SEEDS)


@pytest.mark.parametrize(("heading", "x", "side"), [(180, 560, "front"), (90, 554.5, "left")])
def test_a_gap_within_its_error_and_a_deflection_make_a_tackle(heading, x, side):
    board = collision(facing(heading, x))
    for seed in SEEDS:
        result = measured(board, seed).result
        assert (result.kind, result.verdict, result.by, result.side) == ("tackle", "yes", SAFETY, side)
        assert abs(result.frame - 29) <= 1
        assert abs(result.spot_yd - 54.7) < 2 * result.spot_error_yd < 0.2


def test_passing_with_plain_daylight_is_no_tackle():
    assert endings(facing(y=77.5).run(60, {RB: (120, 0)}).still()) == {("no_call", "yes"): len(SEEDS)}


def test_passing_by_a_hair_with_no_deflection_is_too_close():
    board = facing(y=75.3).measured(0.5).run(60, {RB: (120, 0)})
    result = board.judge().result
    assert (result.verdict, result.question.topic, result.question.player) == ("too_close", "touch", SAFETY)
    assert {one.kind for one in result.endings} == {"tackle", "no_call"}
    assert [one.chance for one in result.endings] == pytest.approx([result.chance, 1 - result.chance], abs=0.01)
    assert ending(board.judge(load_profile("beltsville"))) == ("no_call", "yes")


def test_switching_off_a_hair_short_is_not_taken_for_a_deflection():
    board = facing().measured(0.5).run(20, {RB: (33.6, 0)}).run(2)
    assert ending(board.judge()) == ("tackle", "too_close")


@pytest.mark.parametrize("frames", [6, 10, 20])
def test_at_any_speed_two_who_meet_just_as_the_board_stops_are_no_sure_tackle(frames):
    board = facing().measured(0.5).run(frames, {RB: (33.2, 0)}).still()
    assert board.judge().result.verdict == "too_close"


def test_a_deflection_proves_nothing_when_the_gap_is_barely_known():
    assert collision(facing().measured(2.5)).judge().result.verdict == "too_close"


def test_a_bounce_between_two_frames_is_no_sure_miss():
    board = facing().measured(0.3).run(11, {RB: (32.9, 0)}).run(1).run(15, {RB: (-20, 0)})
    result = board.judge().result
    assert ((result.kind, result.verdict) != ("no_call", "yes"), result.frame) == (True, 21)
    assert abs(result.margin_mm) < 1.5


def test_pushing_on_from_a_standing_start_is_a_touch():
    board = facing(x=526.3).measured(0.5).run(40, {RB: (12, 0), SAFETY: (12, 0)})
    assert ending(board.judge()) == ("tackle", "yes")


def test_the_back_is_told_from_the_side_unless_the_touch_is_at_their_border():
    assert endings(collision(facing(0))) == {("no_call", "yes"): len(SEEDS)}
    at_the_border = collision(facing(90, 554.5, 72).measured(0.6)).judge().result
    assert (at_the_border.verdict, "a corner of his base" in at_the_border.reason) == ("too_close", True)


@pytest.mark.parametrize("graze_y", [75.1, 75.6, 76.1], ids=["likely", "even", "unlikely"])
def test_two_possible_tacklers_with_one_spot_are_a_sure_tackle_by_nobody_named(graze_y):
    board = facing(x=640).put(men.CORNER, 540, graze_y).measured(0.5).run(60, {RB: (114, 0)}).run(20)
    judgement = board.judge()
    assert [call[1:] for call in calls(judgement, "tackle")] == [
        ("too_close", (RB, one)) for one in (men.CORNER, SAFETY)
    ]
    result = judgement.result
    assert (ending(judgement), result.by, result.side, result.chance >= 0.99) == (("tackle", "yes"), None, None, True)
    assert ending(board.judge(Profile(tackling=Tackling(spot="contact")))) == ("tackle", "too_close")


@pytest.mark.parametrize(
    ("who", "trouble", "reason"),
    [
        (SAFETY, {"chances": Chances.of({Doubt.IDENTITY})}, "mixed up"),
        (RB, {"chances": Chances.of({Doubt.IDENTITY})}, "mixed up"),
        (SAFETY, {"chances": Chances.of({Doubt.FRONT})}, "which way"),
        (SAFETY, {"chances": Chances.of({Doubt.TEAM})}, "which team"),
        (SAFETY, {"chances": Chances.of({Doubt.PRESENCE})}, "no player"),
        (SAFETY, {"status": Status.COASTING}, "not seen"),
    ],
)
def test_a_call_that_rests_on_a_doubt_is_too_close_and_says_which(who, trouble, reason):
    result = collision(facing().measured(0.5).put(who, **trouble)).judge().result
    assert result.verdict == "too_close"
    assert reason in result.reason


def test_a_doubt_about_a_man_far_away_changes_nothing():
    board = facing().measured(0.5).put(men.OTHER_SAFETY, chances=Chances.of(set(Doubt) - {Doubt.TEAM}))
    assert ending(collision(board).judge()) == ("tackle", "yes")


def test_a_back_that_may_be_a_front_is_too_close():
    board = facing(0).measured(0.5).put(SAFETY, chances=Chances.of({Doubt.FRONT}))
    assert ending(collision(board).judge()) == ("no_call", "too_close")


@pytest.mark.parametrize(("who", "if_he_fell"), [(SAFETY, "no_call"), (RB, "fumble")])
def test_a_man_who_may_have_fallen_at_the_hit_is_asked_about_and_either_answer_settles_it(who, if_he_fell):
    board = facing().measured(0.5).run(20, {RB: (34, 0)}).run(20).put(who, chances=Chances.of({Doubt.FALLEN}))
    result = board.run(2).run(4, {SAFETY: (8, 0)}).run(20).judge().result
    assert (result.verdict, result.question.topic, result.question.player) == ("too_close", "fallen", who)
    for fell, kind in ((False, "tackle"), (True, if_he_fell)):
        assert ending(board.judge(answers=((Topic.FALLEN, who, fell),))) == (kind, "yes")


def test_an_opponent_who_is_not_in_sight_may_have_tackled_until_somebody_says_not():
    board = facing(y=150).measured(0.5).remove(men.CORNER).run(40, {RB: (40, 0)})
    result = board.judge().result
    assert (result.kind, result.verdict, result.question.topic) == ("no_call", "too_close", "missing")
    for touched, kind in ((False, "no_call"), (True, "tackle")):
        assert ending(board.judge(answers=((Topic.MISSING, None, touched),))) == (kind, "yes")


def test_a_video_that_ends_while_the_board_runs_has_a_sure_tackle_and_no_sure_spot():
    judgement = facing().measured(0.5).run(20, {RB: (34, 0)}).run(30).judge(stopped=False)
    assert calls(judgement, "tackle") == [("tackle", "yes", (RB, SAFETY))]
    assert (ending(judgement), judgement.result.final) == (("tackle", "too_close"), False)


def test_a_sack_within_the_error_of_the_line_is_too_close():
    board = Chalkboard().put(QB, 386.8, 60).put(SAFETY, 446.8, 60).measured(0.5)
    assert ending(board.run(20, {SAFETY: (-34, 0)}).run(20).judge(call=Call.QB)) == ("sack", "too_close")


def test_a_sack_stands_when_only_its_spot_is_in_doubt():
    board = Chalkboard().put(QB, 300, 60, chances=Chances.of({Doubt.FRONT})).put(SAFETY, 360, 60).measured(0.5)
    judgement = board.run(20, {SAFETY: (-34, 0)}).run(20).judge(call=Call.QB)
    assert calls(judgement, "sack") == [("sack", "yes", (QB, SAFETY))]
    assert ending(judgement) == ("sack", "too_close")


def test_an_unsure_calibration_bears_on_lines_and_not_on_gaps():
    def judged(board):
        return judge([replace(one, calibration_error_mm=4) for one in board.snapshots], play(), Profile())

    tackled = judged(collision(facing().measured(0.5)))
    assert (calls(tackled, "tackle"), ending(tackled)) == ([("tackle", "yes", (RB, SAFETY))], ("tackle", "too_close"))
    assert ending(judged(Chalkboard().put(RB, 950, 60).run(20, {RB: (39, 0)}).still())) == ("touchdown", "too_close")


def test_a_hole_in_the_recording_is_not_seen():
    board = facing(x=700).run(60, {RB: (60, 0)}).still()
    result = judge(board.snapshots[:25] + board.snapshots[50:], play(), Profile()).result
    assert (result.verdict, result.reason) == ("too_close", "0.5 s of the run are missing from the video")


def test_a_hole_after_the_play_has_ended_changes_nothing():
    board = Chalkboard().put(RB, 950, 60).run(20, {RB: (45, 0)}).run(40).still()
    assert ending(judge(board.snapshots[:35] + board.snapshots[60:], play(), Profile())) == ("touchdown", "yes")


@pytest.mark.parametrize("hidden", [RB, SAFETY])
def test_a_man_who_is_missing_while_it_matters_is_not_seen(hidden):
    board = facing(y=80).run(60, {RB: (120, 0)}).still()
    for index in range(20, 60):
        seen = tuple(one for one in board.snapshots[index].players if one.id != hidden)
        board.snapshots[index] = replace(board.snapshots[index], players=seen)
    result = board.judge().result
    assert (result.verdict, "not seen" in result.reason) == ("too_close", True)


def test_a_measurement_that_is_not_a_number_is_refused():
    with pytest.raises(SkyjudgeError, match="not a number"):
        facing().put(SAFETY, x=float("nan")).judge()


def test_a_lineman_who_was_not_seen_makes_no_sure_fault_of_the_gap_that_he_leaves():
    (whole,) = with_noise(Chalkboard().still().snapshots[-1:], 0.5, 0)
    short = replace(whole, players=whole.players[1:])
    verdicts = {(each.kind, each.verdict) for each in judge([short], play(), Profile()).rulings}
    assert ("men_on_line", "too_close") in verdicts
    assert {kind for kind, verdict in verdicts if verdict == "yes"} == {"player_count"}


def test_a_base_that_can_hardly_be_seen_bears_no_sure_call():
    board = Chalkboard().measured(0.5).put(men.LEFT_END, 395, error_mm=3.0)
    (fault,) = board.judge().rulings
    assert (fault.kind, fault.verdict) == ("over_line", "too_close")
    assert "the left end" in fault.reason


def test_a_fault_that_is_barely_over_its_error_accuses_nobody():
    verdicts = [calls(Chalkboard().measured(0.5).put(men.LEFT_END, 387 + past_mm).judge()) for past_mm in (0.6, 1.6)]
    assert [each[0][:2] for each in verdicts] == [("over_line", "too_close"), ("over_line", "yes")]


def test_a_lineman_who_reads_a_little_short_of_the_line_sets_off_no_sure_faults():
    found = calls(Chalkboard().measured(1.0).put(men.LEFT_GUARD, 375.2).judge())
    assert ("men_on_line", "too_close") in [each[:2] for each in found]
    assert {verdict for _, verdict, _ in found} == {"too_close"}


def test_a_carrier_whose_outline_caught_on_print_may_have_been_tackled_unseen():
    board = facing(y=150).measured(0.5).run(10, {RB: (20, 0)})
    result = board.put(RB, error_mm=3.0).run(30).judge().result
    assert (result.kind, result.verdict, "not seen plainly" in result.reason) == ("no_call", "too_close", True)


@pytest.mark.parametrize(("doubts", "verdict"), [((), "yes"), ((Doubt.PRESENCE,), "too_close")])
def test_a_fall_is_untouched_only_with_every_opponent_in_sight(doubts, verdict):
    board = facing(y=150).measured(0.5).put(men.CORNER, chances=Chances.of(doubts)).run(20, {RB: (40, 0)})
    assert ending(board.put(RB, fallen=True).run(20).judge()) == ("down", verdict)


@pytest.mark.parametrize(("doubts", "verdict"), [((), "yes"), ((Doubt.PRESENCE,), "too_close")])
def test_a_faint_twelfth_man_is_no_sure_fault(doubts, verdict):
    board = Chalkboard().measured(0.5)
    board.men[30] = replace(board.men[SAFETY], id=30, x_mm=700, chances=Chances.of(doubts))
    assert calls(board.judge(), "player_count") == [("player_count", verdict, ())]


def test_curving_away_from_a_defender_is_no_deflection():
    """His rear corner swings to within a tenth of a millimetre of the defender."""
    radius_mm, board = 60, Chalkboard().measured(0.5).put(SAFETY, 500, 43.7, 180, length_mm=16)
    for step, turned in enumerate(number * 0.05 for number in range(-25, 25)):
        board.put(RB, 500 + radius_mm * math.sin(turned), 60 + radius_mm * (1 - math.cos(turned)), math.degrees(turned))
        board.run(1) if step else board.still()
    assert ending(board.judge()) == ("tackle", "too_close")


def test_a_center_who_reads_off_a_doubtful_line_makes_no_sure_stack_with_the_quarterback():
    board = Chalkboard().measured(1.0).put(men.CENTER, 374).put(QB, 340).put(men.LEFT_END, 377.5)
    assert [verdict for _, verdict, _ in calls(board.judge(), "stacking")] == ["too_close"]


@pytest.mark.parametrize("trouble", [{"status": Status.COASTING}, {"error_mm": 2.3}])
@pytest.mark.parametrize(("is_seen_again", "verdict"), [(False, "too_close"), (True, "yes")])
def test_a_tackler_who_is_lost_just_after_his_hit_may_have_fallen(trouble, is_seen_again, verdict):
    board = facing().measured(0.4).run(20, {RB: (34, 0)}).run(10).put(SAFETY, **trouble).run(20)
    if is_seen_again:
        board.put(SAFETY, status=Status.MEASURED, error_mm=0.4)
    result = board.run(10).judge().result
    assert (result.kind, result.verdict) == ("tackle", verdict)
    assert verdict == "yes" or result.reason.endswith("fell")


@pytest.mark.parametrize(("short_by_mm", "expected"), [(0, "too_close"), (12, "yes")])
def test_a_bounce_inside_a_short_hole_is_not_taken_for_a_miss(short_by_mm, expected):
    board = facing().measured(0.3).run(34, {RB: (34 - short_by_mm, 0)})
    turn = board.frame
    snapshots = board.run(30, {RB: (-30, 0)}).still().snapshots
    judgement = judge([one for one in snapshots if abs(one.frame - turn) > 3], play(), Profile())
    assert judgement.result.verdict == expected
    assert short_by_mm or "frames are missing" in judgement.result.reason


def test_the_deciding_frame_is_the_hit_even_if_the_gap_reads_a_little_smaller_afterwards():
    board = facing().measured(0.8).run(15, {RB: (33.6, 0)})
    hit = board.frame
    result = board.run(3).run(1, {RB: (0.5, 0)}).run(20).judge().result
    assert (result.kind, result.verdict, result.frame) == ("tackle", "yes", hit)


def test_an_even_line_has_no_sure_center_to_find_other_faults_by():
    board = Chalkboard().put(men.LEFT_END, x=370).put(men.RIGHT_END, y=185).measured(0.3)
    sure = [kind for kind, verdict, _ in calls(board.judge()) if verdict == "yes"]
    assert sure == ["men_on_line"]


@pytest.mark.parametrize(("error_mm", "verdict"), [(0.4, "yes"), (0.9, "too_close")])
def test_a_lineman_whose_nose_is_not_plainly_seen_may_be_on_the_line(error_mm, verdict):
    board = Chalkboard().measured(0.4).put(men.LEFT_END, x=374, error_mm=error_mm)
    assert [call[1] for call in calls(board.judge(), "men_on_line")] == [verdict]


@pytest.mark.parametrize("phase", range(3))
def test_the_wobble_of_an_outline_that_is_followed_badly_is_no_deflection(phase):
    board = facing(y=78).measured(0.5).put(RB, error_mm=1.6).still()
    for step in range(60):
        board.put(RB, 500 + 2 * step, 60, 8 * math.sin(0.8 * step + phase)).run(1)
    assert ending(board.judge()) != ("tackle", "yes")


@pytest.mark.parametrize(("error_mm", "x", "verdict"), [(0.5, 390, "yes"), (1.3, 390, "too_close"), (1.3, 393, "yes")])
def test_a_base_that_is_not_plainly_seen_is_at_fault_only_by_more_than_a_nose(error_mm, x, verdict):
    board = Chalkboard().measured(0.4).put(men.LEFT_END, x=x, error_mm=error_mm)
    assert [call[1] for call in calls(board.judge(), "over_line")] == [verdict]


def test_a_graze_is_shown_in_the_frame_whose_gap_is_stated():
    stated, shown = [], []
    for seed, noise in product(range(10, 16), range(3)):
        graze = simulate("graze", seed, fps=30)
        tracks = with_noise(graze.snapshots(), 0.5, noise)
        if (result := judge(tracks, graze.play, Profile()).result).by is not None:
            gaps_mm = {one.frame: one.gap_mm for one in gap_history(tracks, result.carrier, result.by)}
            stated.append(Tackling().touch_mm - result.margin_mm)
            shown.append(gaps_mm[result.frame])
    assert len(shown) > 5 and shown == pytest.approx(stated, abs=0.01)


def test_a_likely_tackle_leads_while_the_board_runs_and_its_spot_is_still_open():
    snapshots = with_noise(collision(facing()).snapshots, 0.5, 0)
    leads = []
    for end in range(30, 36):
        judgement = judge(snapshots[:end], play(), Profile())
        leads += [judgement.result.kind for one in judgement.rulings if one.kind == "tackle" and 0.6 < one.chance < 0.9]
    assert set(leads) == {"tackle"}
