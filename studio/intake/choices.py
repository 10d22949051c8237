"""What a table says of a folder's images: names, difficulties, captions, and which stay whole."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from formats.errors import GazeError
from formats.game import Difficulty
from formats.pack import MAX_NAME_LENGTH
from formats.phrase import Text, english, phrase
from studio.intake.cutout import Background
from studio.intake.files import digest_of, find_file, visible_entries
from studio.intake.folders import ImageFile, Listing, list_images
from studio.intake.images import check_image
from studio.intake.labels import label_places, labels_in
from studio.intake.mends import read_mends
from studio.intake.names import clean, fold, id_for, match_id, name_for, plain
from studio.intake.tables import Row, Spreadsheet

log = logging.getLogger(__name__)

CHOICES_FILE = "pictures.csv"
MAX_PICTURES = 500


def _spelt(words: Mapping[str, str]) -> dict[str, str]:
    return {spelling: meant for meant, spellings in words.items() for spelling in spellings.split("|")}


_CHOICES = ("name", "difficulty", "background")
_FILES = (
    *("id", "target id", "target", "picture", "file", "filename", "file name", "photo", "reference"),
    *("image", "fichier", "imagen", "archivo", "bild", "datei", "foto"),
)
_NAMES = ("title", "nom", "titre", "nombre", "título", "titel")
_TRANSLATED_HEADINGS = _spelt(
    {
        "difficulty": "difficulte|dificultad|schwierigkeit|schwierigkeitsgrad|niveau|nivel|stufe",
        "background": "fond|arriere plan|fondo|hintergrund",
    }
)
_VALUES = {
    "difficulty": _spelt(
        {
            Difficulty.EASY: "easy|facile|facil|leicht|einfach",
            Difficulty.MEDIUM: "medium|moyen|moyenne|media|medio|mittel",
            Difficulty.HARD: "hard|difficile|dificil|schwer|schwierig",
        }
    ),
    "background": _spelt(
        {
            Background.WHOLE: "whole|entier|entiere|entero|entera|ganz",
            Background.CUT_OUT: "cut out|cutout|cut|detoure|detouree|recortado|recortada|freigestellt",
            Background.AUTOMATIC: "automatic|auto|automatique|automatico|automatisch",
        }
    ),
}
_BOARD_HEADINGS = ("board", "plateau", "tablero", "brett")
_PIN = re.compile(r"\s*([1-9][0-9]{0,2})?\s*")
_LINE_START = re.compile(r"\n([^\n,;\t]+)(?:[,;]\S|\t)")
_TABLE_ENDINGS = (".csv", ".tsv", ".csv.txt")


class Described:
    """A table's rows, each with the file that it means. `strays` mean none, or one that another row has."""

    def __init__(self, files: Sequence[ImageFile], table: Spreadsheet, key: str = "picture") -> None:
        self.table = table
        self.rows: dict[str, list[Row]] = {}  # By id. A row may be repeated.
        self.strays: list[tuple[Row, Text]] = []  # Each with the reason.
        names = {file.id: file.name for file in files}
        exact = {text: file.id for file in files for text in (file.id, written_as(file.path))}
        rows = table.rows()
        for row in sorted(rows, key=lambda row: row[key] not in exact):
            try:
                id_ = exact.get(row[key]) or match_id(names, row[key])
                if (same := self.rows.setdefault(id_, [])) and same[0].cells != row.cells:
                    raise GazeError(f"{id_!r} was already described on line {same[0].line}.")
                same.append(row)
            except GazeError as error:
                self.strays.append((row, phrase("{place}: {cause}", place=row.where, cause=error)))
        _check_no_row_is_swallowed(rows, names.keys() - self.rows.keys())
        stated = frozenset(table.places)
        self.files = [_described(f, self.rows[f.id][0], stated) if f.id in self.rows else f for f in files]

    def unread_warnings(self) -> list[Text]:
        headings = self.table.headings
        unread = [
            headings[place] for place, cells in self.table.unread().items() if cells and headings[place]
        ]
        warning = phrase(
            "Gaze does not read these columns of {file}: {columns}. If one is meant for it, "
            "head it like difficulty, caption or credit_fr.",
            file=self.table.path,
            columns=", ".join(map(repr, unread)),
        )
        return [warning] if unread else []


def open_table(
    path: Path, key: str = "picture", columns: Sequence[str] = _CHOICES, *, or_blank: bool = False
) -> Spreadsheet:
    aliases = {**dict.fromkeys(_FILES, key), **dict.fromkeys(_NAMES, "name"), "level": "difficulty"}
    table = Spreadsheet(path, [key], columns, aliases, or_blank=or_blank)
    for place, cells in table.unread().items():
        column = _TRANSLATED_HEADINGS.get(plain(table.headings[place]), "")
        # "Niveau" may be a pupil's year, and "Fond" a museum's collection.
        if column in columns and any(plain(cell) in _VALUES[column] for cell in cells):
            table.places.setdefault(column, place)
        is_pins = plain(table.headings[place]) in _BOARD_HEADINGS and all(map(_PIN.fullmatch, cells))
        if is_pins and key == "picture":  # A museum's "Board" may be the panel that a painting hangs on.
            table.places.setdefault("board", place)
    table.places |= label_places(table)
    return table


