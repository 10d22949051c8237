"""A screen as a picture, or as plain text."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from PIL import Image

from device.hardware import Frame
from device.screens import before, during, interruptions, kinds, splash, viewfinder, workshop
from device.screens.kinds import Screen
from device.screens.paint import paint
from device.screens.sheet import Sheet
from device.words import load_words
from formats.pack import Pack

LAYOUTS: dict[type[Screen], Callable[[Sheet, Any], None]] = {
    kinds.SplashScreen: splash.lay_out,
    kinds.RoomsScreen: before.rooms,
    kinds.TeachingScreen: before.teaching,
    kinds.LobbyScreen: before.lobby,
    kinds.OfferScreen: during.offer,
    kinds.WaitingScreen: during.waiting,
    kinds.SearchScreen: viewfinder.search,
    kinds.FoundScreen: during.found,
    kinds.SuddenDeathScreen: during.sudden_death,
    kinds.WatchingScreen: during.watching,
    kinds.ResultScreen: during.result,
    kinds.NoticeScreen: interruptions.notice,
    kinds.StillPlayingScreen: interruptions.still_playing,
    kinds.ConfirmScreen: interruptions.confirm,
    kinds.HubLostScreen: interruptions.hub_lost,
    kinds.LoadingScreen: interruptions.loading,
    kinds.FaultScreen: interruptions.fault,
    kinds.IdentifyScreen: interruptions.identify,
    kinds.GoodbyeScreen: interruptions.goodbye,
    kinds.PairMeScreen: interruptions.pair_me,
    kinds.PairCodeScreen: interruptions.pair_code,
    kinds.PinScreen: workshop.pin,
    kinds.MenuScreen: workshop.menu,
    kinds.CameraTestScreen: workshop.camera_test,
    kinds.DisplayTestScreen: workshop.display_test,
    kinds.KeyTestScreen: workshop.key_test,
    kinds.ReportScreen: workshop.report,
}


@lru_cache(maxsize=8)
def lay_out(screen: Screen, pack: Pack | None, language: str) -> Sheet:
    sheet = Sheet(load_words(language), pack)
    LAYOUTS[type(screen)](sheet, screen)
    return sheet


def render(
    screen: Screen, pack: Pack | None = None, frame: Frame | None = None, language: str = "en"
) -> Image.Image:
    """`pack` supplies the pictures, and `frame` what the camera sees."""
    return paint(lay_out(screen, pack, language), frame)


def read_aloud(screen: Screen, pack: Pack | None = None, language: str = "en") -> str:
    """All that the screen says and shows, then its keys, as sentences for a screen reader."""
    sheet = lay_out(screen, pack, language)
    labels = sheet.key_labels
    keys = [sheet.words(f"said.{key}", label=labels[key]) for key in ("ok", "top", "bottom") if key in labels]
    sentences = dict.fromkeys(" ".join(sentence.split()) for sentence in [*sheet.sentences, *keys])
    return " ".join(one if one.endswith((".", "!", "?", "…")) else f"{one}." for one in sentences)
