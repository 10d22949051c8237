"""`gaze kit`: the settings for every card of a kit."""

import argparse
from pathlib import Path

from cli.arguments import Commands, command, language, whole_number
from formats.errors import GazeError

_OF_A_NEW_KIT = (
    "country",
    "units",
    "channel",
    "wifi",
    "wifi_password",
    "hub_host",
    "broker",
    "ssh_key",
    "language",
)


def add(commands: Commands) -> None:
    parser = command(commands, "kit", _run)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the kit's folder")
    parser.add_argument("--country", metavar="XX", help="where the kit is used, such as GB, FR or US")
    parser.add_argument("--units", type=whole_number(1, 256), metavar="N", help="how many units (default: 4)")
    parser.add_argument(
        "--add",
        type=whole_number(1, 256),
        nargs="?",
        const=1,
        metavar="N",
        help="add one unit, or N, to the kit in DIR",
    )
    parser.add_argument(
        "--refresh", action="store_true", help="bring the kit in DIR up to this release, keeping its secrets"
    )
    parser.add_argument(
        "--battery",
        type=str.lower,
        choices=("pisugar3", "none"),
        help="what the units have: none is a power bank (default: none, or with --add the kit's own)",
    )
    parser.add_argument(
        "--piezo",
        action=argparse.BooleanOptionalAction,
        help="whether the units have a piezo for sound (default: no, or with --add as the kit's own)",
    )
    parser.add_argument(
        "--language", type=language, metavar="XX", help="of the hub, the units and the sheet, such as fr"
    )
    parser.add_argument("--channel", type=whole_number(1, 13), help="Wi-Fi channel (default: 1, 6 or 11)")
    parser.add_argument("--ssh-key", type=Path, metavar="FILE", help="a public key that may log in as root")
    venue = parser.add_argument_group("larger venues")
    venue.add_argument("--wifi", metavar="NAME", help="join this network, in place of the hub's own")
    venue.add_argument("--wifi-password", metavar="PASSWORD", help="that network's password")
    venue.add_argument("--hub-host", metavar="HOST", help="the hub's name or address on that network")
    venue.add_argument("--broker", type=_host_and_port, metavar="HOST[:PORT]", help="an outside MQTT broker")


def _host_and_port(text: str) -> tuple[str, int]:
    host, colon, port = text.partition(":")
    return host, whole_number(1, 65_535)(port) if colon else 1883


def _run(arguments: argparse.Namespace) -> None:
    """Write the settings for a hub and its units.

    Write one gaze.toml per card, already paired, and a sheet to print.
    """
    from formats.settings import PIEZO_PIN
    from images.kit.cards import Fittings, Venue
    from images.kit.folder import add_units, kit_fittings, make_kit, read_ssh_key, refresh_kit
    from images.kit.sheet import FEWEST_WIFI_DEVICES, WIFI_LIMIT

    _check(arguments)
    if arguments.refresh:
        *cards, sheet = refresh_kit(arguments.out)
        advice = "Copy each of these gaze.toml files to its card." if cards else "No gaze.toml has changed."
        print(*cards, sheet, f"{advice} Print the sheet again.", sep="\n")
        return
    usual = kit_fittings(arguments.out)
    piezo_pin = {None: usual.piezo_pin, True: usual.piezo_pin or PIEZO_PIN, False: None}[arguments.piezo]
    fittings = Fittings(arguments.battery or usual.battery, piezo_pin)
    if arguments.add:
        hub, written = add_units(arguments.out, arguments.add, fittings)
        advice = "Copy the new unit's gaze.toml to its card, and the hub's to the hub's card again."
    else:
        venue = Venue(
            country=arguments.country,
            channel=arguments.channel,
            outside_wifi=(arguments.wifi, arguments.wifi_password) if arguments.wifi else None,
            hub_host=arguments.hub_host,
            broker=arguments.broker,
            ssh_key=read_ssh_key(arguments.ssh_key) if arguments.ssh_key else None,
            language=arguments.language,
        )
        hub, written = make_kit(arguments.out, venue, arguments.units or 4, fittings)
        advice = "Copy each gaze.toml to the boot partition of its own card, and print the sheet."
    print(*written, advice, sep="\n")
    if fittings.battery == "none" and not arguments.battery:
        print("No battery is set, so no charge is shown. With a PiSugar 3, give --battery pisugar3.")
    if hub.wifi and not hub.wifi.outside and len(hub.units) >= FEWEST_WIFI_DEVICES:
        print(WIFI_LIMIT, "For more, see --wifi.")


def _check(arguments: argparse.Namespace) -> None:
    if arguments.add or arguments.refresh:
        flag, others = ("--refresh", ("add", "battery", "piezo")) if arguments.refresh else ("--add", ())
        for name in (*_OF_A_NEW_KIT, *others):
            if getattr(arguments, name) is not None:
                raise GazeError(
                    f"{flag} keeps the kit's settings, so it takes no --{name.replace('_', '-')}."
                )
    elif arguments.country is None:
        raise GazeError("A new kit needs --country, such as --country GB: Wi-Fi stays off without it.")
    elif bool(arguments.wifi) != bool(arguments.wifi_password):
        raise GazeError("--wifi and --wifi-password go together.")
