"""The skills in a source, as they would be stored."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path, PurePosixPath

from wengu.core.errors import UsageError
from wengu.core.frozen import frozen
from wengu.home.textfiles import as_utf8, decode
from wengu.sandbox.boundary import UNBOUNDED, Boundary
from wengu.skills.folders import MAX_FILE_BYTES, RECIPE_FILES, SKILL_FILE
from wengu.skills.front_matter import MAX_NAME_CHARACTERS, parse_skill
from wengu.skills.install.bundle import Bundle, File
from wengu.skills.install.git import GitSource, read_git
from wengu.skills.install.local import read_local
from wengu.skills.reader import broken_recipe
from wengu.skills.recipe_file import parse_recipe
from wengu.skills.skill import CLAIMS, Skill

_SCRIPTS = (
    ".sh",
    ".bash",
    ".zsh",
    ".py",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".rb",
    ".pl",
    ".ps1",
    ".bat",
    ".cmd",
    ".exe",
)
_ENDINGS = re.compile(r"(?:\.tar)?\.(?:zip|skill|tar|tgz|gz|bz2|xz|git|md)$", re.IGNORECASE)


@frozen
class Package:
    skill: Skill
    files: dict[str, File]

    @property
    def scripts(self) -> list[str]:
        return [
            name
            for name, file in self.files.items()
            if file.is_executable or file.data.startswith(b"#!") or name.lower().endswith(_SCRIPTS)
        ]


@frozen
class Contents:
    source: str
    packages: list[Package]
    skipped: list[str]
    """Why each of the other skills cannot be added."""


def inspect_source(
    source: str | Path, *, ref: str | None = None, subfolder: str = "", boundary: Boundary = UNBOUNDED
) -> Contents:
    """Writes nothing to the home."""
    shown, name, bundle = _read(str(source), ref, subfolder.replace("\\", "/").strip("/"), boundary)
    roots = {path.parent for path in bundle.files if path.name.lower() == SKILL_FILE}
    packages: dict[str, Package] = {}
    skipped = []
    for root in sorted(root for root in roots if roots.isdisjoint(root.parents)):
        try:
            package = _package(_files_under(root, bundle), root.name or name)
            if packages.setdefault(package.skill.name, package) is not package:
                raise UsageError(f"another skill here is also named {package.skill.name}")
        except UsageError as error:
            skipped.append(f"{root / 'SKILL.md'}: {error}")
    if not packages:
        raise UsageError(f"Cannot add {shown}: {'; '.join(skipped[:3]) or 'it holds no SKILL.md'}.")
    return Contents(shown, list(packages.values()), skipped)


def _read(source: str, ref: str | None, subfolder: str, boundary: Boundary) -> tuple[str, str, Bundle]:
    """The source as it may be shown, a name for a skill at its top, and its files."""
    if not source.strip() or "\0" in source:
        raise UsageError("Name a folder, a SKILL.md, an archive or a git URL.")
    if git := GitSource.parse(source, ref, subfolder):
        if boundary.is_confined:  # git would use the operator's keys, and reach private addresses
            raise UsageError("On this shared service a skill is added from your workspace, and not with git.")
        return git.shown, _ENDINGS.sub("", PurePosixPath(git.subfolder or git.shown).name), read_git(git)
    path = Path(source).expanduser()
    path = boundary.require(boundary.workspace / path) if boundary.is_confined else path.resolve()
    if path.is_dir():
        path, subfolder = path / subfolder, ""
    bundle = read_local(boundary.require_whole(path))
    bundle.files = {name: file for name, file in bundle.files.items() if name.is_relative_to(subfolder)}
    named = path.parent if path.name.lower() == SKILL_FILE else path
    return str(path), _ENDINGS.sub("", named.name), bundle


def _files_under(root: PurePosixPath, bundle: Bundle) -> dict[str, File]:
    if link := next((link for link in bundle.links if link.is_relative_to(root)), None):
        raise UsageError(f"{link} is a link, a device or a submodule, and only plain files are added")
    paths = {path.relative_to(root): file for path, file in bundle.files.items() if root in path.parents}
    names = {str(path).casefold() for path in paths}
    if len(names) < len(paths) or any(str(up).casefold() in names for path in paths for up in path.parents):
        raise UsageError("two of its files have the same name, if letter case is ignored")
    usual = {SKILL_FILE: "SKILL.md"} | {name: name for name in RECIPE_FILES}
    return {usual.get(str(path).lower(), str(path)): file for path, file in paths.items()}


def _package(files: dict[str, File], folder_name: str) -> Package:
    text = _text(files["SKILL.md"])
    name = _folder_name(parse_skill(text, None).name) or _folder_name(folder_name) or "skill"
    skill = parse_skill(text, name)
    if any(claim in skill.metadata for claim in CLAIMS):
        skill = replace(skill, metadata={k: v for k, v in skill.metadata.items() if k not in CLAIMS})
        files["SKILL.md"] = File(as_utf8(skill.text))
    if recipe := next(filter(None, map(files.get, RECIPE_FILES)), None):
        try:
            skill = replace(skill, recipe=parse_recipe(_text(recipe)))
        except UsageError as error:
            skill = replace(skill, warnings=(*skill.warnings, broken_recipe(str(error))))
    return Package(skill, files)


def _text(file: File) -> str:
    if len(file.data) > MAX_FILE_BYTES:
        raise UsageError(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return decode(file.data).text


def _folder_name(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower())
    return "-".join(words)[:MAX_NAME_CHARACTERS].rstrip("-")
