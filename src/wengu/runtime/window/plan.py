"""Choosing what a compaction keeps."""

from collections.abc import Callable, Sequence

from wengu.core.events import Event, Imported, Steered, TurnStarted
from wengu.core.frozen import frozen
from wengu.core.model import Reply
from wengu.runtime.window.view import Passage, View

RECENT_ROUNDS = 5

_TARGET = 0.6  # of the limit, so that the next compaction is many steps away
_START_SHARE = 0.2
_NOTE_SHARE = 0.15
_MOST_NOTE_TOKENS = 3000
_LEAST_RESULT_CHARACTERS = 100


@frozen
class Plan:
    opening: list[Passage]
    middle: list[Passage]
    """What the summary replaces."""
    active: list[Passage]
    recent: list[Passage]
    note_tokens: int
    result_characters: int | None


def active_request(passages: Sequence[Passage]) -> list[Passage]:
    """The latest request, and what the user has added to it since."""
    found = []
    for passage in reversed(passages):
        if isinstance(passage.event, TurnStarted | Steered):
            found.append(passage)
        if isinstance(passage.event, TurnStarted):
            break
    return found[::-1]


def plan_compaction(
    view: View, events: Sequence[Event], count: Callable[[int], int], limit: int, *, keep_images: bool
) -> Plan:
    """`count` gives the size of a prompt whose messages have a given estimate."""
    choice = _Choice(view, events, count, limit, keep_images)
    tighter = choice.keep_newest_round()
    start = choice.keep_start()
    resumed = view.compaction.resume if view.compaction else 0
    if not tighter:
        choice.keep_recent_rounds(resumed)
    kept, rest = choice.kept, choice.rest
    cut = max(resumed, rest[-1].position + 1 if rest else 0)
    early = [kept[position] for position in sorted(kept) if position < cut]
    opening = [passage for passage in early if passage is start]
    recent = [kept[position] for position in sorted(kept) if position >= cut]
    return Plan(opening, rest, early[len(opening) :], recent, choice.note_tokens, tighter)


class _Choice:
    """Moves passages from `rest` to `kept` while they fit. The active request is kept from the outset."""

    def __init__(
        self, view: View, events: Sequence[Event], count: Callable[[int], int], limit: int, keep_images: bool
    ) -> None:
        self._view, self._events, self._count, self._limit = view, events, count, limit
        self._keep_images = keep_images
        passages = [view.passage(events, each.position, view.result_characters) for each in view.passages]
        self._first, self._active = passages[0], active_request(passages)
        self.kept = {passage.position: passage for passage in self._active}
        self.rest = [passage for passage in passages if passage.position not in self.kept]
        room = limit - count(_sum(self._active))
        self.note_tokens = max(0, min(int(limit * _NOTE_SHARE), _MOST_NOTE_TOKENS, room // 3))

    def keep_newest_round(self) -> int | None:
        """The model has not read it yet, so it may fill the window. Returns any harder clip that it took."""
        rest, usual = self.rest, self._view.result_characters
        while rest and self._active and rest[-1].position > self._active[0].position:
            newest, characters = rest[-1], usual
            while not self._fits(newest) and characters // 2 >= _LEAST_RESULT_CHARACTERS:
                characters //= 2
                newest = self._view.passage(self._events, newest.position, characters)
            if not self._fits(newest):
                break
            self.kept[rest.pop().position] = newest
            if isinstance(newest.event, Reply):
                return characters if characters < usual else None
        return None

    def keep_start(self) -> Passage | None:
        """Returns the conversation's first message if it is still in view, kept or not."""
        start = self._first
        if any(isinstance(event, TurnStarted | Imported) for event in self._events[: start.position]):
            return None
        is_small = start.tokens <= self._limit * _START_SHARE
        if start.position not in self.kept and is_small and self._fits(start):
            self.kept[self.rest.pop(0).position] = start
        return start

    def keep_recent_rounds(self, earliest: int) -> None:
        rounds = sum(isinstance(passage.event, Reply) for passage in self.kept.values())
        while self.rest and (latest := self.rest[-1]).position >= earliest and self._fits(latest, _TARGET):
            rounds += isinstance(latest.event, Reply)
            if rounds > RECENT_ROUNDS:
                break
            self.kept[latest.position] = self.rest.pop()

    def _fits(self, passage: Passage, share: float = 1) -> bool:
        if not self._keep_images and isinstance(passage.event, TurnStarted) and passage.event.images:
            return False
        tokens = _sum(list(self.kept.values())) + self.note_tokens + passage.tokens
        return self._count(tokens) <= self._limit * share


def _sum(passages: Sequence[Passage]) -> int:
    return sum(passage.tokens for passage in passages)
