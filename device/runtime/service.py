"""`gaze unit`: from power-on to the main loop, and round again whenever the settings change.

The order of imports is the order of the start. The CPU is checked before any native library loads, and
the splash is up before OpenCV and the model's runtime, which take a Pi several seconds.
"""

import logging
import signal
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from device.drivers.cpu_check import require_supported_cpu
from device.faults import Code, Fault

if TYPE_CHECKING:
    from device.runtime.loop import Hardware, UnitLoop
    from formats.settings import UnitSettings

log = logging.getLogger(__name__)


class UnitService:
    """Handed no `hardware`, it opens a Pi's, or fails. `loop` is the one that is running."""

    def __init__(self, card_file: Path, data: Path, hardware: "Hardware | None" = None) -> None:
        require_supported_cpu()
        from device.runtime.settings import StoredSettings

        self._stored = StoredSettings(card_file, data)
        self._data = data
        self._hardware = hardware
        self._stopping = False
        self.loop: UnitLoop | None = None

    def run(self) -> None:
        """Until `stop`, or in the main thread until SIGTERM."""
        with ExitStack() as handling:
            if threading.current_thread() is threading.main_thread():
                before = signal.signal(signal.SIGTERM, lambda *_: self.stop())
                handling.callback(signal.signal, signal.SIGTERM, before)
            while not self._stopping and self._run_once():
                log.info("The settings have changed")

    def stop(self) -> None:
        self._stopping = True
        if self.loop is not None:
            self.loop.stop()

    def _run_once(self) -> bool:
        settings, fault = self._load()
        with ExitStack() as opened:
            hardware, no_keys = self._open(settings or self._stored.card(), opened)
            from device.runtime.assembly import assemble

            self.loop = loop = assemble(settings, fault or no_keys, hardware, self._stored, self._data)
            if not self._stopping:
                loop.run()
        return loop.settings_changed

    def _load(self) -> "tuple[UnitSettings | None, Fault | None]":
        from formats.settings.file import SettingsError

        try:
            return self._stored.load(), None
        except SettingsError as error:
            log.error("%s", fault := Fault(Code.BAD_SETTINGS, str(error)))
            return None, fault

    def _open(self, settings: "UnitSettings | None", opened: ExitStack) -> "tuple[Hardware, Fault | None]":
        from device.drivers.display import open_display
        from device.drivers.pins import open_pins
        from device.screens.lcd.splash import splash_image

        splash = splash_image(settings.language if settings else "en")
        if self._hardware is not None:
            self._hardware.display.show(splash)
            return self._hardware, None
        pins = opened.enter_context(closing(open_pins()))
        rotation = settings.display.rotation if settings else 0
        display = opened.enter_context(closing(open_display(pins, rotation=rotation)))
        display.show(splash)
        from device.runtime.assembly import open_pi

        return open_pi(settings, pins, display, opened)
