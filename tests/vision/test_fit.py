"""The fit, on readings whose errors are known because the test puts them there."""

import numpy as np
import pytest

from adjudicator.doubt import allowing_for_wild_misses
from adjudicator.geometry import gaps_between, outlines, pose_of
from adjudicator.snapshot import Player, Team
from vision.fit.equations import Equations
from vision.fit.joint import fit_play
from vision.fit.moulds import mould_sizes
from vision.fit.separation import separation
from vision.fit.sureness import Sureness
from vision.learn.figures import TRAITS
from vision.measure.measurer import Reading
from vision.track.evidence import Front, Presence
from vision.track.sightings import Glance, Sighting, Stint, TrackedSnapshot

FRAMES = np.arange(45)


class Man:
    """He is read exactly, and odometry follows him exactly, until a test says otherwise."""

    def __init__(self, x_mm, y_mm=50.0, heading_deg=0.0, size_mm=(27, 16, 0)):
        self.true = np.column_stack(np.broadcast_arrays(x_mm, y_mm, heading_deg)).astype(float)
        self.read, self.sizes = self.true.copy(), np.tile(size_mm, (len(FRAMES), 1)).astype(float)
        self.spreads = np.tile((0.25, 0.25, 0.25, 0.25, 0.6, 0.6), (len(FRAMES), 1))

    def odometer(self, frame):
        return np.r_[self.true[frame] - self.true[0], 1e-3 * frame, 1e-2 * frame]

    def sighting(self, number, frame):
        reach, standing = np.full(12, 15.0), np.array([0, 1.0, 0])
        reading = Reading(
            self.read[frame], self.sizes[frame], self.spreads[frame], reach, reach / 15, 0, reach[:3], standing, 8
        )
        odometer = self.odometer(frame)
        return Sighting(
            number,
            Stint(number, False, Front().after(reading, 0), (), Presence().after(reading, 0)),
            1,
            Glance(reading, odometer, False),
        )


def fitted(*men):
    """For each man, his Player in every frame."""
    players = tuple(Player(number, Team.OFFENSE, 0, 0, 0, 27, 16, 0) for number in range(len(men)))
    sightings = (tuple(man.sighting(number, frame) for number, man in enumerate(men)) for frame in FRAMES)
    tracked = [
        TrackedSnapshot(
            frame, frame / 30, True, players, sightings=each, odometers=np.array([man.odometer(frame) for man in men])
        )
        for frame, each in enumerate(sightings)
    ]
    return list(zip(*(snapshot.players for snapshot in fit_play(tracked)), strict=True))


def gaps_mm(one, other):
    return gaps_between(*(outlines(np.array([pose_of(each) for each in path])) for path in (one, other))).mm


def test_a_clear_view_later_places_him_in_the_scrum_that_he_came_from():
    man = Man(2.0 * FRAMES)
    man.read[:15] += (1.5, -1, 4)
    man.spreads[:15] *= 8
    (path,) = fitted(man)
    assert np.array([(each.x_mm, each.y_mm) for each in path]) == pytest.approx(man.true[:, :2], abs=0.2)


def test_an_outline_that_slides_onto_a_shadow_is_an_error_and_no_deflection():
    man = Man(2.0 * FRAMES)
    man.read[20:28, 1] += 5
    (path,) = fitted(man)
    assert [each.y_mm for each in path] == pytest.approx(man.true[:, 1], abs=0.15)
    assert path[24].error_mm > 2 * path[5].error_mm


@pytest.mark.parametrize("misread_mm", [-0.6, 0.6])
def test_two_bases_that_push_have_no_gap_and_that_mends_their_gap_before(misread_mm):
    runner, blocker = Man(2.0 * FRAMES), Man(np.maximum(2.0 * FRAMES + 27, 67), 53, 180, (27, 19, 0))
    blocker.read[:, 0] += misread_mm
    assert gaps_mm(*fitted(runner, blocker)) == pytest.approx(np.maximum(40 - 2.0 * FRAMES, 0), abs=0.2)


