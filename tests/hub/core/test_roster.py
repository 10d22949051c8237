import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from formats.errors import GazeError
from hub.core.roster import Roster
from hub.storage.pairings import PairingsFile
from tests.hub.table import kit

*KIT, SPARE, ANOTHER = kit(4)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "pairings.json"


def test_pairings_names_and_revocations_outlive_the_hub_and_hold_no_password(file):
    roster = Roster(KIT, PairingsFile(file))
    roster.add(SPARE)
    roster.rename("red", "Ruby")
    roster.revoke("blue")
    again = Roster(KIT, PairingsFile(file))
    assert {unit.id: unit.name for unit in again.units.values()} == {"red": "Ruby", "yellow": "Yellow"}
    assert again.admits("yellow", SPARE.password)
    assert not again.admits("yellow", KIT[0].password)
    assert not again.admits("blue", KIT[1].password)
    assert b"secret-of" not in file.read_bytes()


def test_a_new_password_in_the_settings_brings_a_revoked_unit_back(file):
    Roster(KIT, PairingsFile(file)).revoke("blue")
    again = Roster([replace(KIT[1], password="a new password")], PairingsFile(file))
    assert again.admits("blue", "a new password")
    assert not again.admits("blue", KIT[1].password)


def test_a_restore_undoes_no_revocation_and_no_later_pairing():
    roster = Roster(KIT)
    roster.add(SPARE)
    backup = roster.pairings
    roster.revoke("yellow")
    roster.revoke("red")
    roster.add(ANOTHER)
    roster.rename("blue", "Later")
    roster.restore(backup)
    assert {unit.name for unit in roster.units.values()} == {"Blue", "Green"}


def test_a_restore_gives_a_reflashed_hub_its_spares_and_its_revocations():
    old, reflashed = Roster(KIT), Roster(KIT)
    old.add(SPARE)
    old.revoke("red")
    reflashed.restore(old.pairings)
    assert sorted(reflashed.units) == ["blue", "yellow"]


@pytest.mark.parametrize(("name", "second"), [("Ruby", "RUBY 3"), ("Rubies are reddy", "RUBIES ARE RED 2")])
def test_a_restore_gives_no_two_units_one_name(name, second):
    roster = Roster(KIT)
    roster.rename("red", name)
    roster.rename("blue", "Ruby 2")
    backup = roster.pairings
    roster.rename("red", "Red")
    roster.add(SPARE)
    roster.rename("yellow", name.upper())
    roster.restore(backup)
    assert [unit.name for unit in roster.units.values()] == [name, "Ruby 2", second]


def test_nor_does_a_phone_or_a_new_unit_in_the_settings_share_a_name(file):
    Roster(KIT, PairingsFile(file)).rename("red", "Yellow")
    roster = Roster([*KIT, SPARE], PairingsFile(file))
    roster.set_phones([replace(ANOTHER, name="Blue")])
    assert [unit.name for unit in roster.units.values()] == ["Yellow", "Blue", "Yellow 2", "Blue 2"]


def test_a_damaged_file_is_set_aside_and_brings_no_revoked_unit_back(file):
    Roster(KIT, PairingsFile(file)).revoke("red")
    file.write_bytes(b"\x00" * 100)
    again = Roster(KIT, PairingsFile(file))
    assert list(again.units) == ["blue"]
    assert "pairings.damaged-1.json" in str(again.notices[0])
    assert file.with_name("pairings.damaged-1.json").read_bytes() == b"\x00" * 100


def test_a_change_that_cannot_be_saved_is_not_made(tmp_path):
    roster = Roster(KIT, PairingsFile(tmp_path / "gone" / "pairings.json"))
    with pytest.raises(GazeError, match="cannot save its pairings"):
        roster.add(SPARE)
    assert "yellow" not in roster.units


def test_an_id_is_paired_once():
    with pytest.raises(GazeError, match="already a unit with the id red"):
        Roster(KIT).add(replace(SPARE, id="red"))


def test_pairings_of_format_1_open(file):
    shutil.copy(Path(__file__).parents[1] / "samples" / "pairings-1.json", file)
    roster = Roster(KIT, PairingsFile(file))
    assert {unit.name for unit in roster.units.values()} == {"Zoë", "Yellow"}
    assert roster.admits("yellow", SPARE.password)


def test_pairings_of_a_later_release_are_refused_and_left_alone(file):
    file.write_text('{"format": 2}')
    with pytest.raises(GazeError, match="has format 2"):
        Roster(KIT, PairingsFile(file))
    assert file.exists()
