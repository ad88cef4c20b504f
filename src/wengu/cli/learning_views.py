"""Learning's status and report as text."""

from typing import TYPE_CHECKING

from wengu.cli.output import one_line, show, show_table
from wengu.core.language import Language, Phrase
from wengu.slash.change_labels import summary_in
from wengu.slash.formats import local_time
from wengu.slash.learning_labels import alert_line, status_lines

if TYPE_CHECKING:
    from wengu.learning.metrics.figures import Rate, Share
    from wengu.learning.metrics.report import LearningReport, Status

_SUMMARY = Phrase(
    "In the last {days} days:\n  Changes: {changes}\n  Skills that worked on first use: {first}\n"
    "  Learning's share of tokens: {tokens}\n  Learning's share of seconds: {seconds}",
    "最近 {days} 天：\n  变更：{changes}\n  技能首次使用即成功：{first}\n"
    "  学习所占 token：{tokens}\n  学习所占秒数：{seconds}",
)
_DAILY = Phrase("Changes by day", "每日变更")
_REVISIONS = Phrase("Success before and after each revision", "每次修订前后的成功率")
_REACH = Phrase("Later tasks that each change touched", "每项变更影响的后续任务数")
_DECISIONS = Phrase("Decisions", "决定")
_UNDONE = Phrase("(undone)", "（已撤销）")


def show_status(status: "Status", language: Language) -> None:
    show("\n".join(status_lines(status, language)))
    _show_summary(status.recent, language)


def show_report(report: "LearningReport", language: Language) -> None:
    _show_summary(report, language)
    undone = _UNDONE.say(language)
    tables: dict[Phrase, list[tuple[str, ...]]] = {
        _DAILY: [
            (str(each.day), ", ".join(f"{kind} {count}" for kind, count in each.changes.items()))
            for each in report.daily_changes
        ],
        _REVISIONS: [
            (r.skill, f"v{r.version}", _rate(r.before), "->", _rate(r.after)) for r in report.revisions
        ],
        _REACH: [
            (c.change, str(c.tasks), summary_in(c.summary, language), c.prompt, undone * c.undone)
            for c in report.changes
        ],
        _DECISIONS: [
            (local_time(d.time), d.kind, d.subject, one_line(d.detail, 80)) for d in report.decisions
        ],
    }
    for title, rows in tables.items():
        if rows:
            show(f"\n{title.say(language)}")
            show_table(rows)


def _show_summary(report: "LearningReport", language: Language) -> None:
    changes = sum(sum(day.changes.values()) for day in report.daily_changes)
    shares = {"tokens": _share(report.tokens), "seconds": _share(report.seconds)}
    show(_SUMMARY.say(language, days=report.days, changes=changes, first=_rate(report.first_use), **shares))
    for alert in report.alerts:
        show(f"! {one_line(alert_line(alert, language))}", color="yellow")


def _rate(rate: "Rate") -> str:
    return f"{rate.successes}/{rate.uses}" if rate.uses else "-"


def _share(share: "Share") -> str:
    return "-" if share.share is None else f"{share.share:.0%} ({share.learning:,.0f}/{share.total:,.0f})"
