"""Telling an explanation of the work in hand from a new request, when it has no plain "no" in it."""

import re
import shutil
from collections.abc import Sequence
from pathlib import PurePosixPath

from wengu.core.patterns import Pattern
from wengu.learning.dead_ends import words_of
from wengu.skills.values import QUOTED, find_values

_SHOWS = Pattern(
    r"(?<!'d )(?<!would )(?<!i )\blike\b|\be\.g\.|\bi\.e\.|\bfor (?:example|instance)\b"
    r"|\b(?:format|layout|template|pattern) is\b|\b(?:read_file|write_file|query_table)\b"
    r"|(?:terminal|calculate)\("
    r"|像|比如|例如|格式[是为：:]|照这|写成|这样|就叫"
)
_DESCRIBES = Pattern(
    r"\b(?:is|are|isn't|aren't|gets?|goes|go (?:in|to|on|under)\w*|counts|count(?=\W*$| as)|comes?|costs?"
    r"|stays?|lives?|belongs?"
    r"|each|every|anything|only|just|no|not|don't|doesn't|per|plus|minus|it|them|they|those)\b|'(?:s|re)\b"
    r"|每|不|别|只|是|都|要|算|就|[它按才得]"
)
_NAMES_A_STEP = Pattern(
    r"\b(?:add|append|sum|total|count|average|multiply|divide|subtract|take|round|drop|skip|ignore|remove|keep"
    r"|sort|use|call|run|calculate|saved?|put|move|copy|rename|start|begin|end|sign|folder)\b"
    r"|\b(?:opens?|starts|begins|ends|finish(?:es)?|closes?) (?:with|on)\b|\bname it\b"
    r"|[加减乘除挪移存放记]|复制|改名|去掉|排序|执行|运行|开头|结尾|文件[名夹]"
)
_IS_THE_USERS_OWN = Pattern(r"\bi(?:'ll| will| can)\b|^我(?!们)|记[住着好]|放心|[对好]了$")
_OPENING = r"^\W*(?:(?:ok|okay|now|next|thanks|please|sorry|hm+)\W+)*"
_ASKS_ANEW = Pattern(
    rf"{_OPENING}(?:what(?! (?:i|we) )|who|when(?! (?:i|we) )|where|which|why|how(?! (?:i|we) )|tell me"
    r"|show me|remind|forget|search|translate|summari[sz]e|draft|explain|hi|hello|another"
    r"|same (?:for|with))\b"
    r"|^\W*(?:请问|提醒|忘[掉记]|翻译|搜|你好|再来)|(?<![好行以])吗\W*$|多少\W*$"
)
_MAY_ASK_ANEW = Pattern(
    rf"{_OPENING}(?:(?:can|could|would|will) you|remember|find|read|open|i need|i want|i'd like)\b"
    r"|^\W*(?:帮我|麻烦|记住|查一?下|能不能)|[?？]$"
)
_WISH_THEN_RULE = Pattern(r"^i (?:need|want) [^.?]+\. [^?]* (?:is|are|has|have|means?) [^?]+$")
_POINTS_BACK = Pattern(
    r"\b(?:it|them|the (?:same )?(?:file|result|total|name|line)|like this)\b|它|结果|文件名|这样"
)
_NAMES_A_PLACE = Pattern(
    r"(?:\b(?:to|into|onto|in|of|as|under|like|be|called|named|is|it's|(?:name|call) it)"
    r"(?: (?:the|a) file)?|[:`\"“])\s*$"
    r"|[到为成入进至叫在像如是往]"
)
_WORKS_FROM = Pattern(
    r"(?:use|fill in|start from|(?:find|look up) the) .*\b(?:save|put|write|add|append)\b|[用按照].*[存写]到"
)
_SPELLS_OUT = Pattern(r" >>? ?\S+\.[a-z]| && |\d\)? ?[*×] ?\(?\d")
_SHELL = Pattern(r" --?[A-Za-z]| [|>]|&&|\w[./]\w")
_PROSE = Pattern(
    r"""(?:[^'"]|'[^']*'|"[^"]*")*?(?:\b(?:and|then|to|but|instead|please|the|it)\s|, |\. |\w\.$|[，。])"""
)


def describes_the_work(message: str, request: str, *, is_teaching: bool) -> bool:
    """`is_teaching` says that the request has been corrected already, so that more may be expected."""
    text = message.casefold().replace("’", "'").strip()
    if _is_command_line(message.strip()):
        return is_teaching or bool(words_of(text) & words_of(request))
    if _repeats(text, request.casefold()):
        return False
    if is_teaching and (_dwells_on(text, request.casefold()) or re.search(r"\blike (?:this|so)[:,]", text)):
        return True
    if _ASKS_ANEW.search(re.sub(QUOTED, "x", text)):
        return False
    is_spelled_out = _SPELLS_OUT.search(text) and (is_teaching or words_of(text) & words_of(request))
    if is_spelled_out or _WISH_THEN_RULE.search(text):
        return True
    goes_on = re.match(r"(?:read|find|open) the ", text) and words_of(text) & words_of(request)
    if _MAY_ASK_ANEW.search(text) and not _is_about_the_same(text, is_teaching=is_teaching or bool(goes_on)):
        return False
    if _SHOWS.search(text) or _is_an_outcome(message.strip(), request, is_teaching=is_teaching):
        return True
    if _opens_with_another_file(text, request.casefold()) and not (
        is_teaching and (_POINTS_BACK.search(text) or _DESCRIBES.search(text))
    ):
        return False
    return (
        is_teaching
        or bool(_DESCRIBES.search(text) or _NAMES_A_STEP.search(text))
        or _reads_as_a_rule(text, request)
    )


