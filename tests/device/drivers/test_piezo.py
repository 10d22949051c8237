"""gpiozero's real PWM device, on its mock pins."""

from contextlib import closing

import pytest
from gpiozero import OutputDevice
from gpiozero.pins.mock import MockFactory, MockPWMPin

from device.cues import NOTES, TICK, Cue
from device.drivers.piezo import Piezo
from device.faults import Fault
from formats.settings import PIEZO_PIN
from tests.support.servers import wait_for


class HeardPin(MockPWMPin):
    """Notes the pitch whenever it begins to sound."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.pitches = []

    def _set_state(self, value):
        super()._set_state(value)
        if value:
            self.pitches.append(self.frequency)


@pytest.fixture
def pins():
    with closing(MockFactory(pin_class=HeardPin)) as pins:
        pins.reset()
        yield pins
        pins.reset()


def test_cues_are_played_in_turn_and_end_in_silence(pins):
    with closing(Piezo(pins, PIEZO_PIN)) as piezo:
        piezo.play(Cue.SHUTTER, audible=True)
        piezo.play(Cue.FIND, audible=False)
        piezo.play(Cue.MISS, audible=True)
    pin = pins.pin(PIEZO_PIN)
    assert pin.pitches == [hz for hz, _ in NOTES[Cue.SHUTTER] + NOTES[Cue.MISS] if hz]
    assert pin.states[-1].state == 0


def test_it_ticks_until_it_is_stopped(pins):
    with closing(Piezo(pins, PIEZO_PIN)) as piezo:
        pitches = pins.pin(PIEZO_PIN).pitches
        piezo.tick(0.01)
        wait_for(lambda: len(pitches) >= 3)
        piezo.tick(None)
        piezo.play(Cue.MISS, audible=True)
        wait_for(lambda: pitches[-1] == NOTES[Cue.MISS][-1][0])
    assert set(pitches[:-2]) == {TICK[0][0]}


def test_no_pulses_are_timed_before_a_cue_or_after_it(pins):
    pin = pins.pin(PIEZO_PIN)
    with closing(Piezo(pins, PIEZO_PIN)) as piezo:
        assert pin.frequency is None
        piezo.play(Cue.SHUTTER, audible=True)
        notes = [hz for hz, _ in NOTES[Cue.SHUTTER] if hz]
        wait_for(lambda: (pin.pitches, pin.frequency, pin.state) == (notes, None, 0))


def test_a_pin_that_is_taken_is_named(pins):
    with OutputDevice(PIEZO_PIN, pin_factory=pins), pytest.raises(Fault, match=r"E22.*piezo_pin = 12"):
        Piezo(pins, PIEZO_PIN)
