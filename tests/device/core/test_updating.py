"""When a unit may be restarted for an update."""

from device.core.events import Vitals
from device.screens.intents import Do
from tests.device.core.table import EASY, TOP, Table


def test_a_unit_is_in_use_in_a_hand_a_lobby_a_game_or_its_menu():
    table = Table()
    playing, _ = table.start(EASY, EASY)
    waiting, in_menu, lying, held = (table.switch_on() for _ in range(4))
    waiting.pick(Do.PLAY)
    in_menu.hold(TOP)
    table.wait(31)
    held.press(TOP)
    assert [one.unit.is_in_use for one in (playing, waiting, in_menu, held, lying)] == [True] * 4 + [False]
    assert lying.unit.is_linked
    table.kill_hub()
    table.wait(1)
    assert (lying.unit.is_linked, lying.unit.is_in_use, playing.unit.is_in_use) == (False, False, True)


def test_an_update_needs_two_fifths_of_the_battery_or_a_charger():
    def is_flat(percent, on_charger=False):
        red.hear(Vitals(percent, -50, on_charger))
        return red.unit.is_flat

    red = Table().switch_on()
    assert [is_flat(39), is_flat(40), is_flat(20, on_charger=True), is_flat(None)] == [
        True,
        False,
        False,
        False,
    ]
