from pathlib import Path

from formats.version import VERSION
from tests.released.surface import surface


def promised_by(release):
    return set(release.read_text(encoding="utf-8").splitlines())


def test_all_that_any_release_promised_is_still_there():
    today = set(surface())
    for release in Path(__file__).parent.glob("*.txt"):
        assert not promised_by(release) - today, release.name


def test_this_version_has_written_down_what_it_promises():
    assert not set(surface()) - promised_by(Path(__file__).with_name(f"{VERSION}.txt"))
