import pytest

from tests.support.server import running_server


@pytest.fixture
def server(tmp_path):
    """A table with no camera, at first down on the 20."""
    with running_server(tmp_path) as server:
        server.act("start_at", los_yd=20)
        yield server
