"""A passive piezo between a pin and ground. It plays in a thread of its own, so no note holds up a frame."""

import threading
import time
from queue import Empty, SimpleQueue

from device.cues import NOTES, TICK, Cue, Notes
from device.drivers.pins import PinFactory
from device.faults import Code, Fault


class Piezo:
    def __init__(self, pins: PinFactory, number: int) -> None:
        from gpiozero import PWMOutputDevice

        try:
            self._output = PWMOutputDevice(number, frequency=None, pin_factory=pins)
        except Exception as error:  # lgpio's own error derives from Exception alone.
            raise Fault(Code.NO_PIEZO, f"piezo_pin = {number}: {error}") from error
        self._queue: SimpleQueue[Notes | None] = SimpleQueue()
        self._tick_s: float | None = None
        self._thread = threading.Thread(target=self._run, name="piezo", daemon=True)
        self._thread.start()

    def play(self, cue: Cue, *, audible: bool) -> None:
        if audible:
            self._queue.put(NOTES[cue])

    def tick(self, every_s: float | None) -> None:
        self._tick_s = every_s
        self._queue.put(())  # So that the thread sets its wait afresh.

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join()
        self._output.close()

    def _run(self) -> None:
        sounded_s = time.monotonic()
        while (notes := self._next(sounded_s)) is not None:
            for hz, ms in notes:
                if hz:
                    self._output.frequency = hz
                    self._output.value = 0.5
                time.sleep(ms / 1000)
                # At a duty of 0 lgpio still writes the pin every period. Stopped, it may leave the pin high.
                self._output.frequency = None
                self._output.value = 0
                sounded_s = time.monotonic()

    def _next(self, sounded_s: float) -> Notes | None:
        tick_s = self._tick_s
        try:
            return self._queue.get(timeout=tick_s and max(0.0, sounded_s + tick_s - time.monotonic()))
        except Empty:
            return TICK
