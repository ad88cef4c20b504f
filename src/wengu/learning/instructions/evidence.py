"""How well a plan accounts for the texts, names and figures in the corrections, whatever is said of them."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from wengu.core.frozen import frozen
from wengu.learning.instructions.arithmetic.answers import lone_figure
from wengu.learning.instructions.arithmetic.provisos import unheeded
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.exhibits import exhibits
from wengu.learning.instructions.frozen import count_frozen, fixed_output, new_figures
from wengu.learning.instructions.placing.files import files_named
from wengu.learning.instructions.placing.targets import signs_of_the_place
from wengu.learning.instructions.rehearsal import UNKNOWN, Effect
from wengu.learning.instructions.sources import FILE, sources_of
from wengu.learning.instructions.wording import RENAMES, TRANSFERS, unquoted
from wengu.learning.instructions.writing.kinds import speaks_of_reckoning
from wengu.learning.instructions.writing.quoting import HOLE
from wengu.learning.instructions.writing.runs import is_talk
from wengu.learning.instructions.writing.vocabulary import DATE_PATTERN, role_of
from wengu.skills.recipe import Recipe, strings_in
from wengu.skills.template import slots
from wengu.skills.values import QUOTED
from wengu.tools.tables.table import is_table

_NUMBER = re.compile(r"(?<![\d.])\d{1,12}(?:,\d{3})*(?:\.\d{1,12})?")
_CODE = re.compile(r"【[^】]+】|#\w+|(?<![A-Za-z])[A-Z][A-Z\d]+(?![a-z])")
_JOINED_CODE = re.compile(r"[A-Z\d]+(?:[-/_|#.:]+[A-Z\d]+)+(?![a-z])")
_WORD = re.compile(r"[a-z]{2,}|[^\W\d_a-z]{2}")
_SHOWN, _FROZEN, _TALK = 2.0, 2.0, 0.4
_UNHEEDED = 0.5


@frozen
class Evidence:
    brief: Brief
    lines: frozenset[str]
    """Those of an outcome that was shown for this request."""
    marks: frozenset[str]
    """Quotations and codes."""
    figures: frozenset[Decimal]
    places: frozenset[str]
    material: str

    @classmethod
    def of(cls, brief: Brief) -> "Evidence":
        material = "\n".join(brief.read(path) or "" for path in sources_of(brief))
        said = re.sub(FILE, " ", "\n".join(_without_denials(brief)), flags=re.ASCII)
        said = DATE_PATTERN.sub(" ", said)
        quoted = (HOLE.split(unquoted(found[0]))[::2] for found in re.finditer(QUOTED, said))
        marks = [
            *(piece for pieces in quoted for piece in pieces),
            *_CODE.findall(said),
            *_JOINED_CODE.findall(said),
        ]
        marks = [
            part
            for mark in marks
            for part in (re.split(r"(?<=[:：|｜])", mark) if role_of(mark) else [mark])
            if not (role_of(part) and not part.isupper() and not part.endswith((":", "：")))
        ]
        lines = frozenset(map(_plain, _shown_lines(brief, material)))
        return cls(
            brief,
            lines,
            frozenset(filter(None, map(_plain, marks))) - lines,
            frozenset(_numbers(said) - _numbers(f"{brief.request} {material}")),
            frozenset(signs_of_the_place(brief)),
            material,
        )

    def shortfall(self, recipe: Recipe, effect: Effect) -> float:
        """Zero for a plan that leaves nothing unexplained, and adds nothing of its own."""
        known = _plain(f"{effect.text} {_settings(recipe)}")
        numbers = _numbers(f"{effect.text} {_settings(recipe)} {' '.join(effect.results)}")
        numbers |= (
            {n * 100 for n in numbers} | {n / 100 for n in numbers} | {abs(1 - n) * 100 for n in numbers}
        )
        numbers |= {round(n, 2) for n in numbers if n < 10**12}
        # A line that it gives may hold marks in the part that a model would write.
        known += " ".join(line for line in self.lines if _gives(effect, line, needs_a_frame=True))
        reached = " ".join(
            [*(path for path, _ in effect.files), *effect.commands, effect.reply * (" " not in effect.reply)]
        )
        return (
            _SHOWN * sum(not _gives(effect, line) for line in self.lines)
            + sum(mark not in known and not _gives(effect, mark, needs_a_frame=True) for mark in self.marks)
            + len(self.figures - numbers)
            + sum(figure not in _numbers(effect.output) for figure in lone_figure(self.brief.messages))
            + _UNHEEDED * bool(unheeded(self.brief.messages, effect.calls, f"{effect.text} {effect.results}"))
            + self._surplus(recipe, effect)
            + sum(not re.search(rf"{re.escape(place)}(?:(?<=/)|(?![\w.]))", reached) for place in self.places)
            + (self._asks_for_a_transfer and not effect.commands)
            + (recipe.has_model_step and any(map(is_table, sources_of(self.brief))))
            + any(result.startswith("-") for result in effect.results[-1:])
            + _FROZEN * count_frozen(recipe, effect, self.brief, self.lines)
            + _TALK * self._talk(recipe)
        )

    def is_borne_out(self, effect: Effect) -> bool:
        """The last correction shows the very outcome: a line of it, its figure or its path."""
        last = _plain(self.brief.messages[-1])
        lines = [_plain(line) for line in effect.output.split("\n") if line.strip(f" {UNKNOWN}")]
        shows = any(_gives(effect, line) and line in last for line in self.lines)
        shows |= bool(lines) and all(
            re.search(rf"(?<![\d.]){re.escape(line)}(?!\.?\d)", last) for line in lines
        )
        shows |= any(
            _numbers(line) and _numbers(line) <= self.figures & _numbers(self.brief.messages[-1])
            for line in lines
            if _NUMBER.fullmatch(line)
        )
        return shows or any(path in self.brief.messages[-1] for path, _ in effect.files)

    def is_copied(self, recipe: Recipe, effect: Effect) -> bool:
        """It matches the outcome only by repeating its figure, and leaves a number of the rule unused."""
        stated = self.figures & _numbers(self.brief.corrections[0])
        unused = stated - _numbers(f"{effect.text} {_settings(recipe)}")
        return bool(unused and new_figures(recipe, self.brief, in_codes=False))

    def _surplus(self, recipe: Recipe, effect: Effect) -> int:
        """Lines that were neither shown nor quoted. Of a list, one row may have been shown for all."""
        if not self.lines or any(step.tool in ("query_table", "terminal") for step in recipe.steps):
            return 0
        lines = (_plain(line) for line in effect.output.split("\n") if line.strip() and UNKNOWN not in line)
        return sum(line not in self.lines and line not in self.marks for line in lines)

    @property
    def _asks_for_a_transfer(self) -> bool:
        is_asked = RENAMES.search(self.brief.request)
        return bool(self.material and (is_asked or any(map(TRANSFERS.search, _without_denials(self.brief)))))

    def _talk(self, recipe: Recipe) -> int:
        """The plain words of its output that the user neither quoted nor showed."""
        given = " ".join([*self.lines, *self.marks])
        words = _WORD.findall(re.sub(r"[A-Z][A-Za-z]*", " ", fixed_output(recipe)))
        written = [
            slot.name
            for slot in slots(recipe.reply or "")
            for step in recipe.steps
            if step.prompt and step.id == slot.name
        ]
        return sum(word not in given for word in words) + 2 * len(written[1:])


def _without_denials(brief: Brief) -> Iterator[str]:
    for message in brief.corrections:
        yield re.sub(
            rf"(?i)(?:\bnot|n't|instead of|rather than|不是|不要|别)\s*(?:{QUOTED}|[!-~]+|\w\w)", " ", message
        )


def _shown_lines(brief: Brief, material: str) -> list[str]:
    """Of the latest exhibit that holds a figure, or a word of the request or its file."""
    at_hand = set(re.findall(r"[A-Z][a-z]+|\d+|[^\W\d_A-Za-z]{2}", brief.request[1:])) | set(
        re.findall(r"\w{2,}", material)
    )
    for text, number, is_anchored in exhibits(brief):
        message = brief.corrections[number]
        is_concrete = re.search(r"\d", text) or any(word in text for word in at_hand)
        is_first = not number
        is_set_off = "\n" in message or not is_talk(text) or (not is_first and _was_prepared(text, brief))
        is_a_pattern = is_first and role_of(text) and not re.search(r"\d", text)
        if is_anchored or (is_concrete and is_set_off and not is_a_pattern and files_named(text) != [text]):
            return [line for line in text.split("\n") if line.strip()]
    return []


def _was_prepared(text: str, brief: Brief) -> bool:
    """It opens or closes with words that the first correction gave."""
    opening = re.match(r"[A-Z]\w+|\W[^\W\d]{2}|[^\W\d_a-z]{2}", text)
    closing = re.search(r"[a-z]+ [a-z]+$", text) if not speaks_of_reckoning([text]) else None
    return any(edge[0] in brief.corrections[0] for edge in (opening, closing) if edge)


def _gives(effect: Effect, line: str, *, needs_a_frame: bool = False) -> bool:
    """What a model is to write may be anything, so long as something else of the line is right."""
    for given in map(_plain, effect.output.split("\n")):
        pieces = given.split(_plain(UNKNOWN))
        if re.fullmatch(".+".join(map(re.escape, pieces)), line) and (
            any(pieces) or ("\n" in effect.output.strip() and not needs_a_frame)
        ):
            return True
    return False


def _settings(recipe: Recipe) -> str:
    """The words that it tests rows by, chooses from or stands for, and the numbers that it reckons with."""
    tables = [each.aliases for each in recipe.parameters.values()] + [
        step.blank.choices for step in recipe.steps if step.blank
    ]
    given = [step.arguments for step in recipe.steps if step.tool != "write_file"]
    limits = [step.blank.at_most for step in recipe.steps if step.blank]
    forms = [f"{slot.part} {slot.format}" for text in strings_in([recipe.reply]) for slot in slots(text)]
    return " ".join(
        [*strings_in(given), *limits, *forms, *(f"{a} {b}" for table in tables for a, b in table.items())]
    )


def _plain(text: str) -> str:
    text = re.sub(r"(?<=\d)\.0+(?!\d)|(?<=\.\d)0+(?!\d)", "", unicodedata.normalize("NFKC", text))
    return "".join(text.split()).removesuffix("。").removesuffix("." * (not text.endswith("...")))


def _numbers(text: str) -> set[Decimal]:
    return {Decimal(found.replace(",", "")) for found in _NUMBER.findall(text)}
