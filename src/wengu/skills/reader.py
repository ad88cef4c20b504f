"""Loading skills through a cache, so that a turn parses only the files that have changed."""

import hashlib
import json
import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from wengu.core.errors import UsageError
from wengu.home.textfiles import write_atomic
from wengu.skills.folders import SkillFolder, read_file
from wengu.skills.front_matter import parse_skill, split_skill
from wengu.skills.recipe import Recipe
from wengu.skills.recipe_file import parse_recipe
from wengu.skills.skill import CLAIMS, Skill
from wengu.skills.vetting import IsVetted

_SETTLED_NANOSECONDS = 2 * 10**9  # the coarsest file clock: a younger file may change and keep its times

Row = dict[str, Any]


class SkillReader:
    """The cache is only a shortcut: one that is missing, damaged or unwritable is passed over."""

    def __init__(self, cache: Path | None) -> None:
        self._cache = cache
        self._rows: dict[str, Row] | None = None
        self._recipes: dict[str, Recipe] = {}
        self._turn = threading.Lock()

    def read(self, folders: Sequence[SkillFolder], is_vetted: IsVetted) -> list[Skill | str]:
        """For each folder its skill, whose body is read when needed, or else what is wrong with it."""
        with self._turn:
            known = self._load() if self._rows is None else self._rows
            self._rows = {folder.path: _current(folder, known.get(folder.path, {})) for folder in folders}
            if self._rows != known:
                self._save()
            return [self._skill(folder, self._rows[folder.path], is_vetted) for folder in folders]

    def _skill(self, folder: SkillFolder, row: Row, is_vetted: IsVetted) -> Skill | str:
        if "error" in row:
            return str(row["error"])
        if row["recipe"] and row["recipe"] not in self._recipes:
            self._recipes[row["recipe"]] = Recipe.model_validate_json(row["recipe"])
        recipe = self._recipes.get(row["recipe"])
        return Skill(
            folder.name,
            row["description"],
            partial(_read_body, folder.skill_file),
            _metadata(folder, row["metadata"]),
            recipe,
            Path(folder.path),
            row["other_fields"],
            (*row["warnings"], *(f"it hides another skill of its name, in {path}" for path in folder.hides)),
            read_only=folder.place == "extra",
            is_unvetted=bool(recipe and folder.is_from_outside and not is_vetted(folder.name, recipe)),
        )

    def _load(self) -> dict[str, Row]:
        with suppress(OSError, ValueError):
            if self._cache:
                seal, _, rows = self._cache.read_bytes().partition(b"\n")
                if seal == _seal(rows):
                    return dict(json.loads(rows))
        return {}

    def _save(self) -> None:
        with suppress(OSError):
            if self._cache:
                rows = json.dumps(self._rows, default=str, skipkeys=True).encode()
                write_atomic(self._cache, _seal(rows) + b"\n" + rows)


def _metadata(folder: SkillFolder, stated: dict[str, str]) -> dict[str, str]:
    """Where a skill lies counts for more than what it claims."""
    if folder.place == "extra":
        return {key: value for key, value in stated.items() if key not in CLAIMS}
    return stated | ({"status": "archived"} if folder.place == "archive" else {})


def _seal(rows: bytes) -> bytes:
    """Also broken by an upgrade, after which the same text may parse differently."""
    installed = max(path.stat().st_mtime_ns for path in Path(__file__).parent.glob("*.py*"))
    return f"{installed} {hashlib.sha256(rows).hexdigest()}".encode()


def _current(folder: SkillFolder, row: Row) -> Row:
    stamp = _stamp(folder)
    if stamp and stamp == row.get("stamp"):
        return row
    try:
        text = read_file(folder.skill_file)
    except UsageError as error:
        return {"error": str(error)}
    recipe, problem = _recipe_text(folder)
    digest = hashlib.sha256(ascii((text, recipe, problem)).encode()).hexdigest()
    parsed = row if digest == row.get("digest") else _parse(folder, text, recipe, problem)
    return parsed | {"stamp": stamp, "digest": digest}


def _stamp(folder: SkillFolder) -> list[int] | None:
    """None where the files' times cannot vouch for their contents."""
    stamp = []
    for path in filter(None, (folder.skill_file, folder.recipe_file)):
        try:
            found = os.stat(path)  # noqa: PTH116 - see SkillFolder
        except OSError:
            return None
        if abs(time.time_ns() - found.st_mtime_ns) < _SETTLED_NANOSECONDS:
            return None
        stamp += [found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino]
    return stamp


def _recipe_text(folder: SkillFolder) -> tuple[str | None, str]:
    try:
        return folder.recipe_file and read_file(folder.recipe_file), ""
    except UsageError as error:
        return None, str(error)


def _parse(folder: SkillFolder, text: str, recipe_text: str | None, problem: str) -> Row:
    try:
        skill = parse_skill(text, folder.name)
    except UsageError as error:
        return {"error": f"{folder.skill_file}: {error}"}
    try:
        recipe = None if recipe_text is None else parse_recipe(recipe_text)
    except UsageError as error:
        recipe, problem = None, f"{folder.recipe_file}: {error}"
    return {
        "description": skill.description,
        "metadata": skill.metadata,
        "other_fields": skill.other_fields,
        "warnings": [*skill.warnings, *([broken_recipe(problem)] if problem else [])],
        "recipe": recipe and recipe.model_dump_json(exclude_defaults=True, by_alias=True),
    }


def broken_recipe(problem: str) -> str:
    return f"its recipe cannot run, so only its text is used: {problem}"


def _read_body(path: str) -> str:
    return split_skill(read_file(path))[1]
