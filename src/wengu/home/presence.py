"""Whether any Wengu has a home open. Each holds a lock of its own, since Windows has no shared ones."""

from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from wengu.core.errors import StorageError, WenguError
from wengu.core.language import Phrase
from wengu.home.locks import locked

_IN_USE = Phrase(
    "Wengu is running on the home {root}. Close it and try again.",
    "温故正在使用主目录 {root}。请先关闭它再试。",
)


class _TakenError(WenguError):
    pass


def mark_in_use(root: Path) -> ExitStack:
    """The mark lasts until the result is closed or the process ends."""
    mark = ExitStack()
    for seat in count():
        with suppress(_TakenError):
            mark.enter_context(locked(root, f"open-{seat}", busy=_TakenError(), wait=0))
            break
    return mark


def require_unused(root: Path) -> None:
    busy = StorageError(_IN_USE.both(root=root))
    for lock in root.glob("locks/*.lock"):
        with locked(root, lock.stem, busy=busy, wait=0):
            continue
