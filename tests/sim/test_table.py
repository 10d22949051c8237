"""What the console does to a virtual table."""

import itertools
from dataclasses import replace
from random import Random

import msgspec
import numpy as np
import pytest

from device.faults import Code
from device.screens import model
from formats.game import Colour, Difficulty
from formats.languages import load_language
from formats.messages import Choice, Seat
from formats.pack import DEFAULT_PACK, encode_pack, read_pack
from hub.core.orders import RenameUnit
from sim.bot import Rest, Skill
from sim.table import game_table
from sim.window import Window
from studio.scene import Scene
from tests.support.packs import small_pack
from tests.support.servers import wait_for

WITH_RED = (Seat("red", "Red", Colour.RED),)


@pytest.fixture
def table():
    with game_table(DEFAULT_PACK, people=1, bots=1, random=Random(1)) as table:
        yield table


def blank_board():
    """The default one with no paint, and other ids."""
    pack = read_pack(DEFAULT_PACK)
    scene = Scene.from_pack(pack)
    blank = replace(
        scene,
        textures={face: np.full((8, 8, 3), 255, np.uint8) for face in scene.textures},
        viewpoints={f"new-{target}": pose for target, pose in scene.viewpoints.items()},
    )
    targets = [msgspec.structs.replace(target, id=f"new-{target.id}") for target in pack.targets.values()]
    return encode_pack("Blank", targets, {**pack.members, **blank.to_members()})


def activate(table, data):
    board = table.hub.jobs.boards.add(data, "The upload")
    table.hub.jobs.boards.activate(board.pack)
    wait_for(lambda: all(unit.loop.view and unit.loop.view.pack == board.pack for unit in table.units))
    table.change_boards()
    return board


def first_moves(bot, target):
    hunting = model.SearchScreen(Choice(target, Difficulty.EASY, 2), seats=WITH_RED)
    script = replace(bot, look=lambda: hunting).play()
    return [next(script) for _ in range(3)]


def test_a_board_activated_in_the_console_is_put_on_the_table(table):
    camera = table.units[0].camera
    before = camera.large_view(Window())
    board = activate(table, blank_board())
    assert (camera.large_view(Window()) > before + 50.0).mean() > 0.01
    assert not isinstance(first_moves(table.bots[1], board.targets[0].id)[-1], Rest)


def test_a_board_with_no_scene_is_named_and_leaves_the_bots_standing(table, caplog):
    activate(table, small_pack())
    table.change_boards()
    assert caplog.text.count("'Small board' has no 3D scene") == 1
    assert isinstance(first_moves(table.bots[1], "easy1")[-1], Rest)


def seconds_to_a_first_photo(bot, skill):
    hunting = model.SearchScreen(Choice("rocket", Difficulty.EASY, 2), abandon_in_s=None, seats=WITH_RED)
    script = replace(bot, look=lambda: hunting, skill=skill, random=Random(1)).play()
    return sum(
        itertools.takewhile(lambda pause: not isinstance(pause, Rest), itertools.islice(script, 2, None))
    )


def test_gentler_bots_search_for_longer(table):
    gentle, even, sharp = (seconds_to_a_first_photo(table.bots[1], skill) for skill in Skill)
    assert gentle > 100 > even > 45 > sharp


def test_a_revoked_unit_says_so(table):
    red = table.units[0]
    wait_for(lambda: isinstance(red.screen(), model.RoomsScreen))
    table.hub.jobs.units.revoke("red")
    wait_for(lambda: red.screen() == model.HubLostScreen(Code.REFUSED))


def test_units_take_their_colours_names_in_the_pages_language(table):
    table.hub.admin.order(RenameUnit("blue", "Zoë"))
    for language, red in (("fr", "Rouge"), ("de", "Rot")):
        table.name_units(load_language(language))
        assert [unit.name for unit in table.hub.admin.roster.units.values()] == [red, "Zoë"]
