"""The model steps that fill a layout's blanks. A prompt holds nothing of the lesson's own answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from wengu.core.language import Language, detect_language
from wengu.core.numbers import NUMBER, plain_number
from wengu.learning.induction.occurrences import overlaps
from wengu.learning.induction.parameters import unused_name
from wengu.learning.instructions.writing.fields import Fields
from wengu.learning.instructions.writing.kinds import language_asked
from wengu.learning.instructions.writing.messages import gist_of, varying_words
from wengu.memory.gate.patterns import any_of
from wengu.prompts import load_prompt
from wengu.skills.recipe import Blank, Step
from wengu.skills.template import Slot, build, fixed_text, slots

_SIZE = any_of(
    rf"(?<!第)(?P<count>{NUMBER}|\bsingle|\ba(?= sentence))[ -]?(?:short |brief |个)?"
    r"(?:(?P<words>words?\b|词)|(?P<characters>char\w*|字)|(?P<sentences>sentences?|句)"
    r"|(?P<items>bullets?|(?:key |main )?points|items|[条点]|要点)|(?P<lines>lines?\b|liner))"
)
_LIST = any_of(r"(?<!no )\bbullet|\bnumbered\b|(?<!不要)(?:分[条点]|要点(?![明出])|列表)")
_NUMBERED = any_of(r"\bnumber(?:ed| them)\b|编号|序号")
_NO_SUMMARY = any_of(
    r"translat|rewrit|\b(?:reply|respond|answer) to\b|\binto (?:English|Chinese)",
    "成[英中]文|翻译|润色|改写|回复",
)
_SHORTENS = any_of(
    r"summar|sum up|boil|condense|gist|recap|shorten|(?:a|one) sentence", "总结|概括|摘要|一句"
)
_FOCUS = any_of(
    r"\b(?:sentences?|lines?|summary) (?:on|about|saying|covering|that says) ([^,.;]+)",
    r"(?:说清楚?|写清楚?|说明|写明|讲清楚?|点[明出]|带上)([^，。；“「【#]+)",
)
_SAVING = any_of(r"(?:,? and (?:save|put|write)|[，,]?并?(?:保存|存到|写到|写入)).*")
_OTHER_LANGUAGE = any_of(r"\bin (?:English|Chinese|French|German|Spanish)\b|用[英中]文")
_WISH = any_of(
    r"\b(?:mention|focus on|tone|polite|formal|friendly|leave out)\b|提到|重点|语气|客气|正式",
    _OTHER_LANGUAGE.pattern,
)
_WHOLE_TEXT = "8 sentences"
_LENGTHS = {
    "words": (" in at most {} words", "用不超过{}个词"),
    "characters": (" in at most {} characters", "用不超过{}个字"),
    "sentences": (" in {} short sentence(s)", "用{}句话"),
    "lines": (" in {} short line(s)", "用{}行"),
    "items": (" in {} short bullet points", "分{}条要点简短"),
}


@dataclass(slots=True)
class Blanks:
    fields: Fields
    corrections: Sequence[str]
    material: str | None
    """The name of the text to work on."""
    origin: str | None
    """The request's value that holds that text, or names its file."""
    choices: Mapping[str, str]
    steps: list[Step] = field(default_factory=list)

    @property
    def language(self) -> Language:
        return detect_language(fixed_text(self.fields.wording))

    @property
    def wording(self) -> str:
        """The request as a template, less where to read and to save."""
        wording = _SAVING.sub("", self.fields.wording)
        above = "上文" if self.language == "zh" else "the text above"
        return wording.replace(str(Slot(self.origin)), above) if self.origin else wording

    def label(self) -> Slot:
        options = build("\n".join(f"- {choice}" for choice in self.choices), {})
        return self._add("label", Blank(choices=dict(self.choices)), choices=options)

    def part(self, what: str) -> Slot:
        return self._add("part", Blank(at_most="1 lines"), what=build(what, {}), length="")

    def body(self, words: str, *, is_inline: bool) -> Slot:
        blank, length = self._sized(words, is_inline=is_inline)
        clauses = (clause for text in self.corrections for clause in re.split(r"[.;,] |[。；，]", text))
        wishes = build("".join(f" {c.strip(' .')}." for c in clauses if _WISH.search(c)), {})
        is_translated = _OTHER_LANGUAGE.search(f"{self.wording} {wishes}")
        if self.material and not _NO_SUMMARY.search(self.wording):
            language = language_asked([self.fields.request, *self.corrections])
            if language and not any(map(_SHORTENS.search, [self.wording, *self.corrections])):
                what = build(language, self.fields.find(language))
                return self._add("translation", Blank(at_most=_WHOLE_TEXT), what=what, wishes=wishes)
            focus = next(filter(None, map(_FOCUS.search, reversed(self.corrections))), None)
            about = (focus[1] or focus[2]) if focus else ""
            if not is_translated:  # its words cannot be checked against the source's
                blank = blank.model_copy(update={"summarises": str(Slot(self.material)), "about": about})
            kind = "focus" if about else "summary"
            return self._add(kind, blank, length=length, wishes=wishes, what=build(about, {}))
        if not (self.material or is_translated):
            blank = blank.model_copy(update={"says": self._statement()})
        length = f"，{length}" if self.language == "zh" else length
        return self._add("body", blank, length=length, wishes=wishes, request=self.wording)

    def _sized(self, words: str, *, is_inline: bool) -> tuple[Blank, str]:
        """The blank with its limits, and the words that ask for them."""
        said = [words, *reversed(self.corrections), self.wording]
        size = next(filter(None, map(_size, said)), None)
        is_list = not is_inline and (any(map(_LIST.search, said[:-1])) or (size and size[1] == "items"))
        count, unit = size or (("3", "items") if is_list else ("1" if is_inline else "2", "sentences"))
        unit = "items" if is_list and unit in ("lines", "sentences") else unit
        marker: Literal["", "- ", "1. "] = "1. " if any(map(_NUMBERED.search, said)) else "- "
        blank = Blank(at_most=f"{count} {unit.replace('items', 'lines')}", marker=marker if is_list else "")
        return blank, _LENGTHS[unit][self.language == "zh"].format(count).replace("(s)", "s" * (count != "1"))

    def _statement(self) -> str:
        """What the message is to say, as a template."""
        varying = varying_words(_SAVING.sub("", self.fields.request), self.fields)
        placed = [
            (value.start, value.end) for name, value in self.fields.values.items() if name in self.fields.used
        ]
        if varying and not overlaps((varying.start, varying.end), placed):
            self.fields.add(varying)
        for name, value in self.fields.values.items():
            if value.kind == "date" and name not in self.fields.used:  # "tomorrow" stays as it was said
                self.fields.values[name] = replace(value, kind="text")
        wording = self.wording
        return gist_of(wording, {slot.name for slot in slots(wording)} - self.fields.used)

    def _add(self, kind: str, blank: Blank, **values: str) -> Slot:
        lines = load_prompt("induced_blank").fill(**dict.fromkeys(_PLACES, "") | _on_one_line(values))
        asks = dict(line.split(": ", 1) for line in lines.split("\n"))
        prompt = asks[f"{kind}.{self.language}"].replace("\\n", "\n")
        prompt = f"{Slot(self.material)}\n{prompt}" if self.material else prompt
        if same := next((step for step in self.steps if step.prompt == prompt), None):
            return Slot(same.id)
        self.steps.append(Step(id=unused_name(kind, {s.id for s in self.steps}), prompt=prompt, blank=blank))
        return Slot(self.steps[-1].id)


_PLACES = ("length", "wishes", "what", "choices", "request")


def _on_one_line(values: Mapping[str, str]) -> dict[str, str]:
    return {name: text.replace("\n", "\\n") for name, text in values.items()}


def states_a_size(text: str) -> bool:
    return bool(_size(text) or _LIST.search(text))


def _size(text: str) -> tuple[str, str] | None:
    """Of "one line of at most 12 words", the words."""
    sizes = [found for found in _SIZE.finditer(text) if not text.startswith("一点", found.start())]
    for unit in ("items", "words", "characters", "sentences", "lines"):
        for found in (found for found in sizes if found[unit]):
            count = "1" if found["count"].lower() in ("a", "single") else plain_number(found["count"])
            if re.fullmatch(r"[1-9]\d{0,3}", count):
                return count, unit
    return None
