"""A folder changes whole or not at all, whichever step fails, is interrupted or is killed."""

import errno
import os
import shutil
import signal
from itertools import count
from pathlib import Path

import pytest

from formats.errors import GazeError
from system.changes import WORK, all_or_nothing, recover

BEFORE = dict.fromkeys(["board.gaze", "board.pdf", "hub/gaze.toml", "K.stl"], "old") | {"notes.txt": "mine"}
WRITTEN = dict.fromkeys(["board.gaze", "board.pdf", "proof.png", "hub/gaze.toml", "unit/gaze.toml"], "new")
AFTER = WRITTEN | {"notes.txt": "mine"}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def out(tmp_path):
    return fill(tmp_path / "out", BEFORE)


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}


def in_sight(folder):
    return {name: text for name, text in contents(folder).items() if not name.startswith(WORK)}


def rebuild(out, then=None):
    with all_or_nothing(out, lambda: ["K.stl"]) as draft:
        fill(draft, WRITTEN)
        if then:
            raise then


def trip(patch, step, fault):
    """Call `fault` in the place of that step on the disk. The list says whether it came."""
    steps, tripped = count(1), []

    def guarded(call):
        def guard(*arguments, **options):
            if next(steps) == step:
                tripped.append(step)
                fault()
            return call(*arguments, **options)

        return guard

    patch.setattr(os, "fsync", lambda _: None)  # Nothing here loses power, and syncing is slow.
    for name in ("fsync", "replace", "unlink", "mkdir", "rmdir", "open"):
        patch.setattr(os, name, guarded(getattr(os, name)))
    return tripped


def is_killed(work, step):
    if (child := os.fork()) == 0:
        try:
            trip(pytest.MonkeyPatch(), step, lambda: signal.raise_signal(signal.SIGKILL))
            work()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.parametrize("fault", [OSError(errno.EIO, "Input/output error"), KeyboardInterrupt()], ids=repr)
def test_a_failure_or_ctrl_c_at_each_step_leaves_one_whole_build(tmp_path, monkeypatch, fault):
    def fail():
        raise fault

    outcomes = []
    for step in count(1):
        out, allowed = fill(tmp_path / str(step), BEFORE), [AFTER]
        with monkeypatch.context() as patch:
            tripped = trip(patch, step, fail)
            try:
                rebuild(out)
            except GazeError:
                allowed = [BEFORE]
            except KeyboardInterrupt:
                allowed = [BEFORE, AFTER]
        outcomes.append(in_sight(out))
        assert outcomes[-1] in allowed, step
        recover(out)
        assert contents(out) == outcomes[-1], step
        if not tripped:
            break
    print(f"{step} steps")
    assert BEFORE in outcomes
    assert AFTER in outcomes[:-1]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_kill_at_each_step_is_recovered_even_if_the_recovery_is_killed_too(out):
    outcomes = []
    for step in count(1):
        shutil.rmtree(out)
        fill(out, BEFORE)
        if not is_killed(lambda: rebuild(out), step):
            break
        assert not {"old", "new"} <= set(in_sight(out).values()), "pages lie beside another build's pack"
        is_killed(lambda: recover(out), 2 + step % 13)
        recover(out)
        outcomes.append(contents(out))
        assert outcomes[-1] in (BEFORE, AFTER), step
    assert BEFORE in outcomes
    assert AFTER in outcomes


def test_a_second_command_neither_writes_nor_recovers_while_the_first_runs(out):
    with all_or_nothing(out, lambda: ["K.stl"]) as draft:
        fill(draft, WRITTEN)
        recover(out)
        with pytest.raises(GazeError, match="Another command is writing"):
            rebuild(out)
    assert contents(out) == AFTER


def test_a_build_replaces_the_last_and_leaves_other_files(out):
    rebuild(out)
    assert contents(out) == AFTER


def test_ctrl_c_leaves_everything_as_it_was(out):
    for folder in (out, out / "new" / "board"):
        with pytest.raises(KeyboardInterrupt):
            rebuild(folder, then=KeyboardInterrupt)
    assert contents(out) == BEFORE
    assert not (out / "new").exists()


def test_a_full_disk_is_reported(out):
    with pytest.raises(GazeError, match="No space left"):
        rebuild(out, then=OSError(28, "No space left on device"))
    assert contents(out) == BEFORE


def test_a_pdf_that_a_viewer_holds_open_undoes_the_whole_build(out, monkeypatch):
    replace = Path.replace

    def as_on_windows(source, destination):
        if source == out / "board.pdf":
            raise PermissionError(13, "In use")
        return replace(source, destination)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(GazeError, match=r"board\.pdf\. Close it"):
        rebuild(out)
    assert contents(out) == BEFORE


def test_a_folder_is_never_replaced(out):
    (out / "proof.png").mkdir()
    with pytest.raises(GazeError, match=r"proof\.png is a folder"):
        rebuild(out)
    assert (out / "board.pdf").read_text("utf-8") == "old"
