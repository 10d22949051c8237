"""A preview of each of the studio's pictures, with its warnings."""

import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
from PIL import Image, ImageOps

from formats.errors import GazeError
from formats.game import Difficulty
from formats.languages import Language
from formats.pack import Label
from formats.phrase import Phrase, Text
from studio.intake.cutout import Background
from studio.intake.folders import ImageFile
from studio.intake.images import encode_image, is_svg
from studio.intake.labels import label_warnings
from studio.intake.mends import Mends
from studio.intake.pictures import Picture, read_picture
from studio.intake.review import twins
from studio.page.causes import explained

_PREVIEW_PX = 400

_Key = tuple[Path, int, Background, Mends]


class GalleryCard(msgspec.Struct):
    """One picture, for the page. `preview` changes with its pixels, and is None until they are there."""

    id: str
    file: str
    name: str
    difficulty: Difficulty | None
    background: Background
    labels: tuple[Label, ...]
    board: int | None
    preview: int | None = None
    is_whole: bool = False
    warnings: list[str] = []
    refusal: str | None = None


@dataclass(frozen=True)
class _Preview:
    picture: Picture
    png: bytes


class Gallery:
    """For one thread at a time. The previews are made, and compared, on two others."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._readers = ThreadPoolExecutor(2, "preview")
        self._previews: dict[_Key, Future[_Preview | Text]] = {}
        self._compared: list[Picture] = []
        self._twins: list[tuple[Picture, Picture, Phrase]] = []
        self._comparing: Future[list[tuple[Picture, Picture, Phrase]]] | None = None

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)

    @property
    def is_ready(self) -> bool:
        return all(future.done() for future in self._previews.values())

    def cards(self, files: list[ImageFile], language: Language) -> list[GalleryCard]:
        """In the order in which they came."""
        files = sorted(files, key=lambda file: file.path.stat().st_mtime_ns)
        if {file.path for file in files} != {path for path, *_ in self._previews}:
            self._forget_links()
        cards = {
            f.id: GalleryCard(f.id, f.path.name, f.name, f.difficulty, f.background, f.labels, f.board)
            for f in files
        }
        wanted = {_key(file): self._preview(file) for file in files}
        for key in self._previews.keys() - wanted.keys():
            self._previews[key].cancel()
        self._previews = wanted
        pictures = []
        for file, future in zip(files, self._previews.values(), strict=True):
            card = cards[file.id]
            match future.done() and future.result():
                case _Preview(picture, png):
                    card.preview, card.is_whole = zlib.crc32(png), picture.is_whole
                    card.warnings = [
                        self.shortened(language(line))
                        for line in (*picture.warnings, *label_warnings(file.path, file.labels))
                    ]
                    pictures.append(picture)
                case str() | Phrase() as refusal:
                    card.refusal = self.shortened(language(refusal))
        for *pair, line in self._twins_among(pictures):
            for picture in pair:
                cards[picture.id].warnings.append(self.shortened(language(line)))
        return list(cards.values())

    def png(self, file: ImageFile) -> bytes | None:
        return found.png if (found := self._finished(file)) else None

    def image(self, file: ImageFile) -> Image.Image | None:
        return found.picture.image if (found := self._finished(file)) else None

    def shortened(self, line: str) -> str:
        """With files called by their names alone."""
        return line.replace(str(self._folder / "_")[:-1], "")

    def _twins_among(self, pictures: list[Picture]) -> list[tuple[Picture, Picture, Phrase]]:
        """As far as is known yet."""
        if self._comparing and self._comparing.done():
            self._twins, self._comparing = self._comparing.result(), None
        if not self._comparing and pictures != self._compared and self.is_ready:
            self._compared, self._comparing = pictures, self._readers.submit(list, twins(pictures))
        present = set(pictures)
        return [(one, other, line) for one, other, line in self._twins if {one, other} <= present]

    def _finished(self, file: ImageFile) -> _Preview | None:
        future = self._preview(file)
        return found if isinstance(found := future.done() and future.result(), _Preview) else None

    def _preview(self, file: ImageFile) -> Future[_Preview | Text]:
        if (key := _key(file)) not in self._previews:
            self._previews[key] = self._readers.submit(_read, file)
        return self._previews[key]

    def _forget_links(self) -> None:
        """A drawing may link to the file that came or went."""
        for key in [key for key in self._previews if is_svg(key[0]) and key[0].exists()]:
            if b"image" in key[0].read_bytes():
                del self._previews[key]


def _key(file: ImageFile) -> _Key:
    return file.path, file.path.stat().st_mtime_ns, file.background, file.mends


def _read(file: ImageFile) -> _Preview | Text:
    try:
        picture = read_picture(file)
    except GazeError as error:
        return explained(error)
    small = ImageOps.contain(picture.image, (_PREVIEW_PX, _PREVIEW_PX))
    return _Preview(replace(picture, image=small), encode_image(small, "PNG", compress_level=3))
