"""Hearing the user's feedback: what confirms the last result, corrects it, or asks to keep it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from wengu.checks.layout import has_words
from wengu.core.errors import UsageError
from wengu.core.events import FeedbackGiven, Learned, Notice, Planned, Rating, Reported
from wengu.core.language import Language, Phrase, detect_language
from wengu.core.messages import Image
from wengu.core.turns import Turn, split_turns
from wengu.learning.conventions.announcements import read_announcement
from wengu.learning.curator import Curator
from wengu.learning.praise import is_praise, lets_it_stand, opening_praise
from wengu.learning.signals.feedback import finds_fault
from wengu.learning.signals.witness import Witness, tasks_in
from wengu.runtime.rewind import Rewinder
from wengu.runtime.turn import TurnRunner
from wengu.sessions.conversation import Conversation

if TYPE_CHECKING:
    from wengu.learning.saving import SkillSaver

_NOTED_BAD = Phrase(
    "Noted. Tell me the right way in this conversation, and I can learn it.",
    "已记录。请在这个对话里告诉我正确的做法，我就能学会。",
)
_ONLY_A_TEST = Phrase("Noted. A test run teaches nothing.", "已记录。测试运行不用于学习。")
_NO_TURN = Phrase("There is no turn to rate yet.", "还没有可评价的回答。")
_NO_WORK = Phrase("There is no work to save yet.", "还没有可保存的工作。")


def _confirmation(message: str, turn: Turn) -> str | None:
    """The words that confirm the turn. Fewer will do if code came to the very line that the user showed."""
    was_taught, line = bool(turn.all(Planned)), turn.end.output.strip().rpartition("\n")[2]
    if was_taught and len(line) > 1 and has_words(turn.start.text, line) and lets_it_stand(message):
        return message
    return opening_praise(message, was_taught=was_taught)


class Teacher:
    def __init__(
        self,
        saver: Callable[[], "SkillSaver"],
        curator: Curator,
        witness: Witness,
        rewinder: Rewinder,
        language: Language | None,
    ) -> None:
        self._saver, self._curator, self._witness = saver, curator, witness
        self._rewinder = rewinder
        self._language = language

    async def hear(
        self, log: Conversation, runner: TurnRunner, message: str, images: Sequence[Image] = ()
    ) -> None:
        """Run the turn for a message, first taking any confirmation of the last result that it opens with."""
        plan = None
        if not runner.is_test:
            self._notice_edits(log)
            last = next(reversed(split_turns(log.events)), None)
            if last and await self._confirm(last, message, log, runner):
                return
            said = None if images else read_announcement(message)
            if said and self._saver().reword(said, message, log, runner):
                return
            plan = await self._plan(last, message, log, runner) if last else None
        await runner.run(message, images, plan)
        await self._curator.after_turn(log, runner.language)

    async def rate(self, log: Conversation, rating: Rating, text: str) -> list[str]:
        """Feedback by command. Returns the lines for the user, which are logged too."""
        start = len(log.events)
        self._notice_edits(log)
        line = await self.take_feedback(log, rating, text)
        rated = len(log.events)
        if rating == "bad":
            self._witness.remember_correction(log, text, self._language or detect_language(text))
        has_told = any(isinstance(event, Learned) for event in log.events[rated:])
        if not (has_told and line.text in (_NOTED_BAD.en, _NOTED_BAD.zh)):  # which asks for the right way
            log.emit(line)
        return [event.text for event in log.events[start:] if isinstance(event, Notice | Learned)]

    async def take_feedback(self, log: Conversation, rating: Rating, text: str) -> Learned | Notice:
        """Rate the latest turn and learn from it. Returns the line for the user, which the caller logs."""
        turns = tasks_in(log)
        if not turns:
            raise UsageError(_NO_TURN.both())
        log.emit(FeedbackGiven(rating, text))
        language = self._language or detect_language(turns[-1].start.text)
        if turns[-1].start.is_test:
            return Notice(_ONLY_A_TEST.say(language))
        if rating == "bad":
            news = self._curator.after_criticism(log, turns[-1], language)
            noted = _NOTED_BAD.say(self._language or (detect_language(text) if text else language))
            return Notice(" ".join([noted, *news]))
        return await self._saver().praised(log, turns, language)

    async def save_work(self, log: Conversation, name: str | None) -> Learned | Notice:
        """Save the latest work because the user asks, which confirms it too."""
        turns = tasks_in(log)
        if not turns:
            raise UsageError(_NO_WORK.both())
        language = self._language or detect_language(turns[-1].start.text)
        if turns[-1].start.is_test:
            return Notice(_ONLY_A_TEST.say(language))
        return await self._saver().requested(log, turns, name, language)

    def save_instructions(self, name: str, instructions: str) -> Learned | Notice:
        return self._saver().dictated(name, instructions)

    def _notice_edits(self, log: Conversation) -> None:
        for line in self._witness.notice_edits(log):
            log.emit(Notice(line))

    async def _confirm(self, last: Turn, message: str, log: Conversation, runner: TurnRunner) -> bool:
        """Take any praise of the last turn, or wish to save it. Returns whether that answers the message."""
        from wengu.learning.direct import save_request

        if asked := save_request(message):
            runner.acknowledge(message, await self.save_work(log, asked.name))
            return True
        was_taught = bool(last.all(Planned))
        # After a job's report, thanks are for that.
        if not (last.actions or was_taught) or last.feedback or last.all(Reported):
            return False
        was_asked = last.end.output.endswith(("?", "？"))
        if is_praise(message, answers_question=was_asked, was_taught=was_taught):
            runner.acknowledge(message, await self.take_feedback(log, "good", message))
            return True
        if praise := _confirmation(message, last):
            log.emit(await self.take_feedback(log, "good", praise))
        return False

    async def _plan(self, last: Turn, message: str, log: Conversation, runner: TurnRunner) -> Planned | None:
        """Take any criticism, and read the steps that the message gives."""
        from wengu.learning.instructions.following import plan_for

        is_criticism = finds_fault(message)
        was_rated_bad = bool(last.feedback and last.feedback.rating == "bad")
        if is_criticism and (tasks := tasks_in(log)):
            for line in self._curator.after_criticism(log, tasks[-1], runner.language):
                log.emit(Notice(line))
        is_correction = is_criticism or was_rated_bad
        return await plan_for(message, log, runner, self._rewinder, is_correction=is_correction)
