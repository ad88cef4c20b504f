"""Which file the work reads, and where its text goes."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from wengu.core.frozen import frozen
from wengu.core.language import detect_language
from wengu.learning.instructions.sources import FILE
from wengu.learning.instructions.writing.fields import Fields
from wengu.learning.instructions.writing.quoting import HOLE
from wengu.memory.gate.patterns import any_of
from wengu.skills.template import Slot

_INTO = any_of(
    r"(?:\b(?:to|into|onto|as|called|named|create|append|(?:goes|go|it|them|this|that|live|lives|belongs?) in"
    r"|(?:log|record|note|put|save|write(?! up)|store|keep)\b.* in)"
    r"(?: (?:the|a|my|our|new|file|end of|bottom of))*"
    r"|[到进入为成至往]|[存写记放]在|新建|创建|文件名[是叫用]?|>>|\bpath)\W*$"
)
_APPENDING = any_of(
    r"\b(?:append|add|log|record|jot|note down|end of|bottom of|overwrit)|追加|添加"
    r"|[加记补添][到进入在一上]|末尾|登记|记录|覆盖|>>"
)
_REPLACING = any_of(r"\breplac|(?<!n't )(?<!not )(?<!never )\boverwrit|(?<![别要])覆盖|替换")
_PATTERNED = re.compile(rf"(?:[A-Za-z\d_./-]|{HOLE.pattern})*{HOLE.pattern}[\w-]*\.[a-z]{{2,4}}\b")
_NOT_THERE = any_of(r"(?:\bnot(?: in| to)?|instead of|\bfrom|\bread|不是|不要\w{0,2}|[从读])\W*$")
_FOLDER = any_of(
    r"\b(?:in|into|to|under) (?:the |my |our )?([\w-]+)(?: folder| directory|/(?!\w))",
    r"[到进在]\W?(\w+?)\W?(?:文件夹|目录)",
)
_SAME_NAME = any_of(r"same (?:file ?)?name|同名|文件名不变|名字不变")
_CHINESE_LEAD = re.compile(r"^[^./]*(?:[到进在入至为成]|就是|账本是)(?=.)")
_NAMING = any_of(r"\b(?:(?:name|call) (?:it|the file)|file(?: is|'s)?)\W*$|(?:文件叫|命名为|名字叫)\W*$")
_ASKS_FOR_A_NAME = any_of(r"\bfile ?name\b|文件名")


@frozen
class Places:
    source: str | None
    """The name of the value that gives the file to read."""
    target: str | None
    """A layout of the path to write, or the slot of a value that gives it."""
    appends: bool

    def without_target(self, correction: str) -> str:
        """The path shows values too, but is no part of the text."""
        there = "那里" if detect_language(correction) == "zh" else "there"
        return correction.replace(self.target, there) if self.target else correction


def find_places(fields: Fields, corrections: Sequence[str], exists: Callable[[str], bool]) -> Places:
    files = [name for name in fields.values if re.search(r"\.[A-Za-z]\w{0,4}$", fields.meaning(name))]
    files = [name for name in files if fields.kind(name) == "path" or "@" not in fields.meaning(name)]
    targets = [name for name in files if _INTO.search(fields.request[: fields.values[name].start])]
    elsewhere = [path for text in corrections for _, path in _paths(text, fields, exists)]
    is_retold = len(files) == 1 and re.search(r"\bof (?:\w+ ){1,3}in \S+\.", fields.request)
    if is_retold or set(elsewhere) - set(
        map(fields.meaning, files)
    ):  # then "log the bill in x.txt" names the bill
        targets = [name for name in targets if not _is_read(name, fields, exists)]
    source = next((name for name in files if name not in targets and exists(fields.meaning(name))), None)
    target = str(Slot(targets[-1])) if targets else None
    given = {fields.meaning(name) for name in files}
    given |= {full for table in fields.aliases.values() for full in table.values()}
    said = " ".join([fields.request, *corrections])
    for text in corrections:
        for before, path in _paths(text, fields, exists):
            is_new = not given & {path, *path.split()} and "." in path and not _NOT_THERE.search(before)
            is_a_place = _INTO.search(before) or exists(path) or re.search(r"/.*\.[a-z]+$", path)
            is_a_place = is_a_place or _NAMING.search(before)
            if is_new and is_a_place and not (_ASKS_FOR_A_NAME.search(fields.request) and not exists(path)):
                target = path
    if target is None and source and _SAME_NAME.search(said) and (folder := _FOLDER.search(said)):
        target = f"{folder[1] or folder[2]}/{PurePosixPath(fields.meaning(source)).name}"
    if target is None:
        return Places(source, None, appends=False)
    is_fixed = bool(targets) or not (HOLE.search(target) or fields.find(target))
    is_a_log = not (targets or _REPLACING.search(said)) and exists(target)
    return Places(source, target, is_fixed and (is_a_log or _APPENDING.search(said) is not None))


def _is_read(name: str, fields: Fields, exists: Callable[[str], bool]) -> bool:
    return fields.request.endswith(" in ", 0, fields.values[name].start) and exists(fields.meaning(name))


def _paths(text: str, fields: Fields, exists: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Each with the text before it. Patterns such as `<name>.txt` come last."""
    for found in re.finditer(FILE, text, re.ASCII):
        starts = (n for n in range(found.start(), found.end()) if text[n - 1 : n] != "/")
        known = next((start for start in starts if exists(text[start : found.end()])), None)
        lead = _CHINESE_LEAD.match(found[0])
        start = found.start() + (lead.end() if lead else 0)
        start = known if known is not None and not text[found.start() : known].isascii() else start
        if "@" not in found[0] and not found[0].startswith("//") and re.search(r"\.[a-z][a-z\d]+$", found[0]):
            yield text[:start], text[start : found.end()]
    yield from ((text[: found.start()], found[0]) for found in _PATTERNED.finditer(text))
