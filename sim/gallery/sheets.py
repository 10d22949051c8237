"""`gaze screens`: every screen at true size, in colour and in grey."""

from pathlib import Path

from PIL import Image, ImageDraw

from device.hardware import SCREEN_PX, Frame, reference_frame
from device.screens import model
from device.screens.lcd.render import lay_out, render
from device.screens.model import Screen
from formats.errors import GazeError
from formats.languages import ENGLISH, catalogue_file, closest, offered
from formats.languages.catalogue import faults
from formats.pack import Pack
from formats.typeface import font
from sim.gallery.examples import examples, with_captions
from sim.gallery.faults import text_faults

OVERVIEW = (
    *("resting-joining", "rooms-open", "lobby", "coaching-look"),
    *("offer", "search", "hint-warmer", "miss-step-left"),
    *("found", "result", "together-result", "round-result"),
)


def example_frame(pack: Pack, screen: Screen) -> Frame:
    """The reference photo of the picture that the screen is about, in place of the camera's frame."""
    target = screen.choice.target if isinstance(screen, model.SearchScreen) else next(iter(pack.targets))
    return Frame(reference_frame(pack, target).pixels, None)


def contact_sheet(images: dict[str, Image.Image], columns: int) -> Image.Image:
    gap, caption = 12, 22
    across, down = SCREEN_PX + gap, SCREEN_PX + gap + caption
    rows = -(-len(images) // columns)
    sheet = Image.new("RGB", (gap + across * min(columns, len(images)), gap + down * rows), "#dde1e6")
    for number, (name, image) in enumerate(images.items()):
        x, y = gap + across * (number % columns), gap + down * (number // columns)
        sheet.paste(image, (x, y))
        ImageDraw.Draw(sheet).text((x, y + SCREEN_PX + 2), name, "black", font(16))
    return sheet


def write_gallery(folder: Path, pack: Pack, language: str = "en") -> list[str]:
    """Returns a line for each fault in the language's catalogue, and in the words on a screen."""
    if (code := closest([language])) is None:
        raise GazeError(f"There is no language {language!r}. On offer: {', '.join(offered())}.")
    mistakes = [] if code == ENGLISH else list(faults(catalogue_file(code)))
    pack = with_captions(pack)
    groups = examples(pack)
    screens = {name: screen for group in groups.values() for name, screen in group.items()}
    images = {name: render(one, pack, example_frame(pack, one), language) for name, one in screens.items()}
    with GazeError.if_unable(f"write the gallery in {folder}"):
        (folder / "screens").mkdir(parents=True, exist_ok=True)
        for name, image in images.items():
            image.save(folder / "screens" / f"{name}.png")
        for group, names in [("overview", OVERVIEW), *groups.items()]:
            sheet = contact_sheet({name: images[name] for name in names}, 4 if group == "overview" else 6)
            sheet.save(folder / f"{group}.png")
            sheet.convert("L").save(folder / f"{group}-grey.png")
    misfits = {
        fault: name
        for name, one in screens.items()
        for fault in text_faults(lay_out(one, pack, language), example_frame(pack, one))
    }
    return [*(f"{name}: {fault}." for fault, name in misfits.items()), *mistakes]
