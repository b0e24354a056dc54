import pytest

from calibration.find import calibrate
from tests.support.printed_fields import BOARD, Print, camera


@pytest.fixture(scope="session")
def optics():
    return camera(tilt_deg=4, distortion=-0.05)


@pytest.fixture(scope="session")
def picture(optics):
    return Print().picture(optics)


@pytest.fixture(scope="session")
def calibration(picture):
    return calibrate(picture, BOARD)
