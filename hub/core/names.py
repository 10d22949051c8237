"""Players' names in the records: replacing them, and when a typed one has been kept long enough."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from formats.game import Colour

DAY_S = 24 * 3600.0
# How long a hub that has just started waits to be told the date, before it takes the break for a night.
DATE_PATIENCE_S = 600.0


class PlayerLabel(Struct, frozen=True):
    """What a player goes by. A `typed` name is none of those on offer, so it may be somebody's real one."""

    name: str
    colour: Colour
    typed: bool = False


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def typed(self) -> bool: ...


_N = TypeVar("_N", bound=Named)


class TypedName(Struct, frozen=True):
    """A name that is yet to expire, and when it was typed. It is dated as a `GameRecord` is."""

    unit: str
    name: str
    epoch: str
    uptime_s: float
    unix_s: float | None

    @property
    def typed(self) -> bool:
        return True

    def age_s(self, epoch: str, uptime_s: float, unix_s: float | None) -> float | None:
        """At that moment. None if nothing tells how long the hub has been off since."""
        ages_s = [uptime_s - self.uptime_s] if epoch == self.epoch else []
        if unix_s is not None and self.unix_s is not None:
            ages_s.append(abs(unix_s - self.unix_s))  # A date in the future must not keep it for years.
        return max(ages_s, default=None)


@dataclass
class Renaming:
    """Gives each player whom it `concerns` one of `names`, the same one wherever that is free."""

    concerns: Callable[[str, Named], bool]
    names: Sequence[str]
    typed: bool = False
    replaced: set[str] = field(default_factory=set)  # Every spelling so far.
    given: dict[str, str] = field(default_factory=dict)

    def applied(self, together: Mapping[str, _N]) -> dict[str, _N]:
        """To the structs of players who are seen side by side, by unit."""
        players = dict(together)
        for unit, player in together.items():
            if self.concerns(unit, player):
                name = self._free_name(unit, {other.name for other in players.values()})
                players[unit] = replace(player, name=name, typed=self.typed)  # type: ignore[type-var]
                self.replaced |= {player.name} - {name}
        return players

    def of(self, unit: str, name: str) -> str:
        return self.applied({unit: PlayerLabel(name, Colour.WHITE)})[unit].name

    def _free_name(self, unit: str, taken: set[str]) -> str:
        start = crc32(unit.encode()) % len(self.names)
        names = [self.given.get(unit, self.names[start]), *self.names[start:], *self.names[:start]]
        name = next((name for name in names if name not in taken), names[0])
        self.given.setdefault(unit, name)
        return name
