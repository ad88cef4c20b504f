"""Noticing work that was done twice, in separate conversations, without feedback."""

import hashlib
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from wengu.core.events import RecipeStarted
from wengu.core.turns import Turn, split_turns
from wengu.learning.phrases import asks_for_writing
from wengu.learning.signals.feedback import finds_fault
from wengu.learning.uses import position_of
from wengu.sessions.conversation import Conversation
from wengu.tools.kit import Kit

if TYPE_CHECKING:
    from wengu.learning.drafting import Draft

_SIGHTINGS_COMPARED = 10
_MAX_RESULT_CHARACTERS = 200_000  # nobody asked for this search, so nobody should wait for it


class Patterns:
    """Only a hash of the steps is stored. The words stay in their conversations."""

    def __init__(self, kit: Kit) -> None:
        self._kit, self._database, self._sessions = kit, kit.home.database, kit.sessions

    def repeated(self, log: Conversation) -> "Draft | None":
        """Note the latest turn, and return its draft the one time that it proves to be a pattern.

        Raises `NothingToLearnError` for a turn that makes no skill.
        """
        turns = split_turns(log.events)
        last = turns[-1]
        if last.all(RecipeStarted) or all(call.name == "calculate" for call, _ in last.actions):
            return None
        if sum(len(result.text) for _, result in last.actions) > _MAX_RESULT_CHARACTERS:
            return None
        work = [turn for turn in turns if not turn.start.is_feedback]
        from wengu.learning.drafting import draft_skill
        from wengu.learning.publishing.likeness import are_related

        if (key := _key(draft_skill(work))) is None:  # without memories, which change between sightings
            return None
        rows = self._database.query(
            "SELECT session, turn, is_proposed FROM skill_patterns WHERE owner = ? AND shape = ? "
            "ORDER BY is_proposed DESC, rowid DESC LIMIT ?",
            (self._database.owner, key, _SIGHTINGS_COMPARED),
        )
        alike = [
            (session, is_proposed, turn)
            for session, position, is_proposed in rows
            if (turn := self._turn(session, position)) and are_related(turn.start.text, last.start.text)
        ]
        if any(is_proposed for _, is_proposed, _ in alike):
            return None
        is_pattern = any(session != log.name and turn.feedback is None for session, _, turn in alike)
        with self._database.transaction() as execute:
            row = (self._database.owner, key, log.name, position_of(last, log.events), is_pattern)
            execute("INSERT INTO skill_patterns VALUES (?, ?, ?, ?, ?)", row)
        if not is_pattern:
            return None
        return draft_skill(work, self._kit.memory.list() if self._kit.settings.memory_enabled else [])

    def _turn(self, session: str, position: int) -> Turn | None:
        """None if it was rewound, or the user's next words rejected it."""
        events = self._sessions.open(session).events if self._sessions.exists(session) else []
        turns = split_turns(events)
        for turn, later in zip_longest(turns, turns[1:]):
            if position < len(events) and turn.start is events[position]:
                return None if later and finds_fault(later.start.text) else turn
        return None


def _key(draft: "Draft") -> str | None:
    """None for what is not worth a skill, such as looking into one file."""
    from wengu.learning.publishing.likeness import is_generic, shape

    recipe, actions = draft.skill.recipe, draft.lesson.actions
    is_slight = is_generic(recipe) if recipe else len(actions) < 2
    if is_slight and not asks_for_writing(draft.lesson.request):
        return None
    steps: Sequence[str] = shape(recipe) if recipe else [action.call.name for action in actions]
    return hashlib.sha256("\n".join(steps).encode("utf-8", "replace")).hexdigest()[:16]
