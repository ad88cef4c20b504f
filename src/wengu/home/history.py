"""Finding a change in the journal's history, and describing it."""

from difflib import unified_diff
from typing import TYPE_CHECKING

from wengu.core.errors import NotFoundError, UsageError
from wengu.core.language import Phrase
from wengu.home.changes import ID_LENGTH, Change
from wengu.home.textfiles import decode
from wengu.home.undoing import Undoing, with_undone

if TYPE_CHECKING:
    from wengu.home.repository import Repository, Revision

_AMBIGUOUS = Phrase(
    "{count} changes begin with {id!r}. Give more of the id.",
    "有 {count} 项变更以 {id!r} 开头。请多给几位编号。",
)
_NO_LESSON = Phrase("There is no lesson to undo.", "没有可撤销的学习成果。")
_UNKNOWN = Phrase(
    "There is no change {id!r}. `wengu log` lists them.", "没有 {id!r} 这项变更。可用 `wengu log` 查看。"
)
_UNDONE = Phrase("Change {id} is already undone.", "变更 {id} 已经撤销过了。")


def find_change(repository: "Repository", id: str) -> tuple["Revision", bool]:
    prefix = id.strip().lower()
    matches = [pair for pair in with_undone(repository.history()) if prefix and pair[0].id.startswith(prefix)]
    if not matches:
        raise not_found(id)
    if len(matches) > 1:
        raise UsageError(_AMBIGUOUS.both(count=len(matches), id=id))
    return matches[0]


def chosen_to_undo(repository: "Repository", undoing: Undoing, id: str | None) -> list["Revision"]:
    if id is None:
        if (lesson := undoing.latest_lesson()) is None:
            raise not_found(None)
        return [lesson, *(each for each in undoing.batch(lesson.note.batch) if each != lesson)]
    if members := undoing.batch(id.strip().lower()):
        return members
    revision, undone = find_change(repository, id)
    if undone:
        raise UsageError(_UNDONE.both(id=revision.id[:ID_LENGTH]))
    return [revision]


def not_found(id: str | None) -> UsageError:
    if id is None:
        return UsageError(_NO_LESSON.both())
    return NotFoundError(_UNKNOWN.both(id=id))


def describe(repository: "Repository", revision: "Revision", undone: bool) -> Change:
    note = revision.note
    files = tuple(repository.changed_names(revision))
    id = revision.id[:ID_LENGTH]
    return Change(
        id,
        revision.time,
        note.summary,
        note.kind,
        note.reason,
        note.evidence,
        files,
        undone,
        note.batch,
        note.prompt,
    )


def file_diff(name: str, before: bytes | None, after: bytes | None) -> str:
    try:
        old, new = (decode(data or b"").text.splitlines() for data in (before, after))
    except UsageError:
        return f"Binary file {name} changed\n"
    old_name = "/dev/null" if before is None else f"a/{name}"
    new_name = "/dev/null" if after is None else f"b/{name}"
    return "".join(f"{line}\n" for line in unified_diff(old, new, old_name, new_name, lineterm=""))
