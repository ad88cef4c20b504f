"""Acting on a served person's message: a command, an answer to a question, or a turn."""

import re
from collections.abc import Sequence
from functools import partial

from wengu.channels.desk import Desk
from wengu.channels.files_in import save_all
from wengu.channels.files_out import asked_file
from wengu.channels.questions import answer, how_to_answer, may_be_late, open_question, typed_option
from wengu.channels.records.inbox import Item
from wengu.channels.records.outbox import Content, Parcel
from wengu.channels.records.places import Place
from wengu.channels.records.rows import id_of
from wengu.channels.values import File, Message
from wengu.channels.wording import written
from wengu.core.errors import UsageError
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase
from wengu.service.users import User
from wengu.sessions.names import new_name
from wengu.slash.commands import may_be_command, run_command
from wengu.slash.values import Outcome, RunRecipe, Send, State, Table

_MAX_NAME = 40
_OWN_COMMAND = re.compile(r"[/／](?:(stop|help|start)|(file)(?:\s+(.+))?)", re.IGNORECASE)
_OWN_HELP = (
    (Phrase("/stop", "/stop"), Phrase("Stop the work on your messages", "停止处理你的消息")),
    (Phrase("/file PATH", "/file 路径"), Phrase("Send a file from the workspace", "发送工作区中的文件")),
    (Phrase("/pair CODE", "/pair 配对码"), Phrase("Link this account to a user", "把这个账号关联到用户")),
)
_UNREAD = Phrase(
    "I can read text, images and files, but not this kind of message.",
    "我能读文字、图片和文件，但读不了这类消息。",
)
_NOTHING_RUNS = Phrase("Nothing of yours is running here.", "这里没有正在处理的消息。")
_NOT_TAKEN = Phrase("Nothing is approved yet.", "还没有批准任何操作。")
_STILL_ASKING = Phrase(
    "That waits until my question is answered.", "请先回答上面的问题，之后再处理这条消息。"
)


@frozen
class Exchange:
    """It blocks. When it is over, its item is done or has a run."""

    desk: Desk
    item: Item
    user: User
    language: Language
    conversation: str | None

    def take(self, text: str, files: Sequence[File]) -> None:
        if not (text or files):
            raise UsageError(_UNREAD.say(self.language))
        conversation = self._enter(self.conversation)
        if files:
            with self.desk.service.agent(self.user) as agent:
                line, paths = save_all(agent, self.item.id[:8], files, self.language)
            self._submit(Send(f"{text}\n\n{line}".strip(), tuple(paths)), conversation)
        elif not (self._command(text, conversation) if may_be_command(text) else self._answer(text)):
            self._submit(Send(text), conversation)

    def _enter(self, conversation: str | None) -> str:
        name, item = conversation or f"{self.desk.name}-{new_name()}", self.item
        self.desk.places.enter(Place(self.user.id, name, item.address, item.sender, self.language))
        return name

    def _answer(self, text: str) -> bool:
        desk, item = self.desk, self.item
        if (question := open_question(desk, item)) is None:
            return False
        if (option := typed_option(question, text)) is None:
            if question.kind == "permission":
                self._say_meanwhile(
                    f"{_STILL_ASKING.say(self.language)} {how_to_answer(desk, question, item)}"
                )
            return False
        if may_be_late(desk, question, item, text):
            self._finish(Content(f"{_NOT_TAKEN.say(self.language)} {how_to_answer(desk, question, item)}"))
            return True
        desk.inbox.begin(item)
        self._finish(answer(desk, self.user, question, option))
        return True

    def _command(self, line: str, conversation: str) -> bool:
        own = _OWN_COMMAND.fullmatch(line)
        match (own[1] or own[2]).lower() if own else None:
            case "stop":
                self._stop()
            case "file" if own:
                with self.desk.service.agent(self.user) as agent:
                    file = asked_file(agent.kit, own[3] or "", self.desk.max_file_bytes, self.language)
                self._finish(file)
            case "help" | "start":
                rows = [(form.say(self.language), does.say(self.language)) for form, does in _OWN_HELP]
                return self._terminal_command("/help", conversation, Table(rows))
            case _:
                return self._terminal_command(line, conversation)
        return True

    def _terminal_command(self, line: str, conversation: str, *more: Outcome) -> bool:
        self.desk.inbox.begin(self.item)
        with self.desk.service.agent(self.user) as agent:
            state = State(agent, conversation, self.language)
            if (outcomes := run_command(line, state)) is None:
                return False
        if state.session != conversation:
            conversation = self._enter(state.session)
        words = written([*outcomes, *more])
        if request := next((each for each in outcomes if isinstance(each, Send | RunRecipe)), None):
            self._say_meanwhile(words)
            self._submit(request, conversation)
        else:
            self._finish(Content(words or "✓"))
        return True

    def _stop(self) -> None:
        """Each stopped run says so itself. The latest go first, so that none starts in the meantime."""
        beside = self.desk.inbox.running_beside(self.item)
        own = [each for each in beside if each.address.thread == self.item.address.thread]
        if not (runs := [each.run for each in reversed(own) if each.user_id == self.user.id]):
            raise UsageError(_NOTHING_RUNS.say(self.language))
        for run in runs:
            self.desk.service.runs.cancel(self.user, run)
        self._finish()

    def _submit(self, request: Send | RunRecipe, conversation: str) -> None:
        """With the item's id as its key, so that a crash here cannot make a second turn."""
        item, user = self.item, self.user
        submit = partial(self.desk.service.runs.submit, conversation=conversation, key=f"channel-{item.id}")
        match request:
            case Send(text, files, skill, is_retry):  # what is retried may be another member's message
                run = submit(user, text, files=files, skill=skill, speaker="" if is_retry else _speaker(item))
            case RunRecipe(skill, values):
                run = submit(user, f"/{skill}", skill=skill, values=values)
        self.desk.inbox.run(item, user.id, run.id)

    def _say_meanwhile(self, markdown: str) -> None:
        if markdown:
            parcel_id = id_of(self.item.id, "meanwhile")
            self.desk.outbox.post(Parcel(parcel_id, self.item.address, Content(markdown), self.user.id))

    def _finish(self, *contents: Content) -> None:
        self.desk.finish(self.item, contents, self.user)


def _speaker(item: Item) -> str:
    """In a group. A member chooses their own name, so only its words are kept, and the id follows."""
    if not (item.address.is_group and isinstance(item.inbound, Message)):
        return ""
    return " ".join(re.findall(r"[\w.-]+", f"{item.inbound.sender_name[:_MAX_NAME]} {item.sender}"))
