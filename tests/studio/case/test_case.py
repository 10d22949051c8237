"""The case against the boards that go in it, and its files as trimesh reads them."""

import math
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold, Mesh

from cli.commands import case as command
from cli.main import main
from studio.case import parts
from studio.case.fit import LIMITS, Fit
from tests.support import unit_parts
from tests.support.unit_parts import block, peg

FITS = {
    "default": Fit(),
    "smallest": Fit(**{name: low for name, (low, _) in LIMITS.items()}),
    "largest": Fit(**{name: high for name, (_, high) in LIMITS.items()}),
}
every_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
FAR = 100


@cache
def printed(fit):
    return {
        make.__name__: make(fit)
        for make in (parts.body, parts.back, parts.pod, parts.key_caps, parts.power_key)
    }


def hit_by(solid, fit):
    return [name for name, part in printed(fit).items() if (solid ^ part).volume() > 1e-3]


def hat_z(fit):
    return 1.4 + fit.stand_offs + 1.6


def stack(fit):
    return (
        unit_parts.pi()
        | unit_parts.pisugar(fit.battery_depth)
        | unit_parts.hat(hat_z(fit), fit.display, fit.keys)
    )


def camera_z(fit):
    """The top of the posts, found on the pod itself."""
    return (printed(fit)["pod"] ^ peg(22, 14.9, -FAR, FAR, 4)).bounding_box()[5]


def swept(solid, *move):
    return Manifold.batch_hull([solid, solid.translate(move)])


def cone_of_view(x, y, z, side, across_deg, up_deg, towards):
    wide, high = (side / 2 + 30 * math.tan(math.radians(angle / 2)) for angle in (across_deg, up_deg))
    near = product((x - side / 2, x + side / 2), (y - side / 2, y + side / 2), [z])
    far = product((x - wide, x + wide), (y - high, y + high), [z + 30 * towards])
    return Manifold.hull_points([*near, *far])


@every_fit
def test_no_two_printed_parts_overlap(fit):
    for (first, a), (second, b) in combinations(printed(fit).items(), 2):
        assert (a ^ b).volume() < 1e-3, (first, second)


@every_fit
def test_the_boards_slide_in_from_behind_and_touch_only_the_posts(fit):
    for name, solid in stack(fit).items():
        assert set(hit_by(swept(solid, 0, 0, -FAR), fit)) <= {"back", "pod"}, name
        assert hit_by(solid, fit) == [], name
        gap = solid.min_gap(printed(fit)["body"], 1)
        assert gap < 1e-6 if name == "HAT" else gap > fit.clearance - 1e-6, name


@every_fit
@pytest.mark.parametrize(
    ("lens_height", "across_deg", "up_deg"),
    [(6.98, 66, 41), (8.1, 102, 67), (4.5, 62.2, 48.8)],
    ids=["Module 3", "Module 3 Wide", "Module 2"],
)
def test_each_camera_fits_and_sees_none_of_the_case(fit, lens_height, across_deg, up_deg):
    z = camera_z(fit)
    for name, solid in unit_parts.camera(z, lens_height).items():
        assert hit_by(solid, fit) == [], name
    assert hit_by(cone_of_view(32.5, 15, z - lens_height, 7, across_deg, up_deg, -1), fit) == []


@every_fit
def test_everything_can_be_reached(fit):
    top, camera = hat_z(fit), camera_z(fit)
    ways = {
        "picture": cone_of_view(30.75, 14.8, top + fit.display, 23.4, 40, 40, 1),
        "stick, leaning": peg(7.2, 14.75, top + 2, top + 12, 6, 12),
        "USB-C plug": block(53 - 6.175, 53 + 6.175, -FAR, -0.4, -4 - 3.25, -4 + 3.25),
        "battery's lights": block(15.7, 22, -FAR, 0, -3.4, -2.6),
        "card": block(-FAR, 0, 16.85 - 5.5, 16.85 + 5.5, 1.6, 2.6),
        "lanyard": peg(103.5, 9, -FAR, FAR, 4),
        "ribbon, out of the camera": block(24.5, 40.5, 1, 6, camera + 1.5, camera + 3.5),
        "ribbon, through the back": block(24.5, 40.5, 1, 3, camera + 1.5, -fit.battery_depth),
        "ribbon, behind the cell": block(24.5, 70, 1, 30, -fit.battery_depth - 2, -fit.battery_depth),
        "ribbon, round to the Pi": block(66, 70, 7, 23, -fit.battery_depth, 3),
        "wires, over the header": block(15, 80, 30.5, 32.5, -2, 2),
    }
    assert {name: hit for name, way in ways.items() if (hit := hit_by(way, fit))} == {}


