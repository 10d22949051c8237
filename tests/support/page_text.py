"""The words of a page in Chromium, in any language."""

from pathlib import Path

TEXT_FAULTS = Path(__file__).with_suffix(".js").read_text().removesuffix(";\n")


def text_faults(page, theirs=""):
    """Each text that is cut, broken or overlaps. Users' own, which match `theirs`, may be shortened."""
    return page.evaluate(TEXT_FAULTS, theirs)
