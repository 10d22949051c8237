"""The images that a drawing links to or embeds, read as any other picture is and embedded as PNGs."""

import base64
import binascii
import io
import os
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, unquote_to_bytes
from xml.etree.ElementTree import Element

from formats.errors import GazeError
from formats.phrase import phrase
from studio.intake.files import find_file, read_bytes
from studio.intake.images import MAX_SVG_MB, TooLarge, decode_raster, encode_image
from studio.intake.svg.tree import Drawing, named

_XLINK = "{http://www.w3.org/1999/xlink}href"
_LONG_SIDE_PX = 2048

Restate = Callable[[str], bytes]


class _NotDrawn(GazeError):
    """Its message is a clause of the drawing's warning."""


def embed(drawing: Drawing, root: Element, restate: Restate | None) -> None:
    """`restate` prepares a drawing within this one. No link is left, so resvg opens no file."""
    for use in named(root, "use"):
        if not (link := use.get("href", use.get(_XLINK, "#"))).startswith("#"):
            drawing.faults.append(
                phrase("it uses a part of another file, {link}, which is not drawn", link=link[:80])
            )
    for image in named(root, "image", "feImage"):
        link = image.attrib.pop("href", image.attrib.pop(_XLINK, "")).strip()
        drawing.check_time()
        try:
            image.set("href", link if link.startswith("#") else _embedded(drawing, image, link, restate))
        except TooLarge as error:
            raise GazeError(
                phrase("{file} cannot be used: {cause}", file=drawing.path, cause=error)
            ) from None
        except _NotDrawn as error:
            drawing.faults.append(error.said)
        except GazeError as error:
            drawing.faults.append(phrase("an image is not drawn ({cause})", cause=error))


def _embedded(drawing: Drawing, image: Element, link: str, restate: Restate | None) -> str:
    source: Path | io.BytesIO
    if link.startswith("data:"):
        kind, _, data = link.partition(",")
        name, is_svg, content = phrase("an image inside it"), "svg" in kind, unquote_to_bytes(data)
        try:
            source = io.BytesIO(base64.b64decode(content + b"==") if kind.endswith("base64") else content)
        except binascii.Error:
            raise _NotDrawn(phrase("an image inside it is damaged")) from None
    else:
        source = _linked_file(drawing.path.parent, link)
        name, is_svg = phrase("its linked image {file}", file=source.name), source.suffix.lower() == ".svg"
    if is_svg:
        if restate is None:
            raise _NotDrawn(
                phrase("{image} is a drawing within a drawing within a drawing, and is not drawn", image=name)
            )
        content = read_bytes(source, MAX_SVG_MB) if isinstance(source, Path) else source.getvalue()
        return _data_url("svg+xml", restate(content.decode("utf-8-sig", "replace")))
    sized = "width" in image.attrib or "height" in image.attrib  # If not, its pixels are its size.
    pixels = decode_raster(source, name, _LONG_SIDE_PX if sized else 4 * _LONG_SIDE_PX).image
    return _data_url("png", encode_image(pixels, "PNG", compress_level=1))


def _linked_file(folder: Path, link: str) -> Path:
    """Where the link says or, for a drawing that came from another computer, beside the drawing."""
    if link.lower().startswith(("http:", "https:")):
        raise _NotDrawn(
            phrase("its image {link} is on the web, and Gaze fetches nothing (embed it)", link=link[:80])
        )
    written = unquote(link).removeprefix("file://")
    for name in (written, link, PureWindowsPath(written).name):
        if os.path.isfile(path := find_file(folder, name)):  # noqa: PTH113 - Path.is_file raises on long names.
            return path
    raise _NotDrawn(
        phrase("its linked image {file} is missing (put it beside the drawing)", file=written[:80])
    )


def _data_url(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
