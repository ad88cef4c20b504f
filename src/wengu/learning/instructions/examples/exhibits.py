"""The texts that a correction sets apart by its punctuation, whatever words lead up to them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.commands import commands_in
from wengu.learning.instructions.examples.anchors import anchored
from wengu.learning.instructions.placing.files import files_named
from wengu.learning.instructions.wording import unquoted
from wengu.learning.instructions.writing.quoting import HOLE
from wengu.learning.instructions.writing.runs import is_arithmetic, is_talk
from wengu.skills.values import QUOTED

_BLOCK = re.compile(r"(?:[:：]\s*|\n)(?=.*\S)(.+)", re.DOTALL)
_TAG = re.compile(r"[A-Z]{2,}\b(?!,)|【[^】]+】|\[[^\]]+\]|[^\W\d]{1,6}：")
_COLON = re.compile(rf"{QUOTED}|\[[^\[\]]*\]|【[^【】]*】|(?P<colon>(?<![: ]): |：)")
_SENTENCE_END = re.compile(r"\.(?: +(?=[A-Z][a-z])|$)|。")


class Exhibit(NamedTuple):
    text: str
    correction: int
    is_anchored: bool


def exhibits(brief: Brief) -> Iterator[Exhibit]:
    """The latest first."""
    for number, message in reversed(list(enumerate(brief.corrections))):
        text, earlier = re.sub(r"```\w*\n?", "", message).strip(), " ".join(brief.corrections[:number])
        held, apart = anchored(brief, number) or "", list(_set_apart(text, earlier))
        fuller = [each for each in apart if held in each]  # punctuation knows the edges better
        for each in () if commands_in(message) else dict.fromkeys([*fuller, held, *apart]):
            if each and not (is_arithmetic(each) or shows_working(each) or HOLE.search(each)):
                yield Exhibit(each, number, is_anchored=bool(held) and held in each)


def shows_working(text: str) -> bool:
    return re.search(r"\d ?[-+*×÷x/] ?\d[^=]*= ?\d", text) is not None


def _set_apart(text: str, earlier: str) -> Iterator[str]:
    """The plainest first: all from a tag that was spoken of, lines, what follows a colon, quotations."""
    tag = _TAG.match(text)
    if tag and tag[0] in earlier:
        yield from [text] if "\n" in text else _up_to_its_end(text, earlier)
    if "\n" in text:
        first = text.partition("\n")[0].rstrip()
        if earlier and not (
            is_talk(first.lower()) or first.endswith((":", "：", ".", "。")) or files_named(first)
        ):
            yield text
        yield from _blocks(text)
    else:
        yield from _tails(text, earlier)
        yield from (unquoted(found[0]) for found in re.finditer(QUOTED, text))


def _blocks(text: str) -> Iterator[str]:
    first, _, rest = text.partition("\n")
    found = None if first.rstrip().endswith((":", "：")) else _BLOCK.search(text)
    for block in (found[1] if found else rest, rest):
        yield block.strip().partition("\n\n")[0]
        yield block.strip()


def _tails(text: str, earlier: str) -> Iterator[str]:
    for colon in (found for found in _COLON.finditer(text) if found["colon"]):
        yield from _up_to_its_end(text[colon.end() :].strip(), earlier)


def _up_to_its_end(tail: str, earlier: str) -> Iterator[str]:
    quoted = re.match(QUOTED, tail)
    sentences = list(filter(None, re.split(r"[.!?] |[。！？]", tail.rstrip("."))))
    if len(sentences) > 1 and sentences[-1] in earlier:  # it runs on to a closing that was given before
        yield tail
    yield unquoted(quoted[0]) if quoted else _SENTENCE_END.split(tail)[0].strip()
