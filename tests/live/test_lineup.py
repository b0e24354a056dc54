"""The formation watch, on the true tracks of the sample in which a hand mends an offside."""

from dataclasses import replace

import pytest

from adjudicator.play import Play
from adjudicator.profile import Profile
from skyjudge.demo.clips import SAMPLE_FOLDER, read_clips
from skyjudge.formats.tracks import read_tracks
from skyjudge.live.lineup import LineupWatch

CLIP = next(clip for clip in read_clips(SAMPLE_FOLDER) if clip.video.parent.name == "offside")
PLAY = Play(CLIP.play.board(), CLIP.play.line_of_scrimmage, CLIP.play.direction, CLIP.play.to_go)
AT_FAULT, MENDED = CLIP.holds


@pytest.fixture(scope="module")
def snapshots():
    return [one for one in read_tracks(CLIP.video.with_name("tracks.csv.gz")) if one.frame >= AT_FAULT - 20]


def formations(watch, snapshots, is_audible=False):
    """By frame."""
    shown = {}
    for snapshot in snapshots:
        watch.see(snapshot)
        if watch.is_due:
            watch.check(PLAY, Profile(), is_audible)
        shown[snapshot.frame] = watch.formation
    return shown


def test_a_fault_is_shown_with_its_remedy_and_cleared_within_half_a_second_of_the_hands_leaving(snapshots):
    shown = formations(LineupWatch(), snapshots)
    (fault,) = [ruling for ruling in shown[AT_FAULT].rulings if ruling.verdict == "yes"]
    assert (shown[AT_FAULT].verdict, fault.kind) == ("fault", "offside")
    assert fault.move_mm[0] >= fault.margin_mm > 0
    last_hand = max(one.frame for one in snapshots if one.hands)
    assert shown[last_hand].verdict == "setting_up"
    assert shown[last_hand + 15].verdict == "legal"
    assert shown[snapshots[-1].frame] is None


def test_a_defender_who_is_moved_after_the_set_with_no_audible_is_flagged(snapshots):
    before_snap = [one for one in snapshots if one.frame <= MENDED]
    for is_audible in (False, True):
        formation = formations(LineupWatch(), before_snap, is_audible)[MENDED]
        assert formation.verdict == "legal"
        assert any(ruling.kind == "illegal_pivot" for ruling in formation.rulings) == is_audible


def test_a_play_reaches_back_before_the_last_hands_but_not_into_an_earlier_run(snapshots):
    watch = LineupWatch()
    first_hand = min(one.frame for one in snapshots if one.hands and one.frame > AT_FAULT)
    for snapshot in snapshots:
        watch.see(snapshot)
        if snapshot.frame == MENDED:
            assert watch.lead_in()[0].frame < first_hand
    watch.see(replace(snapshots[-1], frame=snapshots[-1].frame + 1))
    assert watch.lead_in()[0].frame > max(one.frame for one in snapshots if one.running)
