"""What a double click runs: it starts `gaze app` with no terminal, opens its page or says why not, and ends.

Gaze is a process of its own, so that even a crash in a library is seen. This one must end, or macOS would
not run it at the next double click. It needs only the standard library until Gaze is up.
"""

import ctypes
import html
import secrets
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

from formats.errors import GazeError
from formats.languages import ENGLISH, closest, load_language, wishes_in
from formats.phrase import phrase
from formats.version import VERSION
from phones.host.folder import own_data_folder
from web.browser import open_in_browser

LOG, MAX_LOG_BYTES = "gaze.log", 1 << 20
_SHOWN_LETTERS, _BROWSER_WAIT_S = 4000, 120
_FAILED = phrase("Gaze could not start")
_NEXT = phrase("Put this right, and start Gaze again. If you ask for help, send these words.")
_PAGE = """<!doctype html><html lang="{code}"><meta charset="utf-8"><title>{failed}</title>
<body style="font: 1.1rem system-ui; max-width: 48rem; margin: 3rem auto; padding: 0 1rem"><h1>{failed}</h1>
<pre style="white-space: pre-wrap; overflow-wrap: anywhere">{cause}</pre><p>{next}</p><p>Gaze {version}</p>"""


def main(flags: list[str]) -> int:
    """The flags are those of `gaze app`."""
    wants_browser = "--no-browser" not in flags
    try:
        url = _start(flags, own_data_folder() / LOG)
    except GazeError as failure:
        print(failure, file=sys.stderr)
        if wants_browser:
            _show(str(failure))
        return 1
    if url and wants_browser:
        from web.door import Door

        _open(Door.of(url).with_ticket(url))
    elif url:
        print(f"Open: {url}")
    return 0


def _start(flags: list[str], log: Path) -> str | None:
    """The address of its page, with the key, which must stay out of the log. None after `--help`."""
    command = [sys.executable, "-m", "cli", "app", *flags, "--no-browser"]
    with GazeError.if_unable(f"write {log}"):
        log.parent.mkdir(0o700, parents=True, exist_ok=True)
        earlier = log.stat().st_size if log.exists() else 0
        if earlier > MAX_LOG_BYTES:
            earlier = log.write_bytes(b"")
        errors = log.open("ab")
    with errors, GazeError.if_unable(f"run {sys.executable}"):
        gaze = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, start_new_session=True
        )
    assert gaze.stdout
    for line in map(bytes.decode, gaze.stdout):
        if line.startswith("Open: "):
            return line.split()[1]
        print(line.rstrip())
    if status := gaze.wait():
        said = log.read_bytes()[earlier:].decode(errors="replace").strip()[-_SHOWN_LETTERS:]
        raise GazeError(said.removeprefix("gaze: ") or f"It ended at once, with status {status}.")
    return None


def _show(cause: str) -> None:
    """From a server, since a browser in a sandbox may not read a file, and the disk may be full."""
    path, seen = f"/{secrets.token_urlsafe()}", threading.Event()

    class Page(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path != path:
                return self.send_error(404)
            wishes = wishes_in(self.headers.get("Accept-Language", ""))
            say = load_language(closest(wishes) or ENGLISH)
            words = {"code": say.code, "failed": say(_FAILED), "next": say(_NEXT), "version": VERSION}
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(_PAGE.format(cause=html.escape(cause), **words).encode(errors="replace"))
            return seen.set()

        def log_message(self, format: str, *args: object) -> None:
            """On Windows there is no standard error to write to."""

    with ThreadingTCPServer(("127.0.0.1", 0), Page) as server:
        server.daemon_threads = True  # A browser opens spare connections, and leaves them idle.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        _open(f"http://127.0.0.1:{server.server_address[1]}{path}")
        seen.wait(_BROWSER_WAIT_S)
        server.shutdown()


def _open(url: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetDllDirectoryW(None)  # Or the browser would load the download's libraries.
    open_in_browser(url, needs_terminal=False)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
