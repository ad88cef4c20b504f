"""A request's body, read and measured before any parser sees it."""

from itertools import accumulate

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from wengu.web.errors import ApiError

MAX_DEPTH = 64
MAX_VALUES = 100_000
_QUICK_BYTES = 100_000
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_STEP = dict(zip(b"[{]},", (1, 1, -1, -1, 0), strict=True))


async def read_body(request: Request, limit: int, setting: str = "", *, is_json: bool = False) -> bytes:
    """The bytes are counted as they come, since a chunked body declares no length."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and (len(declared) > 18 or int(declared) > limit):
        raise _too_large(limit, setting)
    chunks, size = [], 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise _too_large(limit, setting)
        chunks.append(chunk)
    body = b"".join(chunks)
    if is_json or "json" in request.headers.get("content-type", "json").lower():
        if size > _QUICK_BYTES:
            await run_in_threadpool(check_structure, body)
        else:
            check_structure(body)
    return body


def check_structure(body: bytes) -> None:
    """Brackets and commas inside strings do not count."""
    marks = body.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    pieces = marks.split(b'"', 4 * MAX_VALUES)  # a value and its key have four quotes
    structure = b"".join(pieces[::2])
    values = 1 + len(structure.translate(None, b"]}"))  # each follows a comma or an opening bracket
    if len(pieces) > 4 * MAX_VALUES or len(structure) > 2 * MAX_VALUES or values > MAX_VALUES:
        raise ApiError(413, "too_many_values", f"A JSON body holds at most {MAX_VALUES:,} values.")
    if max(accumulate(map(_STEP.__getitem__, structure)), default=0) > MAX_DEPTH:
        raise ApiError(400, "too_deep", f"JSON may be nested at most {MAX_DEPTH} deep.")


def _too_large(limit: int, setting: str) -> ApiError:
    source = f" ({setting})" if setting else ""
    return ApiError(413, "too_large", f"The body is over the limit of {limit:,} bytes{source}.")
