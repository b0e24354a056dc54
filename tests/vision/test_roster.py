"""Who is in the game: spares, a twelfth man, men who never move, and a man whom only a tap gives away."""

from dataclasses import replace
from math import dist, log

import numpy as np
import pytest

from adjudicator.snapshot import DOUBTFUL, Doubt
from adjudicator.tracks import Tracks
from calibration.presets import ASSUMED_620
from tests.support.table import at
from vision.bounds import ALWAYS, shipped
from vision.detect.detector import Detector
from vision.fit.joint import fit_play
from vision.simulator.figures import Figure, Placed
from vision.simulator.filming import film
from vision.simulator.plays import simulate
from vision.track import roster
from vision.track.evidence import Front, Presence
from vision.track.sightings import Stint
from vision.track.track import Track
from vision.track.tracker import Tracker


@pytest.fixture(scope="module")
def squads(table):
    rng = np.random.default_rng(1)
    return [[Figure.random(rng, kit) for _ in range(13)] for kit in (table.look.offense, table.look.defense)]


def teams(squads, line_mm, advance_mm=0.0):
    """Eleven a side, in two rows each. The goal line that the offense attacks is at 600."""
    return [
        Placed(squad[n], line_mm + way * (22 + 40 * (n // 7)) + advance_mm, 55 + 35 * (n % 7), 90 + 90 * way)
        for squad, way in zip(squads, (-1, 1), strict=True)
        for n in range(11)
    ]


def are_listed_alone(snapshot, men):
    return len({at(snapshot, man).id for man in men}) == len(snapshot.players)


@pytest.mark.parametrize("line_mm", [300, 570])
def test_spares_in_an_end_zone_displace_nobody_even_with_defenders_in_the_other(table, squads, line_mm):
    men, spares = teams(squads, line_mm), [Placed(squads[n % 2][11 + n // 2], -30, 80 + 70 * n, 0) for n in range(3)]
    live = table.track([men + spares] * 2)
    assert are_listed_alone(live[0], men) and are_listed_alone(fit_play(live)[0], men)


def test_a_spare_beside_a_goal_line_defense_is_the_one_who_does_not_run(table, squads):
    spare = Placed(squads[1][11], 615, 20, 180)
    tracks = fit_play(table.track([[*teams(squads, 570, -2 * max(step, 0)), spare] for step in range(-2, 8)]))
    assert are_listed_alone(tracks[0], teams(squads, 570))


def test_a_spare_does_not_make_up_a_short_team_but_a_returner_is_a_player(table, squads):
    *men, last = teams(squads, 300)
    deep = replace(last, x_mm=630)
    assert are_listed_alone(fit_play(table.track([[*men, deep]]))[0], [*men, deep])
    assert are_listed_alone(fit_play(table.track([[*men, Placed(squads[0][11], -30, 80, 0)]]))[0], men)


def test_what_may_be_print_does_not_make_a_spare_of_a_deep_safety(table, squads, monkeypatch):
    men, safety = teams(squads, 300), Placed(squads[1][11], 630, 160, 180)
    assert are_listed_alone(table.track([[*men, safety]])[0], men)
    faint_mm = men[-1].x_mm, men[-1].y_mm
    monkeypatch.setattr(Track, "print_odds", property(lambda one: -3 if dist(one.pose[:2], faint_mm) < 5 else -9))
    assert are_listed_alone(table.track([[*men, safety]])[0], [*men, safety])


def test_a_twelfth_man_on_the_field_is_a_player(table, squads):
    men = [*teams(squads, 300), Placed(squads[1][11], 470, 160, 180)]
    (snapshot,) = fit_play(table.track([men]))
    assert are_listed_alone(snapshot, men)
    assert max(man.chances.presence for man in snapshot.players) < DOUBTFUL


def test_men_fixed_by_magnets_are_tracked_and_are_no_print(table):
    play = simulate("touchdown", 3, look=table.look, magnets=4, still_s=0.1)
    true, tracker = Tracks.of(play.snapshots()), Tracker(table.calibration)
    fixed = np.ptp(true.poses[..., :3], axis=0).max(axis=1) == 0
    pictures = enumerate(film(play.scene, play.squads, play.fps))
    tracks = fit_play([tracker.update(picture, frame, frame / play.fps) for frame, picture in pictures])
    assert fixed.sum() == 4 and abs(tracks.running.sum() - true.running.sum()) <= 1
    for man in (true.player(-1, number) for number in true.ids[fixed]):
        assert {at(each, man).chances.presence < DOUBTFUL for each in tracks} == {True}


@pytest.fixture
def overlooked(table, monkeypatch):
    """The detector never sees the last man of the lineup."""
    poses = Detector._poses
    monkeypatch.setattr(Detector, "_poses", lambda *given: (found := poses(*given))[(found[:, :2] < (440, 200)).any(1)])
    return table.lineup()[-1]


def test_a_tap_finds_a_man_who_was_missed_and_makes_nobody_of_bare_turf(table, overlooked):
    tracker, camera = Tracker(table.calibration), table.calibration.camera
    assert len(tracker.update(table.stage.picture(table.lineup()), 0, 0.0).players) == 7
    tracker.expect(camera.project([overlooked.x_mm, overlooked.y_mm], 28), frame=1)
    for place in ([100, 100], [300, 165], [60, 40]):
        tracker.expect(camera.project(place), frame=1)
    snapshot = tracker.update(table.stage.picture(table.lineup()), 1, 1 / 30)
    assert are_listed_alone(snapshot, table.lineup()) and at(snapshot, overlooked).chances.presence == 0


def test_a_tap_for_the_snap_is_not_looked_under_once_the_board_has_run(table, monkeypatch):
    tracker, searches, back = Tracker(table.calibration), [], table.lineup()[0]
    monkeypatch.setattr(roster, "FULL_SQUAD", 4)
    monkeypatch.setattr("vision.detect.hints.search_under", lambda *given: searches.append(given) or [])
    tracker.expect(table.calibration.camera.project([back.x_mm, back.y_mm], 5))
    for frame, advance_mm in enumerate([0, 0, *range(0, -30, -2)]):
        snapshot = tracker.update(picture := table.stage.picture(table.lineup(advance_mm)), frame, frame / 30)
    assert snapshot.running
    for frame in range(snapshot.frame + 1, 75):
        snapshot = tracker.update(picture, frame, frame / 30)
    assert not searches and are_listed_alone(snapshot, table.lineup(advance_mm))


def test_a_tap_on_a_figure_also_finds_a_missed_man_whom_he_leans_over(table, overlooked, monkeypatch):
    tracker, neighbour = Tracker(table.calibration), table.lineup()[-2]
    assert len(tracker.update(picture := table.stage.picture(table.lineup()), 0, 0.0).players) == 7
    line_of_sight_mm = np.array([(man.x_mm, man.y_mm) for man in (overlooked, neighbour)], float)
    monkeypatch.setattr("vision.detect.hints.under_a_tap", lambda *_: line_of_sight_mm)
    tracker.expect((0, 0), frame=1)
    assert are_listed_alone(tracker.update(picture, 1, 1 / 30), table.lineup())


@pytest.mark.parametrize(
    ("chance", "surplus", "is_kept"), [(0.7, False, True), (0.7, True, False), (0.95, False, False)]
)
def test_a_faint_man_is_kept_while_there_is_room_for_him(chance, surplus, is_kept):
    bounds = replace(shipped(), weights={Doubt.PRESENCE: {ALWAYS: log(chance / (1 - chance))}})
    assert Stint(0, False, Front(), (), Presence(surplus=surplus)).is_a_players(bounds) == is_kept


def test_a_field_with_nobody_on_it_is_short_of_men():
    assert roster.is_short([], ASSUMED_620)
