"""Opening a ZIP file, whose directory takes ten times its size in memory once it is parsed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

_MAX_DIRECTORY_BYTES = 64 << 20  # a backup's manifest, which spends more on each path, has the same limit
_ENTRY_MARK = b"PK\x01\x02"


class CrowdedArchiveError(BadZipFile):
    """It lists more than its reader takes."""


@contextmanager
def open_archive(path: Path, max_entries: int) -> Iterator[ZipFile]:
    with _WatchedFile(path, max_entries) as file, ZipFile(file) as archive:
        file.is_opening = False
        yield archive


class _WatchedFile(io.BufferedReader):
    """zipfile takes the directory in one read, and parses all of it, whatever count the archive states."""

    def __init__(self, path: Path, max_entries: int) -> None:
        super().__init__(io.FileIO(path))
        self.is_opening = True
        self._max_entries = max_entries

    def read(self, size: int | None = -1, /) -> bytes:
        if self.is_opening and (size or 0) > _MAX_DIRECTORY_BYTES:
            raise CrowdedArchiveError(f"its directory is over the limit of {_MAX_DIRECTORY_BYTES:,} bytes")
        data = super().read(size)
        if self.is_opening and data.count(_ENTRY_MARK) > self._max_entries:
            raise CrowdedArchiveError(f"it has more than the limit of {self._max_entries:,} entries")
        return data
