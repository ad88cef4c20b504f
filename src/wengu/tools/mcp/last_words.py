"""The end of what a server writes to standard error. The rest is dropped, since it may log for months."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

_KEPT_BYTES = 4096
_KEPT_LINES = 3
_CHUNK_BYTES = 65_536
_DRAIN_SECONDS = 1  # a process that the server left behind may keep the pipe open


class LastWords:
    def __init__(self) -> None:
        self._tail = b""

    def __str__(self) -> str:
        lines = self._tail.decode(errors="replace").strip().splitlines()
        return " ".join(line.strip() for line in lines[-_KEPT_LINES:])

    @contextmanager
    def listening(self) -> Iterator[TextIO]:
        """A pipe to give the server, which must have ended before the block does."""
        source, sink = os.pipe()
        reader = threading.Thread(target=self._drain, args=(source,), name="wengu-mcp-stderr", daemon=True)
        reader.start()
        try:
            with os.fdopen(sink, "w", encoding="utf-8") as pipe:
                yield pipe
        finally:
            reader.join(_DRAIN_SECONDS)

    def _drain(self, source: int) -> None:
        with os.fdopen(source, "rb", buffering=0) as pipe:
            while chunk := pipe.read(_CHUNK_BYTES):
                self._tail = (self._tail + chunk)[-_KEPT_BYTES:]
