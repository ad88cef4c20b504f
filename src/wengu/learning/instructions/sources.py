"""The files that a request is about."""

import re
from collections.abc import Iterator

from wengu.core.language import HAN
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.plan import Plan

FILE = rf"(?:[\w{HAN}.~@+/<>{{}}\[\]【】-])*[\w{HAN}>}}\]】]\.[A-Za-z][A-Za-z\d]{{0,7}}(?![\w/]|\.[A-Za-z\d])"
LEADS_TO = (
    r"(?:\b(?:into|to|as|called|named|(?:save|put|write|store) (?:it|that|them|the result) in)"
    r"|[到为成入进至叫])\s*(?:the file |a file )?[\"'`“「]?$"
)

_FROM = re.compile(r"(?i)(?:\b(?:from|read|at|open|use|in|see|check)|[从读看查在见用]取?)\s*[\"'`“]?$")
_PUTS = re.compile(
    r"(?i)\b(?:add|append|put|write|save|log|record|go|goes|line|belongs?|lives?|kept|keep)\b|[记写加存放]"
)


def read_sources(brief: Brief, plan: Plan) -> None:
    plan.sources += sources_of(brief)


def sources_of(brief: Brief) -> list[str]:
    """Those that the request names, or else one that a correction says to work from."""
    sources: list[str] = []
    for name, before in existing_files(brief, brief.request):
        if name not in sources and not (sources and re.search(LEADS_TO, before)):
            sources.append(name)
    named = (found for message in brief.corrections for found in existing_files(brief, message))
    return (
        sources
        or [name for name, before in named if _is_worked_from(before) and not _is_added_to(name, brief)][:1]
    )


def _is_worked_from(before: str) -> bool:
    clause = re.split(r"[.,;] |[，。；]", before)[-1]
    return bool(_FROM.search(clause)) and not _PUTS.search(clause)


def _is_added_to(name: str, brief: Brief) -> bool:
    after = (message.partition(name)[2] for message in brief.corrections)
    return any(
        re.match(r"\s*(?:[里中]面?|的)?(?:最后|末尾|[加添记补]|追加)|,? at the (?:end|bottom)", text)
        for text in after
    )


def existing_files(brief: Brief, text: str) -> Iterator[tuple[str, str]]:
    """Each name, and the text before it. Only the folder shows where a Chinese or spaced name begins."""
    for found in re.finditer(FILE, text, re.ASCII):
        for start in range(max(found.start() - 40, 0), found.end()):
            name = text[start : found.end()]
            is_mid_word = start > 0 and re.fullmatch(r"[\w./-]{2}", text[start - 1 : start + 1], re.ASCII)
            if not is_mid_word and name == name.lstrip() and brief.had_file(name):
                yield name, text[:start]
                break