@every_fit
def test_the_shutter_and_the_piezo_fit_the_bay_together(fit):
    def button(y0, y1, diameter):
        return peg(79.5, 5, y0, y1, diameter).rotate((-90, 0, 0))

    shutter = button(11, FAR, fit.shutter) + button(30, 33, fit.shutter * 1.3)
    piezo = peg(81, 9, fit.ceiling_z - 10.5, fit.ceiling_z - 1, 12)
    assert hit_by(shutter, fit) == hit_by(piezo, fit) == []
    assert (shutter ^ piezo).is_empty()
    assert hit_by(piezo.translate((1, 0, 0)), fit) == hit_by(piezo.translate((0, 0, 0.5)), fit) == ["body"]
    assert hit_by(peg(81, 9, 0, FAR, 1.5), fit) == []


@every_fit
def test_the_keys_move_freely_reach_their_switches_and_cannot_fall_out(fit):
    body, caps, power = (printed(fit)[name] for name in ("body", "key_caps", "power_key"))
    inside = stack(fit)
    for key, press, switches in (
        (caps, (0, 0, -0.3), ["KEY1", "KEY2", "KEY3"]),
        (power, (0, 0.75, 0), ["power button"]),
    ):
        pressed = key.translate(press)
        assert [name for name, solid in inside.items() if (pressed ^ solid).volume()] == switches
        assert (pressed ^ body).is_empty()
        assert (key.translate(tuple(-2 * np.sign(press))) ^ body).volume() > 0.1
    assert caps.bounding_box()[5] - 0.3 > body.bounding_box()[5]
    assert power.bounding_box()[1] + 0.75 < body.bounding_box()[1]


@every_fit
def test_every_screw_has_its_hole(fit):
    z = camera_z(fit)
    for x, y in unit_parts.HOLES:
        assert hit_by(peg(x, y, 0, FAR, 2.6), fit) == []
    for x, y in product((22, 43), (29.4 - 2, 29.4 - 14.5)):
        assert hit_by(peg(x, y, z - 5, z, 1.6), fit) == []
        assert hit_by(peg(x, y, z - 5, z, 2), fit) == ["pod"]

    middle = (fit.back_z + fit.floor_z) / 2
    outlines = [np.array(outline) for outline in printed(fit)["back"].slice(middle).to_polygons()]
    holes = [(o.min(0) + o.max(0)) / 2 for o in outlines if np.ptp(o, axis=0).max() < 6]
    held = []
    for x, y in holes:
        assert hit_by(peg(x, y, middle - 9, middle + 9, 2), fit) == []
        held += hit_by(peg(x, y, middle - 9, middle + 9, 2.5), fit)
    assert sorted(held) == ["body"] * 4 + ["pod"] * 4


def test_a_power_bank_reaches_the_pi_and_leaves_no_other_hole():
    micro_usb_plug = block(54 - 5.3, 54 + 5.3, -FAR, -1.25, 2.7 - 4.25, 2.7 + 4.25)
    assert hit_by(micro_usb_plug, Fit()) == ["body"]
    assert hit_by(micro_usb_plug, Fit(power_bank=True)) == []
    assert printed(Fit(power_bank=True))["body"].genus() == printed(Fit())["body"].genus() - 2


@every_fit
def test_each_file_is_a_closed_solid_that_prints_without_supports(fit, tmp_path):
    flags = [word for name in LIMITS for word in (f"--{name.replace('_', '-')}", str(getattr(fit, name)))]
    assert main(["case", "--out", str(tmp_path), *flags]) == 0
    assert len(list(tmp_path.iterdir())) == len(printed(fit))
    for name, solid in printed(fit).items():
        mesh = trimesh.load_mesh(tmp_path / f"case-{name.replace('_', '-')}.stl")
        assert (mesh.is_watertight, mesh.is_winding_consistent) == (True, True), name
        assert mesh.volume == pytest.approx(solid.volume(), rel=1e-3)
        assert len(solid.decompose()) == (3 if name == "key_caps" else 1)
        assert overhangs(Manifold(Mesh(np.float32(mesh.vertices), np.uint32(mesh.faces)))) == [], name


def overhangs(solid):
    """The heights at which something leans out by more than 50°, and is no bridge of up to 20 mm."""
    found = []
    for z in np.arange(1.05, solid.bounding_box()[5], 1):
        below = solid.slice(z - 1)
        held = below.offset(1.2)
        for piece in (solid.slice(z) - held).decompose():
            ends = (piece.offset(0.05) ^ held).decompose()
            if len(ends) < 2 or not (piece - below.offset(10)).is_empty():
                found.append(z)
    return found


def test_a_part_the_wrong_way_up_would_be_noticed():
    body = printed(Fit())["body"]
    assert overhangs(body.translate((0, 0, -body.bounding_box()[2])))


@pytest.mark.parametrize("wall", ["0", "nan", "inf", "20"])
def test_a_measurement_out_of_range_is_refused(tmp_path, capsys, wall):
    assert main(["case", "--out", str(tmp_path / "case"), "--wall", wall]) == 1
    assert capsys.readouterr().err == "gaze: --wall must be from 1.6 to 3 mm.\n"
    assert not any(tmp_path.iterdir())


def test_the_missing_extra_is_named(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    assert main(["case", "--out", str(tmp_path)]) == 1
    assert '".[case]"' in capsys.readouterr().err
