"""Each `wengu` command in an example parses, and runs unless it needs what a test lacks."""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
from itertools import takewhile

import click
import pytest
from click.testing import CliRunner

from tests.docs.readers import reader_of
from tests.support.agents import calculate
from tests.support.manual import PAGES, blocks
from tests.support.service import served
from wengu import UsageError
from wengu.cli.main import wengu
from wengu.home.config import key_types, load_settings
from wengu.home.sources import variable_for

MODEL_SERVER = re.compile(r"http://(localhost|127\.0\.0\.1):8000/v1")
ONLY_PARSED = re.compile(
    r"""serve | worker$                      # they run until they are stopped
      | migrate                              # PostgreSQL
      | (setup|.*--provider)(?!.*--no-test)  # a provider, a download or a person
      | mcp\ test | skills\ add\ http        # someone else's server
    """,
    re.VERBOSE,
)
_REDIRECTIONS = ("<", ">", ">>", "|")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


def typed_lines(page):
    """Each as its words, up to any redirection."""
    prompted = re.findall(r"(?m)^\$ (.*)", "".join(blocks(page, "console")))
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines() + prompted
    return [
        [*takewhile(lambda word: word not in _REDIRECTIONS, shlex.split(line, comments=True))]
        for line in lines
    ]


def commands(page):
    programs = (words[_first_word(words) :] for words in typed_lines(page))
    return [words[1:] for words in programs if words[:1] in (["wengu"], ["scripts/start"])]


def variables(page):
    assignments = (word for words in typed_lines(page) for word in words[: _first_word(words)])
    return dict(word.split("=", 1) for word in assignments if word.startswith("WENGU_"))


def _first_word(words):
    return len([*takewhile(lambda word: word == "export" or _ASSIGNMENT.match(word), words)])


def parse(arguments):
    """Raises where click would refuse the words. No command's body runs."""
    ctx, command = None, wengu
    while isinstance(command, click.Group):
        ctx = click.Context(command, ctx, allow_interspersed_args=False)
        _, arguments, _ = command.make_parser(ctx).parse_args(list(arguments))
        if not arguments:
            return command
        _, command, arguments = command.resolve_command(ctx, arguments)
    return command.make_context(command.name, list(arguments), ctx).command


def run(arguments, typed):
    pipe = io.BufferedReader(io.BytesIO(typed.encode()))
    finished = CliRunner().invoke(wengu, arguments, input=pipe, catch_exceptions=False)
    assert finished.exit_code == 0, f"wengu {shlex.join(arguments)}\n{finished.output}"
    return finished.output


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_a_pages_commands_work_in_their_order(page, desk, configure_model):
    reader = reader_of(page, desk)
    server = configure_model(reader.model)

    for words in commands(page):
        words = [reader.placeholders[word]() if word in reader.placeholders else word for word in words]
        assert parse(words)
        if not ONLY_PARSED.match(" ".join(words)):
            run([os.path.expanduser(MODEL_SERVER.sub(server.url, word)) for word in words], "Hello\n")  # noqa: PTH111


@pytest.mark.parametrize("page", [page for page in PAGES if variables(page)])
def test_a_pages_variables_are_valid_settings(page, tmp_path, monkeypatch):
    for name, value in variables(page).items():
        monkeypatch.setenv(name, value)

    load_settings(tmp_path, {})
    assert set(variables(page)) <= set(map(variable_for, key_types()))


@pytest.mark.parametrize(
    "words", ["nothing", "serve --nothing", "mcp nothing", "serve --port x", "migrate x"]
)
def test_parsing_alone_finds_a_wrong_example(words):
    with pytest.raises((click.UsageError, UsageError)):
        parse(words.split())


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_curl_example_starts_a_run_and_follows_it(tmp_path):
    start, follow = typed_lines("docs/api.md")

    def curl(words, run_id=""):
        filled = {"localhost:8765": site.root, "$TOKEN": site.token(), "run-08b0…": run_id}
        words = [re.sub("|".join(map(re.escape, filled)), lambda found: filled[found[0]], w) for w in words]
        assert words[-1].startswith(site.root)
        return subprocess.run(words, capture_output=True, check=True, text=True, timeout=120).stdout

    with served(tmp_path, ["Good morning."]) as site:
        events = curl(follow, json.loads(curl(start))["id"])

    assert "Good morning." in events.partition("event: end")[2]


def test_the_readmes_transcript_needs_only_its_first_answer_from_a_model(desk, configure_model, monkeypatch):
    [transcript] = blocks("README.md", "text")
    monkeypatch.setenv("WENGU_MODEL_TIER", "weak")
    configure_model([calculate("sum(sales.csv['amount'])"), "Sorry, I can't understand the question."])

    shown = run([], "".join(re.findall(r"you> (.*\n)", transcript)))

    assert blocks("README.zh.md", "text") == [transcript]
    for line in ("1500", "Learned the skill total-amount.", 'file="sales.csv", region="south"', "850"):
        assert line in transcript
        assert line in shown
