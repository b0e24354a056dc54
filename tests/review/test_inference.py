"""Finding and inferring plays on the simulator's true tracks, with a camera's noise on them."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from adjudicator.game.actions import BallDown, Kick, Touchdown
from adjudicator.game.statements import How, Statement
from adjudicator.game.terms import Coach, Setup
from adjudicator.judge import judge
from adjudicator.play import Direction
from adjudicator.profile import Profile
from adjudicator.ruling import Kind, Verdict
from adjudicator.snapshot import Chances, Doubt
from adjudicator.tracks import Tracks
from calibration.board import Board
from calibration.errors import SkyjudgeError
from skyjudge.formats.tracks import read_tracks
from skyjudge.play.explaining import Move, explain, leave_alike
from skyjudge.play.following import Found, follow
from skyjudge.play.rehearsals import set_up_again
from skyjudge.play.sequels import Finish, best_sequel
from skyjudge.play.snaps import Snap
from skyjudge.report.motion import Motion
from skyjudge.report.records import Guess
from skyjudge.report.scouting.box_score import BoxScore
from skyjudge.sources.recording.joining import Formations
from skyjudge.sources.recording.stretches import Stretch, plays_of, settle_play
from skyjudge.workbench.bench import Write
from skyjudge.workbench.corrections import Correction, Deciding
from tests.support.games import down_at, kicking_off
from tests.support.recordings import SAMPLES
from tests.support.stored_plays import footage_of, reported, ruled, ruled_in_turn
from tests.support.true_footage import found_in
from vision.simulator.looks import Look
from vision.simulator.plays import simulate, with_noise
from vision.simulator.plays.game import record_game
from vision.simulator.plays.physics import STEPS_PER_S
from vision.simulator.plays.whole_game import record_whole_game


@pytest.fixture(scope="module")
def recording():
    return record_game(Look.random(1, plain=True), minutes=3.4, seed=1)


@pytest.fixture(scope="module")
def found(recording):
    return found_in(recording.scene)


@pytest.fixture(scope="module")
def pairs(recording, found):
    return list(zip(reported(found, recording.scene.cover.board), recording.truth["plays"], strict=True))


def test_every_play_is_found_and_no_practice_run_is_one(recording, pairs):
    assert len(recording.truth["practice_s"]) == 2
    assert {"kickoff", "incomplete", "interception"} <= {truth["kind"] for _, truth in pairs}
    for play, truth in pairs:
        assert play.start_s == pytest.approx(truth["start_s"], abs=0.1)
        assert play.runs == len(truth["runs_s"])
        assert play.direction == truth["direction"]
        assert play.los_yd == pytest.approx(truth["line_of_scrimmage"], abs=0.25)


def test_gains_and_possession_come_from_the_next_formation(pairs):
    for play, truth in pairs[:-1]:
        assert play.gain_source == ("tracks" if play.is_kick or play.way == "incomplete" else "next_formation")
        assert play.gain_yd == pytest.approx(truth["gain_yd"], abs=0.5)
        assert play.result.kind == truth["result"]
    assert pairs[-1][0].gain_source == "tracks"


def test_coaches_and_downs_are_followed_through_turnovers_and_a_change_of_ends(recording, pairs):
    (change_s,) = recording.truth["change_of_ends_s"]
    going_right = ["home" if truth["start_s"] < change_s else "away" for _, truth in pairs]
    other = {"home": "away", "away": "home"}
    for (play, truth), coach in zip(pairs, going_right, strict=True):
        assert play.offense == (coach if truth["direction"] == "right" else other[coach])
        assert play.down == (None if truth["kind"] == "kickoff" else truth["down"])


@pytest.fixture(scope="module")
def whole_game():
    """Each play's truth, and the plays as they were found and ruled on. Practice is left out."""
    recording = record_whole_game(Look.random(32, plain=True), seed=32, plays=12)
    truths, found = recording.truth["plays"], found_in(recording.scene)
    plays = [one for one in found if any(abs(one[0].snap.time_s - truth["start_s"]) < 0.2 for truth in truths)]
    return truths, ruled_in_turn(plays, recording.scene.cover.board)


def test_a_penalty_is_no_gain_and_half_time_is_no_new_game(whole_game):
    truths, plays = whole_game
    followed = follow(plays, Setup(), Profile())
    assert not any(one.starts_a_game or one.is_practice for one in followed)
    assert truths[3]["what_followed"] == ["penalty"]
    assert followed[3].ending.spot_yd == pytest.approx(truths[3]["spot_yd"], abs=0.5)
    for one, truth in zip(followed, truths, strict=True):
        assert (one.record.before.possession, one.record.before.down) == (truth["offense"], truth["down"])
        assert ("penalty" in one.besides) == (truth is truths[3])


