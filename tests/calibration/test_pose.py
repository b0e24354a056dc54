import numpy as np
import pytest

from calibration.camera import Camera
from calibration.lens import Lens
from calibration.pose import UNKNOWN_SHAPE_SPREAD, estimate_pose

SIZE = (1280, 720)


@pytest.mark.parametrize("cropped_px", [-250, 0, 250])
def test_a_tilted_picture_that_was_cropped_off_centre_is_not_taken_for_a_long_lens(cropped_px):
    true = Camera.aimed((375, -600, 1000), (375, 210), 1100, Lens(SIZE, (639.5 + cropped_px, 359.5)))
    pose = estimate_pose(true.homography, Lens.centred(SIZE), UNKNOWN_SHAPE_SPREAD)
    assert abs(np.log(pose.stretch)) < min(pose.stretch_error, 0.05)
    assert abs(1000 / pose.position_mm[2] - 1) < min(pose.height_error, 0.1)
