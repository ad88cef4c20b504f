"""The skills of a home, and of the extra folders that the user configured."""

import builtins
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wengu.core.errors import NotFoundError, UsageError
from wengu.core.language import Phrase
from wengu.home.folder import Home
from wengu.recall.embedding import Embedder
from wengu.sandbox.boundary import UNBOUNDED, Boundary
from wengu.skills.folders import ARCHIVE, SkillFolder, find_skills
from wengu.skills.reader import SkillReader
from wengu.skills.search import SkillSearch
from wengu.skills.skill import Skill
from wengu.skills.vetting import Vetting

if TYPE_CHECKING:
    from wengu.skills.install.package import Contents

OnError = Callable[[str], object] | None
Skills = builtins.list[Skill]
_UNKNOWN = Phrase(
    "There is no skill named {name!r}. See `wengu skills list`.",
    "没有名为 {name!r} 的技能。可用 `wengu skills list` 查看。",
)


class SkillStore:
    """Looks at the files at every call, so a hand edit or an undo applies at once."""

    def __init__(
        self,
        home: Home,
        embedder: Embedder | None = None,
        extra_folders: Sequence[str] = (),
        boundary: Boundary = UNBOUNDED,
    ) -> None:
        self._home = home
        self._boundary = boundary
        self._folder = home.root / "skills"
        self._extra_folders = [home.root / os.path.expanduser(folder) for folder in extra_folders]  # noqa: PTH111
        self._reader = SkillReader(home.cache_path("skills/parsed.json"))
        self._search = SkillSearch(home.cache_path("skills/index.db"), embedder)
        self._vetting = Vetting(home.database)

    @property
    def is_read_only(self) -> bool:
        return self._home.incognito

    def exist(self) -> bool:
        return any(any(find_skills(str(root))) for root in (self._folder, *self._extra_folders))

    def list(self, on_error: OnError = None) -> Skills:
        """Every skill, archived ones last. One that cannot be read is left out, and `on_error` is told."""
        return [_with_body(skill) for skill in self._readable(on_error)]

    def usable(self, on_error: OnError = None) -> Skills:
        """The skills that may be matched. Each reads its body when that is first needed."""
        return [skill for skill in self._readable(on_error) if skill.is_usable]

    def version_numbers(self) -> dict[str, int]:
        """Of every skill that can be read, by name."""
        return {skill.name: skill.version for skill in self._readable(None)}

    def get(self, name: str) -> Skill:
        for folder, skill in self._read():
            if folder.name.casefold() == name.casefold():
                if isinstance(skill, str):
                    raise UsageError(skill)
                return _with_body(skill)
        raise NotFoundError(_UNKNOWN.both(name=name))

    def search(self, query: str, limit: int = 5) -> Skills:
        """The closest usable skills, however far they are."""
        return self._search.search(self.usable(), query, limit)

    def relevant(self, request: str, limit: int, usable: Skills | None = None) -> Skills:
        """Only the usable skills that plainly apply, best first. Pass them to spare a second look."""
        return self._search.relevant(self.usable() if usable is None else usable, request)[:limit]

    def add(
        self,
        source: "str | Path | Contents",
        *,
        ref: str | None = None,
        subfolder: str = "",
        replace: bool = False,
    ) -> Skills:
        """Copy in the skills of a folder, a SKILL.md, an archive or a git URL. None of it is run."""
        from wengu.skills.install.installer import install
        from wengu.skills.install.package import Contents, inspect_source

        contents = (
            source
            if isinstance(source, Contents)
            else inspect_source(source, ref=ref, subfolder=subfolder, boundary=self._boundary)
        )
        install(self._home, contents, self.home_folders(), replace=replace)
        names = {package.skill.name for package in contents.packages}
        return [skill for skill in self.usable() if skill.name.casefold() in names]

    def vet(self, skill: Skill) -> None:
        """The user ran or accepted this recipe from outside, so from now on it may run unasked."""
        if skill.is_unvetted:
            self._vetting.accept(skill)

    def home_folders(self) -> dict[str, Path]:
        """By name in lower case, without the archive."""
        found = builtins.list(find_skills(str(self._folder)))
        return {folder.name.casefold(): Path(folder.path) for folder in reversed(found)}

    def unused_name(self, name: str) -> str:
        taken = {folder.name.casefold() for folder, _ in self._read()}
        candidates = (name if n == 1 else f"{name}-{n}" for n in range(1, 10**6))
        return next(each for each in candidates if each not in taken and not (self._folder / each).exists())

    def close(self) -> None:
        self._search.close()

    def _readable(self, on_error: OnError) -> Iterator[Skill]:
        for _, skill in self._read():
            if isinstance(skill, Skill):
                yield skill
            elif on_error:
                on_error(skill)

    def _read(self) -> Iterator[tuple[SkillFolder, Skill | str]]:
        """Of several with one name the first counts, and the home comes first."""
        live: dict[str, SkillFolder] = {}
        extra = (folder for root in self._extra_folders for folder in find_skills(str(root), "extra"))
        for folder in (*find_skills(str(self._folder)), *extra):
            first = live.setdefault(folder.name.casefold(), folder)
            if first.path != folder.path:
                live[folder.name.casefold()] = replace(first, hides=(*first.hides, folder.path))
        folders = [*live.values(), *find_skills(str(self._folder / ARCHIVE), "archive")]
        return zip(folders, self._reader.read(folders, self._vetting.checker()), strict=True)


def _with_body(skill: Skill) -> Skill:
    """With its body read now, so that it outlasts a change to the file."""
    return replace(skill)
