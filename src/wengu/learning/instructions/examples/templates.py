"""A shown text that is a file of the user's, whole, with any placeholders filled in."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from wengu.core.messages import JsonObject
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.facts import Fact, queried
from wengu.learning.instructions.sources import existing_files
from wengu.tools.tables.operations import MAX_OPERATIONS
from wengu.tools.tables.table import is_table, parse_table

_TOKEN = re.compile(r"\{+[^{}\n]{1,30}\}+|<[^<>\n]{1,30}>|\[[^\[\]\n]{1,30}\]|[A-Za-z_]+|\d+|.", re.DOTALL)
_PLACEHOLDER = re.compile(r"[{<\[【$%@_]\D*|[A-Z_]{2,}|[某×]+")
_MAX_CHARACTERS = 2000


def template_in(text: str, brief: Brief) -> Fact | None:
    names = (name for message in brief.messages for name, _ in existing_files(brief, message))
    for path in (name for name in dict.fromkeys(names) if not is_table(name)):
        blank = (brief.read(path) or "").strip()
        swaps = (
            dict(_swaps(blank, text, " ".join(brief.corrections))) if len(blank) <= _MAX_CHARACTERS else {}
        )
        operations: list[JsonObject] = [{"replace": old, "with": new} for old, new in swaps.items()]
        is_mostly_kept = sum(map(len, swaps)) * 3 < len(blank) * 2
        if len(swaps) <= MAX_OPERATIONS and is_mostly_kept:
            for fact in queried("filled", "text", path, parse_table(blank, has_header=False), operations):
                if fact.text in text:
                    return fact
    return None


def _swaps(blank: str, text: str, said: str) -> Iterator[tuple[str, str]]:
    """What gave way must look like a placeholder, or be a word that the user spoke of."""
    before, after = _TOKEN.findall(blank), _TOKEN.findall(text)
    for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        old = "".join(before[a:b])
        if kind == "replace" and (
            _PLACEHOLDER.fullmatch(old) or (old.isalpha() and len(old) > 1 and old in said)
        ):
            yield old, "".join(after[c:d])
