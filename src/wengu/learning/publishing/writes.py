"""The files that a new skill, a new version or a proposal writes, and the line that announces it."""

from collections.abc import Callable
from dataclasses import replace

from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase
from wengu.home.journal import Edit
from wengu.learning.lesson import NothingToLearnError
from wengu.learning.publishing.checks import require_fit
from wengu.learning.publishing.placing import Revision
from wengu.skills.proposals import propose_revision, withdraw
from wengu.skills.skill import Skill
from wengu.skills.store import SkillStore
from wengu.skills.versions import Folder, folder_of, today
from wengu.skills.writing import (
    SKILL_FILE,
    Files,
    files_of,
    is_signed,
    is_users_own,
    restated,
    signed,
    with_body,
)
from wengu.tools.kit import Kit

KNOWN = Phrase("{name} already does this", "{name} 已经能做这件事")

_LINES = {
    "Learn": Phrase(
        "Learned the skill {name}. `wengu undo` takes it back.", "已学会技能 {name}。可用 `wengu undo` 撤销。"
    ),
    "Revise": Phrase(
        "Updated the skill {name}. `wengu undo` takes it back.", "已更新技能 {name}。可用 `wengu undo` 撤销。"
    ),
    "Propose": Phrase(
        "Proposed the skill {name}. `wengu skills accept {name}` starts using it.",
        "建议添加技能 {name}。可用 `wengu skills accept {name}` 启用。",
    ),
    "Propose a change to": Phrase(
        "Proposed a change to {name}, which is yours to change. See `wengu skills show {name}`.",
        "建议修改技能 {name}，由你决定。可用 `wengu skills show {name}` 查看。",
    ),
}
_ELSEWHERE = Phrase("{name} is outside the home, so it is yours to change", "{name} 不在主目录中，请自行修改")
_EDITED = Phrase("{name} was changed meanwhile", "{name} 刚刚被修改过")


@frozen
class Write:
    verb: str
    name: str
    apply: Callable[[Edit], int]
    """Returns the version that it wrote."""

    @property
    def summary(self) -> str:
        return f"{self.verb} the skill {self.name}"

    @property
    def is_lesson(self) -> bool:
        return not self.verb.startswith("Propose")

    def line(self, language: Language) -> str:
        return _LINES[self.verb].say(language, name=self.name)


class Writes:
    """Each raises `NothingToLearnError` for files that may not be stored."""

    def __init__(self, kit: Kit, skills: SkillStore) -> None:
        self._kit, self._skills, self._root = kit, skills, kit.home.root

    def adding(self, skill: Skill, standing: dict[str, str]) -> Write:
        name = self._skills.unused_name(skill.name)
        metadata = skill.metadata | {"version": "1", "updated": today()} | standing
        files = signed(files_of(replace(skill, name=name, metadata=metadata)))
        require_fit(files, self._kit.secrets)

        def write(edit: Edit) -> int:
            if self._skills.unused_name(name) != name:
                raise NothingToLearnError(_EDITED, name=name)
            Folder(self._root, f"skills/{name}").put(edit, files)
            return 1

        return Write("Propose" if standing["status"] == "proposed" else "Learn", name, write)

    def revising(self, revision: Revision, standing: dict[str, str]) -> Write:
        old, waits = revision.old, standing["status"] == "proposed"
        is_own = is_users_own(old)
        gains_standing = (
            not waits and not is_own and (old.status not in ("probation", "proven") or "origin" in standing)
        )
        if revision.changes_nothing and not gains_standing:
            raise NothingToLearnError(KNOWN, name=old.name)
        if (folder := folder_of(old, self._root)) is None:
            raise NothingToLearnError(_ELSEWHERE, name=old.name)
        before = files_of(old)
        status = {"status": "active"} if is_own else {"status": "probation"} if waits else standing
        files = restated(_rewritten(before, revision), status | {"version": str(old.version + 1)})
        require_fit(files, self._kit.secrets)
        is_proposal = waits or is_own or not revision.is_safe

        def write(edit: Edit) -> int:
            if files_of(old) != before:
                raise NothingToLearnError(_EDITED, name=old.name)
            if is_proposal:
                propose_revision(edit, folder, old, files)
                return old.version + 1
            withdraw(edit, folder)
            if revision.changes_nothing:
                folder.put(edit, restated(before, status | {"updated": today()}))
                return old.version
            return folder.revise(edit, old, files)

        verb = "Learn" if old.status == "proposed" else "Revise"
        return Write("Propose a change to" if is_proposal else verb, old.name, write)


def _rewritten(before: Files, revision: Revision) -> Files:
    """The user's own SKILL.md keeps its front matter, and its text too if only the recipe changes."""
    old, new = revision.old, revision.new
    if is_signed(before):
        return signed(files_of(new))
    kept = with_body(before, new.body) if new.body != old.body and new.recipe is None else before
    return files_of(new) | {SKILL_FILE: kept[SKILL_FILE]}
