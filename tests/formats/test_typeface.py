import pytest

from formats.typeface import undrawable


@pytest.mark.parametrize(
    ("name", "boxes"),
    [
        ("Zoë Łukasz", ""),
        ("Zoe\u0308", ""),
        ("Ελένη Жанна", ""),
        ("さくら🌸 Ann さ", "さくら🌸"),
        ("نور", "نور"),
    ],
)
def test_it_knows_which_characters_come_out_as_boxes(name, boxes):
    assert undrawable(name) == boxes
