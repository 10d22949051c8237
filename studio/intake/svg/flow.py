"""Text that flows in a box, as Inkscape and SVG 2 write it, broken into the placed lines that resvg draws."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import reportlab
from PIL import ImageFont

from formats.phrase import phrase
from studio.intake.svg.tree import SVG, Drawing, named

_FONTS = Path(reportlab.__file__).with_name("fonts")
FONT_FILE = str(_FONTS / "VeraBd.ttf")

Style = Mapping[str, str]
Word = tuple[str, Style]  # With the space that follows it, if any.

_PX_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
_ANCHORS = {"center": "middle", "right": "end", "end": "end"}
_ALONG = {"start": 0, "middle": 0.5, "end": 1}
_MIDDLE_TO_BASELINE_EM = 0.3
_OF_LETTERS = ("font", "fill", "stroke", "letter-spacing", "text-", "line-height", "white-space")
_MEASURED_FONTS = re.compile(r"""["']?(DejaVu Sans|Bitstream Vera Sans|Verdana|sans-serif|sans)\b|$""", re.I)


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def lay_out(drawing: Drawing, root: Element) -> None:
    parents = {child: parent for parent in root.iter() for child in parent}
    ids = {f"url(#{element.get('id')})": element for element in root.iter()}
    for text in named(root, "flowRoot", "text"):
        shape = ids.get(re.sub("[\"']", "", text.get("shape-inside", "")))
        if regions := named(text, "flowRegion"):
            shape = next(iter(regions[0]), regions[0])
            shape = ids.get(f"url({next((v for k, v in shape.items() if k.endswith('href')), '')})", shape)
        placed = any("y" in span.attrib for span in named(text, "tspan"))  # Inkscape 1 adds the lines itself.
        if placed or (shape is None and text.get("inline-size", "0") in ("0", "auto")):
            continue
        style: Style = {"font-size": "16"}
        for element in reversed(list(_upwards(text, parents))):
            style = _styled(style, element)
        drawing.check_time()
        _flow(drawing, text, style, _box(drawing, text, style, shape))


def _box(drawing: Drawing, text: Element, style: Style, shape: Element | None) -> _Box:
    if shape is None:
        x, y, width = (_px(text.get(name), 16) for name in ("x", "y", "inline-size"))
        above = _leading(style) / 2 + _MIDDLE_TO_BASELINE_EM * _size(style)
        return _Box(x - width * _ALONG[_anchor(style)], y - above, width, float("inf"))
    if shape.tag != f"{{{SVG}}}rect" or "transform" in shape.attrib:
        drawing.faults.append(
            phrase("its text flows in a shape that is not a plain box (convert the text to paths)")
        )
    across, down = (_px(shape.get(name, shape.get("r")), 16) for name in ("rx", "ry"))
    if shape.tag.endswith(("circle", "ellipse")):  # The largest box inside it.
        x, y = _px(shape.get("cx"), 16), _px(shape.get("cy"), 16)
        return _Box(x - 0.7 * across, y - 0.7 * down, 1.4 * across, 1.4 * down)
    return _Box(*(_px(shape.get(name), 16) for name in _Box._fields))


def _flow(drawing: Drawing, text: Element, style: Style, box: _Box) -> None:
    paragraphs = [(each, _styled(style, each)) for each in named(text, "flowPara")] or [(text, style)]
    lines = [
        (own, line) for each, own in paragraphs for line in _lines(drawing, _words(each, own), box.width)
    ]
    text.tag, text.text, text[:] = f"{{{SVG}}}text", None, []
    top = box.y
    for own, line in lines:
        tallest = max((each for _, each in line), key=_size, default=own)
        baseline = top + _leading(tallest) / 2 + _MIDDLE_TO_BASELINE_EM * _size(tallest)
        top += _leading(tallest)
        if line and baseline > box.y + box.height:
            drawing.faults.append(phrase("its flowed text does not fit its box (convert the text to paths)"))
        place = {"x": str(box.x + box.width * _ALONG[_anchor(own)]), "y": str(baseline)}
        row = SubElement(text, f"{{{SVG}}}tspan", place | {"text-anchor": _anchor(own)})
        for number, (word, each) in enumerate(line, start=1):
            span = SubElement(row, f"{{{SVG}}}tspan", {**each, "text-anchor": _anchor(own)})
            span.text = word.rstrip() if number == len(line) else word


