"""The batch's step that turns a skill's failure into a small edit, or into nothing."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from wengu.core.errors import ModelError, UsageError
from wengu.core.language import Language, Phrase
from wengu.core.messages import Message, Text
from wengu.core.model import Request
from wengu.evals.case import Case
from wengu.learning.batch.parts import LearningBudget, OutOfBudget, Parts
from wengu.learning.cases import load_cases
from wengu.learning.induction import IrregularError, induce_recipe
from wengu.learning.lesson import NothingToLearnError
from wengu.learning.publishing.publisher import Publisher
from wengu.learning.replay import Replayer
from wengu.learning.revision import by_code, by_model
from wengu.learning.revision.edits import AddNote, BadEditError, Edits, edited
from wengu.learning.revision.failures import Failure, mark_studied, new_failures
from wengu.learning.revision.grading import broken_by, serves
from wengu.learning.revision.preview import new_output, side_by_side
from wengu.learning.revision.rejected import RejectedEdits
from wengu.learning.scratch import Recorded
from wengu.prompts import load_prompt, prompt_version
from wengu.skills.looking import only_looks
from wengu.skills.recipe import Recipe
from wengu.skills.skill import Skill
from wengu.skills.versions import folder_of

_PREVIEW_TOKENS = 1500
_NOT_REVISED = Phrase("The skill {name} was not revised: {error}", "技能 {name} 未能修订：{error}")


class _RejectedError(Exception):
    """Says why, in words that hold none of the user's."""


async def revise_skills(parts: Parts, budget: LearningBudget) -> list[str]:
    """At most one change for each skill. Returns the lines for the user."""
    lines, kit = [], parts.kit
    for skill in [] if kit.home.incognito else parts.skills.list():
        if skill.status in ("proposed", "archived") or folder_of(skill, kit.home.root) is None:
            continue
        try:
            lines += await _revise(skill, parts, budget)
        except OutOfBudget:  # the failure stays new, and the next skill may need no model
            continue
        except (ModelError, UsageError) as error:
            lines.append(_NOT_REVISED.say(kit.settings.language or "en", name=skill.name, error=error))
    return lines


async def _revise(skill: Skill, parts: Parts, budget: LearningBudget) -> list[str]:
    line = None
    for failure in list(new_failures(skill, parts.kit)):
        line = line or await _Study(failure, parts, budget).revise()
        mark_studied(failure, parts.kit)
    return [line] if line else []


@dataclass
class _Study:
    """Of one failure."""

    failure: Failure
    parts: Parts
    budget: LearningBudget

    @cached_property
    def case(self) -> Case:
        return self.failure.case(self.parts.kit)

    @cached_property
    def stored(self) -> list[Case]:
        return load_cases(self.parts.kit.home.root, self.failure.skill.name)

    @cached_property
    def replayer(self) -> Replayer:
        return Replayer(self.parts.kit, self.parts.is_builtin)

    @property
    def language(self) -> Language:
        return self.parts.kit.settings.language_for(self.failure.request)

    async def revise(self) -> str | None:
        """An edit is tried once, so one that the user declines or undoes does not come back either."""
        skill, tried = self.failure.skill, RejectedEdits(self.parts.kit.home.database)
        async for edits, prompt in self._proposals():
            try:
                new = edited(skill, edits)
            except BadEditError as error:
                self.parts.record("rejected edit", skill.name, str(error))
                continue
            if tried.holds(new):
                continue
            try:
                line = await self._try(new, edits, prompt)
            except (_RejectedError, NothingToLearnError) as error:
                self.parts.record("rejected edit", skill.name, str(error))
                line = None
            tried.remember(new)
            if line:
                return line
        return None

    async def _proposals(self) -> AsyncIterator[tuple[Edits, str]]:
        """Code's edits to calls are free, so they come first. A model's come with its prompt's version."""
        failure, changes_a_call = self.failure, False
        for edits in self._edits_to_calls():
            changes_a_call = True
            yield edits, ""
        model = self.parts.model("learning").profile
        if model.tier == "capable" and (model.is_local or not failure.is_private):
            edits = await by_model.proposed_edits(failure, self.case, self.stored, self.budget)
            if by_model.copies_the_answer(edits, failure, self.case):
                self.parts.record("rejected edit", failure.skill.name, "the edit holds its case's answer")
            elif edits:
                yield edits, prompt_version(by_model.PROMPT)
        if not changes_a_call:
            for edits in by_code.noting(failure.skill, failure.said):
                yield edits, ""

    def _edits_to_calls(self) -> Iterator[Edits]:
        recipe, remedy = self.failure.skill.recipe, self.failure.remedy
        worked = None
        with suppress(IrregularError, NothingToLearnError):
            worked = induce_recipe(remedy) if recipe and remedy else None
        for found in by_code.differences(recipe, worked, self.failure.values) if recipe and worked else []:
            yield by_code.replacing(found)
            yield from by_code.keeping_both(found, [*self.stored, self.case])

    async def _try(self, new: Skill, edits: Edits, prompt: str) -> str:
        old, is_graded = self.failure.skill, False
        if old.recipe and new.recipe and not all(isinstance(edit, AddNote) for edit in edits):
            is_graded = await self._grade(old.recipe, new.recipe)
            is_graded = is_graded and not any(isinstance(edit, AddNote) for edit in edits)
        proof = self.case if is_graded else await self._outputs(new)
        verdict = (
            "It fixes its case and breaks no stored one." if is_graded else "Only the user can grade it."
        )
        return Publisher(self.parts.kit, self.parts.skills, self.parts.is_builtin).revise(
            old,
            new,
            proof,
            self.language,
            reason=f"The skill failed. {verdict}",
            prompt=prompt,
            evidence="\n".join([self.failure.request, *self.failure.said]),
        )

    async def _grade(self, old: Recipe, new: Recipe) -> bool:
        """False if nothing that the user said shows what the right result is."""
        if broken := await broken_by(old, new, self.stored, self.replayer):
            raise _RejectedError(f"it breaks {len(broken)} of {len(self.stored)} stored cases")
        if not self.failure.remedy or await serves(old, self.case, self.replayer):
            return False
        if not await serves(new, self.case, self.replayer):
            raise _RejectedError("it does not fix its case")
        # A command can do more than a scratch folder shows, so the user must allow one that nobody ran.
        calls, record = (await self.replayer.replay(new, self.case)).calls, Recorded(self.case.calls)
        return bool(self.failure.said) and all(record.holds(call) or only_looks(call) for call in calls)

    async def _outputs(self, new: Skill) -> str:
        output = await new_output(new, self.case, self.parts.kit, self.parts.is_builtin, self._write)
        if not output.strip():
            raise _RejectedError("it gives no output")
        return side_by_side(self.failure, output, self.language)

    async def _write(self, prompt: str) -> str:
        if self.failure.is_private and not self.parts.model("learning").profile.is_local:
            raise _RejectedError("only a local model may see its case")
        message = Message("user", (Text(prompt),))
        request = Request(load_prompt("recipe_step").text, (message,), max_tokens=_PREVIEW_TOKENS)
        return (await self.budget.ask("learning", request, self.failure.log)).message.text
