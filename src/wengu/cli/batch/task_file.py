"""Reading a file of tasks: one to a line, as plain text or as JSON."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from wengu.agent.admission import MAX_MESSAGE_CHARACTERS
from wengu.core.errors import UsageError
from wengu.core.frozen import frozen
from wengu.home.textfiles import read_text

MAX_TASKS = 10_000

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xls", ".xlsx")
_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_GAP = re.compile(r"[\s,\ufeff]*")  # files that were joined keep their byte order marks
_FIELDS = ("task", "id", "images")


@frozen
class Listed:
    line: int
    text: str
    id: str | int | None = None
    images: tuple[str, ...] = ()


def read_tasks(path: Path) -> list[Listed]:
    """Every task, or a `UsageError` that names the line at fault."""
    if path.suffix.lower() in _TABLE_SUFFIXES:
        raise UsageError(f"{path} is a table. Save its tasks as a text file, one to a line, or as JSONL.")
    try:
        text = read_text(path).text
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    is_json = path.suffix.lower() in _JSON_SUFFIXES or _STARTS_AS_JSON.match(text)
    tasks: list[Listed] = []
    try:
        for task in _json_tasks(text) if is_json else _plain_tasks(text):
            if len(tasks) == MAX_TASKS:
                raise _fault(task.line, f"a batch holds at most {MAX_TASKS:,} tasks. Split the file")
            if len(task.text) > MAX_MESSAGE_CHARACTERS:
                raise _fault(task.line, f"a task holds at most {MAX_MESSAGE_CHARACTERS:,} characters")
            tasks.append(task)
    except UsageError as error:
        raise UsageError(f"{path}, {error}") from None
    if not tasks:
        raise UsageError(f"{path} holds no task.")
    return tasks


def _plain_tasks(text: str) -> Iterator[Listed]:
    for number, line in enumerate(text.split("\n"), start=1):
        task = line.lstrip("\ufeff").strip()
        if task and task.split(maxsplit=1)[0] != "#":
            yield Listed(number, task)


def _json_tasks(text: str) -> Iterator[Listed]:
    """Values one after another, so that an indented object or a whole array reads as JSONL does."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise _fault(line, f"this is not valid JSON ({error.msg}: {where})") from None
        except (RecursionError, ValueError):
            raise _fault(line, "the JSON is nested too deeply, or a number is too long") from None
        for each in value if isinstance(value, list) else [value]:
            yield _from_json(line, {"task": each} if isinstance(each, str) else each)


def _from_json(line: int, fields: object) -> Listed:
    if not isinstance(fields, dict):
        raise _fault(line, 'a task must be a string, or an object such as {"task": "..."}')
    if unknown := [name for name in fields if name not in _FIELDS]:
        raise _fault(line, f"{unknown[0][:40]!r} is not one of the fields {', '.join(_FIELDS)}")
    text, label, images = fields.get("task"), fields.get("id"), fields.get("images") or []
    if not isinstance(text, str) or not text.strip():
        raise _fault(line, '"task" must be text that is not empty')
    if not isinstance(label, str | int | None):
        raise _fault(line, '"id" must be text or a whole number')
    if not isinstance(images, list) or not all(isinstance(image, str) for image in images):
        raise _fault(line, '"images" must be a list of file names')
    return Listed(line, text.strip(), label, tuple(images))


def _fault(line: int, problem: str) -> UsageError:
    return UsageError(f"line {line}: {problem}.")
