"""Storing a draft that passes the gate: as a new skill, a new version or a proposal."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from wengu.core.events import Learned, Notice, RecipeStarted
from wengu.core.language import Language, Phrase
from wengu.core.turns import Turn
from wengu.evals.case import Case
from wengu.learning.cases import drop_cases, keep_case, load_cases, source_case
from wengu.learning.conventions.changes import Change
from wengu.learning.drafting import Draft
from wengu.learning.lesson import NothingToLearnError
from wengu.learning.publishing.checks import require_fit, well_formed
from wengu.learning.publishing.mending import mended
from wengu.learning.publishing.placing import Revision, revision_by
from wengu.learning.publishing.writes import KNOWN, Writes
from wengu.learning.replay import Replayer
from wengu.learning.revision.confirmed import Reconciled, reconcile
from wengu.prompts import prompt_version
from wengu.skills.matching import rank_recipes
from wengu.skills.proposals import show_outputs
from wengu.skills.recipe import Recipe
from wengu.skills.skill import Skill
from wengu.skills.store import SkillStore
from wengu.skills.versions import ARCHIVE, folder_of
from wengu.skills.writing import files_of
from wengu.tools.kit import Kit

NOT_SAVED = Phrase("Noted. No skill was saved: {reason}.", "已记录。没有保存技能：{reason}。")

_SWAPPED = Phrase('"{old}" becomes "{new}". ', "“{old}”改为“{new}”。")
_INCOGNITO = Phrase("nothing is saved in incognito", "无痕模式下不保存任何内容")
_NOT_REPRODUCED = Phrase("its steps did not repeat the result ({why})", "它的步骤没能重现结果（{why}）")


class Publisher:
    def __init__(self, kit: Kit, skills: SkillStore, is_builtin: Callable[[str], bool]) -> None:
        self._kit, self._skills, self._root = kit, skills, kit.home.root
        self._replayer = Replayer(kit, is_builtin)
        self._writes = Writes(kit, skills)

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
        waits = self._kit.settings.lifecycle.require_approval or not (confirmed or requested)
        status = "proposed" if waits else "active" if requested else "probation"
        standing = {"status": status} | ({"origin": "requested"} if requested else {})
        ran = [event.skill for turn in turns[-1:] for event in turn.all(RecipeStarted)]
        skills = [each for each in self._skills.list() if each.path != self._root / ARCHIVE / each.name]
        draft, warning = mended(draft, turns, skills, self._kit, language)
        draft = replace(draft, skill=well_formed(draft.skill))
        revision = revision_by(draft, skills, ran)
        if revision and not (confirmed or requested) and (revision.is_safe and revision.old.recipe):
            raise NothingToLearnError(KNOWN, name=revision.old.name)
        require_fit(files_of(draft.skill), self._kit.secrets)
        case, kept = None, Reconciled(draft.skill)
        if revision and revision.old.recipe and revision.new.recipe is draft.skill.recipe:
            case, kept = self._reconciled(draft, revision, turns)
            revision = replace(revision, new=kept.skill)
        write = (
            self._writes.revising(revision, standing)
            if revision
            else self._writes.adding(draft.skill, standing)
        )
        case = case or self._reproduced(draft, revision.new if revision else draft.skill, turns)
        with self._kit.home.journal.change(
            write.summary,
            kind="skill",
            reason=_reason(draft, confirmed=confirmed, requested=requested),
            evidence="\n".join([draft.lesson.request, *draft.lesson.corrections]),
            lesson=write.is_lesson,
            prompt=_prompts_of(draft),
        ) as edit:
            drop_cases(edit, self._root, write.name, kept.outdated if write.is_lesson else ())
            keep_case(edit, self._root, write.name, write.apply(edit), case)
        line = write.line(language) + warning + kept.warning(language)
        return Learned(edit.change.id, line) if edit.change and write.is_lesson else Notice(line)

    def revise(self, old: Skill, new: Skill, proof: Case | str, language: Language, **grounds: str) -> str:
        """An edit from the batch. `proof` is the case that it fixes, or else outputs for the user to compare.

        `grounds` are the change's reason, evidence and prompt. Raises `NothingToLearnError`.
        """
        waits = self._kit.settings.lifecycle.require_approval or isinstance(proof, str)
        standing = {"status": "proposed" if waits else "probation"}
        write = self._writes.revising(Revision(old, new, is_safe=True), standing)
        if isinstance(proof, str):
            require_fit({"outputs": proof.encode("utf-8", "replace")}, self._kit.secrets)
        with self._kit.home.journal.change(
            write.summary, kind="skill", lesson=write.is_lesson, **grounds
        ) as edit:
            version = write.apply(edit)
            if isinstance(proof, Case):
                keep_case(edit, self._root, write.name, version, proof)
            elif folder := folder_of(old, self._root):
                show_outputs(edit, folder, proof)
        return write.line(language)

    def reword(self, change: Change, message: str, language: Language) -> Learned | Notice:
        """A fixed text that the user's message changed. The cases that show the old one go."""
        waits = self._kit.settings.lifecycle.require_approval
        swap, revision = change.swap, Revision(change.old, change.new, is_safe=True)
        try:
            if self._kit.home.incognito:
                raise NothingToLearnError(_INCOGNITO)
            write = self._writes.revising(revision, {"status": "proposed" if waits else "probation"})
            cases = load_cases(self._root, write.name)
            outdated = [case for case in cases if write.is_lesson and swap.old in repr(case)]
            with self._kit.home.journal.change(
                write.summary,
                kind="skill",
                reason="The user changed a convention.",
                evidence=message,
                lesson=write.is_lesson,
            ) as edit:
                write.apply(edit)
                drop_cases(edit, self._root, write.name, outdated)
        except NothingToLearnError as reason:
            return Notice(NOT_SAVED.say(language, reason=reason.say(language)))
        line = _SWAPPED.say(language, old=swap.old, new=swap.new) + write.line(language)
        return Learned(edit.change.id, line) if edit.change and write.is_lesson else Notice(line)

    def _reconciled(self, draft: Draft, revision: Revision, turns: Sequence[Turn]) -> tuple[Case, Reconciled]:
        """For a draft that would take the place of a recipe."""
        old, case = revision.old, self._reproduced(draft, draft.skill, turns)
        match = next(iter(rank_recipes([old], case.request, self._kit.workspace)), None)
        as_old = replace(case, values=match.fit.values if match else case.values, calls=draft.lesson.actions)
        stored = load_cases(self._root, old.name)
        kept = asyncio.run(reconcile(old, revision.new, as_old, stored, self._replayer))
        return (case if kept.skill is revision.new else as_old), kept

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


def _as_of(example: Recipe, wide: Recipe) -> Recipe:
    """The wide recipe, with what the model wrote and what memory said in the newer example."""
    pairs = zip(wide.steps, example.steps, strict=True)
    steps = [step.model_copy(update={"example": newer.example}) for step, newer in pairs]
    return wide.model_copy(update={"steps": steps, "remembered": example.remembered})


def _prompts_of(draft: Draft) -> str:
    has_model_step = draft.skill.recipe is not None and draft.skill.recipe.has_model_step
    return " ".join(filter(None, [prompt_version("induced_step") if has_model_step else "", draft.prompt]))


def _reason(draft: Draft, *, confirmed: bool, requested: bool) -> str:
    if requested:
        return "The user asked for it."
    if confirmed:
        return "The user confirmed the result" + (" after a correction." if draft.lesson.corrections else ".")
    return "The same work was done in two conversations."
