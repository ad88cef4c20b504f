"""Storing a draft that passes the gate: as a new skill, a new version or a proposal."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from wengu.core.events import Learned, Notice, RecipeStarted
from wengu.core.language import Language, Phrase
from wengu.core.turns import Turn
from wengu.evals.case import Case
from wengu.home.journal import Edit
from wengu.learning.cases import drop_cases, keep_case, load_cases, source_case
from wengu.learning.conventions.changes import Change
from wengu.learning.drafting import Draft
from wengu.learning.lesson import NothingToLearnError
from wengu.learning.publishing.checks import require_fit, well_formed
from wengu.learning.publishing.placing import Revision, revision_by
from wengu.learning.replay import Replayer
from wengu.learning.revision.confirmed import Reconciled, reconcile
from wengu.prompts import prompt_version
from wengu.skills.matching import rank_recipes
from wengu.skills.proposals import propose_revision, show_outputs, withdraw
from wengu.skills.recipe import Recipe
from wengu.skills.skill import Skill
from wengu.skills.store import SkillStore
from wengu.skills.versions import ARCHIVE, Folder, folder_of, today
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

NOT_SAVED = Phrase("Noted. No skill was saved: {reason}.", "已记录。没有保存技能：{reason}。")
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
_SWAPPED = Phrase('"{old}" becomes "{new}". ', "“{old}”改为“{new}”。")
_INCOGNITO = Phrase("nothing is saved in incognito", "无痕模式下不保存任何内容")
_ELSEWHERE = Phrase("{name} is outside the home, so it is yours to change", "{name} 不在主目录中，请自行修改")
_NOT_REPRODUCED = Phrase("its steps did not repeat the result ({why})", "它的步骤没能重现结果（{why}）")
_EDITED = Phrase("{name} was changed meanwhile", "{name} 刚刚被修改过")


class Publisher:
    def __init__(self, kit: Kit, skills: SkillStore, is_builtin: Callable[[str], bool]) -> None:
        self._kit, self._skills, self._root = kit, skills, kit.home.root
        self._replayer = Replayer(kit, is_builtin)

    def publish(
        self, draft: Draft, *, confirmed: bool, requested: bool = False, turns: Sequence[Turn] = ()
    ) -> Learned | Notice:
        """The line for the user. It may run commands, so call it in a thread, off the event loop.

        `turns` are those that the draft came from. They say what the workspace held before the task.
        """
        language = self._kit.settings.language_for(draft.lesson.request)
        try:
            return self.store(draft, language, confirmed=confirmed, requested=requested, turns=turns)
        except NothingToLearnError as reason:
            return Notice(NOT_SAVED.say(language, reason=reason.say(language)))

    def store(
        self, draft: Draft, language: Language, *, confirmed: bool, requested: bool, turns: Sequence[Turn]
    ) -> Learned | Notice:
        """As `publish`, but a draft that the gate refuses raises `NothingToLearnError`."""
        if self._kit.home.incognito:
            raise NothingToLearnError(_INCOGNITO)
        draft = replace(draft, skill=well_formed(draft.skill))
        waits = self._kit.settings.lifecycle.require_approval or not (confirmed or requested)
        status = "proposed" if waits else "active" if requested else "probation"
        standing = {"status": status} | ({"origin": "requested"} if requested else {})
        ran = [event.skill for turn in turns[-1:] for event in turn.all(RecipeStarted)]
        skills = [each for each in self._skills.list() if each.path != self._root / ARCHIVE / each.name]
        revision = revision_by(draft, skills, ran)
        if revision and not (confirmed or requested) and (revision.is_safe and revision.old.recipe):
            raise NothingToLearnError(KNOWN, name=revision.old.name)
        require_fit(files_of(draft.skill), self._kit.secrets)
        case, kept = None, Reconciled(draft.skill)
        if revision and revision.old.recipe and revision.new.recipe is draft.skill.recipe:
            case, kept = self._reconciled(draft, revision, turns)
            revision = replace(revision, new=kept.skill)
        verb, name, write = (
            self._revising(revision, standing) if revision else self._adding(draft.skill, standing)
        )
        case = case or self._reproduced(draft, revision.new if revision else draft.skill, turns)
        is_lesson = not verb.startswith("Propose")
        with self._kit.home.journal.change(
            f"{verb} the skill {name}",
            kind="skill",
            reason=_reason(draft, confirmed=confirmed, requested=requested),
            evidence="\n".join([draft.lesson.request, *draft.lesson.corrections]),
            lesson=is_lesson,
            prompt=_prompts_of(draft),
        ) as edit:
            drop_cases(edit, self._root, name, kept.outdated if is_lesson else ())
            keep_case(edit, self._root, name, write(edit), case)
        line = _LINES[verb].say(language, name=name) + kept.warning(language)
        return Learned(edit.change.id, line) if edit.change and is_lesson else Notice(line)

    def revise(self, old: Skill, new: Skill, proof: Case | str, language: Language, **grounds: str) -> str:
        """An edit from the batch. `proof` is the case that it fixes, or else outputs for the user to compare.

        `grounds` are the change's reason, evidence and prompt. Raises `NothingToLearnError`.
        """
        waits = self._kit.settings.lifecycle.require_approval or isinstance(proof, str)
        standing = {"status": "proposed" if waits else "probation"}
        verb, name, write = self._revising(Revision(old, new, is_safe=True), standing)
        if isinstance(proof, str):
            require_fit({"outputs": proof.encode("utf-8", "replace")}, self._kit.secrets)
        summary, is_lesson = f"{verb} the skill {name}", not verb.startswith("Propose")
        with self._kit.home.journal.change(summary, kind="skill", lesson=is_lesson, **grounds) as edit:
            version = write(edit)
            if isinstance(proof, Case):
                keep_case(edit, self._root, name, version, proof)
            elif folder := folder_of(old, self._root):
                show_outputs(edit, folder, proof)
        return _LINES[verb].say(language, name=name)

    def reword(self, change: Change, message: str, language: Language) -> Learned | Notice:
        """A fixed text that the user's message changed. The cases that show the old one go."""
        waits = self._kit.settings.lifecycle.require_approval
        swap, revision = change.swap, Revision(change.old, change.new, is_safe=True)
        try:
            if self._kit.home.incognito:
                raise NothingToLearnError(_INCOGNITO)
            verb, name, write = self._revising(revision, {"status": "proposed" if waits else "probation"})
            is_lesson = not verb.startswith("Propose")
            outdated = [case for case in load_cases(self._root, name) if is_lesson and swap.old in repr(case)]
            with self._kit.home.journal.change(
                f"{verb} the skill {name}",
                kind="skill",
                reason="The user changed a convention.",
                evidence=message,
                lesson=is_lesson,
            ) as edit:
                write(edit)
                drop_cases(edit, self._root, name, outdated)
        except NothingToLearnError as reason:
            return Notice(NOT_SAVED.say(language, reason=reason.say(language)))
        line = _SWAPPED.say(language, old=swap.old, new=swap.new) + _LINES[verb].say(language, name=name)
        return Learned(edit.change.id, line) if edit.change and is_lesson else Notice(line)

    def _reconciled(self, draft: Draft, revision: Revision, turns: Sequence[Turn]) -> tuple[Case, Reconciled]:
        """For a draft that would take the place of a recipe."""
        old, case = revision.old, self._reproduced(draft, draft.skill, turns)
        match = next(iter(rank_recipes([old], case.request, self._kit.workspace)), None)
        as_old = replace(case, values=match.fit.values if match else case.values, calls=draft.lesson.actions)
        stored = load_cases(self._root, old.name)
        kept = asyncio.run(reconcile(old, revision.new, as_old, stored, self._replayer))
        return (case if kept.skill is revision.new else as_old), kept

    def _adding(self, skill: Skill, standing: dict[str, str]) -> "_Plan":
        name = self._skills.unused_name(skill.name)
        metadata = skill.metadata | {"version": "1", "updated": today()} | standing
        files = signed(files_of(replace(skill, name=name, metadata=metadata)))
        require_fit(files, self._kit.secrets)

        def write(edit: Edit) -> int:
            if self._skills.unused_name(name) != name:
                raise NothingToLearnError(_EDITED, name=name)
            Folder(self._root, f"skills/{name}").put(edit, files)
            return 1

        return "Propose" if standing["status"] == "proposed" else "Learn", name, write

    def _revising(self, revision: Revision, standing: dict[str, str]) -> "_Plan":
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
        return "Propose a change to" if is_proposal else verb, old.name, write

    def _reproduced(self, draft: Draft, stored: Skill, turns: Sequence[Turn]) -> Case:
        """`stored` is what will run from now on: the draft's skill, or an older one that it widened."""
        recipe = draft.skill.recipe
        values = {name: p.example for name, p in recipe.parameters.items() if p.example} if recipe else {}
        case = source_case(draft.lesson, values, turns, self._kit)
        if recipe and stored.recipe and stored.recipe is not recipe:
            if match := next(iter(rank_recipes([stored], case.request, self._kit.workspace)), None):
                case = replace(case, values=match.fit.values)  # widening may have renamed the parameters
            recipe = _as_of(recipe, stored.recipe)
        if recipe and draft.lesson.actions:
            outcome = asyncio.run(self._replayer.replay(recipe, case))
            if outcome.fault:
                raise NothingToLearnError(_NOT_REPRODUCED, why=outcome.fault)
        return case


