import pytest

from tests.images.update.cards import hub_card


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with hub_card(tmp_path, monkeypatch) as card:
        yield card
