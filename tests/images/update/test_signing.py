"""`gaze update build`, and the key that `gaze kit` makes for it."""

import shutil
from pathlib import Path

import pytest

from cli.main import main
from formats.settings.file import read_settings
from formats.update.file import HEAD_BYTES, is_signed, parse_head, write_unsigned
from formats.version import VERSION
from tests.images.update.cards import UPDATE_KEY

SAMPLES = Path(__file__).with_name("samples")
IMAGE = b"hsqs" * 1000
UNSIGNED = Path(f"gaze-{VERSION}-bookworm.unsigned")
KEY = Path("kit/signing-key.pem")


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    assert main(["kit", "--country", "GB", "--units", "1", "--out", str(folder / "kit")]) == 0
    (folder / "image").write_bytes(IMAGE)
    write_unsigned(folder / "image", VERSION, "bookworm.1.2", folder / UNSIGNED)
    return folder


@pytest.fixture(autouse=True)
def here(downloads, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(downloads, tmp_path / "here"))


def build(out="kit.update"):
    return main(["update", "build", "--kit", "kit", "--out", out])


def cards_that_take(path):
    file = Path(path).read_bytes()
    release = parse_head(file[:HEAD_BYTES], len(file) - HEAD_BYTES, path)
    assert (release.version, file[HEAD_BYTES:]) == (VERSION, IMAGE)
    cards = sorted(Path("kit").glob("*/gaze.toml"))
    return [card.parent.name for card in cards if is_signed(release, read_settings(card).update_key)]


def test_every_card_knows_the_key_and_none_holds_it():
    key = KEY.read_bytes()
    assert main(["kit", "--add", "--out", "kit"]) == main(["kit", "--refresh", "--out", "kit"]) == 0
    assert build() == build() == 0
    assert cards_that_take("kit.update") == ["hub", "unit-blue", "unit-red"]
    assert cards_that_take(str(UNSIGNED)) == []
    assert (KEY.read_bytes(), KEY.stat().st_mode & 0o077) == (key, 0)
    assert [path for path in Path().rglob("*.*") if key.splitlines()[1] in path.read_bytes()] == [KEY]


def test_a_lost_key_is_replaced_by_a_refresh(capsys):
    build("old.update")
    KEY.unlink()
    assert build() == 1
    assert "gaze kit --refresh --out kit" in capsys.readouterr().err
    assert main(["kit", "--refresh", "--out", "kit"]) == build() == 0
    assert (cards_that_take("old.update"), cards_that_take("kit.update")) == ([], ["hub", "unit-red"])


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (UNSIGNED.unlink, "Download it with the release"),
        (lambda: shutil.copy(UNSIGNED, "kit"), "Choose one of"),
        (lambda: UNSIGNED.write_bytes(UNSIGNED.read_bytes()[:-1]), "cut short"),
        (lambda: UNSIGNED.write_bytes(UNSIGNED.read_bytes()[:-1] + b"!"), "Download it again"),
        (lambda: UNSIGNED.write_bytes(b"<html>"), "not a Gaze update"),
        (lambda: KEY.write_bytes(KEY.read_bytes()[:60]), "signing-key.pem is damaged"),
        (lambda: shutil.rmtree("kit/hub"), "holds no kit"),
    ],
)
def test_a_mishap_is_explained_and_writes_nothing(capsys, mishap, cause):
    mishap()
    assert (build(), Path("kit.update").exists()) == (1, False)
    assert cause in capsys.readouterr().err


def test_no_other_file_is_written_over(capsys):
    key = KEY.read_bytes()
    assert (build(str(KEY)), KEY.read_bytes()) == (1, key)
    assert "is not an update" in capsys.readouterr().err


def test_the_first_update_file_still_opens_and_is_believed():
    file = (SAMPLES / "update-1").read_bytes()
    release = parse_head(file[:HEAD_BYTES], len(file) - HEAD_BYTES, "It")
    assert (release.version, is_signed(release, UPDATE_KEY)) == ("2.1.0", True)
