"""Locks as leases, timed by the server's clock. They last only while their process keeps renewing them."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field

from wengu.core.errors import StorageError, WenguError
from wengu.home.database import LostLockError, Row
from wengu.home.postgres.server import Pool, Server

_CONNECTIONS = 3
_POLL_SECONDS = 0.02
_EXPIRY = "clock_timestamp() + make_interval(secs => ?)"
_TAKE = f"""
    WITH taken AS (INSERT INTO leases VALUES (?, ?, ?, {_EXPIRY}) ON CONFLICT DO NOTHING RETURNING 1)
    SELECT 1 FROM taken UNION SELECT 1 FROM leases WHERE token = ?
"""
_CLEAR = """
    DELETE FROM leases WHERE token IN (
        SELECT token FROM leases WHERE owner = ? AND name = ? AND expires < clock_timestamp()
        FOR UPDATE SKIP LOCKED
    ) RETURNING 1
"""


@dataclass(eq=False)
class _Lease:
    keeper: "Leases"
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    is_given_back: bool = False
    """It ended in its holder's hands, so tasks that it started and that outlive it may write."""


_under: ContextVar[tuple[_Lease, ...]] = ContextVar("leases", default=())


class Fence:
    """The leases that a transaction is under. Until it ends they can be renewed, but not taken over."""

    def __init__(self, leases: list[_Lease]) -> None:
        self._leases = leases
        tokens = ",".join(lease.token for lease in leases)  # our own hex digits
        self.sql = (
            f"SELECT token FROM leases WHERE token = ANY('{{{tokens}}}') FOR KEY SHARE" if leases else ""
        )
        """It takes no values, so it can be sent together with BEGIN."""

    def require_held(self, found: list[Row]) -> None:
        if any((lease.token,) not in found and not lease.is_given_back for lease in self._leases):
            raise LostLockError("This Wengu stalled, and another took over its work. Nothing was written.")


class Leases:
    """Has connections of its own, so that busy stores cannot delay a renewal."""

    def __init__(self, server: Server, seconds: float) -> None:
        # A crash may lose the last lease taken. Its holder is then refused, and any write flushes it first.
        self._pool = Pool(server, _CONNECTIONS, {"synchronous_commit": "off"})
        self._seconds = seconds
        self._held: set[str] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._renew, name="wengu-leases", daemon=True).start()

    @contextmanager
    def hold(self, owner: str, name: str, busy: WenguError, wait: float) -> Iterator[None]:
        """The block is under the lease, and so are the tasks and threads that inherit its context."""
        lease, deadline = _Lease(self), time.monotonic() + wait
        while not self._take(owner, name, lease.token):
            if time.monotonic() >= deadline:
                raise busy
            time.sleep(_POLL_SECONDS)
        self._held.add(lease.token)
        _under.set((*_under.get(), lease))
        try:
            yield
        finally:
            _under.set(tuple(other for other in _under.get() if other is not lease))
            self._give_back(lease)

    def fence(self) -> Fence:
        return Fence([each for each in _under.get() if each.keeper is self and not each.is_given_back])

    def close(self) -> None:
        self._closed.set()
        self._pool.close()

    def _take(self, owner: str, name: str, token: str) -> bool:
        while not self._pool.query(_TAKE, (owner, name, token, self._seconds, token)):
            if not self._pool.query(_CLEAR, (owner, name)):
                return False
        return True

    def _give_back(self, lease: _Lease) -> None:
        self._held.discard(lease.token)
        lease.is_given_back = True  # before the row goes, or a task's write at that moment would be refused
        with suppress(StorageError):  # With the server out of reach, the lease runs out by itself.
            sql = "DELETE FROM leases WHERE token = ? RETURNING 1"
            lease.is_given_back = bool(self._pool.query(sql, (lease.token,)))

    def _renew(self) -> None:
        while not self._closed.wait(self._seconds / 5):
            if tokens := list(self._held):
                with suppress(StorageError):  # The server may be back for the next try.
                    sql = f"UPDATE leases SET expires = {_EXPIRY} WHERE token = ANY(?)"
                    self._pool.query(sql, (self._seconds, tokens))
