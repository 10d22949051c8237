"""The pairings: which units belong to this hub. They have a file of their own, so they outlive the games.

The kit's units come from `gaze.toml`. The file adds those paired since, the names that the operator gave,
and the revoked credentials. It holds hashes, never a password. Phones are units too while they stay, but
nothing of them is kept here.
"""

import hmac
import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import count
from typing import Annotated, Protocol

from msgspec import Meta, Struct
from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import Colour
from formats.messages import MAX_UNIT_NAME_LENGTH, UnitId, UnitName
from formats.names import Names, clean_name
from formats.phrase import Phrase, Text, phrase
from formats.settings import Credential
from hub.core.names import PlayerLabel, Renaming
from hub.core.passwords import PasswordHash, hash_password

log = logging.getLogger(__name__)

FORMAT = 1
MAX_UNITS = 512
MAX_REVOKED = 5000  # That a restore may leave the hub with.


class PairedUnit(Struct, frozen=True):
    id: UnitId
    name: UnitName
    colour: Colour
    password_hash: PasswordHash


class Pairings(Struct, frozen=True):
    format: Annotated[int, Meta(ge=1, le=FORMAT)] = FORMAT
    paired: tuple[PairedUnit, ...] = ()
    names: dict[UnitId, UnitName] = {}
    revoked: tuple[PairedUnit, ...] = ()

    def renamed(self, renaming: Renaming) -> "Pairings":
        paired, revoked = (
            tuple(replace(unit, name=renaming.of(unit.id, unit.name)) for unit in units)
            for units in (self.paired, self.revoked)
        )
        names = {unit: renaming.of(unit, name) for unit, name in self.names.items()}
        return replace(self, paired=paired, names=names, revoked=revoked)


class PairingsStore(Protocol):
    notices: list[Phrase]

    def load(self) -> Pairings: ...

    def save(self, pairings: Pairings) -> None: ...


