"""Following a run for a chat: a sign of work, the reply as it is written, its questions, and its result."""

import asyncio
import time
from contextlib import suppress

from wengu.channels.connection import Connection
from wengu.channels.courier import Courier
from wengu.channels.desk import Desk
from wengu.channels.failures import ChannelError
from wengu.channels.files_out import named_files
from wengu.channels.presses import feedback_buttons
from wengu.channels.questions import asked
from wengu.channels.records.inbox import Item
from wengu.channels.records.outbox import Content, Parcel
from wengu.channels.wording import literal
from wengu.core.errors import NotFoundError
from wengu.core.language import Phrase, detect_language
from wengu.core.model import Reply, Setback, TextDelta
from wengu.service.run import PendingQuestion

_TYPING_SECONDS = 4
_STOPPED = Phrase("Stopped.", "已停止。")
_DONE = Phrase("Done.", "已完成。")


class Follower:
    """Making one blocks."""

    def __init__(self, desk: Desk, connection: Connection, courier: Courier, item: Item) -> None:
        if (user := desk.service.users.find(item.user_id)) is None:
            raise NotFoundError("This user has been removed.")
        self._desk, self._connection, self._courier, self._item, self._user = (
            desk,
            connection,
            courier,
            item,
            user,
        )
        self.run = desk.service.runs.get(user, item.run)
        self._draft, self._written, self._shown = item.draft, "", ""
        self._is_asking, self._typed_at = False, -float("inf")
        self._drafting = asyncio.Lock()

    async def follow(self, taking_in: asyncio.Lock) -> None:
        """`taking_in` is held while a message of this chat is acted on."""
        showing = asyncio.create_task(self._show_progress())
        try:
            async for update in self._desk.service.runs.follow(self._user, self.run.id):
                await self._hear(update.event, taking_in)
            async with self._drafting:
                await asyncio.to_thread(self._conclude)
                showing.cancel()
        finally:
            showing.cancel()

    async def _hear(self, event: object, taking_in: asyncio.Lock) -> None:
        self._is_asking = isinstance(event, PendingQuestion)
        if isinstance(event, TextDelta):
            self._written += event.text
        elif isinstance(event, Reply | Setback):
            self._written = ""
        elif isinstance(event, PendingQuestion):
            async with taking_in, self._drafting:  # the last question's answer is on record by then
                await asyncio.to_thread(self._ask, event)

    def _ask(self, question: PendingQuestion) -> None:
        """It takes the draft's place, or the answer would later appear above it."""
        desk, item = self._desk, self._item
        with desk.inbox.database.transaction():
            content = asked(desk, question, item, self._draft)
            desk.outbox.post(Parcel(question.id, item.address, content, item.user_id))
            desk.inbox.keep_draft(item, "")
        self._draft = self._shown = ""

    def _conclude(self) -> None:
        desk, user = self._desk, self._user
        run = desk.service.runs.get(user, self.run.id)
        language = desk.chosen_language(user) or detect_language(run.text)
        ending = _STOPPED.say(language) if run.status == "cancelled" else run.error or ""
        lines = [line for line in (ending, *run.notices) if line.strip() != run.output.strip()]
        markdown = "\n\n".join(filter(None, [run.output.rstrip(), *map(literal, lines)]))
        did_work = run.steps > 1 or run.skills  # the model is asked again after a tool
        buttons = feedback_buttons(self._item) if run.status == "done" and did_work else ()
        with desk.service.agent(user) as agent:
            files = named_files(agent.kit, run.output, run.accepted, desk.max_file_bytes, language)
        desk.finish(
            self._item, [Content(markdown or _DONE.say(language), buttons, self._draft), *files], user
        )

    async def _show_progress(self) -> None:
        """The courier has each showing in hand, so that a stop cannot lose track of a draft just sent."""
        key = f"draft-{self._item.id}"
        await asyncio.shield(self._courier.in_flight.start(f"typing-{self._item.id}", self._type))
        while True:
            await asyncio.sleep(self._desk.pace.draft_seconds)
            async with self._drafting:
                await asyncio.shield(self._courier.in_flight.start(key, self._show))

    async def _type(self) -> None:
        adapter, now = self._connection.adapter, time.monotonic()
        if adapter and not self._is_asking and now - self._typed_at > _TYPING_SECONDS:
            self._typed_at = now
            with suppress(ChannelError):
                await adapter.typing(self._item.address)

    async def _show(self) -> None:
        desk, item, adapter, written = self._desk, self._item, self._connection.adapter, self._written
        is_news = bool(written.strip()) and written != self._shown
        if not (adapter and adapter.abilities.can_edit and is_news):
            await self._type()
        elif await asyncio.to_thread(desk.outbox.is_clear, item.address.chat):  # or it would jump the queue
            draft = await self._courier.sender.draft(adapter, item.address, written, self._draft)
            self._shown, is_new, self._draft = written, draft != self._draft, draft
            if is_new:
                await asyncio.to_thread(desk.inbox.keep_draft, item, draft)
