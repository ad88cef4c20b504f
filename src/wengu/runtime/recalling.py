"""What memory supplies to a turn: which notes, how firmly put, and what is taken back."""

import asyncio
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence

from wengu.core import clock
from wengu.core.errors import UsageError, WenguError
from wengu.core.events import Event, StrengthSet, ToolFinished
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase
from wengu.core.model import ModelProfile
from wengu.core.patterns import Pattern
from wengu.core.turns import Turn, split_turns
from wengu.home.secrets import find_secrets
from wengu.home.settings import Settings
from wengu.memory.entry import Entry
from wengu.memory.gate import (
    is_only_statements,
    private_statements,
    read_message,
    standing_request,
    superseded_by,
)
from wengu.memory.recall import Recollection, is_standing, recall
from wengu.memory.relevance import mentions
from wengu.memory.store import MemoryStore
from wengu.runtime.context import PRESET_FILES, Supply, memories_in_force, note
from wengu.runtime.open_items import without_raised
from wengu.runtime.window.limits import guessed_window, latest_window
from wengu.runtime.window.tokens import estimate, shorten
from wengu.runtime.withholding import private_texts
from wengu.sessions.conversation import Conversation
from wengu.sessions.store import SessionStore
from wengu.skills.values import EXTENSION

_WINDOW_SHARE = 8  # the memories at strength 1 take at most this part of the window, and so do the rules
_MOST_TOKENS = 4000
_HINT_BELOW, _FIRM_ABOVE = 0.3, 0.7
_LEAST_LAYOUT_CHARACTERS = 60
_BARE_REQUEST_TOKENS = 16
_MOST_OPEN_ITEMS = 5
_TURNS_LOOKED_BACK = 12
_FOR_ONE_TURN = ("layout", "open_item")

_ABOUT_THE_PAST = Pattern(
    r"\b(?:did|was|were|last|earlier|before|yesterday|ago|remember)\b|上[次回周个]|之前|以前|昨天|记得|[了过]",
    re.IGNORECASE,
)
_ABOUT_EARLIER_WORK = Pattern(
    r"\b(?:did (?:we|you)|last time|earlier|remember)\b|上[次回]|记得|[你们]之前", re.IGNORECASE
)
_NAMES_A_FILE = Pattern(rf"\w{EXTENSION}")

_FAILED = Phrase("Going on without recalling memories: {error}", "无法读取记忆，本轮不使用记忆：{error}")
_LEFT_OUT = Phrase("Files left out of this turn: {count}. {error}", "本轮有 {count} 个文件未被使用：{error}")
_TOO_LONG = Phrase(
    "The model sees only part of {name}: there is room for about {tokens:,} tokens. Shorten it.",
    "模型只能看到 {name} 的一部分：可用空间约 {tokens:,} 个 token。请精简内容。",
)

Warn = Callable[[str], None]


def strength_set(strength: float) -> StrengthSet:
    if not isinstance(strength, int | float) or not 0 <= strength <= 1:
        raise UsageError(f"memory_strength must be a number from 0 to 1, not {strength!r}.")
    return StrengthSet(float(strength))


def strength_in(events: Sequence[Event], settings: Settings) -> float:
    chosen = (event.strength for event in reversed(events) if isinstance(event, StrengthSet))
    return next(chosen, settings.memory_strength)


