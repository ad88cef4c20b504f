"""What a recipe would keep from this one lesson, though the next request or file will differ."""

import re
from collections.abc import Collection

from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.examples.written import passage_in
from wengu.learning.instructions.rehearsal import Effect
from wengu.learning.instructions.sources import sources_of
from wengu.learning.instructions.writing.kinds import language_asked, works_on_a_text
from wengu.learning.instructions.writing.labels import find_choices
from wengu.skills.labelled import labelled_values
from wengu.skills.recipe import Recipe, strings_in
from wengu.skills.template import fixed_text

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LOOSE_NUMBER = re.compile(r"(?<![A-Za-z\d/#-])\d+(?:\.\d+)?(?![\dA-Za-z/-])")
_IN_A_FORMULA = r"(?:[-+*×=] ?\(?{0}(?![\d.]\d)|(?<![\d.]){0}\)? ?[-+*×=])"


def count_frozen(recipe: Recipe, effect: Effect, brief: Brief, shown: Collection[str]) -> int:
    """`shown` are the lines of the outcome that the user gave."""
    material = "\n".join(brief.read(path) or "" for path in sources_of(brief))
    return (
        _operands_from_the_file(recipe, effect, brief, material)
        + _cells(recipe, brief, material, shown)
        + len(new_figures(recipe, brief, in_codes=True))
        + _values_in_paths(recipe, brief, material)
        + (bool(material) and _leaves_the_file_unread(recipe))
        + _passes_over_its_text(recipe, brief)
    )


def fixed_output(recipe: Recipe) -> str:
    written = [step.arguments["content"] for step in recipe.steps if step.tool == "write_file"]
    return " ".join(map(fixed_text, written or [recipe.reply or ""]))


def new_figures(recipe: Recipe, brief: Brief, *, in_codes: bool) -> set[str]:
    """Those of its fixed text that the first correction did not give."""
    fixed = fixed_output(recipe) if recipe.wordings else ""
    fixed = re.sub(r"[-/#]", " ", fixed) if in_codes else fixed
    return {number for number in _LOOSE_NUMBER.findall(fixed) if number not in brief.corrections[0]}


def _operands_from_the_file(recipe: Recipe, effect: Effect, brief: Brief, material: str) -> int:
    """Numbers of the file that the user wrote only in a formula."""
    if not recipe.wordings and any(step.tool == "read_file" for step in recipe.steps):
        return 0  # they are traced to it when the lesson is saved
    said = " ".join(brief.corrections)
    sums = (fixed_text(step.arguments["expression"]) for step in recipe.steps if step.tool == "calculate")
    inside = {*_NUMBER.findall(" ".join(sums))} & {*_NUMBER.findall(material)} - {*effect.results}
    return sum(
        len(re.findall(_IN_A_FORMULA.format(number), said))
        >= len(re.findall(rf"(?<![\d.]){number}(?!\.?\d)", said))
        > 0
        for number in map(re.escape, inside)
    )


def _cells(recipe: Recipe, brief: Brief, material: str, shown: Collection[str]) -> int:
    """Those in its fixed text, and those that pick its rows though only the outcome has them."""
    cells = {cell.strip() for row in material.split("\n")[1:] for cell in row.split(",")} - {""}
    fixed = fixed_output(recipe) if recipe.wordings else ""
    written = (
        cell
        for cell in cells
        if len(cell) > 1 and cell in fixed
        if re.search(rf"(?<![A-Za-z\d]){re.escape(cell)}(?![A-Za-z\d])", fixed)
    )
    earlier = " ".join(brief.messages[:-1])
    tested = cells.intersection(strings_in([step.arguments.get("operations") for step in recipe.steps]))
    picking = (cell for cell in tested if cell not in earlier and any(cell in line for line in shown))
    return len([*written, *(picking if len(brief.corrections) > 1 else ())])


def _values_in_paths(recipe: Recipe, brief: Brief, material: str) -> int:
    paths = [step.arguments["path"] for step in recipe.steps if step.tool == "write_file"]
    names = " ".join(fixed_text(path) for path in paths if not brief.had_file(path))
    inside = labelled_values(material).values() if recipe.wordings else ()
    return sum(each.example in _NUMBER.findall(names) for each in recipe.parameters.values()) + sum(
        len(value) > 1 and value in names and value not in brief.corrections[0] for value in inside
    )


def _leaves_the_file_unread(recipe: Recipe) -> bool:
    return bool(recipe.wordings) and not any(
        ("path" in step.arguments and step.tool != "write_file") or step.tool == "terminal"
        for step in recipe.steps
    )


def _passes_over_its_text(recipe: Recipe, brief: Brief) -> bool:
    """A text to sort or to translate needs a model."""
    has_work = works_on_a_text(brief.request) or find_choices(brief.request, brief.corrections)
    return (
        bool(passage_in(brief) and (has_work or language_asked(brief.messages))) and not recipe.has_model_step
    )
