"""Writing inspected skills to the home, as one change."""

from collections.abc import Mapping
from pathlib import Path

from wengu.core.errors import UsageError
from wengu.home.folder import Home
from wengu.home.textfiles import as_utf8
from wengu.home.worktree import is_private
from wengu.skills.folders import SOURCE_FILE
from wengu.skills.install.package import Contents


def install(home: Home, contents: Contents, existing: Mapping[str, Path], *, replace: bool) -> None:
    """`existing` has the home's skill folders by name. A replaced skill keeps its place and its history."""
    names = [package.skill.name for package in contents.packages]
    summary = f"Add the skill {names[0]}" if len(names) == 1 else f"Add {len(names)} skills"
    with home.journal.change(
        summary, kind="skill", reason="The user added it.", evidence=contents.source
    ) as edit:
        for package in contents.packages:
            name = package.skill.name
            folder = existing.get(name, home.root / "skills" / name)
            if folder.is_symlink() or (name not in existing and _is_occupied(folder)):
                raise UsageError(f"{folder} is in the way of the skill {name}. Move or rename it.")
            if name in existing and not replace:
                raise UsageError(f"There is already a skill named {name}. To overwrite it, give --replace.")
            place = folder.relative_to(home.root)
            for old in _files_to_replace(folder):
                edit.remove(place / old)
            for path, file in package.files.items():
                edit.write(place / path, file.data)
            edit.write(place / SOURCE_FILE, as_utf8(f"{contents.source}\n"))


def _is_occupied(folder: Path) -> bool:
    return folder.is_file() or (folder.is_dir() and any(folder.iterdir()))


def _files_to_replace(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*"))
    if link := next((path for path in paths if path.is_symlink()), None):
        raise UsageError(f"Cannot replace {folder.name}: {link} is a link. Move it away first.")
    files = (path.relative_to(folder) for path in paths if path.is_file())
    return [
        path for path in files if path.parts[0] != "_history" and not is_private(f"skills/{path.as_posix()}")
    ]