@pytest.mark.parametrize("half_time", [4, 8])
def test_of_several_scores_half_time_follows_the_one_midway_between_the_changes_of_ends(whole_game, half_time):
    """Each kick is run back for a touchdown, so that every kickoff may begin the second half."""
    _, ((kickoff, returned), *_) = whole_game
    scored = replace(returned.judgement.result, kind=Kind.TOUCHDOWN, verdict=Verdict.YES)
    ruling, is_right, plays = replace(returned, judgement=replace(returned.judgement, result=scored)), True, []
    for number in range(1, 2 * half_time + 1):
        snap = Snap(
            time_s=60 * number, los_yd=30 if is_right else 70, direction=["left", "right"][is_right], kick="kickoff"
        )
        plays.append((Found(snap, Statement(play_id=number)), ruling))
        is_right = is_right if number in (half_time // 2, half_time * 3 // 2) else not is_right
    followed = follow(plays, Setup(), Profile())
    assert [one.record.before.period for one in followed] == [1] * half_time + [2] * half_time


def test_half_time_is_among_the_explanations_of_a_kickoff_that_a_score_explains_too():
    scored = kicking_off(Touchdown(), Kick(good=False), down_at(40), Touchdown())
    kickoff = Snap(time_s=0, los_yd=30, direction=Direction.RIGHT, kick="kickoff")
    stories = [[move.words for move in one.moves] for one in explain(scored.state, kickoff, scored.context(0))]
    assert stories[0] == ["extra point good"] and ["extra point good", "the end of the 1st half"] in stories


@pytest.mark.parametrize(("ruled_yd", "lines_yd"), [(34.4, [29.4, 30]), (35.1, [30.1])])
def test_a_spot_that_is_a_little_off_before_a_penalty_is_offered_at_their_line_too(ruled_yd, lines_yd):
    game = kicking_off(down_at(38))
    state = game.state
    spots = {ruled_yd: 0.7, 35: 6}
    openings = [Move("down", cost, (BallDown(spot_yd=spot, carrier=state.possession),)) for spot, cost in spots.items()]
    found = explain(state, Snap(time_s=0, los_yd=30, direction=state.direction), game.context(0), openings)
    alike = [one.state.los_yd for one in found if leave_alike(one.state, found[0].state)]
    assert alike == pytest.approx(lines_yd)


def test_a_run_from_the_same_line_is_practice_where_it_would_make_a_fifth_down(whole_game):
    _, (kickoff, (incomplete, ruling), run, *_) = whole_game
    for count, practice in ((2, 0), (4, 1)):
        passes = [(Found(incomplete.snap, Statement(play_id=100 + one)), ruling) for one in range(count)]
        followed = follow([kickoff, *passes, run], Setup(), Profile())
        assert sum(one.is_practice for one in followed) == practice
        assert followed[-1].record.before.down == count + 1 - practice


def test_a_run_that_is_set_up_again_man_for_man_is_practice(whole_game):
    truths, plays = whole_game
    _, (_, incomplete), (run, _), *_ = plays
    rehearsal = Found(run.snap, Statement(play_id=100)), incomplete
    followed = follow([*plays[:2], rehearsal, *plays[2:]], Setup(), Profile())
    assert [place for place, one in enumerate(followed) if one.is_practice] == [2]
    assert [one.record.before.down for one in followed if not one.is_practice] == [truth["down"] for truth in truths]


def test_coaches_who_always_line_up_alike_rehearse_nothing():
    rng, lines_yd = np.random.default_rng(0), (20, 26, 26, 33, 45, 45, 52, 60)
    formation = rng.uniform((-10, 0), (10, 50), (22, 2))
    snaps = [
        Snap(time_s=0, los_yd=los_yd, direction="right", men_yd=rng.normal(formation + (los_yd, 0), 0.3).tolist())
        for los_yd in lines_yd
    ]
    assert set_up_again(snaps) == set()


def test_a_pitch_that_seems_to_end_at_the_mirrored_line_is_no_turnover(whole_game):
    _, (_, _, _, (run, ruling), *_) = whole_game
    pitch = Found(Snap(time_s=60, los_yd=39, direction="right"), run.said)
    at_the_other_end = Found(Snap(time_s=90, los_yd=46, direction="left"), Statement(play_id=100))
    judgement = replace(ruling.judgement, result=replace(ruling.judgement.result, spot_yd=46))
    misread = replace(ruling, how=How.PITCH, judgement=judgement)
    first, second = follow([(pitch, misread), (at_the_other_end, ruling)], Setup(), Profile())
    assert first.ends_change and first.ending.spot_yd == 54
    assert second.record.before.possession is first.record.before.possession


@pytest.mark.parametrize("pause_s", [60, 1800])
def test_two_games_in_one_video_are_told_apart(whole_game, pause_s):
    _, plays = whole_game
    later_s = plays[-1][0].snap.time_s + pause_s
    again = [
        (
            Found(one.snap.model_copy(update={"time_s": one.snap.time_s + later_s}), Statement(play_id=100 + place)),
            ruling,
        )
        for place, (one, ruling) in enumerate(plays)
    ]
    followed = follow([*plays, *again], Setup(), Profile())
    assert [place for place, one in enumerate(followed) if one.starts_a_game] == [len(plays)]
    assert followed[-1].record.before == followed[len(plays) - 1].record.before


def test_the_box_score_is_the_games(pairs):
    box = BoxScore.of((play, side) for play, _ in pairs for side in Coach)
    downs = [truth for _, truth in pairs if truth["call"] in ("rb", "qb")]
    kinds = Counter(truth["kind"] for truth in downs)
    passes = kinds["catch"] + kinds["incomplete"] + kinds["interception"]
    assert (box.plays, box.passes, box.completions) == (len(downs), passes, kinds["catch"])
    assert (box.runs, box.sacks_taken) == (len(downs) - passes - kinds["sack"], kinds["sack"])
    assert (box.turnovers, box.third_downs) == (kinds["interception"], sum(truth["down"] == 3 for truth in downs))
    assert box.yards == pytest.approx(sum(one["gain_yd"] for one in downs if one["kind"] != "interception"), abs=1)


def test_no_guess_is_stated_as_sure(pairs):
    for play, _ in pairs:
        assert not any(call.is_fault for call in play.calls)
        if not play.is_kick:  # Only the returner lies on his side, so nothing of a kick is guessed.
            assert {Guess.CARRIER, Guess.RESULT, Guess.GAIN} <= set(play.guesses)
            assert all(call.inferred and call.verdict is Verdict.TOO_CLOSE for call in play.calls)


def test_a_result_is_sure_only_once_all_that_it_rests_on_is_confirmed(recording, found, pairs):
    run = pairs[1][0]

    def told(**said):
        def say(workbench):
            workbench.correct(1, Correction(**said), Write())

        return reported(found[1:2], recording.scene.cover.board, say)[0].result

    assert told(how="run").inferred
    confirmed = told(last_carrier=run.carrier, how="run")
    assert (confirmed.kind, confirmed.verdict, confirmed.inferred) == ("tackle", Verdict.YES, False)
    with pytest.raises(SkyjudgeError, match="not on the offense"):
        told(last_carrier=15, how="run")


def test_a_punt_whose_returner_is_only_seen_once_he_stands_is_still_a_punt():
    punt = simulate("punt", seed=1)
    seen = [replace(one, players=tuple(man for man in one.players if not man.fallen)) for one in punt.snapshots()]
    found, tracks = settle_play("1", seen, punt.play.board, Formations(Profile()))
    (play,), ruling = reported([(found, tracks)], punt.play.board), ruled(footage_of(tracks, punt.play.board))
    motion = Motion(tracks, ruling.account.play(punt.play.board), ruling.judgement, Profile())
    assert (play.call, play.carrier, play.turnover) == ("punt", punt.play.carrier, True)
    assert play.spot_yd == pytest.approx(punt.spot_yd, abs=0.3)
    assert [len(route.runs) for route in motion.diagram().routes if route.has_ball] == [1]
    assert play.carrier in [base.player for base in play.bases]


@pytest.mark.parametrize(("kind", "seed", "renumbered"), [("punt", 2, 12), ("punt", 3, 0), ("kickoff", 2, 0)])
def test_a_man_who_only_got_a_new_number_at_the_stop_is_not_taken_for_the_returner(kind, seed, renumbered):
    kick = simulate(kind, seed=seed)
    restart = kick.runs[1].start * kick.fps / STEPS_PER_S - 8

    def seen(snapshot):
        numbers = {renumbered: 50, kick.carrier: 60} if snapshot.frame >= restart else {kick.carrier: 60}
        men = (replace(man, id=numbers.get(man.id, man.id)) for man in snapshot.players if not man.fallen)
        return replace(snapshot, players=tuple(men))

    result = ruled(footage_of(map(seen, with_noise(kick.snapshots())), kick.play.board)).judgement.result
    assert (result.carrier, result.spot_yd) == (60, pytest.approx(kick.spot_yd, abs=0.3))


def test_print_that_was_taken_for_a_base_has_no_path_and_no_speed():
    run = simulate("side", seed=1)
    ghost = replace(run.snapshots()[0].players[0], id=99, x_mm=20, y_mm=20, chances=Chances.of({Doubt.PRESENCE}))
    seen = [replace(one, players=(*one.players, ghost)) for one in run.snapshots()]
    motion = Motion(Tracks.of(seen), run.play, judge(seen, run.play, Profile()), Profile())
    assert len(motion.diagram().routes) == len(motion.bases()) == 22


def test_a_man_who_is_only_put_down_for_a_later_practice_run_cannot_have_returned_the_kick():
    punt = simulate("punt", seed=1)
    kick = punt.snapshots()
    last = kick[-1]
    spare = replace(last.players[0], id=99, x_mm=20, y_mm=20)
    practice = [
        replace(
            last,
            frame=last.frame + step,
            time_s=last.time_s + step / 30,
            running=30 < step < 45,
            players=(*last.players, spare),
        )
        for step in range(20, 55)
    ]
    found, _ = settle_play("1", kick, punt.play.board, Formations(Profile()))
    (play,) = reported([(found, [*kick, *practice])], punt.play.board)
    assert (play.carrier, play.runs) == (punt.play.carrier, 2)


def test_a_foul_that_is_too_close_to_call_hardly_counts_against_a_story():
    pitch = simulate("pitch", seed=1)

    def seen(man):
        return replace(man, error_mm=0.3, chances=Chances(front=0.3)) if man.id == pitch.play.carrier else man

    snapshots = [replace(one, players=tuple(map(seen, one.players))) for one in pitch.snapshots()]
    snap = Snap(time_s=0, los_yd=pitch.play.los_yd, direction=pitch.play.direction)
    after = snap.model_copy(update={"time_s": 60, "los_yd": pitch.spot_yd})
    ruling = ruled(footage_of(snapshots, pitch.play.board), after)
    assert (Kind.ILLEGAL_PITCH, Verdict.TOO_CLOSE) in [(one.kind, one.verdict) for one in ruling.judgement.rulings]
    assert (ruling.how, ruling.judgement.result.carrier) == ("pitch", pitch.play.stops[0].carrier)
    assert ruling.account.certainty > 0.4


def test_a_play_found_from_both_sides_of_a_border_counts_once(found):
    plays = [play for play, _ in found]
    stretches = [Stretch(plays=plays[:3], unseen_s=0), Stretch(plays=plays[2:], unseen_s=0)]
    assert plays_of(stretches) == plays


@pytest.mark.parametrize(
    ("ending", "following", "spot_yd", "turnover", "ends_change"),
    [
        ((Kind.TACKLE, 64, False), (64.2, "right", None), 64.2, False, False),
        ((Kind.TACKLE, 64, False), (64.2, "left", None), 64.2, True, False),
        ((Kind.TACKLE, 64, False), (35.8, "left", None), 64.2, False, True),
        ((Kind.TACKLE, 64, False), (55, "right", None), 55, False, False),
        ((Kind.TOUCHDOWN, 101, False), (30, "right", "kickoff"), 100, False, False),
        ((Kind.TOUCHDOWN, 101, False), (95, "right", None), 100, False, False),
        ((Kind.TOUCHDOWN, -1, True), (70, "left", "kickoff"), 0, True, False),
        ((Kind.TACKLE, 64, False), (30, "right", "kickoff"), None, False, False),
        ((Kind.TACKLE, 40, False), (30, "right", "kickoff"), None, False, True),
    ],
    ids=["gain", "on downs", "other end", "penalty", "touchdown", "try", "returned", "field goal", "half time"],
)
def test_what_the_next_formation_says_of_a_play_from_the_60(ending, following, spot_yd, turnover, ends_change):
    snap = Snap(time_s=0, los_yd=60, direction=Direction.RIGHT)
    after = Snap(time_s=60, **dict(zip(("los_yd", "direction", "kick"), following, strict=True)))
    sequel = best_sequel(snap, Finish(*ending), after, Profile().game)
    assert (sequel.spot_yd, sequel.turnover, sequel.ends_change) == (spot_yd, turnover, ends_change)


def test_a_play_in_which_no_carrier_can_be_proposed_can_still_be_confirmed():
    run = simulate("side", seed=1)
    seen = [replace(one, players=tuple(man for man in one.players if not 7 <= man.id <= 10)) for one in run.snapshots()]
    found = [settle_play("1", seen, run.play.board, Formations(Profile()))]
    (play,) = reported(found, run.play.board, lambda workbench: workbench.decide(1, Deciding(), Write()))
    assert (play.carrier, play.guesses) == (None, [])


def test_a_confirmed_stick_pass_names_its_receiver_whose_pivot_is_then_legal():
    board = Board(750, 420)
    found = settle_play("1", read_tracks(SAMPLES / "stick_pass" / "tracks.csv.gz"), board, Formations(Profile()))
    told = Correction(last_carrier=3, how="catch", counted_runs=3)
    (play,) = reported([found], board, lambda workbench: workbench.correct(1, told, Write()))
    assert [call.kind for call in play.calls] == ["pivot", "tackle"]
