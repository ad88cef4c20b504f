"""`agent.skills`: the store, and the user's own decisions about what is in it."""

import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.home.changes import Change
from wengu.home.journal import Edit
from wengu.skills.outcomes import Outcomes
from wengu.skills.proposals import diff_of, proposal_diff, proposed_revision, proposed_status, withdraw
from wengu.skills.skill import Skill
from wengu.skills.store import SkillStore
from wengu.skills.versions import ARCHIVE, Folder, Version, folder_of, today
from wengu.skills.writing import PIN_FILE, Files, files_of, is_pinned, is_signed, restated

TRUST_WINDOW = 20
"""Trust rests on this many of the latest uses, so that a long past cannot outweigh recent failures."""
_NO_PROPOSAL = Phrase("Nothing is proposed for the skill {name}.", "技能 {name} 没有待确认的提议。")
_IN_USE = Phrase(
    "The skill {name} is {status}, so there is nothing to restore.",
    "技能 {name} 的状态是 {status}，无需恢复。",
)


class SkillLibrary(SkillStore):
    """Each decision is one change in the journal, which a plain undo takes back."""

    def proposal(self, skill: Skill) -> str | None:
        """The diff of the change that waits for this skill."""
        folder = folder_of(skill, self._home.root)
        return proposal_diff(folder, skill) if folder else None

    def accept(self, name: str) -> Change | None:
        """Accept what is proposed, or else let a recipe from outside run unasked, which changes no file."""
        skill = self.get(name)
        if skill.is_unvetted and skill.status != "proposed" and self.proposal(skill) is None:
            self.vet(skill)
            return None
        skill, folder = self._located(name)
        with self._deciding("Accept the proposal for", skill.name) as edit:
            if files := proposed_revision(folder):
                folder.revise(edit, skill, files)
            elif status := proposed_status(folder):
                folder.put(edit, restated(files_of(skill), {"status": status, "updated": today()}))
            elif skill.status == "proposed":
                folder.put(edit, self._in_use(folder, files_of(skill)))
            else:
                raise UsageError(_NO_PROPOSAL.both(name=skill.name))
            withdraw(edit, folder)
        if files:
            self.vet(self.get(skill.name))
        return _made(edit)

    def reject(self, name: str) -> Change:
        """Drop a proposed change. A proposed skill goes to the archive."""
        skill, folder = self._located(name)
        with self._deciding("Reject the proposal for", skill.name) as edit:
            if proposal_diff(folder, skill) is not None:
                withdraw(edit, folder)
            elif skill.status == "proposed":
                folder.move(edit, ARCHIVE).put(edit, restated(files_of(skill), {"status": "archived"}))
            else:
                raise UsageError(_NO_PROPOSAL.both(name=skill.name))
        return _made(edit)

    def restore(self, name: str, version: int | None = None) -> Change:
        """Put an archived or deprecated skill back in use, or make an earlier version the newest."""
        if version is None and (archived := self._archived(name)):
            with self._deciding("Restore", archived.path.name) as edit:
                archived.move(edit, "skills").put(edit, self._in_use(archived, archived.read_aside("")))
            return _made(edit)
        skill, folder = self._located(name)
        with self._deciding(
            "Restore" if version is None else f"Restore version {version} of", skill.name
        ) as edit:
            if version is not None:
                if not (files := folder.history().get(version)):
                    raise UsageError(f"{name} has no earlier version {version}. See `wengu skills history`.")
                folder.revise(edit, skill, self._in_use(folder, files))
            elif skill.status in ("archived", "deprecated"):
                folder.put(edit, self._in_use(folder, files_of(skill)))
            else:
                raise UsageError(_IN_USE.both(name=skill.name, status=skill.status))
        return _made(edit)

    def pin(self, name: str) -> Change:
        """From now on Wengu only proposes changes to it, and never archives it."""
        skill, folder = self._located(name)
        if is_pinned(skill):
            raise UsageError(f"The skill {skill.name} is already pinned.")
        with self._deciding("Pin", skill.name) as edit:
            edit.write(
                f"{folder.name}/{PIN_FILE}", b"While this file is here, Wengu only proposes changes.\n"
            )
        return _made(edit)

    def unpin(self, name: str) -> Change:
        skill, folder = self._located(name)
        if not is_pinned(skill):
            raise UsageError(f"The skill {skill.name} is not pinned.")
        with self._deciding("Unpin", skill.name) as edit:
            edit.remove(f"{folder.name}/{PIN_FILE}")
        return _made(edit)

    def history(self, name: str) -> builtins.list[Version]:
        """Oldest first. The last is the one in place."""
        if folder := self._archived(name):
            skill = folder.described(folder.read_aside(""))
        else:
            skill = self.get(name)
            folder = folder_of(skill, self._home.root)
        earlier = [(n, folder.described(files)) for n, files in folder.history().items()] if folder else []
        outcomes, versions = Outcomes(self._home.database), []
        for number, each in [*earlier, (skill.version, skill)]:
            counts, day = outcomes.counts(skill.name, number), each.metadata.get("updated", "")
            versions.append(Version(number, each.status, day, counts["success"], counts["failure"]))
        return versions

    def diffs(self, skill: Skill) -> dict[int, str]:
        """What each version changed in the one before it."""
        folder = folder_of(skill, self._home.root)
        versions = [*(folder.history().items() if folder else ()), (skill.version, files_of(skill))]
        return {number: diff_of(old, new) for (_, old), (number, new) in pairwise(versions)}

    def trust(self, name: str) -> float:
        """The chance that the next use succeeds, by Laplace's rule. It never reaches 1."""
        skill = self.get(name)
        latest = Outcomes(self._home.database).latest(skill.name, skill.version, TRUST_WINDOW)
        return (latest.count("success") + 1) / (len(latest) + 2)

    @contextmanager
    def _deciding(self, verb: str, name: str) -> Iterator[Edit]:
        with self._home.journal.change(
            f"{verb} the skill {name}", kind="skill", reason="The user asked."
        ) as edit:
            yield edit
        Outcomes(self._home.database).start_afresh(name)

    def _located(self, name: str) -> tuple[Skill, Folder]:
        skill = self.get(name)
        if folder := folder_of(skill, self._home.root):
            return skill, folder
        raise UsageError(f"The skill {skill.name} is in {skill.path}, where Wengu changes nothing.")

    def _archived(self, name: str) -> Folder | None:
        """A skill of that name that is still in skills/ comes first."""
        root = self._home.root
        paths = [*root.glob("skills/*/"), *root.glob(f"{ARCHIVE}/*/")]
        path = next((path for path in paths if path.name.casefold() == name.casefold()), None)
        is_archived = path is not None and path.parent == root / ARCHIVE and (path / "SKILL.md").is_file()
        return Folder(root, f"{ARCHIVE}/{path.name}") if path and is_archived else None

    def _in_use(self, folder: Folder, files: Files) -> Files:
        is_learned = is_signed(files) and "origin" not in folder.described(files).metadata
        return restated(files, {"status": "probation" if is_learned else "active", "updated": today()})


def _made(edit: Edit) -> Change:
    assert edit.change is not None, "every decision changes a file"
    return edit.change
