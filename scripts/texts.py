"""Finding every text for players and operators in the source. `scripts/translate` runs this."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract
from babel.messages.pofile import write_po

from formats.boards import BUILT_IN
from formats.languages import catalogue_file, offered
from formats.languages.catalogue import TEMPLATE, read_catalogue
from formats.pack import read_pack
from formats.phrase import DISPLAY, KEY, PICTURE

ROOT = Path(__file__).parent.parent
PACKAGES = ("device", "formats", "home", "hub", "images", "phones", "sim", "studio", "system", "web")
# By the context that they give: the calls, and which of their arguments are texts.
_CALLS = {
    None: {"phrase": (1,), "plural": (1, 2), "in_context": ((1, "c"), 2), "t": (1,), "tn": (1, 2)},
    DISPLAY: {"short": (1,)},
    KEY: {"on_key": (1,)},
}
_NOTES = {
    DISPLAY: "On a unit's small display. `gaze screens --language` names what does not fit.",
    KEY: "On the tab beside a unit's key: one short word.",
    PICTURE: "The name of a built-in picture.",
}
_READERS = {".py": "python", ".js": "javascript"}
_OPTIONS = {"parse_template_string": True}


def source_files() -> Iterator[Path]:
    for package in PACKAGES:
        yield from sorted(file for file in (ROOT / package).rglob("*") if file.suffix in _READERS)


def texts_in(file: Path) -> Iterator[Message]:
    source, place = file.read_bytes(), (file.relative_to(ROOT).as_posix(), 0)
    for context, calls in _CALLS.items():
        if any(f"{call}(".encode() in source for call in calls):
            found = extract(_READERS[file.suffix], BytesIO(source), calls, ["Translators:"], _OPTIONS, True)
            for _, english, notes, named in found:
                yield Message(english, locations=[place], auto_comments=notes, context=named or context)


def collect() -> Catalog:
    template = Catalog(project="Gaze", version="1", header_comment="# The texts of Gaze.", fuzzy=False)
    for pack in BUILT_IN.values():
        for target in read_pack(pack, scene=False).targets.values():
            template.add(target.name, context=PICTURE)
    for file in source_files():
        for message in texts_in(file):
            template[message.id] = message
    for message in template:
        if message.context in _NOTES:
            message.auto_comments.insert(0, _NOTES[message.context])
    return template


def save(catalogue: Catalog, file: Path) -> None:
    with file.open("wb") as out:
        write_po(out, catalogue, width=110, ignore_obsolete=True, include_lineno=False)


def update_catalogues() -> None:
    for code in offered()[1:]:
        catalogue = read_catalogue(catalogue_file(code))
        catalogue.update(read_catalogue(TEMPLATE))  # Afresh: `update` keeps its messages, and fills them in.
        save(catalogue, catalogue_file(code))


def main() -> None:
    template = collect()
    template.creation_date = read_catalogue(TEMPLATE).creation_date  # Or every run would be a change.
    save(template, TEMPLATE)
    update_catalogues()


if __name__ == "__main__":
    main()
