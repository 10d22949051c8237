"""All that the studio keeps, in one folder: pictures/, a folder for each board built, and studio.json."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from formats.errors import GazeError
from formats.files import write_atomically
from formats.labels import label_in
from formats.languages import ENGLISH, Language, load_language, offered
from formats.pack import MAX_CAPTION_LENGTH, MAX_CREDIT_LENGTH, MAX_NAME_LENGTH
from formats.phrase import phrase
from formats.versioned import Format, WrongVersion
from studio.board.build import DEFAULT_SEED, build_board
from studio.board.folder import PACK, Built
from studio.board.progress import Progress
from studio.board.relabel import new_labels, relabel_board
from studio.board.selection import TARGETS
from studio.board.swap import swap_picture
from studio.page.built import BuiltBoard
from studio.page.causes import explained
from studio.page.gallery import Gallery
from studio.page.job import Job
from studio.printing import Paper, Size


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_LENGTH)] = "Gaze studio"
    size: Size = Size.QUICK
    paper: Paper = Paper.A4
    decoys: bool = True
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = DEFAULT_SEED


class _Entry(msgspec.Struct, frozen=True):
    """`advice` is what the last change said to print. `translated` is by language, then by English."""

    name: str
    warnings: list[str]
    advice: list[str] = []
    translated: dict[str, dict[str, str]] = {}

    @classmethod
    def of(cls, built: Built, advice: Sequence[str] = ()) -> "_Entry":
        def said(code: str, lines: Sequence[str]) -> list[str]:
            return list(map(load_language(code), lines))

        lines = [*built.warnings, *advice]
        translated = {
            code: dict(zip(said(ENGLISH, lines), said(code, lines), strict=True)) for code in offered()[1:]
        }
        return cls(built.name, said(ENGLISH, built.warnings), said(ENGLISH, advice), translated)


class _Kept(msgspec.Struct, frozen=True):
    """A board may be on card already, so a new one never replaces it."""

    format: int
    options: Options = Options()
    boards: dict[int, _Entry] = {}
    shown: int | None = None


FORMAT = Format(_Kept)


class Workspace:
    """For one thread at a time. While a job runs, nothing else may change."""

    def __init__(self, folder: Path, play_command: Sequence[str]) -> None:
        self._folder, self._play_command = folder, play_command
        self._file = folder / "studio.json"
        try:
            self._kept = (
                FORMAT.decode(self._file.read_bytes()) if self._file.exists() else _Kept(FORMAT.version)
            )
            self.gallery = Gallery(folder / "pictures")
        except OSError as error:
            raise GazeError(f"Cannot use {folder}: {error.strerror}. Choose another with --data.") from error
        except WrongVersion as error:
            raise GazeError(f"{self._file} {error}.") from None
        except ValueError:
            raise GazeError(f"{self._file} is damaged. Delete it: the pictures and boards stay.") from None
        self._job: Job | None = None
        self._opened: tuple[_Entry, BuiltBoard] | None = None
        self._table: tuple[str, subprocess.Popen[str], str] | None = None

    def close(self) -> None:
        if self._job:
            self._job.close()
        self._leave_table()
        self.gallery.close()

    def state(self, code: str = ENGLISH) -> dict[str, object]:
        language = load_language(code)
        job = (
            self._job if self._job and self._job.is_running else None
        )  # First, so that its board is not missed.
        kept, problems = self._kept, [self._job.failure] if self._job and self._job.failure else []
        state: dict[str, object] = {
            "folder": str(self._folder),
            "options": kept.options,
            "languages": offered(),
            "limits": {"name": MAX_NAME_LENGTH, "caption": MAX_CAPTION_LENGTH, "credit": MAX_CREDIT_LENGTH},
            "holds": TARGETS[kept.options.size],
            "job": job and {"words": language(job.words), "percent": job.percent},
            "boards": [(number, entry.name) for number, entry in kept.boards.items()],
        }
        for key, part in ("pictures", self.gallery.cards), ("board", self._board_state):
            try:
                state[key] = part(language)
            except GazeError as error:
                problems.append(explained(error))
        problems = [self.gallery.shortened(language(line)) for line in problems]
        return {"pictures": [], **state, "problems": problems}

    def board(self) -> BuiltBoard:
        kept = self._kept
        if kept.shown is None or kept.shown not in kept.boards:
            raise GazeError(phrase("No board has been built yet."))
        if self._opened is None or self._opened[0] is not kept.boards[kept.shown]:
            self._opened = kept.boards[kept.shown], BuiltBoard(self._board_folder(kept.shown))
        return self._opened[1]

    def require_idle(self) -> None:
        if self._job and self._job.is_running:
            raise GazeError(phrase("The board is being made. Wait for it, or cancel it."))
        self._job = None

    def set_options(self, options: Options) -> None:
        self._keep(options=options)

    def show(self, number: int) -> None:
        if number not in self._kept.boards:
            raise GazeError(f"There is no board {number}.")
        self._keep(shown=number)

    def build(self, language: str) -> None:
        options, number = self._kept.options, max(self._kept.boards, default=0) + 1
        while self._board_folder(number).exists():
            number += 1
        pictures = self.gallery.folder if self.gallery.files() else None

        def work(progress: Progress) -> None:
            asked = msgspec.structs.asdict(options)
            built = build_board(
                self._board_folder(number), pictures=pictures, language=language, progress=progress, **asked
            )
            self._keep(boards={**self._kept.boards, number: _Entry.of(built)}, shown=number)

        self._job = Job(work)

    def swap(self, target: str, picture: str) -> None:
        folder, path, number = self.board().folder, self.gallery.file(picture).path, self._kept.shown or 0

        def work(progress: Progress) -> None:
            swapped = swap_picture(folder, target, path, progress)
            entry = _Entry.of(swapped.built, swapped.advice)
            self._keep(boards={**self._kept.boards, number: entry})

        self._job = Job(work)

    def relabel(self) -> None:
        folder, number = self.board().folder, self._kept.shown or 0

        def work(progress: Progress) -> None:
            done = relabel_board(folder, self.gallery.folder, progress)
            self._keep(boards={**self._kept.boards, number: _Entry.of(done.built, done.advice)})

        self._job = Job(work)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def play(self) -> str:
        """The address of a virtual table that has this board on it."""
        board = self.board()
        if self._table is None or self._table[0] != board.pack.hash or self._table[1].poll() is not None:
            self._leave_table()
            command = [
                *self._play_command,
                "--board",
                str(board.folder / PACK),
                "--port",
                "0",
                "--no-browser",
            ]
            process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            assert process.stdout
            address = next((word for line in process.stdout for word in line.split() if "://" in word), "")
            self._table = board.pack.hash, process, address
        if not self._table[2]:
            raise GazeError(phrase("The virtual table did not start. The studio's terminal says why."))
        return self._table[2]

    def _board_state(self, language: Language) -> dict[str, object] | None:
        if (number := self._kept.shown) is None:
            return None
        board, entry = self.board(), self._kept.boards[number]
        translated = entry.translated.get(language.code, {})

        def said(lines: list[str]) -> list[str]:
            return [self.gallery.shortened(translated.get(line, line)) for line in lines]

        return {
            **board.summary,
            "number": number,
            "warnings": said(entry.warnings),
            "advice": said(entry.advice),
            "labels": {
                id_: label_in(language, one.name, one.labels) for id_, one in board.pack.targets.items()
            },
            "has_old_labels": bool(new_labels(board.pack, self.gallery.files())),
        }

    def _board_folder(self, number: int) -> Path:
        return self._folder / f"board-{number}"

    def _keep(self, **changes: object) -> None:
        kept = replace(self._kept, **changes)
        write_atomically(self._file, msgspec.json.encode(kept))
        self._kept = kept

    def _leave_table(self) -> None:
        if self._table:
            with self._table[1] as process:
                process.terminate()
            self._table = None
