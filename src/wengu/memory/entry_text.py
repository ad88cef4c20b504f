"""What an entry's text may hold, and when two texts are the same."""

import hashlib
from collections.abc import Collection, Container
from dataclasses import replace
from datetime import date
from numbers import Real

from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.core.patterns import Pattern
from wengu.home.secrets import find_secrets
from wengu.home.textfiles import with_line_feeds
from wengu.memory.entry import Entry
from wengu.recall.tokens import fold

MAX_TEXT_CHARACTERS = 10_000
MAX_OPEN_ITEMS = 100
_SUMMARY_CHARACTERS = 60
_NOT_TEXT = Pattern(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_PASTED_CODES = Pattern(r"\x1b\[[\d;]*+m|\x00")
_HOLDS_SECRET = Phrase(
    "Not remembered: it holds a secret, and memories are plain text that is sent to the model. "
    "Keep it in a password manager.",
    "没有记住：其中含有密码或密钥，而记忆是会发送给模型的明文。请把它存入密码管理器。",
)
_EMPTY = Phrase("There is nothing to remember: the text is empty.", "没有可记住的内容：文字是空的。")
_BAD_IMPORTANCE = Phrase(
    "Importance is a number from 0 to 1, not {given!r}.", "重要度应是 0 到 1 之间的数，不能是 {given!r}。"
)


def checked_entry(entry: Entry, secrets: Collection[str] = ()) -> Entry:
    """The entry as it will read back from its file. Raises `UsageError` for what cannot be stored."""
    for part in (entry.text, entry.evidence, entry.scope or "", *entry.open_items):
        if not isinstance(part, str):
            raise UsageError(f"A memory's words must be a string, not {type(part).__name__}.")
        if any(secret in part for secret in secrets):
            raise UsageError(_HOLDS_SECRET.both())
    if not (text := _checked(entry.text)):
        raise UsageError(_EMPTY.both())
    if not isinstance(entry.importance, Real) or not 0 <= entry.importance <= 1:
        raise UsageError(_BAD_IMPORTANCE.both(given=entry.importance))
    for day in (entry.date, entry.expires):
        if day is not None and type(day) is not date:  # a datetime would not read back
            raise UsageError(f"A memory's days must be of type datetime.date, not {day!r}.")
    if len(entry.open_items) > (MAX_OPEN_ITEMS if entry.kind == "episode" else 0):
        raise UsageError(f"Only an episode has open items, and at most {MAX_OPEN_ITEMS} of them.")
    return replace(
        entry,
        text=text,
        importance=round(float(entry.importance), 3),
        evidence=_checked(entry.evidence),
        scope=_checked(entry.scope or "") or None,
        open_items=tuple(filter(None, map(_checked, entry.open_items))),
    )


def _checked(text: str) -> str:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise UsageError(f"A memory holds at most {MAX_TEXT_CHARACTERS:,} characters. Split it into several.")
    text = with_line_feeds(text).replace("\xa0", " ").strip()
    if found := _NOT_TEXT.search(text):
        raise UsageError(
            f"A memory cannot hold the character U+{ord(found[0]):04X}. Remove it and try again."
        )
    if find_secrets(text):
        raise UsageError(_HOLDS_SECRET.both())
    return text


def as_seen(document: str) -> str:
    """Without what pasting leaves unseen: no-break spaces, a terminal's colours and NULs. Lines stay."""
    return _PASTED_CODES.sub("", document).replace("\xa0", " ")


def wording(text: str) -> str:
    """What two texts must share to be the same entry."""
    return " ".join(fold(text).split()).rstrip(".!。 ")


def free_id(seed: str, taken: Container[str]) -> str:
    """Seeded with the wording, so that a hand-typed bullet keeps its id without being rewritten."""
    while (candidate := hashlib.sha256(seed.encode()).hexdigest()[:8]) in taken:
        seed = candidate
    return candidate


def summary(verb: str, text: str) -> str:
    """A change's line in the journal."""
    line = " ".join(text.split())
    return f"{verb}: {line if len(line) <= _SUMMARY_CHARACTERS else line[:_SUMMARY_CHARACTERS] + '…'}"
