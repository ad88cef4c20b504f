"""The versions that led to a skill as it now is, read from its files and known by their content."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wengu.core.errors import UsageError
from wengu.core.frozen import frozen
from wengu.home.textfiles import decode
from wengu.skills.recipe_file import parse_recipe
from wengu.skills.skill import Skill
from wengu.skills.versions import Folder, folder_of
from wengu.skills.writing import RECIPE_FILE, Files, files_of


@frozen
class Edition:
    skill: Skill
    files: Files
    content: str


def content_of(skill: Skill) -> str:
    """Alike for versions that do the same work: a number, a status or one more wording changes nothing."""
    inert = {"wordings": True, "parameters": {"__all__": {"example"}}}
    work = skill.recipe.model_dump_json(exclude=inert, exclude_defaults=True) if skill.recipe else ""  # type: ignore[arg-type]
    return hashlib.sha256(f"{work}\0{skill.body.strip()}".encode("utf-8", "replace")).hexdigest()[:16]


def lineage(skill: Skill, root: Path) -> list[Edition]:
    """Oldest first, ending with the skill itself. A return to an earlier text drops what lay between."""
    folder = folder_of(skill, root)
    line: list[Edition] = []
    for edition in [*(_kept(folder) if folder else ()), Edition(skill, files_of(skill), content_of(skill))]:
        contents = [each.content for each in line]
        if edition.content in contents:
            del line[contents.index(edition.content) :]
        line.append(edition)
    return line


def _kept(folder: Folder) -> Iterator[Edition]:
    for number, files in folder.history().items():
        with suppress(UsageError):  # a copy that no longer parses can be neither run nor restored
            skill = folder.described(files)
            recipe = parse_recipe(decode(files[RECIPE_FILE]).text) if RECIPE_FILE in files else None
            metadata = skill.metadata | {"version": str(number)}
            skill = replace(skill, recipe=recipe, metadata=metadata, path=folder.path)
            yield Edition(skill, files, content_of(skill))
