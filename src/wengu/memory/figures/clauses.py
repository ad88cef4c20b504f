"""Cutting an explanation into clauses, each with its numbers lifted out."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from wengu.core.frozen import frozen
from wengu.core.numbers import NUMBER, plain_number
from wengu.core.patterns import Pattern
from wengu.memory.figures.spelling import in_digits
from wengu.memory.figures.units import CENT, MONEY, Keys, keys_of, leading_keys

Form = Literal["plain", "percent", "discount"]

_NO_QUANTITY = (
    r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?|[\w/-]+\.[a-z]{2,4}\b(?<![\d.]{3})|\d+(?:st|nd|rd|th)\b|\d\d?:\d\d|#\d+"
    r"|(?<![a-z])[a-z]+-\d+|\d+ ?号|(?<=第)[一二三]"
    r"|(?<=只[收算加])一(?=[次回遍])|一(?=律|次性|半|口价|并|算|会|致|点(?![\d一二三四五六七八九]))"
    r"|(?<=进)一|百分(?=[数比])"
    r"|四舍五入|\bone(?=-(?:off|time|way))"
    r"|(?:(?<=\bthat )|(?<=\bthis )|(?<=\beach )|(?<=\bof ))one\b|两(?=次读|者)"
    r"|\bone (?=more thing|line)|(?:(?<=since )|(?<=until )|(?<=\bin ))20[0-4]\d\b|20[0-4]\d年|一(?=行)"
    r"|(?<=since )19\d\d\b"
)
_DECIMAL_ZH = r"[零一二两三四五六七八九十]+点[零一二三四五六七八九]+"
_FIGURE = Pattern(
    rf"(?P<skipped>{_NO_QUANTITY})|(?P<currency>[$€£¥] ?)?(?P<share>百分之 ?)?"
    rf"(?P<number>{_DECIMAL_ZH}|{NUMBER}|(?<=\dx)\d+(?:\.\d+)?)"
    r"(?:[块元](?P<dimes>[1-9一二三四五六七八九])(?![\d.]|(?<=一)(?![一毛角的])[一-鿿])毛?)?"
    r"(?: ?(?P<form>%|per ?cent\b|个点|折|成(?![人本品年])|[毛角](?![巾衣])钱?))?",
    re.IGNORECASE | re.ASCII,
)
_STOP = Pattern(r"[;。!?\n—]+|[,、](?!\d{3}(?!\d))|(?<!\d),|\.(?!\d)| - (?=[a-z]{2,} [a-z])", re.IGNORECASE)
_JOINT = Pattern(
    r"\b(?:(?:and|but|then|so|plus|minus|less(?! than)|with|(?:multipli|divid|round|capp)ed)\b"
    r"|times\b(?! and| then| plus|$))|(?<= )\+(?= )"
    r"|然后|之后|最后|另外|但|并且|所以|[再另外]?(?:(?<![附参增追])加(?![班急])|减|(?<!不)扣|[乘除](?![客车了]))"
    r"|再|(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])",
    re.IGNORECASE,
)
_NEXT_STEP = Pattern(r"then|然后|再|and (?:add|subtract|take|multiply|divide|round|double|halve)\b")
_OPERATION = Pattern(r"(?i)\b(?:round|double|triple|halve)|取整|times|乘|minus|减|翻倍")
_SCALING = Pattern(r"times|multi|divid|minus|less|with|.?[乘除减]| ")


@frozen
class Figure:
    text: str
    """In digits alone."""
    form: Form
    unit: Keys
    """The noun after it."""
    label: Keys
    """The words before it."""
    at: int
    """Its place in the clause's `shape`."""
    is_article: bool = False
    """The 一 of 一箱, or the "one" of "one case"."""

    @property
    def value(self) -> Decimal:
        return Decimal(self.text)


