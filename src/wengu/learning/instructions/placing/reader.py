"""Copying, moving, saving and appending: each has one place, which a later correction may amend."""

import re
import shlex
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePosixPath
from typing import Literal

from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.placing.assurances import read_assurances
from wengu.learning.instructions.placing.composing import composed
from wengu.learning.instructions.placing.files import NAMED_FILE, name_in
from wengu.learning.instructions.placing.names import Name
from wengu.learning.instructions.placing.rules import Naming, read_folder
from wengu.learning.instructions.plan import Plan, UnclearError, literal
from wengu.learning.instructions.sources import FILE, LEADS_TO
from wengu.learning.instructions.wording import REPLACES, Wording
from wengu.skills.labelled import labelled_values

Kind = Literal["save", "copy", "move", "append"]

_ORIGINAL = r"(?:the )?(?:original|source|old one)s?(?: file)?"
_KEEPS = (
    rf"(?<!n't )(?<!not )\b(?:keep\w*|leav\w+) {_ORIGINAL}(?! (?:file ?)?name| extension)"
    rf"|{_ORIGINAL} (?:\w+ ){{0,2}}(?:stays?|remains?|untouched|alone)"
    rf"|(?:n't|not|never) (?:(?:touch|change|modify|overwrite|edit) {_ORIGINAL}"
    rf"|(?:delete|remove) (?:{_ORIGINAL}|it))"
    r"|[原源](?:文件|件|来的|表)[要得也都]?(?:保留|留着|留在|不要?[动删改变]|别[动删改]|保持)"
    r"|(?:保留|不要?[动删改]|别[动删改]|别覆盖|不要覆盖)掉?[原源](?:文件|件|表)(?!名)"
)
_LOSES = (
    rf"\b(?:delete|remove|(?:n't|not) (?:keep|leave)) {_ORIGINAL}"
    rf"|{_ORIGINAL} (?:\w+ ){{0,3}}(?:gone|removed|deleted|disappear|go away)"
    rf"|{_ORIGINAL} should(?:n't| not) \w+|(?:n't|not|no longer) (?:be|stay|remain) (?:in|t?here)\b.*"
    r"|[原源](?:文件|件|位置|来的)[就要也都]?(?:不要?保?留|不用保?留|不要了|删)"
    r"|(?:删[掉除]|不保?留)[原源]文?件"
)
_VERBS: dict[Kind, str] = {
    "append": (
        r"\b(?:append\w*|add\w*|log|record)\b.*\b(?:to|in|onto)\b|\b(?:end|bottom) of\b|追加|记[到进在入一]"
        r"|登记|末尾|[添加]一行"
    ),
    "move": r"\b(?:mov(?:e[sd]?|ing)|renam\w+)\b|移[动到进入至走]|挪|剪切|改名|重命名",
    "copy": r"\bcop(?:y|ies|ied|ying)\b|复制|拷贝?|副本",
    "save": (
        r"\b(?:sav(?:e[sd]?|ing)|writ(?:e|es|ten|ing)|output|result|export)\b|保存|另存"
        r"|[存写][到进入成为在]|输出|结果|导出"
    ),
}
_FILING = re.compile(
    rf"{_VERBS['move']}|{_VERBS['copy']}"
    r"|\b(?:back\w* ?(?:\w+ )?up|archiv|stash|shelve|snapshot|file (?:away|it)|retire|park|duplicate)"
    r"|\bends? up (?:as|in)\b"
    r"|^\W*(?:please )?file\b|\b(?:put|goes|go|belongs?) (?:it |them )?(?:in|into|under|away)\b|备份"
    r"|[归存留]档|留底|放[到进在]",
    re.IGNORECASE,
)
_IN_PLACE = (
    r"\bin[ -]place\b|\boverwrit\w+ (?:it|the (?:\w+ )?(?:file|original))"
    r"|\b(?:back (?:in)?to|in|over|to) the same file|覆盖原|写回|原地|直接改原"
)
_ABOUT_CONTENT = (
    r"(?i)\b(?:lines?|say\w*|reads?|writ\w+|contain\w*|summar\w+|translat\w+|sentence|inside|text|log|record|entry)\b"
    r"|[写行句记]|总结|翻译|摘要"
)
_SURELY_A_FOLDER = r"/|folder|\bdir|文件夹|目录|\b(?:save|put|write)|[存放]"
_ITS_TEXT = r"\b(?:contents?|text|append it)\b|内容"
_SHOWS = r"(?:\blike|e\.g\.|比如|例如)[:：]?\s*[\"'`“]?$"
_ABOUT_A_NAME = r"(?i)name|call(?!-)|prefix|suffix|extension|\bdate|名|[前后]缀|日期|叫"