def test_daylight_between_two_bases_that_pass_each_other_is_left_open():
    runner, passer = Man(2.0 * FRAMES), Man(88 - 2.0 * FRAMES, 68.1 + abs(FRAMES - 22) * 0.25, 180, (24, 19, 0))
    assert gaps_mm(*fitted(runner, passer)).min() == pytest.approx(0.6, abs=0.1)


def test_the_fit_s_gap_is_that_of_the_rules_and_its_slopes_are_true():
    rng = np.random.default_rng(0)
    first, second = rng.uniform((0, 0, 0, 23, 13, 0), (0, 0, 6.3, 31, 20, 8), (2, 400, 6))
    second[:, :2] = 25 * (np.exp(1j * rng.uniform(0, 6.3, (400, 1)))).view(float)
    true_mm = gaps_between(outlines(first), outlines(second)).mm
    near, found = abs(true_mm) < 3, separation(first, second)
    assert found.gaps_mm[near] == pytest.approx(true_mm[near], abs=0.04)
    nudges = rng.normal(0, 0.1, (2, 400, 6)) + (0, 0, 0, 0, 0, 0.3)
    moved = separation(*(np.array([first, second]) + nudges * (1, 1, np.radians(1), 1, 1, 1))).gaps_mm
    foreseen = found.gaps_mm + np.vecdot(found.first_slopes, nudges[0]) + np.vecdot(found.second_slopes, nudges[1])
    assert np.percentile(abs(moved - foreseen)[near], 90) < 0.02


def test_bases_of_one_mould_are_measured_together_and_another_mould_is_left_alone():
    sizes_mm = np.array([(27.2, 16, 5), (26.8, 16, 5), (27, 16, 5), (31, 13, 0)])
    said_mm, variances = mould_sizes(sizes_mm, np.full((4, 3), 0.3**2))
    assert said_mm[:2, 0] == pytest.approx([26.9, 27.1], abs=0.03)
    assert variances[:3].max() < 0.3**2 < 3**2 < variances[3].min()


def test_a_base_that_is_alone_on_the_field_learns_nothing_from_moulds():
    said_mm, variances = mould_sizes(np.array([(27.0, 16, 5)]), np.full((1, 3), 0.3**2))
    assert said_mm[0] == pytest.approx([27, 16, 5])
    assert variances.min() > 1000**2


def test_each_mans_sureness_is_what_inverting_his_own_equations_gives():
    rng, blocks, rows = np.random.default_rng(0), [], []
    for knots in (1, 2, 7):
        start = blocks[-1].stop if blocks else 0
        blocks.append(slice(start, start + TRAITS + 3 * knots))
        before = rng.integers(knots, size=200)
        neighbours = start + TRAITS + 3 * np.c_[before, np.minimum(before + 1, knots - 1)]
        traits = start + rng.integers(TRAITS, size=(200, 3))
        rows.append(np.c_[(neighbours[..., None] + np.arange(3)).reshape(-1, 6), traits])
    own, contacts = np.concatenate(rows), np.c_[rows[1], rows[2]]
    parts = [Equations.of(blocks[-1].stop, each, rng.normal(size=each.shape), 0, 1.0) for each in (own, contacts)]
    normal = Equations.joined(parts).normal

    sureness, inverses = Sureness(normal, blocks), [np.linalg.inv(normal.toarray()[each, each]) for each in blocks]
    assert sureness.variances() == pytest.approx(np.concatenate([each.diagonal() for each in inverses]))
    assert np.linalg.inv(sureness.informations) == pytest.approx(np.array([one[:TRAITS, :TRAITS] for one in inverses]))


def test_a_front_that_is_hidden_and_read_short_is_stated_widely_enough_to_hold_the_true_one():
    hidden = Man(FRAMES * 2.0, size_mm=(23, 16, 0))
    hidden.read[:, 0] -= 2
    hidden.spreads[:] = 0.9, 0.25, 0.15, 0.15, 0.5, 1.0
    him, plain, *_ = (path[20] for path in fitted(hidden, *(Man(FRAMES * 2.0, 100.0 + 50 * row) for row in range(5))))
    short_mm = 40 + 27 / 2 - (him.x_mm + him.length_mm / 2)
    assert allowing_for_wild_misses(him.error_mm) > short_mm
    assert plain.error_mm < 0.7
