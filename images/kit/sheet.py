"""The page that stays with a kit: how to reach the console, its secrets, and the day's routine."""

import io
import re
from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import escape

import segno
from reportlab.graphics.shapes import Circle, Drawing, Path
from reportlab.lib import colors, pagesizes
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Spacer, Table
from segno.helpers import make_wifi_data

from formats.game import COLOUR_HEX
from formats.settings import Credential, HubSettings
from images.kit.cards import Battery
from images.kit.countries import uses_letter_paper

FEWEST_WIFI_DEVICES = 7
WIFI_LIMIT = (
    f"The hub's Wi-Fi holds about 19 devices on a Pi 3B+, 4 or 5, and {FEWEST_WIFI_DEVICES} on other Pis. "
    "Phones and a TV count too."
)

_WIDTH = 174 * mm
_QR_SIDE = 40 * mm
_QUIET_MODULES = 2  # The white cell around a code gives the rest of its quiet zone.
_UNITS_A_ROW = 4

_BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=10, leading=13)
_STEP = ParagraphStyle("step", _BODY, leftIndent=5 * mm, spaceAfter=3)
_LABEL = ParagraphStyle("label", _BODY, fontSize=8.5, leading=11, textColor=colors.HexColor("#555555"))
_VALUE = ParagraphStyle("value", fontName="Courier-Bold", fontSize=13, leading=16, spaceAfter=4)
_HEADING = ParagraphStyle("heading", fontName="Helvetica-Bold", fontSize=13, leading=16, spaceAfter=5)
_TITLE = ParagraphStyle("title", _HEADING, fontSize=24, leading=29, spaceAfter=2)
_BARE: list[Any] = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]

_ROUTINE = {
    "Opening": (
        "Plug in the hub, and give it a minute.",
        "Switch on the units{switch_on}. Each offers a game once it has found the hub.",
        "Open the console: every unit should be online and charged.",
        "Light the board well, clear the space around it, and try a shot.",
    ),
    "During the day": (
        "A unit in trouble shows a code and what to do.",
        "After a power cut, switch on again. Games carry on with their scores.",
        "To replace a unit, switch on a spare and pair it in the console.",
    ),
    "Closing": (
        "Switch off each unit: at its first screen, hold the bottom key, then press the top one. "
        "{switch_off}",
        "Put the units on charge.",
        "Once a week, download a backup from the console.",
        "Shut the hub down in the console, or just unplug it.",
    ),
}
_BATTERY_STEPS = {
    "pisugar3": {
        "switch_on": ": press the battery's button, then hold it",
        "switch_off": "The battery's lights go out.",
    },
    "none": {"switch_on": "", "switch_off": "When its green light stops, switch the battery off too."},
}
_PHONES = (
    "<b>Guests' phones.</b> In the console, choose <i>Phones</i>, then <i>Allow phones</i>. "
    "Accept the browser's warning, sign in again, and print the <i>Table card</i>. "
    "Guests scan its codes to join the Wi-Fi and the game."
)
_NO_PHONES = "<b>Guests' phones</b> cannot play, since this kit uses an outside broker."
_LAST_RESORT = (
    "<b>No Wi-Fi, or no console?</b> Put the hub's card in a laptop and read <i>gaze-status.txt</i>. "
    "<b>Lost password?</b> Type a new <i>operator_password</i> in <i>gaze.toml</i> on that card."
)


def _hub_url(hub: HubSettings) -> str:
    host, port = hub.network.hub_host, hub.network.console_port
    return f"http://{f'[{host}]' if ':' in host else host}{'' if port == 80 else f':{port}'}/"


def draw_sheet(hub: HubSettings, battery: Battery = "none") -> bytes:
    paper = pagesizes.LETTER if hub.wifi and uses_letter_paper(hub.wifi.country) else pagesizes.A4
    side = (paper[0] - _WIDTH) / 2 - 6  # ReportLab pads its frame by 6 points.
    output = io.BytesIO()
    SimpleDocTemplate(
        output,
        pagesize=paper,
        title="Gaze kit sheet",
        leftMargin=side,
        rightMargin=side,
        topMargin=14 * mm,
        bottomMargin=12 * mm,
    ).build(
        [
            Paragraph("Gaze kit", _TITLE),
            Paragraph("For staff only: this sheet holds the kit's passwords.", _BODY),
            Spacer(0, 3 * mm),
            _ways_in(hub),
            Spacer(0, 3 * mm),
            _routine(battery),
            Spacer(0, 2 * mm),
            Paragraph(_NO_PHONES if hub.network.broker_host else _PHONES, _BODY),
            Spacer(0, 3 * mm),
            Paragraph(_LAST_RESORT, _BODY),
            Spacer(0, 3 * mm),
            Paragraph("Units", _HEADING),
            *_facts(("Technician's PIN (hold a unit's top key)", hub.pin)),
            _units(hub.units),
        ]
    )
    return output.getvalue()


