"""Putting a loop together from a unit's settings, and the real drivers that a Pi hands it."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import cv2

from device.ble.pairer import Pairer
from device.capture.module import pi_camera
from device.core.context import Profile
from device.core.uplink import last_will, subscriptions
from device.drivers.buttons import GpioButtons
from device.drivers.machine import PiMachine
from device.drivers.piezo import Piezo
from device.drivers.pins import PinFactory
from device.faults import Fault
from device.hardware import Display, Held, Pressed
from device.runtime.bluetooth import Bluetooth
from device.runtime.loop import Hardware, UnitLoop
from device.runtime.pack_cache import PackCache
from device.runtime.settings import StoredSettings
from formats.languages import ENGLISH, offered, unknown
from formats.settings import CameraSettings, KeyPins, UnitSettings
from system.connection import Connection
from system.mqtt import MqttLink
from system.watchdog import Watchdog

log = logging.getLogger(__name__)


def assemble(
    settings: UnitSettings | None, fault: Fault | None, hardware: Hardware, stored: StoredSettings, data: Path
) -> UnitLoop:
    """With a `fault`, the unit shows that and joins nothing. With no `settings`, it waits to be paired."""
    cv2.setNumThreads(1)  # On frames this small, more threads cost memory and gain nothing.
    link, pairer = None, None
    language = spoken.language if (spoken := settings or stored.card()) else ENGLISH
    if warning := unknown(language):
        log.warning("%s", warning)
    if settings is None or fault is not None:
        pack_cache = PackCache(data)
        profile = Profile(unit=None, pack=pack_cache.last_used(), fault=fault)
        pairer = Pairer(stored.store.pair) if fault is None else None
    else:
        unit = settings.unit
        connection = Connection(settings.network, unit.id, unit.password, stored.trust)
        pack_cache = PackCache(data, connection)
        link = MqttLink(connection, subscriptions(unit.id), last_will(unit.id))
        profile = Profile(
            unit=unit.id,
            pack=pack_cache.last_used(),
            name=unit.name,
            colour=unit.colour,
            pin=settings.pin,
            camera_rotation=settings.camera.rotation,
            dim_after_s=settings.display.dim_after_s,
        )
    return UnitLoop(
        replace(profile, languages=offered(first=language), has_sound=hardware.sounder is not None),
        hardware,
        pack_cache,
        link,
        stored=stored,
        bluetooth=Bluetooth(pairer),
        watchdog=Watchdog(),
    )


def open_pi(
    settings: UnitSettings | None, pins: PinFactory, display: Display, opened: ExitStack
) -> tuple[Hardware, Fault | None]:
    """The drivers besides the display, and the fault to show if the keys or the piezo are not to be had."""
    board = opened.enter_context(closing(PiMachine(settings.battery if settings else "none")))
    camera = pi_camera(settings.camera if settings else CameraSettings())
    try:
        buttons = opened.enter_context(closing(GpioButtons(pins, settings.keys if settings else KeyPins())))
        pin = settings.piezo_pin if settings else None
        piezo = None if pin is None else opened.enter_context(closing(Piezo(pins, pin)))
    except Fault as fault:
        log.error("%s", fault)
        return Hardware(camera, display, _NoButtons(), board), fault
    return Hardware(camera, display, buttons, board, piezo), None


class _NoButtons:
    """For a unit that does nothing but show which of its pins it cannot use."""

    def start(self, deliver: Callable[[Pressed | Held], None]) -> None:
        pass

    def close(self) -> None:
        pass
