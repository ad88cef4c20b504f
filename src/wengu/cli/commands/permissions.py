"""`wengu permissions`: what the user has allowed for good."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from wengu.cli.options import home_option, json_option, list_by_default, open_agent
from wengu.cli.output import show, show_json, show_table
from wengu.cli.speech import language_for
from wengu.core.language import Phrase

if TYPE_CHECKING:
    from wengu.agent import Agent
    from wengu.tools.permissions.grants import Grant, Kind

_NO_GRANTS = Phrase(
    'No grants. Answer "always" to a question, or run `wengu permissions allow`.',
    "还没有长期授权。被询问时回答“总是”，或运行 `wengu permissions allow`。",
)
_ALLOWED = Phrase("Allowed {id}: {kind} {subject}", "已授权 {id}：{kind} {subject}")
_REVOKED = Phrase("Revoked {id}: {kind} {subject}", "已撤销 {id}：{kind} {subject}")


@click.group(invoke_without_command=True)
@json_option
@home_option
def permissions(as_json: bool) -> None:
    """See, add and revoke what runs without a question."""
    list_by_default(list_grants, as_json)


@permissions.command("list")
@json_option
@home_option
def list_grants(as_json: bool) -> None:
    """List every grant."""
    agent = open_agent()
    grants = agent.permissions.list()
    if as_json:
        show_json([asdict(grant) for grant in grants])
    else:
        rows = [(grant.id, grant.kind, grant.subject, grant.workspace) for grant in grants]
        show_table(rows, if_empty=_NO_GRANTS.say(language_for(agent)))


@permissions.command()
@click.argument("kind")
@click.argument("subject")
@json_option
@home_option
def allow(kind: "Kind", subject: str, as_json: bool) -> None:
    """Allow one thing. KIND is command, network, write, read or destination.

    A command, with or without the network, is allowed exactly as written and in this folder only.
    """
    agent = open_agent()
    _report(agent, agent.permissions.allow(kind, subject), _ALLOWED, as_json)


@permissions.command()
@click.argument("grant_id", metavar="ID")
@json_option
@home_option
def revoke(grant_id: str, as_json: bool) -> None:
    """Take a grant back, by the id that `list` shows."""
    agent = open_agent()
    _report(agent, agent.permissions.revoke(grant_id), _REVOKED, as_json)


def _report(agent: "Agent", grant: "Grant", line: Phrase, as_json: bool) -> None:
    if as_json:
        show_json(asdict(grant))
    else:
        show(line.say(language_for(agent), **asdict(grant)))
