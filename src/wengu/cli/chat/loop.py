"""Read a line, act on it, and go on whatever happens to one turn."""

import asyncio
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext

import click

from wengu.cli.chat.mentions import find_mentions
from wengu.cli.chat.screen import Screen
from wengu.cli.chat.steering import TypedAhead
from wengu.cli.commands.sessions import records_of, show_transcript
from wengu.cli.consolidating import settle
from wengu.cli.introduction import introduce_if_new
from wengu.cli.options import open_agent
from wengu.cli.output import is_terminal, note, show_error
from wengu.cli.reading import piped_lines
from wengu.cli.showing import show_all
from wengu.cli.speech import language_for
from wengu.core.errors import WenguError
from wengu.core.events import Imported, TurnStarted
from wengu.core.language import Phrase, in_language
from wengu.core.questions import Question
from wengu.runtime.result import Result
from wengu.service.jobs.reports import take_news
from wengu.slash.commands import run_command
from wengu.slash.conversation import open_conversation
from wengu.slash.values import Line, Outcome, Quit, RunRecipe, Send, State, Switched

_GREETING = Phrase(
    "Wengu, on {model}. /help lists the commands; Ctrl-D leaves.",
    "温故，使用 {model}。输入 /help 查看命令，按 Ctrl-D 退出。",
)
_NOTHING_TO_CONTINUE = Phrase("No earlier conversation; this is a new one.", "没有之前的对话，已开始新对话。")
_ATTACHING = Phrase("  @ Attaching {name}", "  @ 附上 {name}")
_NO_FILE = Phrase("  @ Not attached, as there is no such file: {name}", "  @ 没有这个文件，未附上：{name}")
_STOPPED = Phrase("  - Stopped.", "  - 已停止。")
_TURNS_RECAPPED = 3


class Chat:
    def __init__(self) -> None:
        self._is_typed = is_terminal(sys.stdin)
        self._screen = Screen()
        self._typed_ahead = TypedAhead(self._steer, self._screen.show_typing)
        self._waiting: deque[str] = deque()
        self._agent = open_agent(self._ask if self._is_typed else None)
        self._state = State(self._agent, language=language_for(self._agent), at_terminal=True)
        self._has_failed = self._is_over = False

    def run(self, *, latest: bool, resume: str | None) -> None:
        if self._is_typed:
            self._aside(_GREETING, model=self._agent.model.profile.name)
        name = self._agent.sessions.latest() if latest else resume
        if name is not None:
            self._resume(name)
        elif latest:
            self._aside(_NOTHING_TO_CONTINUE)
        self._show_news()
        for line in self._lines():
            self._waiting.append(line.strip())
            while self._waiting and not self._is_over:
                self._handle(self._waiting.popleft())
            if self._is_over:
                break
            self._show_news()
        settle(self._agent)
        if self._has_failed and not self._is_typed:
            raise click.exceptions.Exit(1)

    def _show_news(self) -> None:
        """A pipe's reader wants only its answers, so what jobs have said waits for a person."""
        if self._is_typed:
            show_all(*map(Line, take_news(self._agent.kit, self._state.named_session, self._state.language)))

    def _resume(self, name: str) -> None:
        records_of(self._agent, name)  # refuses an unknown name
        for outcome in open_conversation(self._state, name):
            if self._is_typed:
                self._carry_out(outcome)

    def _lines(self) -> Iterator[str]:
        if not self._is_typed:
            yield from piped_lines()
            return
        from wengu.cli.chat.keyboard import typed_messages

        if first := introduce_if_new(self._agent, self._state.language):
            yield first
        yield from typed_messages(self._state)

    def _handle(self, line: str) -> None:
        try:
            outcomes = run_command(line, self._state) if line else []
            for outcome in [Send(line)] if outcomes is None else outcomes:
                self._carry_out(outcome)
        except WenguError as error:
            self._has_failed = True
            show_error(in_language(error, self._state.language))
        except KeyboardInterrupt:
            if not self._is_typed:
                raise
            note(_STOPPED.say(self._state.language), color="yellow")

    def _with_files(self, message: Send) -> Send:
        """Piped text may be anybody's, so it attaches nothing."""
        if message.is_retry or not self._is_typed:
            return message
        mentions = find_mentions(message.text, self._agent.workspace)
        for phrase, names in ((_ATTACHING, mentions.files), (_NO_FILE, mentions.missing)):
            for name in names:
                self._aside(phrase, name=name)
        return Send(mentions.text, mentions.files, message.skill)

    def _carry_out(self, outcome: Outcome) -> None:
        match outcome:
            case Send(text):
                self._state.language = language_for(self._agent, text)
                self._take_turn(self._with_files(outcome))
            case RunRecipe():
                self._take_turn(outcome)
            case Switched() if self._state.session:
                self._recap(self._state.session)
            case Switched():
                settle(self._agent)
            case Quit():
                self._is_over = True
            case _:
                show_all(outcome)

    def _recap(self, session: str) -> None:
        records = records_of(self._agent, session)
        starts = [at for at, each in enumerate(records) if isinstance(each.event, TurnStarted | Imported)]
        show_transcript(records[min(starts[-_TURNS_RECAPPED:], default=0) :])

    def _take_turn(self, request: Send | RunRecipe) -> None:
        with self._screen.turn(self._state.language):
            result = asyncio.run(self._run(request))
        if result.status != "done":
            raise WenguError(result.error or result.status)

    async def _run(self, request: Send | RunRecipe) -> Result:
        # Named before the turn, so that an interrupted first turn is still part of this conversation.
        agent, session, on_event = self._agent, self._state.named_session(), self._screen.on_event
        with self._typed_ahead.listening() if self._is_typed else nullcontext():
            if isinstance(request, RunRecipe):
                return await agent.arun_skill(
                    request.skill, request.values, session=session, on_event=on_event
                )
            return await agent.arun(
                request.text, session=session, on_event=on_event, files=request.files, skill=request.skill
            )

    def _steer(self, line: str) -> None:
        """A command, a message with files, or one that comes too late for this turn, waits for its end."""
        try:
            must_wait = line.startswith(("/", "／")) or find_mentions(line, self._agent.workspace).files
            if must_wait or not self._agent.steer(line):
                self._waiting.append(line)
        except WenguError as error:  # the screen refused the line; the turn goes on
            show_error(in_language(error, self._state.language))

    async def _ask(self, question: Question) -> str | None:
        with self._typed_ahead.paused():
            return await self._screen.ask(question)

    def _aside(self, phrase: Phrase, **values: object) -> None:
        show_all(Line(phrase.say(self._state.language, **values), "aside"))
