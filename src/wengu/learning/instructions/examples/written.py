"""The parts of a shown outcome that only a model can supply: a label, or the file's gist."""

import re
from collections.abc import Collection

from wengu.checks.layout import has_words
from wengu.core.language import HAN
from wengu.learning.induction.occurrences import overlaps
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.facts import Fact, reading_of
from wengu.learning.instructions.examples.origins import Origins
from wengu.learning.instructions.sources import sources_of
from wengu.learning.instructions.writing.blanks import Blanks
from wengu.learning.instructions.writing.kinds import asks_for_prose, language_asked
from wengu.learning.instructions.writing.labels import find_choices
from wengu.learning.instructions.writing.mentions import mentions, pasted_text
from wengu.skills.template import fixed_text
from wengu.skills.values import Value
from wengu.skills.words import content_stems
from wengu.tools.tables.table import is_table

_BETWEEN_PIECES = re.compile(
    r" [^\w\s&]+ |——|[\n|｜:：\[\]【】\t]|(?=[#(（])|(?<=[)）])|(?<=[.!?]) |(?<=[。！？])"
)
_PHRASE = re.compile(
    rf"(?:(?![给把帮我请的]|[起写翻译做来][个成译一])(?<![起写翻译做来])[{HAN}]){{2,}}"
    r"|(?:(?<=, )|(?<=for )|(?<=for a )|(?<=for the ))(?!an? |the )[a-z][a-z -]+(?=[,.?]|$)"
)
_LEAST_WORDS = 2


def passage_in(brief: Brief) -> Value | None:
    """The text in the request to work on. One to translate may be a mere name, which no rule speaks of."""
    language = language_asked(brief.messages)
    if (pasted := pasted_text(brief.request)) or not language:
        return pasted
    taken = [(value.start, value.end) for value in mentions(brief.request, brief.today, brief.had_file)]
    said = f"{language} {' '.join(brief.corrections)}"
    free = [
        found
        for found in _PHRASE.finditer(brief.request)
        if not (overlaps(found.span(), taken) or language in found[0] or found[0] in said)
    ]
    longest = max(free, key=lambda found: len(found[0]), default=None)
    return longest and Value("text", longest[0], *longest.span())


def written_in(text: str, origins: Origins) -> list[Fact]:
    brief = origins.brief
    path = next(iter(sources_of(brief)), "")
    given = origins.pasted.text if origins.pasted else path
    origin = next((name for name, value in origins.fields.values.items() if value.text == given), None)
    if origin is None or is_table(path):
        return []
    reading, choices = reading_of(path) if path else None, find_choices(brief.request, brief.corrections)
    blanks = Blanks(origins.fields, brief.corrections, reading.id if reading else origin, origin, choices)
    labels = [label for label in dict.fromkeys(choices.values()) if has_words(text, label)]
    slots = {labels[0]: blanks.label()} if len(labels) == 1 else {}
    if gist := _gist(text, origins, (brief.read(path) or "") if path else given, slots):
        slots[gist] = blanks.body("", is_inline=True)
    steps = {step.id: step for step in blanks.steps}
    return [Fact("", shown, slot, steps[slot.name], reading=reading) for shown, slot in slots.items()]


def _gist(text: str, origins: Origins, material: str, labels: Collection[str]) -> str | None:
    """The piece with most of the file's words, less whatever the corrections have given as fixed."""
    told = " ".join(origins.brief.corrections).replace(text, " ")
    inside, known = set(content_stems(material)), {fact.text for fact in origins.facts if fact.slot.label}
    pieces = (_unframed(piece, told, origins) for piece in _BETWEEN_PIECES.split(text))
    shared = {
        piece: len(inside.intersection(content_stems(fixed_text(origins.template(piece)))))
        for piece in pieces
        if piece
        and piece.rstrip(".。") not in told
        and piece not in known
        and not any(label in piece for label in labels)
        and not text.partition(piece)[2].startswith((":", "："))
    }
    gist = max(shared, key=lambda piece: (shared[piece], len(piece)), default="")
    brief = origins.brief
    if language_asked(brief.messages) and gist and gist not in material:
        return gist
    if len(gist.split() if gist.isascii() else gist) <= _LEAST_WORDS or gist == material:
        return None
    is_asked = asks_for_prose(brief.request, brief.corrections, has_source=True)  # a translation shares none
    return gist if is_asked or (shared[gist] >= _LEAST_WORDS and gist != text) else None


def _unframed(piece: str, told: str, origins: Origins) -> str:
    """Less the marks, names and codes at its ends that the rule gave, or that hold a value of the request."""
    words = re.split(r"( |(?=，))", piece.strip())

    def is_frame(word: str) -> bool:
        is_marked = not re.fullmatch(r"[a-z'’]+[.,]?|The|An?|It|We|I|You", word)
        has_a_number = any(map(str.isdigit, word)) and not word.isdigit() and word.isascii()
        return (
            not word.strip() or (is_marked and word in told) or (has_a_number and not origins.figures(word))
        )

    while words and is_frame(words[0]):
        del words[0]
    while words and is_frame(words[-1]):
        del words[-1]
    return "".join(words)
