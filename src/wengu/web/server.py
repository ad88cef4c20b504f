"""Serving the application on a port, and stopping although streams are open."""

import asyncio
import errno
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from wengu.core.errors import UsageError

_GRACE_SECONDS = 2
_BACKLOG = 2048
_HEAD_BUFFER_BYTES = 128 * 1024  # above the guards' limits, so that they refuse first and say why
_KEEP_ALIVE_SECONDS = 75  # longer than clients and proxies keep a connection, so that they close it first


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        bound = socket.create_server(address, family=family, backlog=_BACKLOG)
    except UnicodeError:
        raise UsageError(f"Cannot listen on {host!r}: that is no host's name.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UsageError(
                f"Port {port} is in use. Stop what has it, or choose another with --port."
            ) from None
        raise UsageError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    # asyncio turns off Nagle's delay, 40 ms a response, only for a socket that names TCP as its protocol.
    return socket.socket(family, kind, protocol, bound.detach())


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """A stream would never end by itself, so whatever is open after a grace is hung up on."""
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


@contextmanager
def serving(app: FastAPI, listener: socket.socket, ended: threading.Event | None = None) -> Iterator[None]:
    """Serve in a thread, for the length of the block. A fault there sets `ended`, and is raised here."""
    config = uvicorn.Config(
        app,
        access_log=False,  # a sign-in link's token is in its URL
        log_config=None,
        lifespan="off",
        http="h11",  # httptools, which is used wherever it is installed, buffers a head of any size
        h11_max_incomplete_event_size=_HEAD_BUFFER_BYTES,
        ws="none",
        server_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=2 * _GRACE_SECONDS,
    )
    server = _Server(config)
    with ThreadPoolExecutor(1, "wengu-http") as thread:
        running = thread.submit(server.run, [listener])
        if ended:
            running.add_done_callback(lambda _: ended.set())
        try:
            yield
        finally:
            server.should_exit = True
            running.result()
