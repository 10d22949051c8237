"""Opening a page for whoever has run a command."""

import os
import sys
import webbrowser


def open_in_browser(url: str, *, needs_terminal: bool = True) -> None:
    """Only at a desktop. Elsewhere, `webbrowser` would take the terminal for a text browser."""
    has_screen = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    if has_screen and (not needs_terminal or sys.stdout.isatty()):
        webbrowser.open(url)
