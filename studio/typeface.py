"""The typeface of every PDF: Latin, Greek and Cyrillic. It is embedded, so no printer puts another in."""

from importlib.resources import files

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

REGULAR, BOLD = "SourceSansPro-Regular", "SourceSansPro-Bold"

_FONTS = [
    TTFont(name, str(files("font_source_sans_pro") / "files" / f"{name}.ttf")) for name in (REGULAR, BOLD)
]
for _font in _FONTS:
    pdfmetrics.registerFont(_font)
pdfmetrics.registerFontFamily(REGULAR, bold=BOLD)


def is_printable(text: str) -> bool:
    return all(ord(letter) in _FONTS[0].face.charToGlyph for letter in text)
