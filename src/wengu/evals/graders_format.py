"""The `graders` part of a case's file."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from wengu.checks.check import KINDS_WITH_NAMES, Check
from wengu.evals.case import Graders
from wengu.evals.expectations import KINDS, Exact, ExactKind, Expectation
from wengu.evals.fields import filled, inner_path, items, one_of, table, text, texts

_KEYS = ("answer", "files", "tools", "command", "judge")
_ONE_EACH = ("includes", "excludes", "number", "matches")
_PRESENCE: dict[str, tuple[()] | None] = {"exists": (), "absent": None}


def read_graders(found: object) -> Graders:
    graders = table(found, "graders", _KEYS)
    tools = graders.get("tools")
    tools = table(tools if isinstance(tools, dict) else {"called": tools}, "tools", ("called", "not_called"))
    files = table(graders.get("files"), "graders.files")
    return Graders(
        answer=tuple(_expectations(graders.get("answer"), "answer")),
        judge=text(graders.get("judge"), "judge").strip(),
        files={inner_path(name): _of_file(wanted, name) for name, wanted in files.items()},
        called=texts(tools.get("called"), "called"),
        not_called=texts(tools.get("not_called"), "not_called"),
        command=text(graders.get("command"), "command").strip(),
    )


def graders_document(graders: Graders) -> dict[str, object]:
    files = {
        name: "absent" if each is None else _listed(each) or "exists" for name, each in graders.files.items()
    }
    return filled(
        answer=_listed(graders.answer),
        files=files,
        tools=filled(called=list(graders.called), not_called=list(graders.not_called)),
        command=graders.command,
        judge=graders.judge,
    )


def _listed(expectations: Sequence[Expectation]) -> list[dict[str, object]]:
    return [{e.kind: e.values[0] if len(e.values) == 1 else list(e.values)} for e in expectations]


def _of_file(found: object, name: str) -> tuple[Expectation, ...] | None:
    if found and isinstance(found, str):
        return _PRESENCE[one_of(found, _PRESENCE, f"the grader of {name}")]
    return tuple(_expectations(found, f"the grader of {name}"))


def _expectations(found: object, where: str) -> Iterator[Expectation]:
    for item in items(found):
        if not isinstance(item, dict):
            raise ValueError(f"{where} takes checks, such as `includes: {str(item)[:40]}`")
        for kind, given in table(item, where, KINDS).items():
            values = texts(given, kind)
            if kind in KINDS_WITH_NAMES:
                values = tuple(" ".join(values).lower().split())
            elif kind == "no_emoji" and "".join(values).lower() in ("true", "yes"):
                values = ()
            for each in [(value,) for value in values] if kind in _ONE_EACH and values else [values]:
                yield _expectation(kind, each)


def _expectation(kind: Any, values: tuple[str, ...]) -> Expectation:
    return Exact(kind, values) if kind in get_args(ExactKind) else Check(kind, values)
