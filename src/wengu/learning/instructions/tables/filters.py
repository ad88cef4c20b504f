"""Whether the rows that a clause picks out are kept or dropped. A later clause may say which."""

import re
from dataclasses import replace

from wengu.core.language import HAN
from wengu.core.messages import JsonObject
from wengu.learning.instructions.tables.columns import word_pattern
from wengu.learning.instructions.tables.conditions import DROPS, count_denials, read_tests
from wengu.learning.instructions.tables.query import Query
from wengu.learning.instructions.wording import NEGATION, Wording

_ONLY = r"\b(?:only|just)\b|只|仅"
_THE_REST = r"\b(?:the (?:rest|others?|remain\w+)|(?:every|any)\w+ else)\b|其[他它余]|别的|剩[下余]"
_THOSE = rf"\b(?:them|those|these|they|it)\b|[这那][些种类几]|^[{HAN}]{{0,6}}$"
_LEAVES_OUT = rf"{DROPS}|(?:n't|\bnot|never) (?:be )?(?:count|includ)\w*|(?:不[能要用该]?|别)[算计报]|不要$"
_MEANS = re.compile(
    rf"(?i)(?:\b(?:means?|stands for|is|are)\b| = )(?: (?:an?|the|it's|they're))* ?([a-z]{{3,}})$"
    rf"|(?:表示|代表|是)([{HAN}]{{2,4}}?)的?$"
)
_DESCRIBES = re.compile(r"\b(?:means?|stands for|is|are|were)\b|表示|代表|是")
_SUBTRACTS = r"\b(?:subtract\w*|deduct\w*|minus|less|take (?:off|away))\b|减[去掉]?"
_SPARES = re.compile(r"(?i)(?:n't|not|never) (?:drop|skip|remove|ignore|exclude)|(?:不要|别|不用)[去删排]")


def read_filter(wording: Wording, query: Query) -> None:
    if wording.has(r"\b(?:without|minus|strip\w*|remov\w+|drop\w*)\b|去掉") and _strips_marker(
        wording, query
    ):
        return
    if _subtracts(wording, query):
        return
    if tests := read_tests(wording, query.table):
        if meaning := _MEANS.search(wording.rest.rstrip()):
            query.meanings[meaning[1] or meaning[2]] = tests
        if not wording.clause.message:
            query.keys += [test for test in tests if "equals" in test]
    else:
        tests = [
            t for word, meant in query.meanings.items() if wording.read(word_pattern(word)) for t in meant
        ]
    if tests:
        _add(tests, wording, query)
    elif query.last_tests:
        _refer_back(wording, query)


def _add(tests: list[JsonObject], wording: Wording, query: Query) -> None:
    is_bare = not re.sub(r"\b(?:and|or|rows?|ones|lines)\b", "", wording.rest).strip()
    if rest := wording.read(rf"(?:{DROPS}) (?:{_THE_REST})"):
        is_bare = False
    denials = count_denials(wording)
    is_only = wording.read(_ONLY) or rest
    query.is_dropping = query.is_dropping if is_bare else denials % 2 == 1
    is_more = wording.has(r"\b(?:too|also|as well|still)\b|也|还要算") or (is_bare and bool(query.filters))
    spares = denials == 2 and _SPARES.search(wording.text)
    widens = not query.is_dropping and not is_only and bool(spares or (is_more and query.filters))
    query.last_tests, query.last_clause = tests, wording.clause
    query.is_settled = bool(is_only or denials or not _DESCRIBES.search(wording.text))
    for test in tests:
        is_blank = test.get("equals") == [""] and "column" not in test
        query.add_test(
            "drop" if query.is_dropping or is_blank else "keep", test, widens=widens and not is_blank
        )


def _subtracts(wording: Wording, query: Query) -> bool:
    """ "Deposits minus withdrawals". Alone, "minus the void ones" only leaves them out."""
    verb = wording.has(_SUBTRACTS) if query.table.header and not wording.has(r"\d") else None
    if verb is None:
        return False
    cut, size = verb.end(), len(wording.rest)
    before = replace(wording, rest=wording.rest[: verb.start()].ljust(size))
    after = replace(wording, rest=wording.rest[cut:].rjust(size))
    added, taken = read_tests(before, query.table), read_tests(after, query.table)
    kept = [*added, *(test for kind, test in query.filters if kind == "keep")]
    is_paired = bool(taken) and any(test.get("column") == taken[0].get("column") for test in kept)
    if not (is_paired or (taken and re.match("(?i)subtract|deduct|减", verb[0]))):
        return False
    wording.rest = before.rest[:cut] + after.rest[cut:]
    for test in added:
        query.add_test("keep", test, widens=False)
    query.add_test("keep", taken[0], widens=True)
    query.subtracted, query.total = taken[:1], "sum"
    return True


def _refer_back(wording: Wording, query: Query) -> None:
    """ "Skip those" drops the rows last spoken of, and "skip the rest" keeps them."""
    goes_on = wording.clause == query.last_clause and not query.is_settled and wording.has("^(?:never|don't)")
    if wording.has(_THE_REST):
        if wording.has(_LEAVES_OUT):
            verb = "keep"
        elif query.is_settled or wording.has(rf"{NEGATION.pattern}|{_DESCRIBES.pattern}"):
            return
        else:
            verb = "drop"
    elif goes_on or (wording.has(_THOSE) and wording.has(_LEAVES_OUT) and not wording.has(r"\d")):
        verb = "drop"
    else:
        return
    count_denials(wording)
    query.is_settled = True
    for test in query.last_tests:
        query.add_test(verb, test, widens=False)


def _strips_marker(wording: Wording, query: Query) -> bool:
    """In "the TODO lines, without the TODO bit", the marker goes and its lines stay."""
    kept = (test for verb, test in query.filters if verb == "keep" and not query.table.header)
    for marker in (value for test in kept for value in test.get("contains") or test.get("starts") or ()):
        if wording.read(rf"{re.escape(marker)}\W* ?(?:bit|part|tag|prefix|marker|itself|标记|前缀|.个字)"):
            count_denials(wording)
            has_colon = any(f"{marker}:" in line for line in query.table.cells(None))
            query.replacements += [{"replace": marker + ":" * has_colon, "with": ""}, {"trim": True}]
            return True
    return False
