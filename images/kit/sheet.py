"""The page that stays with a kit: how to reach the console, its secrets, and the day's routine."""

import io
import re
from collections.abc import Callable, Sequence
from typing import Any
from xml.sax.saxutils import escape

import segno
from reportlab.graphics.shapes import Circle, Drawing
from reportlab.lib import colors, pagesizes
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Image, Paragraph, SimpleDocTemplate, Spacer, Table
from segno.helpers import make_wifi_data

from formats.game import COLOUR_HEX
from formats.hub_key import hub_key
from formats.languages import ENGLISH, load_language
from formats.phrase import Phrase, Text, joined, phrase
from formats.settings import Credential, HubSettings
from images.kit.cards import Battery
from images.kit.countries import uses_letter_paper
from studio.typeface import BOLD, REGULAR

_Say = Callable[[Text], str]  # A phrase in the sheet's language, as paragraph markup.

FEWEST_WIFI_DEVICES = 7
WIFI_LIMIT = phrase(
    "The hub's Wi-Fi holds about 19 devices on a Pi 3B+, 4 or 5, and {fewest} on other Pis. "
    "Phones and a TV count too.",
    fewest=FEWEST_WIFI_DEVICES,
)

_WIDTH = 174 * mm
_QR_SIDE = 40 * mm
_QUIET_MODULES = 2  # The white cell around a code gives the rest of its quiet zone.
_UNITS_A_ROW = 4

_BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=10.3, leading=12.3)
_STEP = ParagraphStyle("step", _BODY, leftIndent=4 * mm, spaceAfter=3, bulletFontName=_BODY.fontName)
_LABEL = ParagraphStyle("label", _BODY, fontSize=9, leading=11, textColor=colors.HexColor("#555555"))
_VALUE = ParagraphStyle("value", fontName="Courier-Bold", fontSize=13, leading=16, spaceAfter=4)
_FINGERPRINT = ParagraphStyle("fingerprint", _VALUE, fontSize=10, leading=11, spaceAfter=2)
_HEADING = ParagraphStyle("heading", fontName=BOLD, fontSize=14, leading=16, spaceAfter=5)
_TITLE = ParagraphStyle("title", _HEADING, fontSize=24, leading=29, spaceAfter=2)
_BARE: list[Any] = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]

_SWITCH_ON = {
    "pisugar3": phrase("Switch on the units: press the battery's button, then hold it."),
    "none": phrase("Switch on the units."),
}
_SWITCH_OFF = {
    "pisugar3": phrase("The battery's lights go out."),
    "none": phrase("When its green light stops, switch the battery off too."),
}
_CHECK = phrase(
    "The browser warns at first. View the certificate, and go on only if its SHA-256 fingerprint is:"
)
# A question or a subject in bold, and what there is to say of it.
_PHONES = (
    phrase("Guests' phones."),
    phrase(
        "In the console, choose “{phones}”, then “{allow}”, and print the “{card}”. "
        "Guests scan its codes to join the Wi-Fi and the game.",
        phones=phrase("Phones"),
        allow=phrase("Allow phones"),
        card=phrase("Table card"),
    ),
)
_NO_PHONES = phrase("Guests' phones."), phrase("They cannot play, since this kit uses an outside broker.")
_NO_CONSOLE = (
    phrase("No Wi-Fi, or no console?"),
    phrase("Put the hub's card in a laptop and read gaze-status.txt."),
)
_NO_PASSWORD = phrase("Lost password?"), phrase("Type a new operator_password in gaze.toml on that card.")


def _url(scheme: str, host: str, port: int) -> str:
    usual = port == {"http": 80, "https": 443}[scheme]
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{'' if usual else f':{port}'}/"


def draw_sheet(hub: HubSettings, battery: Battery = "none", language: str = ENGLISH) -> bytes:
    words = load_language(language)

    def say(text: Text) -> str:
        return escape(words(text))

    paper = pagesizes.LETTER if hub.wifi and uses_letter_paper(hub.wifi.country) else pagesizes.A4
    side = (paper[0] - _WIDTH) / 2 - 6  # ReportLab pads its frame by 6 points.
    output = io.BytesIO()
    SimpleDocTemplate(
        output,
        pagesize=paper,
        title=words(phrase("Gaze kit")),
        lang=words.code,
        invariant=True,
        leftMargin=side,
        rightMargin=side,
        topMargin=14 * mm,
        bottomMargin=12 * mm,
    ).build(
        [
            Paragraph(say(phrase("Gaze kit")), _TITLE),
            Paragraph(say(phrase("For staff only: this sheet holds the kit's passwords.")), _BODY),
            Spacer(0, 3 * mm),
            _ways_in(say, hub),
            Spacer(0, 3 * mm),
            _routine(say, battery),
            Spacer(0, 2 * mm),
            _answers(say, _NO_PHONES if hub.network.broker_host else _PHONES),
            Spacer(0, 3 * mm),
            _answers(say, _NO_CONSOLE, _NO_PASSWORD),
            Spacer(0, 3 * mm),
            Paragraph(say(phrase("Units")), _HEADING),
            *_facts(say, (phrase("Technician's PIN (hold a unit's top key)"), hub.pin)),
            _units(say, hub.units),
        ]
    )
    return output.getvalue()


def _answers(say: _Say, *answers: tuple[Text, Text]) -> Paragraph:
    return Paragraph(" ".join(f"<b>{say(subject)}</b> {say(answer)}" for subject, answer in answers), _BODY)


