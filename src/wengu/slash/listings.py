"""The rows that a slash command and its `wengu` command both show."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING

from wengu.core.language import Language, Phrase
from wengu.slash.change_labels import summary_in
from wengu.slash.formats import local_time
from wengu.slash.memory_labels import annotated, label
from wengu.slash.values import Line, Table

if TYPE_CHECKING:
    from wengu.agent import Agent
    from wengu.home.changes import Change, Undone
    from wengu.memory.entry import Entry
    from wengu.sessions.store import SessionInfo
    from wengu.skills.skill import Skill

_NO_ENTRIES = Phrase("No memories.", "没有记忆。")
_NO_SKILLS = Phrase(
    "No skills yet. Correct a task that went wrong, then confirm the result.",
    "还没有技能。纠正一个做错的任务，再确认结果，就能学会。",
)
_NO_CHANGES = Phrase("Nothing has been learned yet.", "还没有学到任何东西。")
_UNDONE = Phrase("(undone)", "（已撤销）")
_TOOK_BACK = Phrase("Undid {id}: {summary}", "已撤销 {id}：{summary}")
_ALONG = Phrase("  and with it {id}: {summary}", "  一并撤销 {id}：{summary}")
_NO_SESSIONS = Phrase("No conversations yet.", "还没有对话。")
_TURNS = Phrase("turns: {count}", "{count} 轮")


def entry_table(entries: "Iterable[Entry]", language: Language, today: date = date.min) -> Table:
    rows = [
        (
            entry.id,
            label(entry.kind, language),
            str(entry.date or "-"),
            label(entry.origin, language),
            annotated(entry, today, language),
        )
        for entry in entries
    ]
    return Table(rows, _NO_ENTRIES.say(language))


def skill_table(skills: "Iterable[Skill]", agent: "Agent", language: Language) -> Table:
    return Table([_skill_row(skill, agent, language) for skill in skills], _NO_SKILLS.say(language))


def why_suspended(skill: "Skill", agent: "Agent", language: Language = "en") -> str | None:
    from wengu.runtime.recipes.remembered import suspension

    return suspension(skill.recipe, agent.memory, language) if skill.recipe and skill.is_usable else None


def change_table(changes: "Iterable[Change]", language: Language) -> Table:
    return Table([_change_row(change, language) for change in changes], _NO_CHANGES.say(language))


def undone_lines(change: "Undone", language: Language) -> list[Line]:
    along = (
        Line(_ALONG.say(language, id=each.id, summary=summary_in(each.summary, language)))
        for each in change.along
    )
    return [
        Line(_TOOK_BACK.say(language, id=change.id, summary=summary_in(change.summary, language))),
        *along,
    ]


def session_table(found: "Sequence[SessionInfo]", language: Language) -> Table:
    rows = [(s.session, local_time(s.time), _TURNS.say(language, count=s.turns), s.title) for s in found]
    return Table(rows, _NO_SESSIONS.say(language))


def _skill_row(skill: "Skill", agent: "Agent", language: Language) -> tuple[str, ...]:
    reason = why_suspended(skill, agent, language)
    status, about = ("suspended", reason) if reason else (skill.status, skill.description)
    return skill.name, f"v{skill.version}", label(status, language), about


def _change_row(change: "Change", language: Language) -> tuple[str, ...]:
    summary = summary_in(change.summary, language) + f" {_UNDONE.say(language)}" * change.undone
    return change.id, local_time(change.time), label(change.kind, language), summary
