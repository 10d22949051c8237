"""A translator at work: catalogues of the test's own, in the place of those that ship."""

import pytest

from device.screens.lcd.render import lay_out
from formats import languages


@pytest.fixture
def translate(tmp_path, monkeypatch):
    """Call it with the entries of a `.po` file."""
    (folder := tmp_path / "languages").mkdir()
    monkeypatch.setattr(languages, "FOLDER", folder)

    def forget():
        for cached in (languages._load, lay_out):
            cached.cache_clear()

    def translate(entries, name="fr.po", encoding="utf-8"):
        (folder / name).write_text(entries, encoding=encoding)
        forget()
        return folder / name

    yield translate
    forget()
