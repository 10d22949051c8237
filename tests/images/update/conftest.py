import pytest

from tests.images.update.cards import hub_card


@pytest.fixture
def hub(tmp_path):
    with hub_card(tmp_path) as card:
        yield card