def shows_the_result(message: str, said: Sequence[str]) -> bool:
    """It gives a text or a name, for a file or a folder that a correction has named."""
    head, *rest = re.split(r": |：|\n", message, maxsplit=1)
    places = [v.text.partition("/")[0] for v in find_values(head) if v.kind == "path"]
    is_known = any(
        f"{place}/" in text or (place in text and place not in said[0])
        for place in places
        for text in said[1:]
    )
    return is_known and bool(rest or " " not in head.strip()) and not message.rstrip().endswith(("?", "？"))


def describes_a_step(clause: str) -> bool:
    """Unless it is the user's own next step, as in "I'll copy it out"."""
    return bool(_NAMES_A_STEP.search(clause) and not _IS_THE_USERS_OWN.search(clause))


def is_command(text: str) -> bool:
    """Whether it starts with a program of this machine."""
    program = next(iter(text.split()), "")
    return program == "cd" or bool(re.fullmatch(r"[\w./+-]{1,200}", program) and shutil.which(program))


def _is_command_line(text: str) -> bool:
    """Whether the text is a command and nothing else, as "sort -u a.txt" is and "sort the rows" is not."""
    return "\n" not in text and bool(_SHELL.search(text)) and is_command(text) and not _PROSE.match(text)


def _is_an_outcome(text: str, request: str, *, is_teaching: bool) -> bool:
    """A code, or a path of its own, or else a line with signs in it that has a value of the request."""
    if is_teaching and " " not in text and re.search(r"[A-Za-z\d][./_-][A-Za-z\d]", text):
        return True
    values = [v.text for v in find_values(request) if v.kind == "number" and len(v.text) > 1]
    values += re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,}", request)
    has_a_value = any(re.search(rf"(?i)(?<![\da-z]){re.escape(value)}(?![\da-z])", text) for value in values)
    return has_a_value and re.search(r"[|\[【#]| / |\b[A-Z]{2,}[-/_ ]?\d", text) is not None


def _is_about_the_same(text: str, *, is_teaching: bool) -> bool:
    """As "Could you put the date first?" is, when it follows an attempt."""
    has_a_step = bool(_NAMES_A_STEP.search(text) or _SHOWS.search(text))
    return has_a_step and (is_teaching or bool(_POINTS_BACK.search(text)))


def _dwells_on(text: str, request: str) -> bool:
    """Several clauses on the request's subject that ask no question, and start from no other file."""
    has_several_parts = re.search(r"[.,;:] \w|[，。；：]\w", text) is not None
    is_new = re.search(r"[?？]", text) or _opens_with_another_file(text, request)
    return has_several_parts and not is_new and bool(words_of(text) & words_of(request))


def _reads_as_a_rule(text: str, request: str) -> bool:
    """Many clauses, or else several, or a word on how "we" do it, on the request's subject."""
    breaks = len(re.findall(r"[.,;] \w|[，。；]\w", text))
    is_on_the_subject = bool(words_of(text) & words_of(request))
    return breaks > 2 or (is_on_the_subject and bool(breaks or re.match(r"we |our |我们|咱", text)))


def _repeats(text: str, request: str) -> bool:
    """The same request with other values."""
    asked, said = ({word for word in words_of(each) if word.isalpha()} for each in (request, text))
    return len(asked & said) * 2 > len(asked | said)


def _opens_with_another_file(text: str, request: str) -> bool:
    """As the thing to work on, and not as a place for the result."""
    first = next((v for v in find_values(text) if v.kind == "path" and "." in v.text), None)
    stems = [PurePosixPath(v.text).stem for v in find_values(request) if v.kind == "path"]
    if first and "/" in first.text and any(stem in first.text for stem in stems):
        return False  # it is named after the request's file
    if (
        first
        and any(number in first.text for number in re.findall(r"\d{2,}", request))
        and ("/" in first.text or not stems)
    ):
        return False  # it is a code, made of the request's values
    if first is None or first.text in request or re.search(r"[.,;] |[，。；]", text[: first.start]):
        return False
    if _WORKS_FROM.match(text):
        return False  # it is what the result is made from
    return not _NAMES_A_PLACE.search(text[: first.start] if text.isascii() else text[: first.end])
