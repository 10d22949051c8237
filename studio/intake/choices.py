"""What a table says of a folder's images: names, difficulties, captions, and which stay whole."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from formats.errors import GazeError
from formats.files import write_atomically
from formats.game import Difficulty
from formats.pack import MAX_NAME_LENGTH, Label
from formats.phrase import phrase
from formats.spreadsheet import as_text
from studio.intake.cutout import Background
from studio.intake.files import find_file, visible_entries
from studio.intake.folders import ImageFile, Listing, list_images
from studio.intake.images import check_image
from studio.intake.labels import label_cells, label_columns, label_heading, labels_of
from studio.intake.names import clean, fold, id_for, match_id, name_for
from studio.intake.tables import Row, read_table

log = logging.getLogger(__name__)

CHOICES_FILE = "pictures.csv"
MAX_PICTURES = 500

_CHOICES = ("name", "difficulty", "background")
_FILES = ("id", "target id", "target", "picture", "file", "filename", "file name", "photo", "reference")
_NAMES = ("title", "nom", "titre", "nombre", "título", "titel")
_BACKGROUNDS = {each.value: each for each in Background} | {
    **dict.fromkeys(("cutout", "cut"), Background.CUT_OUT),
    **dict.fromkeys(("", "auto"), Background.AUTOMATIC),
}
_LINE_START = re.compile(r"\n([^\n,;\t]+)(?:[,;]\S|\t)")
_TABLE_ENDINGS = (".csv", ".tsv", ".csv.txt")


def list_pictures(
    folder: Path, *, at_least: int = 1, at_most: int = MAX_PICTURES, check: bool = True
) -> Listing:
    """The folder's pictures, with the choices that are kept beside them."""
    listing = list_images(folder, noun="picture", at_least=at_least, at_most=at_most, check=check)
    if not (table := find_file(folder, CHOICES_FILE)).exists():
        for each in tables_in(folder):
            if fold(each.name).startswith("pictures"):
                log.warning("%s was not read. To use it, rename it %s.", each, CHOICES_FILE)
        return listing
    return replace(listing, images=_with_rows(listing.images, _rows(table, "picture", _CHOICES)))


def picture_file(path: Path) -> ImageFile:
    """One picture, with whatever has been chosen for it in its folder."""
    check_image(path)
    folder = path.parent.parent if fold(path.parent.name) in list(Difficulty) else path.parent
    if find_file(folder, CHOICES_FILE).exists():
        for file in list_pictures(folder, at_least=0, check=False).images:
            if file.path.samefile(path):
                return file
    return ImageFile(path, id_for(path.stem), name_for(path.stem), None)


def save_choices(folder: Path, files: Sequence[ImageFile]) -> None:
    cells = [label_cells(file.labels) for file in files]
    headings = sorted({heading for each in cells for heading in each})
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(("picture", *_CHOICES, *headings))
    for file, each in zip(files, cells, strict=True):
        texts = (each.get(heading, "") for heading in headings)
        writer.writerow(map(as_text, (file.id, file.name, file.difficulty or "", file.background, *texts)))
    write_atomically(folder / CHOICES_FILE, table.getvalue().encode("utf-8-sig"))


def with_details(files: Sequence[ImageFile], table: Path) -> list[ImageFile]:
    """The photos, with whatever the table says of them in place of what their names and folders say."""
    rows = _rows(table, "target", ("name", "difficulty"))
    described = _with_rows(files, rows)
    if not any(row["name"] or row["difficulty"] for row in rows) and described == list(files):
        raise GazeError(
            f"{table} gives no target a 'name' or a 'difficulty', nor a caption. Check its header row."
        )
    return described


def tables_in(folder: Path) -> list[Path]:
    """Also as an export or an editor renames one: "targets - Sheet1.csv", "targets.csv.txt"."""
    return [entry for entry in visible_entries(folder) if entry.name.lower().endswith(_TABLE_ENDINGS)]


def _rows(table: Path, key: str, columns: Sequence[str]) -> list[Row]:
    aliases = {**dict.fromkeys(_FILES, key), **dict.fromkeys(_NAMES, "name"), "level": "difficulty"}
    rows = read_table(table, [key], columns, aliases=aliases, is_prose=label_heading)
    return [replace(row, cells={"target": row[key], **row.cells}) for row in rows]


def _with_rows(files: Sequence[ImageFile], rows: Sequence[Row]) -> list[ImageFile]:
    names = {file.id: file.name for file in files}
    stated: dict[str, Row] = {}
    for row in rows:
        try:
            target = match_id(names, row["target"])
        except GazeError as error:
            raise GazeError(phrase("{place}: {cause}", place=row.where, cause=error)) from None
        if stated.setdefault(target, row).cells != row.cells:
            raise GazeError(f"{row.where}: {target!r} was already described on line {stated[target].line}.")
    columns = label_columns(rows[0]) if rows else {}
    _check_no_row_is_swallowed(stated.values(), columns, names.keys() - stated.keys())
    return [_described(f, said, labels_of(said, columns)) if (said := stated.get(f.id)) else f for f in files]


def _check_no_row_is_swallowed(rows: Iterable[Row], columns: Iterable[str], rowless: set[str]) -> None:
    """A caption may run over lines, but one that begins with a picture's id and a separator is a row."""
    for row in rows:
        for start in (start for column in columns for start in _LINE_START.findall(row[column])):
            if fold(PureWindowsPath(start).stem) in map(fold, rowless):
                raise GazeError(f"{row.where}: a quotation mark is opened and never closed.")


def _described(file: ImageFile, row: Row, labels: tuple[Label, ...]) -> ImageFile:
    name = clean(row["name"])
    level, kept = (fold(row.cells.get(column, "")).rstrip(".") for column in ("difficulty", "background"))
    if len(name) > MAX_NAME_LENGTH:
        raise GazeError(f"{row.where}: the name is longer than {MAX_NAME_LENGTH} characters.")
    if level and level not in list(Difficulty):
        raise GazeError(f"{row.where}: the difficulty {row['difficulty']!r} is not easy, medium or hard.")
    if kept not in _BACKGROUNDS:
        raise GazeError(
            f"{row.where}: the background {row['background']!r} is not whole, cut out or automatic."
        )
    difficulty = Difficulty(level) if level else file.difficulty
    return replace(
        file,
        name=name or file.name,
        difficulty=difficulty,
        background=_BACKGROUNDS[kept],
        labels=labels or file.labels,
    )
