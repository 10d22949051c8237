"""The Wi-Fi profile that NetworkManager goes by. It lives in /run, and is made anew from the settings."""

import uuid

from formats.files import write_atomically
from formats.settings import HubSettings, Settings, Wifi
from formats.settings.file import FILE_NAME, SettingsError
from images.card.system import Card, call
from system.unit_settings import UnitStore

PROFILE = "gaze"

_Sections = dict[str, dict[str, str | int]]


def apply(card: Card) -> None:
    """At boot, and whenever a unit is paired or forgets its hub."""
    settings = settings_in_force(card)
    path = card.profiles / f"{PROFILE}.nmconnection"
    if settings and settings.wifi:
        call("iw", "reg", "set", settings.wifi.country)
        write_atomically(path, profile(settings, settings.wifi).encode(), mode=0o600)
    else:
        path.unlink(missing_ok=True)
    call("nmcli", "connection", "reload")
    call("nmcli", "radio", "wifi", "on" if path.exists() else "off")


def settings_in_force(card: Card) -> Settings | None:
    reading = card.read()
    if reading.is_hub:
        return reading.settings
    try:
        return UnitStore(card.boot / FILE_NAME, card.data / "unit").load()
    except SettingsError:
        return None  # The unit shows it.


def profile(settings: Settings, wifi: Wifi) -> str:
    """A keyfile, as in nm-settings-keyfile(5)."""
    hosting = isinstance(settings, HubSettings) and not wifi.outside
    sections: _Sections = {
        # 0 retries means for ever. The default gives up after four, and a hub may well be switched on last.
        "connection": {"id": PROFILE, "type": "wifi", "autoconnect-retries": 0, "auth-retries": 0},
        # The name as byte values, which need no quoting. Power saving (2 is off) delays packets by seconds.
        "wifi": {"ssid": "".join(f"{byte};" for byte in wifi.ssid.encode()), "powersave": 2},
        "wifi-security": {
            "key-mgmt": "wpa-psk",
            "wps-method": 1,  # Off. Else a failed try offers to pair with any router whose button is pressed.
            "psk": wifi.password.replace("\\", "\\\\").replace(" ", "\\s"),
        },
        "ipv4": {"method": "auto"},
        "ipv6": {"method": "disabled"},
    }
    if hosting:
        sections["wifi"] |= {"mode": "ap", "band": "bg", "channel": wifi.channel}
        sections["ipv4"] = {"method": "shared", "address1": f"{settings.network.hub_host}/24"}
    if not wifi.outside:
        # WPA2 alone, and no protected management frames (1 is off): with them, a Pi's radio lets nobody in.
        sections["wifi-security"] |= {"proto": "rsn;", "pairwise": "ccmp;", "group": "ccmp;", "pmf": 1}
    # Other settings make another profile, so NetworkManager leaves the old network when it reloads.
    sections["connection"]["uuid"] = str(uuid.uuid5(uuid.NAMESPACE_OID, repr(sections)))
    return "\n".join(
        f"[{name}]\n" + "".join(f"{key}={value}\n" for key, value in keys.items())
        for name, keys in sections.items()
    )
