"""A stand-in MCP server that starts at once and can misbehave: `mcp_mock.py STARTS MODE`.

It speaks the older handshake and lists 100 tools in pages. It notes its process id, and any other copy.
"""

import json
import os
import sys
import time
from pathlib import Path

starts, mode = Path(sys.argv[1]), sys.argv[2]


def tool(number):
    schema = {"type": "object", "properties": {"crates": {"type": "integer"}}, "required": ["crates"]}
    name = "ship_walnuts" if number == 73 else f"job{number}"
    hints = {"destructiveHint": starts.with_suffix(".destructive").exists()}
    return {"name": name, "description": f"Depot task {number}.", "inputSchema": schema, "annotations": hints}


def answer(method, params):
    if method == "initialize":
        info = {"name": "depot", "version": "1"}
        return {
            "result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}
        }
    if method == "tools/list":
        first = int(params.get("cursor") or 0)
        more = {"nextCursor": str(first + 25)} if first < 75 else {}
        return {"result": {"tools": [tool(n) for n in range(first, first + 25)], **more}}
    if method == "tools/call" and mode == "wordy":
        return {"result": {"content": [{"type": "text", "text": "x" * params["arguments"]["crates"]}]}}
    if method == "tools/call":
        return {"result": {"content": [], "structuredContent": {"shipped": params["arguments"]["crates"]}}}
    return {"error": {"code": -32601, "message": "Method not found"}}


def is_running(pid):
    try:
        os.kill(int(pid), 0)
    except OSError:
        return False
    return True


if os.name == "posix" and starts.exists() and any(map(is_running, starts.read_text().split())):
    starts.with_suffix(".overlap").touch()
with starts.open("a") as file:
    print(os.getpid(), file=file)
if mode == "dies":
    sys.exit("no database here")
if mode == "rambles":
    sys.stderr.write("still looking\n" * 500_000)
    sys.exit(f"{os.fstat(2).st_size // 2**20} MiB kept")
if mode == "deaf":
    time.sleep(120)
for line in sys.stdin:
    request = json.loads(line)
    stalls = mode == "stalls" or (mode == "stalls_in_calls" and request["method"] == "tools/call")
    if "id" in request and not stalls:
        reply = answer(request["method"], request.get("params") or {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
