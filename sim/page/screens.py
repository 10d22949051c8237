"""A unit's screen as the table's page shows it: a phone's, with the guide's tip in the place of the hint."""

from msgspec.structs import replace

from device.screens import model
from device.screens.model import Question, Screen
from formats.game import Miss
from formats.languages import Language
from formats.pack import Pack
from formats.phrase import phrase
from phones.page import Advice, Page
from phones.screens import PhoneScreen
from sim.guide import Tip


class TableScreen(PhoneScreen):
    GREETING = phrase(
        "Each picture on the board comes together from one spot only. Find it, and take the photo."
    )
    LESSON = phrase("How to play")
    NO_FRIEND = phrase("Waiting for another player…")
    TROUBLE = phrase("The details are in the terminal, or in gaze.log.")


def as_on_a_phone(screen: Screen, pack: Pack | None, words: Language) -> PhoneScreen | None:
    """None for those that only a Pi unit has, such as the technician's."""
    if isinstance(screen, model.ConfirmScreen) and screen.question not in (Question.LEAVE, Question.STOP):
        return None
    if isinstance(screen, model.Checking):
        return None
    return TableScreen(screen, pack, words) if isinstance(screen, model.PlayerScreen) else None


def for_walking(page: Page, screen: Screen, tip: Tip | None, words: Language) -> Page:
    """Every arrow that is left on it points the way to drag."""
    if not isinstance(screen, model.SearchScreen) or page.search is None:
        return page
    miss, hint = page.search.miss, page.search.hint
    if miss and tip:
        miss = replace(miss, step=None, do=words(tip.move.what) if screen.miss is Miss.OFF_CENTRE else "")
    if hint and tip:
        hint = Advice(words(tip.move.what), step=tip.step, warmth=hint.warmth)
    coaching = "" if tip else page.search.coaching
    return replace(page, search=replace(page.search, miss=miss, hint=hint, coaching=coaching))
