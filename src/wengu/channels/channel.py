"""One channel's life: it waits to be the platform's only holder, and then runs on its own event loop."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from datetime import timedelta
from functools import partial

from wengu.channels.adapter import Adapter
from wengu.channels.adapters import adapter_class
from wengu.channels.connection import Connection
from wengu.channels.courier import Courier
from wengu.channels.desk import Desk
from wengu.channels.letters import collect_letters
from wengu.channels.reception import Reception
from wengu.channels.records.health import HealthTable
from wengu.channels.tasks import Tasks
from wengu.core.errors import StorageError, UsageError, WenguError
from wengu.home.database import LostLockError
from wengu.home.sections.channels import ChannelSettings
from wengu.service.turns.hand import pause

_GOOD_FOR = timedelta(seconds=45)
_PRUNE_SECONDS = 3600
_GRACE_SECONDS = 5
_THREADS = 64  # a command such as /compact holds one while it waits for the model

_importing = threading.Lock()  # SDKs share libraries, and two threads importing one can see it half made


class _HeldError(WenguError):
    """Another server has the platform's connection."""


class Channel:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._health = desk, HealthTable(desk.service.database, desk.name)
        self._stopped = threading.Event()
        self._wake: Callable[[], object] = lambda: None

    def run(self) -> None:
        """Until `stop`, whatever fails."""
        desk = self._desk
        while not self._stopped.is_set():
            try:
                with _importing:
                    make_adapter = adapter_class(desk.name, desk.settings)
                with desk.inbox.database.lock("holder", busy=_HeldError(), wait=0):
                    asyncio.run(self._serve(make_adapter))
            except _HeldError:
                pass
            except UsageError as obstacle:  # which health shows from the settings alone
                desk.log(obstacle)
                return
            except Exception as fault:  # noqa: BLE001 (the database may be back for the next try)
                desk.log(fault)
                with suppress(StorageError):
                    self._health.write_fault(desk.describe(fault), _GOOD_FOR)
            self._stopped.wait(desk.pace.look_seconds)

    def stop(self) -> None:
        self._stopped.set()
        with suppress(RuntimeError):  # its loop has closed
            self._wake()

    async def _serve(self, make_adapter: Callable[[ChannelSettings], Adapter]) -> None:
        """The parts stop in the opposite order, so that sends in flight still have their connection."""
        desk = self._desk
        connection = Connection(desk, make_adapter)
        courier = Courier(desk, connection)
        reception, line, duties = Reception(desk, connection, courier), Tasks(desk), Tasks(desk)
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(_THREADS, f"wengu-{desk.name}"))
        self._wake = partial(loop.call_soon_threadsafe, connection.changed.set)
        async with AsyncExitStack() as stack:
            stack.push_async_callback(line.end)
            stack.push_async_callback(courier.in_flight.end, _GRACE_SECONDS)
            stack.push_async_callback(reception.in_hand.end)
            stack.push_async_callback(duties.end)
            work: dict[str, Callable[[], Awaitable[None]]] = {
                "in": reception.run,
                "out": courier.run,
                "letters": partial(_repeat, partial(collect_letters, desk), desk.pace.look_seconds),
                "prune": partial(_repeat, self._prune, _PRUNE_SECONDS),
            }
            while not self._stopped.is_set():
                line.start("keep", connection.keep)
                for name, duty in work.items():  # again, if a fault has ended it
                    duties.start(name, duty)
                await asyncio.to_thread(self._report, connection)
                await pause(connection.changed, desk.pace.health_seconds)
        await asyncio.to_thread(self._health.write, "stopped", "", connection.progress, timedelta())

    def _report(self, connection: Connection) -> None:
        """A write is also how a server that stalled finds that it is no longer the holder."""
        try:
            self._health.write(connection.state, connection.error, connection.progress, _GOOD_FOR)
        except LostLockError:
            raise
        except StorageError as fault:
            self._desk.log(fault)

    def _prune(self) -> None:
        self._desk.inbox.prune()
        self._desk.outbox.prune()


async def _repeat(duty: Callable[[], None], seconds: float) -> None:
    while True:
        await asyncio.to_thread(duty)
        await asyncio.sleep(seconds)
