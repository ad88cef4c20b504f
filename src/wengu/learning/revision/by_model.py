"""Edits that a capable model proposes, from failed and successful runs laid side by side."""

import json
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from wengu.core.messages import Message, Text, ToolCall
from wengu.core.model import Request
from wengu.evals.case import Case
from wengu.home.textfiles import decode
from wengu.learning.batch.parts import LearningBudget
from wengu.learning.dead_ends import words_of
from wengu.learning.revision.edits import MAX_EDIT_CHARACTERS, MAX_EDITS, AddNote, Edit, Edits
from wengu.learning.revision.failures import Failure
from wengu.prompts import load_prompt
from wengu.skills.recipe import strings_in
from wengu.skills.recipe_file import format_recipe
from wengu.skills.template import fixed_text

PROMPT = "revision"

_OUTPUT_TOKENS = 3000  # room for a model that thinks first
_SHOWN_CHARACTERS = 1000
_SHOWN_CALLS = 8
_SHOWN_CASES = 3


class _Proposal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    edits: list[Edit]


async def proposed_edits(
    failure: Failure, case: Case, successes: Sequence[Case], budget: LearningBudget
) -> Edits:
    """Empty if the reply is not in the vocabulary. Raises `ModelError` or `OutOfBudget`."""
    system = load_prompt(PROMPT).fill(most=MAX_EDITS, characters=MAX_EDIT_CHARACTERS)
    material = json.dumps(_material(failure, case, successes), ensure_ascii=False)
    request = Request(system, (Message("user", (Text(material),)),), max_tokens=_OUTPUT_TOKENS)
    text = (await budget.ask("learning", request, failure.log)).message.text
    try:
        return _Proposal.model_validate_json(text[text.index("{") : text.rindex("}") + 1]).edits
    except ValueError:
        return []


def copies_the_answer(edits: Edits, failure: Failure, case: Case) -> bool:
    """Whether a call would hold words that only the case's result has, which would fit that case alone."""
    recipe = failure.skill.recipe
    known = [failure.request, *failure.said, *(action.given for action in case.calls)]
    known += [text for step in (recipe.steps if recipe else []) for text in strings_in(step.arguments)]
    answer = words_of(case.calls[-1].result) - words_of(" ".join(known)) if case.calls else set()
    given = (text for edit in edits if not isinstance(edit, AddNote) for text in strings_in(edit.arguments))
    return bool(answer & words_of(" ".join(map(fixed_text, given))))


def _material(failure: Failure, case: Case, successes: Sequence[Case]) -> dict[str, object]:
    skill, failed = failure.skill, failure.turns[0]
    return {
        "skill": format_recipe(skill.recipe) if skill.recipe else skill.body,
        "failed_run": {
            "request": failure.request[:_SHOWN_CHARACTERS],
            "calls": [_shown(call, result.text) for call, result in failed.actions[:_SHOWN_CALLS]],
            "stopped_because": failure.reason,
            "output": failed.end.output[:_SHOWN_CHARACTERS],
            "start_of_files": _starts(case),
        },
        "user_said": [text[:_SHOWN_CHARACTERS] for text in failure.said],
        "user_edited_the_draft": [diff[:_SHOWN_CHARACTERS] for diff in failure.draft_diffs],
        "then_worked": _calls(case) if failure.remedy else [],
        "successful_runs": [
            {"request": each.request, "calls": _calls(each), "start_of_files": _starts(each)}
            for each in successes[-_SHOWN_CASES:]
        ],
    }


def _calls(case: Case) -> list[dict[str, str]]:
    return [_shown(action.call, action.result) for action in case.calls[-_SHOWN_CALLS:]]


def _shown(call: ToolCall, result: str) -> dict[str, str]:
    arguments = json.dumps(call.arguments, ensure_ascii=False)[:_SHOWN_CHARACTERS]
    return {"tool": call.name, "arguments": arguments, "result": result[:_SHOWN_CHARACTERS]}


def _starts(case: Case) -> dict[str, str]:
    files = [(name, data) for name, data in case.files.items() if data][:_SHOWN_CASES]
    return {name: decode(data).text[: _SHOWN_CHARACTERS // 4] for name, data in files}
