"""Where to look while men are wanting: the detector's faintest hints, whatever is not the empty field, and taps."""

import numpy as np

from calibration.camera import Camera
from calibration.planes import Planes
from vision.detect.detector import Detector
from vision.detect.search import confirm, home_in, poses_of
from vision.measure.measurer import FAINTEST, Measurer, Reading
from vision.measure.second_look import SecondLook

MOST_HINTS, MOST_STRANGERS = 40, 4
MOST_CLOSE_LOOKS = 24
TAPPED_HEIGHTS_MM = np.array([5.0, 15.0, 25.0])
"""A tap may be on his base or on his helmet."""


def search_harder(
    detector: Detector,
    measurer: Measurer,
    second_look: SecondLook,
    picture: Planes,
    taken: np.ndarray,
    doubtful: np.ndarray,
) -> list[Reading]:
    """`taken` holds the pose and size of each base that is known already, and `doubtful` the poses of other finds."""
    hints = detector.hints(picture)
    hints = hints[(np.linalg.norm(hints[:, None, :2] - taken[:, :2], axis=2) > 12).all(axis=1)][:MOST_HINTS]
    places = np.r_[doubtful, hints]
    if measurer.field:
        strangers = measurer.field.strangers(picture, detector.view, taken[:, :2])[:MOST_STRANGERS]
        places = np.r_[places, np.pad(strangers, ((0, 0), (0, 1)))]
    glimpsed = home_in(measurer, picture, _scattered(places), taken)
    return confirm(second_look, np.r_[doubtful, _likeliest(glimpsed)[:MOST_CLOSE_LOOKS]], taken)


def under_a_tap(camera: Camera, px: tuple[float, float]) -> np.ndarray:
    """The places at which a man may stand who is seen at this pixel."""
    return camera.locate(np.tile(px, (len(TAPPED_HEIGHTS_MM), 1)), TAPPED_HEIGHTS_MM)


def search_under(
    measurer: Measurer, second_look: SecondLook, picture: Planes, places_mm: np.ndarray, taken: np.ndarray
) -> list[Reading]:
    """Where somebody has said that a man is, the faintest base that can be followed will do."""
    starts = _scattered(np.pad(places_mm, ((0, 0), (0, 1))))
    glimpsed = _likeliest(home_in(measurer, picture, starts, taken)), _likeliest(measurer.measure(picture, starts))
    return confirm(second_look, np.concatenate(glimpsed)[:MOST_CLOSE_LOOKS], taken, FAINTEST)


def _likeliest(readings: list[Reading]) -> np.ndarray:
    return poses_of(sorted(readings, key=lambda each: each.doubt))


def _scattered(guesses: np.ndarray) -> np.ndarray:
    """Many starts around each faint guess, whose place and heading are only roughly known."""
    starts = np.array([(x, y, turn) for x, y in ((0, 0), (6, 0), (-6, 0), (0, 6), (0, -6)) for turn in (0, 60, 120)])
    return (guesses[:, None] + starts).reshape(-1, 3)
