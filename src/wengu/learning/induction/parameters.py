"""Which parts of a request are its parameters: those that the calls used."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import count

from wengu.core.language import HAN
from wengu.core.patterns import Pattern
from wengu.learning.induction.occurrences import occurrences, overlaps
from wengu.skills.recipe import ITEM, TODAY
from wengu.skills.values import Value, find_values
from wengu.skills.words import content_words

_AFTER_COLON = Pattern(r"(?::\s+|：\s*)(\S.*?)[\s.。]*$", re.DOTALL)
_NAME = Pattern(r"(?<=[^A-Za-z\d_.!?] )[A-Z][\w-]+|(?<=[\w,] )[A-Z][A-Za-z\d_-]+(?: [A-Z][a-z]+)*", re.ASCII)
_TOKEN = Pattern(rf"[{HAN}]|[A-Za-z][A-Za-z\d_'-]*")
_BEFORE_CHINESE_NAME = Pattern(r"(?:[给为向对帮替叫是 ]|客户|用户|同事|包含|含有)$")
_DEFAULT_NAMES = {"path": "file", "word": "name"}


def find_parameters(
    request: str, arguments: Sequence[str], writings: Sequence[str], settled: Sequence[Value]
) -> dict[str, Value]:
    """Named values of the request, in its order. What is in doubt stays a fixed part of the wording.

    `writings` are the model's own texts, in which only a name or a literal shows that a value was used.
    `settled` are values already known to be used, though in another form.
    """
    chosen = list(settled)
    used = [value for value in _candidates(request, arguments) if _is_used(value, arguments)]
    for value in [*used, *_given_to_the_writer(request, writings)]:
        if not overlaps((value.start, value.end), [(other.start, other.end) for other in chosen]):
            chosen.append(value)
    parameters: dict[str, Value] = {}
    for value in sorted(chosen, key=lambda value: value.start):
        parameters[unused_name(name_for(value, request), parameters)] = value
    return parameters


def unused_name(name: str, taken: Container[str]) -> str:
    names = (name if n == 1 else f"{name}{n}" for n in count(1))
    return next(name for name in names if name not in taken and name not in (ITEM, TODAY))


def _given_to_the_writer(request: str, writings: Sequence[str]) -> Iterator[Value]:
    if writings:
        literals = [value for value in find_values(request) if request[value.start].isascii()]
        yield from (value for value in literals if value.kind == "number" or _is_used(value, writings))
        names = (Value("word", name[0], *name.span()) for name in _NAME.finditer(_without(literals, request)))
        yield from (name for name in names if _is_used(name, writings))


def is_restated(request: str, corrections: Sequence[str], arguments: Sequence[str]) -> bool:
    """Whether a correction put another value in place of one in the request, as in "I meant b.txt"."""
    values = [_whole_path(value, request, arguments) for value in find_values(request)]
    dropped = {name_for(value, request) for value in values if not _is_used(value, arguments)}
    return any(
        name_for(value, text) in dropped - {"number", "text", "percent"} and _is_used(value, arguments)
        for text in corrections
        for value in find_values(text)
    )


def _is_used(value: Value, arguments: Sequence[str]) -> bool:
    return any(occurrences(value.kind, value.text, argument) for argument in arguments)


def _candidates(request: str, arguments: Sequence[str]) -> Iterator[Value]:
    """Surest first, since an earlier candidate wins an overlap."""
    literals = [_whole_path(value, request, arguments) for value in find_values(request)]
    tail = _AFTER_COLON.search(request)
    if tail and content_words(_without(literals, request)[tail.start(1) :]):
        yield Value("text", tail[1], *tail.span(1))
    numerals = [v for v in literals if v.kind == "number" and not request[v.start].isascii()]
    others = [value for value in literals if value not in numerals]
    yield from others
    # A Chinese numeral may be part of a name, as in 张三.
    for value in _shared_phrases(_without(others, request), arguments):
        if _is_chinese_name(value, request) and any(value.start < n.start < value.end for n in numerals):
            yield value
    yield from numerals
    rest = _without([v for v in literals if _is_used(v, arguments) or request[v.start].isascii()], request)
    for name in _NAME.finditer(rest):
        yield Value("word", name[0], *name.span())
    for value in _shared_phrases(rest, arguments):
        if content_words(value.text) and _stands_alone(value, request, arguments):
            yield value


def _without(values: Sequence[Value], text: str) -> str:
    for value in values:
        text = text[: value.start] + "\0" * (value.end - value.start) + text[value.end :]
    return text


def _whole_path(value: Value, request: str, arguments: Sequence[str]) -> Value:
    """The calls show where a file's name begins, which spaces and Chinese words in the request do not."""
    if value.kind != "path" or not request.endswith(value.text, 0, value.end):
        return value
    for start in range(value.start + value.text.rfind(".")):
        name = request[start : value.end]
        text = re.escape(name)
        # With a space in it, it must have been handed over as one thing: `sort a.txt` is no name.
        pattern = rf"(['\"]){text}\1" if " " in name else text
        is_whole = start > 0 and name in arguments
        is_used = _is_used(replace(value, text=name), arguments) and name == name.lstrip()
        if is_used and (is_whole or any(re.search(pattern, argument) for argument in arguments)):
            return replace(value, text=name, start=start)
    return value


def _shared_phrases(text: str, arguments: Sequence[str]) -> Iterator[Value]:
    """The longest runs of words that an argument repeats, leaving out the request's opening verb."""
    tokens = list(_TOKEN.finditer(text))
    first = 1 if tokens and tokens[0][0].isascii() else 0
    while first < len(tokens):
        longest, last = None, first
        for index in range(first, len(tokens)):
            start, end = tokens[first].start(), tokens[index].end()
            phrase = text[start:end]
            if not any(phrase in argument for argument in arguments):
                break
            is_word = re.fullmatch(rf"[{HAN}]{{1,4}}|[!-~]+", phrase)
            longest, last = Value("word" if is_word else "text", phrase, start, end), index
        if longest:
            yield longest
        first = last + 1


def _stands_alone(value: Value, request: str, arguments: Sequence[str]) -> bool:
    """Whether the phrase was handed over as one thing, and is no command, option or folder."""
    text = re.escape(value.text)
    alone = rf"^{text}$|(?<![|;&] )(?<=[\s'\"]){text}(?=$|[\s'\"])"
    if any(re.search(alone, argument) for argument in arguments):
        return value.start > 0 or value.text in arguments
    return _is_chinese_name(value, request)


def _is_chinese_name(value: Value, request: str) -> bool:
    could_be = not value.text.isascii() and len(value.text) > 1
    return could_be and bool(_BEFORE_CHINESE_NAME.search(request[: value.start]))


def name_for(value: Value, request: str) -> str:
    if value.kind != "number":
        return _DEFAULT_NAMES.get(value.kind, value.kind)
    after = re.match(rf"\s*个?([A-Za-z]+|公[里斤]|小时|分钟|[美欧日]元|[{HAN}]|%)", request[value.end :])
    unit = after[1].lower() if after else ""
    return "percent" if unit in ("%", "percent") else unit if content_words(unit) else "number"
