import pytest

from tests.support.table import Table


@pytest.fixture(scope="package")
def table():
    return Table()
