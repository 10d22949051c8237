"""What a board's folder remembers: its pictures' files, its warnings, and what to reprint."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from formats.errors import GazeError
from formats.languages import ENGLISH, Language, load_language, offered
from formats.pack import Pack
from formats.phrase import Text, english, phrase, plural
from formats.versioned import Format
from studio.board.identity import Source
from studio.board.selection import left_out
from studio.intake import Picture
from studio.printing import Size

NOTES = "notes.json"
# As release 1.1.0 stored it. The studio's users know of no seed.
_LEFT_OUT_BY_SEED = re.compile(r"A (quick|classic) board holds \d+ pictures, so this seed left out (.+)\.")


class Remark(Struct, frozen=True):
    """A sentence, by language. It holds while every target that it is `about` is on the board."""

    words: dict[str, str]
    about: tuple[str, ...] = ()

    @classmethod
    def of(cls, line: Text, pictures: Iterable[Picture] = ()) -> "Remark":
        """About those of `pictures` whose files it names."""
        about = tuple(picture.id for picture in pictures if f"{picture.path} " in english(line))
        return cls({code: load_language(code)(line) for code in offered()}, about)

    def without(self, folder: Path) -> "Remark":
        """With that folder's files called by their names alone, since a board's folder is passed on."""
        start = f"{folder}{os.sep}"
        return replace(self, words={code: line.replace(start, "") for code, line in self.words.items()})

    def said(self, language: Language) -> str:
        if found := _LEFT_OUT_BY_SEED.fullmatch(self.words.get(ENGLISH, "")):
            return language(left_out(Size(found[1]), found[2]))
        return self.words.get(language.code) or self.words.get(ENGLISH, "")


class Reprint(Struct, frozen=True):
    """The changes since the board was last printed, with their pages and the letters of their solids."""

    changes: list[Remark] = []
    card: list[int] = []
    paper: list[int] = []
    solids: list[str] = []

    def plus(self, later: "Reprint") -> "Reprint":
        return Reprint(
            _once([*self.changes, *later.changes]),
            sorted({*self.card, *later.card}),
            sorted({*self.paper, *later.paper}),
            sorted({*self.solids, *later.solids}),
        )


class Notes(Struct, frozen=True):
    """`text_warnings` are of names, captions and credits, and are worked out afresh with each pack."""

    format: int
    pack: str
    sources: dict[str, Source] = {}
    warnings: list[Remark] = []
    text_warnings: list[Remark] = []
    reprint: Reprint = Reprint()

    def plus(self, warnings: Iterable[Remark], reprint: Reprint) -> "Notes":
        return replace(self, warnings=_once([*self.warnings, *warnings]), reprint=self.reprint.plus(reprint))

    def without(self, target_id: str) -> "Notes":
        return replace(
            self,
            sources={id_: source for id_, source in self.sources.items() if id_ != target_id},
            warnings=[warning for warning in self.warnings if target_id not in warning.about],
        )

    def warnings_in(self, language: Language) -> list[str]:
        return [warning.said(language) for warning in (*self.warnings, *self.text_warnings)]

    def advice_in(self, language: Language) -> list[str]:
        """Nothing, if the board is as it was last printed."""
        reprint = self.reprint
        card, paper, solids = (", ".join(map(str, x)) for x in (reprint.card, reprint.paper, reprint.solids))
        lines = [
            card
            and plural(
                "Print again on card: page {numbers}.",
                "Print again on card: pages {numbers}.",
                len(reprint.card),
                numbers=card,
            ),
            paper and phrase("Print again on plain paper: pages {numbers}.", numbers=paper),
            solids
            and phrase(
                "Solids with new paint: {letters}. Make them again, "
                "or cut out the new faces and glue them over the old.",
                letters=solids,
            ),
            paper
            and phrase(
                "Play with the new pack from now on: upload it in the console and activate it. "
                "Its id there is {id}.",
                id=self.pack[:8],
            ),
        ]
        return [*(change.said(language) for change in reprint.changes), *map(language, filter(None, lines))]


FORMAT = Format(Notes)


def read_notes(folder: Path, pack: Pack) -> Notes:
    """Blank if there are none, or they are another build's."""
    file, blank = folder / NOTES, Notes(FORMAT.version, pack.hash)
    try:
        notes = FORMAT.read(file) if file.exists() else blank
    except (OSError, ValueError):
        raise GazeError(
            phrase(
                "{file} cannot be read. Delete it: only the board's warnings and its list of pages "
                "to print again are lost.",
                file=file,
            )
        ) from None
    return notes if notes.pack == pack.hash else blank


def write_notes(draft: Path, notes: Notes) -> None:
    (draft / NOTES).write_bytes(msgspec.json.encode(notes))


def _once(remarks: list[Remark]) -> list[Remark]:
    return list({remark.words.get(ENGLISH): remark for remark in remarks}.values())
