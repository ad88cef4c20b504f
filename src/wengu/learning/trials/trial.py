"""One skill's versions, compared on its real tasks."""

from functools import cached_property

from wengu.core.frozen import frozen
from wengu.core.language import Language
from wengu.learning.cases import load_cases
from wengu.learning.replay import Replayer
from wengu.learning.trials.betting import Pair, anchors, decide, has_decayed
from wengu.learning.trials.bisecting import blame
from wengu.learning.trials.evidence import Evidence, Use, record_of
from wengu.learning.trials.grading import Grader, Task
from wengu.learning.trials.lineage import lineage
from wengu.learning.trials.standing import Standing
from wengu.learning.trials.tasks import distinct, keep_tasks, kept_tasks, task_of
from wengu.skills.skill import Skill
from wengu.tools.kit import Kit


@frozen
class Harm:
    version: int
    previous: int
    requests: list[str]
    """The tasks that worked before this version, and fail now."""


class Trial:
    def __init__(self, kit: Kit, skill: Skill, replayer: Replayer) -> None:
        self._kit, self._skill = kit, skill
        self._evidence = Evidence(kit.home.database, skill.name)
        self._line = lineage(skill, kit.home.root)
        self._last = len(self._line) - 1
        self._grader = Grader(replayer, self._line)

    async def run(self) -> tuple[str, str] | None:
        """Read the uses since the last run. Returns what was decided, and the line for the user."""
        decided = await self._decide() if self._last and self._uses else None
        for use in self._uses:
            if use.read_as != use.verdict:
                self._evidence.mark_read(use)
        return decided

    async def bisect(self) -> list[Harm]:
        """The most harmful revision first."""
        if not self._last:
            return []
        broken = await blame(self._tasks, {*self._anchors, self._last - 1}, self._last, self._grader.grade)
        return [
            Harm(self._line[n].skill.version, self._line[n - 1].skill.version, [c.request for _, c in tasks])
            for n, tasks in broken.items()
        ]

    @cached_property
    def _uses(self) -> list[Use]:
        uses = self._evidence.uses()
        if all(use.task for use in uses) or self._kit.home.incognito:
            return uses
        uses = keep_tasks(self._kit, self._line, uses)
        self._evidence.set_tasks(uses)
        return uses

    @cached_property
    def _tasks(self) -> list[Task]:
        return kept_tasks(self._kit.home.root, self._skill.name, self._uses)

    @property
    def _anchors(self) -> list[int]:
        return anchors([record_of(self._uses, each.content) for each in self._line[:-1]])

    async def _decide(self) -> tuple[str, str] | None:
        standing, old = Standing(self._kit.home, self._line[-1], self._language), self._line[-2]
        # Decay comes first: to beat a predecessor that has itself decayed proves little.
        for position in self._anchors:
            if has_decayed(pairs := await self._replayed(position, self._tasks)):
                versions = ", ".join(str(harm.version) for harm in await self.bisect())
                reason = f"{_score(pairs)} The harm came with these versions: {versions}."
                return _named("rolled back", standing.roll_back(self._line[position], reason))
        if self._skill.status == "proven":
            return None
        pairs = await self._later_pairs()
        match decide(pairs):
            case "proven":
                return _named("proven", standing.prove(old, _score(pairs)))
            case "worse":
                return _named("rolled back", standing.roll_back(old, _score(pairs)))
        return None

    async def _later_pairs(self) -> list[Pair]:
        """Over the tasks that first came after the edit, which its author cannot have seen."""
        old, new = (each.content for each in self._line[-2:])
        start = next((use.number for use in self._uses if use.content == new), None)
        taught = {task_of(case) for case in load_cases(self._kit.home.root, self._skill.name)}
        later = [u for u in distinct(self._uses) if start and u.number >= start and u.task not in taught]
        is_taking_turns = any(use.content == old for use in later[-2:])
        if self._kit.settings.learning.conservative and is_taking_turns:
            return list(zip(record_of(later, old), record_of(later, new), strict=False))
        await self._replayed(self._last - 1, [task for task in self._tasks if task[0] in later])
        pairs = self._evidence.pairs(old, new)
        return [pairs[use.number] for use in later if use.number in pairs]

    async def _replayed(self, position: int, tasks: list[Task]) -> list[Pair]:
        """Every pair so far of that version and the one in place. Only what is new is replayed."""
        old, new = self._line[position].content, self._line[-1].content
        known = self._evidence.pairs(old, new)
        for task in tasks:
            use = task[0]
            if use.number not in known or use.read_as != use.verdict:
                pair = await self._grader.grade(position, task), await self._grader.grade(self._last, task)
                self._evidence.set_pair(old, new, use, pair)
        return list(self._evidence.pairs(old, new).values())

    @property
    def _language(self) -> Language:
        return self._kit.settings.language_for(self._skill.description)


def _named(decision: str, line: str | None) -> tuple[str, str] | None:
    return (decision, line) if line else None


def _score(pairs: list[Pair]) -> str:
    return f"It won {pairs.count((False, True))} and lost {pairs.count((True, False))} of {len(pairs)} pairs."
