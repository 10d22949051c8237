"""Each target's name and difficulty: from a CSV, from its subfolder, or shared out for a playable board."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from formats.errors import GazeError
from formats.game import PLAYABLE_MINIMUM, Difficulty
from formats.pack import MAX_NAME_LENGTH
from studio.intake.folders import ImageFile
from studio.intake.names import clean, fold, match_id
from studio.intake.tables import Row, read_table

_HEADINGS = {
    **dict.fromkeys(["id", "target id", "file", "filename", "file name", "photo", "reference"], "target"),
    "title": "name",
    "level": "difficulty",
}


def with_details(files: Sequence[ImageFile], table: Path) -> list[ImageFile]:
    """The files, with whatever the table says of them in place of what their own names and folders say."""
    rows = read_table(table, ["target"], ["name", "difficulty"], aliases=_HEADINGS)
    if not any(row["name"] or row["difficulty"] for row in rows):
        raise GazeError(f"{table} gives no target a 'name' or a 'difficulty'. Check its header row.")
    names = {file.id: file.name for file in files}
    stated: dict[str, Row] = {}
    for row in rows:
        try:
            target = match_id(names, row["target"])
        except GazeError as error:
            raise GazeError(f"{row.where}: {error}") from None
        if stated.setdefault(target, row).cells != row.cells:
            raise GazeError(f"{row.where}: {target!r} was already described on line {stated[target].line}.")
    return [_described(file, stated[file.id]) if file.id in stated else file for file in files]


def share_out(stated: Sequence[Difficulty | None]) -> list[Difficulty]:
    """Fill each gap with the difficulty that a playable board most lacks, and after that with the rarest."""
    counts = Counter(stated)
    shared = []
    for difficulty in stated:
        if difficulty is None:
            difficulty = min(Difficulty, key=lambda d: (counts[d] >= PLAYABLE_MINIMUM[d], counts[d]))
            counts[difficulty] += 1
        shared.append(difficulty)
    return shared


def lacking(difficulties: Iterable[Difficulty]) -> Counter[Difficulty]:
    return Counter(PLAYABLE_MINIMUM) - Counter(difficulties)


def _described(file: ImageFile, row: Row) -> ImageFile:
    name, word = clean(row["name"]), fold(row["difficulty"]).rstrip(".")
    if len(name) > MAX_NAME_LENGTH:
        raise GazeError(f"{row.where}: the name is longer than {MAX_NAME_LENGTH} characters.")
    if word and word not in list(Difficulty):
        raise GazeError(f"{row.where}: the difficulty {row['difficulty']!r} is not easy, medium or hard.")
    return replace(file, name=name or file.name, difficulty=Difficulty(word) if word else file.difficulty)
