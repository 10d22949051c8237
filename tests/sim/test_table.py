"""What the console does to a virtual table."""

import itertools
import json
from dataclasses import replace
from random import Random

import msgspec
import numpy as np
import pytest

from device.core.events import Tapped
from device.faults import Code
from device.screens import model
from device.screens.intents import Do
from formats.boards import BUILT_IN
from formats.game import Colour, Difficulty, Mode
from formats.languages import load_language
from formats.messages import Choice, Seat, SetMode
from formats.pack import DEFAULT_PACK, encode_pack, read_pack
from hub.core.hosting import RingBell, SeatRound
from hub.core.orders import RenameUnit
from sim import report
from sim.bot import Rest, Skill
from sim.cameras import RenderedCamera
from sim.pace import take_turn
from sim.stance import Stance, overview
from sim.table import game_table
from sim.window import Window
from studio.scene import Scene
from tests.phones.table import scene_and_renderer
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


def seconds_to_a_first_photo(bot, skill, warmth=None):
    hunting = model.SearchScreen(
        Choice("rocket", Difficulty.EASY, 2), abandon_in_s=None, warmth=warmth, seats=WITH_RED
    )
    script = replace(bot, look=lambda: hunting, skill=skill, random=Random(1)).play()
    return sum(
        itertools.takewhile(lambda pause: not isinstance(pause, Rest), itertools.islice(script, 2, None))
    )


def test_gentler_bots_search_for_longer_and_a_warm_hint_spares_them_places(table):
    gentle, even, sharp = (seconds_to_a_first_photo(table.bots[1], skill) for skill in Skill)
    assert gentle > 100 > even > 45 > sharp
    warm = model.Warmth(1, model.Trend.WARMER)
    assert 20 < seconds_to_a_first_photo(table.bots[1], Skill.GENTLE, warm) < gentle / 2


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


def test_bots_wait_for_the_host_and_play_a_round_on_a_second_board():
    with game_table(
        DEFAULT_PACK, people=1, bots=1, random=Random(1), watched=False, mode=Mode.ROUND
    ) as table:
        blue, script, order = table.units[1], table.bots[1].play(), table.hub.admin.order
        quick = table.hub.jobs.boards.add(BUILT_IN["quick"].read_bytes(), "The upload")
        order(SeatRound(packs=(blue.profile.pack, quick.pack)))
        wait_for(lambda: blue.loop.view.pack == quick.pack and isinstance(blue.screen(), model.SeatedScreen))
        table.change_boards()
        for _ in range(3):
            take_turn(script)
        assert isinstance(blue.screen(), model.SeatedScreen)
        table.start_round()
        wait_for(lambda: take_turn(script) and blue.loop.view.answer and blue.loop.view.answer.points)
        order(RingBell(table.round))
        result = json.loads(report.as_json(table.last_game(), table.hub.admin.options().boards))
    assert (result["winners"], len(result["players"][0]["finds"])) == (["Blue"], 1)


def test_a_bot_proposes_playing_together_and_a_person_has_the_last_word():
    with game_table(DEFAULT_PACK, people=1, bots=1, random=Random(1), mode=Mode.TOGETHER) as table:
        (red, blue), script = table.units, table.bots[1].play()
        wait_for(lambda: isinstance(red.screen(), model.RoomsScreen))
        red.loop.tell(Tapped(Do.PLAY))
        wait_for(lambda: take_turn(script) and red.loop.view.rules.mode is Mode.TOGETHER)
        red.loop.tell(Tapped(SetMode(red.loop.view.stage.lobby, "race")))
        wait_for(lambda: blue.loop.view.rules.mode is Mode.RACE)
        wait_for(lambda: take_turn(script) and blue.loop.view.stage.seats[1].ready)
        assert blue.loop.view.rules.mode is Mode.RACE


def test_one_of_a_crowd_renders_only_where_it_stops():
    scene, renderer = scene_and_renderer()
    camera = RenderedCamera(renderer, Stance(scene, overview(scene, 0)), 1000, when_still=True)
    first = camera.capture().pixels
    camera.stance.walk(around_deg=40)
    walking, still = camera.capture().pixels, camera.capture().pixels
    assert (walking == first).all()
    assert (still != first).any()
