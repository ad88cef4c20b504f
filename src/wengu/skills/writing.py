"""A skill's two files as bytes, marked so that a later hand edit can be told from Wengu's own text."""

import hashlib
import io
import re
from collections.abc import Mapping
from pathlib import Path

from wengu.core.errors import UsageError
from wengu.core.patterns import Pattern
from wengu.home.textfiles import decode
from wengu.skills.folders import SOURCE_FILE
from wengu.skills.front_matter import parse_skill
from wengu.skills.recipe_file import format_recipe
from wengu.skills.skill import Skill
from wengu.skills.yaml_text import load_yaml

SKILL_FILE = "SKILL.md"
RECIPE_FILE = "recipe.yaml"
PIN_FILE = "_pinned"

Files = dict[str, bytes]
"""By `SKILL_FILE` and `RECIPE_FILE`, however the names are spelled on disk."""

_SPELLINGS = {"skill.md": SKILL_FILE, "recipe.yaml": RECIPE_FILE, "recipe.yml": RECIPE_FILE}
_FRONT_MATTER = Pattern(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_CHECKSUM = Pattern(r"^ +checksum: '?(\w+)'?\n", re.MULTILINE)


def paths_in(folder: Path) -> dict[str, Path]:
    found = sorted(folder.iterdir(), reverse=True) if folder.is_dir() else []
    return {_SPELLINGS[path.name.lower()]: path for path in found if path.name.lower() in _SPELLINGS}


def files_of(skill: Skill) -> Files:
    """As they are on disk, or else as Wengu would write them."""
    if skill.path:
        return {name: path.read_bytes() for name, path in paths_in(skill.path).items()}
    texts = {SKILL_FILE: skill.text} | ({RECIPE_FILE: format_recipe(skill.recipe)} if skill.recipe else {})
    return {name: text.encode("utf-8", "replace") for name, text in texts.items()}


def signed(files: Files) -> Files:
    unsigned = with_metadata(files, {"checksum": None})
    return with_metadata(unsigned, {"checksum": _checksum(unsigned)})


def is_signed(files: Files) -> bool:
    stated = _CHECKSUM.search(decode(files[SKILL_FILE]).text)
    return stated is not None and stated[1] == _checksum(files)


def is_pinned(skill: Skill) -> bool:
    return skill.path is not None and (skill.path / PIN_FILE).exists()


def is_users_own(skill: Skill) -> bool:
    """Whether the user wrote, edited, installed, pinned or asked for it. Wengu then only proposes."""
    is_installed = skill.read_only or (skill.path is not None and (skill.path / SOURCE_FILE).exists())
    return "origin" in skill.metadata or is_installed or is_pinned(skill) or not is_signed(files_of(skill))


def restated(files: Files, metadata: Mapping[str, str | None]) -> Files:
    """With other metadata, and still by the same author."""
    changed = with_metadata(files, metadata)
    return signed(changed) if is_signed(files) else changed


def with_metadata(files: Files, metadata: Mapping[str, str | None]) -> Files:
    """None removes a key. Other fields, comments, the body and the encoding stay as they are."""
    content = decode(files[SKILL_FILE])
    try:
        text = _edited(content.text, metadata)
    except UsageError:  # only the lenient reader understands it
        text = _edited(parse_skill(content.text, None).text, metadata)
    return files | {SKILL_FILE: content.encode(text)}


def _edited(text: str, metadata: Mapping[str, str | None]) -> str:
    """Raises `UsageError` unless the front matter is plain YAML, both before and after."""
    from ruamel.yaml import YAML

    found = _FRONT_MATTER.match(text)
    source = found[1] if found else ""
    if not isinstance(load_yaml(source) or {}, dict):
        raise UsageError("the front matter must be `key: value` lines")
    yaml = YAML(pure=True)
    yaml.width, yaml.preserve_quotes = 4096, True
    front = yaml.load(source) or {}
    if not isinstance(front.get("metadata"), dict):
        front["metadata"] = {}
    for key, value in metadata.items():
        front["metadata"][key] = value
        if value is None:
            del front["metadata"][key]
    buffer = io.StringIO()
    yaml.dump(front, buffer)
    load_yaml(buffer.getvalue(), as_text=True)
    return f"---\n{buffer.getvalue()}---\n{text[found.end() if found else 0 :]}"


def _checksum(files: Files) -> str:
    text = "\0".join(decode(files[name]).text for name in sorted(files))
    return hashlib.sha256(_CHECKSUM.sub("", text, count=1).encode("utf-8", "replace")).hexdigest()[:12]


def with_body(files: Files, body: str) -> Files:
    content = decode(files[SKILL_FILE])
    found = _FRONT_MATTER.match(content.text)
    return files | {SKILL_FILE: content.encode(f"{found[0] if found else ''}\n{body}\n")}