@dataclass(slots=True)
class _Place:
    kind: Kind
    naming: Naming = field(default_factory=lambda: Naming(Name()))
    message: int = -1
    """The one that last said where it is."""


@dataclass(slots=True)
class _Places:
    brief: Brief
    sources: list[str]
    has_result: bool
    all: list[_Place]
    current: _Place

    def read_message(self, wordings: list[Wording]) -> None:
        shown: list[_Place] = []
        rules = []
        for wording in wordings:
            if self._read_place(wording):
                shown.append(self.current)
            rules.append((wording, self.current))
        is_naming = False
        for wording, place in rules:
            is_naming |= (
                bool(re.search(_ABOUT_A_NAME, wording.text)) or place.message == wording.clause.message
            )
            if wording.clause.message and place.kind != "append" and (is_naming or not self.has_result):
                place.naming.read(wording, is_shown=any(place is each for each in shown))
        if wordings and is_naming and not shown and (name := self._named_from_inside(wordings[0])):
            self.current.naming.name.pattern, self.current.naming.name.case = name, ""
            self.current.message = wordings[0].clause.message

    def _named_from_inside(self, wording: Wording) -> str | None:
        """A name made of the values in the file, such as its supplier and its number."""
        if self.has_result or len(self.sources) != 1 or not wording.clause.message:
            return None
        values = labelled_values(self.brief.read(self.sources[0]) or "")
        return composed(self.brief.messages[wording.clause.message], values, usual_joint="_")

    def _read_place(self, wording: Wording) -> bool:
        """Whether it gave a whole name."""
        keeps, loses = wording.read(_KEEPS), wording.read(_LOSES)
        read_assurances(wording)
        example, model = self._example(wording)
        may_be_a_folder = not self.has_result or example or wording.has(_SURELY_A_FOLDER)
        folder = read_folder(wording) if (self.sources or example) and may_be_a_folder else None
        in_place = (
            not keeps
            and self.has_result
            and (found := wording.read(_IN_PLACE))
            and not wording.is_denied(found)
        )
        kind = self._verb(wording, has_file=bool(example))
        if not self.has_result and (keeps or loses) and not (folder or example):
            kind = "move" if loses else "copy"
        if kind:
            self._turn_to(kind, wording, has_place=bool(example or folder))
        name = self.current.naming.name
        if example:
            name.copy_example(example, model)
        if folder is not None:
            name.folder = folder
        if example or in_place or folder is not None:
            self.current.message = wording.clause.message
        return bool(example)

    def _verb(self, wording: Wording, *, has_file: bool) -> Kind | None:
        for kind, pattern in _VERBS.items():
            if (
                kind == "append"
                and not (has_file and (self.has_result or wording.has(_ITS_TEXT)))
                and not wording.has(r"^append\W*$|追加")
            ):
                continue
            if (found := wording.has(pattern)) and not wording.is_denied(found):
                if kind != "append" and not self.has_result:
                    wording.mark(*found.span())
                is_renaming = re.match("(?i)renam|改名|重命名", found[0])
                if is_renaming and (self.has_result or self.current.message == wording.clause.message):
                    return None
                if (
                    kind == "copy"
                    and self.has_result
                    and not re.search(r"(?i)original|back|原|备份", wording.text)
                ):
                    return "save"
                return None if kind == "save" and not self.has_result else kind
        return None

    def _turn_to(self, kind: Kind, wording: Wording, *, has_place: bool) -> None:
        """A second place, or else another way to get to the first."""
        same = next((place for place in self.all if place.kind == kind), None)
        is_further = self.current.message == wording.clause.message or re.search(
            r"(?i)\b(?:also|then|too|after\w*|as well)\b|还要|再|另外|然后",
            self.brief.messages[wording.clause.message],
        )
        is_other_thing = (kind in ("copy", "move")) != (self.current.kind in ("copy", "move"))
        if same:
            self.current = same
        elif is_other_thing or (has_place and is_further and self.current.message >= 0):
            self.current = _Place(kind)
            self.all.append(self.current)
        else:
            self.current.kind = kind

    def _example(self, wording: Wording) -> tuple[str, str]:
        """A new name, and the file that it is for: the source, unless the user shows it with another."""
        model, examples = next(iter(self.sources), ""), []
        for found in wording.read_all(NAMED_FILE):
            name = name_in(found)
            before = wording.text[: found.end(1) - len(name)]
            is_source = any(
                name == source
                or (source.endswith(name) and source in wording.text)
                or (
                    name.endswith(source)
                    and not name[-len(source) - 1].isascii()
                    and not re.search(r"[/_-]", name[: -len(source)])
                )
                for source in self.sources
            )
            is_denied = re.search(r"(?:\bnot|instead of|rather than|不是|而非)(?: \w+)?\s*$", before)
            is_in_the_line = self.current.kind == "append" and re.search(_SHOWS, before)
            if is_denied:
                wording.is_denied(found)
            elif (
                not (is_source or is_in_the_line)
                and not re.fullmatch(r"e\.g|i\.e", name)
                and (wording.clause.message or re.search(LEADS_TO, before))
            ):
                examples.append(name)
        if len(examples) == 2 and PurePosixPath(examples[0]).stem.casefold() in examples[1].casefold():
            model = examples.pop(0)
        if len(examples) > 1:
            raise UnclearError
        return next(iter(examples), ""), model


