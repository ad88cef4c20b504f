"""Reading settings, as yet unchecked, from config.toml, .env, the environment and arguments."""

import re
import tomllib
from collections.abc import Container, Iterator, Mapping
from pathlib import Path

from wengu.core.errors import StorageError, UsageError
from wengu.core.frozen import frozen
from wengu.core.language import Phrase
from wengu.core.patterns import Pattern
from wengu.home.textfiles import Decoded, read_text

MAX_SETTINGS_BYTES = 256 * 1024
_ENDLESS_KEY = r"(?m)^(?:[^.=#\n]*+\.){1000}"
PREFIX = "WENGU_"

Key = tuple[str, ...]
"""Any sections, then the name, in lower case."""

_ENV_LINE = Pattern(
    r"""(?:(?:export|set)\s+)? (?P<name>[A-Za-z_][\w.]*) \s*=\s*
    (?: "(?P<double>(?:\\.|[^"\\])*)" | '(?P<single>[^']*)' | (?P<bare>(?:[^\s"'].*?)?) )
    (?:(?<!\s)\s+\#.*)?""",
    re.VERBOSE | re.IGNORECASE,
)
_TOML_LINE = Pattern(r"\s*(?:\[++(?P<section>[^\]#]++)\]|(?P<key>[^=#]+)=)")
_BAD_LINE = Phrase(
    '{path}, line {number}: {problem}. Write each as name = "text" or name = 5.',
    '{path} 第 {number} 行有误（{problem}）。每项应写成 name = "text" 或 name = 5。',
)


@frozen
class Given:
    key: Key
    value: object
    place: str
    """Where the user can correct it."""


def from_arguments(arguments: Mapping[str, object]) -> list[Given]:
    return [Given((name,), value, "Arguments") for name, value in arguments.items() if value is not None]


def from_environment(environment: Mapping[str, str]) -> list[Given]:
    return [given for name, value in environment.items() for given in _variable(name, value, name)]


def from_env_file(path: Path) -> list[Given]:
    return [given for name, value, place in env_file_lines(path) for given in _variable(name, value, place)]


def env_file_lines(path: Path) -> Iterator[tuple[str, str, str]]:
    """The name, value and place of each variable, whatever its prefix."""
    for number, line in enumerate(read_file(path).text.split("\n"), start=1):
        place = f"{path}, line {number}"
        if variable := parse_env_line(line, place):
            yield *variable, place


def parse_env_line(line: str, place: str) -> tuple[str, str] | None:
    """The name and value, or None for a comment or a blank line."""
    line = line.strip()
    if not line or line.startswith("#"):
        return None
    match = _ENV_LINE.fullmatch(line)
    if match is None:  # The line is not shown, since it may hold a secret.
        raise UsageError(f"{place}: expected NAME=value, with any quotes closed.")
    value = re.sub(r'\\(["\\])', r"\1", match["double"] or "") or match["single"] or match["bare"] or ""
    return match["name"], value


def variable_for(key: Key) -> str:
    return PREFIX + "__".join(key).upper()


def from_toml(text: str, path: Path, free_tables: Container[Key] = ()) -> list[Given]:
    """The keys inside `free_tables` are the user's own, and stay as written."""
    try:
        if re.search(_ENDLESS_KEY, text):  # tomllib's time and memory grow with the square of its parts
            raise ValueError
        values = list(flatten(tomllib.loads(text + "\n"), free_tables))
    except tomllib.TOMLDecodeError as error:
        problem, _, position = str(error).rpartition(" (at ")
        at_line = re.match(r"line (\d+)", position)
        number = at_line[1] if at_line else text.rstrip().count("\n") + 1
        raise UsageError(_BAD_LINE.both(path=path, number=number, problem=problem)) from None
    except (RecursionError, ValueError):
        raise UsageError(f"{path}: a value is nested too deeply or is too long.") from None
    lines = _lines_of_keys(text)
    return [Given(key, value, f"{path}, line {_line_of(key, lines)}") for key, value in values]


def read_file(path: Path) -> Decoded:
    """A missing file is an empty one."""
    try:
        return read_text(path, MAX_SETTINGS_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return Decoded("")
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from error


def _variable(name: str, value: str, place: str) -> Iterator[Given]:
    """An empty variable counts as unset."""
    if name.upper().startswith(PREFIX) and value.strip():
        yield Given(tuple(name[len(PREFIX) :].lower().split("__")), value.strip(), place)


def flatten(
    table: Mapping[str, object], free_tables: Container[Key], section: Key = ()
) -> Iterator[tuple[Key, object]]:
    for name, value in table.items():
        key = (*section, name.lower())
        if isinstance(value, dict) and key not in free_tables:
            yield from flatten(value, free_tables, key)
        else:
            yield key, value


def _lines_of_keys(text: str) -> dict[Key, int]:
    """tomllib keeps no positions."""
    lines: dict[Key, int] = {}
    section: Key = ()
    for number, line in enumerate(text.split("\n"), start=1):
        if match := _TOML_LINE.match(line.strip()):
            key = tuple(
                part.strip(" \t\"'").lower() for part in (match["section"] or match["key"]).split(".")
            )
            if match["section"]:
                section, key = key, ()
            lines.setdefault(section + key, number)
    return lines


def _line_of(key: Key, lines: Mapping[Key, int]) -> int:
    """A key inside an inline table is on that table's line."""
    return next((lines[key[:end]] for end in range(len(key), 0, -1) if key[:end] in lines), 1)
