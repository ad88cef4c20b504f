"""A recipe.yaml is refused with a `UsageError`, or it can be saved, cached and read again unchanged."""

from wengu.core.errors import UsageError
from wengu.skills.recipe import Recipe
from wengu.skills.recipe_file import format_recipe, parse_recipe

SEEDS = [
    "steps:\n- id: a\n  tool: calculate\n  arguments: {expression: 2, on: [2026-03-05]}\n",
    "wordings: ['add {{n}}']\nparameters:\n  n: {type: number, default: 5}\nreply: '{{n:,.2f}}'\n",
    "steps:\n- id: a\n  prompt: |\n    Say\n  blank: {at_most: 5 words}\n  expect: {pattern: 'a{2}'}\n",
    'remembered:\n  r: {entry: ab, type: text, value: x}\nreply: "{{r}}"\n',
    "steps:\n- {id: a, tool: read_file, for_each: x, arguments: {path: a}, otherwise: [{path: b}]}\n",
]
YAML_WORDS = [
    "&a ",
    "*a",
    "<<: ",
    "? ",
    "[]",
    "{}",
    "[[a]]",
    "{a: b}",
    "~",
    "=",
    ".nan",
    ".inf",
    "0x",
    "0o",
    "_",
]
YAML_WORDS += [f"!!{tag} " for tag in ("binary", "set", "omap", "pairs", "int", "float", "bool", "timestamp")]
YAML_WORDS += ["!x ", "%YAML 1.3\n---\n", "---\n", "|\n", ">-\n", "#", ": ", "'", '"', "true", "2026-03-05"]
YAML_WORDS += ['"\\ud800"', '"\\UFFFFFFFF"', '"\\N"', '"\\0"', '"a\\n"', '" "', "9999-12-31 23:59:59 -9"]
WORDS = [*YAML_WORDS, "{{a}}", "{{today:%Y}}", "{{item}}", "many", "aliases", "terminal", "command", "(?i)"]


def check(text):
    try:
        recipe = parse_recipe(text)
    except UsageError:
        return
    saved = format_recipe(recipe)
    cached = recipe.model_dump_json(exclude_defaults=True)
    assert parse_recipe(saved).model_dump_json(exclude_defaults=True) == cached, "saving changed it"
    Recipe.model_validate_json(cached)
