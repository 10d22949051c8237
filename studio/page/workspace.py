"""All that the studio keeps, in one folder: pictures/, a folder for each board built, and studio.json."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from formats.errors import GazeError
from formats.files import write_atomically
from formats.labels import label_in
from formats.languages import ENGLISH, Language, load_language, offered
from formats.pack import MAX_CAPTION_LENGTH, MAX_CREDIT_LENGTH, MAX_NAME_LENGTH
from formats.phrase import Text, phrase
from studio.board.build import build_shared
from studio.board.folder import (
    LESSON,
    PACK,
    board_folder,
    board_folders,
    board_name,
    change_notes,
    mark_printed,
)
from studio.board.notes import read_notes
from studio.board.progress import BuildProgress
from studio.board.relabel import relabel_board
from studio.board.sharing import boards_for
from studio.board.swap import swap_picture
from studio.intake.choices import Described
from studio.intake.folders import ImageFile
from studio.intake.mends import MAX_POINTS, MAX_STROKES, SMALLEST_CROP
from studio.page.album import Album
from studio.page.built import BuiltBoard
from studio.page.causes import explained
from studio.page.forecast import forecast
from studio.page.gallery import Gallery
from studio.page.job import Job
from studio.page.stored import Exhibit, read_stored
from studio.page.virtual import VirtualTable
from system.changes import recover
from system.lock import sole_use

_LIMITS = {
    "name": MAX_NAME_LENGTH,
    "caption": MAX_CAPTION_LENGTH,
    "credit": MAX_CREDIT_LENGTH,
    "strokes": MAX_STROKES,
    "points": MAX_POINTS,
    "crop": SMALLEST_CROP,
}


class Workspace:
    """For one thread at a time. While a job runs, nothing else may change."""

    def __init__(self, folder: Path, play_command: Sequence[str]) -> None:
        self._folder, self.virtual = folder, VirtualTable(play_command)
        self._file = folder / "studio.json"
        self._job: Job | None = None
        self._job_files: list[ImageFile] = []
        self._opened: BuiltBoard | None = None
        in_use = f"Another studio is using {folder}. Use its page, or choose another folder with --data."
        try:
            with ExitStack() as held:
                folder.mkdir(parents=True, exist_ok=True)
                held.enter_context(sole_use(folder, in_use))
                self._stored = read_stored(self._file)
                self.album = Album(folder / "pictures", folder / "removed", self._stored.digests)
                self._settle_boards()
                self._held = held.pop_all()
        except OSError as error:
            raise GazeError(f"Cannot use {folder}: {error.strerror}. Choose another with --data.") from error
        self._gallery = Gallery(self.album.folder)

    def close(self) -> None:
        with self._held:
            if self._job:
                self._job.close()
            self.virtual.close()
            self._gallery.close()

    def state(self, code: str = ENGLISH) -> dict[str, object]:
        """Whatever part of the folder cannot be read is a problem, and the rest is shown."""
        language, job = load_language(code), self._running_job()  # First, so that its board is not missed.
        files, remarks, problems, board = list[ImageFile](), list[Text](), list[Text](), None
        if not job:
            self.follow_pictures()
        with _noted(problems.append):
            files = self.album.undescribed()
            described = self.album.described()
            files, remarks = described.files, _remarks(described)
        if self._job and self._job.failure and files == self._job_files:  # Else it is mended, perhaps.
            problems.insert(0, self._job.failure)
        cards = self._gallery.cards(files, language)
        boards = self._boards()
        with _noted(problems.append):
            board = self._board_state(files, language) if boards else None
        return {
            "folder": str(self._folder),
            "options": self._stored.options,
            "languages": offered(),
            "limits": _LIMITS,
            "forecast": forecast(files, self._stored.options, language),
            "job": job and {"words": language(job.words), "percent": job.percent},
            "pictures": cards,
            "removed": [(number, path.name) for number, path in self.album.removed().items()],
            "boards": [(number, board_name(folder)) for number, folder in boards.items()],
            "board": board,
            "remarks": [self._said(line, language) for line in remarks],
            "problems": [self._said(line, language) for line in problems],
        }

    def preview(self, id_: str) -> bytes | None:
        files = self.album.undescribed()
        with suppress(GazeError):  # The state says what is wrong with the table.
            files = self.album.described().files
        return next((self._gallery.png(file) for file in files if file.id == id_), None)

    def follow_pictures(self) -> None:
        with suppress(GazeError, OSError):  # It is tried again with every state.
            self.album.follow()
            if self.album.digests != self._stored.digests:
                self._store(digests=self.album.digests)

    def board(self) -> BuiltBoard:
        folder = board_folder(self._folder, self._shown())
        if self._opened is None or not self._opened.is_in(folder):
            self._opened = BuiltBoard(folder)
        return self._opened

    def require_idle(self) -> None:
        if self._running_job():
            raise GazeError(phrase("The board is being made. Wait for it, or cancel it."))
        self._job = None

    def set_options(self, changes: dict[str, object]) -> None:
        self._store(options=self._stored.options.changed(changes))

    def show(self, number: int) -> None:
        if number not in self._boards():
            raise GazeError(f"There is no board {number}.")
        self._store(shown=number)

    def build(self, language: str) -> None:
        """A board may be on card already, so new ones never replace it. Each try has layouts of its own."""
        last = max([0, *board_folders(self._folder), *self._stored.listed])
        files = self.album.described().files
        brief = self._stored.options.brief(language)
        next_seed = (brief.seed + boards_for(files, brief.size)) % 2**32

        def work(progress: BuildProgress) -> None:
            try:
                build_shared(self._folder, brief, self.album.folder if files else None, progress, after=last)
            except GazeError:
                self._store(options=replace(self._stored.options, seed=next_seed))
                raise
            self._store(shown=last + 1, options=replace(self._stored.options, seed=next_seed))

        self._start(work)

    def swap(self, target: str, picture: str) -> None:
        self._start(partial(swap_picture, self.board().folder, target, self.album.file(picture)))

    def relabel(self) -> None:
        self._start(partial(relabel_board, self.board().folder, self.album.folder, allow_strays=True))

    def dismiss(self, line: str, code: str) -> None:
        """Forget the last job's failure, if that is the line which the user has closed."""
        if self._job and self._job.failure and line == self._said(self._job.failure, load_language(code)):
            self._job = None

    def exhibit(self) -> Exhibit:
        if not (exhibit := self._stored.options.exhibit):
            raise GazeError(phrase("First give the board’s width and the table’s height."))
        return exhibit

    def mark_printed(self, pack_hash: str) -> None:
        mark_printed(self.board().folder, pack_hash)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def play(self) -> str:
        """The address of a virtual table that has this board on it."""
        board = self.board()
        return self.virtual.address(board.folder / PACK, board.pack.hash)

    def _board_state(self, files: list[ImageFile], language: Language) -> dict[str, object]:
        board, exhibit = self.board(), self._stored.options.exhibit
        share, notes = board.share, read_notes(board.folder, board.pack)
        pairing = board.pairing(notes.sources, files, self._gallery.image) if self._gallery.is_ready else None
        return {
            **board.summary,
            "number": self._shown(),
            "warnings": [
                *notes.warnings_in(language),
                *map(language, pairing.namesake_warnings() if pairing else ()),
            ],
            "advice": notes.advice_in(language),
            "labels": {
                id_: label_in(language, one.name, one.labels) for id_, one in board.pack.targets.items()
            },
            "sources": {id_: file.id for id_, file in pairing.files.items()} if pairing else {},
            "has_lesson": (board.folder / LESSON).is_file(),
            "share": [number for number, folder in self._boards().items() if folder in share],
            "out_of_reach": board.out_of_reach(exhibit) if exhibit else [],
            "has_old_labels": bool(pairing and pairing.changed()),
        }

    def _start(self, work: Callable[[BuildProgress], object]) -> None:
        self._job_files, self._job = self.album.described().files, Job(work)

    def _said(self, line: Text, language: Language) -> str:
        return self._gallery.shortened(language(line))

    def _running_job(self) -> Job | None:
        return self._job if self._job and self._job.is_running else None

    def _boards(self) -> dict[int, Path]:
        return {n: folder for n, folder in board_folders(self._folder).items() if (folder / PACK).is_file()}

    def _shown(self) -> int:
        if not (boards := self._boards()):
            raise GazeError(phrase("No board has been built yet."))
        return next((number for number in boards if number == self._stored.shown), max(boards))

    def _settle_boards(self) -> None:
        """Finish what a kill cut short, and hand each board the notes that studio.json had for it."""
        recover(self._folder)
        for number, folder in board_folders(self._folder).items():
            with suppress(GazeError):  # Showing that board says what is wrong with it.
                recover(folder)
                if listed := self._stored.listed.get(number):
                    change_notes(folder, partial(listed.added_to, pictures=self.album.folder))
                    self._store(listed={n: one for n, one in self._stored.listed.items() if n != number})

    def _store(self, **changes: object) -> None:
        stored = replace(self._stored, **changes)
        write_atomically(self._file, msgspec.json.encode(stored))
        self._stored = stored


def own_studio_folder() -> Path:
    return Path.home() / "gaze-studio"


def _remarks(described: Described) -> list[Text]:
    strays = (
        phrase(
            "{place}: no picture here goes with the row for {name!r}. "
            "Bring the picture back, or delete the row.",
            place=row.where,
            name=row["picture"],
        )
        for row, _ in described.strays
    )
    return [*strays, *described.unread_warnings()]


@contextmanager
def _noted(note: Callable[[Text], None]) -> Iterator[None]:
    try:
        yield
    except GazeError as error:
        note(explained(error))
