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


class Chooser(_Part, frozen=True):
    """One of its `options` is checked, and the `note` explains that one."""

    name: str
    options: tuple[Button, ...]
    note: str = ""


class Kept(_Part, frozen=True):
    """An accepted photo, for the page's own album."""

    room: str
    target: str
    name: str


class ResultCard(_Part, frozen=True):
    """The words over the photos that the page has kept of this `room`."""

    room: str
    title: str
    lines: tuple[str, ...]


class PictureCard(_Part, frozen=True):
    target: str
    src: str
    name: str
    stars: int
    worth: str
    tap: str | None = None


class PlayerRow(_Part, frozen=True):
    """So many `finds` `of` those that would end the game."""

    name: str
    colour: str
    you: bool = False
    note: str = ""
    done: bool = False
    score: int | None = None
    finds: int | None = None
    of: int | None = None
    rank: int | None = None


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
    coaching: str = ""


class WalkPanel(_Part, frozen=True):
    """Where to stand next. `refused` is whether the last photo was of no use. A `status` disarms it."""

    advice: Advice
    refused: bool = False
    status: str = ""


class PlanShape(_Part, frozen=True):
    """An outline, a stroke of an arrow or, with one point, a place to stand. Points run from 0 to 100."""

    kind: Literal["base", "foot", "marked", "arrow", "done", "next"]
    points: tuple[tuple[float, float], ...]
    letter: str = ""


class PlanFigure(_Part, frozen=True):
    about: str
    shapes: tuple[PlanShape, ...]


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
    tally: tuple[str, ...] = ()
    pictures: tuple[PictureCard, ...] = ()
    players: tuple[PlayerRow, ...] = ()
    finds: tuple[Find, ...] = ()
    choosers: tuple[Chooser, ...] = ()
    buttons: tuple[Button, ...] = ()
    card: ResultCard | None = None
    too_late: str = ""
    way_out: Button | None = None
    search: SearchPanel | None = None
    walk: WalkPanel | None = None
    plan: PlanFigure | None = None
    busy: bool = False
    sounds: tuple[Sound, ...] = ()
    tick: Ticking | None = None
