"""The pack: one board's targets as a ZIP file, checked whole whenever it is opened.

`manifest.json` lists a SHA-256 for every other member, so the hash of the manifest names the pack.
Nothing in a pack is executable or depends on the matcher's model. docs/formats.md has the reference.
"""

import hashlib
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct
from PIL import Image

from formats.archive import ZIP_FAULTS, TooManyMembers, extract, open_zip, zipped
from formats.errors import GazeError
from formats.files import write_atomically
from formats.game import Difficulty
from formats.languages import CODE_PATTERN
from formats.phrase import Text, english, phrase
from formats.versioned import Format, WrongVersion

DEFAULT_PACK = Path(__file__).with_name("default.gaze")
MANIFEST = "manifest.json"
SCENE = "scene/"
GEOMETRY = f"{SCENE}scene.json"

MAX_PACK_BYTES = 64 << 20  # Both zipped and unzipped.
MAX_MANIFEST_BYTES = 1 << 20
MAX_MEMBERS = 1000
MAX_TARGETS = 200
MAX_NAME_LENGTH = 80
MAX_CAPTION_LENGTH = 300
MAX_CREDIT_LENGTH = 120
MAX_LABELS = 12
MAX_IMAGE_SIDE_PX = 2048  # Pictures and references, which a unit must decode in little memory.
MAX_IMAGE_BYTES = 20 << 20  # More than its pixels take uncompressed. Pillow holds what else it has twice.

TargetId = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_.-]{0,63}\Z")]
PackHash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
_Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
_Focal = Annotated[float, Meta(ge=10, le=100_000)]
_Position = Annotated[float, Meta(ge=0, le=MAX_IMAGE_SIDE_PX)]
_Extent = Annotated[float, Meta(ge=1, le=MAX_IMAGE_SIDE_PX)]
_MEMBER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}(/[A-Za-z0-9][A-Za-z0-9_.-]{0,99}){0,3}")


class PackError(GazeError):
    """A pack that cannot be used, with the reason."""


class Intrinsics(Struct, frozen=True):
    """The pinhole camera of a reference photo, in its own pixels (pixel centres at whole numbers)."""

    fx: _Focal
    fy: _Focal
    cx: _Position
    cy: _Position


class Region(Struct, frozen=True):
    """The rectangle of a reference photo that the picture covers, in pixels from its top left corner."""

    x: _Position
    y: _Position
    width: _Extent
    height: _Extent


class Label(Struct, frozen=True, omit_defaults=True):
    """What is told of a picture in one language or, with no `language`, in any."""

    language: Annotated[str, Meta(pattern=rf"\A({CODE_PATTERN})?\Z")] = ""
    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)] = ""
    caption: Annotated[str, Meta(max_length=MAX_CAPTION_LENGTH)] = ""
    credit: Annotated[str, Meta(max_length=MAX_CREDIT_LENGTH)] = ""


class Target(Struct, frozen=True, omit_defaults=True):
    """One anamorphosis. `picture` and `reference` name members, each a PNG or a JPEG."""

    id: TargetId
    name: _Name
    difficulty: Difficulty
    picture: str
    reference: str
    camera: Intrinsics
    region: Region
    labels: Annotated[tuple[Label, ...], Meta(max_length=MAX_LABELS)] = ()


class _Manifest(Struct):
    format: int
    name: _Name
    targets: Annotated[tuple[Target, ...], Meta(min_length=1, max_length=MAX_TARGETS)]
    members: dict[str, PackHash]


_FORMAT = Format(_Manifest)


@dataclass(frozen=True, eq=False)
class Pack:
    """A pack that has passed every check. `targets` keeps the manifest's order.

    `geometry` is a designed board's shape, which the matcher wants even where the scene is not kept.
    """

    hash: str
    name: str
    targets: Mapping[str, Target]
    members: Mapping[str, bytes]
    geometry: bytes | None = None

    def picture(self, target_id: str) -> bytes:
        """The picture that a player is offered, encoded."""
        return self.members[self.targets[target_id].picture]

    def reference(self, target_id: str) -> bytes:
        """The upright photo from the target's viewpoint, encoded."""
        return self.members[self.targets[target_id].reference]

    def __repr__(self) -> str:
        return f"<Pack {self.name!r} {self.hash[:8]}, {len(self.targets)} targets>"


def read_pack(path: Path, *, scene: bool = True) -> Pack:
    """Open and check a pack file. With `scene=False` the scene is checked but not kept in memory."""
    with PackError.if_unable(f"read the pack {path}"), path.open("rb") as file:
        return _open(file, str(path), scene)


def parse_pack(data: bytes, *, source: Text = "The file", scene: bool = True) -> Pack:
    """As `read_pack`, from bytes. `source` names them in an error."""
    return _open(io.BytesIO(data), source, scene)


def encode_pack(name: str, targets: Iterable[Target], members: Mapping[str, bytes]) -> bytes:
    """The bytes of a pack: the same for the same content, and sure to open."""
    digests = {member: hashlib.sha256(members[member]).hexdigest() for member in sorted(members)}
    manifest = msgspec.json.format(
        msgspec.json.encode(_Manifest(_FORMAT.version, name, tuple(targets), digests))
    )
    data = zipped({MANIFEST: manifest, **dict(sorted(members.items()))})
    parse_pack(data, source="The new pack", scene=False)
    return data


