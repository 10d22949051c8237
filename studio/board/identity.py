"""Which file is which of a board's pictures. Its content decides, since anyone may call a file cat.png."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache

from msgspec import Struct
from msgspec.structs import replace
from PIL import Image

from formats.errors import GazeError
from formats.image import open_image
from formats.pack import DEFAULT_PACK, Pack, Target, read_pack
from formats.phrase import Phrase, phrase, picture_name
from studio.intake.cutout import Background
from studio.intake.files import digest_of
from studio.intake.folders import ImageFile
from studio.intake.labels import revised
from studio.intake.mends import Mends
from studio.intake.pictures import read_picture
from studio.intake.review import Look

Reader = Callable[[ImageFile], Image.Image | None]  # A file's picture as it would be printed, if it has one.


class Source(Struct, frozen=True):
    """The file that a picture came from: its SHA-256, and the id that its name gave it."""

    digest: str
    id: str

    @classmethod
    def of(cls, file: ImageFile) -> "Source":
        return cls(digest_of(file.path), file.id)


class PictureFiles:
    """`files` has, by target, the file that holds its picture: the same bytes, or else the same look.

    The look finds a file that was saved again, and serves a board that has no record of its `sources`.
    """

    def __init__(
        self, pack: Pack, sources: Mapping[str, Source], files: Sequence[ImageFile], read: Reader
    ) -> None:
        self._pack, self._sources = pack, sources
        self.files: dict[str, ImageFile] = {}
        self._pair(
            (target, file)
            for file in files
            for target in pack.targets.values()
            if target.id in sources and sources[target.id].digest == digest_of(file.path)
        )
        wanted = [(one, _look(pack, one.id)) for one in pack.targets.values() if one.id not in self.files]
        images = ((file, read(file)) for file in files if wanted and file not in self.files.values())
        looks = [(file, Look.of(image)) for file, image in images if image]
        self._pair((target, file) for file, look in looks for target, its in wanted if look.is_same(its))
        self._pair(
            (target, file)
            for target, its in wanted
            for file in files
            if file.id == target.id and file.id not in {*sources, *self.files} and _was_lifted_as(file, its)
        )
        self._namesakes = [file for file in files if file.id in pack.targets.keys() - self.files.keys()]

    def retold(self, target_id: str) -> Target:
        """With what is now said of its file. What nothing speaks of stays."""
        target, source = self._pack.targets[target_id], self._sources.get(target_id)
        if not (file := self.files.get(target_id)):
            return replace(target, labels=()) if not source and self._has_anothers_texts(target) else target
        is_named = "name" in file.stated or file.id != (source.id if source else target_id)
        labels = revised(target.labels, file.labels, file.stated)
        return replace(target, name=file.name if is_named else target.name, labels=labels)

    def changed(self) -> list[Target]:
        return [new for old in self._pack.targets.values() if (new := self.retold(old.id)) != old]

    def namesake_warnings(self) -> list[Phrase]:
        return [
            phrase(
                "{file} is not the picture that this board calls {name}. To put it on the board, swap it in.",
                file=file.path.name,
                name=picture_name(self._pack.targets[file.id].name),
            )
            for file in self._namesakes
            if file not in self.files.values()
        ]

    def _pair(self, pairs: Iterable[tuple[Target, ImageFile]]) -> None:
        """Only between copies of one picture does a name decide."""
        for target, file in sorted(pairs, key=lambda pair: _unlikeness_of_names(*pair)):
            if file not in self.files.values():
                self.files.setdefault(target.id, file)

    def _has_anothers_texts(self, target: Target) -> bool:
        """Release 1.1.0 gave one of Gaze's own pictures the texts of any file that had its name."""
        is_shared = any((file.id, file.labels) == (target.id, target.labels) for file in self._namesakes)
        ours = _our_looks().get(target.id) if target.labels and is_shared else None
        return ours is not None and ours.is_same(_look(self._pack, target.id))


def _unlikeness_of_names(target: Target, file: ImageFile) -> tuple[bool, ...]:
    return file.id != target.id, file.name != target.name, not file.stated


def _was_lifted_as(file: ImageFile, printed: Look) -> bool:
    """Release 1.1.0 printed a drawing paler than today, and often with some or all of its paper."""
    unmended = dataclasses.replace(file, mends=Mends())
    with suppress(GazeError):
        if (picture := read_picture(unmended)).is_lifted:
            whole = read_picture(dataclasses.replace(unmended, background=Background.WHOLE))
            return Look.of(picture.image).is_alike(printed) or Look.of(whole.image).is_same(printed)
    return False


def _look(pack: Pack, target_id: str) -> Look:
    return Look.of(open_image(pack.picture(target_id)))


@cache
def _our_looks() -> dict[str, Look]:
    pack = read_pack(DEFAULT_PACK)
    return {target_id: _look(pack, target_id) for target_id in pack.targets}
