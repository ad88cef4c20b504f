"""What the user has said about one piece of work, cut into clauses."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from datetime import date
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from wengu.core.errors import UsageError
from wengu.core.frozen import frozen
from wengu.core.language import Language
from wengu.home.textfiles import read_text
from wengu.sandbox.boundary import UNBOUNDED, Boundary
from wengu.skills.recipe import Recipe
from wengu.skills.values import QUOTED

T = TypeVar("T")

_MAX_FILE_BYTES = 4_000_000
_BREAK = re.compile(
    rf"```.*?```|{QUOTED}|\([^()]*\)|（[^（）]*）"
    r"|(?P<full>(?:[.;]|(?<! )[!?])(?=\s|$)|[。！？；\n])"
    r"|(?P<half>,(?=\s)|，|\s[-–—]+\s|—+|\s(?=(?:and )?then\b))",
    re.DOTALL,
)


@frozen
class Clause:
    text: str
    message: int
    """0 for the request, 1 for the first correction, and so on."""
    sentence: int
    """Counted through the whole brief."""
    start: int
    """Its place in its message."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@frozen
class Brief:
    messages: tuple[str, ...]
    """The request, and then each correction."""
    workspace: Path
    today: date
    language: Language
    memories: tuple[str, ...] = ()
    rejected: tuple[Decimal, ...] = ()
    """What the calculator gave in the attempt that the user has just corrected."""
    originals: Mapping[Path, Path | None] = field(default_factory=dict)
    """For each file that the attempts changed, where its earlier contents are kept. None if they made it."""
    tried: tuple[Recipe, ...] = ()
    """The plans that were run for the request, and then corrected."""
    boundary: Boundary = UNBOUNDED
    _present: dict[str, bool] = field(default_factory=dict)
    _found: dict[object, Any] = field(default_factory=dict, compare=False)

    def once(self, find: Callable[..., T], *given: str) -> T:
        """Many readers need the same facts of the same words."""
        if (key := (find, self.messages, given)) not in self._found:
            self._found[key] = find(self, *given)
        return cast(T, self._found[key])

    def had_file(self, name: str) -> bool:
        if name not in self._present:
            file = self._file(name)
            self._present[name] = file is not None and os.path.isfile(file)  # noqa: PTH113 (`Path` raises on a long name)
        return self._present[name]

    def read(self, name: str) -> str | None:
        """A text file of the workspace, as it was before the attempts."""
        file = self._file(name)
        try:
            return read_text(file, _MAX_FILE_BYTES).text if file and self.had_file(name) else None
        except (UsageError, OSError):
            return None

    def _file(self, name: str) -> Path | None:
        file = Path(os.path.realpath(self.workspace / name.replace("\0", "")))
        is_own = file.is_relative_to(self.workspace.resolve()) and self.boundary.admits(file)
        return self.originals.get(file, file) if is_own else None

    @property
    def request(self) -> str:
        return self.messages[0]

    @property
    def corrections(self) -> tuple[str, ...]:
        return self.messages[1:]

    @property
    def clauses(self) -> list[Clause]:
        """Cut at commas, dashes, "then" and the ends of sentences, but never inside quotes or brackets."""
        return list(_clauses(self.messages))

    def text_of(self, clauses: Sequence[Clause]) -> str:
        """Neighbouring clauses of one message, as they were written."""
        return self.messages[clauses[0].message][clauses[0].start : clauses[-1].end]


@lru_cache(maxsize=8)
def _clauses(messages: tuple[str, ...]) -> tuple[Clause, ...]:
    clauses: list[Clause] = []
    sentence = 0
    for number, message in enumerate(messages):
        start = 0
        for cut in [*(found for found in _BREAK.finditer(message) if found.lastgroup), None]:
            piece = message[start : cut.start() if cut else None]
            if text := piece.strip():
                clauses.append(Clause(text, number, sentence, start + piece.index(text)))
            sentence += cut is None or cut.lastgroup == "full"
            start = cut.end() if cut else start
    return tuple(clauses)
