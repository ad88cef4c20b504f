"""What a backup says of itself. It is a ZIP file with `manifest.json`, and the home's files under `home/`."""

import hashlib
import re
from pathlib import PureWindowsPath
from typing import IO, Annotated

from pydantic import AwareDatetime, BaseModel, FailFast, NonNegativeInt

from wengu.core.errors import UsageError
from wengu.home.versions import Versions

LAYOUT = 1
MANIFEST = "manifest.json"
HOME = "home/"

MAX_ENTRIES = 250_000
MAX_BYTES = 20 << 30
MAX_MANIFEST_BYTES = 64 << 20
MAX_DEPTH = 64

_MAX_MANIFEST_VALUES = 8 * MAX_ENTRIES  # a file takes four, and its name may hold commas
_CHUNK_BYTES = 1 << 20
_UNPORTABLE = re.compile(r"[\x00-\x1f\\\ud800-\udfff]")


class Layout(BaseModel):
    """The one field that every later manifest will keep."""

    layout: int


class Stored(BaseModel):
    size: NonNegativeInt
    sha256: str
    executable: bool = False


class Manifest(Layout):
    wengu: str
    made: AwareDatetime
    files_version: int
    database_version: int
    has_keys: bool
    folders: Annotated[list[str], FailFast()]
    files: Annotated[dict[str, Stored], FailFast()]

    @property
    def versions(self) -> Versions:
        return Versions(self.files_version, self.database_version)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files.values())


def require_within_limits(entries: int, size: int) -> None:
    if entries > MAX_ENTRIES or size > MAX_BYTES:
        raise UsageError(
            f"A backup may hold at most {MAX_ENTRIES:,} files and folders and {MAX_BYTES >> 30} GiB, "
            f"and this one reaches {entries:,} and {size:,} bytes."
        )


def require_readable(manifest: bytes) -> None:
    """Before it is parsed, which takes many times its size. Also before it is written, or none could be."""
    if len(manifest) > MAX_MANIFEST_BYTES or sum(map(manifest.count, b",[{")) > _MAX_MANIFEST_VALUES:
        raise UsageError(
            f"A backup's {MANIFEST}, which lists every path, may hold at most {MAX_MANIFEST_BYTES:,} bytes "
            f"and {_MAX_MANIFEST_VALUES:,} values."
        )


def is_safe_name(name: str) -> bool:
    """It stays inside the home on every system. Windows drops a name's last dots and spaces."""
    parts = name.split("/")
    is_relative = all(part.strip(". ") for part in parts) and not PureWindowsPath(name).drive
    return is_relative and len(parts) <= MAX_DEPTH and not _UNPORTABLE.search(name)


def copy_measured(source: IO[bytes], target: IO[bytes], *, executable: bool) -> Stored:
    digest, size = hashlib.sha256(), 0
    while chunk := source.read(_CHUNK_BYTES):
        target.write(chunk)
        digest.update(chunk)
        size += len(chunk)
    return Stored(size=size, sha256=digest.hexdigest(), executable=executable)
