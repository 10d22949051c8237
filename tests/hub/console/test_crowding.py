import pytest

from hub.console.support import crowding


@pytest.mark.parametrize(
    ("clients", "capacity", "told"), [(5, 7, False), (6, 7, True), (16, 19, False), (17, 19, True)]
)
def test_the_operator_is_told_when_the_wifi_is_nearly_full(tmp_path, monkeypatch, clients, capacity, told):
    monkeypatch.setenv("GAZE_WIFI", str(tmp_path / "wifi.json"))
    assert crowding() == []
    (tmp_path / "wifi.json").write_text(f'{{"clients": {clients}, "capacity": {capacity}}}')
    assert [f"{clients} of about {capacity}" in str(notice) for notice in crowding()] == [True] * told
