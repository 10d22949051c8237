import queue
import sys

import pytest
from gpiozero import OutputDevice

from device.drivers.buttons import GpioButtons
from device.drivers.display import open_display
from device.drivers.pins import open_pins
from device.faults import Fault
from device.hardware import Held, Key, Pressed
from formats.settings import KeyPins
from tests.support.hat import Hat

NEVER_S = 3600
HAT_PINS = {"key1": 21, "key2": 20, "key3": 16, "up": 6, "down": 19, "left": 5, "right": 26, "press": 13}


@pytest.fixture
def hat():
    return Hat()


@pytest.fixture
def listen(hat):
    opened = []

    def listen(hold_s=NEVER_S, keys=None):
        events = queue.Queue()
        opened.append(GpioButtons(hat.pins, keys or KeyPins(), hold_s=hold_s))
        opened[-1].start(events.put)
        return events

    yield listen
    for buttons in opened:
        buttons.close()


@pytest.mark.parametrize(("key", "number"), [*HAT_PINS.items(), ("shutter", 17)])
def test_grounding_a_pin_presses_its_key_once(hat, listen, key, number):
    events = listen()
    hat.pins.pin(number).drive_low()
    hat.pins.pin(number).drive_high()
    assert list(events.queue) == [Pressed(Key(key))]


def test_every_key_is_pulled_up_and_debounced_briefly(hat, listen):
    listen()
    for key in Key:
        assert hat.pin(key).pull == "up"
        # Mock pins only store this. Under lgpio a longer time would swallow quick presses.
        assert 0.01 <= hat.pin(key).bounce <= 0.02


def test_the_settings_move_a_key(hat, listen):
    events = listen(keys=KeyPins(shutter=4))
    hat.pins.pin(4).drive_low()
    assert list(events.queue) == [Pressed(Key.SHUTTER)]


def test_a_key_kept_down_is_held(hat, listen):
    events = listen(hold_s=0.01)
    hat.push(Key.KEY3)
    assert [events.get(timeout=30) for _ in range(2)] == [Pressed(Key.KEY3), Held(Key.KEY3)]


def lose_the_release(pin):
    pin.edges = "none"
    pin.drive_high()
    pin.edges = "both"


def test_a_lost_release_does_not_cost_the_next_press(hat, listen):
    events = listen()
    hat.push(Key.SHUTTER)
    lose_the_release(hat.pin(Key.SHUTTER))
    hat.push(Key.SHUTTER)
    assert list(events.queue) == [Pressed(Key.SHUTTER)] * 2


@pytest.fixture
def timers(monkeypatch):
    """Timers that run only when the test says that their time is up."""
    started = []

    class Timer:
        def __init__(self, interval, function):
            self.expire = function

        def start(self):
            started.append(self)

        def cancel(self):
            self.expire = lambda: None

    monkeypatch.setattr("device.drivers.buttons.threading.Timer", Timer)
    return started


def test_a_lost_release_is_not_taken_for_a_hold(hat, listen, timers):
    events = listen()
    hat.push(Key.KEY3)
    lose_the_release(hat.pin(Key.KEY3))
    timers[0].expire()
    assert list(events.queue) == [Pressed(Key.KEY3)]


def test_two_presses_do_not_add_up_to_a_hold(hat, listen, timers):
    events = listen()
    hat.tap(Key.KEY3)
    hat.push(Key.KEY3)
    timers[0].expire()
    assert Held(Key.KEY3) not in events.queue
    timers[1].expire()
    assert Held(Key.KEY3) in events.queue


def test_a_pin_in_use_is_named_and_the_others_are_given_back(hat):
    with OutputDevice(17, pin_factory=hat.pins), pytest.raises(Fault, match=r"E21 .*shutter = 17"):
        GpioButtons(hat.pins, KeyPins())
    GpioButtons(hat.pins, KeyPins()).close()


def test_keys_and_display_share_the_header(hat, listen):
    display = open_display(hat.pins, open_spi=lambda: hat.panel)
    events = listen()
    hat.tap(Key.PRESS)
    display.close()
    assert list(events.queue) == [Pressed(Key.PRESS)]


def test_closed_keys_say_nothing(hat, timers):
    events = []
    buttons = GpioButtons(hat.pins, KeyPins())
    buttons.start(events.append)
    hat.push(Key.UP)
    buttons.close()
    timers[0].expire()
    hat.tap(Key.DOWN)
    assert events == [Pressed(Key.UP)]


def test_without_lgpio_there_is_a_fault_and_no_fall_back(monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    with pytest.raises(Fault, match=r"E21 .*python3-lgpio"):
        open_pins()
