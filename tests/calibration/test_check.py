"""`skyjudge check` must pass a good table, and must be able to fail."""

from dataclasses import replace

import pytest

from adjudicator.snapshot import Player, Snapshot, Team
from skyjudge.check import read_pairs
from tests.support.paired_bases import PAIRS, photograph_of_pairs
from vision.video.pictures import write_picture


def laid_out(pairs, error_mm=0.3):
    places = [(x, y) for left, y, gap in pairs for x in (left, left + 26 + gap)]
    bases = [Player(id, Team.OFFENSE, x, y, 0, 26, 15, 6, error_mm=error_mm) for id, (x, y) in enumerate(places)]
    return Snapshot(0, 0.0, False, tuple(bases))


def test_gaps_that_read_true_pass(calibration):
    check = read_pairs(laid_out([(150, 70, 0.25), *PAIRS[1:]]), calibration)
    assert check.fault is None
    assert "6 known gaps read within 0.25 mm" in check.statement()[-1]


@pytest.mark.parametrize("gap_mm", [1.2, -1.2, 20, 60])
def test_one_wrong_gap_fails_however_wrong_it_is(gap_mm, calibration):
    check = read_pairs(laid_out([(-70, 480, gap_mm), *PAIRS]), calibration)
    assert "1 of 7 gaps read wrongly" in check.fault
    assert "Passed" not in check.statement()[-1]


def test_a_large_stated_error_excuses_nothing(calibration):
    assert "read wrongly" in read_pairs(laid_out([(150, 70, 2.0), *PAIRS[1:]], error_mm=5), calibration).fault


def test_a_base_that_was_not_seen_fails(calibration):
    snapshot = laid_out(PAIRS)
    assert "no partner" in read_pairs(replace(snapshot, players=snapshot.players[1:]), calibration).fault


@pytest.mark.parametrize("pairs", [[], PAIRS[:3], PAIRS[1:]])
def test_too_few_pairs_prove_nothing(pairs, calibration):
    assert "Too few pairs" in read_pairs(laid_out(pairs), calibration).fault


def test_a_photograph_passes_with_the_boards_true_size_and_fails_with_a_wrong_one(cli, tmp_path):
    write_picture(tmp_path / "pairs.jpg", photograph_of_pairs())

    right_size = cli("check", tmp_path / "pairs.jpg", "--board", "750 x 420")
    assert right_size.status == 0, right_size
    assert "Passed. On this table 6 known gaps" in right_size.stdout
    assert "Every stick reads long" in cli("check", tmp_path / "pairs.jpg", "--board", "787 x 441").refusal
