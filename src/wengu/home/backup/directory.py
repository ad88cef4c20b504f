"""Opening a backup's ZIP file, whose directory takes ten times its size in memory once it is parsed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from wengu.home.backup.manifest import MAX_ENTRIES, MAX_MANIFEST_BYTES

_ENTRY_MARK = b"PK\x01\x02"


@contextmanager
def open_archive(backup: Path) -> Iterator[ZipFile]:
    with _WatchedFile(backup) as file, ZipFile(file) as archive:
        file.is_opening = False
        yield archive


class _WatchedFile(io.BufferedReader):
    """zipfile takes the directory in one read, and parses all of it, whatever count the archive states."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path))
        self.is_opening = True

    def read(self, size: int | None = -1, /) -> bytes:
        # A path takes fewer bytes in the directory than in the manifest.
        if self.is_opening and (size or 0) > MAX_MANIFEST_BYTES:
            raise BadZipFile(f"its directory is over the limit of {MAX_MANIFEST_BYTES:,} bytes")
        data = super().read(size)
        if self.is_opening and data.count(_ENTRY_MARK) > MAX_ENTRIES + 1:  # and the manifest
            raise BadZipFile(f"it holds more than the limit of {MAX_ENTRIES:,} files")
        return data
