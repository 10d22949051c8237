"""SVG drawings. resvg draws them, once what it would get wrong is restated in the terms that it knows."""

import contextlib
import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import psutil
from PIL import Image

from formats.errors import GazeError
from formats.phrase import Text, joined, phrase
from studio.intake.files import read_bytes, text_of
from studio.intake.images import MAX_SVG_MB
from studio.intake.svg import flow, links, styles, worker
from studio.intake.svg.tree import SVG, Drawing, named

MAX_DEPTH = 200  # resvg recurses, and runs out of stack at about twice this.
MAX_ELEMENTS = 100_000
_NOT_DRAWN = {
    "foreignObject": phrase("it holds HTML, which is not drawn"),
    "textArea": phrase("it holds a text area, which is not drawn"),
    "meshgradient": phrase("it holds a mesh gradient, which is not drawn"),
    "hatch": phrase("it holds a hatch fill, which is not drawn"),
}
# resvg also complains of shapes of no size and the like, which no viewer draws.
_COMPLAINT = re.compile(
    r"\): ((?:Failed to parse|No fonts with|Error during path|Failed to decode).*?)\.?$", re.M
)
_HARMLESS = re.compile(
    r"value: '(none|normal|auto|initial|unset|null|undefined|url\(#.*|)'|color-interp|-rendering"
)
_NO_MEMORY = re.compile(r"memory allocation of \d+ bytes failed|MemoryError")  # From Rust, and from Python.

ElementTree.register_namespace("", SVG)


def draw_svg(path: Path, long_side_px: int) -> tuple[Image.Image, list[Text]]:
    """The drawing as RGBA, and a warning if some of it could not be drawn."""
    drawing = Drawing(path)
    try:
        source = _restated(drawing, text_of(path, read_bytes(path, MAX_SVG_MB), phrase("an SVG drawing")))
    except RecursionError:
        raise drawing.too_complex(phrase("its styles are nested too deeply")) from None
    image = _render(drawing, source, long_side_px)
    faults = joined("; ", list(dict.fromkeys(drawing.faults))[:4])
    warning = phrase("{file} may not look as it should: {faults}.", file=path, faults=faults)
    return image, [warning] if faults else []


def _restated(drawing: Drawing, text: str, nesting: int = 0) -> bytes:
    root = _parse(drawing, text)
    fallbacks = {child for switch in named(root, "switch") if len(switch) > 1 for child in switch}
    for tag, fault in _NOT_DRAWN.items():
        if any(element not in fallbacks for element in named(root, tag)):
            drawing.faults.append(fault)
    styles.apply(drawing, root)
    flow.lay_out(drawing, root)
    links.embed(drawing, root, None if nesting else lambda inner: _restated(drawing, inner, 1))
    source: bytes = ElementTree.tostring(root)
    return source


def _parse(drawing: Drawing, text: str) -> ElementTree.Element:
    """With tags as resvg expects them, even if the file names no namespace."""
    depth = count = 0
    try:
        for event, element in ElementTree.iterparse(io.StringIO(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            count += event == "end"
            if depth > MAX_DEPTH:
                raise drawing.too_complex(
                    phrase("its groups are nested more than {most} deep", most=MAX_DEPTH)
                )
            if count > MAX_ELEMENTS:
                raise drawing.too_complex(
                    phrase("it has more than {thousands},000 parts", thousands=MAX_ELEMENTS // 1000)
                )
            if not element.tag.startswith("{"):
                element.tag = f"{{{SVG}}}{element.tag}"
    except ElementTree.ParseError as error:
        raise _damaged(drawing, error) from None
    root: ElementTree.Element = element
    return root


def _render(drawing: Drawing, source: bytes, long_side_px: int) -> Image.Image:
    has_text = b"<text" in source or b"image/svg" in source
    command = [
        sys.executable,
        "-P",
        worker.__file__,
        str(long_side_px),
        *([flow.FONT_FILE] if has_text else []),
    ]
    done = _run(drawing, command, source)
    said = done.stderr.decode(errors="replace")
    if done.returncode == worker.NOT_SVG:
        raise _damaged(drawing, said.splitlines()[-1])
    if done.returncode and _NO_MEMORY.search(said):
        raise _too_hungry(drawing)
    if done.returncode:
        cause = said.strip().rpartition("\n")[2][:200] or done.returncode
        failed = phrase("The program that draws SVG files failed on {file} ({cause}). Export it as a PNG.")
        raise GazeError(failed.given(file=drawing.path, cause=cause))
    complaints = [line[:100] for line in _COMPLAINT.findall(said) if not _HARMLESS.search(line)]
    drawing.faults.extend(line[0].lower() + line[1:] for line in complaints)
    return Image.open(io.BytesIO(done.stdout)).convert("RGBA")


def _run(drawing: Drawing, command: list[str], source: bytes) -> subprocess.CompletedProcess[bytes]:
    with tempfile.TemporaryFile() as file:  # Python feeds a pipe a few kilobytes at a time.
        file.write(source)
        file.seek(0)
        with subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                while True:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        out, said = process.communicate(timeout=0.2)
                        return subprocess.CompletedProcess(command, process.returncode, out, said)
                    with contextlib.suppress(psutil.Error):  # It has just ended.
                        _check_limits(drawing, _family(process.pid))
            finally:
                if process.poll() is None:
                    for member in reversed(_family(process.pid)):
                        with contextlib.suppress(psutil.Error):
                            member.kill()


def _family(pid: int) -> list[psutil.Process]:
    """In a virtual environment on Windows, the process that we start only launches the one that works."""
    with contextlib.suppress(psutil.Error):
        first = psutil.Process(pid)
        return [first, *first.children(recursive=True)]
    return []


def _check_limits(drawing: Drawing, workers: list[psutil.Process]) -> None:
    drawing.check_time(sum(sum(one.cpu_times()[:2]) for one in workers))
    if sum(one.memory_info().rss for one in workers) > worker.LIMIT_MB << 20:
        raise _too_hungry(drawing)


def _too_hungry(drawing: Drawing) -> GazeError:
    return drawing.too_complex(phrase("it could not be drawn in {size} MB of memory", size=worker.LIMIT_MB))


def _damaged(drawing: Drawing, cause: object) -> GazeError:
    return GazeError(
        phrase("{file} is damaged, or is not an SVG drawing ({cause}).", file=drawing.path, cause=cause)
    )
