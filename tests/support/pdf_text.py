"""The words of a PDF as a printer inks them, in any language."""

import ctypes
import itertools
from dataclasses import dataclass

import cv2
import numpy as np
import pypdfium2
from pypdfium2 import raw

PX_PER_POINT = 1.5
MARGIN_POINTS = 9.9 * 72 / 25.4  # What a home printer does not reach.
_PLAIN_WITHIN = 24  # Levels between the lightest and the darkest of what lies behind a text.


@dataclass
class _Text:
    words: str
    corners: np.ndarray
    window: np.ndarray | None  # What clips it.


def pdf_faults(pdf, tiles=()):
    """Each text that lacks a glyph, is cut, hidden or off the page, or overlaps another text or a figure.

    The pages numbered in `tiles` are joined edge to edge, so a text there may run on to the next.
    """
    with pypdfium2.PdfDocument(pdf) as document:
        pages = enumerate(document, start=1)
        return [f"page {n}: {fault}" for n, page in pages for fault in _faults(page, n in tiles)]


def _faults(page, is_tile):
    reader = page.get_textpage()
    objects = list(page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    texts = [_Text(_words(one, reader), np.float32(one.get_quad_points()), _window(one)) for one in objects]
    letters = (raw.FPDFText_GetUnicode(reader, place) for place in range(reader.count_chars()))
    if any(letter in (0, 0xFFFD, 0xFFFF, ord("■")) for letter in letters):
        yield "a glyph is missing"
    reader.close()
    inked = _pixels(page)
    for one in objects:
        raw.FPDFPageObj_SetIsActive(one, False)
    bare = _pixels(page)

    shown = []
    for text in (text for text in texts if cv2.contourArea(text.corners)):
        if text.window is not None:
            area, part = cv2.intersectConvexConvex(text.corners, text.window)
            if area < 0.99 * cv2.contourArea(text.corners) and not is_tile:
                yield f"{text.words!r} is cut"
            if area < 1:
                continue
            text.corners = part.reshape(-1, 2)
        shown.append(text)
        if text.words.endswith("…"):
            yield f"{text.words!r} is shortened"
        if (text.corners < MARGIN_POINTS).any() or (page.get_size() - text.corners < MARGIN_POINTS).any():
            yield f"{text.words!r} is off the page"
            continue
        place = _covered_pixels(text, page)
        if not len(behind := bare[place]):
            continue
        if np.ptp(behind, axis=0).max() > _PLAIN_WITHIN:
            yield f"{text.words!r} overlaps a figure"
        elif cv2.absdiff(inked[place], behind).max() <= _PLAIN_WITHIN and text.window is None:
            yield f"{text.words!r} is hidden"
    for first, second in itertools.combinations(shown, 2):
        if cv2.intersectConvexConvex(first.corners, second.corners)[0] > 0.1:
            yield f"{first.words!r} overlaps {second.words!r}"


def _pixels(page):
    return page.render(scale=PX_PER_POINT).to_numpy()[..., :3].copy()


def _covered_pixels(text, page):
    """The rows and columns of those that lie wholly within its outline."""
    corners = np.abs(text.corners - (0, page.get_height())) * PX_PER_POINT - 0.5
    low = np.floor(corners.min(axis=0)).astype(int) - 1
    mask = np.zeros(np.ceil(corners.max(axis=0) - low + 2).astype(int)[::-1], np.uint8)
    cv2.fillConvexPoly(mask, np.rint(corners - low).astype(np.int32), 1)
    rows, columns = cv2.erode(mask, np.ones((3, 3), np.uint8)).nonzero()
    return rows + low[1], columns + low[0]


def _words(text, reader):
    buffer = (ctypes.c_ushort * 1024)()
    length = raw.FPDFTextObj_GetText(text, reader, buffer, ctypes.sizeof(buffer))
    return bytes(buffer)[: max(0, length - 2)].decode("utf-16-le").strip()


def _window(text):
    clip = raw.FPDFPageObj_GetClipPath(text)
    if raw.FPDFClipPath_CountPaths(clip) < 1:
        return None
    x, y, corners = ctypes.c_float(), ctypes.c_float(), []
    for place in range(raw.FPDFClipPath_CountPathSegments(clip, 0)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, 0, place), x, y)
        corners.append((x.value, y.value))
    return cv2.convexHull(np.float32(corners))
