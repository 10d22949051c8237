"""A kit on disk: `hub/`, each `unit-COLOUR/`, the sheet and the signing key. It changes all at once."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import tomlkit
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from formats.errors import GazeError
from formats.hub_key import hub_key
from formats.languages import ENGLISH
from formats.settings import FORMAT, HubSettings, Settings, UnitSettings, syntax
from formats.settings.file import (
    FILE_NAME,
    SettingsError,
    decode_settings,
    encode_settings,
    find_settings,
    parse_settings,
    read_settings,
    read_settings_bytes,
    settings_files,
    with_units,
)
from formats.settings.keys import KEYS
from formats.update.file import public_half
from images.kit.cards import BARE, Fittings, Venue, new_credentials, new_hub, unit_settings
from images.kit.sheet import draw_sheet
from images.kit.signing import KEY_FILE, encode_key, read_key
from system.changes import all_or_nothing

_T = TypeVar("_T")

MAX_UNITS = 256
HUB_FOLDER = "hub"
SHEET = "kit-sheet.pdf"

_PRIVATE = 0o600
_MAX_KEY_BYTES = 16 << 10


def make_kit(
    folder: Path, venue: Venue, units: int, fittings: Fittings = BARE
) -> tuple[HubSettings, list[Path]]:
    """The hub's settings, and the files written."""
    key = Ed25519PrivateKey.generate()
    hub_file = encode_settings(new_hub(venue, public_half(key)))
    with all_or_nothing(folder) as draft:
        if any((folder / name).exists() for name in (HUB_FOLDER, SHEET, KEY_FILE)) or any(
            folder.glob("unit-*")
        ):
            raise GazeError(
                f"{folder} already holds a kit, which is never overwritten. "
                "Choose another folder, or use --add to give it one more unit."
            )
        hub, written = _write(folder, draft, folder / HUB_FOLDER / FILE_NAME, hub_file, units, fittings)
        return hub, written + _drafted(folder, draft, {folder / KEY_FILE: encode_key(key)})


def add_units(folder: Path, units: int, fittings: Fittings = BARE) -> tuple[HubSettings, list[Path]]:
    """Every secret stays as it is, so of the cards in use only the hub's needs its file again."""
    hub_path = _hub_path(folder)
    with all_or_nothing(folder) as draft:
        return _write(folder, draft, hub_path, read_settings_bytes(hub_path), units, fittings)


def refresh_kit(folder: Path) -> list[Path]:
    """The cards' files that lacked the hub's key or the kit's, and last the sheet, which is redrawn."""
    hub_path = _hub_path(folder)
    with all_or_nothing(folder) as draft:
        hub = _hub_settings(read_settings_bytes(hub_path), hub_path)
        if (key := read_key(folder)) is None:
            _drafted(folder, draft, {folder / KEY_FILE: encode_key(key := Ed25519PrivateKey.generate())})
        of_all = {"update_key": public_half(key)}
        of_units, files = {"hub_fingerprint": hub_key(hub.password).fingerprint, **of_all}, {}
        for path in (path for place in sorted(folder.glob("*/")) for path in settings_files(place)):
            card = parse_settings(data := read_settings_bytes(path), source=str(path))
            keys = of_units if isinstance(card, UnitSettings) else of_all
            if lacking := {name: value for name, value in keys.items() if getattr(card, name) != value}:
                if not _belongs(card, hub):
                    raise GazeError(f"{path} belongs to another kit. Move it out of {folder}, and try again.")
                files[path] = _with_keys(data, lacking)
        files[folder / SHEET] = draw_sheet(hub, kit_fittings(folder).battery, _language(folder, hub))
        return _drafted(folder, draft, files)


def kit_hub(folder: Path) -> HubSettings:
    return _hub_settings(read_settings_bytes(path := _hub_path(folder)), path)


def kit_fittings(folder: Path) -> Fittings:
    """Whatever all of the kit's units have."""
    cards = list(_unit_cards(folder))
    battery = _shared((card.battery for card in cards), BARE.battery)
    return Fittings(battery, _shared((card.piezo_pin for card in cards), None))


