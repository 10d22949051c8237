"""The layout of the viewfinder. Everything but the aiming frame keeps clear of the picture's middle."""

from device.infer.verdict import Step
from device.screens import parts
from device.screens.icons import Icon
from device.screens.kinds import WARMTH_STEPS, SearchScreen, Shutter, Trend, Warmth
from device.screens.sheet import COOL, GOLD, KEY, NIGHT, RED, WARM, WHITE, Align, Box, Sheet
from formats.game import Miss

LIVE = Box(0, parts.BAR, 240, 176)
# A picture spans about 15 of the camera's 52 degrees, or 65 pixels. The frame leaves room for a near shot.
AIM = Box(70, 70, 100, 100)
_THUMBNAIL = Box(180, 148, 56, 56)
_VEIL = 215  # Of 255: white text stays legible on it over a white board.
_TURNS = {Step.RIGHT: 0, Step.UP: 90, Step.LEFT: 180, Step.DOWN: 270}
_TREND_COLOURS = {Trend.COLD: COOL, Trend.COLDER: COOL, Trend.WARMER: WARM, Trend.HOT: GOLD}


def search(sheet: Sheet, screen: SearchScreen) -> None:
    parts.say_choice(
        sheet, "said.hunting" if screen.me and not screen.sudden_death else "said.unscored", screen.choice
    )
    _top_bar(sheet, screen)
    if screen.enlarged:
        sheet.picture(screen.choice.target, Box(35, 35, 170, 170))
        parts.ok_key(sheet, "camera")
        parts.bottom_key(sheet, "back")
        return
    sheet.live(LIVE)
    _aiming_frame(sheet)
    sheet.panel(_THUMBNAIL.grown(2), NIGHT, 8)
    sheet.picture(screen.choice.target, _THUMBNAIL)
    if screen.miss is not None:
        _miss(sheet, screen.miss, screen.step)
    else:
        _scores(sheet, screen)
        if screen.warmth is not None:
            _warmth(sheet, screen.warmth)
    step = screen.warmth.step if screen.warmth and not screen.miss else screen.step
    if step is not None:
        _arrow(sheet, step)
    label = {Shutter.JUDGING: "judging", Shutter.SENDING: "sending"}.get(screen.shutter, "shoot")
    parts.ok_key(sheet, label, enabled=screen.shutter is Shutter.ARMED)
    if screen.shutter is not Shutter.JUDGING:
        parts.bottom_key(sheet, "enlarge", Icon.LENS)


def _top_bar(sheet: Sheet, screen: SearchScreen) -> None:
    if screen.abandon_in_s is None:
        parts.title(sheet, sheet.words("sudden_death.title"), icon=Icon.FLASH, colour=GOLD)
        return
    works = screen.can_abandon
    sheet.panel(Box(0, 0, 36, 31), RED if works else KEY, 8, outline=0 if works else 2)
    sheet.icon(Icon.CROSS, (18, 15), 20, WHITE if works else KEY)
    right = parts.top_key(sheet, "fail" if screen.checking else "abandon", Icon.CROSS, enabled=works)
    note = Box(42, 0, right - 46, 31)
    if screen.abandon_in_s:
        sheet.text(
            sheet.words("search.seconds", seconds=screen.abandon_in_s),
            note,
            size=26,
            align=Align.LEFT,
            silent=True,
        )
        sheet.say("said.cross_in", seconds=screen.abandon_in_s)
    elif screen.checking:
        sheet.text(sheet.words("search.checking", number=screen.checking[0], of=screen.checking[1]), note)
    else:
        parts.stars(sheet, screen.choice.difficulty, note.middle, 20)


def _aiming_frame(sheet: Sheet) -> None:
    """Four corners, white edged with black, so that they show on any board."""
    arm, thickness = 20, 3
    arms = [
        Box(x, y, width, height)
        for width, height in ((arm, thickness), (thickness, arm))
        for x in (AIM.x, AIM.right - width)
        for y in (AIM.y, AIM.bottom - height)
    ]
    for box in arms:
        sheet.fill(box.grown(1), NIGHT)
    for box in arms:
        sheet.fill(box, WHITE)


def _scores(sheet: Sheet, screen: SearchScreen) -> None:
    seats = [seat for seat in screen.seats if seat.contender or not screen.sudden_death]
    for number, seat in enumerate(seats):
        chip = Box(2, 35 + 43 * number, 56, 41)
        sheet.panel(chip, NIGHT, 7, opacity=_VEIL)
        if screen.me and seat.unit == screen.me.unit:
            sheet.panel(chip, WHITE, 7, outline=2)
        if seat.online:
            parts.badge(sheet, seat.colour, (chip.x + 15, chip.y + 15), 18)
        else:
            parts.away(sheet, (chip.x + 15, chip.y + 15), 20)
        sheet.text(str(seat.score), Box(chip.x + 26, chip.y + 3, 26, 24), silent=True)
        parts.finds(sheet, seat.finds, (chip.middle[0], chip.y + 32), 9)
        parts.say_score(sheet, seat, screen.me)


def _warmth(sheet: Sheet, warmth: Warmth) -> None:
    """The word, and a thermometer's column."""
    colour = _TREND_COLOURS[warmth.trend]
    sheet.panel(Box(70, 36, 100, 28), NIGHT, 8, opacity=_VEIL)
    sheet.text(sheet.words(f"trend.{warmth.trend}"), Box(72, 36, 96, 28), colour)
    sheet.panel(Box(198, 36, 30, 104), NIGHT, 15, opacity=_VEIL)
    sheet.fill(Box(209, 44, 8, 72), KEY)
    if height := 72 * warmth.level // WARMTH_STEPS:
        sheet.fill(Box(209, 116 - height, 8, height), colour)
    sheet.icon(Icon.DISC, (213, 124), 22, colour)
    sheet.say("said.warmth", level=warmth.level, of=WARMTH_STEPS)


def _miss(sheet: Sheet, miss: Miss, step: Step | None) -> None:
    advice = sheet.words(f"step.{step}" if step else f"miss.{miss}.do")
    sheet.panel(Box(2, 35, 236, 56), NIGHT, 8, opacity=235)
    sheet.text(sheet.words(f"miss.{miss}.what"), Box(6, 37, 228, 28), WARM, 24)
    sheet.text(advice, Box(4, 63, 232, 26), WHITE)


def _arrow(sheet: Sheet, step: Step) -> None:
    x, y = AIM.middle
    middle = {Step.LEFT: (x - 40, y), Step.RIGHT: (x + 46, y), Step.UP: (x, y - 10), Step.DOWN: (x, y + 56)}[
        step
    ]
    sheet.icon(Icon.DISC, middle, 42, NIGHT)
    sheet.icon(Icon.ARROW, middle, 26, GOLD, _TURNS[step])
    sheet.say(f"step.{step}")
