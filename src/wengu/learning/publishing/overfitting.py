"""Telling a recipe that only repeats its lesson from one that will hold for the next request.

Each fixed piece of what it writes should have been given as a rule. A piece that only this one outcome has
is trusted only if nothing in the request, its file or the rule is left over for it to have come from.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from wengu.core.language import HAN
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.selections import table_of
from wengu.learning.instructions.sources import FILE, existing_files
from wengu.learning.instructions.writing.kinds import language_asked, speaks_of_reckoning, works_on_a_text
from wengu.learning.instructions.writing.labels import find_choices
from wengu.learning.instructions.writing.mentions import mentions
from wengu.learning.lesson import Lesson
from wengu.skills.labelled import labelled_values
from wengu.skills.recipe import Recipe, strings_in
from wengu.skills.template import fixed_text, slots
from wengu.skills.values import Value, find_values

_FIGURE = re.compile(r"\d+(?:[.:]\d+)*")
_WORD = re.compile(rf"[A-Za-z]{{2,}}|[{HAN}]+")
_NOTATION = re.compile(r"(?i)</?h\d\b|\butf-?8\b|\.(?:mp[34]|m4a|bz2|7z)\b|\S+\.(?:py|sh)\b")
"""Names with a digit that is no figure: a tag, an encoding, a file's type and a script."""
_YEAR = r"\{\{[\w.]+:%[Yy]\}\}"
_RATE = re.compile(
    r"(?i)(?<![\w.#/-])\d++(?:\.\d+)?+"
    r"(?![ -]?(?:digit|letter|char|decimal|word|line|hour (?:time|clock)|[位个字行)]))"
)


def kept_from_the_lesson(recipe: Recipe, lesson: Lesson, brief: Brief) -> str | None:
    """The first thing that the recipe would repeat, or pass over, though it will differ next time."""
    audit = _Audit(recipe, lesson, brief)
    return next((text for check in audit.checks for text in check()), None)


