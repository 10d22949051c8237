from pathlib import Path

from tests.released.surface import surface


def promised_by(release):
    return set(release.read_text(encoding="utf-8").splitlines())


def test_all_that_any_release_promised_is_still_there():
    today = set(surface())
    for release in Path(__file__).parent.glob("*.txt"):
        assert not promised_by(release) - today, release.name