@frozen
class Recalling:
    store: MemoryStore
    sessions: SessionStore
    conversation: Conversation
    model: ModelProfile
    settings: Settings
    language: Language

    async def supply(self, message: str, warn: Warn, *, search: bool) -> Supply:
        """Without `search` the embedder is not loaded. A failure is a warning, and supplies nothing."""
        try:
            return await asyncio.to_thread(self._supply, message, warn, search)
        except (WenguError, OSError, sqlite3.Error) as error:
            warn(_FAILED.say(self.language, error=error))
            return Supply()

    def _supply(self, message: str, warn: Warn, search: bool) -> Supply:
        events = self.conversation.events
        earlier, strength = split_turns(events), strength_in(events, self.settings)
        told, stored = memories_in_force(earlier), self.store.list()
        overridden = overridden_in(stored, [*(turn.start.text for turn in earlier), message])
        usable = [entry for entry in stored if entry not in overridden and self._may_see(entry)]
        found = recall(self.store, usable, message, strength, search=search)
        room = self._room()
        presets = self._presets(room, strength, told, warn)
        chosen = _within(round(room * strength), self._helpful(found, message), strength)
        notes = presets | {_text(entry): _kind(entry, strength) for entry in chosen}
        if fresh := [entry for entry in chosen if _text(entry) not in told]:
            self.store.record_use([entry.id for entry in fresh], self.conversation.name)
        recurs = (found.precedent in chosen or self._would_copy(message)) and not is_only_statements(message)
        precedent = self._precedent(found, message, told, room // 2) if recurs else {}
        current = {*presets, *map(_text, stored)}
        lasting = [text for text, kind in told.items() if kind not in _FOR_ONE_TURN]
        unwanted = set(map(_text, overridden if strength else stored))
        private = _private(stored, earlier, message, {*told, *notes})
        is_private_task = any(entry and entry.private for entry in (found.precedent, *found.unfinished))
        return Supply(
            notes={text: kind for text, kind in (notes | precedent).items() if text not in told},
            withdrawn=[text for text in lasting if text not in current],
            set_aside=[text for text in lasting if text in unwanted],
            private=[*private, *(precedent if is_private_task else ())],
        )

    def _helpful(self, found: Recollection, message: str) -> list[Entry]:
        """Told of a merely similar episode, a weak model answers from it and leaves its tools alone."""
        if self.model.tier == "capable" or (_asks_about_episodes(message) and not found.precedent):
            return found.entries
        wanted = None if self._would_copy(message) else found.precedent
        return [entry for entry in found.entries if entry.kind != "episode" or entry is wanted]

    def _would_copy(self, message: str) -> bool:
        """Shown last time's work, a weak model repeats it and drops the news in the message."""
        is_telling = estimate(message) > _BARE_REQUEST_TOKENS and not message.rstrip().endswith(("?", "？"))
        return self.model.tier == "weak" and is_telling

    def _may_see(self, entry: Entry) -> bool:
        is_of_now = entry.kind == "episode" and entry.session == self.conversation.name
        return not is_of_now and (self.model.is_local or not entry.private)

    def _room(self) -> int:
        known = latest_window(self.conversation.events)
        learned = known.tokens if known and known.model == self.model.name else None
        window = learned or self.model.context_window or self.settings.context_window
        return min((window or guessed_window(self.model)) // _WINDOW_SHARE, _MOST_TOKENS)

    def _presets(self, room: int, strength: float, told: dict[str, str], warn: Warn) -> dict[str, str]:
        """The profile and the rules. Rules are orders and no memories, so strength does not touch them."""
        presets = {}
        faults: list[WenguError] = []
        for kind, text, tokens in (
            ("profile", self.store.profile(on_fault=faults.append) if strength else "", room // 2),
            ("rule", "\n".join(self.store.rules(on_fault=faults.append)), room),
        ):
            whole = "\n".join(line for line in text.strip().splitlines() if not find_secrets(line))
            if short := shorten(whole, tokens):
                presets[short] = kind
            if short != whole and short not in told:
                warn(_TOO_LONG.say(self.language, name=PRESET_FILES[kind], tokens=tokens))
        if faults:
            warn(_LEFT_OUT.say(self.language, count=len(faults), error=faults[0]))
        return presets

    def _precedent(
        self, found: Recollection, message: str, told: dict[str, str], room: int
    ) -> dict[str, str]:
        """What the last time left: a layout to follow, and the open items that the user has not raised."""
        episode = found.precedent
        if episode is None:
            return {}
        left = (item for each in found.unfinished for item in each.open_items)
        items = [i for i in left if not (mentions(message, i) or find_secrets(i))][-_MOST_OPEN_ITEMS:]
        is_first = "layout" not in told.values() and not self._would_copy(message)
        layout = shorten(self._last_answer(episode.session), room) if episode.session and is_first else ""
        return ({layout: "layout"} if layout else {}) | dict.fromkeys(items, "open_item")

    def _last_answer(self, session: str) -> str:
        """The last answer that is a piece of work, and that the user did not rate as wrong."""
        events = self.sessions.open(session).events
        if private_texts(events):  # it may echo them, and would outlive that conversation's guard
            return ""
        for turn in reversed(split_turns(events)):
            answer = without_raised(turn.end.output)
            is_work = "\n" in answer or estimate(answer) * 4 >= _LEAST_LAYOUT_CHARACTERS
            is_accepted = turn.end.status == "done" and not (turn.feedback and turn.feedback.rating == "bad")
            if is_work and is_accepted:
                return answer
        return ""


def _asks_about_episodes(message: str) -> bool:
    """Beside a file's name, a past tense asks what the file holds: "What did I spend in costs.csv?"."""
    sign = _ABOUT_EARLIER_WORK if _NAMES_A_FILE.search(message) else _ABOUT_THE_PAST
    return sign.search(message) is not None


def _text(entry: Entry) -> str:
    return f"{entry.date}: {entry.text}" if entry.kind == "episode" and entry.date else entry.text


def _kind(entry: Entry, strength: float) -> str:
    if entry.kind == "episode":
        return "episode"
    if entry.is_hearsay:
        return "hearsay"
    if strength < _HINT_BELOW:
        return "hint"
    if strength > _FIRM_ABOVE:
        return "firm"
    return "preference" if is_standing(entry) or (entry.scope and entry.kind == "preference") else "memory"


def _within(tokens: int, entries: Sequence[Entry], strength: float) -> list[Entry]:
    chosen = []
    for entry in entries:
        size = estimate(note(_kind(entry, strength), _text(entry)))
        if size <= tokens and not find_secrets(entry.text):
            chosen.append(entry)
            tokens -= size
    return chosen


def overridden_in(entries: Sequence[Entry], messages: Sequence[str]) -> set[Entry]:
    """The entries that the user has spoken against in this conversation, and not asked for again since."""
    overridden: set[Entry] = set()
    for position, message in enumerate(messages if entries else (), 1):
        request = standing_request(messages[max(0, position - _TURNS_LOOKED_BACK) : position - 1])
        for statement in read_message(message, today=clock.now().date(), last_request=request):
            # What was said for good in an earlier message is in the store by now, unless it was undone.
            if statement.lasts != "always" or position == len(messages):
                overridden.update(superseded_by(statement, entries))
            if statement.lasts == "always":
                overridden -= {entry for entry in overridden if entry.text == statement.text}
    return overridden


def _private(
    entries: Sequence[Entry], earlier: Sequence[Turn], message: str, told: set[str]
) -> Iterator[str]:
    """The private texts that the conversation holds: as notes, in the user's words, or from a tool."""
    yield from (s.evidence for s in private_statements(message, today=clock.now().date()))
    if not (private := [entry for entry in entries if entry.private]):
        return
    results = (event.result.text for turn in earlier for event in turn.all(ToolFinished))
    seen = "\n".join([*(turn.start.text for turn in earlier), *results])
    for entry in private:
        if _text(entry) in told or entry.text in seen or (entry.evidence and entry.evidence in seen):
            yield _text(entry)
