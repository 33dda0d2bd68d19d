"""A scriptable OpenAI-compatible server on loopback, which can misbehave as real providers do.

    with Loopback("not JSON", Step(status=429), '{"total": 3}') as server:
        run_loop(server.model(), ...)
        server.requests  # the bodies that it was sent

Each request takes the next step, and the last step repeats. A step is a reply's text, a `Step`, or a function from the
request's body to either.
"""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from prompt2loop.tokens import estimate_tokens


@dataclass(frozen=True)
class Step:
    text: str | None = ""  # the reply, or the error's message if `status` is not 200
    finish_reason: str = "stop"
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    refusal: str | None = None
    usage: tuple[int, int] | bool = True  # prompt and completion tokens; True counts them, False leaves them out
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0  # seconds of silence before the response
    trickle: float = 0  # seconds between the bytes of the response
    disconnect: bool = False
    body: Any = None  # sent instead of a well-formed response: bytes as they are, anything else as JSON


def tool_call(name: str, /, **arguments: Any) -> dict[str, Any]:
    return {"id": f"call_{name}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


class Loopback:
    def __init__(self, *steps: str | Step | Callable[[dict[str, Any]], str | Step]) -> None:
        self.steps = steps
        self.requests: list[dict[str, Any]] = []
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.api_base = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def model(self, name: str = "openai/scripted", **options: Any) -> Any:
        from prompt2loop.models import Model

        return Model(name, **{"api_base": self.api_base, "api_key": "loopback-key", **options})

    def next_step(self, request: dict[str, Any]) -> Step:
        with self._lock:
            step = self.steps[min(len(self.requests), len(self.steps) - 1)]
            self.requests.append(request)
        step = step(request) if callable(step) else step
        return Step(step) if isinstance(step, str) else step


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    loopback: Loopback


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # a client that gives up is what many tests are about
            super().handle()

    def do_POST(self) -> None:
        loopback = self.server.loopback
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = loopback.next_step(request)
        if loopback.closing.wait(step.delay) or step.disconnect:
            self.close_connection = True
            return
        body = _response(step, request) if step.body is None else step.body
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(step.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **step.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        size = 1 if step.trickle else max(len(data), 1)
        for start in range(0, len(data), size):
            self.wfile.write(data[start : start + size])
            if loopback.closing.wait(step.trickle):
                self.close_connection = True
                return

    def log_message(self, *arguments: Any) -> None:
        pass


def _response(step: Step, request: dict[str, Any]) -> dict[str, Any]:
    if step.status != 200:
        return {"error": {"message": step.text or f"scripted status {step.status}", "type": "error", "code": None}}
    text, finish_reason = step.text, "tool_calls" if step.tool_calls else step.finish_reason
    written = estimate_tokens(text or "") + (estimate_tokens(json.dumps(step.tool_calls)) if step.tool_calls else 0)
    cap = request.get("max_tokens") or request.get("max_completion_tokens")
    if text and cap and written > cap:
        text, finish_reason, written = text[: len(text) * cap // written], "length", cap
    message = {"role": "assistant", "content": text, "refusal": step.refusal}
    if step.tool_calls:
        message["tool_calls"] = step.tool_calls
    response = {
        "id": "chatcmpl-scripted",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
    }
    if step.usage:
        read = sum(estimate_tokens(str(sent.get("content") or "")) + 4 for sent in request["messages"])
        read, written = (read, written) if step.usage is True else step.usage
        response["usage"] = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return response