@frozen
class Clause:
    text: str
    shape: str
    """In lower case, with # for each figure, and 每 for an article."""
    figures: tuple[Figure, ...]

    @property
    def keys(self) -> Keys:
        return keys_of(self.shape)

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.shape, re.ASCII)

    def figure_after(self, position: int) -> Figure | None:
        return next((figure for figure in self.figures if figure.at >= position), None)


def passages_of(text: str) -> list[str]:
    """The stretches between punctuation marks."""
    plain = in_digits(unicodedata.normalize("NFKC", text))
    return [part.strip() for part in _STOP.split(plain) if part.strip()]


def clauses_of(text: str) -> list[Clause]:
    return [read_clause(part) for passage in passages_of(text) for part in _parts(passage) if part]


def figures_in(text: str) -> list[Figure]:
    return [
        figure for passage in passages_of(text) for figure in read_clause(passage, articles=False).figures
    ]


def read_clause(text: str, *, articles: bool = True) -> Clause:
    found = [match for match in _FIGURE.finditer(text) if match["number"]]
    ones = [match for match in found if match[0].lower() in ("一", "one", "1")]
    if articles and len(found) > 1 and not re.search(r"首|不[足满到]|[Ff]irst|[*×+]", text):
        ones = [m for m in ones if leading_keys(text[m.end() :].lower())[0] - {MONEY} or m[0] == "一"]
        ones = ones[1:] if len(ones) == len(found) else ones
    else:
        ones = []
    shape, places, end = "", [], 0
    for match in found:
        shape += text[end : match.start()].lower().replace("#", " ")
        places += [] if match in ones else [(match, len(shape))]
        shape += "每" if match in ones else "#"
        end = match.end()
    shape += text[end:].lower().replace("#", " ")
    return Clause(text, shape, tuple(_figure(match, shape, at) for match, at in places))


def _parts(passage: str) -> Iterator[str]:
    """In "hours times 85", the verb stays with the noun that it works on."""
    starts = [0]
    for joint in _JOINT.finditer(passage):
        before = passage[starts[-1] : joint.start()]
        has_figure = any(m["number"] and m[0] != "一" for m in _FIGURE.finditer(before))
        is_inside = re.search(r"(?:满 ?[\d一-十百千]+ ?元? ?立?|between \S+ |^每\w{1,3})$", before)
        is_next_step = before.strip() and _NEXT_STEP.match(passage, joint.start())
        ends_operation = not _SCALING.match(joint[0]) and _OPERATION.search(before)
        if not is_inside and (has_figure or is_next_step or ends_operation):
            starts.append(joint.start())
    return (passage[start:end].strip() for start, end in pairwise([*starts, len(passage)]))


def _figure(match: re.Match[str], shape: str, at: int) -> Figure:
    whole, _, decimals = match["number"].partition("点")
    text = plain_number(whole) + ("." + "".join(map(plain_number, decimals)) if decimals else "")
    sign = match["form"] or ""
    is_dimes = sign.startswith(("毛", "角"))
    if match["dimes"]:
        text += "." + plain_number(match["dimes"])
    if is_dimes or sign == "成":
        text = f"{Decimal(text).scaleb(-1 if is_dimes else 1):f}"
    is_percent = match["share"] or (sign and not is_dimes)
    form: Form = "discount" if sign == "折" else "percent" if is_percent else "plain"
    after = shape[at + 1 :]
    is_money = match["currency"] or match["dimes"] or is_dimes or re.match(r" ?块(?![砖瓷地板饼蛋])", after)
    _, has_earlier, before = shape[:at].rpartition("#")
    label = keys_of(before[leading_keys(before)[1] :] if has_earlier else before)
    unit = frozenset([MONEY]) if is_money else leading_keys(after)[0]
    if CENT in unit:
        text, unit = f"{Decimal(text).scaleb(-2):f}", frozenset([MONEY])
    return Figure(text, form, unit, label, at, match[0].lower() in ("一", "one") and MONEY not in unit)
