"""CSV files as spreadsheets save them: any common encoding and separator, under any title rows."""

import csv
import io
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from formats.errors import GazeError
from formats.files import write_atomically
from formats.phrase import Phrase, english, phrase
from formats.spreadsheet import as_text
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
    def where(self) -> Phrase:
        return phrase("{file}, line {line}", file=self.path, line=self.line)

    def file(self, column: str) -> Path:
        """The file that a cell names, relative to the table, as Windows or macOS would find it."""
        path = find_file(self.path.parent, self[column])
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
            raise GazeError(f"{english(self.where)}: there is no file {self.path.parent / self[column]}.")
        return path


class Spreadsheet:
    """The rows under the header that has the `required` columns, which every row must fill.

    Columns may come in any order and case. `aliases` gives the column that another heading stands for when
    the column's own is absent. `places` has the index of each column that is read, and a caller may add to
    it. Whatever else the file holds is its owner's, and is saved again as it was.
    """

    def __init__(
        self,
        path: Path,
        required: Sequence[str],
        optional: Sequence[str] = (),
        aliases: Mapping[str, str] | None = None,
        *,
        or_blank: bool = False,
    ) -> None:
        columns, aliases = [*required, *optional], aliases or {}
        is_blank = or_blank and not path.exists()
        data = ",".join(columns).encode() if is_blank else read_bytes(path, MAX_TABLE_MB)
        if data.startswith(_WORKBOOKS):
            raise GazeError(f"{path} is a workbook, not a CSV file. Save it as CSV.")
        text = text_of(path, data, phrase("a CSV file")).replace("\0", "")
        self.path, self._required, self._optional = path, required, optional
        self._separator, top, header = _find_header(path, text, required, columns, aliases)
        if twice := [column for column in columns if header.count(column) > 1]:
            raise GazeError(f"{path}, line {top}: there are two columns called {twice[0]!r}.")
        self._records = dict(_records(path, text, self._separator))
        _check_quotes(path, text, self._separator, [heading in columns for heading in header])
        self.places = {column: header.index(column) for column in columns if column in header}
        filled = [line for line in self._records if line >= top and any(self._cells(line))]
        # Tables that were pasted together repeat the header.
        self._headers = [line for line in filled if _header(self._cells(line), columns, aliases) == header]
        self._lines = [line for line in filled if line not in self._headers]

    @property
    def headings(self) -> list[str]:
        return self._cells(self._headers[0])

    def rows(self) -> list[Row]:
        return [self._row(line) for line in self._lines]

    def unread(self) -> dict[int, list[str]]:
        """By index, what is written in each column that is not in `places`."""
        rows = [self._cells(line) for line in self._lines]
        return {
            place: [cells[place] for cells in rows if any(cells[place : place + 1])]
            for place in range(len(self.headings))
            if place not in self.places.values()
        }

    def add_row(self) -> int:
        """Its line."""
        self._lines.append(line := max(self._records) + 1)
        self._records[line] = []
        return line

    def remove_rows(self, lines: Iterable[int]) -> None:
        for line in lines:
            self._lines.remove(line)
            del self._records[line]

    def put(self, line: int, column: str, text: str) -> None:
        if column not in self.places:
            self.places[column] = self._add_column(column)
        self._write(line, self.places[column], str(as_text(text)))

    def copy_row(self, source: "Spreadsheet", line: int) -> int:
        """With every cell, under the heading that it had there. Returns its line here."""
        copy, columns = self.add_row(), {place: column for column, place in source.places.items()}
        for place, (heading, cell) in enumerate(zip(source.headings, source._records[line], strict=False)):
            if columns.get(place) in self.places:
                self._write(copy, self.places[columns[place]], cell)
            elif self.headings[place : place + 1] == [heading]:
                self._write(copy, place, cell)
            elif cell:
                known = heading in self.headings
                self._write(copy, self.headings.index(heading) if known else self._add_column(heading), cell)
        return copy

    def save(self) -> None:
        self._save(self.path, self._records)

    def save_rows(self, lines: Iterable[int], path: Path) -> None:
        """As a table of its own."""
        self._save(path, [self._headers[0], *lines])

    def _save(self, path: Path, lines: Iterable[int]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator).writerows(self._records[line] for line in lines)
        write_atomically(path, text.getvalue().encode("utf-8-sig"))

    def _add_column(self, heading: str) -> int:
        place = len(self.headings)
        for line in self._headers:
            self._write(line, place, heading)
        return place

    def _write(self, line: int, place: int, cell: str) -> None:
        record = self._records[line]
        record += [""] * (max(place + 1, len(self.headings)) - len(record))
        record[place] = cell

    def _cells(self, line: int) -> list[str]:
        return list(map(_cell, self._records[line]))

    def _row(self, line: int) -> Row:
        cells, width = self._cells(line), len(self._records[self._headers[0]])
        found = {column: cells[place] if place < len(cells) else "" for column, place in self.places.items()}
        row = Row(self.path, line, dict.fromkeys(self._optional, "") | found)
        if any(cells[width:]):
            raise GazeError(
                f"{english(row.where)}: more cells than headings. Put quotes round a cell that has a comma."
            )
        if empty := [column for column in self._required if not row[column]]:
            raise GazeError(f"{english(row.where)}: the {empty[0]!r} cell is empty.")
        return row


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, str] | None = None,
) -> list[Row]:
    return Spreadsheet(path, required, optional, aliases).rows()


def _find_header(
    path: Path, text: str, required: Sequence[str], columns: list[str], aliases: Mapping[str, str]
) -> tuple[str, int, list[str]]:
    """The separator, and the header's line and columns."""
    for separator in _SEPARATORS:
        filled = ((line, record) for line, record in _records(path, text, separator) if any(record))
        for line, record in itertools.islice(filled, _HEADER_WITHIN_ROWS):
            header = _header(list(map(_cell, record)), columns, aliases)
            if set(required) <= set(header):
                return separator, line, header
    wanted = " and ".join(repr(column) for column in required)
    raise GazeError(f"{path} has no header row with the column{'s' * (len(required) > 1)} {wanted}.")


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each as it is written, with the line on which it begins."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            yield line, record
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
