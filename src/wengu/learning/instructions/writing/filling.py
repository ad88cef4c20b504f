"""From a layout to a template: each hole and each example value gets its slot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wengu.checks.layout import has_words
from wengu.core.errors import WenguError
from wengu.learning.dead_ends import words_of
from wengu.learning.induction.occurrences import Span, overlaps
from wengu.learning.instructions.writing.blanks import Blanks
from wengu.learning.instructions.writing.fields import Fields
from wengu.learning.instructions.writing.layouts import BODY
from wengu.learning.instructions.writing.quoting import HOLE
from wengu.learning.instructions.writing.runs import is_talk
from wengu.learning.instructions.writing.vocabulary import FORM_WORDS, in_form, role_of
from wengu.skills.labelled import labelled_values
from wengu.skills.template import Slot, build, parse
from wengu.skills.values import find_values
from wengu.skills.words import content_stems, content_words

_EDGE = r"[^\s|:：\[\]【】()（）;—-]"
_SEGMENT = re.compile(rf"{_EDGE}(?:(?:(?![.。] ?[/#~])[^|:：\[\]【】()（）;\n—])*{_EDGE})?")
_COMPUTED = re.compile(r"(?i)\b(?:count|number of|sum|average|rows|lines|n)\b|[行条个总]数|合计|平均")
_THE_TEXT = re.compile(r"(?i)message|text|内容")
_RETOLD_WORDS = 3
_RETOLD_CHARACTERS = 8


class UnexplainedError(WenguError):
    """A part of the layout comes from work that is not writing."""


@dataclass(slots=True)
class Filler:
    fields: Fields
    blanks: Blanks
    material: str
    """The text that the lesson works on, if there is one."""
    writes: bool
    """The request asks for something to be written."""

    @property
    def stated(self) -> dict[str, str]:
        return labelled_values(self.material)

    def template(self, layout: str) -> str:
        holes = list(HOLE.finditer(layout))
        literal = HOLE.sub(lambda hole: "\0" * len(hole[0]), layout)
        found = self.fields.find(literal)
        found |= self._from_material(literal, found, has_holes=bool(holes))
        self.fields.used |= {slot.name for slot in found.values()}
        # Those whose kind is known choose their values first.
        for hole in sorted(holes, key=lambda hole: role_of(hole[1]) in (None, "text")):
            line = layout[: hole.start()].rpartition("\n")[2] + layout[hole.end() :].partition("\n")[0]
            found[hole.span()] = self._slot(hole[1], is_inline=bool(line.strip()))
        return build(layout, found)

    def explained(self, text: str) -> int:
        stated = sum(has_words(text, value) and text != value for value in self.stated.values())
        has_label = sum(has_words(text, label) for label in set(self.blanks.choices.values())) == 1
        is_set_off = re.search(r"[|:：\[【]", text) is not None
        copied = sum(self._is_copied(part) or self._is_retold(part) for part in _SEGMENT.findall(text))
        has_label &= text.strip("→=-> ") not in self.blanks.choices.values() and not is_talk(text)
        return self.fields.explained(text) + max(stated, is_set_off * copied) + has_label

    def _slot(self, words: str, *, is_inline: bool) -> Slot:
        role = role_of(words)
        if self.blanks.choices and (role == "label" or (f"<{words}>" == BODY and not self.writes)):
            return self.blanks.label()
        is_the_text = self.writes and role == "text" and (self.material or _THE_TEXT.search(words))
        if role == "writing" or f"<{words}>" == BODY or is_the_text:
            if self.writes or self.material:
                return self.blanks.body(words, is_inline=is_inline)
            words = "result" if self.fields.result else "text"
        label = next((label for label in self.stated if words_of(label) & words_of(words)), None)
        is_inside = self.material and (label or role is None or re.search(r"(?i)due|deadline|截止", words))
        if (role == "file" or not is_inside) and (slot := self.fields.named(words)):
            return slot
        is_table = self.material.count(",") >= self.material.count("\n") > 1 and not self.stated
        if not self.material or _COMPUTED.search(words) or (is_table and role == "amount"):
            raise UnexplainedError
        what = re.sub(r"(?i)^the | in capitals$", "", words).replace("_", " ")
        return in_form(self._under(label) if label else self.blanks.part(what), "text", words)

    def _under(self, label: str, case: str | None = None) -> Slot:
        return Slot(self.blanks.material or "", case, label=label)

    def _from_material(self, text: str, taken: dict[Span, Slot], *, has_holes: bool) -> dict[Span, Slot]:
        """What an example took from the text at hand must be found anew each time."""
        found: dict[Span, Slot] = {}

        def free(value: str) -> list[Span]:
            spans = (m.span() for m in re.finditer(rf"(?<![A-Za-z\d]){re.escape(value)}(?![A-Za-z\d])", text))
            return [span for span in spans if not overlaps(span, [*taken, *found])]

        for label in self.blanks.choices.values():
            found |= {span: self.blanks.label() for span in free(label)[:1]}
        for name, value in self.stated.items():
            for case, written in ((None, value), ("upper", value.upper()), ("lower", value.lower())):
                found |= {span: self._under(name, case) for span in free(written)}
        for part in () if has_holes else _SEGMENT.finditer(text):
            if text.startswith((":", "："), part.end()) or not free(part[0]):
                continue
            caption = re.search(r"([^\W\d][\w ]*)[:：] ?$", text[: part.start()])
            if self._is_retold(part[0]):
                found[part.span()] = self.blanks.body("", is_inline=True)
            elif not caption and part[0] in self.material.split("\n")[1:]:
                raise UnexplainedError  # a whole line is picked or copied, and no model need write it
            elif self._is_copied(part[0]) and (caption or find_values(part[0]) or not self.writes):
                found[part.span()] = self.blanks.part(caption[1] if caption else _kind_of(part[0]))
        return found

    def _is_copied(self, text: str) -> bool:
        return len(text) > 1 and bool(content_words(text)) and has_words(self.material, text)

    def _is_retold(self, text: str) -> bool:
        words = set(content_stems(text)) if self.writes else set()
        is_long = len(words) >= (_RETOLD_WORDS if text.isascii() else _RETOLD_CHARACTERS)
        return is_long and len(words.intersection(content_stems(self.material))) * 2 >= len(words)


def with_forms(template: str, corrections: Sequence[str], fields: Fields, settled: int) -> str:
    """With "the name in capitals" and "编号补足四位" applied to the slots that they speak of.

    The first `settled` corrections go with an example, so they may not change how it reads.
    """
    pieces, values = parse(template), fields.resolved
    for number, text in enumerate(corrections):
        for clause in filter(FORM_WORDS.search, re.split(r"[.;,] | and |[。；，、]", HOLE.sub("", text))):
            is_for_all = re.search(r"\b(?:both|each|all)\b|都|各" if number < settled else r"^all\b", clause)
            meant = set(values) if is_for_all else {_spoken_of(clause, fields)}
            for n, piece in enumerate(pieces):
                is_split = sum(isinstance(p, Slot) and p.name in meant for p in {*pieces}) > 1
                if isinstance(piece, Slot) and piece.name in meant and (is_for_all or not is_split):
                    formed = in_form(piece, fields.kind(piece.name), clause)
                    is_shown = number < settled and piece.name in values
                    pieces[n] = piece if is_shown and formed.value(values) != piece.value(values) else formed
    return "".join(str(piece) if isinstance(piece, Slot) else build(piece, {}) for piece in pieces)


def _spoken_of(clause: str, fields: Fields) -> str | None:
    meant = replace(fields, used=set(), values=dict(fields.values)).named(clause) if role_of(clause) else None
    return meant.name if meant else None


def _kind_of(text: str) -> str:
    kinds = {"email": "the email address", "number": "the amount or number", "date": "the date"}
    return next((kinds[value.kind] for value in find_values(text) if value.kind in kinds), "the name")
