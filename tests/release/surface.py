"""What other people's programs may rely on, as text. Run as a module, it updates the snapshot."""

import dataclasses
import inspect
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, get_args, get_origin

import click
from pydantic import BaseModel

from wengu import Agent
from wengu.cli.main import wengu
from wengu.cli.options import turn_options
from wengu.home.setting_fields import public_fields
from wengu.home.settings import Settings
from wengu.service.service import Service
from wengu.slash.commands import COMMANDS
from wengu.web import webhook
from wengu.web.app import create_app

SNAPSHOT = Path(__file__).with_name("surface.txt")
UPDATE = ".venv/bin/python -m tests.release.surface"
HEADER = f"""\
# Wengu's public surface. It may grow, and nothing in it may go: see CONTRIBUTING.md.
# Written by: {UPDATE}"""

MODULES = ("wengu", "wengu.events", "wengu.protocol", "wengu.evals.practice")
UNPROMISED = {
    "wengu.Agent": "admit aresume kit mcp over",
    "wengu.Result": "of without_turn",
    "wengu.protocol.Message": "for_issuer",
    "wengu.protocol.Usage": "reported",
    "wengu.evals.practice.Environment": "described kind_of kinds own_code task",
}
"""Members that only Wengu's own packages use."""
UNPROMISED_PARAMETERS = {"beside", "briefly", "lesson", "on_error", "prompt", "skip_from"}
REACHED = {
    "agent.journal": ("home.journal:Journal", "diff get log undo"),
    "agent.learning": ("learning.background:Learning", "bisect is_due next_due report run_now status"),
    "agent.memory": (
        "memory.store:MemoryStore",
        "add batch edit forget get history list profile rules search strength usage weight",
    ),
    "agent.permissions": ("tools.permissions.grants:Grants", "allow list revoke"),
    "agent.schedules": ("schedules.store:ScheduleStore", "get list pause remove resume"),
    "agent.sessions": ("sessions.store:SessionStore", "export import_messages list replay search show usage"),
    "agent.skills": (
        "skills.library:SkillLibrary",
        "accept add get history list pin reject restore search trust unpin",
    ),
    "agent.teams": ("teams.teams:Teams", "aresume arun list resume run show"),
    "agent.tools": ("tools.catalog:Catalog", "known"),
}
"""What an `Agent` holds: its class, and the members that the docs offer."""
RETURNED = ("home.changes:Change", "memory.entry:Entry", "sessions.store:SessionInfo", "skills.skill:Skill")

_TURN = "<turn flags>"
_LINE = re.compile(r"(?P<name>.+?)(?:\((?P<signature>.*)\)|: (?P<parts>.*))?")


def surface():
    sections = {
        "Commands": [_listed(_TURN, _turn_flags()), *_commands(click.Context(wengu), "wengu")],
        "Commands in a chat": (f"/{name}" for name in sorted(COMMANDS)),
        "Routes": _routes(),
        "Settings": _settings(Settings, {}),
        "Python": _python(),
    }
    return "\n\n".join([HEADER, *("\n".join([f"# {n}", *lines]) for n, lines in sections.items())]) + "\n"


def broken_promises(old, new):
    """Each entry of `old` that a program could not use in `new`."""
    present = _entries(new)
    for name, was in _entries(old).items():
        if (now := present.get(name)) is None:
            yield f"{name} is gone"
        elif was["signature"] is not None:
            if not _takes_old_calls(_split(was["signature"]), _split(now["signature"])):
                yield f"{was[0]} became {now[0]}"
        elif lost := [part for part in _split(was["parts"]) if part not in _split(now["parts"])]:
            yield f"{name} lost {', '.join(lost)}"


def refusal(broken):
    return "\n".join(
        [
            "Wengu promises that a program written for a release keeps working, and this would break some:",
            *(f"  {each}" for each in broken),
            "Keep the old form beside the new. If no release had it, delete it from surface.txt by hand.",
        ]
    )


def _entries(text):
    lines = (line for line in text.splitlines() if line and not line.startswith("#"))
    return {match["name"]: match for match in map(_LINE.fullmatch, lines)}


def _split(parts):
    return parts.split(", ") if parts else []


def _takes_old_calls(old, new):
    """Positions stay, no parameter goes or changes its default, and a new one is optional."""
    positional = old[: old.index("*")] if "*" in old else [each for each in old if not each.startswith("**")]
    are_optional = all("=" in each or each.startswith("*") for each in set(new) - set(old))
    return new[: len(positional)] == positional and set(old) - {"*"} <= set(new) and are_optional


def _listed(name, parts):
    return f"{name}: {joined}" if (joined := ", ".join(parts)) else name


