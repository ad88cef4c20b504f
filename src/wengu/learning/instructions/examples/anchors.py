"""The outcome that a later correction shows, known by its values, figures and earlier quotations."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from wengu.core.language import HAN
from wengu.learning.induction.occurrences import Span
from wengu.learning.instructions.arithmetic.rules import read_rules
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.selections import table_of
from wengu.learning.instructions.placing.files import files_named
from wengu.learning.instructions.sources import existing_files, sources_of
from wengu.learning.instructions.wording import unquoted
from wengu.learning.instructions.writing.kinds import speaks_of_reckoning
from wengu.learning.instructions.writing.mentions import mentions
from wengu.learning.instructions.writing.runs import is_talk
from wengu.learning.instructions.writing.vocabulary import FORM_WORDS
from wengu.memory.figures.clauses import clauses_of
from wengu.skills.labelled import labelled_values
from wengu.skills.values import QUOTED

_WORD = re.compile(rf"[A-Za-z]+(?:'[a-z]+)?|[{HAN}]")
_LONG_WORD = re.compile(r"[A-Za-z]{5,}")
_SENTENCE = re.compile(
    r"^[A-Z][a-z]+,? [a-z\d$£€]|^[a-z ]+[:,] |^[A-Z][a-z]+(?: [a-z]+)+[:,] |[.!?] |\b(?:I|use|try)\b|'"
)
_TALK_AT_AN_END = re.compile(
    r"^\s*(?:[-=]>|→|[:：]|(?:(?:should|must|will) [a-z]+|holds|contains|says|reads):? )"
    r"|,? (?:please|pls|thanks|then|here|instead)\W*$"
)
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:so|e\.g\.|for example|like(?: this| so)?)[:,]? |(?:比如|例如|像这样|就是)[：， ]?)+"
)
_OPENING = re.compile(rf"[^\w\s]*(?:[A-Za-z]+|[{HAN}]{{1,2}})")
_CLOSING = re.compile(rf"(?:[A-Za-z]{{2,}}|[{HAN}]{{2}})(?=[\d\W]*$)")
_SIGN = re.compile(r"[A-Z|｜#/：·【（]")
_LONGEST_LINE = 200
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_CODE = re.compile(r"(?<![A-Za-z])[A-Z]{2,}(?![a-z])|\[[^\[\]]+\]|\([^()]+\)|（[^（）]+）|【[^【】]+】|#\w+")
_BLANK = re.compile(r"(?<=[:：])|<[^<>]*>|\{[^{}]*\}|(?<![A-Za-z])[NXYx]+(?![A-Za-z])|\.{3}|…+|某+")
_BEFORE = re.compile(r"[^\s，。：:；是为写成记填就\"“「]*$")
_AFTER = re.compile(r"(?:(?!这样|就[行好可对]|\.(?: |$))[^\s，。；\"”」])*")
_TOLD = re.compile(
    r"(?:要|应该?|就|直接)*(?:写[成作]|回复|报成)[：: ]*([^\s，。“「\"]*\d[^\s，。]*?)"
    r"(?:就[行好])?。?|([\d.]+%)\.?"
)
_FILE_SAYS = re.compile(r"\w\.[a-z]+ (?:says|reads) ((?!just|only)[^\"'“.,]*\d(?:[^\"'“.,]|\.\d)*)\.?$")
_WORD_BEFORE = re.compile(r"(?<!\S)(?:[A-Za-z]+|[^\w\s\"“:：]+) +$")
_WORD_AFTER = re.compile(r",? +(?:[A-Za-z]+|[^\w\s\"”]+)(?=[.!,]?(?:\s|$))")


def anchored(brief: Brief, number: int) -> str | None:
    """From the first anchor of a correction to its last, if what lies between is no new rule."""
    earlier = " ".join(brief.corrections[:number])
    said, message = f"{brief.request} {earlier}", _past_the_place(brief.corrections[number], brief)
    given = [*_given(earlier), *_of_the_log(brief, earlier)]
    anchors = [*given, *(word for piece in given for word in _LONG_WORD.findall(piece)), *_values(brief)]
    spans = {span for text in anchors for span in _places(text, message)}
    spans |= {found.span() for found in _FIGURE.finditer(message)}
    if not (number and spans) or "\n" in message:
        return None
    if says := _FILE_SAYS.search(brief.corrections[number]):
        return says[1]
    if told := _TOLD.fullmatch(message):
        return told[1] or told[2]
    caption, colon, rest = message.partition(": ")
    is_captioned = bool(colon) and caption in _values(
        brief
    )  # and so no word of talk, as in "billing: 4 lines"
    if message.isascii() and _is_only_a_result((rest if is_captioned else message).rstrip(".")):
        return message.rstrip(".")
    if _is_framed(bare := _LEAD_IN.sub("", message).rstrip("。"), earlier, brief):
        return bare
    start, end = _widened(min(spans)[0], max(end for _, end in spans), message, said)
    text = message[start:end].rstrip(".,")
    is_shown = _is_familiar(text, said, given, _values(brief)) or _has_a_closing(text, given)
    return text if is_shown and (len(spans) > 1 or (_SIGN.search(text) and not text.isascii())) else None


def _values(brief: Brief) -> list[str]:
    """Those of the request, and those inside its file."""
    tables = filter(None, (table_of(brief, path) for path in sources_of(brief)[:1]))
    cells = {cell.strip() for table in tables if table.header for row in table.rows for cell in row}
    cells |= {
        text for path in sources_of(brief)[:1] for text in labelled_values(brief.read(path) or "").values()
    }
    asked = [each.text for each in mentions(brief.request, brief.today, brief.had_file)]
    asked += [PurePosixPath(path).stem for path in sources_of(brief)[:1]]
    return [*asked, *(cell for cell in sorted(cells) if len(cell) > 1)]


def _is_only_a_result(text: str) -> bool:
    """It has words or signs beside its figures, but none of a sentence or a rule."""
    is_sentence = is_talk(text.lower()) or _SENTENCE.search(text) or FORM_WORDS.search(text)
    return not (is_sentence or _FIGURE.fullmatch(text) or _states_a_rule(text))


def _is_framed(text: str, earlier: str, brief: Brief) -> bool:
    """It holds a value, and opens and closes as the rule said, so that any words may stand between."""
    opening, closing = _OPENING.match(text), _CLOSING.search(text)
    values = [*_values(brief), *re.findall(r"\d\d+", brief.request)]
    starts = {text.lower().find(value.lower()) for value in values} - {-1}
    if not (opening and closing and starts) or is_talk(f"{opening[0].lower()} {closing[0]}"):
        return False
    opens = not is_talk(text) if 0 in starts else opening[0] in earlier and not opening[0].islower()
    is_a_rule = speaks_of_reckoning([text]) or FORM_WORDS.search(text) or re.search(QUOTED, text)
    return opens and closing[0] in earlier and not is_a_rule


def _states_a_rule(text: str) -> bool:
    rules = (rule for clause in clauses_of(text) for rule in read_rules(clause))
    return any(rule.kind != "bare" for rule in rules) or speaks_of_reckoning([text])


def _past_the_place(message: str, brief: Brief) -> str:
    """The file that it is for stands before it or after it."""
    for name in files_named(message):
        if name not in sources_of(brief):
            before, _, after = message.partition(name)
            message = max(before, after, key=lambda side: (len(_FIGURE.findall(side)), len(side)))
    return _TALK_AT_AN_END.sub("", message).strip()


def _given(earlier: str) -> Iterator[str]:
    """The fixed pieces of its quotations, and its codes."""
    quotations = (unquoted(found[0]) for found in re.finditer(QUOTED, earlier))
    for text in (*quotations, *_CODE.findall(earlier)):
        yield from filter(None, map(str.strip, _BLANK.split(text)))


def _of_the_log(brief: Brief, earlier: str) -> Iterator[str]:
    """What stands around the figures in the last line of a log may do so in the next."""
    for name, _ in existing_files(brief, earlier):
        last = (brief.read(name) or "").strip().rpartition("\n")[2]
        pieces = map(str.strip, _FIGURE.split(last[:_LONGEST_LINE])) if name not in sources_of(brief) else ()
        yield from (piece for piece in pieces if _WORD.search(piece) and len(piece) > 1)


def _places(text: str, message: str) -> list[Span]:
    pattern = rf"(?<![A-Za-z]){re.escape(text)}(?![A-Za-z])" if text.isascii() else re.escape(text)
    return [found.span() for found in re.finditer(pattern, message, re.IGNORECASE * (not text.isupper()))]


def _widened(start: int, end: int, message: str, said: str) -> Span:
    """To the ends of its words, and over any others that were said before."""
    words = {word.lower() for word in _WORD.findall(said)}

    def belongs(found: re.Match[str]) -> bool:
        word = found[0].strip(" ,").lower()
        return (word in words and not is_talk(word)) or not re.search(r"\w|^[-–—]$", word)

    start -= len(_BEFORE.findall(message[:start])[0])
    end += len(_AFTER.findall(message[end:])[0])
    while (found := _WORD_BEFORE.search(message, 0, start)) and belongs(found):
        start = found.start()
    while (found := _WORD_AFTER.match(message, end)) and belongs(found):
        end = found.end()
    if message.count("(", start, end) > message.count(")", start, end):
        end = max(message.find(")", end) + 1, end)
    return start, end


def _has_a_closing(text: str, given: list[str]) -> bool:
    """It ends with a given piece and holds another, so a text of any words may stand between them."""
    held = {piece for piece in given if piece in text and not any(piece in each != piece for each in given)}
    return len(held) > 1 and any(map(text.endswith, held))


def _is_familiar(text: str, said: str, given: list[str], values: list[str]) -> bool:
    """Next to none of its words are new, and it does not read as talk, except in what was quoted."""
    quoted = {word.lower() for piece in given for word in _WORD.findall(piece)}
    rest = _WORD.sub(lambda word: "" if word[0].lower() in quoted else word[0], text)
    words = _WORD.findall(re.sub(r"[A-Za-z]+=", " ", rest))
    said = " ".join([said, *values])
    new = [word for word in words if word.lower() not in said.lower()]
    if text.isascii() and not (new or re.search(r"[.,] ", text) or _states_a_rule(rest)):
        return True
    return len(new) * 4 <= len(words) and not (
        is_talk(rest) or re.search(r"\. |[，。]", rest) or speaks_of_reckoning([rest])
    )
