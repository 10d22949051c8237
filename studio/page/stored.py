"""studio.json: the options, and nothing that the folders beside it could say for themselves."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from formats.errors import GazeError
from formats.languages import ENGLISH
from formats.pack import MAX_NAME_LENGTH
from formats.versioned import Format, Migration
from studio.board.brief import DEFAULT_SEED, Brief, highest_eye_mm
from studio.board.notes import Notes, Remark, Reprint
from studio.board.paint.grounds import BoardLook
from studio.intake.names import id_for
from studio.printing import Paper, Size


class Exhibit(Struct, frozen=True, forbid_unknown_fields=True):
    """A board that a workshop makes to size, and the height of what it stands on."""

    width_cm: Annotated[int, msgspec.Meta(ge=20, le=1000)]
    table_cm: Annotated[int, msgspec.Meta(ge=0, le=150)]

    @property
    def table_mm(self) -> int:
        return 10 * self.table_cm

    def scale(self, side_mm: float) -> float:
        return 10 * self.width_cm / side_mm


class BuildOptions(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_LENGTH)] = "Gaze studio"
    size: Size = Size.QUICK
    paper: Paper = Paper.A4
    decoys: bool = True
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = DEFAULT_SEED
    look: BoardLook = BoardLook.PARTY
    grey: bool = False
    exhibit: Exhibit | None = None

    def changed(self, changes: dict[str, object]) -> "BuildOptions":
        """What is left out stays as it is, as does a measure that is left out of `exhibit`."""
        old = msgspec.to_builtins(self)
        if self.exhibit and isinstance(measures := changes.get("exhibit"), dict):
            changes = changes | {"exhibit": old["exhibit"] | measures}
        try:
            return msgspec.convert(old | changes, BuildOptions)
        except msgspec.ValidationError as error:
            raise GazeError(f"The request is wrong: {error}.") from error

    def brief(self, language: str) -> Brief:
        asked = msgspec.structs.asdict(self)
        if exhibit := asked.pop("exhibit"):
            asked["highest_eye_mm"] = highest_eye_mm(exhibit.scale(self.size.side_mm), exhibit.table_mm)
        return Brief(**asked, language=language)


class Listed(Struct, frozen=True):
    """A board as format 1 listed it, in English. `translated` is by language, then by English."""

    warnings: list[str]
    advice: list[str] = []
    translated: dict[str, dict[str, str]] = {}

    def added_to(self, notes: Notes, pictures: Path) -> Notes:
        def remark(line: str) -> Remark:
            words = {code: lines.get(line, line) for code, lines in self.translated.items()}
            stems = re.findall(r"pictures[/\\](.+?)\.\w+ ", line)
            return Remark({ENGLISH: line, **words}, tuple(map(id_for, stems))).without(pictures)

        def after(start: str) -> list[str]:
            found = re.search(rf"^{start} (\w+(?:, \w+)*)", "\n".join(self.advice), re.MULTILINE)
            return found[1].split(", ") if found else []

        card, paper = (
            list(map(int, after(f"Print again on {on}: pages?"))) for on in ("card", "plain paper")
        )
        reprint = Reprint(list(map(remark, self.advice[:1])), card, paper, after("Solids with new paint:"))
        of_text = [line for line in self.warnings if re.search("unit cannot draw|^The PDF lacks", line)]
        notes = replace(notes, text_warnings=notes.text_warnings or list(map(remark, of_text)))
        return notes.plus((remark(line) for line in self.warnings if line not in of_text), reprint)


class _Stored1(Struct):
    options: BuildOptions = BuildOptions()
    boards: dict[int, Listed] = {}
    shown: int | None = None


class Stored(Struct, frozen=True):
    """`digests` are the album's. A board stays `listed` only until its own folder has taken its notes."""

    format: int
    options: BuildOptions = BuildOptions()
    shown: int | None = None
    digests: dict[str, str] = {}
    listed: dict[int, Listed] = {}


def _from_2(old: Stored) -> Stored:
    """Format 2 kept the seed of the last build, and format 3 keeps that of the next."""
    seed = (old.options.seed + (old.shown is not None)) % 2**32
    return replace(old, options=replace(old.options, seed=seed))


FORMAT = Format(
    Stored,
    Migration(_Stored1, lambda old: Stored(2, old.options, old.shown, listed=old.boards)),
    Migration(Stored, _from_2),
)


def read_stored(file: Path) -> Stored:
    try:
        return FORMAT.read(file) if file.exists() else Stored(FORMAT.version)
    except ValueError:
        raise GazeError(f"{file} is damaged. Delete it: the pictures and boards stay.") from None
