import pytest

from tests.hub.table import Table
from tests.hub.venue import Venue


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path) as venue:
        yield venue
