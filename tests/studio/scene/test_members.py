import json
from pathlib import Path

import numpy as np
import pytest

from formats.pack import PackError, encode_pack, parse_pack, read_pack
from studio.scene import Scene
from tests.support.packs import png, small_pack, small_target
from tests.support.scenes import FROM_THE_SOUTH, face_colour, plainly_painted, two_boxes

SCENE = plainly_painted(two_boxes(), {"owl": FROM_THE_SOUTH})


def pack_with(members):
    images = {"picture.png": png(), "reference.png": png()}
    return parse_pack(encode_pack("Two boxes", [small_target("owl")], images | members))


@pytest.mark.parametrize(
    "pack",
    [pack_with(SCENE.to_members()), read_pack(Path(__file__).with_name("samples") / "scene-1.gaze")],
    ids=["written now", "format 1"],
)
def test_a_scene_comes_back_from_its_pack(pack):
    scene = Scene.from_pack(pack)
    assert (scene.side_mm, scene.viewpoints) == (400, {"owl": FROM_THE_SOUTH})
    assert scene.hit((0, -300, 100), (0, 1, 0)) == pytest.approx((0, 40, 100))
    for index, face in enumerate(scene.faces):
        assert np.all(scene.textures[face.id] == face_colour(index))


def test_a_pack_without_a_scene_says_so():
    with pytest.raises(PackError, match="has no 3D scene"):
        Scene.from_pack(parse_pack(small_pack()))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["format"], 2, "update Gaze"),
        (["side_mm"], "wide", "side_mm"),
        (["viewpoints"], {}, "no viewpoint for 'owl'"),
        (["solids", 1, "name"], "A", "two solids are named A"),
        (["solids", 1, "name"], "../B", "name"),
        (["solids", 0, "loops", 0, 0], 8, "vertex that it does not have"),
        (["solids", 0, "loops", 0], [0, 0, 0], "not a convex shape"),
        (["solids", 0, "loops", 0], [4, 5, 1, 0], "not a convex shape"),
        (["solids", 0, "loops", 4], [0, 1, 5, 4], "not a convex shape"),
        (["solids", 0, "vertices_mm", 6], [10, 60, 90], "not a convex shape"),
        (["solids", 1, "vertices_mm"], SCENE.solids[0].vertices_mm.tolist(), "A and B overlap"),
    ],
)
def test_wrong_geometry_is_refused_with_its_cause(path, value, cause):
    members = SCENE.to_members()
    geometry = part = json.loads(members["scene/scene.json"])
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(PackError, match=cause):
        Scene.from_pack(pack_with(members | {"scene/scene.json": json.dumps(geometry).encode()}))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "is missing"), (png()[:60], "not a whole PNG"), (png((4097, 1)), "too large")],
)
def test_a_wrong_texture_is_refused_by_name(content, cause):
    members = SCENE.to_members() | {"scene/B2.png": content}
    with pytest.raises(PackError, match=f"B2.png.* {cause}"):
        Scene.from_pack(pack_with({name: data for name, data in members.items() if data}))


def test_unknown_keys_are_ignored():
    members = SCENE.to_members()
    geometry = json.loads(members["scene/scene.json"]) | {"lamps": []}
    assert (
        len(Scene.from_pack(pack_with(members | {"scene/scene.json": json.dumps(geometry).encode()})).solids)
        == 2
    )
