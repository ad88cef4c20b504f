"""`wengu teams`: a manager and specialists on one goal."""

import sys
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any

import click

from wengu.cli.options import home_option, json_option, open_agent, turn_options
from wengu.cli.output import is_terminal, note, one_line, show, show_json, show_table
from wengu.cli.speech import language_for
from wengu.core.errors import WenguError
from wengu.core.language import Phrase

if TYPE_CHECKING:
    from wengu.core.events import LiveEvent
    from wengu.teams.board import Team
    from wengu.teams.teams import Teams

_BRIEF = 80
_NONE = Phrase("No team has run yet.", "还没有运行过团队。")
_NO_TASKS = Phrase("The goal has not been split yet.", "目标尚未拆分。")
_RESUME = Phrase("To go on: wengu teams resume {id}", "继续运行：wengu teams resume {id}")


@click.group()
@home_option
def teams() -> None:
    """Have a manager and specialists work on one goal."""


@teams.command()
@click.argument("goal", nargs=-1)
@click.option("--plan", metavar="FILE", help="The tasks, in YAML or JSON.  [default: the manager's]")
@click.option("--name", metavar="NAME", help="A name for the team and its conversation.")
@json_option
@turn_options
def run(goal: tuple[str, ...], plan: str | None, name: str | None, as_json: bool) -> None:
    """Start a team and print its answer."""
    from wengu.cli.reading import text_of

    text = text_of(goal) if goal else ""
    _carry_out(lambda store: store.arun(text, plan=plan, name=name, on_event=_on_event), as_json)


@teams.command()
@click.argument("name", required=False)
@json_option
@turn_options
def resume(name: str | None, as_json: bool) -> None:
    """Do what a team has left. By default, the latest unfinished one."""
    _carry_out(lambda store: store.aresume(name, on_event=_on_event), as_json)


@teams.command("list")
@json_option
@home_option
def list_(as_json: bool) -> None:
    """List the teams, newest first."""
    agent = open_agent()
    found = agent.teams.list()
    if as_json:
        show_json([_json_form(each) for each in found])
    else:
        show_table([_row(each) for each in found], if_empty=_NONE.say(language_for(agent)))


@teams.command("show")
@click.argument("name")
@json_option
@home_option
def show_(name: str, as_json: bool) -> None:
    """Show a team's task board."""
    agent = open_agent()
    found = agent.teams.show(name)
    if as_json:
        show_json(_json_form(found))
        return
    show_table([_row(found)])
    rows = [
        [
            f"- {task.id}",
            task.status,
            task.role or "",
            f"<- {', '.join(task.needs)}" if task.needs else "",
            one_line(task.note or ", ".join(f"{k}={v}" for k, v in task.values.items()) or task.task, _BRIEF),
        ]
        for task in found.tasks
    ]
    show_table(rows, if_empty=_NO_TASKS.say(language_for(agent)))
    if ending := found.output or found.error:
        show(f"\n{ending}")


def _carry_out(work: "Callable[[Teams], Coroutine[Any, Any, Team]]", as_json: bool) -> None:
    import asyncio
    import shlex

    from wengu.cli.asking import ask_at_terminal

    agent = open_agent(ask_at_terminal if is_terminal(sys.stdin) and is_terminal(sys.stderr) else None)
    ended = asyncio.run(work(agent.teams))
    if as_json:
        show_json(_json_form(ended))
    elif ended.output:
        show(ended.output)
    if ended.status != "done":
        advice = _RESUME.say(language_for(agent, ended.goal), id=shlex.quote(ended.id))
        raise WenguError(f"{ended.error} {advice}")


def _on_event(event: "LiveEvent") -> None:
    from wengu.cli.activity import describe

    if line := describe(event):
        note(line.text, color=line.color)


def _row(found: "Team") -> list[str]:
    done = sum(task.status == "done" for task in found.tasks)
    return [found.id, found.status, f"{done}/{len(found.tasks)}", one_line(found.goal, _BRIEF)]


def _json_form(found: "Team") -> dict[str, object]:
    return vars(found) | {"tasks": [dict(task) for task in found.tasks]}
