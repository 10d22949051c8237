"""`worker.py SIZE [FONT]`: an SVG on the standard input becomes a PNG on the standard output.

It is a process of its own because resvg cannot be interrupted, and a small file can make it run for hours,
take all memory or crash. It imports nothing of Gaze, so that it starts in a few hundredths of a second.
"""

import os
import signal
import sys

LIMIT_S = 6
LIMIT_MB = 800
NOT_SVG = 3
_FALLBACK_FONT = "Bitstream Vera Sans"


def main(size: str, *fonts: str) -> int:
    import resvg_py

    signal.signal(signal.SIGINT, signal.SIG_DFL)

    if sys.platform == "linux":  # The others have no such limits, and rely on being watched.
        import resource

        for kind, most in (
            (resource.RLIMIT_AS, LIMIT_MB << 20),
            (resource.RLIMIT_CPU, 2 * LIMIT_S),
            (resource.RLIMIT_CORE, 0),
        ):
            allowed = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if allowed < 0 else min(most, allowed), allowed))
    with os.fdopen(os.dup(1), "wb") as out:
        os.dup2(2, 1)  # resvg logs to the standard output.
        try:
            png = resvg_py.svg_to_bytes(
                svg_string=sys.stdin.buffer.read().decode(),
                width=int(size),  # Given both, resvg fits the drawing inside and keeps its shape.
                height=int(size),
                dpi=96,  # For sizes in mm, as Inkscape writes them.
                log_information=True,
                skip_system_fonts=not fonts,  # Finding them is slow.
                # A font that this machine lacks falls back to the serif family, and else would vanish.
                font_files=list(fonts),
                font_family=_FALLBACK_FONT,
                serif_family=_FALLBACK_FONT,
            )
        except ValueError as error:
            print(error, file=sys.stderr)
            return NOT_SVG
        out.write(bytes(png))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
