"""What the studio would build from its pictures, for the page to say before it does."""

from collections.abc import Sequence

from msgspec import Struct

from formats.errors import GazeError
from formats.languages import Language
from formats.phrase import phrase
from studio.board.sharing import boards_for, share
from studio.intake.folders import ImageFile
from studio.page.causes import explained
from studio.page.stored import BuildOptions


class Forecast(Struct):
    """`places` has each picture's board, by id, and `added` counts Gaze's own pictures on them all."""

    boards: int
    places: dict[str, int] = {}
    added: int = 0
    warnings: list[str] = []
    refusal: str | None = None


def forecast(files: Sequence[ImageFile], options: BuildOptions, language: Language) -> Forecast:
    try:
        lots = share(files, options.brief(language.code))
    except GazeError as error:
        return Forecast(boards_for(files, options.size), refusal=language(explained(error)))
    numbered = list(enumerate(lots, start=1))
    warnings = [
        phrase("Board {number}: {warning}", number=number, warning=line) if len(lots) > 1 else line
        for number, lot in numbered
        for line in lot.warnings
    ]
    places = {file.id: number for number, lot in numbered for file in lot.files}
    return Forecast(len(lots), places, sum(lot.added for lot in lots), list(map(language, warnings)))
