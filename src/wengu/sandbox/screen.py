"""A command's output as a terminal would leave it on the screen, in whatever encodings it came."""

import re
from collections.abc import Iterator

from wengu.core.errors import UsageError
from wengu.home.encodings import detect, read_as

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])")
_TO_FIRST_COLUMN = re.compile(r"\x1b\[[01]?G")
_CONTROL = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff]")
_UTF16_MARKS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}
_UTF16_LINE = {
    "utf-16-le": re.compile(rb"(?:..){0,4096}?(?:\n\0|\Z)", re.DOTALL),
    "utf-16-be": re.compile(rb"(?:..){0,4096}?(?:\0\n|\Z)", re.DOTALL),
}
_ASCII_LINE = re.compile(rb"[ -~\t]{4,}\r?\n")
_ACCENT_IN_WORD = re.compile(r"[A-Za-z][^\x00-\x7f]|[^\x00-\x7f][A-Za-z]")
_SAMPLE_BYTES = 65_536


def as_text(output: bytes) -> str:
    text = _ESCAPE.sub("", _TO_FIRST_COLUMN.sub("\r", _decoded(output)))
    if "\r" in text:  # a progress bar: its last state is what counts
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return _CONTROL.sub("", text).replace("\0", "\\0").rstrip("\n")


def _decoded(output: bytes) -> str:
    if b"\0" not in output and (text := read_as(output, "utf-8")) is not None:
        return text
    lines = list(_lines(output))
    foreign = [line for line in lines if isinstance(line, bytes) and read_as(line, "utf-8") is None]
    legacy = _shared_encoding(foreign)
    return "".join(line if isinstance(line, str) else _narrow(line, legacy) for line in lines)


def _lines(output: bytes) -> Iterator[bytes | str]:
    """UTF-16 lines come decoded, since a line feed's byte may also be half of one of their characters."""
    start, wide = 0, None
    while start < len(output):
        end = output.find(b"\n", start) + 1 or len(output)
        wide = _utf16_order(output[start:end], output[end : end + 1], wide)
        match = _UTF16_LINE[wide].match(output, start) if wide else None
        text = read_as(match[0], wide) if match and wide else None
        if match and text and "\0" not in text:
            yield text
            start = match.end()
        else:
            yield output[start:end]
            start, wide = end, None


def _utf16_order(line: bytes, following: bytes, previous: str | None) -> str | None:
    if line[:2] in _UTF16_MARKS:
        return _UTF16_MARKS[line[:2]]
    if previous:
        return None if following != b"\0" and _ASCII_LINE.fullmatch(line) else previous
    if following == b"\0" and len(line) % 2:
        return "utf-16-le"
    ends_wide = line.endswith(b"\0\r\0\n") or (line.endswith(b"\0\n") and read_as(line, "utf-8") is None)
    if ends_wide or (len(line) >= 4 and not any(line[:8:2])):
        return "utf-16-be"
    return "utf-16-le" if len(line) >= 6 and not any(line[1::2]) else None


def _shared_encoding(lines: list[bytes]) -> str:
    """One short line says little, so those that are not UTF-8 are judged together."""
    sample = b"".join(lines)
    try:
        return detect(_without_escapes(sample[: sample.find(b"\n", _SAMPLE_BYTES) + 1 or None]))[0]
    except UsageError:  # binary, in which any text is still worth reading
        return "utf-8"


def _without_escapes(data: bytes) -> bytes:
    return _ESCAPE.sub("", data.decode("latin-1")).encode("latin-1").replace(b"\0", b"\n")


def _narrow(line: bytes, legacy: str) -> str:
    text = read_as(line, "utf-8")
    if text is None:
        return line.decode(legacy, "replace")
    # Some GBK words, such as 目录, are also well-formed UTF-8 for a few stray European letters.
    if legacy == "gb18030" and "\x7f" < max(text) < "\u0800" and not _ACCENT_IN_WORD.search(text):
        return read_as(line, "gb2312") or text
    return text
