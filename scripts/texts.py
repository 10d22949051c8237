"""Finding every text for players and operators in the source. `scripts/translate` runs this."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from device.words import Counted, read_texts
from formats.boards import BUILT_IN
from formats.languages import catalogue_file, offered
from formats.languages.catalogue import TEMPLATE, read_catalogue
from formats.pack import read_pack
from formats.phrase import PICTURE

ROOT = Path(__file__).parent.parent
PACKAGES = ("device", "formats", "hub", "images", "phones", "sim", "studio", "system", "web")
WORDS_FILES = {
    "device/words/en.toml": "On a unit's small display. `gaze screens --language` names what does not fit.",
    "phones/words.toml": "On a phone.",
    "sim/page/words.toml": "At the virtual table.",
}
_CALLS = {"phrase": (1,), "plural": (1, 2), "t": (1,), "tn": (1, 2)}
_READERS = {".py": "python", ".js": "javascript"}


def source_files() -> Iterator[Path]:
    for package in PACKAGES:
        yield from sorted(file for file in (ROOT / package).rglob("*") if file.suffix in _READERS)


def collect() -> Catalog:
    template = Catalog(project="Gaze", version="1", header_comment="# The texts of Gaze.", fuzzy=False)
    for name, note in WORDS_FILES.items():
        for key, text in read_texts(ROOT / name).items():
            english = (text.one, text.other) if isinstance(text, Counted) else text
            template.add(english, locations=[(name, 0)], auto_comments=[note], context=key)
    for pack in BUILT_IN.values():
        for target in read_pack(pack, scene=False).targets.values():
            template.add(target.name, auto_comments=["The name of a built-in picture."], context=PICTURE)
    for file in source_files():
        found = extract_from_file(
            _READERS[file.suffix], file, _CALLS, ["Translators:"], {"parse_template_string": True}, True
        )
        for _, english, notes, _ in found:
            template.add(english, locations=[(file.relative_to(ROOT).as_posix(), 0)], auto_comments=notes)
    return template


def save(catalogue: Catalog, file: Path) -> None:
    with file.open("wb") as out:
        write_po(out, catalogue, width=110, ignore_obsolete=True, include_lineno=False)


def main() -> None:
    template = collect()
    template.creation_date = read_catalogue(TEMPLATE).creation_date  # Or every run would be a change.
    save(template, TEMPLATE)
    for code in offered()[1:]:
        catalogue = read_catalogue(catalogue_file(code))
        catalogue.update(template)
        save(catalogue, catalogue_file(code))


if __name__ == "__main__":
    main()
