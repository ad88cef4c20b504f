"""The user's words from arguments and pipes, in whatever encoding they were saved."""

import codecs
import io
import os
import sys
from collections.abc import Iterator, Sequence
from typing import cast

from wengu.cli.output import is_terminal
from wengu.core.errors import UsageError
from wengu.core.language import Phrase

MAX_INPUT_BYTES = 4 * 1024 * 1024
_NO_EDITOR = Phrase(
    "There is no terminal to open an editor in. Give the new value as an argument, or set EDITOR.",
    "没有可打开编辑器的终端。请把新内容作为参数给出，或设置 EDITOR。",
)


def require_editor() -> None:
    """With no terminal, the system's own editor would draw its screen into a pipe."""
    if not (is_terminal(sys.stdin) or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise UsageError(_NO_EDITOR.both())


def text_of(words: Sequence[str]) -> str:
    """Join arguments, so that quotes are optional. A lone `-` stands for standard input."""
    if list(words) == ["-"]:
        return _decoded(_stdin().read(MAX_INPUT_BYTES + 1)).strip()
    text = " ".join(words).strip()
    if any("\udc80" <= character <= "\udcff" for character in text):  # bytes in another encoding
        return _decoded(os.fsencode(text))
    return text


def piped_lines() -> Iterator[str]:
    """Each line as it arrives, so that another program can hold a conversation."""
    stdin = _stdin()
    if stdin.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # no one-byte line end
        yield from text_of(["-"]).split("\n")
        return
    while line := stdin.readline(MAX_INPUT_BYTES + 1):
        yield _decoded(line)


def _stdin() -> io.BufferedReader:
    if sys.stdin is None:
        raise UsageError("Standard input is closed. Give the task as an argument: wengu run TASK.")
    return cast(io.BufferedReader, sys.stdin.buffer)


def _decoded(data: bytes) -> str:
    from wengu.home.textfiles import decode

    if len(data) > MAX_INPUT_BYTES:
        limit = MAX_INPUT_BYTES // 2**20
        raise UsageError(f"The input is over {limit} MiB. Save it as a file and name that file in the task.")
    return decode(data).text