_Plan = tuple[str, str, Callable[[Edit], int]]
"""What is done, to which skill, and the writing of it, which returns the version."""


def _as_of(example: Recipe, wide: Recipe) -> Recipe:
    """The wide recipe, with what the model wrote and what memory said in the newer example."""
    pairs = zip(wide.steps, example.steps, strict=True)
    steps = [step.model_copy(update={"example": newer.example}) for step, newer in pairs]
    return wide.model_copy(update={"steps": steps, "remembered": example.remembered})


def _rewritten(before: Files, revision: Revision) -> Files:
    """The user's own SKILL.md keeps its front matter, and its text too if only the recipe changes."""
    old, new = revision.old, revision.new
    if is_signed(before):
        return signed(files_of(new))
    kept = with_body(before, new.body) if new.body != old.body and new.recipe is None else before
    return files_of(new) | {SKILL_FILE: kept[SKILL_FILE]}


def _prompts_of(draft: Draft) -> str:
    has_model_step = draft.skill.recipe is not None and draft.skill.recipe.has_model_step
    return " ".join(filter(None, [prompt_version("induced_step") if has_model_step else "", draft.prompt]))


def _reason(draft: Draft, *, confirmed: bool, requested: bool) -> str:
    if requested:
        return "The user asked for it."
    if confirmed:
        return "The user confirmed the result" + (" after a correction." if draft.lesson.corrections else ".")
    return "The same work was done in two conversations."
