"""Writing a backup while other processes go on using the home."""

import os
import stat
import tempfile
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from wengu.core import clock
from wengu.core.errors import StorageError, UsageError
from wengu.core.frozen import frozen
from wengu.core.language import Phrase
from wengu.home.backup.contents import find_contents, homes_in
from wengu.home.backup.manifest import (
    HOME,
    LAYOUT,
    MANIFEST,
    Manifest,
    Stored,
    copy_measured,
    require_readable,
    require_within_limits,
)
from wengu.home.faults import explain
from wengu.home.journal import Journal
from wengu.home.sqlite import SqliteDatabase
from wengu.home.versions import stamped_versions

_NO_HOME = Phrase(
    "There is no home at {root}, so there is nothing to back up.", "{root} 不存在，没有可备份的内容。"
)
_EXISTS = Phrase("{target} already exists. Choose another name.", "{target} 已存在。请换一个名称。")


@frozen
class Backup:
    path: Path
    manifest: Manifest
    skipped: list[str]


def create_backup(root: Path, target: Path | None = None, *, with_keys: bool = False) -> Backup:
    """`target` is a new file, or a folder to name one in. It appears whole or not at all."""
    target = (target or Path()).absolute()
    try:
        if not root.is_dir():
            raise UsageError(_NO_HOME.both(root=root))
        if target.is_dir():
            target /= f"wengu-backup-{clock.now().astimezone():%Y%m%d-%H%M%S}.zip"
        if os.path.lexists(target):
            raise UsageError(_EXISTS.both(target=target))
        if not target.parent.is_dir():
            raise UsageError(f"There is no folder {target.parent}.")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".wengu-", suffix=".tmp") as scratch:
            draft = Path(scratch, "backup.zip")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                    manifest, skipped = _fill(archive, root, Path(scratch), with_keys=with_keys)
                os.fsync(file.fileno())
            draft.rename(target)
    except OSError as error:
        raise StorageError(f"Cannot back up {root} to {target}: {explain(error)}") from error
    return Backup(target, manifest, skipped)


def _fill(archive: ZipFile, root: Path, scratch: Path, *, with_keys: bool) -> tuple[Manifest, list[str]]:
    homes = homes_in(root)
    paths = [root / "service.db", *(home / "state.db" for home in homes)]
    snapshots = {path: scratch / f"{number}.db" for number, path in enumerate(paths) if path.exists()}
    with ExitStack() as paused:
        for home in homes:
            paused.enter_context(Journal(home).paused())
        SqliteDatabase(root / "state.db").require_known()
        versions = {path: SqliteDatabase(path).copy_to(snapshot) for path, snapshot in snapshots.items()}
        contents = find_contents(root)
        keys = contents.keys if with_keys else []
        files = {name: _store(archive, name, root / name) for name in (*contents.files, *keys)}
    # They are the largest part, so they are packed once the others may write again.
    for path, snapshot in snapshots.items():
        if damage := SqliteDatabase(snapshot).damage():
            raise StorageError(f"No backup was made, since {path} is damaged: {damage}.")
        name = path.relative_to(root).as_posix()
        files[name] = _store(archive, name, snapshot)
    manifest = Manifest(
        layout=LAYOUT,
        wengu=version("wengu"),
        made=clock.now(),
        files_version=stamped_versions(root).files,
        database_version=versions.get(root / "state.db", 0),
        has_keys=bool(keys),
        folders=contents.folders,
        files=files,
    )
    require_within_limits(len(files) + len(contents.folders), manifest.size)
    require_readable(listing := manifest.model_dump_json().encode())
    archive.writestr(MANIFEST, listing)
    return manifest, contents.skipped


def _store(archive: ZipFile, name: str, path: Path) -> Stored:
    entry = ZipInfo.from_file(path, HOME + name, strict_timestamps=False)
    entry.compress_type = ZIP_DEFLATED
    with path.open("rb") as source, archive.open(entry, "w") as target:
        return copy_measured(source, target, executable=bool(path.stat().st_mode & stat.S_IXUSR))
