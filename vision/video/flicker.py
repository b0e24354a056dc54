"""Mains flicker: bands of light that roll through the picture, or a brightness that beats."""

from collections.abc import Sequence

import numpy as np

from calibration.advice import Advice

PICTURES_NEEDED = 8
WIDTH_PX = 160
"""Pictures this small will do."""
_NOTICEABLE = 0.015


def flicker_advice(pictures: Sequence[np.ndarray]) -> Advice:
    """From consecutive pictures of a table. Medians leave out hands, figures and one step of the exposure."""
    light = np.log(np.array(pictures).mean(axis=3) + 8)
    change_of_rows = np.median(np.diff(light, axis=0), axis=2)
    if np.median(np.percentile(np.abs(change_of_rows), 60, axis=1)) > _NOTICEABLE:
        remedy = "Set the camera's anti-flicker to your mains, 50 or 60 Hz, or use another lamp."
        return Advice("flicker", False, f"The light flickers in the picture. {remedy}")
    return Advice("flicker", True, "The light is steady.")
