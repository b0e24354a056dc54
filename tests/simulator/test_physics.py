import math
from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.simulator.plays.men import Drive
from vision.simulator.plays.outlines import extent, gap, touched_part
from vision.simulator.plays.physics import STEPS_PER_S, advance

WALLS = np.array([300.0, 200.0, 0.0, 0.0])


def base(x, y, heading_deg=0.0, nose=5.0):
    return np.array([x, y, math.radians(heading_deg), 26.0, 15.0, nose])


def polygon(outline):
    x, y, heading, length, width, nose = outline
    arc = np.linspace(-math.pi / 2, math.pi / 2, 200)
    front = zip(length / 2 - nose + nose * np.cos(arc), width / 2 * np.sin(arc), strict=True)
    shape = shapely.Polygon([(-length / 2, -width / 2), *front, (-length / 2, width / 2)])
    return shapely.affinity.translate(shapely.affinity.rotate(shape, heading, (0, 0), use_radians=True), x, y)


def drive(bases, speeds, seconds):
    velocities = [Drive(speed, seed=seed).velocities(int(seconds * STEPS_PER_S)) for seed, speed in enumerate(speeds)]
    return advance(np.array(bases), np.stack(velocities, axis=1), np.ones(len(bases)), WALLS)


anywhere = st.builds(base, st.floats(0, 50), st.floats(0, 50), st.floats(0, 360), st.sampled_from([0.0, 3.0, 7.5]))


@settings(max_examples=150)
@given(anywhere, anywhere)
def test_gaps_agree_with_fine_polygons(a, b):
    assert max(gap(a, b, math.inf)[0], 0) == pytest.approx(polygon(a).distance(polygon(b)), abs=0.01)


def test_a_nose_touches_a_flank_where_it_points():
    assert touched_part(base(4, -20.5, 90), base(0, 0)) == pytest.approx((4, -7.5), abs=0.05)


def test_a_free_base_keeps_its_speed_and_a_backward_runner_reverses():
    start, end = drive([base(20, 50), base(280, 150)], [100, -60], 2.0)[[0, -1]]
    assert (end - start)[:, 0] == pytest.approx([200, -120], rel=0.08)


def test_evenly_matched_bases_stall_each_other():
    path = drive([base(100, 100, nose=0), base(130, 100, 180, nose=0)], [60, 60], 1.0)
    assert abs(path[-1, :, 0] - path[0, :, 0]).max() < 8


def test_a_hit_off_centre_spins_a_base():
    path = drive([base(100, 100), base(140, 109, 90)], [120, 0], 0.5)
    assert math.degrees(path[-1, 1, 2]) > 100


def test_a_scrum_never_overlaps_or_leaves_the_frame():
    rng = np.random.default_rng(0)
    bases = [
        base(230 + 34 * side, 20 + 21 * lane, 180 * side + rng.normal(0, 6)) for side in (0, 1) for lane in range(6)
    ]
    path = drive(bases, [270] * 6 + [40] * 6, 1.0)
    gaps = [gap(a, b, 1.0)[0] for outlines in path[::6] for a, b in combinations(outlines, 2)]
    assert -0.1 < min(gaps) < 0.01
    assert max(extent(outline, 0.0) for outlines in path for outline in outlines) == pytest.approx(300, abs=0.2)
