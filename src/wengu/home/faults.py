"""Turning the system's storage faults into one message that names the fix."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wengu.core.errors import StorageError
from wengu.core.language import Phrase

FREE_SPACE = Phrase("Free some disk space and try again.", "请释放一些磁盘空间后重试。").both()
MAKE_WRITABLE = Phrase(
    "Make it writable, or set WENGU_HOME to another folder.", "请让它可写，或把 WENGU_HOME 设为其他文件夹。"
).both()
_MOVE_FILE = Phrase(
    "A file is where a folder belongs. Move it, or set WENGU_HOME to another folder.",
    "应是文件夹的位置上有一个文件。请移走它，或把 WENGU_HOME 设为其他文件夹。",
).both()
_UNWRITABLE = Phrase(
    "Cannot write to the home {home}: {cause}. {fix}", "无法写入主目录 {home}（{cause}）。{fix}"
)
_TRY_DOCTOR = Phrase("`wengu doctor` checks it.", "可用 `wengu doctor` 检查。").both()

_FIXES = {
    errno.ENOSPC: FREE_SPACE,
    errno.EDQUOT: FREE_SPACE,
    errno.EACCES: MAKE_WRITABLE,
    errno.EPERM: MAKE_WRITABLE,
    errno.EROFS: MAKE_WRITABLE,
    errno.EEXIST: _MOVE_FILE,
    errno.ENOTDIR: _MOVE_FILE,
}


def explain(error: OSError) -> str:
    """For a fault that may lie outside the home."""
    place = f" ({error.filename})" if error.filename else ""
    fix = FREE_SPACE if _FIXES.get(error.errno or 0) == FREE_SPACE else ""
    return f"{error.strerror or error}{place}. {fix}".strip()


@contextmanager
def writing_to(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = _FIXES.get(error.errno or 0, _TRY_DOCTOR)
        raise StorageError(_UNWRITABLE.both(home=home, cause=error.strerror or error, fix=fix)) from error
