"""The layout of the viewfinder. Scores, hints and the thumbnail all keep out of the aiming frame."""

from device.screens.lcd import parts, scores
from device.screens.lcd.icons import Icon
from device.screens.lcd.lettering import SMALLEST, shorten, width_of
from device.screens.lcd.palette import COOL, GOLD, KEY, NIGHT, PANEL, RED, SOFT, WARM, WHITE, Rgb
from device.screens.lcd.sheet import Align, Box, LcdSheet
from device.screens.model import (
    AT_WORK,
    SEATS_IN_SIGHT,
    WARMTH_STEPS,
    Astray,
    SearchScreen,
    Shutter,
    Trend,
    Warmth,
)
from device.screens.texts import MISSES
from device.verdict import Step
from formats.game import Miss
from formats.phrase import Phrase, Text, on_key, phrase, short

LIVE = Box(0, parts.BAR, 240, 176)
# The whole frame would leave a picture 5 mm high, too small to see its pieces join. At this focal length one
# of 15 degrees takes 82 pixels, and the aiming frame has room for it from as near as the matcher allows.
FOCAL_PX = 310
_AIM_PX = 104
_SCORES_PX = 54
_THUMBNAIL = Box(184, 184, 53, 53)
_RESTING_RED = (232, 112, 104)
_TURNS = {Step.RIGHT: 0, Step.UP: 90, Step.LEFT: 180, Step.DOWN: 270}
_TREND_COLOURS = {Trend.COLD: COOL, Trend.COLDER: COOL, Trend.WARMER: WARM, Trend.HOT: GOLD}


