"""A loopback Ollama that plays a script, refuses malformed requests, and loads a small window unless told."""

import base64
import json

from tests.support.chat_server import ChatServer, Raw
from wengu.models.scripted import to_reply

LOADED_WINDOW = 4096


def line(**message):
    return {"message": {"role": "assistant", "content": "", **message}, "done": False}


def done(reason="stop"):
    counts = {"prompt_eval_count": 10, "prompt_eval_cached_count": 4, "eval_count": 5}
    return line() | {"done": True, "done_reason": reason, **counts}


def lines(*payloads):
    return Raw(
        "".join(f"{json.dumps(payload)}\n" for payload in payloads), content_type="application/x-ndjson"
    )


class OllamaServer(ChatServer):
    """Serves the model "big". `windows` holds the size that each request really ran with."""

    def __init__(
        self,
        script,
        *,
        trained=131_072,
        capabilities=("tools", "thinking", "vision"),
        parameters="",
        think=None,
    ):
        super().__init__(script)
        self.windows = []
        self._trained = trained
        self._capabilities = ["completion", *capabilities]
        self._card = {"parameters": parameters} | ({"thinking": {"values": think}} if think else {})

    def respond(self, path, headers, body):
        if path not in ("/api/show", "/api/chat"):
            return Raw("404 page not found", 404, "text/plain")
        if body["model"] != "big":
            return Raw({"error": f"model '{body['model']}' not found"}, 404)
        if path == "/api/show":
            info = {"general.architecture": "qwen3", "qwen3.context_length": self._trained}
            return Raw({"model_info": info, "capabilities": self._capabilities, **self._card})
        self.requests.append(body)
        self.windows.append(min(body.get("options", {}).get("num_ctx", LOADED_WINDOW), self._trained))
        if problem := next(self._problems(body), None):
            return Raw({"error": problem}, 400)
        step = next(self._script)
        if isinstance(step, Raw):
            return step
        message = to_reply(step).message
        calls = [{"function": {"name": call.name, "arguments": call.arguments}} for call in message.calls]
        return lines(line(content=message.text), line(tool_calls=calls), done())

    def _problems(self, body):
        messages = body["messages"]
        images = [image for message in messages for image in message.get("images", ())]
        for capability, is_used in (
            ("tools", body.get("tools")),
            ("thinking", body.get("think")),
            ("vision", images),
        ):
            if is_used and capability not in self._capabilities:
                yield f'"big" does not support {capability}'
        if body.get("think") not in (None, True, False, "low", "medium", "high"):
            yield "invalid think value"
        if any(base64.b64encode(base64.b64decode(image)).decode() != image for image in images):
            yield "illegal base64 data"
        for message in messages:
            if not isinstance(message["content"], str):
                yield "cannot unmarshal content into a string"
            if not all(
                isinstance(call["function"]["arguments"], dict) for call in message.get("tool_calls", ())
            ):
                yield "cannot unmarshal arguments into an object"
