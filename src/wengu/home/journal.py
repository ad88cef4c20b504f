"""Every change to memory or skills is a git commit with its reason and evidence, and can be undone."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import asdict
from datetime import datetime
from itertools import islice, takewhile
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from wengu.core.errors import StorageError, UsageError
from wengu.home import worktree
from wengu.home.changes import UNDO, Change, Note, Undone, Versions
from wengu.home.faults import writing_to
from wengu.home.history import chosen_to_undo, describe, file_diff, find_change, not_found
from wengu.home.locks import locked
from wengu.home.origin import Origin
from wengu.home.textfiles import MAX_TEXT_BYTES
from wengu.home.undoing import Undoing, with_undone

if TYPE_CHECKING:
    from wengu.home.repository import Repository

_ATTEMPTS = 50
_batch: ContextVar[str] = ContextVar("batch", default="")


class Edit:
    """Collects one change. No file is touched until the `with` block ends."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes | None] = {}
        self.updates: dict[str, Callable[[bytes], bytes]] = {}
        self.change: Change | None = None

    def write(self, path: str | PurePath, data: bytes) -> None:
        if len(data) > MAX_TEXT_BYTES:
            raise UsageError(f"{path} would be larger than the limit of {MAX_TEXT_BYTES:,} bytes.")
        self.contents[worktree.checked_name(path)] = data

    def update(self, path: str | PurePath, new_content: Callable[[bytes], bytes]) -> None:
        """Write what `new_content` makes of the file, asking it again if an editor saves in between."""
        self.updates[worktree.checked_name(path)] = new_content

    def remove(self, path: str | PurePath) -> None:
        """Remove one file, and the folders that this empties."""
        self.contents[worktree.checked_name(path)] = None


