"""A unit's core with the real matcher and lookout, on renders: the check, far hints and the wrong board."""

import cmath
import math
from functools import cache
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from device.core import events
from device.gluing import Taken
from device.hardware import Frame, Key
from device.infer import Matcher
from device.infer.network import Network
from device.runtime.lookout import Locators, Lookout, Sighting
from device.screens import checking, model
from device.screens.intents import Do
from device.screens.lcd.render import read_aloud
from device.screens.model import Task, Trend
from device.verdict import Step
from formats.game import Miss
from formats.link import Up
from hub.console import reports
from hub.core import orders
from hub.core.hub import Hub
from hub.rules.state import Board
from studio.scene import Pose
from tests.device.core.table import BOTTOM, EASY, HARD, OK, TOP, Table
from tests.support.walks import built_in, from_bearing, renderer, scene

QUICK, CLASSIC = built_in("quick"), built_in("classic")
PACKS = {pack.hash: pack for pack in (QUICK, CLASSIC)}
FLOOR = Frame(np.random.default_rng(0).integers(90, 160, (480, 640, 3), np.uint8), None)


@cache
def eyes():
    network = Network()
    return Matcher(QUICK, describer=network), Locators(network, None, 2, lambda: None)


class QuickTable(Table):
    """The hub is set to the quick board, and has the classic one too."""

    def start_hub(self):
        self.pack = QUICK
        self.hub = Hub(self.store, self.roster, Board.of(QUICK), Random(0), [Board.of(CLASSIC)])
        self._tell_hub(Up())
        self.flush()


class Hands:
    """Holds a unit's camera up to a frame, and does all that its core asks of that."""

    def __init__(self, player):
        self.player, self._lookout = player, Lookout(eyes()[1], PACKS.__getitem__)

    def look(self, frame):
        self.player.table.wait(0.25)
        return self._serve(frame)

    def shoot(self, frame):
        self.player.table.wait(1)
        self.player.press(Key.SHUTTER)
        return self._serve(frame)

    def _serve(self, frame):
        player, matcher = self.player, eyes()[0]
        while player.effects:
            match job := player.effects.pop(0):
                case events.Judge(ticket, target, strictness):
                    player.hear(events.Judged(ticket, matcher.judge(frame, target, strictness)))
                case events.AskHint(target):
                    player.hear(events.Hinted(target, matcher.hint(frame, target)))
                case _ if isinstance(job, Sighting):
                    for event in filter(None, self._lookout.work(job, QUICK, frame)):
                        player.hear(event)
        return player.sees

    def walk(self, board):
        """Stands where the screen's words say. Returns how many photos that took."""
        bearing_deg, photos = 10, 1
        while isinstance(screen := self.shoot(from_bearing(board, bearing_deg)), model.WalkScreen):
            assert "Take a step to the right" in read_aloud(screen, QUICK)
            bearing_deg, photos = bearing_deg + 45, photos + 1
        self.player.table.wait(2)
        return photos


@pytest.fixture
def table():
    return QuickTable()


def hunting(table, *, hints=True):
    return Hands(table.start(EASY, HARD, hints=("red",) * hints)[0])


def checking_hands(table):
    (red := table.switch_on()).open_task(Task.BOARD)
    return Hands(red)


def round_from(target, round_deg, board=None):
    """That far round the table to the right of the viewpoint. From afar one looks at the board's middle."""
    eye, at = (stance := scene("quick").viewpoints[target]).eye_mm, stance.look_at_mm
    ground = complex(eye[0], eye[1]) * cmath.rect(1, math.radians(round_deg))
    near = max(0, 1 - abs(round_deg) / 60)
    pose = Pose((ground.real, ground.imag, eye[2]), (at[0] * near, at[1] * near, at[2]))
    return Frame((board or renderer("quick")).render(pose), 62.2)


# The check


def test_a_short_walk_names_a_turned_solid_and_the_console_hears_what_it_spoils(table):
    hands = checking_hands(table)
    assert hands.walk(renderer("quick", D=120)) <= 8
    said = read_aloud(hands.player.sees, QUICK)
    assert "D is turned." in said
    assert "Lift it and turn it 1 side clockwise. Sent to the console." in said
    board = reports.board(table.hub, table.hub.ledger.world.boards[QUICK.hash])
    assert board.check.solids == {"D": "turned"}
    assert "whale" in [target.id for target in board.targets if target.failed]
    assert all(target.on for target in board.targets)

    hands.player.press(BOTTOM)  # Mended, it is checked again.
    assert hands.walk(renderer("quick")) <= 8
    assert hands.player.sees.findings.sound
    assert table.hub.ledger.options.checks[QUICK.hash].failed == ()
    hands.player.press(OK)
    assert isinstance(hands.player.sees, model.MenuScreen)


