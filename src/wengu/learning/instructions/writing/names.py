"""Short names that the corrections define: "the big client is Acme", "SC for screws", "财务部用CW"."""

import re
from collections.abc import Sequence

from wengu.core.language import HAN
from wengu.learning.instructions.writing.vocabulary import ABOUT_THE_LAYOUT
from wengu.skills.pairs import find_pairs, name_key
from wengu.skills.values import Value, find_values
from wengu.skills.words import content_words

_CODE = r"[A-Z][A-Z\d-]*|\d+[A-Z][A-Z\d-]*|[a-z]+-?\d+"
_ITEM_END = re.compile(r"[,;:.] | and |[，、；：。()（）]|\.$")
_LISTED_CODE = (
    re.compile(rf"(?:.* )?(?P<code>{_CODE}) for (?P<name>[\w ]+)"),
    re.compile(
        rf"(?P<name>[^\W\d][\w ]*?)(?: (?:is|are|gets?|uses?|we call|we write as|as|becomes) | ?= ?| "
        rf"|(?:的?代[号码][是用]?|(?:我们)?[就都]?(?:[写记][成作]|[用是叫写为]))|(?<![ -~]))(?P<code>{_CODE})"
    ),
)
_THE_WORK = re.compile(r"(?i)\b(?:list|log|book|file|code|name|ref\w*|number|tag|id)$|[号码]$|^他|^她")
_LINK = r"\s*(?:is |are |gets? |uses? |=|[是为用叫]|[写记][成作]?)?\s*"
_LONGEST_NAME = 6
_LONGEST_CODE = 12


def find_aliases(request: str, corrections: Sequence[str]) -> list[tuple[Value, dict[str, str]]]:
    """Each short name in the request, with all the names that were defined along with it."""
    pairs = [
        pair
        for text in corrections
        for pair in _listed_codes(text) or _parallel(text, request) or find_pairs(text)
        if not ABOUT_THE_LAYOUT.search(pair[0]) and not _shows_the_work(pair, request)
        if " is ".join(pair).split(maxsplit=1)[-1].casefold() not in request.casefold()
    ]
    # Once NK is defined, "this one is NK-012" is an example.
    pairs = [(a, b) for a, b in pairs if not any(_is_built_on(b, full) for _, full in pairs)]
    found = []
    for turned in (pairs, [(right, left) for left, right in pairs]):
        for short, full in turned:
            place = _place(short, request)
            if (
                place
                and len(short) > 1
                and _form(short) != "path"
                and _is_a_name(full)
                and not _echoes(full, request)
            ):
                text = request[place[0] : place[1]]
                kin = {s: f for s, f in turned if _is_a_name(f) and _form(f) == _form(full) and s != short}
                if _THE_WORK.search(short) and not (kin and _form(full) != "name"):
                    continue
                kind = "word" if all(" " not in name for name in (text, *kin)) else "text"
                found.append((Value("word" if kind == "word" else "text", text, *place), {text: full} | kin))
    return list({value.start: (value, table) for value, table in found}.values())


def _listed_codes(text: str) -> list[tuple[str, str]]:
    """Codes side by side need no verb: "Leeds LDS4, York YRK1"."""
    items = (re.sub(r"^(?:and|or) ", "", item.strip()) for item in _ITEM_END.split(text))
    found = (next(filter(None, (form.fullmatch(item) for form in _LISTED_CODE)), None) for item in items)
    pairs = [(each["name"], each["code"]) for each in found if each and _is_a_name(each["name"])]
    return pairs if len(pairs) > 1 else []


def _parallel(text: str, request: str) -> list[tuple[str, str]]:
    """A list whose items all end in codes of one shape, where one item opens with words of the request."""
    items = [re.sub(r"^(?:and|or|the) ", "", item.strip()) for item in _ITEM_END.split(text)]
    for item in items:
        ends = (end for end in range(len(item) - 1, 1, -1) if not re.match("[A-Za-z]{2}", item[end - 1 :]))
        name = next((item[:end] for end in ends if _place(item[:end].strip(), request)), "")
        code = re.sub(rf"^{_LINK}", "", item[len(name) :]).strip()
        if name and len(code) <= _LONGEST_CODE and re.search(r"[^\W\d] ?\d", code) and not code[0].islower():
            shape = "".join(_shape_of(piece) for piece in re.findall(r"\d+|[A-Za-z]+|.", code))
            found = (re.fullmatch(rf"(.{{2,}}?){_LINK}({shape})", each) for each in items)
            pairs = [(each[1], each[2]) for each in found if each and _is_a_name(each[1])]
            if len(pairs) > 1:
                return pairs
    return []


def _shape_of(piece: str) -> str:
    if piece.isdigit():
        return r"\d+"
    return "[A-Z]+" if piece.isupper() else re.escape(piece) if piece.isascii() else r"[^\W\d]"


def _is_built_on(text: str, code: str) -> bool:
    return bool(re.fullmatch(_CODE, code) and re.search(rf"(?<![A-Z]){code}[^A-Z ]*\d", text))


def _echoes(full: str, request: str) -> bool:
    """ "The lift is out on Monday" only says again what the request does."""
    is_said_again = (
        full[0].islower() and " " in full and set(content_words(full)) & set(content_words(request))
    )
    return bool(is_said_again or _place(full, request))


def _shows_the_work(pair: tuple[str, str], request: str) -> bool:
    """Neither "DELIVER 12 boxes -> Store 4" nor "the header is RUN 12" defines anything."""
    numbers = set(re.findall(r"\d+", request))
    left, right = (numbers & set(re.findall(r"(?<![A-Za-z\d])\d+", side)) for side in pair)
    names = set(re.findall(r"\b[A-Z][a-z]+", request)) - set(pair[0].title().split())
    return bool(
        right
        or (names & set(pair[1].split()) and _place(pair[0], request))
        or (left and not _place(pair[0], request))
    )


def _place(name: str, request: str) -> tuple[int, int] | None:
    if len(name_key(name)) > len(request):  # spares compiling a pattern for each start of a long text
        return None
    key = re.escape(name_key(name))
    alone = rf"(?i)(?<![A-Za-z\d./@])(?:(?:the|my|our) )?{key}(?![A-Za-z\d@]|\.\w)"
    found = re.search(
        rf"{key}(?![\w-]*\.[a-z])" if re.fullmatch(f"[{HAN}]+", name) else alone, request, re.ASCII
    )
    return found.span() if found and content_words(name) else None


def _is_a_name(text: str) -> bool:
    return len(text.split()) <= _LONGEST_NAME and not re.search(
        r"[<|“”!?]|^(?:not|wrong|an?|in|always)\b|[开打]头|结尾", text
    )


def _form(text: str) -> str:
    return next((value.kind for value in find_values(text) if value.text == text), "name")
