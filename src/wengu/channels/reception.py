"""Working through the inbox: each chat's messages in order, and chats side by side."""

import asyncio
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from wengu.channels.connection import Connection
from wengu.channels.courier import Courier
from wengu.channels.desk import Desk
from wengu.channels.doorway import Doorway
from wengu.channels.exchange import Exchange
from wengu.channels.files_in import fetch_all
from wengu.channels.following import Follower
from wengu.channels.presses import origin_of, press
from wengu.channels.records.inbox import Item
from wengu.channels.records.outbox import Content
from wengu.channels.records.rows import BELL
from wengu.channels.tasks import Tasks
from wengu.channels.values import Message, Press
from wengu.channels.wording import literal
from wengu.core.errors import StorageError, UsageError, WenguError
from wengu.core.language import Phrase, detect_language
from wengu.service.turns.hand import pause
from wengu.slash.commands import may_be_command

_CUT_OFF = Phrase(
    "Wengu was restarted in the middle of that. See whether it took effect before you send it again.",
    "处理这条消息时温故被重启了。请先确认它是否已生效，再决定是否重发。",
)
_OWN_FAULT = "Wengu met a fault of its own ({kind}). The service's log has the details."


class Reception:
    def __init__(self, desk: Desk, connection: Connection, courier: Courier) -> None:
        self._desk, self._connection, self._courier = desk, connection, courier
        self._doorway = Doorway(desk.identity)
        self.in_hand = Tasks(desk)
        self._queues: WeakValueDictionary[tuple[str, ...], asyncio.Lock] = WeakValueDictionary()

    async def run(self) -> None:
        inbox = self._desk.inbox
        with BELL.listening(inbox.topic) as rung:
            while True:
                for item_id, chat in await asyncio.to_thread(inbox.unfinished):
                    self.in_hand.start(item_id, partial(self._attend, item_id, chat))
                await pause(rung, self._desk.pace.look_seconds)

    def _queue(self, *key: str) -> asyncio.Lock:
        """It is given out in the order of asking."""
        return self._queues.setdefault(key, asyncio.Lock())

    async def _attend(self, item_id: str, chat: str) -> None:
        desk, item = self._desk, None
        try:
            async with self._queue(chat):
                item = await asyncio.to_thread(desk.inbox.find, item_id)
                if item and item.inbound:
                    await self._take_in(item)
                    item = await asyncio.to_thread(desk.inbox.find, item_id)
                if not (item and item.state == "running"):
                    return
                follower = await asyncio.to_thread(Follower, desk, self._connection, self._courier, item)
            async with self._queue(item.user_id, follower.run.conversation):
                await follower.follow(self._queue(chat))
        except StorageError:
            raise
        except Exception as fault:  # a message that cannot be dealt with must not be tried for ever
            if item is None:
                raise
            if not isinstance(fault, WenguError):
                desk.log(fault)
            told = (
                str(fault) if isinstance(fault, WenguError) else _OWN_FAULT.format(kind=type(fault).__name__)
            )
            await asyncio.to_thread(desk.finish, item, [Content(literal(told))])

    async def _take_in(self, item: Item) -> None:
        if exchange := await asyncio.to_thread(self._admit, item):
            match item.inbound:
                case Message(text=text, attachments=attachments):
                    files = await fetch_all(self._desk, self._connection, attachments, exchange.language)
                    await asyncio.to_thread(exchange.take, text.strip(), files)
                case Press(value=value):
                    await asyncio.to_thread(self._press, exchange, value)

    def _admit(self, item: Item) -> Exchange | None:
        """None if the item is dealt with."""
        desk, inbound = self._desk, item.inbound
        text = inbound.text.strip() if isinstance(inbound, Message) else ""
        if isinstance(inbound, Message):
            told = self._doorway.meet(inbound, desk.chosen_language(None) or detect_language(text))
            if told is not None:
                desk.finish(item, [Content(literal(told))] if told else [])
                return None
        elif inbound and (origin := origin_of(desk, inbound.value)):
            item = _placed_as(item, origin)
        if (user := desk.identity.user_at(item.address, item.sender)) is None:
            desk.finish(item)
            return None
        place = desk.places.current(user.id, item.address)
        spoken = place.language if place and (may_be_command(text) or not text) else detect_language(text)
        language = desk.chosen_language(user) or spoken
        if item.state == "begun":
            desk.finish(item, [Content(_CUT_OFF.say(language))], user)
            return None
        return Exchange(desk, item, user, language, place.conversation if place else None)

    def _press(self, exchange: Exchange, value: str) -> None:
        desk, item, user = self._desk, exchange.item, exchange.user
        desk.inbox.begin(item)
        try:
            content = press(desk, item, value, user, exchange.language)
        except UsageError as refusal:
            content = Content(literal(str(refusal)))
        desk.finish(item, [content], user)


def _placed_as(press: Item, origin: Item) -> Item:
    """Some platforms say neither the thread of a press, nor whether its chat is a group."""
    here, there = press.address, origin.address
    if here.chat != there.chat:
        return press
    return replace(press, address=replace(there, handle=here.handle or there.handle))
