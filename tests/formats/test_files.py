import os

import pytest

from formats.files import write_atomically


def test_a_file_is_replaced_whole(tmp_path):
    path = tmp_path / "kept"
    path.write_bytes(b"old and long")
    write_atomically(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("kept", b"new")]


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "kept"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("kept", b"old")]


def test_a_secret_is_kept_from_other_users(tmp_path):
    write_atomically(tmp_path / "secret", b"word", mode=0o600)
    assert (tmp_path / "secret").stat().st_mode & 0o777 == 0o600