def _words(element: Element, style: Style) -> Iterator[Word]:
    def split(text: str | None) -> Iterator[Word]:
        kept = style.get("white-space", "").startswith("pre")
        spaced = re.sub(r"[ \t]+" if kept else r"[ \t\n]+", " ", text or "")
        return ((word, style) for word in re.findall(r"\n|[^ \n]+ ?| ", spaced))

    yield from split(element.text)
    for child in element:
        if child.tag.endswith("}flowLine"):
            yield "\n", style
        if not child.tag.endswith(("}title", "}desc", "}flowRegion")):
            yield from _words(child, _styled(style, child))
        yield from split(child.tail)


def _lines(drawing: Drawing, words: Iterator[Word], width: float) -> list[list[Word]]:
    """Measured in Vera, whose widths are those of DejaVu Sans. Most other fonts are narrower."""
    fonts = [ImageFont.truetype(_FONTS / name, 100) for name in ("Vera.ttf", "VeraBd.ttf")]
    lines: list[list[Word]] = [[]]
    used = 0.0
    for word, style in words:
        drawing.check_time()
        font, scale = (
            fonts[style.get("font-weight", "") in ("bold", "600", "700", "800", "900")],
            _size(style) / 100,
        )
        full = (
            lines[-1]
            and lines[-1][-1][0].endswith(" ")
            and used + scale * font.getlength(word.strip()) > width
        )
        if full and not _MEASURED_FONTS.match(style.get("font-family", "")):
            drawing.faults.append(
                phrase("its flowed text may break at other words (convert the text to paths)")
            )
        if full or word == "\n":
            lines.append([])
            used = 0
        if word != "\n" and (word != " " or lines[-1]):
            lines[-1].append((word, style))
            used += scale * font.getlength(word)
    return lines


def _upwards(element: Element, parents: Mapping[Element, Element]) -> Iterator[Element]:
    yield element
    while element in parents:
        yield (element := parents[element])


def _styled(outer: Style, element: Element) -> Style:
    own = {name: value for name, value in element.items() if name.startswith(_OF_LETTERS)}
    if shorthand := re.fullmatch(r"(.*?)([\d.]+[a-z%]+)(?:/(\S+))? (.+)", own.pop("font", "")):
        parts = ("bold" if "bold" in shorthand[1] else "", *shorthand.groups()[1:])
        names = ("font-weight", "font-size", "line-height", "font-family")
        own = {name: part for name, part in zip(names, parts, strict=True) if part} | own
    return {**outer, **own, "font-size": str(_px(own.get("font-size"), _size(outer)) or _size(outer))}


def _size(style: Style) -> float:
    return float(style["font-size"])


def _leading(style: Style) -> float:
    height = style.get("line-height", "")
    return _px(f"{height}em" if height[-1:].isdigit() else height, _size(style)) or 1.25 * _size(style)


def _anchor(style: Style) -> str:
    anchor = _ANCHORS.get(style.get("text-align", ""), style.get("text-anchor", ""))
    return anchor if anchor in _ALONG else "start"


def _px(length: str | None, em_px: float) -> float:
    """0 for what is not a length."""
    found = re.fullmatch(r"\s*(-?\d*\.?\d+(?:e-?\d+)?)([a-z%]*)\s*", length or "")
    return float(found[1]) * (_PX_PER_UNIT | {"em": em_px, "%": em_px / 100}).get(found[2], 0) if found else 0
