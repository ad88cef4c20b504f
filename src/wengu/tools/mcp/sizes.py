"""One limit on a server's message, whichever transport brings it.

The `mcp` library bounds only server-sent events, and would read a line or a JSON body of any length.
"""

import codecs
from collections.abc import AsyncIterator
from encodings import utf_8
from typing import TYPE_CHECKING, cast

import httpx2

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

MAX_MESSAGE_BYTES = 64 * 2**20
BOUNDED_LINES = "wengu_bounded_lines"
"""UTF-8 that refuses a line over the limit. A codec is the only hook of the stdio transport."""


async def bound_body(response: httpx2.Response) -> None:
    """A client's hook. A stream of events may rightly be endless, so there each event is measured instead."""
    if not response.headers.get("content-type", "").lower().startswith("text/event-stream"):
        response.stream = _BoundedBody(cast(httpx2.AsyncByteStream, response.stream))


class _BoundedBody(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_MESSAGE_BYTES:
                raise httpx2.StreamError(_too_large())
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


class _BoundedLines(utf_8.IncrementalDecoder):
    _line_bytes = 0

    def decode(self, input: "ReadableBuffer", final: bool = False) -> str:
        """A chunk is far below the limit, so only a line that spans several can pass it."""
        first, *others = bytes(input).split(b"\n")
        if self._line_bytes + len(first) > MAX_MESSAGE_BYTES:
            raise ValueError(_too_large())
        self._line_bytes = len(others[-1]) if others else self._line_bytes + len(first)
        return super().decode(input, final)


def _too_large() -> str:
    return f"its answer is larger than the limit of {MAX_MESSAGE_BYTES:,} bytes"


def _find_codec(name: str) -> codecs.CodecInfo | None:
    if name != BOUNDED_LINES:
        return None
    plain = codecs.lookup("utf-8")
    return codecs.CodecInfo(plain.encode, plain.decode, incrementaldecoder=_BoundedLines, name=name)


codecs.register(_find_codec)
