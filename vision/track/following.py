"""Following known men into a new frame: by their pictures, and by the network now and then or where that fails."""

import numpy as np

from adjudicator.geometry import turn_deg
from vision.detect.search import APART_MM
from vision.measure.measurer import Measurer, Reading
from vision.measure.odometry import MOST_MISFIT, align
from vision.track.track import UNREAD_S, Track

WELL_CUT = 1.6, 8.0
"""A crop that is more mm or degrees off its base is cut again."""
_UNALIGNED_VARIANCE = [1.0, 1.0, 16.0]


def follow(
    measurer: Measurer, picture: np.ndarray, tracks: list[Track], hidden: list[bool], time_s: float, mirror: bool | None
) -> None:
    """`hidden` marks those whom a hand has covered since they were seen.

    Unless `mirror` is None, everybody is read, in the mirror or not.
    """
    paints, poses = np.array([track.paint for track in tracks]), np.array([track.pose for track in tracks])
    expected = np.array([track.expected(time_s) for track in tracks])
    strides = align(picture, measurer.camera, paints, poses, expected)
    held = strides.held & ~np.array(hidden)
    due = np.flatnonzero(~held | (mirror is not None) | [track.may_be_falling for track in tracks])
    starts = np.where(held[:, None], poses + strides.steps, expected)
    readings = dict(zip(due.tolist(), _read(measurer, picture, starts[due], bool(mirror)), strict=True))

    steps, variances, places = strides.steps, strides.variances, starts[:, :2].copy()
    if len(loose := np.flatnonzero(~held)):
        read_at = np.array([readings[index].pose for index in loose.tolist()])
        again = align(picture, measurer.camera, paints[loose], poses[loose], read_at)
        read_steps = np.c_[read_at[:, :2] - poses[loose, :2], list(map(turn_deg, poses[loose, 2], read_at[:, 2]))]
        aligned = (again.misfits < 1.4 * MOST_MISFIT)[:, None]
        steps[loose] = np.where(aligned, again.steps, read_steps)
        variances[loose] = np.where(aligned, again.variances, _UNALIGNED_VARIANCE)
        held[loose], places[loose] = again.held, read_at[:, :2]

    # When two tracks land on one base, it goes to the one that expected it there.
    surprises = np.linalg.norm(places - expected[:, :2], axis=1)
    clashes = np.linalg.norm(places[:, None] - places, axis=2) < APART_MM
    for index in np.flatnonzero(~(clashes & (surprises < surprises[:, None])).any(axis=1)).tolist():
        track, reading = tracks[index], readings.get(index)
        if reading and (
            track.stands_as_before(reading) if hidden[index] else track.could_be(reading, time_s, held[index])
        ):
            track.step(steps[index].tolist(), variances[index].tolist(), time_s)
            track.read(reading)
        elif held[index] and not hidden[index] and (reading is None or time_s - track.read_s < UNREAD_S):
            track.step(steps[index].tolist(), variances[index].tolist(), time_s)


def _read(measurer: Measurer, picture: np.ndarray, poses: np.ndarray, mirrored: bool) -> list[Reading]:
    readings = measurer.measure(picture, poses, [mirrored])
    far_off = [index for index, each in enumerate(readings) if not each.is_near(poses[index].tolist(), *WELL_CUT)]
    again = measurer.measure(picture, np.array([readings[index].pose for index in far_off]), [False])
    for index, reading in zip(far_off, again, strict=True):
        readings[index] = reading
    return readings
