"""`wengu eval`: measuring Wengu on your own work."""

from dataclasses import asdict, replace

import click

from wengu.cli.commands.eval_compare import compare_runs
from wengu.cli.commands.eval_run import list_runs, run_cases
from wengu.cli.options import home_option, json_option, list_by_default, open_agent
from wengu.cli.output import note, one_line, show, show_json, show_table
from wengu.cli.speech import language_for
from wengu.core.errors import UsageError
from wengu.core.language import Phrase

_TASK_CHARACTERS = 70

_NO_CASES = Phrase(
    "No cases yet. `wengu eval add` makes one from a conversation.",
    "还没有用例。可用 `wengu eval add` 从对话生成。",
)
_ADDED = Phrase("Added {name}. Check its graders in {path}", "已添加 {name}。请在 {path} 中检查评分条件。")
_NO_SUGGESTIONS = Phrase("No conversation would make a new case.", "没有适合生成新用例的对话。")
_HOW_TO_ADD = Phrase(
    "Add one with `wengu eval add SESSION`, or all with `wengu eval add --suggest --yes`.",
    "可用 `wengu eval add 对话名` 添加一个，或用 `wengu eval add --suggest --yes` 全部添加。",
)


@click.group("eval", commands=[run_cases, list_runs, compare_runs], invoke_without_command=True)
@json_option
@home_option
def eval(as_json: bool) -> None:
    """Measure Wengu on your own tasks."""
    list_by_default(list_cases, as_json)


@eval.command("list")
@click.argument("cases", nargs=-1)
@click.option("--category", multiple=True, metavar="NAME", help="Only the cases of this category.")
@json_option
@home_option
def list_cases(cases: tuple[str, ...], category: tuple[str, ...], as_json: bool) -> None:
    """List the home's cases, or check and list those at a path."""
    from wengu.evals.graders_format import graders_document
    from wengu.evals.suite import find_cases

    agent = open_agent()
    found = find_cases(agent.kit, cases, category)
    rows = [
        {
            "name": each.name,
            "category": each.case.category,
            "task": each.case.request,
            "files": sorted(each.case.files),
            "graders": graders_document(each.case.graders),
            "path": each.path,
        }
        for each in found
    ]
    if as_json:
        show_json(rows)
        return
    table = [
        (e.name, e.case.category, ",".join(graders_document(e.case.graders)), _short(e.case.request))
        for e in found
    ]
    show_table(table, if_empty=_NO_CASES.say(language_for(agent)))


@eval.command("add")
@click.argument("session", required=False)
@click.option("--turn", type=int, metavar="N", help="Take the task as of this turn.  [default: the last]")
@click.option("--name", metavar="NAME", help="The case's name.  [default: from the task]")
@click.option("--category", metavar="NAME", help="Its category.  [default: from the tools used]")
@click.option("--expect", multiple=True, metavar="TEXT", help="What the answer must include.")
@click.option(
    "--suggest",
    "count",
    type=click.IntRange(1, 200),
    is_flag=False,
    flag_value=20,
    metavar="[N]",
    help="List the 20, or N, conversations that best stand for your work.",
)
@click.option("-y", "--yes", is_flag=True, help="Add all that are suggested.")
@json_option
@home_option
def add(
    session: str | None,
    turn: int | None,
    name: str | None,
    category: str | None,
    expect: tuple[str, ...],
    count: int | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Turn a conversation, by default the latest, into a case."""
    from wengu.evals.harvest import add_case, case_from, suggest

    if count and (session or turn or name or expect):
        raise UsageError(
            "--suggest chooses the conversations, so it takes no SESSION, --turn, --name or --expect."
        )
    agent = open_agent()
    kit, language = agent.kit, language_for(agent)
    picks = suggest(kit, count) if count else []
    if count and not (yes and picks):
        if as_json:
            show_json([asdict(pick) for pick in picks])
            return
        show_table(
            [(p.session, p.category, f"×{p.stands_for}", _short(p.task)) for p in picks],
            if_empty=_NO_SUGGESTIONS.say(language),
        )
        if picks:
            note(_HOW_TO_ADD.say(language))
        return
    added = []
    for source in [pick.session for pick in picks] or [session or agent.sessions.latest() or ""]:
        if not source:
            raise UsageError("There is no conversation to make a case from yet.")
        case = case_from(kit, source, turn=turn, expected=expect)
        stored = add_case(kit, replace(case, category=category or case.category), name)
        added.append(
            {"name": stored, "session": source, "path": kit.home.root / "evals" / stored / "case.yaml"}
        )
        if not as_json:
            show(_ADDED.say(language, name=stored, path=added[-1]["path"]))
    if as_json:
        show_json(added)


def _short(task: str) -> str:
    return one_line(task, _TASK_CHARACTERS)