def search(sheet: LcdSheet, screen: SearchScreen) -> None:
    scored = screen.me is not None and not (screen.sudden_death or screen.is_team)
    parts.say_hunt(sheet, screen.choice, scored=scored)
    _top_bar(sheet, screen)
    if screen.enlarged:
        sheet.picture(screen.choice.target, Box(35, 35, 170, 170))
        parts.ok_key(sheet, on_key("Camera"))
        parts.bottom_key(sheet, on_key("Back"))
        return
    live = LIVE._replace(x=_SCORES_PX, width=LIVE.width - _SCORES_PX) if screen.seats else LIVE
    sheet.live(live, FOCAL_PX, _AIM_PX)
    _aiming_frame(sheet, Box(*live.middle, 0, 0).grown(_AIM_PX // 2))
    if screen.clock_s is None or screen.me is None:
        _chips(sheet, screen)
    else:
        scores.column(sheet, screen, screen.me, _SCORES_PX)
    if screen.astray:
        _banner(sheet, *astray_lines(sheet, screen.astray), WARM, 240)
    elif screen.miss and screen.advice:
        _miss(sheet, screen.miss, screen.advice, screen.step)
    elif screen.coaching:
        _banner(sheet, screen.coaching.what, screen.coaching.more, COOL, 240)
    elif screen.warmth is not None:
        _warmth(sheet, screen.warmth, live._replace(height=30))
    label = AT_WORK.get(screen.shutter, on_key("Photo"))
    parts.ok_key(sheet, label, enabled=screen.shutter is Shutter.ARMED)
    # The thumbnail sits on the tab of the key that enlarges it.
    works = screen.shutter is not Shutter.JUDGING
    parts.bottom_key(sheet, on_key("Big"), enabled=works, inset=240 - _THUMBNAIL.x)
    sheet.panel(Box(_THUMBNAIL.x - 3, _THUMBNAIL.y - 3, 70, 70), KEY if works else PANEL, 9)
    sheet.picture(screen.choice.target, _THUMBNAIL)


def _chips(sheet: LcdSheet, screen: SearchScreen) -> None:
    """One's own score is at the foot, since a banner needs the whole width of the top row."""
    seats = [seat for seat in screen.seats if seat.contender or not screen.sudden_death]
    own_last = sorted(seats, key=lambda seat: screen.me is not None and seat.unit == screen.me.unit)
    for place, seat in enumerate(own_last, SEATS_IN_SIGHT - len(seats)):
        if place > 0 or not (screen.miss or screen.coaching):
            chip = Box(0, 35 + 43 * place, _SCORES_PX - 2, 41)
            parts.score(sheet, seat, screen.me, chip, screen.rules.finds_to_end)
    for seat in seats:
        parts.say_score(sheet, seat, screen.me)


def _top_bar(sheet: LcdSheet, screen: SearchScreen) -> None:
    """The cross is top left, as the rule book has it. Its key is top right, so that tab wears one too."""
    if screen.abandon_in_s is None:
        right = _battery(sheet, screen, 236)
        parts.title(sheet, short("Sudden death"), right, Icon.FLASH, GOLD)
        return
    works = screen.can_abandon
    sheet.panel(Box(0, 0, 36, 31), RED if works else PANEL)
    sheet.icon(Icon.CROSS, (18, 15), 20, WHITE if works else _RESTING_RED)
    label = on_key("Fail") if screen.checking else on_key("Swap")
    right = parts.top_key(sheet, label, Icon.CROSS, enabled=works, tab=RED)
    note = Box(42, 0, _battery(sheet, screen, right - 4) - 42, 31)
    if screen.abandon_in_s:
        seconds = short("{seconds}\u00a0s", seconds=screen.abandon_in_s)
        sheet.text(seconds, note, size=26, align=Align.LEFT, silent=True)
        sheet.say(phrase("The red cross works in {seconds}\u00a0s", seconds=screen.abandon_in_s))
    elif screen.checking:
        sheet.text(short("{number}/{of}", number=screen.checking[0], of=screen.checking[1]), note)
    else:
        parts.stars(sheet, screen.choice.difficulty, note.middle, 20)


def _battery(sheet: LcdSheet, screen: SearchScreen, right: int) -> int:
    """A sign only, since a warning must not cover a race. Returns where the room left of it ends."""
    if not screen.battery_low:
        return right
    sheet.icon(Icon.BATTERY, (right - 14, 16), 28, WARM)
    sheet.say(phrase("The battery is low"))
    return right - 30


def _aiming_frame(sheet: LcdSheet, aim: Box) -> None:
    """Four corners, white edged with black, so that they show on any board."""
    left, top, right, bottom = aim.x + 12, aim.y + 12, aim.right - 12, aim.bottom - 12
    for quarters, middle in enumerate([(left, top), (left, bottom), (right, bottom), (right, top)]):
        sheet.icon(Icon.CORNER_EDGE, middle, 28, NIGHT, 90 * quarters)
        sheet.icon(Icon.CORNER, middle, 28, WHITE, 90 * quarters)


def _warmth(sheet: LcdSheet, warmth: Warmth, strip: Box) -> None:
    """The trend or what to mend, and an arrow."""
    sheet.fill(strip, NIGHT)
    room = Box(strip.middle[0] - 86, strip.y, 144, strip.height)
    if warmth.advice:
        sheet.text(warmth.advice, room if warmth.step else strip, WARM)
    else:
        _trend(sheet, warmth, room._replace(width=82))
    if warmth.step and warmth.way:
        sheet.icon(_arrow(warmth.miss), (room.right + 13, strip.middle[1]), 26, WHITE, _TURNS[warmth.step])
        if warmth.far:  # An arrow alone would be taken for a lean.
            sheet.fill(below := strip._replace(y=strip.bottom, height=24), NIGHT)
            sheet.text(warmth.way, below, silent=True)
        sheet.say(warmth.way)


def _trend(sheet: LcdSheet, warmth: Warmth, word: Box) -> None:
    """The word, and bars that rise as a signal's do."""
    colour = _TREND_COLOURS[warmth.trend]
    sheet.text(warmth.trend.what, word, colour, align=Align.LEFT)
    for bar in range(WARMTH_STEPS):
        height = 8 + 2 * bar if bar < warmth.level else 3
        box = Box(word.right + 2 + 7 * bar, word.bottom - 4 - height, 5, height)
        sheet.fill(box, colour if bar < warmth.level else SOFT)
    sheet.say(phrase("Warmth {level} of {of}", level=warmth.level, of=WARMTH_STEPS))


def _arrow(miss: Miss | None) -> Icon:
    """A plain arrow always means a step, so aiming has a sign of its own."""
    return Icon.AIM if miss is Miss.OFF_CENTRE else Icon.ARROW


def _miss(sheet: LcdSheet, miss: Miss, advice: Phrase, step: Step | None) -> None:
    _banner(sheet, MISSES[miss][0], advice, WARM, 240 if step is None else 196)
    if step is not None:
        sheet.icon(_arrow(miss), (212, LIVE.y + 24), 36, NIGHT, _TURNS[step])


def astray_lines(sheet: LcdSheet, astray: Astray) -> tuple[Phrase, Phrase]:
    if not astray.is_out or sheet.pack is None:
        return astray.what, short("Please tell the staff")
    yours = short("Yours: {name}")
    room = 230 - width_of(sheet.language(yours.given(name="")))
    return astray.what, yours.given(name=shorten(sheet.pack.name, SMALLEST, room))


def _banner(sheet: LcdSheet, first: Phrase, second: Text, colour: Rgb, room: int) -> None:
    sheet.fill(Box(0, LIVE.y + 1, 240, 46), colour)
    sheet.text(first, Box(3, LIVE.y, room - 6, 24), NIGHT)
    sheet.text(second, Box(3, LIVE.y + 22, room - 6, 24), NIGHT)