def test_a_photo_that_is_of_no_use_says_why_and_a_walk_cut_short_is_not_reported(table):
    hands = checking_hands(table)
    assert (lost := hands.shoot(FLOOR)).taken is Taken.NO_BOARD
    assert lost.astray is None
    assert hands.shoot(from_bearing(renderer("classic"), 0)).astray == model.Astray(CLASSIC.name, False)
    hands.shoot(from_bearing(renderer("quick"), 0))
    again = hands.shoot(from_bearing(renderer("quick"), 3))
    assert [*map(str, checking.directions(again))] == ["Same place as before", "Take a step to the right"]
    hands.player.press(TOP)
    table.wait(2)
    assert isinstance(hands.player.sees, model.MenuScreen)
    assert table.hub.ledger.options.checks == {}


def test_the_check_is_a_walk_even_if_it_was_asked_for_while_the_board_was_opening(table):
    red = table.switch_on()
    red.packs.clear()
    red.boot()
    red.open_task(Task.BOARD)
    assert isinstance(red.sees, model.LoadingScreen)
    red.hear(events.PackOpened(QUICK))
    assert red.sees == model.WalkScreen()


def test_only_a_phone_has_the_check_in_its_first_list(table):
    unit, phone = table.switch_on(), table.switch_on(offers_check=True)
    for player in (unit, phone):
        player.tap(Do.CHECK)
    assert (type(unit.sees), type(phone.sees)) == (model.RoomsScreen, model.WalkScreen)


def test_a_shot_from_the_right_spot_scores_on_a_misbuilt_board():
    board, matcher = renderer("quick", D=120), eyes()[0]
    assert [one for one in QUICK.targets if not matcher.judge(round_from(one, 1, board), one).accepted] == []


# In play


@pytest.mark.parametrize(("side", "step"), [(1, Step.LEFT), (-1, Step.RIGHT)])
def test_warmth_rises_all_the_way_round_the_table(table, side, step):
    hands = hunting(table)
    target = hands.player.sees.choice.target
    felt = {deg: hands.look(round_from(target, side * deg)).warmth for deg in range(170, -1, -10)}
    assert all(before.level <= after.level for before, after in pairwise(felt.values()))
    assert 0 < felt[170].level < felt[60].level < felt[10].level
    assert felt[0].trend is Trend.HOT
    assert {felt[deg].trend for deg in felt if deg} == {Trend.WARMER}
    assert {(felt[deg].step, felt[deg].far) for deg in felt if deg >= 30} == {(step, True)}
    assert [hands.look(round_from(target, side * deg)).warmth.trend for deg in (60, 80)] == [Trend.COLDER] * 2


def test_a_hint_goes_cold_once_the_board_is_out_of_sight(table):
    hands = hunting(table)
    assert hands.look(round_from(hands.player.sees.choice.target, 90)).warmth.far
    assert [hands.look(FLOOR) for _ in range(9)][-1].warmth == model.Warmth(0, Trend.COLD)


@pytest.mark.parametrize(("hints", "advice"), [(True, "Walk round left"), (False, "Try another spot")])
def test_a_miss_from_the_wrong_side_says_which_way_only_with_hints(table, hints, advice):
    hands = hunting(table, hints=hints)
    screen = hands.shoot(round_from(hands.player.sees.choice.target, 100))
    assert (screen.miss, str(screen.advice), screen.astray) == (Miss.NOT_FOUND, advice, None)


def test_a_good_shot_is_never_located(table):
    red = hunting(table).player
    red.shoot()
    assert red.asked(events.Locate) == []


def test_a_hub_that_is_set_to_the_wrong_board_tells_the_player_and_the_console(table):
    hands = hunting(table, hints=False)
    assert hands.shoot(FLOOR).astray is None
    screen = hands.shoot(from_bearing(renderer("classic"), 40))
    assert "Wrong board set. Please tell the staff." in read_aloud(screen, QUICK)
    table.wait(1)
    (notice,) = reports.wrong_boards(table.hub)
    assert CLASSIC.name in str(notice)
    assert table.hub.ledger.world.active_pack == QUICK.hash

    assert hands.shoot(from_bearing(renderer("quick"), 40)).astray is None
    table.wait(1)
    assert reports.wrong_boards(table.hub) == []


def test_a_shot_of_the_next_tables_board_says_so_and_does_not_trouble_the_console(table):
    table.order(orders.SetOut(CLASSIC.hash, True))
    screen = hunting(table).shoot(from_bearing(renderer("classic"), 200))
    assert f"Another board. Yours: {QUICK.name}." in read_aloud(screen, QUICK)
    table.wait(1)
    assert reports.wrong_boards(table.hub) == []
