"""Fetching an attachment's URL, and stopping at the limit."""

import asyncio
from collections.abc import Mapping
from email.message import Message
from urllib.parse import unquote

import httpx2

from wengu.channels.failures import RefusedError, RetryError, TooLargeError
from wengu.channels.values import File

_TIMEOUTS_IN_ALL = 20
"""A download that trickles is never silent, and would hold up its chat for ever."""


async def download(url: str, limit: int, seconds: float, headers: Mapping[str, str] | None = None) -> File:
    """No fault names the URL, which may hold a token."""
    try:
        async with (
            asyncio.timeout(longest := _TIMEOUTS_IN_ALL * seconds),
            httpx2.AsyncClient(timeout=seconds, follow_redirects=True) as client,
            client.stream("GET", url, headers=headers) as response,
        ):
            if not response.is_success:
                may_pass = response.is_server_error or response.status_code == 429
                raise (RetryError if may_pass else RefusedError)(f"HTTP {response.status_code}")
            data = bytearray()
            async for chunk in response.aiter_bytes():
                data += chunk
                if len(data) > limit:
                    raise TooLargeError(f"It is over {limit:,} bytes.")
            return File(_name_in(response.headers.get("content-disposition", "")), bytes(data))
    except TimeoutError:
        raise RefusedError(f"it took more than {longest:g} seconds") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise RetryError(type(error).__name__) from None


def _name_in(disposition: str) -> str:
    """Servers percent-encode the plain `filename` too."""
    headers = Message()
    headers["content-disposition"] = disposition
    return unquote(headers.get_filename(""))
