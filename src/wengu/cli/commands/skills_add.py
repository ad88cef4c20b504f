"""`wengu skills add`: show what a source holds, then copy it in."""

import json
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import click

from wengu.cli.options import home_option, json_option, open_agent
from wengu.cli.output import is_terminal, note, one_line, show, show_json
from wengu.cli.skill_views import show_warnings
from wengu.cli.speech import language_for
from wengu.core.language import Language, Phrase
from wengu.slash.records import skill_fields

if TYPE_CHECKING:
    from wengu.skills.install.package import Contents, Package

_FILES = Phrase("  Files: {names}", "  文件：{names}")
_SCRIPTS = Phrase("  Scripts: {names}", "  脚本：{names}")
_STEP = Phrase("  Recipe step: {step}", "  配方步骤：{step}")
_SKIPPED = Phrase("Skipped {why}", "已跳过 {why}")
_SURE = Phrase("Add {names}?", "添加 {names}？")
_REPLACE = Phrase("Replace your own {names}?", "替换现有的 {names}？")
_NOT_ADDED = Phrase("Nothing was added.", "没有添加任何内容。")
_ADDED = Phrase(
    "Added {names}. Nothing was run. `wengu undo` takes this back.",
    "已添加 {names}，没有运行任何内容。可用 `wengu undo` 撤销。",
)


@click.command("add")
@click.argument("source")
@click.option("--ref", metavar="NAME", help="A git branch, tag or commit.")
@click.option("--subfolder", default="", metavar="FOLDER", help="Only the skills in this part of the source.")
@click.option("--replace", is_flag=True, help="Replace skills of the same name.")
@click.option("-y", "--yes", "is_sure", is_flag=True, help="Do not ask first.")
@json_option
@home_option
def add_skills(
    source: str, ref: str | None, subfolder: str, replace: bool, is_sure: bool, as_json: bool
) -> None:
    """Add skills from a folder, a SKILL.md, an archive or a git URL. None of it is run."""
    from wengu.skills.install.package import inspect_source

    agent = open_agent()
    language = language_for(agent)
    contents = inspect_source(source, ref=ref, subfolder=subfolder)
    _show_contents(contents, language, note if as_json else show)
    names = [package.skill.name for package in contents.packages]
    if not is_sure and is_terminal(sys.stdin):
        _confirm(_SURE, names, language)
        if not replace and (taken := sorted(agent.skills.home_folders().keys() & names)):
            _confirm(_REPLACE, taken, language)
            replace = True
    added = agent.skills.add(contents, replace=replace)
    if as_json:
        packages = {package.skill.name: package for package in contents.packages}
        show_json([skill_fields(skill) | _inventory(packages[skill.name.lower()]) for skill in added])
    else:
        show(_ADDED.say(language, names=", ".join(names)))


def _confirm(question: Phrase, names: list[str], language: Language) -> None:
    if not click.confirm(question.say(language, names=", ".join(names)), err=True):
        raise click.ClickException(_NOT_ADDED.say(language))


def _show_contents(contents: "Contents", language: Language, write: Callable[[str], None]) -> None:
    for package in contents.packages:
        for line in _described(package, language):
            write(line)
        show_warnings(package.skill)
    for why in contents.skipped:
        note(_SKIPPED.say(language, why=one_line(why)), color="yellow")


def _described(package: "Package", language: Language) -> Iterator[str]:
    inventory = _inventory(package)
    yield f"{package.skill.name}: {one_line(package.skill.description, 300)}"
    yield _FILES.say(language, names=", ".join(inventory["files"]))
    if inventory["scripts"]:
        yield _SCRIPTS.say(language, names=", ".join(inventory["scripts"]))
    yield from (_STEP.say(language, step=step) for step in inventory["steps"])


def _inventory(package: "Package") -> dict[str, list[str]]:
    """Steps are shown whole, since what is cut off could be what matters."""
    steps = package.skill.recipe.steps if package.skill.recipe else []
    return {
        "files": sorted(package.files),
        "scripts": package.scripts,
        "steps": [
            json.dumps(step.model_dump(exclude_defaults=True), ensure_ascii=False, default=str)
            for step in steps
        ],
    }
