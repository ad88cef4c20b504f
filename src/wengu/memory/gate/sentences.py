"""Splitting a message into sentences, with what the user only quotes hidden from pattern matching."""

import re
from itertools import chain, islice, pairwise

from wengu.core.frozen import frozen
from wengu.core.patterns import Pattern

_HIDDEN = "\ufffc"
_QUOTED = Pattern(
    r"""(?P<fence>`{3,}+|~{3,}+)[\s\S]*?(?:(?P=fence)|\Z)
    | ^[ \t]*+>.*+ | `[^`\n]*+` | (?<!\d)"[^"]*+" | “[^“”]*+” | 「[^「」]*+」 | 『[^『』]*+』
    | (?<![A-Za-z0-9])['‘](?:[^'‘’\n]|(?<=[A-Za-z])['’](?=[A-Za-z]))*+['’]""",
    re.VERBOSE | re.MULTILINE,
)
_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "prof", "st", "vs", r"e\.g", r"i\.e", r"[a-z]\.[a-z]")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word})" for word in _ABBREVIATIONS)
_FULL_STOP = rf"{_NOT_ABBREVIATED}(?<!\n\d)(?<!\n\d\d)\.++"  # nor the dot of a numbered list
_END = Pattern(rf"[。！？]++|(?<![.!?])(?:[!?]++|{_FULL_STOP})(?=\s|$)|\n|\Z", re.IGNORECASE)
_COMMON_OPENING = Pattern(
    r"(?:the|an?|i|my|we|our|please|always|never|do|don|use|answer|reply|respond|write|keep|call|be|avoid"
    r"|give|show|make|put|when|whenever|you|stop|address)[ '’]"
)
_CLAUSE_END = Pattern(
    r"[，；：]|[,;:](?!\d|//)|—++| - |(?<=[^\x00-\x7f]) (?=[^\x00-\x7f\ufffc])|(?<=\w)(?=帮我"
    r"|请问)(?<![请你能以烦])"
    r"| (?=so (?!much|many|far|\w+[.!]?$)|(?:what|how)(?:'?s| is| are| do| should| can)\b|(?:can|could) you\b"
    r"|(?:and|but) (?:i|my|we|our|please|need|want|would like|am|live|work|have)\b(?! "
    r"(?:are|both|out)\b))|\Z",
    re.IGNORECASE,
)


@frozen
class Sentence:
    text: str
    own: str
    """The text, position for position, with quotations and code blanked out."""

    def cut(self, start: int = 0, end: int | None = None) -> "Sentence":
        """A part of the sentence, without the space around it."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        end = start + len(text.strip())
        return Sentence(self.text[start:end], self.own[start:end])

    def clauses(self) -> list[tuple[int, "Sentence"]]:
        """Each clause with its closing punctuation, and where it starts."""
        ends = [match.end() for match in _CLAUSE_END.finditer(self.own)]
        found = ((start, self.cut(start, end)) for start, end in zip([0, *ends], ends, strict=False))
        return [(start, clause) for start, clause in found if clause.text]


def split_sentences(message: str, limit: int | None = None) -> list[Sentence]:
    """With a `limit`, the rest of a long message is not even split."""
    own = _QUOTED.sub(lambda match: _HIDDEN * len(match[0]), message).replace("’", "'")
    whole = Sentence(message, own)
    ends = (match.end() for match in _END.finditer(own))
    sentences = (whole.cut(start, end) for start, end in pairwise(chain([0], ends)))
    return list(islice((sentence for sentence in sentences if sentence.text), limit))


def tidy(text: str) -> str:
    """Words cut from a sentence, made to stand alone. Only a common opening is capitalised: any other
    word may be a name or a command whose case matters."""
    text = text.strip(",;:，；：—- ")
    return text[0].upper() + text[1:] if _COMMON_OPENING.match(text) else text
