"""A screen as a phone's page receives it: words and pictures, which `static/screens.js` lays out."""

from typing import Literal

from msgspec import Struct

from device.cues import Notes


class _Part(Struct, frozen=True, omit_defaults=True):
    pass


class Button(_Part, frozen=True):
    """`tap` names what it does to which thing, so a second tap finds it gone. With none, it is inert."""

    tap: str | None
    label: str
    style: Literal["main", "plain", "quiet"] = "plain"
    detail: str = ""
    checked: bool | None = None


class PictureCard(_Part, frozen=True):
    target: str
    src: str
    name: str
    stars: int
    worth: str
    tap: str | None = None


class PlayerRow(_Part, frozen=True):
    name: str
    colour: str
    you: bool = False
    note: str = ""
    done: bool = False
    score: int | None = None
    finds: int | None = None


class Advice(_Part, frozen=True):
    """Why a shot missed, or how warm the view is. `step` is the way to move, as a code for its arrow."""

    what: str
    do: str = ""
    step: str | None = None
    warmth: float | None = None


class SearchPanel(_Part, frozen=True):
    """`status` says why the shutter is not armed, where that takes long enough to be read."""

    armed: bool
    status: str = ""
    cross: Button | None = None
    cross_in_s: int = 0
    miss: Advice | None = None
    hint: Advice | None = None


class Find(_Part, frozen=True):
    """`language` is the caption's, where its author has named one."""

    name: str
    src: str = ""
    caption: str = ""
    language: str = ""
    credit: str = ""
    by: PlayerRow | None = None
    tap: str | None = None


class Sound(_Part, frozen=True):
    """Each has a new `number`, so that it is played once. One that is not `audible` only vibrates."""

    number: int
    notes: Notes
    audible: bool


class Ticking(_Part, frozen=True):
    every_ms: int
    notes: Notes


class Page(_Part, frozen=True):
    kind: str
    title: str
    above: str = ""
    lines: tuple[str, ...] = ()
    countdown: str = ""
    pictures: tuple[PictureCard, ...] = ()
    players: tuple[PlayerRow, ...] = ()
    finds: tuple[Find, ...] = ()
    buttons: tuple[Button, ...] = ()
    way_out: Button | None = None
    search: SearchPanel | None = None
    busy: bool = False
    sounds: tuple[Sound, ...] = ()
    tick: Ticking | None = None
