"""CSV files as spreadsheets save them: any common encoding and separator, under any title rows."""

import csv
import io
import itertools
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from formats.errors import GazeError
from formats.phrase import phrase
from studio.intake.files import find_file, read_bytes, text_of
from studio.intake.names import fold

MAX_TABLE_MB = 10
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 50
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls
# The apostrophes that `formats.spreadsheet.as_text` puts before what would run as a formula.
_FORMULA_GUARD = re.compile(r"""(?:^|(?<=[;\t\r\n]))'(?=[\s"]*[=+\-@])""")
_PADDING = re.compile(r"\A[\s\u200b\ufeff\x1a]+|[\s\u200b\ufeff\x1a]+\Z")


@dataclass(frozen=True)
class Row:
    """One row's cells by column, trimmed. An optional column that the table lacks reads as ""."""

    path: Path
    line: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    @property
    def where(self) -> str:
        return phrase("{file}, line {line}", file=self.path, line=self.line)

    def file(self, column: str) -> Path:
        """The file that a cell names, relative to the table, as Windows or macOS would find it."""
        path = find_file(self.path.parent, self[column])
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
            raise GazeError(f"{self.where}: there is no file {self.path.parent / self[column]}.")
        return path


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, str] | None = None,
    is_prose: Callable[[str], object] = lambda heading: False,
) -> list[Row]:
    """The rows under the header that has the `required` columns, which every row must fill.

    Columns may come in any order and case, and others are ignored. `aliases` gives the column that another
    heading stands for when the column's own is absent. A column whose heading `is_prose` is kept under that
    heading, folded, and its cells may run over several lines.
    """
    data = read_bytes(path, MAX_TABLE_MB)
    if data.startswith(_WORKBOOKS):
        raise GazeError(f"{path} is a workbook, not a CSV file. Save it as CSV.")
    text = text_of(path, data, phrase("a CSV file")).replace("\0", "")
    columns = [*required, *optional]
    for separator in _SEPARATORS:
        records = _records(path, text, separator)
        for _, (line, cells) in zip(range(_HEADER_WITHIN_ROWS), records, strict=False):
            header = _header(cells, columns, aliases or {})
            if set(required) <= set(header):
                kept = [*columns, *(one for one in header if one not in columns and is_prose(one))]
                if twice := [column for column in kept if header.count(column) > 1]:
                    raise GazeError(f"{path}, line {line}: there are two columns called {twice[0]!r}.")
                rows = list(records)
                _check_quotes(path, text, separator, [heading in columns for heading in header])
                return [
                    _row(Row(path, line, {}), cells, header, required, kept)
                    for line, cells in rows
                    if _header(cells, columns, aliases or {}) != header  # Tables pasted together repeat it.
                ]
    wanted = " and ".join(repr(column) for column in required)
    raise GazeError(f"{path} has no header row with the column{'s' * (len(required) > 1)} {wanted}.")


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line on which it begins."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            if any(cells := [_cell(cell) for cell in record]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise GazeError(f"{path}, line {line}: {error}. Is a quotation mark left open?") from error


def _check_quotes(path: Path, text: str, separator: str, wanted: list[bool]) -> None:
    """A stray quotation mark would silently swallow the rows after it, up to the next one or the end."""
    lines = f"{text}\n\n".split("\n")
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    start = 0
    for record in reader:
        span, start = lines[start : reader.line_num], reader.line_num
        swallows = any(separator in cell.partition("\n")[2] for cell in itertools.compress(record, wanted))
        if swallows or (len(span) > 1 and not _is_well_quoted(span, separator)):
            line = start - len(span) + 1
            raise GazeError(f"{path}, line {line}: a quotation mark is opened and never closed.")


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        return any(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False


def _cell(text: str) -> str:
    text = _PADDING.sub("", text)
    if protected := re.fullmatch(r'="(.*)"', text):  # How exporters keep Excel from dropping leading zeros.
        return protected[1]
    return _FORMULA_GUARD.sub("", text)


def _header(cells: list[str], columns: list[str], aliases: Mapping[str, str]) -> list[str]:
    """Each heading as the column that it means, spelt as the caller spells it."""
    spellings = {fold(column): column for column in columns}
    header = [spellings.get(heading, heading) for heading in (fold(cell).strip("#*: ") for cell in cells)]
    for alias, column in aliases.items():
        if fold(alias) in header and column not in header:
            header[header.index(fold(alias))] = column
    return header


def _row(at: Row, cells: list[str], header: list[str], required: Sequence[str], columns: list[str]) -> Row:
    if any(cells[len(header) :]):
        raise GazeError(f"{at.where}: more cells than headings. Put quotes round a cell that has a comma.")
    found = dict(zip(header, cells, strict=False))
    if empty := [column for column in required if not found.get(column)]:
        raise GazeError(f"{at.where}: the {empty[0]!r} cell is empty.")
    return Row(at.path, at.line, {column: found.get(column, "") for column in columns})
