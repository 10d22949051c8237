"""Finding a place for a new picture on a board that is full."""

from studio.board.place.placement import Subject, apart
from studio.board.place.refit import refit
from studio.board.saved import built_in
from studio.intake.choices import picture_file
from studio.intake.pictures import read_picture
from studio.printing import Size
from tests.support.boards import draw_pictures


def test_a_photo_that_does_not_fit_from_the_old_viewpoint_is_placed_from_beside_it(tmp_path):
    board, path = built_in(Size.QUICK).board, draw_pictures(tmp_path, 1) / "photo 0.png"
    old, photo = board.placements["umbrella"], Subject(read_picture(picture_file(path)))
    kept = [placed for placed in board.placements.values() if placed is not old]
    new = next(refit(board.scene, kept, old, photo))
    assert 1 < old.pose.angle_to(new.pose.eye_mm) < 15
    assert all(apart(new.pose, other.pose) for other in kept)
