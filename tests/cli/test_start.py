"""What a process has loaded when it sends its first request, which is what its start takes the time for."""

import json
import subprocess
import sys

from wengu import Agent

_STOP_AT_THE_REQUEST = """
import json, os, re, sys

compiled, compile = [], re._compiler.compile
re._compiler.compile = lambda pattern, flags: compiled.append(pattern) or compile(pattern, flags)

def stop(event, _):
    if event == "socket.connect":
        print(json.dumps([list(sys.modules), len(compiled)]), flush=True)
        os._exit(0)

sys.addaudithook(stop)
from wengu.cli.main import main
main()
"""
_NOT_YET = (
    "anthropic",
    "docstring_parser",
    "dulwich",
    "genai_prices",
    "jsonschema",
    "numpy",
    "openai",
    "rich",
    "ruamel",
    "wengu.evals.case",
    "wengu.learning.batch.runner",
    "wengu.learning.consolidation.rule_pass",
    "wengu.learning.drafting",
    "wengu.learning.instructions",
    "wengu.learning.publishing",
    "wengu.sandbox.confinement",
    "wengu.service",
    "wengu.skills.matching",
    "wengu.tools.guards",
    "wengu.tools.mcp.connection",
)


def loaded_at_the_request(message):
    """The modules, and how many regular expressions have been compiled."""
    command = [sys.executable, "-c", _STOP_AT_THE_REQUEST, "run", message]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_the_first_request_waits_for_little(serve):
    serve([])
    modules, patterns = loaded_at_the_request("Why is the sky blue?")
    assert "httpx2" in modules
    assert [name for name in modules if name.startswith(_NOT_YET)] == []
    # Room to grow, but not for a package imported by accident, or for `re.compile` in place of `Pattern`.
    assert sum(name.startswith("wengu.") for name in modules) < 420
    assert patterns < 250


def test_a_greeting_waits_for_neither_a_search_nor_the_rules_of_memory(serve):
    serve([])
    with Agent() as agent:
        agent.memory.add("I live in Leeds.")
    modules, patterns = loaded_at_the_request("hi")
    assert "numpy" not in modules
    assert patterns < 190
