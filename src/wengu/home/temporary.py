"""Noticing a home that the system will one day empty."""

import os
import warnings
from pathlib import Path

from wengu.core.language import Phrase

_FOLDERS = ("/tmp", "/var/tmp", "/var/folders", "/dev/shm")
_VARIABLES = ("TMPDIR", "TEMP", "TMP")
_MAY_NOT_LAST = Phrase(
    "Wengu's home is in a temporary folder, {root}, so the system may delete what it remembers. "
    "Set WENGU_HOME to a lasting one.",
    "温故的主目录在临时文件夹 {root} 中，系统可能会删除它记住的内容。请把 WENGU_HOME 设为长期保留的文件夹。",
)


class TemporaryHomeWarning(UserWarning):
    """What is remembered may not last."""


def warn_if_temporary(root: Path) -> None:
    folders = filter(None, (*_FOLDERS, *map(os.environ.get, _VARIABLES)))
    if any(root.resolve().is_relative_to(Path(folder).resolve()) for folder in folders):
        warnings.warn(
            TemporaryHomeWarning(_MAY_NOT_LAST.both(root=root)),
            stacklevel=3,
        )
