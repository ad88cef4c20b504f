"""`wengu sessions`: past conversations."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wengu.cli.options import home_option, json_option, open_agent
from wengu.cli.output import note, show, show_json, show_table
from wengu.cli.showing import show_all
from wengu.cli.speech import language_for
from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.slash.formats import local_time
from wengu.slash.listings import session_table
from wengu.slash.records import event_records

if TYPE_CHECKING:
    from wengu.agent import Agent
    from wengu.core.messages import JsonObject
    from wengu.sessions.export import ExportFormat
    from wengu.sessions.records import Record

_NO_HITS = Phrase("No message matches.", "没有匹配的消息。")
_EXPORTED = Phrase("Wrote {path} (lines: {count}).", "已写入 {path}（{count} 行）。")
_EXCERPT_CHARACTERS = 120
_NAME_OR_ALL = Phrase(
    "Give either a conversation's name or --all.", "请给出对话名称，或使用 --all，二者选一。"
)


@click.group()
@home_option
def sessions() -> None:
    """See, search, replay, rewind and export past conversations."""


@sessions.command("list")
@json_option
@home_option
def list_sessions(as_json: bool) -> None:
    """List the conversations, latest first."""
    agent = open_agent()
    found, language = agent.sessions.list(), language_for(agent)
    if as_json:
        show_json([asdict(info) for info in found])
        return
    show_all(session_table(found, language))


@sessions.command("show")
@click.argument("name")
@json_option
@home_option
def show_session(name: str, as_json: bool) -> None:
    """Print one conversation; with --json, all its events."""
    agent = open_agent()
    if as_json:
        show_json(event_records(name, agent))
    else:
        show_transcript(records_of(agent, name))


@sessions.command("search")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    default=10,
    help="How many messages.  [default: 10]",
)
@json_option
@home_option
def search_sessions(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find what you or Wengu said, best match first. The query may name a speaker or a date."""
    from wengu.sessions.search_excerpt import excerpt

    agent, words = open_agent(), " ".join(query)
    hits = agent.sessions.search(words, limit)
    if as_json:
        show_json([asdict(hit) for hit in hits])
        return
    rows = [
        (
            hit.session,
            local_time(hit.time),
            hit.name or hit.role,
            excerpt(hit.text, words, _EXCERPT_CHARACTERS),
        )
        for hit in hits
    ]
    show_table(rows, if_empty=_NO_HITS.say(language_for(agent)))


@sessions.command("replay")
@click.argument("name")
@click.option("--no-pause", is_flag=True, help="At a terminal, don't wait between steps.")
@json_option
@home_option
def replay_session(name: str, no_pause: bool, as_json: bool) -> None:
    """Go through one conversation step by step. Nothing runs."""
    from wengu.cli.replay import show_replay

    agent = open_agent()
    if as_json:
        show_json(list(agent.sessions.export(name)))
    else:
        show_replay(agent.sessions.replay(name), language_for(agent), pause=not no_pause)


@sessions.command("rewind")
@click.argument("name", required=False)
@home_option
def rewind_session(name: str | None) -> None:
    """Take back a conversation's latest turn and its files. By default, the latest conversation's."""
    for line in open_agent().rewind(name):
        show(line)


@sessions.command("export")
@click.argument("name", required=False)
@click.option("--all", "everything", is_flag=True, help="Every conversation, oldest first.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "sharegpt"], case_sensitive=False),
    default="jsonl",
    help="A line for each step, or a ShareGPT trajectory for each conversation.  [default: jsonl]",
)
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here instead of standard output.")
@home_option
def export_sessions(name: str | None, everything: bool, form: "ExportFormat", output: str) -> None:
    """Write conversations as JSON Lines."""
    if everything == (name is not None):
        raise UsageError(_NAME_OR_ALL.both())
    agent = open_agent()
    rows = agent.sessions.export(name, format=form)
    if output == "-":
        for row in rows:
            show_json(row)
    else:
        count = _write_lines(Path(output), rows)
        note(_EXPORTED.say(language_for(agent), path=output, count=count))


def _write_lines(path: Path, rows: "Iterable[JsonObject]") -> int:
    from wengu.home.textfiles import write_atomic

    lines = [json.dumps(row, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n" for row in rows]
    try:
        if path.exists() and not path.is_file():
            raise UsageError(f"Cannot write {path}: it is not an ordinary file.")
        write_atomic(path, b"".join(lines))
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
    return len(lines)


def records_of(agent: "Agent", name: str) -> "list[Record]":
    return agent.sessions.show(name)


def show_transcript(records: "Iterable[Record]") -> None:
    from wengu.cli.activity import describe
    from wengu.core.events import FeedbackGiven, Imported, Reported, Steered, TurnEnded, TurnStarted
    from wengu.core.model import Reply

    for record in records:
        match record.event:
            case TurnStarted(text) | Steered(text):
                show(f"you> {text}", color="cyan")
            case Imported(role, text, name):
                show(f"{name or role}> {text}", color="cyan" if role == "user" else None)
            case Reported(_, text):
                show(text)
            case FeedbackGiven(rating, text):
                show(f"you> /{rating} {text}".rstrip(), color="cyan")
            case Reply(message) if message.text.strip():
                show(message.text.strip())
            case TurnEnded(status, _, error) if status != "done":
                show(f"  ! {error or status}", color="red")
            case event if line := describe(event):
                show(line.text, color=line.color)
