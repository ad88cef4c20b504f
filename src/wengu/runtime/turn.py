"""One turn: recall, then a recipe if one fits, else the loop."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Collection, Iterator, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from wengu.core.budget import Budget
from wengu.core.errors import ModelError, UsageError
from wengu.core.events import (
    Learned,
    Log,
    Notice,
    Planned,
    SkillShown,
    ToolFinished,
    ToolStarted,
    TurnEnded,
    TurnStarted,
)
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase, in_language
from wengu.core.loop import Loop
from wengu.core.messages import Image, Message, Text
from wengu.core.model import Model, Reply
from wengu.core.questions import Ask
from wengu.core.tool import Toolbox
from wengu.core.turns import Turn, split_turns
from wengu.home.secret_forms import MASK
from wengu.home.settings import Settings
from wengu.prompts import load_prompt
from wengu.runtime.attachments import Attached
from wengu.runtime.choosing import Choice, Chooser, is_wanted
from wengu.runtime.context import Supply, start_turn
from wengu.runtime.open_items import RaisingModel, left_out, open_items_of
from wengu.runtime.prompting import TOOLS_RETRIEVED, FittedPrompter, reminders
from wengu.runtime.recalling import Recalling
from wengu.runtime.recipes.runner import RecipeRunner, Run
from wengu.runtime.remembering import Remembering
from wengu.runtime.resuming import answered, settle_calls
from wengu.runtime.window.fitter import Fitter
from wengu.sandbox.boundary import Boundary
from wengu.skills.skill import Skill
from wengu.tools.catalog import Catalog

if TYPE_CHECKING:
    from wengu.skills.matching import Match

_UNDERSTOOD = Phrase("Got it.", "好的。")
_SKILL_SKIPPED = Phrase("Skipped a skill that cannot be read: {error}", "已跳过无法读取的技能：{error}")
_MASKED = Phrase(
    "A secret in your message was masked. It was neither stored nor sent to the model.",
    "你的消息中的密码或密钥已被遮盖，没有保存，也没有发送给模型。",
)
_OUTCOME_UNKNOWN = Phrase(
    "The last turn was interrupted inside {tool}. Its outcome is unknown, and it was not run again.",
    "上一轮在执行 {tool} 时中断，结果未知，没有重新执行。",
)
_COST_UNKNOWN = Phrase(
    "max_cost cannot be enforced: no price is known for {model}.",
    "无法执行 max_cost：不知道 {model} 的价格。",
)


@frozen
class TurnRunner:
    log: Log
    model: Model
    tools: Toolbox
    catalog: Catalog
    fitter: Fitter
    memory: Remembering | None
    recalling: Recalling | None
    chooser: Chooser
    recipes: RecipeRunner
    budget: Budget
    settings: Settings
    workspace: Path
    boundary: Boundary
    ask: Ask
    language: Language
    steering: deque[str]
    is_test: bool
    attached: Attached = field(default_factory=Attached)
    called: Skill | None = None

    async def run(self, text: str, images: Sequence[Image] = (), plan: Planned | None = None) -> None:
        """`plan` holds steps that the user spelled out or explained, to be run as they stand."""
        problems = [_MASKED.say(self.language)] if MASK.search(text) else []
        earlier = split_turns(self.log.events)
        # No recipe looks at an image.
        unmatched = Choice(example=self.called, is_called=True) if self.called else Choice()
        choice = unmatched if images or plan else self._choose(text, earlier, problems)
        needs_model = choice.needs_model
        limit = TOOLS_RETRIEVED[self.model.profile.tier]
        offered = await self.catalog.retrieve(text, limit, problems.append) if needs_model else []
        writes = choice.match is not None and choice.match.recipe.has_model_step
        search = (needs_model or writes) and not self.is_only_noted(text, earlier)
        supply = (
            await self.recalling.supply(text, problems.append, search=search) if self.recalling else Supply()
        )
        start = start_turn(
            text,
            earlier,
            workspace=self.workspace,
            supply=supply,
            is_local=self.model.profile.is_local,
            skill_notes=[*choice.notes, *self.attached.notes],
            offered=offered,
            images=tuple(images),
            zone=self.settings.timezone,
        )
        start = replace(start, attached=self.attached.paths, called=self.called.name if self.called else "")
        self.log.emit(replace(start, is_test=self.is_test, without_memory=self.memory is None))
        if choice.example:
            self.log.emit(SkillShown(choice.example.name, choice.example.version))
        for warning in (*problems, *self._warnings(earlier)):
            self.log.emit(Notice(warning))
        await self._end(self._work(text, choice.match, plan))

    async def resume(self, unstarted: Collection[str]) -> None:
        """Go on with the latest turn. Once a tool has started, the model takes it from where it stands."""
        *earlier, turn = split_turns(self.log.events)

        async def rest() -> TurnEnded:
            if ending := answered(turn):
                return ending
            await settle_calls(turn, self.log, self.tools, unstarted, self.language)
            if turn.all(ToolStarted) or turn.start.images or turn.start.called:
                return await self._loop()
            return await self._work(turn.start.text, self._choose(turn.start.text, earlier, []).match, None)

        await self._end(rest())

    def acknowledge(self, praise: str, outcome: Learned | Notice) -> None:
        """Answer a message that only confirms the last result."""
        self.log.emit(TurnStarted(praise, is_feedback=True, without_memory=self.memory is None))
        self.log.emit(outcome)
        self.log.emit(self._answer(_UNDERSTOOD.say(self.language)))

    def _choose(self, text: str, earlier: Sequence[Turn], problems: list[str]) -> Choice:
        if self.called:
            return self.chooser.choose_called(self.called, text, earlier)
        return self.chooser.choose(
            text, earlier, lambda error: problems.append(_SKILL_SKIPPED.say(self.language, error=error))
        )

    def _warnings(
        self,
        earlier: Sequence[Turn],
    ) -> Iterator[str]:
        for turn in earlier[-1:]:
            finished = {event.result.call_id for event in turn.all(ToolFinished)}
            for call in (event.call for event in turn.all(ToolStarted)):
                if call.id not in finished and not self.tools.is_read_only(call):
                    yield _OUTCOME_UNKNOWN.say(self.language, tool=call.name)

    async def _end(self, work: Awaitable[TurnEnded]) -> None:
        try:
            self.log.emit(await work)
        except ModelError as error:
            self.log.emit(TurnEnded("failed", error=in_language(error, self.language)))
        except UsageError as error:
            self.log.emit(TurnEnded("failed", error=in_language(error, self.language)))
            raise
        except asyncio.CancelledError:
            self.log.emit(TurnEnded("interrupted", error="Interrupted."))
            raise

    async def _work(self, text: str, match: "Match | None", plan: Planned | None) -> TurnEnded:
        if self.memory:
            self.memory.store_statements(self.log, text, self.language)
        has_work = plan or (match and match.fit.sure) or split_turns(self.log.events)[-1].start.images
        is_noted = not has_work and self.is_only_noted(text, split_turns(self.log.events)[:-1])
        if is_noted and match and not match.recipe.keeps_records:
            match = None  # "note that…" may be asking only for a recipe that keeps records
        if plan:
            return await self._conclude(await self.recipes.follow(plan))
        if match and await is_wanted(match, self.log, self.ask, self.language):
            self.chooser.skills.vet(match.skill)
            return await self._conclude(await self.recipes.attempt(match.skill, match.fit.values))
        return self._answer(_UNDERSTOOD.say(self.language)) if is_noted else await self._loop()

    async def _conclude(self, run: Run | None) -> TurnEnded:
        if run and run.stop and run.stop.ends:
            return self.recipes.failure(run.skill, run.stop)
        if run is None or run.reply is None or self.steering:
            return await self._loop()
        return TurnEnded("done", run.reply) if run.is_said else self._answer(run.reply)

    def is_only_noted(self, text: str, earlier: Sequence[Turn]) -> bool:
        """A weak model takes "remember this" for an order to write files, so code answers it."""
        if self.called or self.attached.paths:
            return False
        is_weak = self.model.profile.tier == "weak"
        return is_weak and self.memory is not None and self.memory.is_all_it_asks(text, earlier)

    async def _loop(self) -> TurnEnded:
        settings, budget = self.settings, self.budget
        start = split_turns(self.log.events)[-1].start
        prompter = FittedPrompter(self.fitter, load_prompt("system").text, self.tools.specs, start.offered)
        model = RaisingModel(
            self.recipes.writer.checker.around(self.model), open_items_of(start), self.language
        )
        ending = await Loop(
            self.log, model, self.tools, prompter, budget, reminders(), self.steering, self.language
        ).run()
        if settings.max_cost is not None and budget.usage.cost is None:
            self.log.emit(Notice(_COST_UNKNOWN.say(self.language, model=self.model.profile.name)))
        return ending

    def _answer(self, text: str) -> TurnEnded:
        text += left_out(open_items_of(split_turns(self.log.events)[-1].start), text, self.language)
        self.log.emit(Reply(Message("assistant", (Text(text),))))
        return TurnEnded("done", text)