def _ways_in(hub: HubSettings) -> Table:
    steps = []
    if wifi := hub.wifi:
        code = make_wifi_data(ssid=wifi.ssid, password=wifi.password, security="WPA")
        own = f"It has no internet: choose to stay connected. {WIFI_LIMIT}"
        note = "The venue's own network. Its router sets how many devices fit." if wifi.outside else own
        steps.append(
            ("Join the Wi-Fi", code, note, _facts(("Network", wifi.ssid), ("Password", wifi.password)))
        )
    url = f"{_hub_url(hub)}console"
    facts = _facts(("Address", url), ("Operator's password", hub.operator_password))
    steps.append(("Open the console", url, f"The scoreboard, at {_hub_url(hub)}, needs no password.", facts))
    rows = [
        [_qr_code(code), [Paragraph(f"{number}. {title}", _HEADING), *facts, Paragraph(note, _BODY)]]
        for number, (title, code, note, facts) in enumerate(steps, start=1)
    ]
    rules = [(line, (0, 0), (-1, -1), 0.5, colors.grey) for line in ("LINEABOVE", "LINEBELOW")]
    padding = [(edge, (0, 0), (-1, -1), 3 * mm) for edge in ("TOPPADDING", "BOTTOMPADDING")]
    return Table(rows, colWidths=[48 * mm, _WIDTH - 48 * mm], style=[*_BARE, *rules, *padding])


def _facts(*facts: tuple[str, str]) -> list[Flowable]:
    return [
        part for label, value in facts for part in (Paragraph(label, _LABEL), Paragraph(_text(value), _VALUE))
    ]


def _routine(battery: Battery) -> Table:
    words = _BATTERY_STEPS[battery]
    columns = [
        [
            Paragraph(title, _HEADING),
            *(Paragraph(step.format(**words), _STEP, bulletText="•") for step in steps),
        ]
        for title, steps in _ROUTINE.items()
    ]
    return Table([columns], colWidths=_WIDTH / len(columns), style=_BARE)


def _units(units: Sequence[Credential]) -> Table:
    cells: list[Any] = []
    for unit in units:
        dot = Drawing(5 * mm, 5 * mm)
        dot.add(Circle(2.5 * mm, 2.5 * mm, 2.3 * mm, fillColor=colors.HexColor(COLOUR_HEX[unit.colour])))
        cells += [dot, [Paragraph(f"<b>{_text(unit.name)}</b>", _BODY), Paragraph(unit.id, _LABEL)]]
    per_row = 2 * _UNITS_A_ROW
    cells += [""] * (-len(cells) % per_row)
    rows = [cells[start : start + per_row] for start in range(0, len(cells), per_row)]
    return Table(rows, colWidths=[7 * mm, _WIDTH / _UNITS_A_ROW - 7 * mm] * _UNITS_A_ROW, style=_BARE)


def _qr_code(text: str) -> Drawing:
    """One path, since viewers draw hairlines between separate squares."""
    matrix = segno.make_qr(text, error="m", encoding="utf-8").matrix
    step = _QR_SIDE / (len(matrix) + 2 * _QUIET_MODULES)
    path = Path(fillColor=colors.black, strokeColor=None)
    for row, modules in enumerate(reversed(matrix), start=_QUIET_MODULES):
        for column, dark in enumerate(modules, start=_QUIET_MODULES):
            if dark:
                path.moveTo(column * step, row * step)
                for right, up in ((1, 0), (1, 1), (0, 1)):
                    path.lineTo((column + right) * step, (row + up) * step)
                path.closePath()
    drawing = Drawing(_QR_SIDE, _QR_SIDE)
    drawing.add(path)
    return drawing


def _text(value: str) -> str:
    """Somebody's text as paragraph markup, with every space of a password kept."""
    if value.encode("cp1252", errors="ignore").decode("cp1252") != value:
        return "(see gaze.toml)"  # PDF's own fonts have Western letters only.
    return re.sub(r"(?<!\S) | $", "&nbsp;", escape(value))
