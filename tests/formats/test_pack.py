import hashlib
import io
import json
import zipfile
from pathlib import Path

import pytest

from formats.game import Difficulty
from formats.pack import MAX_PACK_BYTES, Label, PackError, encode_pack, parse_pack, read_pack, write_pack
from tests.support.packs import png, small_pack, small_target

SAMPLES = Path(__file__).with_name("samples")
IMAGES = {"picture.png": png(), "reference.png": png()}


def repacked(change, compression=zipfile.ZIP_DEFLATED):
    """A small pack after `change(manifest, members)`, as another program might have written it."""
    with zipfile.ZipFile(io.BytesIO(small_pack())) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in {"manifest.json": json.dumps(manifest), **members}.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def with_member(name, content):
    def change(manifest, members):
        members[name] = content
        manifest["members"][name] = hashlib.sha256(content).hexdigest()

    return change


def with_target(**fields):
    return lambda manifest, _: manifest["targets"][0].update(fields)


def test_a_format_1_pack_opens_whole():
    pack = read_pack(SAMPLES / "format-1.gaze")
    target = pack.targets["hard2"]
    assert (pack.hash[:16], pack.name, len(pack.targets)) == ("e938ab5c60b6fa72", "Échantillon", 13)
    assert (target.name, target.difficulty) == ("Hard2", Difficulty.HARD)
    assert (target.camera.fx, target.camera.cy, target.region.x, target.region.height) == (53, 23.5, 22, 20)
    assert pack.picture("hard2").startswith(b"\x89PNG")
    assert pack.reference("hard2") != pack.picture("hard2")


def test_the_manifest_names_the_pack():
    with zipfile.ZipFile(io.BytesIO(small_pack())) as archive:
        assert parse_pack(small_pack()).hash == hashlib.sha256(archive.read("manifest.json")).hexdigest()
    assert small_pack() == small_pack()
    assert parse_pack(small_pack(name="Other")).hash != parse_pack(small_pack()).hash


def test_unknown_keys_are_ignored():
    def change(manifest, _):
        manifest["author"] = "a museum"
        manifest["targets"][0]["story"] = {"text": "Once"}

    assert len(parse_pack(repacked(change)).targets) == 18


def test_the_scene_is_checked_even_when_it_is_not_kept():
    data = encode_pack("Board", [small_target("a")], {**IMAGES, "scene/board.json": b"{}"})
    assert "scene/board.json" in parse_pack(data).members
    assert "scene/board.json" not in parse_pack(data, scene=False).members

    def damage(manifest, members):
        with_member("scene/board.json", b"{}")(manifest, members)
        members["scene/board.json"] = b"[]"

    with pytest.raises(PackError, match="checksum"):
        parse_pack(repacked(damage), scene=False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest, _: manifest.update(format=2, targets="reshaped"), "format 2 .* update Gaze"),
        (lambda manifest, _: manifest.pop("name"), "missing required field `name`"),
        (lambda manifest, _: manifest.update(targets=[]), "targets"),
        (lambda _, members: members.pop("picture.png"), "'picture.png' is missing"),
        (lambda _, members: members.update({"picture.png": png(colour="red")}), "checksum"),
        (lambda _, members: members.update({"extra.txt": b""}), "does not list the member 'extra.txt'"),
        (with_member("../escape.png", b""), "not an allowed member name"),
        (with_member("/root.png", b""), "not an allowed member name"),
        (with_member("picture.png", b"<svg/>"), "not a whole PNG or JPEG"),
        (with_member("picture.png", png()[:-30]), "not a whole PNG or JPEG"),
        (with_member("picture.png", png((2049, 8))), "larger than 2048 pixels"),
        (with_member("padding", bytes(MAX_PACK_BYTES)), "unpacks to more than 64 MB"),
        (with_target(id="easy2"), "two targets have the id 'easy2'"),
        (with_target(id="a/b"), "id"),
        (with_target(difficulty="fiendish"), "fiendish"),
        (with_target(reference="none.png"), "'none.png' is missing"),
        (with_target(region={"x": 60, "y": 0, "width": 20, "height": 20}), "outside its reference"),
        (with_target(camera={"fx": 0, "fy": 53, "cx": 1, "cy": 1}), "fx"),
    ],
)
def test_a_faulty_pack_is_refused_with_its_cause(change, cause):
    with pytest.raises(PackError, match=f"^board.gaze is not a usable pack: .*{cause}"):
        parse_pack(repacked(change), source="board.gaze")


def test_only_plain_zip_compression_is_read():
    with pytest.raises(PackError, match="neither stored nor deflated"):
        parse_pack(repacked(lambda *_: None, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("data", [b"", b"hello", small_pack()[:-40]], ids=["empty", "text", "cut"])
def test_a_damaged_file_is_refused(data):
    with pytest.raises(PackError, match="damaged, or not a ZIP"):
        parse_pack(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(PackError, match=r"Cannot read the pack .*none\.gaze"):
        read_pack(tmp_path / "none.gaze")


def test_a_pack_that_would_not_open_is_never_written(tmp_path):
    path = tmp_path / "board.gaze"
    first = write_pack(path, "First", [small_target("a")], IMAGES)
    with pytest.raises(PackError, match="two targets"):
        write_pack(path, "Second", [small_target("a"), small_target("a")], IMAGES)
    assert read_pack(path).hash == first.hash
    assert list(tmp_path.iterdir()) == [path]


def test_the_sample_with_labels_opens_whole():
    (target,) = read_pack(SAMPLES / "format-1-labels.gaze").targets.values()
    assert target.labels == (Label(caption="A square.", credit="Class 4"), Label("fr", "Carré", "Un carré."))
    assert target in {target}


@pytest.mark.parametrize(
    "labels", [(Label(caption="x" * 301),), (Label(credit="x" * 121),), (Label("French"),), (Label(),) * 13]
)
def test_labels_past_their_limits_are_refused(labels):
    with pytest.raises(PackError, match="labels"):
        small_pack(labels=labels)
