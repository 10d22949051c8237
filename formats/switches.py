"""The operator's switches. The hub stores them, shows them and sends them to every unit as they are here."""

from msgspec import Struct
from msgspec.structs import replace

from formats.game import Strictness


class Switches(Struct, frozen=True):
    """A new one needs a default, which is what a hub has that was stored before it."""

    strictness: Strictness = Strictness.NORMAL
    hints_allowed: bool = True
    sound_allowed: bool = True
    typing_allowed: bool | None = None
    names_expire: bool | None = None

    def settled(self, *, on_laptop: bool) -> "Switches":
        """One that is None follows the machine: a laptop lets players type names, and keeps them."""
        usual = {"typing_allowed": on_laptop, "names_expire": not on_laptop}
        return replace(self, **{name: value for name, value in usual.items() if getattr(self, name) is None})
