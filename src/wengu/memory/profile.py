"""What only the user writes: `profile.md`, and the preset rules in `rules/`."""

import re
from collections.abc import Callable
from pathlib import Path

from wengu.core.errors import UsageError, WenguError
from wengu.core.patterns import Pattern
from wengu.home.textfiles import read_text
from wengu.memory.entry_text import as_seen
from wengu.memory.files import markdown_in, named, reading

MAX_PRESET_BYTES = 128 * 1024
"""For the profile, and for all the rules together. Each turn screens them, and a model sees far less."""
_COMMENT = Pattern(r"<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)


OnFault = Callable[[WenguError], None]
"""Is told of a file that cannot be read, which is then left out. Without one, the error is raised."""


def read_profile(root: Path, on_fault: OnFault | None = None) -> str:
    return "\n\n".join(_texts(named(root, "profile.md"), on_fault))


def read_rules(root: Path, on_fault: OnFault | None = None) -> list[str]:
    """The text of each file, in the order of their names."""
    paths = [path for folder in named(root, "rules") for path in markdown_in(folder)]
    return _texts(sorted(paths, key=lambda path: path.name.lower()), on_fault)


def _texts(paths: list[Path], on_fault: OnFault | None) -> list[str]:
    texts, room = [], MAX_PRESET_BYTES
    for path in paths:
        try:
            with reading():
                if path.is_file():
                    size = path.stat().st_size
                    texts.append(_read_within(path, size, room))
                    room -= size
        except WenguError as fault:
            if on_fault is None:
                raise
            on_fault(fault)
    return [text for text in map(_plain, texts) if text]


def _read_within(path: Path, size: int, room: int) -> str:
    if room < size <= MAX_PRESET_BYTES:
        raise UsageError(
            f"Cannot read {path}: with those before it, it is over the limit of {MAX_PRESET_BYTES:,} bytes."
        )
    return read_text(path, MAX_PRESET_BYTES).text


def _plain(document: str) -> str:
    return "\n".join(line.rstrip() for line in _COMMENT.sub("", as_seen(document)).split("\n")).strip()
