"""A unit's screen as the table's page shows it: a phone's, with the guide's tip in the place of the hint."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace

from device.screens import model
from device.screens.model import Question, Screen
from device.words import Words
from formats.game import Miss
from formats.pack import Pack
from phones.page import Advice, Page
from phones.screens import PhoneScreen
from phones.words import phone_words
from sim.guide import Tip


@cache
def table_words(language: str) -> Words:
    return phone_words(language).with_file(Path(__file__).with_name("words.toml"))


def as_on_a_phone(screen: Screen, pack: Pack | None, words: Words) -> PhoneScreen | None:
    """None for those that only a Pi unit has, such as the technician's."""
    if isinstance(screen, model.ConfirmScreen) and screen.question is not Question.LEAVE:
        return None
    return PhoneScreen(screen, pack, words) if isinstance(screen, model.PlayerScreen) else None


def for_walking(page: Page, screen: Screen, tip: Tip | None, words: Words) -> Page:
    """Every arrow that is left on it points the way to drag."""
    if not isinstance(screen, model.SearchScreen) or page.search is None:
        return page
    miss, hint = page.search.miss, page.search.hint
    if miss and (tip or screen.miss is Miss.OFF_CENTRE):
        miss = replace(miss, step=None, do="" if tip else miss.do)
    if hint and tip:
        hint = Advice(words(f"guide.{tip.move}"), step=tip.step, warmth=hint.warmth)
    elif hint and screen.warmth and screen.warmth.miss is Miss.OFF_CENTRE:
        hint = replace(hint, step=None)
    return replace(page, search=replace(page.search, miss=miss, hint=hint))
