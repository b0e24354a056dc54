import numpy as np
import pytest

from vision.fit.paths import smooth
from vision.track import sightings

SIZE_MM = np.array([27.0, 16.0])


def sightings_of_a_straight_run(frames=60):
    """He goes 2 mm along x in each frame, and everything is read exactly."""
    rows = np.zeros((frames, sightings.COLUMNS))
    rows[:, sightings.TRAVEL.start] = 2 * np.arange(frames)
    rows[:, sightings.POSE] = rows[:, sightings.TRAVEL] + (100, 50, 0)
    rows[:, sightings.SIZE], rows[:, sightings.SPREAD] = SIZE_MM, (0.15, 0.15, 0.15, 0.15, 0.5)
    rows[:, sightings.SLIP] = np.outer(np.arange(frames), (1e-3, 1e-2))
    return rows, rows[:, sightings.POSE].copy()


def test_a_clear_view_later_places_him_in_the_scrum_that_he_came_from():
    rows, truth = sightings_of_a_straight_run()
    rows[:20, sightings.POSE] += (1.5, -1, 4)
    rows[:20, sightings.SPREAD] *= 8
    fit = smooth(rows, SIZE_MM, truth[:, 2])
    assert fit[:, :2] == pytest.approx(truth[:, :2], abs=0.5)
    assert abs((fit[:, 2] + 180) % 360 - 180).max() < 2
    assert fit[0, 3] < 0.6


def test_a_hidden_edge_is_placed_by_the_other_edge_and_his_known_length():
    rows, truth = sightings_of_a_straight_run()
    rows[:, sightings.POSE.start] += 1.5
    rows[:, sightings.SIZE.start] -= 3
    rows[:, sightings.SPREAD.start + 1] = 1.2
    assert smooth(rows, SIZE_MM, truth[:, 2])[:, 0] == pytest.approx(truth[:, 0], abs=0.1)


def test_readings_made_the_wrong_way_round_count_the_same():
    rows, truth = sightings_of_a_straight_run()
    rows[:30, sightings.POSE.stop - 1] = 180
    fit = smooth(rows, SIZE_MM, truth[:, 2])
    assert fit[:, :2] == pytest.approx(truth[:, :2], abs=1e-6)
    assert np.cos(np.radians(fit[:, 2])) == pytest.approx(1)
