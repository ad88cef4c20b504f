"""`wengu memory`: what Wengu knows about its user."""

from datetime import date, datetime
from typing import TYPE_CHECKING

import click

from wengu.cli.consolidating import consolidate
from wengu.cli.options import home_option, json_option, open_agent
from wengu.cli.output import one_line, show, show_json
from wengu.cli.purging import purge_entry
from wengu.cli.reading import require_editor, text_of
from wengu.cli.showing import show_all
from wengu.cli.speech import language_for
from wengu.core.language import Language, Phrase
from wengu.slash.listings import entry_table
from wengu.slash.memory_labels import detail_line
from wengu.slash.records import entry_details, entry_fields

if TYPE_CHECKING:
    from wengu.memory.entry import Entry, Kind

_REMEMBERED = Phrase("Remembered {id}: {text}", "已记住 {id}：{text}")
_KNOWN = Phrase("Already remembered as {id}: {text}", "之前已记住 {id}：{text}")
_FORGOT = Phrase("Forgot {id}: {text}", "已忘记 {id}：{text}")
_EDITED = Phrase("Changed {id}: {text}", "已修改 {id}：{text}")
_UNCHANGED = Phrase("Left as it was {id}: {text}", "未作修改 {id}：{text}")
_WEIGHTED = Phrase("Importance {importance} for {id}: {text}", "{id} 的重要度为 {importance}：{text}")
_KINDS = click.Choice(["fact", "preference", "episode"], case_sensitive=False)


@click.group()
@home_option
def memory() -> None:
    """See and change what Wengu remembers."""


memory.add_command(consolidate)


@memory.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--kind", type=_KINDS, default="fact", show_default=True, help="The kind of entry.")
@click.option("--scope", metavar="TASK", help='The kind of task that it holds for, such as "weekly report".')
@click.option("--expires", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="Its last day.")
@click.option("--private", is_flag=True, help="Tell it to local models only.")
@json_option
@home_option
def add(
    text: tuple[str, ...],
    kind: "Kind",
    scope: str | None,
    expires: datetime | None,
    private: bool,
    as_json: bool,
) -> None:
    """Remember TEXT; `-` reads standard input."""
    agent = open_agent()
    last_day = expires.date() if expires else None
    entry = agent.memory.add(text_of(text), kind, scope=scope, expires=last_day, private=private)
    _confirm(_REMEMBERED if entry.change else _KNOWN, entry, language_for(agent, entry.text), as_json)


@memory.command("list")
@click.option("--kind", type=_KINDS, help="Only entries of this kind.")
@click.option("--all", "everything", is_flag=True, help="Also those that were superseded or have expired.")
@json_option
@home_option
def list_entries(kind: "Kind | None", everything: bool, as_json: bool) -> None:
    """List the current entries."""
    agent = open_agent()
    _show_entries(agent.memory.list(kind, all=everything), language_for(agent), as_json, agent.memory.today())


@memory.command()
@click.argument("query", nargs=-1, required=True)
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    metavar="N",
    help="How many to show.",
)
@json_option
@home_option
def search(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the entries that match QUERY, best first."""
    agent, words = open_agent(), text_of(query)
    _show_entries(agent.memory.search(words, limit), language_for(agent, words), as_json)


@memory.command("show")
@click.argument("id")
@json_option
@home_option
def show_entry(id: str, as_json: bool) -> None:
    """Show why an entry exists, what it replaced, and when it was used. The start of an ID is enough."""
    agent = open_agent()
    store = agent.memory
    entry = store.get(id)
    details = entry_details(entry, agent)
    if as_json:
        show_json(details)
        return
    history = store.history(entry.id)
    details["history"] = tuple(f"{old.id}  {old.date or '-'}  {one_line(old.text)}" for old in history)
    for name, value in details.items():
        if value is not False and value not in (None, "", ()):
            show(detail_line(name, value, language_for(agent, entry.text)))


@memory.command()
@click.argument("id")
@click.argument("text", nargs=-1)
@json_option
@home_option
def edit(id: str, text: tuple[str, ...], as_json: bool) -> None:
    """Change an entry's text to TEXT, or without it in your editor. The entry keeps its id."""
    agent = open_agent()
    old = agent.memory.get(id)
    entry = agent.memory.edit(old.id, text_of(text) if text else _from_editor(old.text))
    _confirm(_EDITED if entry.change else _UNCHANGED, entry, language_for(agent, entry.text), as_json)


@memory.command()
@click.argument("id")
@click.argument("importance", type=float)
@json_option
@home_option
def weight(id: str, importance: float, as_json: bool) -> None:
    """Set an entry's IMPORTANCE, from 0 to 1."""
    agent = open_agent()
    entry = agent.memory.weight(id, importance)
    _confirm(_WEIGHTED, entry, language_for(agent, entry.text), as_json)


@memory.command()
@click.argument("id")
@click.option("--purge", is_flag=True, help="Erase its text from conversations and history too, for good.")
@click.option("-y", "--yes", is_flag=True, help="Purge without asking.")
@json_option
@home_option
def forget(id: str, purge: bool, yes: bool, as_json: bool) -> None:
    """Remove one entry. `wengu undo` brings it back, unless it is purged."""
    agent = open_agent()
    if purge:
        purge_entry(agent, id, is_sure=yes, as_json=as_json)
        return
    entry = agent.memory.forget(id)
    _confirm(_FORGOT, entry, language_for(agent, entry.text), as_json)


def _show_entries(
    entries: "list[Entry]", language: Language, as_json: bool = False, today: date = date.min
) -> None:
    if as_json:
        show_json([entry_fields(entry) for entry in entries])
    else:
        show_all(entry_table(entries, language, today))


def _confirm(phrase: Phrase, entry: "Entry", language: Language, as_json: bool) -> None:
    if as_json:
        show_json(entry_fields(entry))
    else:
        show(phrase.say(language, id=entry.id, text=entry.text, importance=entry.importance))


def _from_editor(text: str) -> str | None:
    """None if the editor was closed without saving."""
    from wengu.home.textfiles import as_utf8, decode

    require_editor()
    saved = click.edit(as_utf8(f"{text}\n"), extension=".md")
    return None if saved is None else decode(saved).text
