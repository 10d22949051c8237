"""A screen as a picture, or as plain text."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from PIL import Image

from device.hardware import Frame
from device.screens import model
from device.screens.lcd import before, during, interruptions, splash, technician, viewfinder
from device.screens.lcd.paint import paint
from device.screens.lcd.sheet import Sheet
from device.screens.model import Screen
from device.words import load_words
from formats.pack import Pack

LAYOUTS: dict[type[Screen], Callable[[Sheet, Any], None]] = {
    model.SplashScreen: splash.lay_out,
    model.RoomsScreen: before.rooms,
    model.TeachingScreen: before.teaching,
    model.LobbyScreen: before.lobby,
    model.OfferScreen: during.offer,
    model.WaitingScreen: during.waiting,
    model.SearchScreen: viewfinder.search,
    model.FoundScreen: during.found,
    model.SuddenDeathScreen: during.sudden_death,
    model.WatchingScreen: during.watching,
    model.ResultScreen: during.result,
    model.ReadingScreen: during.reading,
    model.NoticeScreen: interruptions.notice,
    model.StillPlayingScreen: interruptions.still_playing,
    model.ConfirmScreen: interruptions.confirm,
    model.HubLostScreen: interruptions.hub_lost,
    model.LoadingScreen: interruptions.loading,
    model.FaultScreen: interruptions.fault,
    model.IdentifyScreen: interruptions.identify,
    model.GoodbyeScreen: interruptions.goodbye,
    model.PairMeScreen: interruptions.pair_me,
    model.PairCodeScreen: interruptions.pair_code,
    model.PinScreen: technician.pin,
    model.MenuScreen: technician.menu,
    model.CameraTestScreen: technician.camera_test,
    model.DisplayTestScreen: technician.display_test,
    model.KeyTestScreen: technician.key_test,
    model.ReportScreen: technician.report,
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
