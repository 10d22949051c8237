"""What a reader is told of a picture, from the labels that its pack has."""

from collections.abc import Iterable

from formats.languages import ENGLISH, Language
from formats.pack import Label
from formats.phrase import picture_name


def label_in(language: Language, name: str, labels: Iterable[Label]) -> Label:
    """Each text is in the reader's language if it can be. The result's `language` is that of its caption.

    A caption or credit falls back on the one for any language, then English, then the first. A name falls
    back on the picture's own, which is translated if a built-in picture has it.
    """
    code, family = language.code, language.code.partition("-")[0]

    def distance(label: Label) -> tuple[bool, ...]:
        spoken = label.language
        return spoken != code, spoken.partition("-")[0] != family, spoken != "", spoken != ENGLISH

    nearest = sorted(labels, key=distance)
    names = (one.name for one in nearest if one.name and one.language.partition("-")[0] == family)
    captioned = next((one for one in nearest if one.caption), Label())
    credit = next((one.credit for one in nearest if one.credit), "")
    return Label(captioned.language, next(names, language(picture_name(name))), captioned.caption, credit)
