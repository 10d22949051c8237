"""The settings of a new kit, and of one more unit for it. Every secret is drawn here."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from formats.errors import GazeError
from formats.game import COLOUR_NAMES, Colour
from formats.hub_key import hub_key
from formats.languages import ENGLISH, load_language
from formats.names import Names
from formats.settings import CameraSettings, Credential, HubSettings, NetworkSettings, UnitSettings, Wifi
from formats.settings.file import SettingsError, encode_settings, parse_settings
from images.kit.countries import country_code, mains_hz

Battery = Literal["none", "pisugar3"]

HUB_ADDRESS = "10.42.0.1"
CLEAR_CHANNELS = (1, 6, 11)  # The three that do not overlap, and are allowed everywhere.

# Read off paper and typed on a phone: no capitals, and none of i, l, 1, o and 0.
_LEGIBLE = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True, kw_only=True)
class Venue:
    """What a technician may choose. With `outside_wifi`, a name and a password, the hub makes no network."""

    country: str
    channel: int | None = None
    outside_wifi: tuple[str, str] | None = None
    hub_host: str | None = None
    broker: tuple[str, int] | None = None
    ssh_key: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class Fittings:
    """What a unit may have besides its camera and its display."""

    battery: Battery = "none"
    piezo_pin: int | None = None


BARE = Fittings()


def new_hub(venue: Venue, update_key: str | None = None) -> HubSettings:
    tag = _legible(groups=1)
    ssid, password = venue.outside_wifi or (f"Gaze-{tag}", _legible(groups=4))
    broker_host, broker_port = venue.broker or (None, 1883)
    hub = HubSettings(
        pin=f"{secrets.randbelow(10_000):04}",
        password=secrets.token_hex(16),
        operator_password=_legible(groups=3),
        ssh_key=venue.ssh_key,
        update_key=update_key,
        language=venue.language,
        network=NetworkSettings(
            hub_host=venue.hub_host or (f"gaze-{tag}.local" if venue.outside_wifi else HUB_ADDRESS),
            broker_host=broker_host,
            broker_port=broker_port,
        ),
        wifi=Wifi(
            country=country_code(venue.country),
            ssid=ssid,
            password=password,
            channel=venue.channel or secrets.choice(CLEAR_CHANNELS),
            outside=venue.outside_wifi is not None,
        ),
    )
    try:
        parse_settings(encode_settings(hub))
    except SettingsError as error:
        raise GazeError(f"No kit was made: {str(error).partition(': ')[2]}") from None
    return hub


def new_credentials(count: int, taken: Sequence[Credential], language: str = ENGLISH) -> list[Credential]:
    """Red, Blue and so on, then Red 2. Ids are never used twice, so a revoked one stays revoked."""
    names = Names(unit.name for unit in taken)
    made: list[Credential] = []
    lap = 1
    while len(made) < count:
        for colour in Colour:
            name = load_language(language)(COLOUR_NAMES[colour]) + (f" {lap}" if lap > 1 else "")
            worn = sum(unit.colour == colour for unit in taken)
            if worn < lap and name not in names:
                unit_id = f"{colour}-{secrets.token_hex(3)}"
                made.append(Credential(id=unit_id, name=name, colour=colour, password=secrets.token_hex(16)))
        lap += 1
    return made[:count]


def unit_settings(
    hub: HubSettings, unit: Credential, fittings: Fittings = BARE, language: str = ENGLISH
) -> UnitSettings:
    return UnitSettings(
        pin=hub.pin,
        network=hub.network,
        wifi=hub.wifi,
        ssh_key=hub.ssh_key,
        update_key=hub.update_key,
        hub_fingerprint=hub_key(hub.password).fingerprint,
        unit=unit,
        language=language,
        battery=fittings.battery,
        piezo_pin=fittings.piezo_pin,
        camera=CameraSettings(mains_hz=mains_hz(hub.wifi.country) if hub.wifi else 50),
    )


def _legible(groups: int) -> str:
    return "-".join("".join(secrets.choice(_LEGIBLE) for _ in range(4)) for _ in range(groups))
