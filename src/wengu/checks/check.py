"""The closed vocabulary of checks."""

import re
from typing import Literal, get_args

from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase

Kind = Literal[
    "at_most",
    "at_least",
    "language",
    "format",
    "not_format",
    "includes",
    "excludes",
    "no_emoji",
    "title",
    "starts_with",
    "ends_with",
    "order",
]
DATA_FORMATS = ("json", "csv")

_DEMANDS: dict[Kind, Phrase] = {
    "at_most": Phrase("use at most {0} {1}", "不超过 {0} {1}"),
    "at_least": Phrase("use at least {0} {1}", "至少 {0} {1}"),
    "language": Phrase("write in {0}", "使用{0}"),
    "format": Phrase("write it as {0}", "写成{0}"),
    "not_format": Phrase("do not write it as {0}", "不要写成{0}"),
    "includes": Phrase('include "{0}"', "包含“{0}”"),
    "excludes": Phrase('do not use "{0}"', "不要出现“{0}”"),
    "no_emoji": Phrase("use no emoji", "不用表情符号"),
    "title": Phrase('start with the title "{0}"', "以标题“{0}”开头"),
    "starts_with": Phrase('start with "{0}"', "以“{0}”开头"),
    "ends_with": Phrase('end with "{0}"', "以“{0}”结尾"),
    "order": Phrase("put the sections in the order {all}", "各部分的顺序为 {all}"),
}
_NAMES = {
    "words": Phrase("words", "个词"),
    "characters": Phrase("characters", "个字"),
    "sentences": Phrase("sentences", "句"),
    "lines": Phrase("lines", "行"),
    "en": Phrase("English", "英文"),
    "zh": Phrase("Chinese", "中文"),
    "bullets": Phrase("bullet points", "要点列表"),
    "numbered": Phrase("a numbered list", "编号列表"),
    "prose": Phrase("prose", "段落"),
    "table": Phrase("a table", "表格"),
    "json": Phrase("JSON", " JSON"),
    "csv": Phrase("CSV", " CSV"),
    "markdown": Phrase("Markdown", " Markdown"),
}
_VALUES = {
    **dict.fromkeys(("at_most", "at_least"), r"\d+\n(?:words|characters|sentences|lines)"),
    **dict.fromkeys(("format", "not_format"), "bullets|numbered|prose|table|json|csv|markdown"),
    "language": "en|zh",
    "no_emoji": "",
    "order": r".+(?:\n.+)+",
}
"""What each kind takes, a value a line. The others take one text."""
KINDS_WITH_NAMES = ("at_most", "at_least", "language", "format", "not_format")
_SAME_MATTER = {"at_least": "at_most", "not_format": "format", "excludes": "includes", "starts_with": "title"}

REST = "…"
"""In an order, where the sections that it does not name go."""


@frozen
class Check:
    kind: Kind
    values: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise ValueError(f"there is no check named {self.kind!r}")
        if not re.fullmatch(_VALUES.get(self.kind, ".+"), "\n".join(self.values)):
            raise ValueError(f"the check {self.kind} cannot take {list(self.values)}")

    @property
    def matter(self) -> tuple[str, ...]:
        """Of two checks on one matter, the later word counts."""
        kind = _SAME_MATTER.get(self.kind, self.kind)
        return (kind, self.values[0].casefold()) if kind == "includes" else (kind,)

    def demand(self, language: Language) -> str:
        values = self.values
        if self.kind in KINDS_WITH_NAMES:
            values = tuple(_NAMES[value].say(language) if value in _NAMES else value for value in values)
        phrase = _DEMANDS[self.kind]
        return (phrase.zh if language == "zh" else phrase.en).format(*values, all=", ".join(values))