def write_pack(path: Path, name: str, targets: Iterable[Target], members: Mapping[str, bytes]) -> Pack:
    """Write a pack whole or not at all, and return it as a reader will see it."""
    data = encode_pack(name, targets, members)
    with PackError.if_unable(f"write the pack {path}"):
        write_atomically(path, data)
    return parse_pack(data)


def _open(file: IO[bytes], source: Text, scene: bool) -> Pack:
    try:
        if file.seek(0, io.SEEK_END) > MAX_PACK_BYTES:
            raise PackError(f"it is larger than {MAX_PACK_BYTES >> 20} MB")
        with open_zip(file) as archive:
            return _unpack(archive, scene)
    except PackError as error:
        raise PackError(
            phrase("{source} is not a usable pack: {cause}.", source=source, cause=error)
        ) from None
    except TooManyMembers:
        raise PackError(
            f"{english(source)} is not a usable pack: it has more than {MAX_MEMBERS} members."
        ) from None
    except ZIP_FAULTS as error:
        raise PackError(
            phrase("{source} is not a usable pack: it is damaged, or not a ZIP file.", source=source)
        ) from error


def _unpack(archive: zipfile.ZipFile, scene: bool) -> Pack:
    sizes = _member_sizes(archive)
    if MANIFEST not in sizes:
        raise PackError(f"it has no {MANIFEST}")
    if sizes[MANIFEST] > MAX_MANIFEST_BYTES:
        raise PackError(f"its {MANIFEST} is larger than {MAX_MANIFEST_BYTES >> 20} MB")
    text = extract(archive, MANIFEST)
    manifest = _decode_manifest(text)
    if unlisted := sorted(sizes.keys() - manifest.members.keys() - {MANIFEST}):
        raise PackError(f"its manifest does not list the member {unlisted[0]!r}")

    members = {}
    for member, digest in manifest.members.items():
        if member not in sizes:
            raise PackError(f"the member {member!r} is missing")
        content = extract(archive, member)
        if hashlib.sha256(content).hexdigest() != digest:
            raise PackError(f"the member {member!r} does not match its checksum")
        if scene or not member.startswith(SCENE):
            members[member] = content

    targets: dict[str, Target] = {}
    image_size = cache(partial(_image_size, members=members))  # Targets may share an image.
    for target in manifest.targets:
        if target.id in targets:
            raise PackError(f"two targets have the id {target.id!r}")
        _check_target(target, image_size)
        targets[target.id] = target
    geometry = extract(archive, GEOMETRY) if GEOMETRY in sizes else None
    return Pack(hashlib.sha256(text).hexdigest(), manifest.name, targets, members, geometry)


def _member_sizes(archive: zipfile.ZipFile) -> dict[str, int]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    if len(entries) > MAX_MEMBERS:
        raise PackError(f"it has more than {MAX_MEMBERS} members")
    sizes: dict[str, int] = {}
    for entry in entries:
        if not _MEMBER_NAME.fullmatch(entry.filename):
            raise PackError(f"{entry.filename[:120]!r} is not an allowed member name")
        if entry.filename in sizes:
            raise PackError(f"the member {entry.filename!r} is in it twice")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise PackError(f"the member {entry.filename!r} is neither stored nor deflated")
        sizes[entry.filename] = entry.file_size
    if sum(sizes.values()) > MAX_PACK_BYTES:
        raise PackError(f"it unpacks to more than {MAX_PACK_BYTES >> 20} MB")
    return sizes


def _decode_manifest(text: bytes) -> _Manifest:
    try:
        return _FORMAT.decode(text)
    except WrongVersion as error:
        raise PackError(f"it {error}") from None
    except ValueError as error:
        raise PackError(f"its {MANIFEST} is wrong: {error}") from error


def _check_target(target: Target, image_size: Callable[[str], tuple[int, int]]) -> None:
    image_size(target.picture)
    width, height = image_size(target.reference)
    region = target.region
    if region.x + region.width > width + 1 or region.y + region.height > height + 1:
        raise PackError(f"the region of {target.id!r} lies outside its reference photo")


def _image_size(member: str, members: Mapping[str, bytes]) -> tuple[int, int]:
    if member not in members or member.startswith(SCENE):
        raise PackError(f"the image {member[:120]!r} is missing")
    if len(members[member]) > MAX_IMAGE_BYTES:
        raise PackError(f"the image {member!r} is larger than {MAX_IMAGE_BYTES >> 20} MB")
    try:
        with Image.open(io.BytesIO(members[member]), formats=["PNG", "JPEG"]) as image:
            if max(image.size) > MAX_IMAGE_SIDE_PX:
                raise PackError(f"the image {member!r} is larger than {MAX_IMAGE_SIDE_PX} pixels a side")
            size = image.size
            image.draft(None, (1, 1))  # A JPEG is proved whole at an eighth of its size.
            image.load()
            return size
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise PackError(f"the member {member!r} is not a whole PNG or JPEG image") from error
