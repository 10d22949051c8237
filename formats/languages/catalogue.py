"""Reading and compiling a `.po` file, and what can be wrong in one."""

import gettext
import io
import logging
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

from babel import Locale, UnknownLocaleError, localedata
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import get_decimal_symbol

from formats.errors import GazeError
from formats.languages import DECIMAL_SIGN, FOLDER, OWN_NAME, catalogue_file, compiled_file, offered

log = logging.getLogger(__name__)

TEMPLATE = FOLDER / "gaze.pot"


def read_catalogue(file: Path) -> Catalog:
    try:
        with file.open(encoding="utf-8-sig") as lines:
            catalogue = read_po(lines, None if file == TEMPLATE else file.stem, abort_invalid=True)
        gettext.c2py(catalogue.plural_expr)
    except UnicodeDecodeError as error:
        raise GazeError(f"{file.name} is not UTF-8: save it again in that encoding.") from error
    except PoFileError as error:
        raise GazeError(f"{file.name}, line {error.lineno + 1}: this is not part of a catalogue.") from error
    except (UnknownLocaleError, ValueError) as error:
        raise GazeError(f"{file.name} cannot be used: {error}.") from error
    if file != TEMPLATE and catalogue.locale is None:
        raise GazeError(f"{file.name} is not named for a language, as fr.po and pt_BR.po are.")
    catalogue.charset = "utf-8"  # As it was read, whatever its header says.
    return catalogue


def compile_catalogue(code: str) -> bytes:
    """As a `.mo` file. A text with wrong braces is logged, and left in English."""
    catalogue = read_catalogue(file := catalogue_file(code))
    for message in list(catalogue):
        if fault := wrong_braces(message):
            log.error("%s: %s", file.name, fault)
            catalogue.delete(message.id, message.context)
    for said, text in {OWN_NAME: own_name(code), DECIMAL_SIGN: get_decimal_symbol(catalogue.locale)}.items():
        catalogue.add(said.text, text, context=said.context)
    write_mo(compiled := io.BytesIO(), catalogue)
    return compiled.getvalue()


def compile_into(folder: Path) -> list[Path]:
    """Every catalogue, for a build to put beside its `.po` file."""
    files = {code: folder / compiled_file(code).name for code in offered()[1:]}
    for code, file in files.items():
        file.write_bytes(compile_catalogue(code))
    return list(files.values())


def own_name(code: str) -> str:
    """As its speakers write it, at the head of a line."""
    if not localedata.exists(code.replace("-", "_")):
        return code
    name = Locale.parse(code, sep="-").get_display_name() or code
    return name[0].upper() + name[1:]


def forms(texts: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """A message's English or its translation, as one text for each plural form."""
    return (texts,) if isinstance(texts, str) else tuple(texts or ("",))


def wrong_braces(message: Message) -> str | None:
    """Every brace of the English must be there. A singular may say "one" in place of `{count}`."""
    if not message.id:
        return None
    english, translated = forms(message.id), forms(message.string)
    wanted = _braces(english[-1])
    for place, text in enumerate(translated):
        spare = {("count", "", None)} if place < len(translated) - 1 else set()
        found = _braces(text)
        if text and (found is None or wanted is None or not wanted - spare <= found <= wanted):
            return f"{text!r} must have the braces of {english[-1]!r}."
    return None


def faults(file: Path) -> Iterator[str]:
    """Each text that is missing, unfinished or wrong."""
    catalogue = read_catalogue(file)
    for wanted in read_catalogue(TEMPLATE):
        if not wanted.id:
            continue
        message = catalogue.get(wanted.id, wanted.context)
        if message is None or message.fuzzy or not all(forms(message.string)):
            yield f"{forms(wanted.id)[0]!r} is not translated."
        elif fault := wrong_braces(message):
            yield fault


def _braces(text: str) -> set[tuple[str | None, ...]] | None:
    try:
        return {field[1:] for field in Formatter().parse(text) if field[1] is not None}
    except ValueError:
        return None
