"""All the entries of a home at one moment, each with an id of its own."""

import reprlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from wengu.core.errors import NotFoundError, UsageError
from wengu.core.language import Phrase
from wengu.home.textfiles import Decoded
from wengu.memory.entry import Entry
from wengu.memory.entry_format import Record
from wengu.memory.entry_text import free_id, wording
from wengu.memory.files import MemoryFile

_UNKNOWN = Phrase(
    "No memory has the id {id}. List the entries to see their ids.",
    "没有编号为 {id} 的记忆。列出记忆即可看到编号。",
)
_AMBIGUOUS = Phrase(
    "{count} memories have an id that begins with {id!r}. Give more of it.",
    "有 {count} 条记忆的编号以 {id!r} 开头。请多给几位。",
)


class Located(NamedTuple):
    entry: Entry
    file: MemoryFile
    record: Record


class Contents:
    """A value: each change returns new contents."""

    def __init__(self, files: Mapping[str, MemoryFile]) -> None:
        self.files = files

    @cached_property
    def located(self) -> dict[str, Located]:
        taken = {record.entry.id for file in self.files.values() for record in file.records}
        located: dict[str, Located] = {}
        for file in self.files.values():
            for record in file.records:
                entry = record.entry
                if not entry.id or entry.id in located:  # typed by hand, or copied from another line
                    entry = replace(entry, id=free_id(record.wording, taken))
                    taken.add(entry.id)
                located[entry.id] = Located(entry, file, record)
        return located

    @cached_property
    def entries(self) -> list[Entry]:
        return [item.entry for item in self.located.values()]

    def get(self, id: str) -> Entry:
        """The entry with this id, or the only one whose id begins so."""
        if id in self.located:
            return self.located[id].entry
        prefix = id.strip().lower()
        found = [entry for entry in self.entries if prefix and entry.id.lower().startswith(prefix)]
        if not found:
            raise NotFoundError(_UNKNOWN.both(id=reprlib.repr(id)))
        if len(found) > 1:
            raise UsageError(_AMBIGUOUS.both(count=len(found), id=id))
        return found[0]

    def copies(self, entry: Entry) -> list[Entry]:
        """The entries that say the same, for the same kind of task."""
        text, occasion = wording(entry.text), _occasion(entry)
        same = (item.entry for item in self.located.values() if item.record.wording == text)
        return [other for other in same if _occasion(other) == occasion]

    def adding(self, entry: Entry, name: str) -> "Contents":
        file = self.files.get(name) or MemoryFile(name, entry.kind, Decoded(""))
        return Contents({**self.files, name: file.with_entry(entry)})

    def replacing(self, id: str, entry: Entry | None) -> "Contents":
        old, file, record = self.located[id]
        return self if entry == old else Contents({**self.files, file.name: file.replacing(record, entry)})


def _occasion(entry: Entry) -> tuple[object, ...]:
    """The same task, done on another day or in another conversation, is another episode."""
    scope = wording(entry.scope or "")
    return (scope, entry.date, entry.session) if entry.kind == "episode" else (scope,)
