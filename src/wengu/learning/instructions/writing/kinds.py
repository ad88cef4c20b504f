"""What kind of work a request and its corrections are about."""

import re
from collections.abc import Sequence

from wengu.memory.gate.patterns import any_of, words

_MESSAGES = words(
    "e-?mail reply message note letter text reminder notice announcement post update invitation"
)
_WRITING = any_of(
    r"\b"
    + words(
        "summar sum_up gist recap digest tl;?dr brief_me boil_down condense "
        "draft translat rewrit compos describ explain"
    ),
    r"\b(?:reply|respond) to\b|\bwrite[ -]up\b|\blet [\w ]+ know\b|\binto (?:English|Chinese)\b|成[英中]文",
    rf"\b(?:write|word|send|need|give me|make|do) (?:an?|the|my) (?:\w+[ -]){{0,2}}{_MESSAGES}\b",
    r"^(?:please |c(?:an|ould) you )?"
    + words("text remind tell announce thank notify invite")
    + r" (?!me\b)",
    words("总结 摘要 概括 归纳 纪要 简报 翻译 起草 润色 回复一?下 ^提醒 ^通知 ^告诉"),
    r"[写发拟].{0,8}" + words("通知 邮件 回复 短信 消息 公告 提醒 留言 文案 朋友圈") + "|写[一个]*[封段]",
)
_IN_SENTENCES = any_of(
    r"\b(?:a|one|two|single|\d)[ -](?:short |brief )?sentences?\b|\b(?:your|line) summary",
    r"(?<![第后])[一两二三\d]句",
)
_ONE_LINER = any_of(r"\b(?:subject line|title|heading|header|label|caption|commit message)\b|标题|抬头|标签")
_OF_A_TEXT = any_of(
    r"summar|translat|extract|pull|sum up|boil|condense|gist|shorten|总结|概括|摘要|翻译|提取"
)
_RECKONING = any_of(
    r"\b"
    + words("times multipl\\w+ divide\\w* minus subtract\\w* double half average percent calculate")
    + r"\b",
    r"\d(?: ?%| (?:an?|per|each|for (?:each|every)) | ?[*×÷] ?\d)|\b(?:add up|sum of|total of|rate)\b",
    r"乘|除以|减[去掉]|打.{1,2}折|平均|合计|总价|每\w{1,3}\d|[\d一两二三四五六七八九十][块毛]",
)
_MOVING = any_of(r"\b(?:move[ds]?|renamed?|cop(?:y|ied)|mv|cp)\b|挪到|移[到动]|改名|重命名|复制")
_LANGUAGES = words(
    "English Chinese Spanish French German Italian Portuguese Dutch Polish Russian Japanese Korean Arabic"
)
_INTO_A_LANGUAGE = re.compile(
    rf"\b(?:in|into|to) ({_LANGUAGES})\b"
    rf"|(?<!from )\b({_LANGUAGES})(?= (?:one|version|copy|translation|title|name))"
    r"|(?<![从由封份篇段])([英中日法德韩俄][文语]|西班牙语)(?!的?(?:邮件|来信|原文|课|老师|书|成绩))"
)
_TABLE = re.compile(r"(?i)\.(?:csv|tsv|xlsx?|jsonl?)$")


def asks_for_prose(asked: str, corrections: Sequence[str], *, has_source: bool) -> bool:
    is_asked = _WRITING.search(asked) and (has_source or not _ONE_LINER.search(asked))
    return bool(is_asked) or any(map(_IN_SENTENCES.search, corrections))


def works_on_a_text(asked: str) -> bool:
    return _OF_A_TEXT.search(asked) is not None


def language_asked(messages: Sequence[str]) -> str | None:
    """The one that the result is to be in, as in "the Spanish version"."""
    found = next(filter(None, map(_INTO_A_LANGUAGE.search, messages)), None)
    return found and found[found.lastindex or 0]


def speaks_of_reckoning(corrections: Sequence[str]) -> bool:
    return any(map(_RECKONING.search, corrections))


def may_be_other_work(source: str, corrections: Sequence[str]) -> bool:
    """A sum, a table's rows or a file's place, which other readers know better."""
    return (
        speaks_of_reckoning(corrections)
        or bool(_TABLE.search(source))
        or any(map(_MOVING.search, corrections))
    )
