import pytest

from tests.device.core.table import Table


@pytest.fixture
def table():
    return Table()
