from contextlib import ExitStack

import pytest

from tests.support.browser import browser, page
from tests.support.server import running_server

__all__ = ["browser", "page"]


@pytest.fixture
def serve(page, tmp_path):
    """Starts a server that outlives the page, which would otherwise log its going."""
    with ExitStack() as servers:
        yield lambda source=None, **options: servers.enter_context(running_server(tmp_path, source, **options))
        page.close()
