"""`gaze.toml`: what one card is to be, hub or unit, and with which secrets.

This file is the schema. `formats.settings.file` reads and writes it; docs/settings.md is the reference.
"""

import ipaddress
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import asdict

from formats.game import Colour
from formats.languages import ENGLISH
from formats.messages import UnitId, UnitName

FORMAT = 2  # Format 1 is the same without `hub_fingerprint` and `update_key`.
PIEZO_PIN = 12  # Of the four that have PWM, the keys take 13 and 19.

Place = tuple[str | int, ...]  # Of a value in the file, such as ("units", 2, "name").
Conflicts = Iterator[tuple[Place, str]]  # What the schema cannot say of one value alone.
Port = Annotated[int, Meta(ge=1, le=65_535)]
Host = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9.:-]{0,252}\Z")]
Secret = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f\x7f]{8,128}\Z")]
Pin = Annotated[str, Meta(pattern=r"\A[0-9]{4,8}\Z")]
Fingerprint = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
LanguageCode = Annotated[str, Meta(max_length=40)]  # As typed. One that is not on offer only gets a warning.
Rotation = Literal[0, 90, 180, 270]
Gpio = Annotated[int, Meta(ge=0, le=27)]
_TO_HTTPS = 443 - 80
_SECRETS = frozenset({"password", "operator_password", "pin"})
_TAKEN_PINS = dict.fromkeys((0, 1, 2, 3), "I2C") | dict.fromkeys((7, 8, 9, 10, 11, 24, 25, 27), "the display")


class _Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """People edit this file, so an unknown key is a misspelling to report."""

    def __repr__(self) -> str:
        shown = (
            f"{key}={'...' if key in _SECRETS else repr(getattr(self, key))}"
            for key in self.__struct_fields__
        )
        return f"{type(self).__name__}({', '.join(shown)})"


class Wifi(_Section, frozen=True, kw_only=True):
    """The hub's own access point or, with `outside`, a network that hub and units all join."""

    country: Annotated[str, Meta(pattern=r"\A[A-Z]{2}\Z")]
    ssid: Annotated[str, Meta(pattern=r"\A[^\x00-\x1f\x7f]{1,32}\Z")]
    password: Annotated[str, Meta(pattern=r"\A[ -~]{8,63}\Z")]
    channel: Annotated[int, Meta(ge=1, le=13)] = 6
    outside: bool = False


class NetworkSettings(_Section, frozen=True, kw_only=True):
    """Where units find the hub. The broker runs on the hub unless `broker_host` names another."""

    hub_host: Host
    console_port: Port = 80
    broker_host: Host | None = None
    broker_port: Port = 1883

    @property
    def https_port(self) -> int:
        """443 for 80, and 8443 for 8080. It is no setting, so that every file names it, however old."""
        above = self.console_port + _TO_HTTPS
        return above if above <= 65_535 else self.console_port - _TO_HTTPS


class Credential(_Section, frozen=True, kw_only=True):
    """A paired unit. Its id and password open the broker, and the hub's packs."""

    id: UnitId
    name: UnitName
    colour: Colour
    password: Secret


class CameraSettings(_Section, frozen=True, kw_only=True):
    rotation: Rotation = 0
    mains_hz: Literal[50, 60] = 50
    focus_cm: Annotated[int, Meta(ge=10, le=200)] = 27


class DisplaySettings(_Section, frozen=True, kw_only=True):
    rotation: Rotation = 0
    dim_after_s: Annotated[int, Meta(ge=5, le=3600)] = 60


class KeyPins(_Section, frozen=True, kw_only=True):
    """BCM numbers. The defaults are the Waveshare 1.3" LCD HAT's, and a free pin for the shutter."""

    key1: Gpio = 21
    key2: Gpio = 20
    key3: Gpio = 16
    up: Gpio = 6
    down: Gpio = 19
    left: Gpio = 5
    right: Gpio = 26
    press: Gpio = 13
    shutter: Gpio = 17


class _Card(_Section, frozen=True, kw_only=True, tag_field="role"):
    format: Annotated[int, Meta(ge=1, le=FORMAT)] = FORMAT
    pin: Pin
    network: NetworkSettings
    wifi: Wifi | None = None  # Without it, the machine's networking is left alone.
    ssh_key: Annotated[str, Meta(pattern=r"\A(ssh|ecdsa|sk)-[ -~]{20,4000}\Z")] | None = None
    update_key: Fingerprint | None = None  # The public half of the kit's signing key.

    def conflicts(self) -> Conflicts:
        if self.wifi and len(self.wifi.ssid.encode()) > 32:
            yield ("wifi", "ssid"), "ssid must be 1 to 32 characters, in quotes; an accent counts as two"


class HubSettings(_Card, frozen=True, kw_only=True, tag="hub"):
    """`password` is the hub's own at the broker, and makes its key. `units` were paired in advance."""

    password: Secret
    operator_password: Secret
    language: LanguageCode | None = None  # Without it, each page follows its browser.
    units: tuple[Credential, ...] = ()

    def conflicts(self) -> Conflicts:
        yield from super().conflicts()
        own = self.wifi if self.wifi and not self.wifi.outside else None
        if own and not _is_host_address(self.network.hub_host):
            yield ("network", "hub_host"), 'on its own Wi-Fi, hub_host must be an address like "10.42.0.1"'
        if own and own.channel > 11 and own.country in ("US", "CA"):
            yield ("wifi", "channel"), f"channel must be from 1 to 11 in {own.country}"
        ids = [unit.id for unit in self.units]
        for index, id_ in enumerate(ids):
            if id_ in ids[:index]:
                yield ("units", index, "id"), "two units have this id"


class UnitSettings(_Card, frozen=True, kw_only=True, tag="unit"):
    """Without `hub_fingerprint`, the unit trusts the first hub that takes its password."""

    hub_fingerprint: Fingerprint | None = None
    unit: Credential
    language: LanguageCode = ENGLISH
    battery: Literal["none", "pisugar3"] = "none"
    piezo_pin: Gpio | None = None
    camera: CameraSettings = field(default_factory=CameraSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    keys: KeyPins = field(default_factory=KeyPins)

    def conflicts(self) -> Conflicts:
        """Keys on their usual pins go first, so that the one that was moved gets the blame."""
        yield from super().conflicts()
        users, usual = dict(_TAKEN_PINS), asdict(KeyPins()).items()
        for name, pin in sorted(asdict(self.keys).items(), key=lambda key: key not in usual):
            if users.setdefault(pin, name) != name:
                yield ("keys", name), f"pin {pin} is taken by {users[pin]}"
        if self.piezo_pin in users:
            yield ("piezo_pin",), f"pin {self.piezo_pin} is taken by {users[self.piezo_pin]}"


Settings = HubSettings | UnitSettings


def _is_host_address(host: str) -> bool:
    try:
        address = ipaddress.IPv4Address(host)
    except ValueError:
        return False
    return address.is_private and not address.is_loopback and address.packed[-1] not in (0, 255)
