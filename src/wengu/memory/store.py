"""Facts, preferences and episodes. The files are the only copy, so a hand edit shows at the next read."""

import builtins
import datetime
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, get_args, overload
from zoneinfo import ZoneInfo

from wengu.core import clock
from wengu.core.errors import UsageError
from wengu.home.folder import Home
from wengu.home.journal import Edit
from wengu.home.temporary import warn_if_temporary
from wengu.memory import upkeep
from wengu.memory.entry import DEFAULT_IMPORTANCE, Entry, Kind
from wengu.memory.entry_text import checked_entry, free_id, summary, wording
from wengu.memory.files import name_for
from wengu.memory.profile import OnFault, read_profile, read_rules
from wengu.memory.store_cache import ParseCache
from wengu.memory.store_changes import Batch, Changes
from wengu.memory.store_reader import Reader
from wengu.memory.store_search import EntrySearch
from wengu.memory.usage import Usage, UsageLog
from wengu.recall.embedding import Embedder
from wengu.recall.index import Match

if TYPE_CHECKING:
    from wengu.memory.purge.run import Purged


class MemoryStore:
    """Each write is one journal change. One that is no `lesson` is upkeep, and skips the user's entries."""

    def __init__(
        self,
        home: Home,
        embedder: Embedder | None = None,
        *,
        zone: ZoneInfo | None = None,
        warn: Callable[[str], None] = lambda _: None,
        secrets: Callable[[], Collection[str]] = tuple,
    ) -> None:
        """`secrets` gives the values that are refused although their form does not give them away."""
        self._home = home
        self._secrets = secrets
        self._root = home.root
        self._zone = zone
        self._changes = Changes(home.journal, Reader(home.root, ParseCache(home.cache_path("memory")), warn))
        self._search = EntrySearch(home.cache_path("memory/index.db"), embedder)
        self._usage = UsageLog(home.database)

    @property
    def is_read_only(self) -> bool:
        return self._home.incognito

    def add(
        self,
        text: str,
        kind: Kind = "fact",
        *,
        evidence: str = "",
        origin: str = "user",
        importance: float = DEFAULT_IMPORTANCE,
        scope: str | None = None,
        expires: datetime.date | None = None,
        private: bool = False,
        open_items: Sequence[str] = (),
        session: str | None = None,
        date: datetime.date | None = None,
        supersedes: Sequence[str] = (),
        lesson: bool = True,
        beside: Callable[[Edit, Entry], None] = lambda edit, entry: None,
    ) -> Entry:
        """Save an entry in place of those that it `supersedes`. A repeat returns the stored entry.

        `beside` writes what goes with a new entry, in the same change.
        """
        _check_kind(kind)
        date = date or clock.now().date()
        new = Entry("", text, kind, importance, date, origin, evidence, scope, expires, private)
        new = checked_entry(replace(new, open_items=_items(open_items), session=session), self._secrets())
        with self.batch(summary("Remember", new.text), lesson=lesson, evidence=new.evidence) as batch:
            is_first = not batch.contents.entries
            outdated = [batch.contents.get(id) for id in supersedes]
            copies = self._current(batch.contents.copies(new))
            outdated += [copy for copy in copies if copy.is_hearsay and not new.is_hearsay]
            known = next((copy for copy in copies if new.is_hearsay or not copy.is_hearsay), None)
            if known:
                entry = batch.replace(known, _restated(known, new)) or known
            else:
                entry = replace(new, id=free_id(wording(new.text), batch.contents.located))
                batch.contents = batch.contents.adding(entry, name_for(self._root, entry))
                beside(batch.edit, entry)
            for old in outdated:
                if old.id != entry.id and not old.superseded:
                    batch.replace(old, replace(old, superseded=True, superseded_by=entry.id))
        if is_first:
            warn_if_temporary(self._root)
        if known and _is_users_repeat(known, new):
            self._usage.record_repeat(known.id, session)
        return replace(entry, change=batch.change)

    def edit(
        self,
        id: str,
        text: str | None = None,
        *,
        open_items: Sequence[str] | None = None,
        evidence: str = "",
        lesson: bool = True,
    ) -> Entry:
        """Change the text or the open items, and keep the id."""

        def edited(old: Entry) -> Entry:
            items = old.open_items if open_items is None else _items(open_items)
            return replace(old, text=old.text if text is None else text, open_items=items)

        return self._rewrite("Edit", id, edited, evidence, lesson)

    def weight(self, id: str, importance: float, *, lesson: bool = True) -> Entry:
        return self._rewrite("Reweight", id, lambda old: replace(old, importance=importance), "", lesson)

    @overload
    def forget(self, id: str, *, lesson: bool = True, purge: Literal[False] = False) -> Entry: ...
    @overload
    def forget(self, id: str, *, purge: Literal[True]) -> "Purged": ...

    def forget(self, id: str, *, lesson: bool = True, purge: bool = False) -> "Entry | Purged":
        """Remove an entry, and any hand-made copy of it. `purge` erases its text everywhere, for good."""
        if purge:
            from wengu.memory.purge import run

            return run.purge(self._home, id)
        with self.batch(summary("Forget", self.get(id).text), lesson=lesson) as batch:
            entry = batch.contents.get(id)
            twins = [copy for copy in batch.contents.copies(entry) if copy.superseded == entry.superseded]
            for copy in reversed(twins):  # the id of a later copy depends on the earlier ones
                batch.replace(copy, None)
        return replace(entry, change=batch.change)

    def batch(
        self,
        summary: str,
        *,
        lesson: bool = True,
        reason: str = "",
        evidence: str = "",
        prompt: str = "",
        kind: str = "memory",
    ) -> AbstractContextManager[Batch]:
        """Make the block's writes one journal change, or none if it fails. It holds the home's lock."""
        return self._changes.batch(
            summary, lesson=lesson, reason=reason, evidence=evidence, prompt=prompt, kind=kind
        )

    def list(self, kind: Kind | None = None, *, all: bool = False) -> builtins.list[Entry]:
        """Preferences, facts, then episodes, in the files' order. `all` adds the superseded and expired."""
        if kind is not None:
            _check_kind(kind)
        entries = [entry for entry in self._changes.contents().entries if kind in (None, entry.kind)]
        return entries if all else self._current(entries)

    def get(self, id: str) -> Entry:
        """Any entry, current or not, by its id or the start of it."""
        return self._changes.contents().get(id)

    def history(self, id: str) -> builtins.list[Entry]:
        """The entries that this one superseded, and those that they did, the latest first."""
        contents = self._changes.contents()
        superseded = [entry for entry in reversed(contents.entries) if entry.superseded]
        chain = [contents.get(id)]
        for later in chain:
            chain += [old for old in superseded if old.superseded_by == later.id and old not in chain]
        return chain[1:]

    def search(self, query: str, limit: int = 10) -> builtins.list[Entry]:
        """The current entries that are most relevant to the query, best first."""
        return [entry for entry, _ in self.matches(query, limit)]

    def matches(self, query: str, limit: int = 10) -> builtins.list[tuple[Entry, Match]]:
        if not isinstance(query, str):
            raise UsageError(f"A query must be a string, not {type(query).__name__}.")
        if limit < 0:
            raise UsageError(f"The limit must be 0 or more, not {limit}.")
        return self._search.matches(self._changes.contents(), self.today(), query, limit)

    def record_use(self, ids: Iterable[str], session: str | None) -> None:
        self._usage.record_use(ids, session)

    def usage(self, entry: Entry) -> Usage:
        return self._usage.of(entry.id)

    def strength(self, entry: Entry) -> float:
        """From 0 to 1: its importance, raised by the user's repeats and lowered by disuse."""
        return upkeep.strength(entry, self.usage(entry), clock.now().date())

    def strengths(self, entries: Iterable[Entry]) -> dict[str, float]:
        """By id. It takes one query, however many they are."""
        usages, today = self._usage.of_all(), clock.now().date()
        return {entry.id: upkeep.strength(entry, usages.get(entry.id, Usage()), today) for entry in entries}

    def profile(self, *, on_fault: OnFault | None = None) -> str:
        return read_profile(self._root, on_fault)

    def rules(self, *, on_fault: OnFault | None = None) -> builtins.list[str]:
        return read_rules(self._root, on_fault)

    def today(self) -> datetime.date:
        """In the user's zone, since "until Friday" ends at their midnight."""
        return clock.now().astimezone(self._zone).date()

    def close(self) -> None:
        self._search.close()

    def _current(self, entries: Iterable[Entry]) -> builtins.list[Entry]:
        today = self.today()
        return [entry for entry in entries if entry.status(today) == "current"]

    def _rewrite(
        self, verb: str, id: str, alter: Callable[[Entry], Entry], evidence: str, lesson: bool
    ) -> Entry:
        with self.batch(summary(verb, self.get(id).text), lesson=lesson, evidence=evidence) as batch:
            old = batch.contents.get(id)
            new = checked_entry(replace(alter(old), evidence=evidence or old.evidence), self._secrets())
            if new != old and batch.lesson and not evidence:  # nothing was inferred: the user did it
                new = replace(new, by_hand=True)
            entry = batch.replace(old, new) or old
        return replace(entry, change=batch.change)


def _check_kind(kind: str) -> None:
    if kind not in get_args(Kind):
        raise UsageError(f"Unknown kind of memory {kind!r}. Use fact, preference or episode.")


def _items(open_items: Sequence[str]) -> tuple[str, ...]:
    return (open_items,) if isinstance(open_items, str) else tuple(open_items)


def _restated(known: Entry, new: Entry) -> Entry:
    """Saying it again may bring a new last day or new open items, or make it private."""
    items = tuple(dict.fromkeys(known.open_items + new.open_items)) if known.kind == "episode" else ()
    return replace(
        known, expires=new.expires or known.expires, private=new.private or known.private, open_items=items
    )


def _is_users_repeat(known: Entry, new: Entry) -> bool:
    """Only the user's words count, and those that made the entry count once."""
    if new.session is not None and new.session == known.session:
        return False
    return new.origin == "user" or bool(new.evidence and new.session)
