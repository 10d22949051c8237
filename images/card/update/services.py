"""The services that an update replaces, as systemd runs them."""

from pathlib import Path
from typing import NamedTuple

from images.card.system import call
from system.pulse import Pulse, read_pulse


class Services(NamedTuple):
    main: str
    beside: tuple[str, ...] = ()  # They use its data, so they stop and start with it.
    on_demand: tuple[str, ...] = ()

    def stop(self) -> None:
        call("systemctl", "stop", self.main, *self.beside, *self.on_demand)
        # One that is stopped between two crashes would hand its count of restarts on to the next version.
        call("systemctl", "reset-failed", "gaze-*")

    def start(self, *, flashed: bool) -> None:
        """Without waiting, since at a boot they wait for the updater."""
        if flashed == bool(call("systemctl", "show", "--value", "--property=MountImages", self.main).strip()):
            call("systemctl", "daemon-reload")  # Which runs the generator `gaze-update` again.
        call("systemctl", "start", "--no-block", self.main, *self.beside)

    def have_crashed(self) -> bool:
        """systemd also restarts one that is silent, takes too long to start, or uses too much memory."""
        counts = call("systemctl", "show", "--value", "--property=NRestarts", self.main, *self.on_demand)
        return any(map(int, counts.split()))

    def pulse(self) -> Pulse | None:
        """None unless its loop has begun: systemd removes the folder whenever the service ends."""
        return read_pulse(Path("/run", self.main, "pulse.json"))


OF_A_HUB = Services("gaze-hub", beside=("gaze-broker", "gaze-phones.path"), on_demand=("gaze-phones",))
OF_A_UNIT = Services("gaze-unit")