def read_places(brief: Brief, plan: Plan) -> None:
    result = plan.result
    if result is None and not plan.sources:
        return
    first = _Place("copy" if result is None else "save")
    places = _Places(brief, plan.sources, result is not None, [first], first)
    for _, wordings in groupby(plan.wordings(brief), key=lambda wording: wording.clause.message):
        places.read_message([wording for wording in wordings if not wording.is_complaint])
    given = [place for place in places.all if place.message >= 0 or place.naming.name != Name()]
    if not given and _only_adds_a_line(plan):
        given = [first]
    for place in sorted(given, key=lambda place: ("copy", "save", "append", "move").index(place.kind)):
        if place.kind in ("copy", "move"):
            _transfer(place, brief, plan)
        else:
            _write(place, result or _whole_text(plan), brief, plan)
    if given and result and _is_a_figure(plan):
        plan.result = f"{result}\n{plan.result}"
    if given and result is None:
        plan.is_sure = not any(re.search(_ABOUT_CONTENT, each.rest) for each in plan.wordings(brief))


def _transfer(place: _Place, brief: Brief, plan: Plan) -> None:
    targets = [place.naming.name.path(source, brief.today) for source in plan.sources]
    is_filing = any(
        _FILING.search(re.sub(FILE, "", text) if text.isascii() else text) for text in brief.messages
    )
    if not is_filing or not targets or len({*targets, *plan.sources}) < 2 * len(targets):
        raise UnclearError
    for source, target in zip(plan.sources, targets, strict=True):
        folder = str(PurePosixPath(target).parent)
        command = f"{'cp' if place.kind == 'copy' else 'mv'} -v -- {shlex.join([source, target])}"
        is_beside = folder in (".", str(PurePosixPath(source).parent))
        plan.call(
            "terminal",
            command=literal(command if is_beside else f"mkdir -p {shlex.quote(folder)} && {command}"),
        )


def _whole_text(plan: Plan) -> str:
    if len(plan.sources) != 1:
        raise UnclearError
    return plan.call("query_table", path=literal(plan.sources[0]), operations=[])


def _write(place: _Place, result: str, brief: Brief, plan: Plan) -> None:
    """A file of the user's that was there all along is added to, unless they say to replace it."""
    path = place.naming.name.path(next(iter(plan.sources), ""), brief.today)
    if not path:
        raise UnclearError
    is_a_log = brief.had_file(path) and path not in plan.sources and not REPLACES.search(brief.messages[-1])
    appends = {"append": True} if place.kind == "append" or is_a_log else {}
    if path in plan.sources and not appends:  # a file is replaced unasked only once it has been read
        plan.call("read_file", path=literal(path))
    plan.call("write_file", path=literal(path), content=f"{result}\n", **appends)


def _only_adds_a_line(plan: Plan) -> bool:
    """Then the file itself is meant, though nobody says so."""
    return {name for operation in plan.operations for name in operation} in ({"heading"}, {"footing"})


def _is_a_figure(plan: Plan) -> bool:
    totals = {"count", "sum", "average", "max", "min", "range"}
    last = plan.operations[-1:]
    return any(step.tool == "calculate" for step in plan.steps) or any(
        totals & each.keys() and "by" not in each for each in last
    )