def read_ssh_key(path: Path) -> str:
    with GazeError.if_unable(f"read {path}"), path.open("rb") as file:
        words = file.read(_MAX_KEY_BYTES).decode("utf-8-sig", errors="replace").split()
    if len(words) < 2 or not words[0].startswith(("ssh-", "ecdsa-", "sk-")):
        raise GazeError(f"{path} is not a public SSH key: give the file whose name ends in .pub.")
    return " ".join(words[:2])  # The rest is a comment, which often names a person.


def _write(
    folder: Path, draft: Path, hub_path: Path, hub_file: bytes, count: int, fittings: Fittings
) -> tuple[HubSettings, list[Path]]:
    hub = _hub_settings(hub_file, hub_path)
    known, language = hub.units, _language(folder, hub)
    if len(known) + count > MAX_UNITS:
        raise GazeError(f"A kit has at most {MAX_UNITS} units, and this one has {len(known)} already.")
    units = new_credentials(count, known, language)
    hub_file = with_units(hub_file, units)
    hub = _hub_settings(hub_file, hub_path)
    files = {hub_path: hub_file}
    for unit in units:
        lap = unit.name.rpartition(" ")[2]
        place = folder / (f"unit-{unit.colour}-{lap}" if lap.isdigit() else f"unit-{unit.colour}")
        if place.exists() or place / FILE_NAME in files:
            place = folder / f"unit-{unit.id}"
        files[place / FILE_NAME] = encode_settings(unit_settings(hub, unit, fittings, language))
    batteries = [fittings.battery, *(card.battery for card in _unit_cards(folder))]
    files[folder / SHEET] = draw_sheet(hub, _shared(batteries, BARE.battery), language)
    return hub, _drafted(folder, draft, files)


def _drafted(folder: Path, draft: Path, files: dict[Path, bytes]) -> list[Path]:
    for path, content in files.items():
        drafted = draft / path.relative_to(folder)
        drafted.parent.mkdir(exist_ok=True)
        drafted.touch(_PRIVATE)
        drafted.write_bytes(content)
    return list(files)


def _belongs(card: Settings, hub: HubSettings) -> bool:
    """A unit that the console has issued is not in the hub's file, but it has the hub's PIN."""
    is_listed = isinstance(card, UnitSettings) and card.unit.id in {unit.id for unit in hub.units}
    return is_listed or card.pin == hub.pin


def _with_keys(card_file: bytes, keys: dict[str, str]) -> bytes:
    """Every other line stays as somebody has typed it."""
    document = tomlkit.parse(syntax.mended(decode_settings(card_file).text))
    document["format"] = FORMAT
    for name, value in keys.items():
        document[name] = tomlkit.string(value).comment(KEYS[name].note)
    return tomlkit.dumps(document).encode()


def _hub_path(folder: Path) -> Path:
    if (path := find_settings(folder / HUB_FOLDER / FILE_NAME)) is None:
        raise GazeError(f"{folder} holds no kit: there is no {Path(HUB_FOLDER, FILE_NAME)} in it.")
    return path


def _language(folder: Path, hub: HubSettings) -> str:
    return hub.language or _shared((card.language for card in _unit_cards(folder)), ENGLISH)


def _unit_cards(folder: Path) -> Iterator[UnitSettings]:
    """A damaged file has no say."""
    for place in folder.glob("unit-*"):
        with contextlib.suppress(SettingsError):
            if isinstance(card := read_settings(place / FILE_NAME), UnitSettings):
                yield card


def _shared(values: Iterable[_T], otherwise: _T) -> _T:
    return distinct.pop() if len(distinct := set(values)) == 1 else otherwise


def _hub_settings(data: bytes, path: Path) -> HubSettings:
    settings = parse_settings(data, source=str(path))
    if not isinstance(settings, HubSettings):
        raise GazeError(f"{path} is a unit's file. Put the hub's back there, from its card.")
    return settings
