"""While men are wanting: the detector's faintest hints, and whatever is not the empty field."""

import math

import numpy as np

from calibration.board import Board
from vision.detect.detector import Detector
from vision.detect.search import APART_MM, confirm, is_on_field
from vision.measure.measurer import BEYOND_DOUBT, Measurer, Reading

FULL_SQUADS = 22
MOST_HINTS, SCATTERED_HINTS, SCATTERED_STRANGERS = 60, 8, 4
DOUBT_OF_HINTED_MAN = 0.08
"""Where the detector saw next to nothing, the measurer has to be surer."""


def search_harder(
    detector: Detector,
    measurer: Measurer,
    board: Board,
    picture: np.ndarray,
    found: list[Reading],
    taken: list[np.ndarray],
) -> list[Reading]:
    """`found` is what an ordinary search gave, and `taken` is as for `confirm`."""
    sure = [each for each in found if each.doubt < BEYOND_DOUBT and not each.fallen and is_on_field(each, board)]
    if len(taken) + len(sure) >= FULL_SQUADS:
        return found
    taken = taken + [np.r_[each.pose, each.size] for each in sure]
    faint = detector.hints(picture)
    hints = [hint for hint in faint if all(math.dist(hint[:2], each[:2]) > 12 for each in taken)][:MOST_HINTS]
    unsure = [each.pose.tolist() for each in found if not any(each is other for other in sure)]
    places = np.reshape(hints[:SCATTERED_HINTS], (-1, 3))
    if measurer.field:
        men_mm = np.array([each[:2] for each in taken]).reshape(-1, 2)
        strangers = measurer.field.strangers(picture, detector.view, men_mm)[:SCATTERED_STRANGERS]
        places = np.r_[places, np.pad(strangers, ((0, 0), (0, 1)))]
    return sure + [
        each
        for each in confirm(measurer, picture, np.vstack([_scattered(places), *hints, *unsure]), taken)
        if each.doubt < DOUBT_OF_HINTED_MAN or any(each.is_near(pose, APART_MM, 181) for pose in unsure)
    ]


def _scattered(guesses: np.ndarray) -> np.ndarray:
    """Many starts around each faint guess, whose place and heading the detector only roughly knows."""
    starts = np.array([(x, y, turn) for x, y in ((0, 0), (6, 0), (-6, 0), (0, 6), (0, -6)) for turn in (0, 60, 120)])
    return (guesses[:, None] + starts).reshape(-1, 3)
