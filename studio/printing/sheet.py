"""Drawing on the pages of a PDF, in the millimetres of `flat`, from the left end of the heading's foot."""

import cmath
import io
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, Literal
from xml.sax.saxutils import escape

from PIL import Image
from reportlab import rl_config
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.enums import TA_CENTER, TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject
from reportlab.platypus import Paragraph

from formats.languages import ENGLISH, load_language
from formats.phrase import Phrase, Text, phrase
from studio.printing import flat
from studio.printing.flat import Move, Points
from studio.printing.paper import HEADING_MM, HEIGHT_MM, WIDTH_MM, Paper
from studio.typeface import BOLD, REGULAR

INK, GREY, MID_GREY, PALE, WHITE, ACCENT = "#1d1b2e", "#5f5d6b", "#a5a3ad", "#ecebef", "#ffffff", "#c8372d"
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_ALIGNMENTS: dict[float, Literal[0, 1, 2]] = {LEFT: TA_LEFT, CENTRE: TA_CENTER, RIGHT: TA_RIGHT}
RULER_MM = 100
_LEADING = 1.36
_CAPITAL_HEIGHT = 0.73  # Of a type's size.
_FONT_CAPITAL_HEIGHT = 0.66  # Of the font's em.
_SHRINK_STEP, _LEAST_SHRUNK = 0.98, 0.8


@dataclass(frozen=True)
class Pen:
    colour: str = INK
    width_mm: float = 0.25
    dash_mm: tuple[float, ...] = ()


@dataclass(frozen=True)
class Type:
    size_mm: float = 3.1
    bold: bool = False
    colour: str = INK

    @property
    def font(self) -> str:
        return BOLD if self.bold else REGULAR

    @property
    def em_mm(self) -> float:
        return self.size_mm * _CAPITAL_HEIGHT / _FONT_CAPITAL_HEIGHT

    @property
    def line_mm(self) -> float:
        return _LEADING * self.size_mm

    def width_mm(self, text: str) -> float:
        return float(pdfmetrics.stringWidth(text, self.font, self.em_mm))

    def shortened(self, text: str, width_mm: float) -> str:
        if self.width_mm(text) <= width_mm:
            return text
        while text and self.width_mm(f"{text}…") > width_mm:
            text = text[:-1]
        return f"{text.rstrip()}…"

    def shrunk_until(self, fits: Callable[["Type"], bool], least: float = _LEAST_SHRUNK) -> "Type":
        """For a language that takes more room. If no legible size fits, it is the smallest."""
        type_ = self
        while not fits(type_) and type_.size_mm * _SHRINK_STEP >= least * self.size_mm:
            type_ = replace(type_, size_mm=type_.size_mm * _SHRINK_STEP)
        return type_


BODY, SMALL, STRONG, TITLE = Type(), Type(2.5, colour=GREY), Type(3.6, bold=True), Type(8.0, bold=True)


def board_called(board_id: str) -> Phrase:
    return phrase("Gaze board {id}", id=board_id)


class PdfImage:
    """An encoded image, which the PDF holds once however often it is drawn. A JPEG goes in as it is."""

    def __init__(self, encoded: bytes) -> None:
        self.encoded = encoded
        self.reader = ImageReader(io.BytesIO(encoded))

    @cached_property
    def in_grey(self) -> "PdfImage":
        with Image.open(io.BytesIO(self.encoded)) as image:
            if image.mode == "L":
                return self
            image.convert("LA" if image.has_transparency_data else "L").save(file := io.BytesIO(), "PNG")
        return PdfImage(file.getvalue())


