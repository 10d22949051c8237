"""The studio's folder of pictures, which `--pictures` takes and its owner may also change by hand."""

import contextlib
import itertools
import re
import shutil
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path, PureWindowsPath
from typing import Annotated

import msgspec

from formats.errors import GazeError
from formats.files import write_atomically
from formats.game import Difficulty
from formats.pack import MAX_NAME_LENGTH, Label
from formats.phrase import phrase
from studio.intake.choices import CHOICES_FILE, MAX_PICTURES, Described, open_table, with_mends, written_as
from studio.intake.cutout import Background
from studio.intake.files import digest_of, find_file
from studio.intake.folders import ImageFile, list_images
from studio.intake.images import KINDS, SUFFIXES
from studio.intake.labels import checked, label_cells
from studio.intake.mends import Mends, save_mends
from studio.intake.names import clean, id_for, match_id, name_for

_MAX_STEM = 60


class Choices(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    name: str | msgspec.UnsetType = msgspec.UNSET
    difficulty: Difficulty | msgspec.UnsetType | None = msgspec.UNSET
    background: Background | msgspec.UnsetType = msgspec.UNSET
    board: Annotated[int, msgspec.Meta(ge=1, le=MAX_PICTURES)] | msgspec.UnsetType | None = msgspec.UNSET
    label: Label | None = None  # In place of that of its language.


class Album:
    """`digests` has, by the first cell of each row, the content that the row was last seen to describe.

    A picture that is removed goes with its row into a numbered folder of `removed`.
    """

    def __init__(self, folder: Path, removed: Path, digests: dict[str, str]) -> None:
        self.folder, self._removed, self.digests = folder, removed, digests
        folder.mkdir(parents=True, exist_ok=True)

    def undescribed(self) -> list[ImageFile]:
        return list_images(self.folder, noun="picture", at_least=0, at_most=MAX_PICTURES, check=False).images

    def described(self) -> Described:
        files = with_mends(self.undescribed(), self.folder)
        return Described(files, open_table(find_file(self.folder, CHOICES_FILE), or_blank=True))

    def file(self, id_: str) -> ImageFile:
        return _with_id(self.described().files, id_)

    def add(self, name: str, content: bytes) -> str:
        """Its id. It never replaces another picture of the same name, nor takes that one's row."""
        given = PureWindowsPath(re.sub(r'[<>:"|?*]', " ", clean(name)))
        if given.suffix.lower() not in SUFFIXES:
            raise GazeError(
                phrase(
                    "{file} is not a picture that Gaze reads. Save it as {kinds}.",
                    file=given.name,
                    kinds=KINDS,
                )
            )
        described, digest = self.described(), sha256(content).hexdigest()
        files = {file.id.lower(): file for file in described.files}
        stem = given.stem[:_MAX_STEM].lstrip(".~ ").rstrip() or "Picture"
        free = self._free_stem(described, stem, digest)
        for tried in itertools.takewhile(free.__ne__, _numbered(stem)):
            if (taken := files.get(id_for(tried).lower())) and digest_of(taken.path) == digest:
                return taken.id
        _check_room(described, given.name)
        write_atomically(self.folder / f"{free}{given.suffix}", content)
        return id_for(free)

    def choose(self, id_: str, choices: Choices) -> None:
        """Only the cells that it changes are written."""
        described = self.described()
        file, table = _with_id(described.files, id_), described.table
        asked = msgspec.structs.asdict(choices)
        label = asked.pop("label")
        cells = {column: clean(str(new or "")) for column, new in asked.items() if new is not msgspec.UNSET}
        if not 0 < len(cells.get("name", file.name)) <= MAX_NAME_LENGTH:
            raise GazeError(phrase("A picture's name has 1 to {most} characters.", most=MAX_NAME_LENGTH))
        if label:
            others = (one for one in file.labels if one.language != label.language)
            labels = checked([*others, label if label.language else msgspec.structs.replace(label, name="")])
            old = label_cells(file.labels)
            new = dict.fromkeys(old, "") | label_cells(labels)
            cells |= {column: text for column, text in new.items() if text != old.get(column)}
        lines = [row.line for row in described.rows.get(id_, ())]
        if not lines:
            lines, cells["picture"] = [table.add_row()], written_as(file.path)
        for line, (column, text) in itertools.product(lines, cells.items()):
            table.put(line, column, text)
        table.save()

    def mend(self, id_: str, mends: Mends) -> None:
        save_mends(self.folder, self.file(id_).path, mends)

    def follow(self) -> None:
        """Give a file that has been renamed its row again, and note what each row describes."""
        described = self.described()
        rowless = [file for file in described.files if file.id not in described.rows]
        digests = {}
        for row, _ in described.strays:
            if digest := self.digests.get(row["picture"]):
                if file := next((file for file in rowless if digest_of(file.path) == digest), None):
                    rowless.remove(file)
                    described.table.put(row.line, "picture", written_as(file.path))
                    described.table.save()
                digests[written_as(file.path) if file else row["picture"]] = digest
        for file in described.files:
            digests |= {row["picture"]: digest_of(file.path) for row in described.rows.get(file.id, ())}
        self.digests = digests

    def remove(self, id_: str) -> None:
        described = self.described()
        path, table = _with_id(described.files, id_).path, described.table
        lines = [row.line for row in described.rows.get(id_, ())]
        kept = self._removed / str(max(self._numbers(), default=0) + 1)
        (kept / written_as(path)).parent.mkdir(parents=True)
        table.save_rows(lines, kept / CHOICES_FILE)
        path.replace(kept / written_as(path))
        if lines:
            table.remove_rows(lines)
            table.save()

    def removed(self) -> dict[int, Path]:
        """By number, and the latest first."""
        return {
            number: path
            for number in sorted(self._numbers(), reverse=True)
            for path in (self._removed / str(number)).rglob("*")
            if path.suffix.lower() in SUFFIXES
        }

    def put_back(self, number: int) -> None:
        if not (path := self.removed().get(number)):
            raise GazeError(phrase("That picture is no longer here."))
        kept, described = self._removed / str(number), self.described()
        _check_room(described, path.name)
        free = self._free_stem(described, path.stem, digest_of(path))
        place, table = self.folder / path.with_stem(free).relative_to(kept), described.table
        own = open_table(kept / CHOICES_FILE, or_blank=True)
        for row in own.rows():
            table.put(table.copy_row(own, row.line), "picture", written_as(place))
            table.save()
        place.parent.mkdir(exist_ok=True)
        path.replace(place)
        shutil.rmtree(kept)

    def delete_removed(self) -> None:
        for number in self._numbers():
            shutil.rmtree(self._removed / str(number))

    def _numbers(self) -> list[int]:
        return [int(folder.name) for folder in self._removed.glob("*/") if folder.name.isdecimal()]

    def _free_stem(self, described: Described, stem: str, digest: str) -> str:
        ids = {id_.lower() for file in described.files for id_ in (file.id, id_for(file.path.stem))}
        others = [
            key for row, _ in described.strays if self.digests.get(key := row["picture"], digest) != digest
        ]
        return next(
            free
            for free in _numbered(stem)
            if id_for(free).lower() not in ids and not any(_means(key, free) for key in others)
        )


def _with_id(files: list[ImageFile], id_: str) -> ImageFile:
    for file in files:
        if file.id == id_:
            return file
    raise GazeError(phrase("That picture is no longer here."))


def _numbered(stem: str) -> Iterator[str]:
    return itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2)))


def _means(cell: str, stem: str) -> bool:
    with contextlib.suppress(GazeError):
        return bool(match_id({id_for(stem): name_for(stem)}, cell))
    return False


def _check_room(described: Described, name: str) -> None:
    if len(described.files) >= MAX_PICTURES:
        raise GazeError(
            phrase("{file} was not added: the studio holds {most} pictures.", file=name, most=MAX_PICTURES)
        )
