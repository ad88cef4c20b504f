"""One run of a recipe, from its inputs to its reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from wengu.core.errors import UsageError
from wengu.core.events import Log, Notice, Planned, RecipeEnded, RecipeStarted, Reminded, TurnEnded
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase
from wengu.core.loop import act
from wengu.core.messages import Message, ToolCall, ToolResult
from wengu.core.model import Reply
from wengu.core.tool import Toolbox
from wengu.home.settings import Settings
from wengu.memory.store import MemoryStore
from wengu.runtime import local_time
from wengu.runtime.context import note
from wengu.runtime.recipes.aliases import meant
from wengu.runtime.recipes.checks import StopError, check_call, check_inputs, check_pipeline
from wengu.runtime.recipes.inputs import bind, runnable
from wengu.runtime.recipes.record import Done, Record
from wengu.runtime.recipes.remembered import SuspendedError, overruled, remembered_values
from wengu.runtime.recipes.steps import run_steps
from wengu.runtime.recipes.writer import Writer
from wengu.skills.recipe import ITEM, TODAY, Recipe, Step, strings_in
from wengu.skills.skill import Skill
from wengu.skills.template import Slot, UnfitValueError, parse

_HANDED_OVER = Phrase(
    "The skill {name} stopped, and the model takes over: {reason}", "技能 {name} 中止，改由模型继续：{reason}"
)
_STOPPED = Phrase("The skill {name} stopped: {reason}", "技能 {name} 中止：{reason}")
_SUSPENDED = Phrase("The skill {name} is suspended: {reason}.", "技能 {name} 已暂停：{reason}。")
_FROM_WORDS = Phrase("read from your words", "（按你的说明生成）")
_NOT_FOLLOWED = Phrase("No step was made of: {words}", "以下内容没有对应的步骤：{words}")
_NOT_RUN = Phrase("The skill {name} was not run. {reason}", "技能 {name} 未运行。{reason}")


@dataclass(slots=True)
class Run:
    """What a run has come to so far."""

    skill: Skill
    recipe: Recipe
    values: dict[str, str]
    is_nested: bool
    """It runs inside a model's call, whose result must come next in the conversation."""
    results: dict[str, str] = field(default_factory=dict)
    """Of the steps that finished."""
    calls: Done = field(default_factory=list)
    reply: str | None = None
    is_said: bool = False
    """The reply was streamed, and is in the log."""
    stop: StopError | None = None

    @property
    def written(self) -> str:
        """What the model steps wrote, which no call in the log shows."""
        ids = (step.id for step in self.recipe.steps if step.prompt and step.id in self.results)
        return "\n".join(f"{id}: {self.results[id]}" for id in ids)

    @property
    def progress(self) -> str:
        """For the model that goes on."""
        done = [f"{step.id} ({step.tool or 'text'})" for step in self.recipe.steps if step.id in self.results]
        return note("handed_over", self.stop, name=self.skill.name, done=", ".join(done) or "none")


async def make_call(log: Log, tools: Toolbox, call: ToolCall) -> ToolResult:
    """Make a call that code chose, logged so that a model sees it as a step of its own."""
    log.emit(Reply(Message("assistant", (call,))))
    return await act(log, tools, call)