class Journal:
    def __init__(self, root: Path, *, read_only: bool = False, origin: Origin | None = None) -> None:
        self._root = root
        self._origin = origin
        self.read_only = read_only
        self.undo_listeners: list[Callable[[Undone], object]] = []
        """For withdrawing what is kept outside the journal."""

    @property
    def root(self) -> Path:
        return self._root

    @property
    def is_checkout(self) -> bool:
        """If so, an edit of its files that is no `change` does not last."""
        return self._origin is not None

    @contextmanager
    def change(
        self,
        summary: str,
        *,
        kind: str,
        reason: str = "",
        evidence: str = "",
        lesson: bool = True,
        prompt: str = "",
    ) -> Iterator[Edit]:
        """Hold the home's lock, so that what the block reads stays true, and commit its edit as a whole.

        A lesson is announced to the user, and is what a plain undo looks for. Changes do not nest.
        """
        edit = Edit()
        note = Note(summary, kind, reason, evidence, lesson, batch=_batch.get(), prompt=prompt)
        with self._writing():
            yield edit
            for _ in range(_ATTEMPTS):
                with suppress(worktree.SavedMeanwhileError):
                    edit.change = self._commit(note, edit)
                    return
            raise StorageError(f"Another program keeps saving {', '.join(edit.updates)}. Try again.")

    def _commit(self, note: Note, edit: Edit) -> Change | None:
        with writing_to(self._root):
            based_on = {name: worktree.read(self._root, name) for name in edit.updates}
            for name, update in edit.updates.items():
                edit.write(name, update(based_on[name] or b""))
            if all(worktree.read(self._root, name) == data for name, data in edit.contents.items()):
                return None
        with self._open() as repository:
            repository.commit_hand_edits(also=edit.contents, as_read=based_on)
            return describe(repository, repository.commit(note, edit.contents, based_on), undone=False)

    def log(self, limit: int | None = None) -> list[Change]:
        """Newest first."""
        if not self._exists():
            return []
        with self._open() as repository:
            history = islice(with_undone(repository.history()), limit)
            return [describe(repository, revision, undone) for revision, undone in history]

    def get(self, id: str) -> Change:
        """The one change whose id begins so."""
        self._require_history(id)
        with self._open() as repository:
            return describe(repository, *find_change(repository, id))

    def require_own_repository(self) -> None:
        """Refuse a folder that is the root of someone's project, whose history is not ours to add to."""
        if self._exists() and worktree.has_other_files(self._root):
            with self._open() as repository:
                if not repository.is_journal():
                    raise UsageError(
                        f"{self._root} is another project's git repository, so it cannot be Wengu's home. "
                        f"Choose a folder of its own, such as {self._root / '.wengu'}."
                    )

    def diff(self, id: str) -> str:
        """The change as a unified diff of its text, whatever encoding the files are in."""
        self._require_history(id)
        with self._open() as repository:
            revision, _ = find_change(repository, id)
            files = repository.changed_files(revision)
        return "".join(file_diff(name, before, after) for name, (before, after) in files.items())

    def since(self, start: datetime) -> list[tuple[Change, Versions]]:
        """Oldest first, each with its files' contents before and after."""
        if not self._exists():
            return []
        with self._open() as repository:
            recent = takewhile(lambda pair: pair[0].time >= start, with_undone(repository.history()))
            changes = [(describe(repository, *pair), repository.changed_files(pair[0])) for pair in recent]
        return changes[::-1]

    def undo(self, id: str | None = None) -> Undone:
        """Take back a change or a batch, with what was derived from it, as one commit.

        By default it is the latest lesson that still stands, with the rest of its batch.
        """
        self.refresh()
        self._require_history(id)
        with self._writing(), self._open() as repository:
            undoing = Undoing(self._root, repository)
            first, *rest = chosen_to_undo(repository, undoing, id)
            contents, taken = undoing.without([first, *rest])
            repository.commit_hand_edits(also=contents)
            summary = f"Undo: {first.note.summary}" + (f" (and {len(taken) - 1} more)" if taken[1:] else "")
            repository.commit(Note(summary, UNDO, undoes=" ".join(each.id for each in taken)), contents)
            along = tuple(describe(repository, each, undone=True) for each in taken if each != first)
            undone = Undone(**asdict(describe(repository, first, undone=True)), along=along)
        for listener in self.undo_listeners:
            listener(undone)
        return undone

    @contextmanager
    def rewriting(self) -> Iterator[None]:
        """Keep every other writer out, with hand edits committed, while the history itself is changed."""
        with self._writing(is_rewrite=True):
            with self._open() as repository:
                repository.commit_hand_edits(also=())
            with writing_to(self._root):
                yield

    def paused(self) -> AbstractContextManager[None]:
        """Keep every writer out, so that the files and their history can be copied as one."""
        return self._lock()

    def refresh(self) -> None:
        """In a checkout, take in what other workers have published. Not for use inside a change."""
        if self._origin and not self._origin.is_current():
            with self._lock():
                self._origin.refresh()

    @contextmanager
    def _writing(self, *, is_rewrite: bool = False) -> Iterator[None]:
        with self._lock(), self._origin.publishing(is_rewrite=is_rewrite) if self._origin else nullcontext():
            yield

    def _exists(self) -> bool:
        return (self._root / ".git").exists()

    def _require_history(self, id: str | None) -> None:
        if not self._exists():
            raise not_found(id)

    def _lock(self) -> AbstractContextManager[None]:
        if self.read_only:
            raise UsageError("Nothing is saved in incognito. Leave it to change memory or skills.")
        busy = StorageError(f"Another Wengu has been writing to {self._root} for too long. Try again.")
        return locked(self._root, "journal", busy=busy)

    @contextmanager
    def _open(self) -> Iterator["Repository"]:
        from wengu.home.repository import open_repository

        with writing_to(self._root), open_repository(self._root) as repository:
            yield repository


@contextmanager
def in_batch(id: str) -> Iterator[None]:
    """Mark the changes of this block and of the tasks that it starts, but none of a turn meanwhile."""
    token = _batch.set(id)
    try:
        yield
    finally:
        _batch.reset(token)
