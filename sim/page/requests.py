"""What the page may ask. Keys and moves go to the unit that it follows, unless a bot holds that one."""

from typing import Annotated

import msgspec
from msgspec import Meta

from device.hardware import Key
from device.screens.intents import Do
from formats.game import MAX_PLAYERS
from sim.bot import Skill

MAX_REQUEST_BYTES = 1024

_Degrees = Annotated[float, Meta(ge=-720, le=720)]
_Side = Annotated[int, Meta(ge=16, le=16_384)]
_Fraction = Annotated[float, Meta(ge=-0.1, le=1.1)]  # A tap may end just over the edge.


class _Request(msgspec.Struct, frozen=True, tag_field="type", tag=str.lower):
    pass


class Next(_Request, frozen=True):
    """The last batch is painted."""


class Show(_Request, frozen=True):
    """The board at the window's size, and the units' `panels` or not."""

    width_px: _Side
    height_px: _Side
    panels: bool = False


class Bots(_Request, frozen=True):
    skill: Skill


class Follow(_Request, frozen=True):
    unit: Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]


class KeyChange(_Request, frozen=True, tag="key"):
    key: Key
    down: bool


class Tap(_Request, frozen=True):
    """A button of the phone's screens. One that is no longer there does nothing."""

    name: str


class Act(_Request, frozen=True):
    """What the viewfinder's own buttons do. If the screen does not offer it, nothing happens."""

    do: Do


class Walk(_Request, frozen=True):
    """Round the spot that the player looks at. `away` is the logarithm of the change in distance."""

    around_deg: _Degrees = 0
    rise_deg: _Degrees = 0
    away: Annotated[float, Meta(ge=-1, le=1)] = 0


class Turn(_Request, frozen=True):
    right_deg: _Degrees = 0
    up_deg: _Degrees = 0


class Aim(_Request, frozen=True):
    """At this spot of the view, from its top left corner."""

    x: _Fraction
    y: _Fraction


class Home(_Request, frozen=True):
    """Back to where the player began."""


Request = Next | Show | Bots | Follow | KeyChange | Tap | Act | Walk | Turn | Aim | Home
REQUESTS: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Request)