class Roster:
    """With no `store` it lives in memory. `on_change` is called after units have come or gone."""

    def __init__(self, kit: Iterable[Credential], store: PairingsStore | None = None) -> None:
        self.units: dict[str, PairedUnit] = {}
        self.phones: dict[str, PairedUnit] = {}
        self.remembered: Mapping[str, PlayerLabel] = {}  # By the ledger.
        self._typed: Collection[str] = ()
        self.shut_out: frozenset[str] = frozenset()  # Paired, but kept off the broker for a while.
        self.notices = store.notices if store else []
        self.on_change: Callable[[], None] = lambda: None
        self.unannounced: Text | None = None
        self._kit = tuple(map(_paired, kit))
        self._store = store
        self._adopt(store.load() if store else Pairings())

    def label(self, unit: str) -> tuple[str, Colour]:
        known = self.units.get(unit) or self.known(unit)
        return known.name, known.colour

    def known(self, unit: str) -> PlayerLabel:
        """A result still needs it after the unit has gone."""
        if here := self.units.get(unit):
            return PlayerLabel(here.name, here.colour, unit in self._typed)
        return self.remembered.get(unit) or PlayerLabel(unit[:MAX_UNIT_NAME_LENGTH], Colour.WHITE)

    def labels(self) -> dict[str, PlayerLabel]:
        return {unit: self.known(unit) for unit in self.units}

    def admits(self, unit: str, password: str) -> bool:
        known = self.units.get(unit)
        return known is not None and hmac.compare_digest(known.password_hash, hash_password(unit, password))

    def add(self, credential: Credential) -> None:
        if credential.id in self.units:
            raise GazeError(f"There is already a unit with the id {credential.id}.")
        if len(self.units) >= MAX_UNITS:
            raise GazeError(phrase("A hub holds at most {most} units. Revoke one first.", most=MAX_UNITS))
        self._keep(replace(self.pairings, paired=(*self.pairings.paired, _paired(credential))))

    def rename(self, unit: str, typed: str) -> None:
        name = clean_name(typed)
        if name in Names(other.name for other in self.units.values() if other.id != unit):
            raise GazeError(phrase("Another unit has that name, and results could not tell the two apart."))
        self._keep(replace(self.pairings, names={**self.pairings.names, self.get(unit).id: name}))

    def replace_names(self, renaming: Renaming) -> None:
        """A name from the kit cannot be taken out of `gaze.toml`, so it is overruled."""
        pairings = self.pairings.renamed(renaming)
        for unit in self._kit:
            if unit.id not in pairings.names and (name := renaming.of(unit.id, unit.name)) != unit.name:
                pairings = replace(pairings, names={**pairings.names, unit.id: name})
        if pairings != self.pairings:
            self._keep(pairings)

    def revoke(self, unit: str) -> None:
        old = self.pairings
        paired = tuple(other for other in old.paired if other.id != unit)
        names = {other: name for other, name in old.names.items() if other != unit}
        self._keep(Pairings(FORMAT, paired, names, (*old.revoked, self.get(unit))))

    def restore(self, backup: Pairings) -> None:
        """Not saved here: the file of a restore has to change together with the database."""
        self._adopt(self.merged_with(backup))
        self.announce()

    def merged_with(self, backup: Pairings) -> Pairings:
        """Units paired since the backup stay paired, and those revoked since stay revoked."""
        old = self.pairings
        revoked = {unit.password_hash: unit for unit in (*backup.revoked, *old.revoked)}
        paired = {u.id: u for u in (*backup.paired, *old.paired) if u.password_hash not in revoked}
        if len(paired.keys() | self.units.keys()) > MAX_UNITS:
            raise GazeError(
                phrase(
                    "A hub holds at most {most} units, and that backup would bring it more.", most=MAX_UNITS
                )
            )
        if len(revoked) > max(MAX_REVOKED, len(old.revoked)):
            raise GazeError(
                phrase("That backup would bring the hub more than {most} revoked units.", most=MAX_REVOKED)
            )
        names = {unit: name for unit, name in old.names.items() if unit in paired} | backup.names
        return Pairings(FORMAT, tuple(paired.values()), names, tuple(revoked.values()))

    def set_phones(self, phones: Iterable[Credential], typed: Collection[str] = ()) -> None:
        """`typed` are those whose names are none of those on offer."""
        self.phones, self._typed = {phone.id: _paired(phone) for phone in phones}, typed
        self._adopt(self.pairings)
        self.announce()

    def set_shut_out(self, units: Iterable[str]) -> None:
        """Not saved: a hub that starts lets everyone in."""
        self.shut_out = frozenset(units)
        self.announce()

    def announce(self) -> None:
        """Call `on_change`. If it fails the change still holds, and `unannounced` says why until it works."""
        try:
            self.on_change()
        except GazeError as error:
            if not self.unannounced:
                log.error("%s", error)
            self.unannounced = error.said
        else:
            self.unannounced = None

    def get(self, unit: str) -> PairedUnit:
        if unit not in self.units or unit in self.phones:
            raise GazeError(phrase("That unit is not paired with this hub."))
        return self.units[unit]

    def _keep(self, pairings: Pairings) -> None:
        if self._store:
            self._store.save(pairings)
        self._adopt(pairings)
        self.announce()

    def _adopt(self, pairings: Pairings) -> None:
        revoked = {unit.password_hash for unit in pairings.revoked}
        self.pairings = pairings
        units = {
            unit.id: replace(unit, name=pairings.names.get(unit.id, unit.name))
            for unit in (*self._kit, *pairings.paired)
            if unit.password_hash not in revoked
        }
        self.units = _told_apart(units | self.phones)


def _told_apart(units: dict[str, PairedUnit]) -> dict[str, PairedUnit]:
    """A backup or new settings can bring a name that is in use. The later unit then goes by "Ruby 2"."""
    taken, seen = Names(unit.name for unit in units.values()), Names()
    for unit in list(units.values()):
        if unit.name in seen:
            names = (f"{unit.name[: MAX_UNIT_NAME_LENGTH - 1 - len(str(n))]} {n}" for n in count(2))
            name = next(name for name in names if name not in taken)
            units[unit.id] = replace(unit, name=name)
            taken.add(name)
        seen.add(unit.name)
    return units


def _paired(credential: Credential) -> PairedUnit:
    hashed = hash_password(credential.id, credential.password)
    return PairedUnit(credential.id, credential.name, credential.colour, hashed)
