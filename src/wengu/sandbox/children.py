"""What every child process gets: an end no later than Wengu's, and none of its secrets."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from wengu.core.patterns import Pattern
from wengu.home.secrets import SECRET_NAME

_URL_WITH_PASSWORD = Pattern(r"://[^/\s:@]*:[^/\s@]+@")
_HARMLESS = Pattern(r"PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM")
_FOR_WENGU_ONLY = "PYDANTIC_DISABLE_PLUGINS"  # set by the `wengu` command


def tied_to_parent(argv: Sequence[str]) -> list[str]:
    """A command line that runs `argv`, and kills its whole tree when it ends or this process does.

    The standard streams and the exit status pass through. Any thread may start it.
    """
    tether = Path(__file__).with_name("tether.py")
    return [sys.executable, "-I", "-S", str(tether), str(os.getpid()), *argv]


def bare_environment() -> dict[str, str]:
    """For a user who is not the operator."""
    return {name: value for name, value in os.environ.items() if _HARMLESS.fullmatch(name)}


def child_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name != _FOR_WENGU_ONLY and not SECRET_NAME.search(name) and not _URL_WITH_PASSWORD.search(value)
    }