def _ways_in(say: _Say, hub: HubSettings) -> Table:
    steps: list[tuple[Phrase, str, Phrase, list[Flowable]]] = []
    if wifi := hub.wifi:
        code = make_wifi_data(ssid=wifi.ssid, password=wifi.password, security="WPA")
        own = joined(" ", [phrase("It has no internet: choose to stay connected."), WIFI_LIMIT])
        note = (
            phrase("The venue's own network. Its router sets how many devices fit.") if wifi.outside else own
        )
        facts = _facts(say, (phrase("Network"), wifi.ssid), (phrase("Password"), wifi.password))
        steps.append((phrase("Join the Wi-Fi"), code, note, facts))
    network = hub.network
    url = f"{_url('https', network.hub_host, network.https_port)}console"
    facts = _facts(say, (phrase("Address"), url), (phrase("Operator's password"), hub.operator_password))
    scoreboard = _url("http", network.hub_host, network.console_port)
    note = phrase("The scoreboard, at {url}, needs no password.", url=scoreboard)
    steps.append((phrase("Open the console"), url, note, [*facts, *_certificate(say, hub)]))
    rows = [
        [
            _qr_code(code),
            [Paragraph(f"{number}. {say(title)}", _HEADING), *facts, Paragraph(say(note), _BODY)],
        ]
        for number, (title, code, note, facts) in enumerate(steps, start=1)
    ]
    rules = [(line, (0, 0), (-1, -1), 0.5, colors.grey) for line in ("LINEABOVE", "LINEBELOW")]
    padding = [(edge, (0, 0), (-1, -1), 3 * mm) for edge in ("TOPPADDING", "BOTTOMPADDING")]
    return Table(rows, colWidths=[48 * mm, _WIDTH - 48 * mm], style=[*_BARE, *rules, *padding])


def _certificate(say: _Say, hub: HubSettings) -> list[Flowable]:
    pairs = bytes.fromhex(hub_key(hub.password).fingerprint)
    lines = (half.hex(" ").upper() for half in (pairs[:16], pairs[16:]))
    return [Paragraph(say(_CHECK), _LABEL), Paragraph("<br/>".join(lines), _FINGERPRINT)]


def _facts(say: _Say, *facts: tuple[Text, Text]) -> list[Flowable]:
    pairs = ((Paragraph(say(label), _LABEL), Paragraph(_text(say, value), _VALUE)) for label, value in facts)
    return [part for pair in pairs for part in pair]


def _routine(say: _Say, battery: Battery) -> Table:
    switch_off = phrase(
        "Switch off each unit: at its first screen, hold the bottom key, then press the top one."
    )
    routine = {
        phrase("Opening"): (
            phrase("Plug in the hub, and give it a minute."),
            joined(" ", [_SWITCH_ON[battery], phrase("Each offers a game once it has found the hub.")]),
            phrase("Open the console: every unit should be online and charged."),
            phrase("Light the board well, clear the space around it, and try a shot."),
        ),
        phrase("During the day"): (
            phrase("A unit in trouble shows a code and what to do."),
            phrase("After a power cut, switch on again. Games carry on with their scores."),
            phrase("To replace a unit, switch on a spare and pair it in the console."),
        ),
        phrase("Closing"): (
            joined(" ", [switch_off, _SWITCH_OFF[battery]]),
            phrase("Put the units on charge."),
            phrase("Once a week, download a backup from the console."),
            phrase("Shut the hub down in the console, or just unplug it."),
        ),
    }
    columns = [
        [Paragraph(say(title), _HEADING), *(Paragraph(say(step), _STEP, bulletText="•") for step in steps)]
        for title, steps in routine.items()
    ]
    return Table([columns], colWidths=[share * _WIDTH for share in (0.35, 0.28, 0.37)], style=_BARE)


def _units(say: _Say, units: Sequence[Credential]) -> Table:
    cells: list[Any] = []
    for unit in units:
        dot = Drawing(5 * mm, 5 * mm)
        dot.add(Circle(2.5 * mm, 2.5 * mm, 2.3 * mm, fillColor=colors.HexColor(COLOUR_HEX[unit.colour])))
        cells += [dot, [Paragraph(f"<b>{_text(say, unit.name)}</b>", _BODY), Paragraph(unit.id, _LABEL)]]
    per_row = 2 * _UNITS_A_ROW
    cells += [""] * (-len(cells) % per_row)
    rows = [cells[start : start + per_row] for start in range(0, len(cells), per_row)]
    return Table(rows, colWidths=[7 * mm, _WIDTH / _UNITS_A_ROW - 7 * mm] * _UNITS_A_ROW, style=_BARE)


def _qr_code(text: str) -> Image:
    """As one image, since viewers draw hairlines between separate squares."""
    png = io.BytesIO()
    segno.make_qr(text, error="m", encoding="utf-8").save(png, kind="png", scale=16, border=_QUIET_MODULES)
    return Image(png, _QR_SIDE, _QR_SIDE)


def _text(say: _Say, value: Text) -> str:
    """Somebody's text as paragraph markup, with every space of a password kept."""
    if isinstance(value, Phrase):
        return say(value)
    if value.encode("cp1252", errors="ignore").decode("cp1252") != value:
        return say(phrase("(see gaze.toml)"))  # PDF's own fonts have Western letters only.
    return re.sub(r"(?<!\S) | $", "&nbsp;", escape(value))
