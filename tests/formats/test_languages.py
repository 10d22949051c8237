"""The catalogues that ship are whole, and a translator's own is used as it was saved."""

import copy
import pickle
import re
import subprocess
import sys
import zipfile

import pytest

from formats.errors import GazeError
from formats.labels import label_in
from formats.languages import catalogue_file, closest, load_language, offered, unknown
from formats.languages.catalogue import (
    TEMPLATE,
    compile_into,
    faults,
    forms,
    own_name,
    read_catalogue,
    wrong_braces,
)
from formats.pack import Label
from formats.phrase import joined, phrase, plural
from formats.typeface import undrawable
from scripts.texts import ROOT, collect, source_files, update_catalogues
from web.http import Refusal

TRANSLATED = offered()[1:]
CLOSED = "That room has already closed."
POLISH = """
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);\\n"

msgid "{count} target"
msgid_plural "{count} targets"
msgstr[0] "jeden cel"
msgstr[1] "{count} cele"
msgstr[2] "{count} celów"
"""


def targets(count):
    return plural("{count} target", "{count} targets", count)


def test_four_languages_are_on_offer():
    names = [load_language(code).own_name for code in offered()]
    assert names == [*map(own_name, offered())]
    assert {"English", "Français", "Español", "Deutsch"} <= set(names)


def test_a_wheel_speaks_every_language_without_babel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path, [name for name in wheel.namelist() if name.startswith("formats/")])
    program = f"""
from formats.languages import load_language, offered, phrase
for language in map(load_language, offered()):
    print(ascii((language.own_name, language(phrase({CLOSED!r})), language.format("{{}}", 1.5))))
"""
    without_libraries = [sys.executable, "-S", "-E", "-c", program]
    said = subprocess.check_output(without_libraries, cwd=tmp_path, text=True).splitlines()
    spoken = map(load_language, offered())
    assert said == [ascii((one.own_name, one(phrase(CLOSED)), one.format("{}", 1.5))) for one in spoken]


def test_a_file_that_is_saved_after_it_was_compiled_is_used_as_saved(translate):
    compile_into(translate('msgid "Print"\nmsgstr "Imprimez"').parent)
    assert load_language("fr")(phrase("Print")) == "Imprimez"
    translate('msgid "Print"\nmsgstr "Imprimer"')
    assert load_language("fr")(phrase("Print")) == "Imprimer"


def test_updating_the_catalogues_puts_no_language_into_another(translate):
    german = translate('msgid "Print"\nmsgstr "Drucken"', "de.po")
    french = translate("")
    update_catalogues()
    assert [read_catalogue(file)["Print"].string for file in (german, french)] == ["Drucken", ""]


def test_the_template_has_every_text_of_the_source():
    """If not, run scripts/translate."""

    def texts(catalogue):
        return {(one.context, forms(one.id), *sorted(file for file, _ in one.locations)) for one in catalogue}

    assert texts(collect()) == texts(read_catalogue(TEMPLATE))


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_text_is_translated_with_the_right_braces_and_known_glyphs(code):
    assert list(faults(catalogue_file(code))) == []
    catalogue = read_catalogue(catalogue_file(code))
    assert undrawable("".join(text for one in catalogue for text in forms(one.string))) == ""


def test_no_script_of_a_page_shows_words_that_are_not_collected():
    """A literal that begins as a sentence does must be the argument of `t` or `tn`."""
    literal = r'"(?:[^"\\\n]|\\.)*"'
    dealt_with = rf"(?m)(?:^|\s)//.*|/\*[\s\S]*?\*/|\bt\(\s*{literal}|\btn\(\s*{literal},\s*{literal}"
    not_words = (
        r"Gaze$|[A-Z][a-z]+(-[A-Z]\w+)+$|\w+Error$|(Arrow|Key|Digit|Shift|Enter|Space|Home|Escape)\w*$"
    )
    strays = [
        f"{file.name}: {text}"
        for file in source_files()
        if file.suffix == ".js"
        for text in re.findall(
            r'["`]([A-Z][a-z][^"`\n]*)["`]', re.sub(dealt_with, "", file.read_text("utf-8"))
        )
        if not re.match(not_words, text)
    ]
    assert strays == []


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("", f"{CLOSED!r} is not translated"),
        (f'#, fuzzy\nmsgid "{CLOSED}"\nmsgstr "Fermé."', f"{CLOSED!r} is not translated"),
        ('msgid "Room {number}"\nmsgstr "Salon {numero}"', "must have the braces of 'Room {number}'"),
        ('msgid "Room {number}"\nmsgstr "Salon"', "must have the braces of 'Room {number}'"),
        ('msgid "Room {number}"\nmsgstr "Salon {number"', "must have the braces of 'Room {number}'"),
        ('msgid "Room {number}"\nmsgstr "Salon {number.real}"', "must have the braces of 'Room {number}'"),
    ],
)
def test_a_missing_text_or_a_wrong_brace_is_named_and_english_stands_in(translate, entry, fault):
    assert any(fault in one for one in faults(translate(entry)))
    french = load_language("fr")
    assert (french(phrase(CLOSED)), french(phrase("Room {number}", number=2))) == (CLOSED, "Room 2")


