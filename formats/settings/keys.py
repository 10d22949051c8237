"""Each key of `gaze.toml` in words: the note written above it, and what its value must be."""

from typing import NamedTuple

from formats.game import Colour
from formats.languages import offered
from formats.messages import MAX_UNIT_NAME_LENGTH
from formats.settings import FORMAT, KeyPins


class KeyHelp(NamedTuple):
    must_be: str
    note: str = ""


_SECRET = "8 to 128 characters, in quotes"
_HOST = "a host name or address, in quotes"
_PORT = "a number from 1 to 65535"
_ROTATION = "0, 90, 180 or 270"
_CREDENTIAL = {
    "id": KeyHelp("1 to 32 small letters, digits or hyphens, in quotes"),
    "name": KeyHelp(f"1 to {MAX_UNIT_NAME_LENGTH} characters, in quotes"),
    "colour": KeyHelp(f"one of {', '.join(Colour)}"),
    "password": KeyHelp(_SECRET),
}

KEYS = {
    "role": KeyHelp('"hub" or "unit"'),
    "format": KeyHelp(f"a number from 1 to {FORMAT}"),
    "pin": KeyHelp("4 to 8 digits, in quotes", "Opens the technician's menu on a unit."),
    "ssh_key": KeyHelp("one line of a public key file (.pub), in quotes", "Lets this key log in as root."),
    "update_key": KeyHelp(
        "the 64 digits and letters that gaze kit wrote, in quotes",
        "Only what this key has signed updates the card.",
    ),
    "password": KeyHelp(_SECRET, "The hub's key is made from it. Change it, and no unit knows the hub."),
    "operator_password": KeyHelp(_SECRET, "Opens the console. If it is lost, type a new one here."),
    "hub_fingerprint": KeyHelp(
        "the 64 digits and letters on the kit's sheet, in quotes", "The unit talks to this hub and no other."
    ),
    "language": KeyHelp(
        'a language code such as "en"', f"One of {', '.join(offered())}. Players can switch to another."
    ),
    "battery": KeyHelp('"none" or "pisugar3"', 'With a PiSugar 3 fitted, "pisugar3" shows its level.'),
    "piezo_pin": KeyHelp(
        "a BCM pin number from 0 to 27", "Where the piezo is wired. Without this line, no sound."
    ),
    "network.hub_host": KeyHelp(_HOST, "Where units and the operator's phone find the hub."),
    "network.console_port": KeyHelp(_PORT),
    "network.broker_host": KeyHelp(_HOST, "An outside MQTT broker, in place of the hub's own."),
    "network.broker_port": KeyHelp(_PORT),
    "wifi.country": KeyHelp('two capital letters such as "GB"', "The same on every card of the kit."),
    "wifi.ssid": KeyHelp("1 to 32 characters, in quotes; an accent counts as two"),
    "wifi.password": KeyHelp("8 to 63 characters without accents, in quotes"),
    "wifi.channel": KeyHelp("a number from 1 to 13", "Only the hub's counts. Try 1, 6 or 11."),
    "wifi.outside": KeyHelp("true or false", "true: this is the venue's network, and the hub joins it too."),
    "camera.rotation": KeyHelp(_ROTATION, "Degrees clockwise: 0, 90, 180 or 270."),
    "camera.mains_hz": KeyHelp("50 or 60", "Against the flicker of lamps: 50 or 60."),
    "camera.focus_cm": KeyHelp("a number from 10 to 200"),
    "display.rotation": KeyHelp(_ROTATION, "Degrees clockwise: 0, 90, 180 or 270."),
    "display.dim_after_s": KeyHelp("a number from 5 to 3600"),
    **{f"{table}.{name}": key for table in ("unit", "units") for name, key in _CREDENTIAL.items()},
    **{f"keys.{name}": KeyHelp("a BCM pin number from 0 to 27") for name in KeyPins.__struct_fields__},
}
