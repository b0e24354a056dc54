from dataclasses import replace

import pytest

from adjudicator.snapshot import Doubt, Team
from vision.simulator.plays import simulate
from vision.teams import assign_teams, read_formation

YELLOW, WHITE = (230, 200, 30), (235, 235, 230)


@pytest.fixture(scope="module")
def formation():
    return simulate("formation", seed=3)


def dressed(snapshot, offense_rgb, defense_rgb):
    """With every team wrong, so that a right answer has to be worked out."""
    men = (
        replace(man, jersey_rgb=offense_rgb, team=Team.DEFENSE)
        if man.team is Team.OFFENSE
        else replace(man, jersey_rgb=defense_rgb, team=Team.OFFENSE)
        for man in snapshot.players
    )
    return replace(snapshot, players=tuple(men))


@pytest.mark.parametrize("jerseys", [(YELLOW, WHITE), (WHITE, YELLOW), (WHITE, WHITE)])
def test_the_formation_tells_the_teams_whatever_they_wear(formation, jerseys):
    true, play = formation.snapshots()[0], formation.play
    (seen,) = assign_teams([dressed(true, *jerseys)], play.los_mm, play.direction.sign)
    assert [man.team for man in seen.players] == [man.team for man in true.players]


def test_a_defender_far_across_the_line_is_still_a_defender_but_in_doubt(formation):
    play, snapshot = formation.play, dressed(formation.snapshots()[0], YELLOW, WHITE)
    stray = replace(snapshot.players[-1], x_mm=play.los_mm - 40 * play.direction.sign)
    (seen,) = assign_teams(
        [replace(snapshot, players=(*snapshot.players[:-1], stray))], play.los_mm, play.direction.sign
    )
    assert seen.players[-1].team is Team.DEFENSE
    assert [Doubt.TEAM in man.doubts for man in seen.players] == [False] * 21 + [True]


def test_with_half_a_team_unseen_an_odd_jersey_is_no_sure_sign_of_a_man_across_the_line(formation):
    play, snapshot = formation.play, dressed(formation.snapshots()[0], YELLOW, WHITE)
    men = sorted(snapshot.players[:17], key=lambda man: man.x_mm * play.direction.sign)
    men[0] = replace(men[0], jersey_rgb=WHITE)
    (seen,) = assign_teams([replace(snapshot, players=tuple(men))], play.los_mm, play.direction.sign)
    assert [man.id for man in seen.players if Doubt.TEAM in man.doubts] == [men[0].id]


def test_the_line_and_the_direction_are_read_from_a_formation(formation):
    play = formation.play
    found = read_formation(formation.snapshots()[0], play.board)
    assert (found.direction_sign, found.sure) == (play.direction.sign, True)
    assert found.los_mm == pytest.approx(play.los_mm, abs=play.board.yard_mm / 2)


def test_a_scrum_is_no_formation():
    play = simulate("near_miss", seed=1)
    assert read_formation(play.snapshots()[-1], play.play.board) is None