@pytest.mark.parametrize(
    ("entry", "name", "encoding", "cause"),
    [
        ('msgid "a"\nmsgstr "é"', "fr.po", "cp1252", "fr.po is not UTF-8"),
        ('msgid "a"\nmsgstr "b"\nnonsense', "fr.po", "utf-8", "fr.po, line 3"),
        (POLISH.replace("? 1 : 2", "? 1"), "pl.po", "utf-8", "pl.po cannot be used"),
        ('msgid "a"\nmsgstr "b"', "xx.po", "utf-8", "xx.po"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_stops_no_game(translate, entry, name, encoding, cause):
    with pytest.raises(GazeError, match=cause):
        list(faults(translate(entry, name, encoding)))
    assert load_language(name[:2]).code == "en"
    assert own_name(name[:2])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_new_file_is_a_new_language_with_its_own_plurals(translate, encoding, ending):
    translate(POLISH.replace("\n", ending), "pl.po", encoding)
    assert offered() == ("en", "pl")
    polish = load_language("pl-PL")
    assert [polish(targets(n)) for n in (1, 2, 5, 22)] == ["jeden cel", "2 cele", "5 celów", "22 cele"]


def test_a_singular_may_leave_out_its_number_but_nothing_else(translate):
    entry = (
        'msgid "{kind}: {count} point"\nmsgid_plural "{kind}: {count} points"\nmsgstr[0] "%s"\nmsgstr[1] ""'
    )
    for singular, is_wrong in (("{kind} : un point", False), ("{count} point", True)):
        (_, message) = read_catalogue(translate(entry % singular))
        assert bool(wrong_braces(message)) is is_wrong


def test_a_phrase_can_be_copied_with_any_error_inside_it():
    said = phrase("The hub could not add a unit. {cause}", cause=Refusal(400, phrase(CLOSED)))
    assert load_language("de")(copy.deepcopy(said)).endswith("schon geschlossen.")


def test_a_region_falls_back_on_its_language(translate):
    translate('msgid "Print"\nmsgstr "Imprimer"\n\nmsgid "Phones"\nmsgstr "Mobiles"')
    translate('msgid "Phones"\nmsgstr "Cellulaires"', "fr_CA.po")
    assert [load_language("fr-CA")(phrase(text)) for text in ("Print", "Phones")] == [
        "Imprimer",
        "Cellulaires",
    ]
    assert closest(["fr-BE"]) == "fr"


def test_french_counts_nought_as_singular_and_german_does_not():
    assert [load_language(code)(targets(0)) for code in ("fr", "de", "en")] == [
        "0 cible",
        "0 Ziele",
        "0 targets",
    ]


def test_a_phrase_is_english_until_it_is_translated_and_users_text_stays_text():
    error = GazeError(phrase("The hub could not add a unit. {cause}", cause=GazeError(phrase(CLOSED))))
    assert str(error) == f"The hub could not add a unit. {CLOSED}"
    said = pickle.loads(pickle.dumps(joined(" / ", [error.said, "Print {0}", 1.5])))
    assert load_language("de")(said) == (
        "Der Hub konnte kein Gerät hinzufügen. Dieser Raum ist schon geschlossen. / Print {0} / 1,5"
    )
    assert load_language("de")("Print") == "Print"


@pytest.mark.parametrize(
    ("wishes", "code"), [(["ja", "de-AT", "fr"], "de"), ([" FR_ca "], "fr"), (["ja", "", "../fr"], None)]
)
def test_the_first_wish_that_is_on_offer_is_met(wishes, code):
    assert closest(wishes) == code


def test_an_unknown_language_gets_a_warning_that_lists_the_others():
    codes = ", ".join(offered())
    assert str(unknown("ja")) == f"There is no language 'ja', so English is used. On offer: {codes}."
    assert unknown("fr-CA") is None


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("fr", Label("fr-CA", "Félix", "Un chat.", "Zoé")),
        ("de", Label("en", "Katze", "A cat.", "Zoé")),
        ("en", Label("en", "Cat", "A cat.", "Zoé")),
    ],
)
def test_a_reader_gets_their_own_label_or_the_nearest(code, told):
    labels = [
        Label("ja", "猫", "猫です"),
        Label(credit="Zoé"),
        Label("fr-CA", "Félix", "Un chat."),
        Label("en", caption="A cat."),
    ]
    assert label_in(load_language(code), "Cat", labels) == told
