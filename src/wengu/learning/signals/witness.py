"""Gathering the signals while the user is there."""

from collections.abc import Callable, Sequence
from functools import partial

from wengu.core.errors import UsageError
from wengu.core.events import Event, Judged, LiveEvent, Notice, TurnStarted
from wengu.core.frozen import frozen
from wengu.core.language import Language
from wengu.core.model import Model, Purpose
from wengu.core.turns import Turn, split_turns
from wengu.learning.corrections import keep_correction
from wengu.learning.signals.assessment import assess
from wengu.learning.signals.drafts import notice_edits
from wengu.learning.signals.objections import require_clear_success
from wengu.runtime.remembering import Remembering
from wengu.sessions.conversation import Conversation
from wengu.tools.kit import Kit


def tasks_in(log: Conversation) -> list[Turn]:
    return [turn for turn in split_turns(log.events) if not turn.start.is_feedback]


@frozen
class _WithMessage:
    """The log as it would read had the words of a command been the next message."""

    log: Conversation
    text: str

    @property
    def events(self) -> Sequence[Event]:
        return [*self.log.events, TurnStarted(self.text)]

    def emit(self, event: LiveEvent) -> None:
        self.log.emit(event)


class Witness:
    def __init__(self, kit: Kit, model: Callable[[Purpose], Model]) -> None:
        self._kit, self._model = kit, model

    def notice_edits(self, log: Conversation) -> list[str]:
        return notice_edits(self._kit, log)

    def remember_correction(self, log: Conversation, text: str, language: Language) -> None:
        """Criticism by command passes the same memory gate as criticism in the conversation."""
        from wengu.runtime.recipes.direct import COMMAND

        kit, start = self._kit, tasks_in(log)[-1].start
        is_off = start.without_memory and not start.text.startswith(COMMAND)  # a command never has it on
        if text and kit.settings.memory_enabled and not (start.is_test or is_off):
            memory = Remembering(kit.memory, log.name, kit.settings.timezone, partial(keep_correction, kit))
            memory.store_statements(_WithMessage(log, text), text, language)

    async def approve(self, log: Conversation, language: Language) -> None:
        """Raises `NothingToLearnError` unless the other signals agree with praise of the latest task."""
        turn = tasks_in(log)[-1]
        require_clear_success(turn)
        has_judge = self._kit.settings.judge_model is not None and not self._kit.home.incognito
        if has_judge and assess(turn).judged is None and (judged := await self._judge(turn, log)):
            from wengu.learning.signals.judging import own_work_warning

            if warning := own_work_warning(judged, self._kit.sessions, language):
                log.emit(Notice(warning))
            require_clear_success(tasks_in(log)[-1])

    async def _judge(self, turn: Turn, log: Conversation) -> Judged | None:
        try:
            model, working = self._model("judge"), self._model("main")
        except UsageError as error:  # a judge that is not set up is no signal
            log.emit(Notice(str(error)))
            return None
        from wengu.learning.signals.judging import judge

        return await judge(turn, model, log, is_own_work=model.profile.name == working.profile.name)
