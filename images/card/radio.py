"""What the Wi-Fi radio is doing, from the kernel, NetworkManager and wpa_supplicant."""

import json
import re

from formats.settings import Wifi
from images.card.system import Card, call
from system.wifi import WifiFault, WifiState

INTERFACE = "wlan0"
USUAL_CLIENTS = 7
MINIMAL_FIRMWARE_CLIENTS = 19

# NetworkManager asks for a new password whatever has gone wrong. Only wpa_supplicant knows how far a try got.
_END_OF_A_TRY = r"(?:reason=|CTRL-EVENT-)(WRONG_KEY|CONNECTED|NETWORK-NOT-FOUND|ASSOC-REJECT|AUTH-REJECT)"
_FAILURE = rf"\({INTERFACE}\): state change: \S+ -> failed \(reason '(.*?)'"


def as_client(card: Card, wifi: Wifi) -> WifiState:
    if (state := _operstate(card)) is None:
        return WifiState(WifiFault.NO_RADIO)
    if state == "up":
        return WifiState(None if _has_address() else WifiFault.NO_ADDRESS)
    heard = call("nmcli", "--get-values=SSID-HEX", "device", "wifi", "list", "--rescan", "no").lower().split()
    if wifi.ssid.encode().hex() not in heard:
        return WifiState(WifiFault.NO_NETWORK)
    match _last("wpa_supplicant", _END_OF_A_TRY):
        case "WRONG_KEY":
            return WifiState(WifiFault.WRONG_PASSWORD)
        case "CONNECTED" if _last("NetworkManager", _FAILURE) == "ip-config-unavailable":
            return WifiState(WifiFault.NO_ADDRESS)
        case "CONNECTED" | "NETWORK-NOT-FOUND":  # A network stays on the list for minutes after it has gone.
            return WifiState(WifiFault.NO_NETWORK)
    return WifiState(WifiFault.NOT_LET_IN)


def as_access_point(card: Card) -> WifiState:
    if _operstate(card) is None:
        return WifiState(WifiFault.NO_RADIO)
    stations = call("iw", "dev", INTERFACE, "station", "dump")
    return WifiState(None, len(re.findall("^Station ", stations, re.MULTILINE)), capacity(card))


def capacity(card: Card) -> int:
    """The radio's driver loads the firmware that is named after the board."""
    try:
        board = (card.sys / "firmware/devicetree/base/compatible").read_text(encoding="ascii").split("\0")[0]
    except FileNotFoundError:
        return USUAL_CLIENTS
    loaded = (card.firmware / f"brcm/brcmfmac43455-sdio.{board}.bin").resolve()
    return MINIMAL_FIRMWARE_CLIENTS if loaded.name.endswith("-minimal.bin") else USUAL_CLIENTS


def _operstate(card: Card) -> str | None:
    path = card.sys / "class/net" / INTERFACE / "operstate"
    return path.read_text(encoding="ascii").strip() if path.exists() else None


def _has_address() -> bool:
    return bool(json.loads(call("ip", "-json", "-4", "address", "show", "dev", INTERFACE)))


def _last(service: str, pattern: str) -> str | None:
    said = call("journalctl", f"--unit={service}", "--lines=200", "--output=cat")
    return next(reversed(re.findall(pattern, said)), None)
