"""What is checked before a recipe's first step, and after each one."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from wengu.core.errors import ToolError, WenguError
from wengu.core.events import RecipeOutcome, Status
from wengu.core.messages import ToolCall, ToolResult
from wengu.core.patterns import Pattern
from wengu.core.tool import Tool, Traits
from wengu.runtime.recipes.inputs import MAX_ITEMS
from wengu.skills.recipe import ITEM, Expected, Recipe, Step, strings_in
from wengu.skills.template import PARTS, UnfitValueError, fill, slots
from wengu.tools.paths import resolve

MAX_SEARCH_SECONDS = 2.0

# What the built-in tools say in place of an empty result.
_NOTHING = Pattern(r"|Done\.|No match\.|Nothing matches\.[^\n]*|\(The (?:file|folder) is empty\.\)")
_OUTAGE = Pattern(
    r"(?i)timed? ?out|did not (?:finish|answer)|connect"
    r"|(?:not|n't) (?:be )?(?:reach|resolve)|\b(?:429|50[234])\b"
)
_PROGRAM = Pattern(r"(?:^|[|;&(\n])[ \t]*(?:[\w./-]*/)?([\w.-]+)")
_COMPLAINT = Pattern(
    r"(?m)^(?:/[\w./-]*/)?(?P<program>[\w.-]+): .*"
    r"(?:No such file or directory|Is a directory|command not found|没有那个文件或目录|未找到命令)\)?$"
)


class StopError(WenguError):
    """The recipe cannot go on. With `ends`, neither can the task."""

    def __init__(self, reason: str, outcome: RecipeOutcome = "failure", ends: Status | None = None) -> None:
        super().__init__(reason)
        self.outcome: RecipeOutcome = outcome
        self.ends: Status | None = ends


def rounds(step: Step, values: Mapping[str, str]) -> list[Mapping[str, str]]:
    """The values for each time that the step runs."""
    if step.for_each is None:
        return [values]
    text = fill(step.for_each, values)
    items = [] if _NOTHING.fullmatch(text) else [line for line in re.split(r"\r?\n", text) if line.strip()]
    if len(items) > MAX_ITEMS:
        raise StopError(f"{step.id} would run {len(items)} times, and the limit is {MAX_ITEMS}")
    return [{**values, ITEM: item} for item in items]


def check_inputs(
    recipe: Recipe, values: Mapping[str, str], tools: Mapping[str, Tool], workspace: Path
) -> None:
    """Find what would stop the recipe halfway, as far as the inputs alone can show it."""
    written: set[Path] = set()
    has_executed = False  # a command may make any file
    for step in (step for step in recipe.steps if step.tool):
        if step.tool not in tools:
            raise StopError(f"the tool {step.tool} is not available", "blocked")
        traits, calls = tools[step.tool].traits, list(_known_calls(step, values, recipe.lists))
        files = {file for call in calls if (file := _target(call, traits, workspace))}
        if traits.effect != "read":
            written |= files
            has_executed |= not files
        elif not (has_executed or step.otherwise):
            for file in sorted(files):
                if not (_exists(file) or any(each.is_relative_to(file) for each in written)):
                    raise StopError(f"{file} does not exist")


def check_call(result: ToolResult, traits: Traits) -> None:
    reason = " ".join(result.text.split())[:300]
    if result.is_refusal:
        raise StopError(reason, "blocked", "failed")
    if result.is_error:
        is_outage = (traits.effect == "network" or traits.destination) and _OUTAGE.search(result.text)
        raise StopError(reason, "blocked" if is_outage else "failure", "failed" if result.ends_task else None)


def check_pipeline(call: ToolCall, result: ToolResult) -> None:
    """Its status is its last command's, so `tail gone.csv | wc -l` succeeds, and gives 0."""
    if call.name != "terminal":
        return
    programs = {"bash", "sh", *_PROGRAM.findall(str(call.arguments.get("command")))}
    for complaint in _COMPLAINT.finditer(result.text):
        if complaint["program"] in programs:
            raise StopError(complaint[0][:300])


def check_result(step: Step, text: str) -> None:
    match step.expect:
        case "number":
            PARTS["number"](text)
        case "text" if _NOTHING.fullmatch(text):
            raise StopError(f"{step.id} gave nothing")
        case Expected(pattern=pattern) if not _is_found(pattern, text):
            raise StopError(f"{step.id} gave {text[:80]!r}, which does not match {pattern}")


def _is_found(pattern: str, text: str) -> bool:
    """`re` cannot be interrupted, so a pattern such as `(a+)+$` would hold the whole process."""
    import regex

    from wengu.tools.files.patterns import has_huge_counts

    if has_huge_counts(pattern):
        raise StopError(f"the counts in {pattern} are too large")
    try:
        return bool(regex.search(pattern, text, regex.MULTILINE, timeout=MAX_SEARCH_SECONDS))
    except (TimeoutError, regex.error, RecursionError) as error:
        raise StopError(f"the pattern {pattern} could not be checked: {error}") from None


def _known_calls(step: Step, values: Mapping[str, str], lists: Collection[str]) -> Iterator[ToolCall]:
    """Raises `UnfitValueError`. Earlier results are stood in for, to try the quoting of the inputs."""
    is_countable = all(slot.name in values for slot in slots(step.for_each or ""))
    used = [slot for template in strings_in(step.arguments) for slot in slots(template)]
    for each in rounds(step, values) if is_countable else [values]:
        unknown = {slot.name: "2000" for slot in used if slot.name not in each}
        if any(slot.label and slot.name in unknown for slot in used):
            return  # nothing can stand in for a file's own lines
        call = step.call({**each, **unknown}, lists)
        if not unknown:
            yield call


def _exists(file: Path) -> bool:
    try:
        return file.exists()
    except OSError:  # the tool will say what is wrong with it
        return True


def _target(call: ToolCall, traits: Traits, workspace: Path) -> Path | None:
    path = call.arguments.get(traits.path or "")
    try:
        return resolve(path, workspace) if path and isinstance(path, str) else None
    except ToolError as error:
        raise UnfitValueError(str(error)) from error
