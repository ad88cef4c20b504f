"""Making or changing a skill on the user's word. Few turns do, so it is loaded only for them."""

import asyncio
from collections.abc import Callable, Sequence

from wengu.core.errors import UsageError
from wengu.core.events import Learned, Notice, RecipeEnded
from wengu.core.frozen import frozen
from wengu.core.language import Language
from wengu.core.model import Model
from wengu.core.turns import Turn, split_turns
from wengu.learning.conventions.announcements import Announcement, later_sentences
from wengu.learning.conventions.changes import changes_by
from wengu.learning.curator import Curator
from wengu.learning.direct import dictated_skill, named
from wengu.learning.drafting import Draft, draft_skill
from wengu.learning.generalising import generalise, needs_generalising
from wengu.learning.lesson import NothingToLearnError, find_lesson
from wengu.learning.praise import gives_an_order
from wengu.learning.publishing.publisher import NOT_SAVED, Publisher
from wengu.learning.publishing.writes import KNOWN
from wengu.learning.signals.feedback import finds_fault
from wengu.learning.signals.witness import Witness, tasks_in
from wengu.learning.task_turns import task_in_hand
from wengu.memory.entry import Entry
from wengu.runtime.turn import TurnRunner
from wengu.sessions.conversation import Conversation
from wengu.skills.fitting.fit import Verdict
from wengu.skills.matching import match_recipe
from wengu.skills.store import SkillStore


@frozen
class SkillSaver:
    skills: SkillStore
    publisher: Publisher
    curator: Curator
    witness: Witness
    memories: Callable[[], Sequence[Entry]]
    learning_model: Callable[[], Model | None]

    async def praised(self, log: Conversation, turns: Sequence[Turn], language: Language) -> Learned | Notice:
        try:
            draft = self._draft(turns)
            await self.witness.approve(log, language)
        except NothingToLearnError as reason:
            return Notice(NOT_SAVED.say(language, reason=reason.say(language)))
        finally:
            self.curator.after_praise(log, tasks_in(log)[-1])
        draft = await self._generalised(draft, log)
        line = await asyncio.to_thread(self.publisher.publish, draft, confirmed=True, turns=turns)
        if isinstance(line, Learned):
            self.curator.after_lesson(log)
        return line

    async def requested(
        self, log: Conversation, turns: Sequence[Turn], name: str | None, language: Language
    ) -> Learned | Notice:
        try:
            draft = draft_skill(turns, self.memories())
            await self.witness.approve(log, language)
        except NothingToLearnError as reason:
            return Notice(NOT_SAVED.say(language, reason=reason.say(language)))
        draft = named(await self._generalised(draft, log), name)
        return await asyncio.to_thread(
            self.publisher.publish, draft, confirmed=True, requested=True, turns=turns
        )

    def dictated(self, name: str, instructions: str) -> Learned | Notice:
        return self.publisher.publish(dictated_skill(name, instructions), confirmed=True, requested=True)

    def reword(self, said: Announcement, message: str, log: Conversation, runner: TurnRunner) -> bool:
        """True if that answers the message: it changed a skill, and does not go on to ask for work."""
        # With work in hand, a message is about that work, unless it calmly names the text to be replaced.
        if task_in_hand(split_turns(log.events)) and (finds_fault(message) or not said.old):
            return False
        skills = self.skills.usable()
        if not (changes := changes_by(said, skills)):
            return False
        asks_more = any(
            gives_an_order(each) or match_recipe(skills, each) for each in later_sentences(message)
        )
        if runner.memory and not asks_more:  # first, so that `wengu undo` takes back the skill's change
            runner.memory.store_statements(log, message, runner.language)
        lines = [self.publisher.reword(change, message, runner.language) for change in changes]
        for line in lines if asks_more else lines[:-1]:
            log.emit(line)
        if not asks_more:
            runner.acknowledge(message, lines[-1])
        return not asks_more

    async def _generalised(self, draft: Draft, log: Conversation) -> Draft:
        if not needs_generalising(draft):
            return draft
        try:
            model = self.learning_model()
            return await generalise(draft, model, log) if model else draft
        except UsageError:  # no model is set up, and code's draft needs none
            return draft

    def _draft(self, turns: Sequence[Turn]) -> Draft:
        """A recipe that did a task in its confirmed wording, unaided, has nothing to learn from it."""
        lesson = find_lesson(turns)
        ran = [event.skill for event in turns[-1].all(RecipeEnded) if event.outcome == "success"]
        match = match_recipe(self.skills.usable(), lesson.request) if ran else None
        is_confirmed = match is not None and match.fit.verdict is Verdict.CONFIRMED
        if match and is_confirmed and match.skill.name in ran and not lesson.corrections:
            raise NothingToLearnError(KNOWN, name=match.skill.name)
        return draft_skill(turns, self.memories())
