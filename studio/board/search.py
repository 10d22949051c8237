"""From pictures and a seed to a proved board."""

import itertools
from collections import Counter
from collections.abc import Sequence

from numpy.random import RandomState

from formats.errors import GazeError
from formats.game import Difficulty
from formats.phrase import phrase
from studio.board.board import PaintedBoard
from studio.board.brief import Brief
from studio.board.paint.painting import decorate
from studio.board.place.layout import lay_out
from studio.board.place.placement import NoRoom, Planner, Subject
from studio.board.progress import BuildProgress, BuildStage
from studio.board.prove.proof import Proof, elsewhere, nearby
from studio.intake import Picture
from studio.printing import Size, plan_pages
from studio.scene.structure import Structure

_LAYOUTS = 5
_MAX_MOVES = 4  # A picture that fails in so many places is itself at fault.


class NoLayout(GazeError):
    """Another seed may do better."""


def design(
    pictures: Sequence[Picture], quota: Counter[Difficulty], brief: Brief, progress: BuildProgress
) -> tuple[PaintedBoard, Proof]:
    subjects = [Subject(picture) for picture in pictures]
    misfits: Counter[str] = Counter()
    for attempt in range(_LAYOUTS):
        # NumPy keeps RandomState's numbers the same from release to release, which it does not for Generator.
        random = RandomState([brief.seed, attempt])
        structure = printable_layout(random, brief.size)
        planner = Planner(structure, subjects, quota, random, brief.highest_eye_mm)
        try:
            return _place_and_prove(planner, brief, progress)
        except NoRoom as error:
            misfits.update(error.unplaced)
    worst = max(pictures, key=lambda picture: misfits[picture.id])
    raise NoLayout(
        phrase(
            "The pictures found no room on {layouts} layouts of the board, {file} least of all. "
            "Replace it, ask for fewer hard pictures, or try other layouts.",
            layouts=_LAYOUTS,
            file=worst.path,
        )
    )


def printable_layout(random: RandomState, size: Size) -> Structure:
    """The first layout whose nets fit the pages, each try a little smaller than the last."""
    layouts = (lay_out(random, size, scale=0.98**shrinks) for shrinks in itertools.count())
    return next(layout for layout in layouts if plan_pages(layout.solids, layout.side_mm).fits)


def _place_and_prove(planner: Planner, brief: Brief, progress: BuildProgress) -> tuple[PaintedBoard, Proof]:
    """Move whatever fails, until every target has passed on one and the same board."""
    moves: Counter[str] = Counter()
    while True:
        placements = planner.fill(lambda placed: progress(BuildStage.PLACING, placed / len(planner.subjects)))
        slides = [placed.slide for placed in placements]
        decor = decorate(planner.structure, slides, brief.seed, brief.decoys, brief.look)
        board = PaintedBoard(planner.structure, placements, planner.subjects, brief.seed, decor)
        proof = Proof(board)
        faults = _faults(proof, [*moves], [t for t in board.placements if t not in moves], progress)
        if not faults:
            return board, proof
        for target, fault in faults.items():
            if moves[target] == _MAX_MOVES:
                raise GazeError(
                    phrase(
                        "{file} failed in {places} places; in the last, the matcher {fault}. "
                        "Replace it with a bolder, more detailed picture.",
                        file=board.placements[target].subject.picture.path,
                        places=_MAX_MOVES + 1,
                        fault=fault,
                    )
                )
            moves[target] += 1
            planner.remove(target)


def _faults(proof: Proof, moved: list[str], unmoved: list[str], progress: BuildProgress) -> dict[str, str]:
    """Those of the first batch that has any. A move repaints the board, so the likeliest to fail go first."""
    done = itertools.count()
    faults = {}
    for targets, trials in ((moved, nearby), (unmoved, nearby), (moved + unmoved, elsewhere)):
        for target in targets:
            progress(BuildStage.PROVING, next(done) / (2 * len(moved + unmoved)))
            if fault := proof.fault(target, trials):
                faults[target] = fault
        if faults:
            break
    return faults