@frozen
class RecipeRunner:
    """Serves one turn."""

    log: Log
    record: Record
    writer: Writer
    memory: MemoryStore
    settings: Settings
    workspace: Path
    language: Language

    async def attempt(self, skill: Skill, given: Mapping[str, object]) -> Run | None:
        """Run a recipe for a request. If the model must go on, the log is left ready for it."""
        try:
            run = await self.run(skill, given)
        except SuspendedError as error:
            self.log.emit(Notice(str(error)))
            self.log.emit(Reminded(note("not_run", error)))
            return None
        except UsageError as error:
            self.log.emit(Notice(_NOT_RUN.say(self.language, name=skill.name, reason=error)))
            return None
        if run.reply is None and not (run.stop and run.stop.ends):
            self._hand_over(run)
        return run

    async def follow(self, plan: Planned) -> Run:
        """Run steps that are no skill yet. If the model must go on, the log is left ready for it."""
        recipe, today = Recipe.model_validate(plan.recipe), local_time.now(self.settings.timezone).date()
        skill = Skill(_FROM_WORDS.say(self.language), "", "", {}, recipe)
        values = bind(recipe, {name: each.example for name, each in recipe.parameters.items()}, today)
        run = Run(skill, recipe, {TODAY: str(today)} | meant(recipe, values), is_nested=False)
        self.log.emit(plan)
        if plan.asides:
            self.log.emit(Notice(_NOT_FOLLOWED.say(self.language, words=" / ".join(plan.asides))))
        await self._try(run)
        if run.reply is None and not (run.stop and run.stop.ends):
            self._hand_over(run)
        return run

    def failure(self, skill: Skill, stop: StopError) -> TurnEnded:
        return TurnEnded(
            stop.ends or "failed", error=_STOPPED.say(self.language, name=skill.name, reason=stop)
        )

    async def run(self, skill: Skill, given: Mapping[str, object], *, is_nested: bool = False) -> Run:
        """Raises `UsageError` or `SuspendedError` if it cannot start, and then logs nothing."""
        recipe, today = runnable(skill), local_time.now(self.settings.timezone).date()
        values = bind(recipe, given, today)
        try:
            remembered = remembered_values(recipe, self.memory, self.language)
        except SuspendedError as error:
            raise SuspendedError(_SUSPENDED.say(self.language, name=skill.name, reason=error)) from error
        for line in overruled(skill, remembered, self.language):
            self.log.emit(Notice(line))
        run = Run(
            skill, recipe, {TODAY: str(today)} | remembered | meant(recipe, values, self.memory), is_nested
        )
        self.log.emit(RecipeStarted(skill.name, skill.version, values))
        await self._try(run)
        outcome = run.stop.outcome if run.stop else "success"
        self.log.emit(RecipeEnded(skill.name, skill.version, outcome, str(run.stop or "")))
        return run

    async def _try(self, run: Run) -> None:
        try:
            await self._steps(run)
        except UnfitValueError as error:
            run.stop = StopError(str(error))
        except StopError as stop:
            run.stop = stop

    def _hand_over(self, run: Run) -> None:
        self.record.keep(run.calls)
        if run.written:
            self.log.emit(Reminded(note("skill_wrote", run.written)))
        if run.stop:
            self.log.emit(Notice(_HANDED_OVER.say(self.language, name=run.skill.name, reason=run.stop)))
            self.log.emit(Reminded(run.progress))

    async def _steps(self, run: Run) -> None:
        recipe, catalog = run.recipe, self.record.catalog
        if any(step.tool and step.tool not in catalog.known() for step in recipe.steps):
            await catalog.load(lambda warning: self.log.emit(Notice(warning)))
        check_inputs(recipe, run.values, catalog.known(), self.workspace)
        run.reply = await run_steps(recipe, run.values, partial(self._work, run), run.results)

    async def _work(self, run: Run, step: Step, values: Mapping[str, str]) -> str:
        return await (self._write if step.prompt else self._call)(run, step, values)

    async def _write(self, run: Run, step: Step, values: Mapping[str, str]) -> str:
        if step.blank:  # its material comes first, and may have been pasted into the request
            material = {piece.name for piece in parse(step.prompt or "")[:1] if isinstance(piece, Slot)}
            return await self.writer.write(step, values, material, aloud=False, is_work=False)
        is_reply = parse((run.recipe.reply or "").strip()) == [Slot(step.id)]
        run.is_said = is_reply and step is run.recipe.steps[-1] and not (step.for_each or run.is_nested)
        is_saved = any(
            each.tool == "write_file" and parse(text.strip()) == [Slot(step.id)]
            for each in run.recipe.steps
            for text in strings_in(each.arguments)
        )
        is_work = (is_reply or is_saved) and not step.for_each
        return await self.writer.write(step, values, {ITEM, *run.results}, aloud=run.is_said, is_work=is_work)

    async def _call(self, run: Run, step: Step, values: Mapping[str, str]) -> str:
        call = step.call(values, run.recipe.lists)
        result = self.record.result_of(call)
        if result is None:
            result = await (act if run.is_nested else make_call)(self.log, self.record.gate, call)
        check_call(result, self.record.catalog.known()[step.tool].traits)
        check_pipeline(call, result)
        run.calls.append((call, result))
        return result.text
