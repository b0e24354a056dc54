import pytest

from tests.support.drawn_table import write_grey_clip


@pytest.fixture(scope="session")
def grey_clip(tmp_path_factory):
    return write_grey_clip(tmp_path_factory.mktemp("camera") / "grey.mp4")
