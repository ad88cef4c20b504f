"""Telling English from Chinese, and wording that exists in both."""

from typing import Literal

from wengu.core.frozen import frozen
from wengu.core.patterns import Pattern

Language = Literal["en", "zh"]

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
"""The Chinese characters, for use inside a regular expression's square brackets."""

_HAN_CHARACTER = Pattern(f"[{HAN}]")
_LATIN_WORD = Pattern(r"[A-Za-z][!-~]*")


def detect_language(text: str) -> Language:
    """Weigh a character against a word, since Chinese requests often quote paths and commands."""
    characters = 0 if text.isascii() else len(_HAN_CHARACTER.findall(text))
    return "zh" if characters and characters >= len(_LATIN_WORD.findall(text)) else "en"


class Bilingual(str):
    """English text that carries its Chinese, for an error raised where the reader's language is not known."""

    __slots__ = ("zh",)
    zh: str


def in_language(value: object, language: Language) -> str:
    """Any text or error as it stands, or its Chinese if that is wanted and it has some."""
    text = value.args[0] if isinstance(value, Exception) and value.args else value
    return text.zh if language == "zh" and isinstance(text, Bilingual) else str(value)


@frozen
class Phrase:
    """One message to the user, as a `str.format` template in each language."""

    en: str
    zh: str

    def say(self, language: Language, /, **values: object) -> str:
        for name, value in values.items():
            if isinstance(value, Bilingual | Exception):
                values[name] = in_language(value, language)
        return (self.zh if language == "zh" else self.en).format(**values)

    def both(self, /, **values: object) -> Bilingual:
        text = Bilingual(self.say("en", **values))
        text.zh = self.say("zh", **values)
        return text
