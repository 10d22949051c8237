"""Pairing and revoking units, apart from HTTP. Each method blocks: not for the hub's loop."""

import secrets
from collections import Counter
from itertools import count

from formats.game import COLOUR_NAMES, Colour
from formats.hub_key import hub_key
from formats.languages import ENGLISH, load_language
from formats.names import Names
from formats.settings import Credential, UnitSettings
from hub.console.admin import Admin
from hub.core import orders
from hub.storage import files
from hub.storage.folder import DataFolder


class Units:
    def __init__(self, admin: Admin, data: DataFolder) -> None:
        self._admin, self._data = admin, data

    def issue(self) -> UnitSettings:
        """Pair a new unit, in the colour that is least used."""
        units = self._admin.roster.units.values()
        used, names = Counter(unit.colour for unit in units), Names(unit.name for unit in units)
        colour = min(Colour, key=lambda colour: used[colour])
        language = load_language(self._admin.settings.language or ENGLISH)
        title = language(COLOUR_NAMES[colour])
        titles = (title + (f" {number}" if number > 1 else "") for number in count(1))
        name = next(title for title in titles if title not in names)
        credential = Credential(
            id=f"{colour}-{secrets.token_hex(4)}",
            name=name,
            colour=colour,
            password=secrets.token_urlsafe(18),
        )
        self._admin.order(orders.AddUnit(credential))
        card = self._admin.settings
        return UnitSettings(
            pin=card.pin,
            network=card.network,
            wifi=card.wifi,
            update_key=card.update_key,
            hub_fingerprint=hub_key(card.password).fingerprint,
            unit=credential,
            language=language.code,
        )

    def revoke(self, unit: str) -> None:
        """Even with a full disk."""
        self._admin.order(orders.RevokeUnit(unit), first=lambda _: files.drop_ballast(self._data.path))
        files.take_ballast(self._data.path)
