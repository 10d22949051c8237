"""The typeface of a unit's display. The hub needs it too, to warn of a name that a unit cannot draw."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from PIL import ImageFont

_TYPEFACE = files("font_source_sans_pro") / "files" / "SourceSansPro-Semibold.ttf"
_NO_CHARACTER = "\uffff"


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    # The basic engine is in every build of Pillow, so what fits on one machine fits on all.
    return ImageFont.truetype(str(_TYPEFACE), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def undrawable(text: str) -> str:
    """The characters that would come out as boxes, each once."""
    characters = dict.fromkeys(unicodedata.normalize("NFC", "".join(text.split())))
    return "".join(character for character in characters if _ink(character) == _ink(_NO_CHARACTER))


@lru_cache(maxsize=1024)
def _ink(character: str) -> bytes:
    return bytes(font(12).getmask(character))
