"""The live picture's delay, by a clock that the tests keep."""

import numpy as np
import pytest

from skyjudge.broadcast.delay import DELAY_S, DelayLine


def shown(times_s, arrivals_s):
    """Each frame that a viewer sees, with when he first sees it. He looks every millisecond."""
    line, coming, seen = DelayLine(), list(enumerate(zip(times_s, arrivals_s, strict=True))), {}
    for now_s in np.arange(0, arrivals_s[-1] + 1, 0.001):
        while coming and coming[0][1][1] <= now_s:
            number, (time_s, _) = coming.pop(0)
            line.add(number, time_s, now_s)
        if (number := line.take(now_s)) is not None:
            seen.setdefault(number, now_s)
    return seen


def test_a_tracker_that_stops_to_judge_costs_no_frame_and_no_pause():
    times_s = np.arange(60) / 30
    seen = shown(times_s + 500, np.where((times_s > 1) & (times_s < 1.25), 1.25, times_s))
    assert list(seen) == list(range(60))
    assert list(seen.values()) == pytest.approx(times_s + DELAY_S, abs=0.002)


@pytest.mark.parametrize(("fps", "rate"), [(15, 15), (25, 25), (29.97, 30), (50, 30), (60, 30), (120, 30)])
def test_a_fast_camera_is_thinned_to_30_frames_a_second_and_a_slow_one_is_not(fps, rate):
    times_s = np.arange(round(4 * fps)) / fps
    assert len(shown(times_s, times_s)) == pytest.approx(4 * rate, abs=2)


@pytest.mark.parametrize("clock_s", [-100, 100])
def test_another_camera_is_shown_whatever_its_clock(clock_s):
    arrivals_s = np.arange(60) / 30
    seen = shown(arrivals_s + clock_s * (arrivals_s >= 1), arrivals_s)
    assert [seen[number] for number in range(30, 60)] == pytest.approx(arrivals_s[30:] + DELAY_S, abs=0.002)


def test_a_viewer_who_was_held_up_does_not_stay_behind():
    line = DelayLine()
    for number in range(10):
        line.add(number, number / 30, number / 30)
    assert line.take(DELAY_S + 9 / 30 + 0.001) == 7
