"""What a build hands over: the image, and the files that go with it."""

import datetime
import json
import shutil
from pathlib import Path
from typing import NamedTuple

from formats.update.file import UNSIGNED, write_unsigned
from formats.version import VERSION
from images.base import System, digest
from images.host import run
from studio.board.saved import built_in
from studio.printing import Paper, Size
from system.changes import all_or_nothing

# Imager's tags for the Pi 3 (which the Zero 2 W shares), 4 and 5.
_DEVICES = ["pi3-64bit", "pi4-64bit", "pi5-64bit"]


class CardImage(NamedTuple):
    path: Path
    system: System
    packages: str
    notices: str
    slot: Path  # Gaze and its wheels alone, for cards that are flashed already.

    @property
    def name(self) -> str:
        return f"gaze-{VERSION}-{self.system.release}{'-STAND-IN-DO-NOT-FLASH' * self.system.is_stand_in}"


def publish(card: CardImage, out: Path, folder_url: str) -> list[Path]:
    with all_or_nothing(out) as draft:
        for size, stem in ((Size.CLASSIC, "board"), (Size.QUICK, "board-quick")):
            saved = built_in(size).marked()
            for paper in Paper:
                saved.paper = paper
                saved.write_pages(draft / f"{stem}-{paper}.pdf")
        write_image_files(card, draft, folder_url)
        return [out / path.name for path in sorted(draft.iterdir())]


def write_image_files(card: CardImage, folder: Path, folder_url: str) -> None:
    # Nobody downloads a stand-in, so it is not worth minutes to make it smaller.
    run("xz", "--keep", "--threads=0", "-0" if card.system.is_stand_in else "-6", card.path)
    packed = folder / f"{card.name}.img.xz"
    shutil.move(f"{card.path}.xz", packed)
    checksum = digest(packed)
    texts = {
        f"{packed.name}.sha256": f"{checksum}  {packed.name}\n",
        f"{card.name}.packages.txt": card.packages,
        f"{card.name}.notices.txt": card.notices,
        f"{card.name}.rpi-imager-manifest": _manifest(card, packed, checksum, folder_url),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    write_unsigned(card.slot, VERSION, card.system.base, folder / f"{card.name}{UNSIGNED}")


def _manifest(card: CardImage, packed: Path, checksum: str, folder_url: str) -> str:
    """After Imager's os-list-schema.json. Its own customisation stays off: gaze.toml does that."""
    if card.system.is_stand_in:
        name, description = "Gaze STAND-IN: DO NOT FLASH", "For QEMU only. It cannot boot a Raspberry Pi."
    else:
        name, description = f"Gaze {VERSION}", "Hub or unit. Copy gaze.toml to the card afterwards."
    entry = {
        "name": name,
        "description": description,
        "icon": "",
        "url": f"{folder_url.rstrip('/')}/{packed.name}",
        "extract_size": card.path.stat().st_size,
        "extract_sha256": digest(card.path),
        "image_download_size": packed.stat().st_size,
        "image_download_sha256": checksum,
        "release_date": datetime.date.today().isoformat(),
        "init_format": "none",
        "architecture": "armv8",
        "devices": _DEVICES,
    }
    device = {"name": "Raspberry Pi", "description": "Zero 2 W, 3B+, 4 or 5", "tags": _DEVICES}
    return json.dumps({"imager": {"devices": [device]}, "os_list": [entry]}, indent=2) + "\n"
