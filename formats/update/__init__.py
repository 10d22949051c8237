"""What a hub and the cards' updaters say to each other. docs/updates.md describes the whole.

An updater is as old as its card's flashing, and must understand any later hub. So these messages belong to
no version of the game's protocol: a field may be added, with a default, and nothing may change.
"""

from typing import Annotated

from msgspec import Meta, Struct

from formats.phrase import Phrase, Worded, phrase

MAX_IMAGE_BYTES = 256 << 20
SLOTS = "slots"  # The updater's folder, beside the hub's and the unit's own.
REPORT_ROUTE = "/updates/report"
IMAGE_ROUTE = "/updates/images/{sha256}"


class Release(Struct, frozen=True):
    """A read-only image of Gaze and its wheels, or with no `sha256` the copy that a card was flashed with."""

    version: Annotated[str, Meta(pattern=r"\A[0-9]{1,4}\.[0-9]{1,4}\.[0-9]{1,4}\Z")]
    base: Annotated[str, Meta(pattern=r"\A[a-z0-9.-]{1,40}\Z")]  # The system that it runs on.
    size: Annotated[int, Meta(ge=0, le=MAX_IMAGE_BYTES)] = 0
    sha256: Annotated[str, Meta(pattern=r"\A([0-9a-f]{64})?\Z")] = ""
    signature: Annotated[str, Meta(pattern=r"\A([0-9a-f]{128})?\Z")] = ""

    @property
    def is_flashed(self) -> bool:
        return not self.sha256

    @property
    def file_name(self) -> str:
        return f"{self.sha256}.raw"

    def is_older_than(self, other: "Release") -> bool:
        mine, others = ([int(part) for part in one.version.split(".")] for one in (self, other))
        return mine < others


class Order(Struct, frozen=True):
    """To run a release. A card that has dropped it tries again only under another `id`."""

    release: Release
    id: Annotated[str, Meta(max_length=32)] = ""
    back: bool = False  # The operator has said that it may be older.


class UpdateStep(Worded):
    """How far a card has come with an order, or why it went no further."""

    IN_USE = "in_use", phrase("Version {version} waits until nobody is playing.")
    FLAT = "flat", phrase("Version {version} waits for the battery. Charge this unit.")
    FETCHING = "fetching", phrase("Fetching version {version}: {percent}%.")
    ON_TRIAL = (
        "on_trial",
        phrase(
            "Version {version} is on trial for a minute. If it fails, what is changed meanwhile is undone."
        ),
    )

    NO_KEY = (
        "no_key",
        phrase(
            "This card’s settings have no update key. Refresh the kit and copy its file, or pair it again."
        ),
    )
    NOT_SIGNED = "not_signed", phrase("Version {version} was not signed by this kit. Build it with this kit.")
    OTHER_BASE = "other_base", phrase("Version {version} needs another base system. Flash this card with it.")
    OLDER = "older", phrase("Version {version} is older than the one that this card runs.")
    NO_FILE = "no_file", phrase("The hub has no update file for version {version}. Upload one.")
    CHANGED = (
        "changed",
        phrase("The file of version {version} has changed since it was signed. Build it again."),
    )
    FULL = "full", phrase("This card has no room for version {version}. Remove a board that you do not use.")

    CRASHED = "crashed", phrase("Version {version} crashed or hung, and was dropped for the last good one.")
    UNWELL = (
        "unwell",
        phrase("Version {version} never got ready to play, and was dropped for the last good one."),
    )
    INTERRUPTED = (
        "interrupted",
        phrase("Version {version} was switched off in each trial, and was dropped for the last good one."),
    )
    DAMAGED = (
        "damaged",
        phrase("Version {version} was damaged on the card, and was dropped for an earlier one."),
    )

    @property
    def is_trouble(self) -> bool:
        return self not in (UpdateStep.IN_USE, UpdateStep.FLAT, UpdateStep.FETCHING, UpdateStep.ON_TRIAL)


class Headway(Struct, frozen=True):
    order: Order
    step: UpdateStep
    percent: int = 0

    @property
    def said(self) -> Phrase:
        return self.step.what.given(version=self.order.release.version, percent=self.percent)


class Report(Struct, frozen=True):
    """From a card, every few seconds. The hub answers with an `Order`, or null."""

    good: Order  # What it runs, unless another is on trial.
    previous: Release | None = None
    progress: Headway | None = None
