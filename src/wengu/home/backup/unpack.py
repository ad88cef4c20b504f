"""Unpacking a backup into an empty folder, trusting nothing in it."""

import os
import shutil
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import ValidationError

from wengu.core.errors import StorageError, UsageError
from wengu.core.language import Phrase
from wengu.home.archives import open_archive
from wengu.home.backup.manifest import (
    HOME,
    LAYOUT,
    MANIFEST,
    MAX_DEPTH,
    MAX_ENTRIES,
    MAX_MANIFEST_BYTES,
    Layout,
    Manifest,
    Stored,
    copy_measured,
    is_safe_name,
    require_readable,
    require_within_limits,
)
from wengu.home.faults import FREE_SPACE
from wengu.home.sqlite import SqliteDatabase
from wengu.home.versions import newer_wengu, stamped_versions

_NO_FILE = Phrase("There is no file {backup}.", "没有 {backup} 这个文件。")
_DAMAGED = Phrase(
    "{backup} is damaged, or is not a Wengu backup: {cause}. Nothing was changed.",
    "{backup} 已损坏，或不是温故的备份（{cause}）。未作任何改动。",
)


def unpack(backup: Path, folder: Path) -> Manifest:
    if not backup.is_file():
        raise UsageError(_NO_FILE.both(backup=backup))
    try:
        with open_archive(backup, MAX_ENTRIES + 1) as archive:  # the manifest is one more
            manifest = _read_manifest(archive, backup)
            _check_listing(archive, manifest)
            if manifest.size > shutil.disk_usage(folder).free:
                raise StorageError(f"{backup} unpacks to {manifest.size:,} bytes. {FREE_SPACE}")
            for name in manifest.folders:
                (folder / name).mkdir(parents=True, exist_ok=True)
            for name, stored in manifest.files.items():
                _extract(archive, name, stored, folder / name)
        stamped_versions(folder).require_known(f"the backup {backup}")
        _check_database(folder / "state.db", backup)
    # zipfile raises RuntimeError for what is encrypted, or packed in a way that it does not know.
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise UsageError(_DAMAGED.both(backup=backup, cause=str(error) or "it ends early")) from error
    return manifest


def _read_manifest(archive: ZipFile, backup: Path) -> Manifest:
    # Only with these two methods does zipfile bound what one read unpacks.
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in archive.infolist()):
        raise BadZipFile("it is compressed in another way")
    if MANIFEST not in archive.namelist():
        raise BadZipFile(f"it has no {MANIFEST}")
    with archive.open(MANIFEST) as file:
        require_readable(text := file.read(MAX_MANIFEST_BYTES + 1))
    try:
        if (layout := Layout.model_validate_json(text).layout) > LAYOUT:
            raise newer_wengu(f"the backup {backup}", "layout", layout, LAYOUT)
        manifest = Manifest.model_validate_json(text)
    except ValidationError:
        raise BadZipFile(f"its {MANIFEST} cannot be read") from None
    manifest.versions.require_known(f"the backup {backup}")
    return manifest


def _check_listing(archive: ZipFile, manifest: Manifest) -> None:
    """zipfile reads no further than an entry's stated size, so these sizes bound what is written."""
    require_within_limits(len(manifest.files) + len(manifest.folders), manifest.size)
    for name in (*manifest.folders, *manifest.files):
        if not is_safe_name(name):
            raise BadZipFile(f"the path {name[:200]!r} is unsafe, or more than {MAX_DEPTH} deep")
    listed = {(HOME + name, stored.size) for name, stored in manifest.files.items()}
    held = {(entry.filename, entry.file_size) for entry in archive.infolist() if entry.filename != MANIFEST}
    if different := listed ^ held:
        raise BadZipFile(f"{min(different)[0][:200]!r} is not as its manifest says")


def _extract(archive: ZipFile, name: str, stored: Stored, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o700 if stored.executable else 0o600, exist_ok=False)
    with archive.open(HOME + name) as source, path.open("wb") as target:
        if copy_measured(source, target, executable=stored.executable) != stored:
            raise BadZipFile(f"{name!r} does not match its hash")
        target.flush()
        os.fsync(target.fileno())


def _check_database(path: Path, backup: Path) -> None:
    if path.exists():
        database = SqliteDatabase(path)
        if damage := database.damage():
            raise BadZipFile(f"its database fails the integrity check ({damage})")
        database.require_known(f"the backup {backup}")
