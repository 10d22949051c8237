"""Which names are on offer, and which count as the same."""

import pytest

from formats.languages import offered
from formats.names import Names, clean_name, is_offered, offered_names
from formats.phones import MAX_PHONES


@pytest.mark.parametrize("language", offered())
def test_a_full_table_can_choose_names_that_all_differ(language):
    names = offered_names(language)
    assert len(names) > MAX_PHONES
    assert all(is_offered(name) and name not in Names(names[:at]) for at, name in enumerate(names))
    assert language == "en" or names != offered_names()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(
            ("Mira", f"Mi{unseen}ra")
            for unseen in "\u200b\u200c\u200d\u2060\ufeff\xad\u034f\u200e\u061c\u180e"
        ),
        *(("Mira", f"Mira{unseen}") for unseen in "\ufe0f\ufe00\U000e0100\U000e0041\u3164\u2800\u115f"),
        ("Mira", "Mira \u200b"),
        ("Mira", "MIRA"),
        ("Mira", "\u041c\u0456r\u0430"),  # Mostly Cyrillic.
        ("Mira", "\uff2d\uff49\uff52\uff41"),
        ("Mira", "\U0001d40c\U0001d408ra"),
        ("Ana", "\u0391na"),
        ("Ian", "lan"),
        ("Ian", "ian"),
        ("Zoë", "ZOE\u0308"),
        ("Zoë", "Zoe\u200b\u0308"),
        ("Strauß", "STRAUSS"),
        ("Даша", "ДАША"),
        ("\u2764", "\u2764\ufe0f"),
    ],
    ids=ascii,
)
def test_names_that_look_the_same_are_the_same(one, other):
    assert clean_name(other) in Names([clean_name(one)])


def test_real_names_stay_as_they_were_typed_and_differ():
    names = (
        *("Zoë", "Zoe", "Ali", "All", "Marnie", "Mamie", "Red 1", "Red 2", "Маша", "Даша", "Ελένη", "O’Neil"),
        *(
            "さくら",
            "ざくら",
            "王芳",
            "王方",
            "민준",
            "민주",
            "सीता",
            "सती",
            "שרה",
            "محمد",
            "علی\u200cرضا",
            "น้ำ",
            "นำ",
        ),
        *("🦊", "👍", "👍🏽", "👩\u200d🚀", "👨\u200d🚀", "🇫🇷", "🇩🇪"),
    )
    for at, name in enumerate(names):
        assert clean_name(name) == name
        assert name not in Names(names[:at])
