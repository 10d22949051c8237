"""Opening a page for whoever has run a command."""

import os
import sys
import webbrowser


def open_in_browser(url: str) -> None:
    """Only at a desktop. Elsewhere, `webbrowser` would take the terminal for a text browser."""
    has_screen = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    if has_screen and sys.stdout.isatty():
        webbrowser.open(url)
