"""A phone words a miss and a hint as a unit does, and offers only what a unit would."""

from device.screens.model import PlayerScreen, SearchScreen, Trend, Warmth
from device.verdict import Step
from formats.game import POINTS, Miss
from formats.languages import load_language
from formats.messages import Choice
from phones.screens import PhoneScreen
from sim.gallery.examples import examples, with_captions
from tests.phones.table import PACK


def search(**state):
    target = next(iter(PACK.targets.values()))
    screen = SearchScreen(Choice(target.id, target.difficulty, POINTS[target.difficulty]), **state)
    return PhoneScreen(screen, PACK, load_language()).page.search


def test_a_hint_that_is_not_hot_for_its_framing_says_what_to_change():
    assert search(warmth=Warmth(6, Trend.WARMER, miss=Miss.TOO_FAR)).hint.what == "Come nearer"


def test_an_arrow_is_a_step_unless_the_picture_is_off_centre():
    assert search(miss=Miss.ALMOST, step=Step.LEFT).miss.do == "Move a little left"
    assert search(miss=Miss.OFF_CENTRE, step=Step.LEFT).miss.do == "Aim further left"


def test_every_button_stands_for_an_intent_that_its_screen_lists():
    pack = with_captions(PACK)
    screens = [one for group in examples(pack).values() for one in group.values()]
    for screen in (one for one in screens if isinstance(one, PlayerScreen)):
        assert set(PhoneScreen(screen, pack, load_language()).taps.values()) <= set(screen.intents())