class Sheet:
    """It writes each phrase in its `language`. One that `is_grey` has no colour on it."""

    def __init__(
        self,
        file: IO[bytes],
        paper: Paper,
        title: str,
        board_id: str,
        page_count: int,
        language: str = ENGLISH,
        is_grey: bool = False,
    ) -> None:
        self.language, self.is_grey = load_language(language), is_grey
        rl_config.useA85 = 0  # Else images swell by a quarter, slowly.
        self._paper, self._board_id, self._page_count = paper, board_id, page_count
        size = paper.size_mm[0] * mm, paper.size_mm[1] * mm
        # `invariant` leaves out the date, so that the same board gives the same file.
        self._canvas = Canvas(file, size, invariant=True, initialFontName=REGULAR, lang=self.language.code)  # type: ignore[arg-type]
        self._canvas.setTitle(title)
        self._canvas.setAuthor("Gaze")
        self._canvas.setSubject(self.language(board_called(board_id)))
        self._canvas.setViewerPreference("PrintScaling", "None")
        self._canvas.setViewerPreference("Duplex", "Simplex")

    def save(self) -> None:
        self._canvas.save()

    @contextmanager
    def page(self, heading: Text, *, ruler: bool = False) -> Iterator[None]:
        canvas, (paper_width, paper_height) = self._canvas, self._paper.size_mm
        number = canvas.getPageNumber()
        canvas.bookmarkPage(str(number))
        canvas.addOutlineEntry(self.language(heading), str(number))
        canvas.translate((paper_width - WIDTH_MM) / 2 * mm, (paper_height + HEIGHT_MM - HEADING_MM) / 2 * mm)
        canvas.scale(mm, -mm)
        canvas.setLineJoin(1)
        self.text(-8j, heading, STRONG, within_mm=WIDTH_MM - ruler * (RULER_MM + 4))
        place = phrase(
            "Gaze board {id}, page {number} of {pages}",
            id=self._board_id,
            number=number,
            pages=self._page_count,
        )
        self.text(-3.8j, place if self._page_count > 1 else board_called(self._board_id), SMALL)
        if ruler:
            self._ruler(complex(WIDTH_MM - RULER_MM - 1, -2.4))
        yield
        canvas.showPage()

    def _ruler(self, start: complex) -> None:
        self.line((start, start + RULER_MM), Pen(width_mm=0.2))
        for step in range(RULER_MM + 1):
            height = 3.0 if step % 10 == 0 else 2.0 if step % 5 == 0 else 1.2
            self.line((start + step, start + step - height * 1j), Pen(width_mm=0.15))
        words = phrase(
            'This ruler is {length} mm. If it is not, print at 100%, not "fit to page".', length=RULER_MM
        )
        self.text(start + RULER_MM / 2 - 5.4j, words, SMALL, align=CENTRE, within_mm=RULER_MM)

    def line(self, ends: Iterable[complex], pen: Pen) -> None:
        start, end = ends
        self._take(pen)
        self._canvas.line(start.real, start.imag, end.real, end.imag)

    def shape(self, outline: Points, fill: str | None = None, pen: Pen | None = None) -> None:
        self._take(pen, fill)
        self._canvas.drawPath(self._path(outline), stroke=pen is not None, fill=fill is not None)

    def disc(self, centre: complex, radius_mm: float, fill: str | None, pen: Pen | None = None) -> None:
        self._take(pen, fill)
        self._canvas.circle(
            centre.real, centre.imag, radius_mm, stroke=pen is not None, fill=fill is not None
        )

    def box(
        self, corner: complex, size: complex, fill: str | None, pen: Pen | None = None, radius_mm: float = 2
    ) -> None:
        self._take(pen, fill)
        rectangle = corner.real, corner.imag, size.real, size.imag
        self._canvas.roundRect(*rectangle, radius_mm, stroke=pen is not None, fill=fill is not None)

    def arrow(self, ends: Iterable[complex], pen: Pen) -> None:
        start, end = ends
        back = (start - end) / abs(start - end) * (1.0 + 3 * pen.width_mm)
        self.line((start, end + back), pen)
        self.shape(flat.outline(end, end + back * (1 + 0.45j), end + back * (1 - 0.45j)), pen.colour)

    def text(
        self,
        at: complex,
        text: Text,
        type_: Type = BODY,
        *,
        align: float = LEFT,
        along: complex = 1,
        within_mm: float = math.inf,
    ) -> None:
        """One line running in the direction `along`, with the middle of its capitals level with `at`."""
        text = self.language(text)
        type_ = type_.shrunk_until(lambda smaller: smaller.width_mm(text) <= within_mm)
        with self._upright(at, along):
            self._canvas.setFont(type_.font, type_.em_mm)
            self._canvas.setFillColor(self._ink(type_.colour))
            self._canvas.drawString(-align * type_.width_mm(text), -_CAPITAL_HEIGHT / 2 * type_.size_mm, text)

    def paragraph(
        self,
        at: complex,
        width_mm: float,
        text: Text,
        type_: Type = BODY,
        *,
        align: float = LEFT,
        height_mm: float = math.inf,
    ) -> complex:
        """Wrapped lines from `at`. Returns where a next line would begin."""
        type_ = type_.shrunk_until(lambda smaller: self.height_mm(width_mm, text, smaller) <= height_mm)
        paragraph = self._wrapped(width_mm, text, type_, align)
        top_mm = type_.em_mm - _CAPITAL_HEIGHT / 2 * type_.size_mm  # The first baseline is an em below it.
        with self._upright(at):
            paragraph.drawOn(self._canvas, -align * width_mm, top_mm - paragraph.height)
        return at + paragraph.height * 1j

    def height_mm(self, width_mm: float, text: Text, type_: Type) -> float:
        """Of that paragraph."""
        return self._wrapped(width_mm, text, type_).height

    def _wrapped(self, width_mm: float, text: Text, type_: Type, align: float = LEFT) -> Paragraph:
        style = ParagraphStyle("prose", fontName=type_.font, fontSize=type_.em_mm, leading=type_.line_mm)
        style.textColor, style.alignment, style.spaceShrinkage = (
            self._ink(type_.colour),
            _ALIGNMENTS[align],
            0,
        )
        paragraph = Paragraph(escape(self.language(text)), style)
        paragraph.wrap(width_mm, math.inf)
        return paragraph

    def label(self, at: complex, text: Text, type_: Type, ground: str, along: complex = 1) -> None:
        """Centred on a patch of its own, which hides any line that runs behind it."""
        size = complex(type_.width_mm(self.language(text)) + 0.8, type_.size_mm + 0.6)
        self.shape(Move(along, at)(flat.rectangle(-size / 2, size)), ground)
        self.text(at, text, type_, align=CENTRE, along=along)

    def image(self, photo: PdfImage, corner: complex, size: complex) -> None:
        reader = (photo.in_grey if self.is_grey else photo).reader
        with self._upright(corner):
            self._canvas.drawImage(reader, 0, -size.imag, size.real, size.imag, mask="auto")

    @contextmanager
    def clipped(self, outline: Points) -> Iterator[None]:
        self._canvas.saveState()
        self._canvas.clipPath(self._path(outline), stroke=0)
        yield
        self._canvas.restoreState()

    @contextmanager
    def _upright(self, at: complex, along: complex = 1) -> Iterator[None]:
        """From there, with y up as ReportLab's text and images need it."""
        self._canvas.saveState()
        self._canvas.translate(at.real, at.imag)
        self._canvas.rotate(math.degrees(cmath.phase(along)))
        self._canvas.scale(1, -1)
        yield
        self._canvas.restoreState()

    def _path(self, outline: Points) -> PDFPathObject:
        path = self._canvas.beginPath()
        path.moveTo(outline[0].real, outline[0].imag)
        for corner in outline[1:]:
            path.lineTo(corner.real, corner.imag)
        path.close()
        return path

    def _ink(self, colour: str) -> Color:
        ink = HexColor(colour)
        level = 0.299 * ink.red + 0.587 * ink.green + 0.114 * ink.blue
        return Color(level, level, level) if self.is_grey else ink

    def _take(self, pen: Pen | None, fill: str | None = None) -> None:
        if fill:
            self._canvas.setFillColor(self._ink(fill))
        if pen:
            self._canvas.setStrokeColor(self._ink(pen.colour))
            self._canvas.setLineWidth(pen.width_mm)
            self._canvas.setDash(list(pen.dash_mm))