def written_as(path: Path) -> str:
    """What a row calls a file, whatever other files come and go."""
    return f"{path.parent.name}/{path.name}" if _is_level(path.parent) else path.name


def list_pictures(
    folder: Path,
    *,
    at_least: int = 1,
    at_most: int = MAX_PICTURES,
    check: bool = True,
    allow_strays: bool = False,
) -> Listing:
    """The folder's pictures, with the choices that are kept beside them."""
    listing = list_images(folder, noun="picture", at_least=at_least, at_most=at_most, check=check)
    listing = replace(listing, images=with_mends(listing.images, folder))
    if not (table := find_file(folder, CHOICES_FILE)).exists():
        for each in tables_in(folder):
            if fold(each.name).startswith("pictures"):
                log.warning("%s was not read. To use it, rename it %s.", each, CHOICES_FILE)
        return listing
    return replace(listing, images=_reported(Described(listing.images, open_table(table)), allow_strays))


def picture_file(path: Path) -> ImageFile:
    """One picture, with whatever has been chosen for it in its folder."""
    check_image(path)
    folder = path.parent.parent if _is_level(path.parent) else path.parent
    if find_file(folder, CHOICES_FILE).exists():
        for file in list_pictures(folder, at_least=0, check=False).images:
            if file.path.samefile(path):
                return file
    return with_mends([ImageFile(path, id_for(path.stem), name_for(path.stem), None)], folder)[0]


def with_mends(files: list[ImageFile], folder: Path) -> list[ImageFile]:
    if not (mends := read_mends(folder)):
        return files
    return [replace(file, mends=mends.get(digest_of(file.path), file.mends)) for file in files]


def with_details(files: Sequence[ImageFile], table: Path) -> list[ImageFile]:
    """The photos, with whatever the table says of them in place of what their names and folders say."""
    described = Described(files, open_table(table, "target", ("name", "difficulty")), "target")
    is_silent = not any(row["name"] or row["difficulty"] for row in described.table.rows())
    if is_silent and not described.strays and described.files == list(files):
        raise GazeError(
            f"{table} gives no target a 'name' or a 'difficulty', nor a caption. Check its header row."
        )
    return _reported(described)


def tables_in(folder: Path) -> list[Path]:
    """Also as an export or an editor renames one: "targets - Sheet1.csv", "targets.csv.txt"."""
    return [entry for entry in visible_entries(folder) if entry.name.lower().endswith(_TABLE_ENDINGS)]


def _is_level(folder: Path) -> bool:
    return fold(folder.name) in list(Difficulty)


def _reported(described: Described, allow_strays: bool = False) -> list[ImageFile]:
    if described.strays and not allow_strays:
        raise GazeError(described.strays[0][1])
    for warning in described.unread_warnings():
        log.warning("%s", warning)
    return described.files


def _check_no_row_is_swallowed(rows: Sequence[Row], rowless: set[str]) -> None:
    """A caption may run over lines, but one that begins with a picture's id and a separator is a row."""
    for row in rows:
        for start in (start for cell in row.cells.values() for start in _LINE_START.findall(cell)):
            if fold(PureWindowsPath(start).stem) in map(fold, rowless):
                raise GazeError(f"{english(row.where)}: a quotation mark is opened and never closed.")


def _described(file: ImageFile, row: Row, stated: frozenset[str]) -> ImageFile:
    try:
        if len(name := clean(row["name"])) > MAX_NAME_LENGTH:
            raise GazeError(f"the name is longer than {MAX_NAME_LENGTH} characters.")
        level = _value(row, "difficulty", "easy, medium or hard")
        background = _value(row, "background", "whole, cut out or automatic")
        labels = labels_in(row.cells)
    except GazeError as error:
        raise GazeError(phrase("{place}: {cause}", place=row.where, cause=error)) from None
    return replace(
        file,
        name=name or file.name,
        difficulty=Difficulty(level) if level else file.difficulty,
        background=Background(background or Background.AUTOMATIC),
        labels=labels or file.labels,
        board=int(pin) if (pin := row.cells.get("board", "").strip()) else None,
        stated=stated,
    )


def _value(row: Row, column: str, expected: str) -> str | None:
    cell = row.cells.get(column, "")
    if fold(cell) and plain(cell) not in _VALUES[column]:
        raise GazeError(f"the {column} {cell!r} is not {expected}.")
    return _VALUES[column].get(plain(cell))