class _Audit:
    def __init__(self, recipe: Recipe, lesson: Lesson, brief: Brief) -> None:
        self.recipe, self.lesson, self.brief = recipe, lesson, brief
        self.checks = (self._from_the_file, self._worked_out, self._put_in_other_words, self._one_of_several)
        self.sources = [name for name, _ in existing_files(brief, brief.request)]
        self.method = "\n".join(strings_in([[s.arguments, s.prompt] for s in recipe.steps] + [recipe.reply]))

    def _from_the_file(self) -> Iterator[str]:
        for path in self.sources:
            text, table = self.brief.read(path) or "", table_of(self.brief, path)
            cells = [cell.strip() for row in (table.rows if table else ()) for cell in row]
            for value in [*labelled_values(text).values(), *cells]:
                if len(value) > 1 and _holds(self.fixed, value) and self._is_new(value):
                    yield value

    def _worked_out(self) -> Iterator[str]:
        """A figure that nobody gave, or that was shown while something it may come from goes unused."""
        given = " ".join(each.text for each in self.asked if each.kind == "path" or _FIGURE.search(each.text))
        for figure in _FIGURE.findall(_NOTATION.sub(" ", self.fixed)) if given else ():
            is_a_time = ":" in figure and ":" in given  # the 17:45 that goes with 12:15
            is_of_a_date = re.search(rf"{figure}[-/.]{_YEAR}|{_YEAR}[-/.]{figure}[-/.]", self.method)
            is_of_the_file = self.leaves_a_file_unread and figure in _RATE.findall(self.fixed)
            is_suspect = is_a_time or is_of_a_date or is_of_the_file or self.leaves_a_number_unused
            is_asked = len(figure) > 1 and _holds(given, figure)
            if not _holds(self.rules, figure) and (is_suspect or is_asked or figure not in self.lesson.said):
                yield figure

    def _put_in_other_words(self) -> Iterator[str]:
        """New words beside those that the rule spelled out, in work on a text that no step looks at."""
        words = [word for word in _WORD.findall(self.fixed) if not word.isupper()]
        new = [word for word in words if self._is_new(word)]
        is_spelled_out = len(new) < len(words) or not any(word in self.lesson.said for word in new)
        is_retelling = works_on_a_text(self.brief.request) or language_asked(self.brief.messages)
        is_unread = self.leaves_a_file_unread or any(each.kind == "text" for each in self.idle)
        is_suspect = (is_unread and is_spelled_out) or (is_retelling and (is_unread or not self.sources))
        return iter(new if is_suspect and not self.recipe.has_model_step else ())

    def _one_of_several(self) -> Iterator[str]:
        """The rule has a label for each case, and the recipe knows only this one's."""
        labels = set(find_choices(self.brief.request, self.brief.corrections).values())
        if len(held := {label for label in labels if _holds(str(self.recipe), label)}) == 1 < len(labels):
            yield from (label for label in held if _holds(self.fixed, label))

    @cached_property
    def fixed(self) -> str:
        """Of the texts that it writes, the files that it makes, or else its reply."""
        writes = [step.arguments for step in self.recipe.steps if step.tool == "write_file"]
        commands = [str(step.arguments["command"]) for step in self.recipe.steps if step.tool == "terminal"]
        texts = [str(each.get("content", "")) for each in writes]
        texts += [str(each.get("path", "")) for each in writes if not each.get("append")]
        texts += [word for command in commands for word in command.split() if re.search(FILE, word)]
        is_a_layout = self.lesson.plan is not None and not (writes or commands)
        return "\n".join(map(fixed_text, [self.recipe.reply or ""] if is_a_layout else texts))

    @cached_property
    def rules(self) -> str:
        """What the user said, and the model was told, less this request's own outcome."""
        writes = [action for action in self.lesson.actions if action.writes_file]
        texts = [str(action.call.arguments.get("content", "")) for action in writes] or [self.lesson.reply]
        paths = [action.path for action in writes if not action.call.arguments.get("append")]
        paths += [
            w.strip("'\"") for a in self.lesson.actions for w in a.command.split() if re.search(FILE, w)
        ]
        *earlier, last = self.brief.corrections or [""]
        quoted = [] if earlier else [each.text for each in find_values(last) if each.kind == "text"]
        for shown in filter(None, map(str.strip, [*paths, *texts])):
            is_a_stamp = shown in quoted and shown in self.fixed and not _RATE.search(shown)
            last = last if is_a_stamp else last.replace(shown, " ")
        return "\n".join([*earlier, last, *self.brief.memories])

    @cached_property
    def asked(self) -> list[Value]:
        """The request's values, whether or not the recipe has them as parameters."""
        found = mentions(self.brief.request, self.brief.today, self.brief.had_file)
        named = [Value(each.type, each.example, 0, 0) for each in self.recipe.parameters.values()]
        return [*named, *(each for each in found if not any(each.text in other.text for other in named))]

    @cached_property
    def idle(self) -> list[Value]:
        """Those that no step uses."""
        names = {slot.name for slot in slots(self.method)}
        used = {each.example for name, each in self.recipe.parameters.items() if name in names}
        return [each for each in self.asked if each.text not in used]

    @cached_property
    def leaves_a_file_unread(self) -> bool:
        looks = any(step.tool not in ("", "write_file", "calculate") for step in self.recipe.steps)
        return bool(self.sources) and not looks

    @cached_property
    def leaves_a_number_unused(self) -> bool:
        """Of the request, or of the rule."""
        known = _FIGURE.findall(f"{self.recipe} {self.brief.request}")
        rule = self.rules.removesuffix("\n".join(self.brief.memories))
        reckons = any(step.tool in ("calculate", "query_table") for step in self.recipe.steps)
        return bool(
            {*_RATE.findall(rule)} - {*known}
            or (speaks_of_reckoning([rule]) and not reckons)
            or any(_FIGURE.search(each.text) for each in self.idle)
        )

    def _is_new(self, text: str) -> bool:
        told = f"{self.rules}\n{self.brief.request}".casefold()
        return not all(
            _holds(told, word) for word in re.findall(rf"[a-z]+|[\d.]*\d|[{HAN}]", text.casefold())
        )


def _holds(text: str, piece: str) -> bool:
    edge = r"\d" if piece[0].isdigit() else "A-Za-z"
    if not piece.isascii():
        return piece in text
    return re.search(rf"(?<![{edge}]){re.escape(piece)}(?![{edge}])", text) is not None
