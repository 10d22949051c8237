"""The real unit, on stand-in hardware and in a thread of its own."""

import threading
from random import Random
from typing import Self

from device.core.context import Profile
from device.core.uplink import last_will, subscriptions
from device.runtime.loop import Hardware, UnitLoop
from device.runtime.pack_cache import PackCache
from device.screens.model import Screen
from phones.sounds import PageSounder
from sim.cameras import MirroredCamera, RenderedCamera
from sim.hardware import MemoryDisplay, VirtualButtons, VirtualMachine
from sim.stance import Stance
from system.connection import Connection
from system.mqtt import MakeLink, MqttLink


class VirtualUnit:
    """Switched off by its player, it comes on again. `failure` is whatever else has ended it."""

    def __init__(
        self,
        profile: Profile,
        camera: RenderedCamera | MirroredCamera,
        pack_cache: PackCache,
        connection: Connection | None,
        random: Random,
        link: MakeLink = MqttLink,
    ) -> None:
        self._make_link = link
        self.profile = profile
        self.camera = camera
        self.display = MemoryDisplay()
        self.buttons = VirtualButtons()
        self.sounder = PageSounder()
        self.failure: Exception | None = None
        self._pack_cache, self._connection, self._random = pack_cache, connection, random
        self._closing = False
        self._thread = threading.Thread(target=self._run, name=profile.name, daemon=True)
        self._boot()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self.loop.stop()
        self._thread.join()
        self.buttons.close()

    @property
    def stance(self) -> Stance | None:
        """None behind a real camera, whose player walks for themselves."""
        return self.camera.stance if isinstance(self.camera, RenderedCamera) else None

    def screen(self) -> Screen:
        return self.loop.screen

    def wait_until_up(self, timeout_s: float) -> None:
        """Raises `BrokerUnreachable`."""
        if self._link is not None:
            self._link.wait_until_up(timeout_s)

    def _boot(self) -> None:
        unit, to = self.profile.unit, self._connection
        self._link = self._make_link(to, subscriptions(unit), last_will(unit)) if unit and to else None
        machine = VirtualMachine(switch_off=lambda: self.loop.stop())
        hardware = Hardware(self.camera, self.display, self.buttons, machine, self.sounder)
        self.loop = UnitLoop(self.profile, hardware, self._pack_cache, self._link, random=self._random)

    def _run(self) -> None:
        try:
            while not self._closing:
                self.loop.run()
                self._boot()
        except Exception as error:
            self.failure = error
