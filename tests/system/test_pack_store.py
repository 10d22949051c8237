import pytest

from formats.pack import DEFAULT_PACK, PackError, parse_pack
from system.pack_store import PackStore, default_pack_hash
from tests.support.packs import small_pack


def test_the_default_pack_is_in_an_empty_store(tmp_path):
    pack_store = PackStore(tmp_path / "packs")
    assert not pack_store.folder.exists()
    assert pack_store.path(default_pack_hash()) == DEFAULT_PACK


def test_a_pack_is_found_again_by_its_hash(tmp_path):
    added = PackStore(tmp_path).add(small_pack())
    assert PackStore(tmp_path).open(added.hash).name == "Small board"
    assert [file.name for file in tmp_path.iterdir()] == [f"{added.hash}.gaze"]


def test_another_pack_than_the_one_expected_is_not_kept(tmp_path):
    with pytest.raises(PackError, match="was wanted"):
        PackStore(tmp_path).add(small_pack(), expected_hash=parse_pack(small_pack(name="Other")).hash)
    assert not list(tmp_path.iterdir())


def test_only_a_hash_leads_to_a_file(tmp_path):
    (tmp_path / "secret.gaze").write_bytes(small_pack())
    assert PackStore(tmp_path / "packs").path("../secret") is None
