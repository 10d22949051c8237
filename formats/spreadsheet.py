"""Keeping people's text from running in a spreadsheet."""

import re

# A spreadsheet runs a cell that begins so. Set to another language, it also starts cells after `;` or a tab.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@])""")


def as_text(cell: object) -> object:
    return _FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell
