"""The studio's folder of pictures, and a preview of each. The folder is one that `--pictures` takes."""

import itertools
import re
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

import msgspec
from PIL import ImageOps

from formats.errors import GazeError
from formats.files import write_atomically
from formats.game import Difficulty
from formats.languages import Language
from formats.pack import MAX_NAME_LENGTH, Label
from formats.phrase import phrase
from studio.intake.choices import MAX_PICTURES, list_pictures, save_choices
from studio.intake.cutout import Background
from studio.intake.folders import ImageFile
from studio.intake.images import KINDS, SUFFIXES, encode_image, is_svg
from studio.intake.labels import checked, label_warnings
from studio.intake.names import clean, id_for
from studio.intake.pictures import Picture, read_picture
from studio.intake.review import twins
from studio.page.causes import explained

_PREVIEW_PX = 400
_MAX_STEM = 60


class Choices(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    name: str | msgspec.UnsetType = msgspec.UNSET
    difficulty: Difficulty | msgspec.UnsetType | None = msgspec.UNSET
    background: Background | msgspec.UnsetType = msgspec.UNSET
    label: Label | None = None  # In place of that of its language.


class Card(msgspec.Struct):
    """One picture, for the page. `preview` changes with its pixels, and is None until they are there."""

    id: str
    file: str
    name: str
    difficulty: Difficulty | None
    background: Background
    labels: tuple[Label, ...]
    preview: int | None = None
    is_whole: bool = False
    warnings: list[str] = []
    refusal: str | None = None


@dataclass(frozen=True)
class _Preview:
    picture: Picture
    png: bytes


class Gallery:
    """For one thread at a time. The previews are made on two others."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self._readers = ThreadPoolExecutor(2, "preview")
        self._previews: dict[tuple[Path, int, Background], Future[_Preview | str]] = {}
        self._compared: list[Picture] = []
        self._twins: list[tuple[Picture, Picture, str]] = []

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)

    def cards(self, language: Language) -> list[Card]:
        """In the order in which they came."""
        files = sorted(self.files(), key=lambda file: file.path.stat().st_mtime_ns)
        cards = {f.id: Card(f.id, f.path.name, f.name, f.difficulty, f.background, f.labels) for f in files}
        self._previews = {_key(file): self._preview(file) for file in files}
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
                case str(refusal):
                    card.refusal = self.shortened(language(refusal))
        if pictures != self._compared and all(future.done() for future in self._previews.values()):
            self._compared, self._twins = pictures, list(twins(pictures))
        for *pair, line in self._twins:
            for picture in pair if all(each in pictures for each in pair) else ():
                cards[picture.id].warnings.append(self.shortened(language(line)))
        return list(cards.values())

    def png(self, id_: str) -> bytes | None:
        future = self._preview(self.file(id_))
        return found.png if isinstance(found := future.done() and future.result(), _Preview) else None

    def file(self, id_: str) -> ImageFile:
        for file in self.files():
            if file.id == id_:
                return file
        raise GazeError(phrase("That picture is no longer here."))

    def add(self, name: str, content: bytes) -> str:
        """Its id. Another picture of the same name is never replaced."""
        given = PureWindowsPath(re.sub(r'[<>:"|?*]', " ", clean(name)))
        if given.suffix.lower() not in SUFFIXES:
            raise GazeError(
                phrase(
                    "{file} is not a picture that Gaze reads. Save it as {kinds}.",
                    file=given.name,
                    kinds=KINDS,
                )
            )
        files = {file.id.lower(): file for file in self.files()}
        stem = given.stem[:_MAX_STEM].lstrip(".~ ").rstrip() or "Picture"
        for free in itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2))):
            if (taken := files.get(id_for(free).lower())) is None:
                break
            if taken.path.read_bytes() == content:
                return taken.id
        if len(files) >= MAX_PICTURES:
            raise GazeError(
                phrase(
                    "{file} was not added: the studio holds {most} pictures.",
                    file=given.name,
                    most=MAX_PICTURES,
                )
            )
        write_atomically(self.folder / f"{free}{given.suffix}", content)
        self._forget_links()
        return id_for(free)

    def choose(self, id_: str, choices: Choices) -> None:
        chosen = self.file(id_)
        changes = {
            key: new for key, new in msgspec.structs.asdict(choices).items() if new is not msgspec.UNSET
        }
        if label := changes.pop("label"):
            others = (one for one in chosen.labels if one.language != label.language)
            changes["labels"] = checked(
                [*others, label if label.language else msgspec.structs.replace(label, name="")]
            )
        changed = replace(chosen, **changes)
        if not 0 < len(clean(changed.name)) <= MAX_NAME_LENGTH:
            raise GazeError(phrase("A picture's name has 1 to {most} characters.", most=MAX_NAME_LENGTH))
        save_choices(self.folder, [changed if file == chosen else file for file in self.files()])

    def remove(self, id_: str) -> None:
        gone = self.file(id_)
        save_choices(self.folder, [file for file in self.files() if file != gone])
        gone.path.unlink()
        self._forget_links()

    def shortened(self, line: str) -> str:
        """With files called by their names alone."""
        return line.replace(str(self.folder / "_")[:-1], "")

    def files(self) -> list[ImageFile]:
        return list_pictures(self.folder, at_least=0, check=False).images

    def _preview(self, file: ImageFile) -> Future[_Preview | str]:
        if (key := _key(file)) not in self._previews:
            self._previews[key] = self._readers.submit(_read, file)
        return self._previews[key]

    def _forget_links(self) -> None:
        """A drawing may link to the file that came or went."""
        for key in [key for key in self._previews if is_svg(key[0]) and key[0].exists()]:
            if b"image" in key[0].read_bytes():
                del self._previews[key]


def _key(file: ImageFile) -> tuple[Path, int, Background]:
    return file.path, file.path.stat().st_mtime_ns, file.background


def _read(file: ImageFile) -> _Preview | str:
    try:
        picture = read_picture(file)
    except GazeError as error:
        return explained(error)
    small = ImageOps.contain(picture.image, (_PREVIEW_PX, _PREVIEW_PX))
    return _Preview(replace(picture, image=small), encode_image(small, "PNG", compress_level=3))
