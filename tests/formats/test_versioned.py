"""A stored file climbs from its own version to today's, and only damage is called damage."""

import pytest
from msgspec import Struct

from formats.versioned import Format, Migration, MigrationFailed, NewerFormat


class Inches(Struct):
    format: int
    inches: float


class Centimetres(Struct):
    format: int
    cm: float


class Millimetres(Struct):
    format: int
    mm: float


TO_CM = Migration(Inches, lambda old: Centimetres(2, old.inches * 2.5))
TO_MM = Migration(Centimetres, lambda old: Millimetres(3, old.cm * 10))
LENGTH = Format(Millimetres, TO_CM, TO_MM)


@pytest.mark.parametrize(
    "stored", [b'{"format": 1, "inches": 2}', b'{"format": 2, "cm": 5}', b'{"format": 3, "mm": 50}']
)
def test_every_version_opens_as_todays(stored):
    assert LENGTH.decode(stored) == Millimetres(3, 50)


def test_a_newer_version_is_refused_by_name_whatever_it_holds():
    with pytest.raises(NewerFormat, match="has format 4 and this Gaze reads up to 3"):
        LENGTH.decode(b'{"format": 4, "mm": "reshaped"}')


@pytest.mark.parametrize("stored", [b"", b"{}", b'{"format": 0}', b'{"format": 1, "mm": 50}', b"[" * 99999])
def test_damage_is_judged_by_the_files_own_version(stored):
    with pytest.raises(ValueError, match=r"."):
        LENGTH.decode(stored)


@pytest.mark.parametrize("step", [lambda old: Millimetres(3, float("five")), lambda old: old])
def test_a_migration_that_fails_or_gives_nonsense_is_not_damage(step):
    with pytest.raises(MigrationFailed, match="from format 1, and is unchanged") as caught:
        Format(Millimetres, TO_CM, Migration(Centimetres, step)).decode(b'{"format": 1, "inches": 2}')
    assert not isinstance(caught.value, ValueError)
