"""`wengu skills accept`, and the user's other decisions about a skill."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from wengu.cli.options import home_option, json_option, open_agent
from wengu.cli.output import show, show_json, show_table
from wengu.cli.speech import language_for
from wengu.core.language import Phrase

if TYPE_CHECKING:
    from wengu.agent import Agent
    from wengu.home.changes import Change

_DONE = Phrase("Done. `wengu undo {id}` takes it back.", "已完成。可用 `wengu undo {id}` 撤销。")
_VETTED = Phrase("The recipe of {name} may now run unasked.", "技能 {name} 的步骤现在可以直接运行。")
_USES = Phrase("{successes} succeeded, {failures} failed", "成功 {successes} 次，失败 {failures} 次")


@click.command()
@click.argument("name")
@home_option
def accept(name: str) -> None:
    """Accept a proposed skill or change, or the recipe of a skill that you added."""
    agent = open_agent()
    if change := agent.skills.accept(name):
        _report(agent, change)
    else:
        show(_VETTED.say(language_for(agent), name=name))


@click.command()
@click.argument("name")
@home_option
def reject(name: str) -> None:
    """Reject a proposed skill, or the change proposed for one."""
    agent = open_agent()
    _report(agent, agent.skills.reject(name))


@click.command()
@click.argument("name")
@click.option("--version", type=click.IntRange(min=0), metavar="N", help="Go back to this version.")
@home_option
def restore(name: str, version: int | None) -> None:
    """Bring back an archived or deprecated skill, or an earlier version."""
    agent = open_agent()
    _report(agent, agent.skills.restore(name, version))


@click.command()
@click.argument("name")
@home_option
def pin(name: str) -> None:
    """Keep a skill as it is: Wengu will only propose changes."""
    agent = open_agent()
    _report(agent, agent.skills.pin(name))


@click.command()
@click.argument("name")
@home_option
def unpin(name: str) -> None:
    """Let Wengu revise and archive a skill again."""
    agent = open_agent()
    _report(agent, agent.skills.unpin(name))


@click.command()
@click.argument("name")
@json_option
@home_option
def history(name: str, as_json: bool) -> None:
    """List a skill's versions, and how each has done."""
    agent = open_agent()
    versions, language = agent.skills.history(name), language_for(agent)
    if as_json:
        show_json([asdict(version) for version in versions])
    else:
        show_table(
            [(f"v{v.number}", v.updated, v.status, _USES.say(language, **asdict(v))) for v in versions]
        )


def _report(agent: "Agent", change: "Change") -> None:
    show(_DONE.say(language_for(agent), id=change.id))


COMMANDS = (accept, reject, restore, pin, unpin, history)
