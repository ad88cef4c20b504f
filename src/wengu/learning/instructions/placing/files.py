"""The names of files in a text, whether or not the files exist."""

import re

from wengu.learning.instructions.sources import FILE
from wengu.skills.values import QUOTED

NAMED_FILE = rf"[\"'`“]?({FILE})[\"'`”]?"

_NO_FILE = re.compile(r"^//|^(?:e\.g|i\.e)$|\.(?:Y+|DD|MM|first|last|(?:sur|last)?name)$|^[^/]+@")
_BEFORE_A_HAN_NAME = r"^.*(?:[到为成入进至叫把如像是在]|文件名?用|追加)(?=[^.])"


def name_in(found: re.Match[str]) -> str:
    """A match of `NAMED_FILE`, less any Chinese words that run on into the name."""
    name = found[1]
    if name.isascii() or re.fullmatch(QUOTED, found[0]):
        return name
    lead = re.match(_BEFORE_A_HAN_NAME, re.split(r"[/_.-]", name)[0] + "x")
    return name[lead.end() :] if lead else name


def files_named(text: str) -> list[str]:
    names = map(name_in, re.finditer(NAMED_FILE, text, re.ASCII))
    return [name for name in names if not _NO_FILE.search(name)]
