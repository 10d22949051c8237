"""What NetworkManager and hostapd go by. It lives in /run, and is made anew from the settings.

The access point is hostapd's, since NetworkManager's own keeps power saving on and always offers
WPA-PSK-SHA256, which some clients refuse. hostapd puts the radio on a bridge, and NetworkManager gives that
its address, DHCP and DNS. Guests reach the hub and nothing else: the radio is told to keep them apart, and
/usr/lib/gaze/no-forwarding.nft keeps the hub from routing for them.
"""

import uuid
from collections.abc import Mapping

from formats.files import write_atomically
from formats.settings import HubSettings, Settings, Wifi
from images.card.radio import INTERFACE
from images.card.system import Card, call

PROFILE = "gaze"
BRIDGE = "gaze0"

_Sections = dict[str, dict[str, str | int]]


def apply(card: Card) -> None:
    """At boot, and whenever a unit is paired or forgets its hub."""
    settings = card.settings_in_force()
    path = card.profiles / f"{PROFILE}.nmconnection"
    if settings and settings.wifi:
        call("iw", "reg", "set", settings.wifi.country)
        write_atomically(path, profile(settings, settings.wifi).encode(), mode=0o600)
    else:
        path.unlink(missing_ok=True)
    call("nmcli", "connection", "reload")
    call("nmcli", "radio", "wifi", "on" if path.exists() else "off")


def is_access_point(settings: Settings | None) -> bool:
    return isinstance(settings, HubSettings) and settings.wifi is not None and not settings.wifi.outside


def prepare_access_point(card: Card, wifi: Wifi) -> None:
    """Before NetworkManager starts, so that it never takes the radio."""
    write_atomically(card.run / "hostapd.conf", _hostapd_conf(wifi).encode(), mode=0o600)
    unmanaged = f"[device-gaze]\nmatch-device=interface-name:{INTERFACE}\nmanaged=false\n"
    (card.profiles.parent / "conf.d/gaze.conf").write_text(unmanaged, encoding="ascii")


def profile(settings: Settings, wifi: Wifi) -> str:
    """A keyfile, as in nm-settings-keyfile(5)."""
    sections = _bridge(settings.network.hub_host) if is_access_point(settings) else _client(wifi)
    sections["ipv6"] = {"method": "disabled"}
    # 0 retries means for ever. The default gives up after four, and a hub may well be switched on last.
    sections["connection"] |= {"id": PROFILE, "autoconnect-retries": 0}
    # Other settings make another profile, so NetworkManager leaves the old network when it reloads.
    sections["connection"]["uuid"] = str(uuid.uuid5(uuid.NAMESPACE_OID, repr(sections)))
    return "\n".join(f"[{name}]\n{_lines(keys)}" for name, keys in sections.items())


def _client(wifi: Wifi) -> _Sections:
    sections: _Sections = {
        "connection": {"type": "wifi", "auth-retries": 0},
        # The name as byte values, which need no quoting. Power saving (2 is off) delays packets by seconds.
        "wifi": {"ssid": "".join(f"{byte};" for byte in wifi.ssid.encode()), "powersave": 2},
        "wifi-security": {
            "key-mgmt": "wpa-psk",
            "wps-method": 1,  # Off. Else a failed try offers to pair with any router whose button is pressed.
            "psk": wifi.password.replace("\\", "\\\\").replace(" ", "\\s"),
        },
        "ipv4": {"method": "auto"},
    }
    if not wifi.outside:
        sections["wifi-security"] |= {"proto": "rsn;", "pairwise": "ccmp;", "group": "ccmp;", "pmf": 1}
    return sections


def _bridge(address: str) -> _Sections:
    return {
        "connection": {"type": "bridge", "interface-name": BRIDGE},
        "bridge": {"stp": "false"},
        "ipv4": {"method": "shared", "address1": f"{address}/24"},
    }


def _hostapd_conf(wifi: Wifi) -> str:
    radio = {"interface": INTERFACE, "bridge": BRIDGE, "hw_mode": "g", "ieee80211n": 1, "wmm_enabled": 1}
    network = {"ssid2": wifi.ssid.encode().hex(), "utf8_ssid": 1, "channel": wifi.channel}
    # WPA2 alone, and no protected management frames: with them, a Pi's radio lets nobody in.
    security = {"auth_algs": 1, "wpa": 2, "wpa_key_mgmt": "WPA-PSK", "rsn_pairwise": "CCMP", "ieee80211w": 0}
    # A Pi's radio may not pass on the poll that a locked phone would answer. So a silent one keeps its place
    # on the Wi-Fi for as long as it keeps its seat in a game.
    clients = {"wpa_passphrase": wifi.password, "ap_isolate": 1, "ap_max_inactivity": 300}
    return _lines(radio | network | security | clients)


def _lines(keys: Mapping[str, object]) -> str:
    return "".join(f"{key}={value}\n" for key, value in keys.items())
