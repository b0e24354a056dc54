"""The simulator and the rules share no code, so where they agree both are tested."""

from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest

from adjudicator.judge import judge
from adjudicator.profile import Profile
from adjudicator.ruling import Verdict
from calibration.errors import SkyjudgeError
from vision.simulator.looks import Look
from vision.simulator.plays import FAULTS, KINDS, simulate, with_noise
from vision.simulator.plays.game import record_game

LOOK = Look.random(3, plain=True)
STILL_KINDS = ("formation", "field_goal", "incomplete")


@cache
def play_of(kind):
    return simulate(kind, seed=1, look=LOOK)


def judged(play):
    return judge(play.snapshots(), play.play, Profile())


def faults_called(judgement):
    return [ruling for ruling in judgement.rulings if ruling.kind in FAULTS and ruling.verdict is not Verdict.NO]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in STILL_KINDS])
def test_the_rules_find_in_true_tracks_what_the_simulation_says_happened(kind):
    play = play_of(kind)
    truth, judgement = play.truth()["result"], judged(play)
    result = judgement.result
    assert not faults_called(judgement)
    if kind == "graze" and result.verdict is Verdict.TOO_CLOSE:
        return  # It may fall between two frames.
    assert (result.kind, result.carrier) == (truth["kind"], truth["carrier"])
    if "by" in truth:
        assert result.by == truth["by"]
        assert result.side in truth["sides"]
    if "spot_yd" in truth:
        # Touching bases rattle up to 0.15 mm apart, so some frames may pass before one catches them together.
        assert truth["frame"][0] - 1 <= result.frame <= truth["frame"][1] + 6
        assert truth["spot_yd"][0] - 0.3 <= result.spot_yd <= truth["spot_yd"][1] + 0.3


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_made_or_missed_by_the_chosen_margin(fault):
    made, missed = (simulate("formation", 1, look=LOOK, fault=fault, margin_mm=margin) for margin in (0.5, -0.5))
    [(kind, players)] = made.truth()["must"]
    assert kind == fault
    assert any(ruling.kind == fault and set(players) <= set(ruling.players) for ruling in faults_called(judged(made)))
    assert missed.truth()["may"] == []
    assert not faults_called(judged(missed))


def test_a_mended_fault_is_seen_before_the_hand_and_gone_at_the_snap():
    play = simulate("front", 1, look=LOOK, fault="offside", margin_mm=4, mend=True)
    before_hand = play.snapshots()[: play.truth()["hand_frames"][0]]
    [offside] = faults_called(judge(before_hand, play.play, Profile()))
    assert offside.margin_mm == pytest.approx(4, abs=0.5)
    assert play.truth()["must"] == []
    assert not faults_called(judged(play))


def test_scripts_make_the_contact_that_they_name():
    assert "front" in play_of("front").truth()["result"]["sides"]
    assert play_of("side").truth()["result"]["sides"] in (["left"], ["right"])
    assert play_of("back").truth()["no_tackle"]
    assert play_of("tackler_falls").truth()["no_tackle"]
    assert not play_of("near_miss").truth()["no_tackle"]


@pytest.mark.parametrize("kind", ["fumble", "stick_pass", "kickoff"])
def test_bases_never_overlap_through_falls_and_pivots(kind):
    moments = [moment for moment in play_of(kind).scene.frames(5) if not moment.hands]
    assert min(a.gap_mm(b) for moment in moments for a, b in combinations(moment.men, 2)) > -0.1


def test_a_fallen_base_covers_its_length_by_its_height():
    play = play_of("fumble")
    [fallen] = [player for player in play.snapshots()[-1].players if player.fallen]
    figure = play.squads.figures[play.carrier]
    assert (fallen.id, fallen.length_mm, fallen.width_mm) == (play.carrier, figure.length_mm, figure.height_mm)


def test_men_move_only_under_a_hand_or_on_a_running_board():
    snapshots = play_of("catch").snapshots()
    moved = [(before, after) for before, after in pairwise(snapshots) if before.players != after.players]
    assert any(after.hands for _, after in moved)
    assert all(before.running or after.running or after.hands for before, after in moved)


def test_a_quarterback_leaves_or_is_swapped():
    def on_field_at_the_end(kind):
        return {player.id for player in play_of(kind).snapshots()[-1].players}

    assert set(range(22)) - on_field_at_the_end("qb_removed") == {7}
    assert set(range(22)) ^ on_field_at_the_end("qb_swapped") == {7, 22}


def test_a_seed_gives_the_same_play_at_any_frame_rate():
    fast = simulate("side", seed=1, look=LOOK, fps=120).snapshots()
    assert [each.players for each in fast[::4]] == [each.players for each in play_of("side").snapshots()]


def test_noise_stays_within_its_stated_error_about_19_times_in_20():
    exact = play_of("side").snapshots()[:3]
    errors = [
        abs(noisy.x_mm + noisy.length_mm / 2 - true.x_mm - true.length_mm / 2)
        for seed in range(40)
        for snapshot, measured in zip(exact, with_noise(exact, 0.4, seed), strict=True)
        for true, noisy in zip(snapshot.players, measured.players, strict=True)
    ]
    assert 0.93 < np.mean(np.array(errors) <= 0.4) < 0.99


def test_an_unknown_kind_is_refused_with_the_choices():
    with pytest.raises(SkyjudgeError, match="hail_mary.*near_miss"):
        simulate("hail_mary")


def test_each_play_of_a_recording_starts_where_the_last_one_ended():
    recording = record_game(LOOK, minutes=2, seed=1)
    plays, [change_s] = recording.truth["plays"], recording.truth["change_of_ends_s"]
    assert recording.time_s >= 120
    assert {"kickoff", "incomplete", "interception"} <= {play["kind"] for play in plays}
    for last, play in pairwise(plays):
        changed_ends = last["start_s"] < change_s < play["start_s"]
        spot_yd = 100 - last["spot_yd"] if changed_ends else last["spot_yd"]
        assert play["line_of_scrimmage"] == pytest.approx(spot_yd, abs=0.06)
        assert (play["direction"] != last["direction"]) == (last["turnover"] != changed_ends)
    for start_s in (*recording.truth["practice_s"], *(play["start_s"] for play in plays)):
        assert [recording.scene.at(round((start_s + shift) * 240)).running for shift in (-0.1, 0.1)] == [False, True]
