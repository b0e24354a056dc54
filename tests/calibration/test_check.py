"""`skyjudge check` must pass a good table, and must be able to fail."""

from dataclasses import replace

import numpy as np
import pytest

from adjudicator.snapshot import Player, Snapshot, Team
from calibration.board import Board
from skyjudge.check import STICK_MM, read_pairs
from vision.simulator.figures import Figure, Placed
from vision.simulator.looks import Look
from vision.simulator.stage import Stage
from vision.video.pictures import write_picture

PAIRS = [(x, y, gap) for x, gap in ((150, 0.0), (480, STICK_MM)) for y in (70, 210, 350)]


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
    look = Look.random(3, plain=True, board=Board(750, 420))
    rng, things = np.random.default_rng(0), []
    for x_mm, y_mm, gap_mm in PAIRS:
        left, right = Figure.random(rng, look.offense), Figure.random(rng, look.defense)
        apart_mm = (left.width_mm + right.width_mm) / 2 + gap_mm
        things += [Placed(left, x_mm, y_mm, 90), Placed(right, x_mm + apart_mm, y_mm, 90)]
    write_picture(tmp_path / "pairs.jpg", Stage(look).picture(things, 0))

    right_size = cli("check", tmp_path / "pairs.jpg", "--board", "750 x 420")
    assert right_size.status == 0, right_size
    assert "Passed. On this table 6 known gaps" in right_size.stdout
    assert "Every stick reads long" in cli("check", tmp_path / "pairs.jpg", "--board", "787 x 441").refusal