def _commands(ctx, path):
    command = ctx.command
    words = list(_words(ctx))
    if set(_turn_flags()) <= set(words):
        words = [*(word for word in words if word not in _turn_flags()), _TURN]
    yield _listed(path, words)
    for name in sorted(command.list_commands(ctx)) if isinstance(command, click.Group) else ():
        if not (inner := command.get_command(ctx, name)).hidden:
            yield from _commands(click.Context(inner, ctx), f"{path} {name}")


def _words(ctx):
    for each in ctx.command.params:
        choices = list(getattr(each.type, "choices", ()))
        if isinstance(each, click.Argument):
            yield from choices or each.get_usage_pieces(ctx)
        elif not each.hidden:
            values = [f"={choice}" for choice in choices] or [""]
            yield from (flag + value for flag in (*each.opts, *each.secondary_opts) for value in values)


@cache
def _turn_flags():
    return list(_words(click.Context(click.command()(turn_options(lambda: None)))))


def _routes():
    """The API. The web page's own routes are no promise."""
    with tempfile.TemporaryDirectory() as home, Service(home=home) as service:
        spec = create_app(service).openapi()
    for path, operations in sorted(spec["paths"].items()):
        for method, operation in sorted(operations.items()):
            route = f"{method.upper()} {path}"
            yield _listed(route, (p["name"] for p in operation.get("parameters", ()) if p["in"] != "path"))
            success = next(body for status, body in operation["responses"].items() if status.startswith("2"))
            for verb, body in (("takes", operation.get("requestBody", {})), ("gives", success)):
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                if fields := dict.fromkeys(_fields(schema, spec["components"]["schemas"])):
                    yield _listed(f"{route} {verb}", fields)
    yield f"POST {webhook.PATH}"


def _fields(schema, named):
    if "$ref" in schema:
        schema = named[schema["$ref"].rpartition("/")[2]]
    yield from schema.get("properties", ())
    for inner in schema.get("anyOf", [schema["items"]] if "items" in schema else []):
        yield from _fields(inner, named)


def _settings(schema, seen, section=""):
    """A line for each section, and one for each key that takes one of a few words."""
    if seen.setdefault(schema, section) != section:
        yield f"[{section}]: as [{seen[schema]}]"
        return
    yield _listed(f"[{section or 'top level'}]", public_fields(schema))
    for name, field in schema.model_fields.items():
        key = f"{section}.{name}".removeprefix(".")
        types = list(_types_in(field.annotation))
        if words := [str(word) for each in types if get_origin(each) is Literal for word in get_args(each)]:
            yield _listed(key, words)
        for each in types:
            if inspect.isclass(each) and not get_origin(each) and issubclass(each, BaseModel):
                yield from _settings(each, seen, key)


def _types_in(annotation):
    yield annotation
    for inner in get_args(annotation):
        yield from _types_in(inner)


def _python():
    for module in MODULES:
        for name in resolve_name(module).__all__:
            path, value = f"{module}.{name}", resolve_name(f"{module}:{name}")
            yield path + _signature(value)
            if inspect.isclass(value):
                yield from _members(path, value, _own_names(value) - set(UNPROMISED.get(path, "").split()))
    with tempfile.TemporaryDirectory() as home, Agent(home=home) as agent:
        yield _listed("agent", sorted(name for name in vars(agent) if not name.startswith("_")))
    for path, (place, names) in REACHED.items():
        yield from _members(path, resolve_name(f"wengu.{place}"), names.split())
    for record in (resolve_name(f"wengu.{place}") for place in RETURNED):
        fields = {field.name for field in dataclasses.fields(record)}
        yield _listed(record.__name__, sorted(fields | _own_names(record)))


def _own_names(cls):
    """Fields are left to the class's signature."""
    fields = {field.name for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    own = [base for base in cls.__mro__ if base.__module__.startswith("wengu.")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    return {name for name in names - fields if not name.startswith("_")}


def _members(path, cls, names):
    return (f"{path}.{name}{_signature(getattr(cls, name, None))}" for name in sorted(names))


def _signature(value):
    """Without annotations, which no running program depends on."""
    is_class = inspect.isclass(value) and not getattr(value, "_is_protocol", False)
    function = value.__init__ if is_class else value
    if not (inspect.isfunction(function) or inspect.ismethod(function)):
        return ""
    hidden = {"self", *UNPROMISED_PARAMETERS}
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name not in hidden]
    bare = [p.replace(annotation=p.empty, default=_default(p.default)) for p in parameters]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def _default(value):
    is_plain = value in (None, (), inspect.Parameter.empty) or isinstance(value, str | int | float)
    return value if is_plain else ...


if __name__ == "__main__":
    text = surface()
    if broken := list(broken_promises(SNAPSHOT.read_text("utf-8") if SNAPSHOT.exists() else "", text)):
        sys.exit(refusal(broken))
    SNAPSHOT.write_text(text, "utf-8")
