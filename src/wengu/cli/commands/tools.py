"""`wengu tools`: what the agent can do."""

import click

from wengu.cli.options import json_option, open_agent, turn_options
from wengu.cli.output import note, one_line, show_json, show_table

_DESCRIPTION_CHARACTERS = 100


@click.command()
@click.argument("query", nargs=-1)
@json_option
@turn_options
def tools(query: tuple[str, ...], as_json: bool) -> None:
    """List the tools, or those that a request would be given."""
    import asyncio

    from wengu.runtime.prompting import TOOLS_RETRIEVED

    agent = open_agent()
    known = asyncio.run(agent.tools.load(note))
    found = list(known.values())
    if query and query != ("list",):
        limit = TOOLS_RETRIEVED[agent.model.profile.tier]
        found = [known[spec.name] for spec in asyncio.run(agent.tools.retrieve(" ".join(query), limit, note))]
    if as_json:
        from dataclasses import asdict

        show_json([asdict(each.spec) | {"effect": each.traits.effect} for each in found])
    else:
        show_table(
            [
                (t.spec.name, t.traits.effect, one_line(t.spec.description, _DESCRIPTION_CHARACTERS))
                for t in found
            ]
        )
