"""What the page says of a fault that only the commands have words for."""

from formats.errors import GazeError
from formats.phrase import Phrase, phrase


def explained(error: GazeError) -> Phrase:
    if isinstance(said := error.said, Phrase):
        return said
    # Translators: the cause is a sentence in English.
    return phrase("Something is wrong: {cause}", cause=said)
