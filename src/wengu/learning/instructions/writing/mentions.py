"""The parts of a request that will differ next time."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from wengu.core.language import HAN
from wengu.learning.induction.days import date_phrases
from wengu.learning.induction.occurrences import overlaps
from wengu.learning.instructions.writing.vocabulary import DEED
from wengu.memory.gate.patterns import words
from wengu.skills.values import Value, find_values
from wengu.skills.words import content_words

_PASTED = re.compile(r"(?::\s+|：\s*)(\S.*?)(?:(?<=[。！？]) [^。！？]{2,15}。?)?\s*$", re.DOTALL)
_CODE = re.compile(
    r"(?<![\w.-])(?:[A-Z]{1,5}-?\d+[A-Z\d-]*|\d{1,2}:\d\d(?: ?[ap]m)?|\d{1,2} ?[ap]m|\d+[A-Z]\d*"
    r"|v?\d+(?:\.\d+){2,}"
    r"|(?:[上中下]午|[早晚]上)\d{1,2}点(?:半|\d\d分?)?"
    r"|v\d[\d.]*\d|\d{3,4}-\d{3,4}(?:-\d{4})?(?!-)|(?<=[a-z] )[B-HJ-Z](?=[,.?]|$| [a-z])"
    r"|(?<=[a-z] )A(?=[,.?]|$)"
    r"|[A-Z](?=[区栋座排号组班]))(?!\w|\.\w)",
    re.ASCII,
)
_NAME = re.compile(
    r"(?<![.!?] )(?<=[^A-Za-z\d_'-])(?!(?<=into )(?:English|Chinese))"
    r"[A-Z][A-Za-z\d&-]+(?: (?:& )?[A-Z][a-z]+)*"
)
_NO_NAME = words(
    "What Who Which Where When How There Here This That It He She We They You Just Please Someone"
)
_OPENING_NAME = re.compile(rf"^(?!{_NO_NAME}\b)[A-Z][a-z]+(?: [A-Z][a-z]+)*(?= (?:{DEED}|is \w+ing)\b)")
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹"
    "彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范"
)
_AFTER_NAME = (
    r"(?=[的，,。、 ：\d]|[写发回说请报买借交来开在做出办打生订预拿领还要用]"
    r"|[今明昨][天日早晚年]|[上下][周午个]|$)"
)
_CHINESE_NAME = re.compile(
    rf"(?:(?<=[给为向替叫是，,： ])|(?<=[室号房班组]的|客户|同事|员工|通知|提醒|一下|登记|记录|访客)|^)"
    rf"(?:[老小]?[{_SURNAMES}][{HAN}]{{1,2}}?|[老小][{_SURNAMES}]){_AFTER_NAME}"
    rf"|(?:(?<=[给为向，,： ])|(?<=客户))(?!客户)[{HAN}]{{2,6}}?(?:公司|科技|集团|贸易|部)"
    rf"|(?<=给)(?![我你他她大]|家长|客户|同[事学]|[住业][户主]|[学员][生工]|老[师板])[{HAN}]{{2,4}}?(?=[写发回开][一个条封份张])"
)


def mentions(request: str, today: date, exists: Callable[[str], bool]) -> list[Value]:
    """Those that their form gives away. A text after a colon is one, though it may hold others."""
    literals = [
        _as_file(value, request, exists) if value.kind == "path" else value
        for value in find_values(request)
        if value.kind != "number" or re.search(r"\d", request[value.start : value.end])
    ]
    sure = [value for value in literals if value.kind not in ("number", "date")]
    names = (name for form in (_OPENING_NAME, _NAME, _CHINESE_NAME) for name in form.finditer(request))
    found: list[Value] = []
    for value in (
        *sure,
        *(Value("word", code[0], *code.span()) for code in _CODE.finditer(request)),
        *date_phrases(request, today),
        *(value for value in literals if value.kind == "number"),
        *(Value("word", name[0], *name.span()) for name in names),
    ):
        if not overlaps((value.start, value.end), [(other.start, other.end) for other in found]):
            found.append(value)
    return sorted(found, key=lambda value: value.start)


def pasted_text(request: str) -> Value | None:
    found = _PASTED.search(request)
    if found is None or not content_words(found[1]):
        quoted = [value for value in find_values(request) if value.kind == "text"]
        return max(quoted, key=lambda value: len(value.text), default=None)
    whole = [value for value in find_values(request) if (value.start, value.end) == found.span(1)]
    if whole:
        return whole[0] if whole[0].kind == "text" else None
    return Value("text", found[1], *found.span(1))


def _as_file(value: Value, request: str, exists: Callable[[str], bool]) -> Value:
    """Chinese has no spaces, so only the disk, or else the word before it, shows where a name starts."""
    if not request.endswith(value.text, 0, value.end):
        return value
    earliest = value.start - len(re.split(rf"[^{HAN}]", request[: value.start])[-1])
    start = next((n for n in range(earliest, value.end - 2) if exists(request[n : value.end])), None)
    if start is None or (start > value.start and value.text.isascii()):
        lead = re.match(r".*(?:[到进入为成]|一下)", value.text)
        start = value.start + (lead.end() if lead else 0)
    return replace(value, text=request[start : value.end], start=start)
