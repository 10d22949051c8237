"""The boards that a laptop has: Gaze's own, the studio's, and others that its hub has hosted."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from formats.boards import BUILT_IN
from formats.pack import read_pack
from formats.phrase import Phrase, phrase
from hub.runtime.service import HubService
from studio.board.folder import LESSON, PACK, PAGES, SUMMARY, board_folders, share_of
from studio.board.saved import Saved, built_in
from studio.printing import Paper, Size

SUGGESTED = Size.QUICK
_BUILT_IN = {
    Size.QUICK: phrase("Start here. It takes about an hour to make."),
    Size.CLASSIC: phrase("It takes about five hours to make."),
}


@dataclass(frozen=True)
class ShelvedBoard:
    name: str
    pack: str
    file: Path


@dataclass(frozen=True)
class ShelfEntry:
    """One board, or those that share a class's pictures. Gaze's own have a `size`, and no PDF until asked."""

    id: str
    boards: list[ShelvedBoard]
    about: Phrase
    size: Size | None = None
    from_studio: bool = False

    @property
    def name(self) -> str:
        first = self.boards[0].name
        return first.rpartition(" ")[0] if len(self.boards) > 1 else first

    @property
    def papers(self) -> list[str]:
        """The files that it has to print."""
        folder = self.boards[0].file.parent
        return [n for n in (PAGES, LESSON) if self.size or (self.from_studio and (folder / n).is_file())]


def shelf(studio: Path, hub: HubService) -> dict[str, ShelfEntry]:
    entries = [*_own(), *reversed(list(_made_in(studio)))]
    entries += _hosted_by(hub, {board.pack for entry in entries for board in entry.boards})
    return {entry.id: entry for entry in entries}


def studio_id(folder: Path) -> str:
    return (share_of(folder) or [folder])[0].name


@lru_cache(2)
def own_pages(size: Size, name: str, paper: Paper, language: str, is_grey: bool) -> bytes:
    """As `gaze board build` prints a built-in board."""
    shipped = built_in(size)
    saved = Saved(shipped.board, shipped.packed, paper, language=language, is_grey=is_grey)
    if name == LESSON:
        return saved.lesson()
    with TemporaryDirectory(prefix="gaze-") as folder:
        saved.marked().write_pages(file := Path(folder, PAGES))
        return file.read_bytes()


@cache
def _own() -> list[ShelfEntry]:
    packs = {size: read_pack(BUILT_IN[size], scene=False) for size in _BUILT_IN}
    return [
        ShelfEntry(size, [ShelvedBoard(pack.name, pack.hash, BUILT_IN[size])], _BUILT_IN[size], size)
        for size, pack in packs.items()
    ]


def _made_in(studio: Path) -> Iterator[ShelfEntry]:
    for number, folder in board_folders(studio).items():
        if (folders := share_of(folder) or [folder])[0] == folder:
            with suppress(OSError, ValueError, LookupError, TypeError):  # The studio says what is damaged.
                about = phrase("Board {number} from the studio.", number=number)
                yield ShelfEntry(folder.name, list(map(_built, folders)), about, from_studio=True)


def _built(folder: Path) -> ShelvedBoard:
    summary = json.loads((folder / SUMMARY).read_bytes())
    return ShelvedBoard(str(summary["name"]), str(summary["pack"]), folder / PACK)


def _hosted_by(hub: HubService, listed: set[str]) -> Iterable[ShelfEntry]:
    return [
        ShelfEntry(pack, [ShelvedBoard(board.name, pack, file)], phrase("Hosted here before."))
        for pack, board in hub.admin.options().boards.items()
        if pack not in listed and (file := hub.data.packs.path(pack))
    ]
