"""The Codex CLI's session files. A run is one request of the user's with all the work that it caused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from prompt2loop.logs.calls.exchange import Exchange
from prompt2loop.logs.calls.messages import content_text, read_messages
from prompt2loop.logs.calls.usage import read_usage, total_usage
from prompt2loop.logs.jsontext import as_object, as_text, dig
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.values import error_text, read_time
from prompt2loop.records import Run, Usage

_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
# The program sends these in the user's name.
_INSTRUCTIONS = ("<user_instructions>", "# AGENTS.md instructions")
_ADDED = re.compile(r"\s*<(?:/?image\b|(skill|INSTRUCTIONS|[a-z]+(?:[_ ][a-z]+)+)[ >].*</\1>\s*$)", re.DOTALL)
_FAILED = re.compile(r"^(?:Exit code:|Process exited with code) -?[1-9]", re.MULTILINE)
_REFUSED = re.compile(
    r"apply_patch verification failed|failed to parse function arguments|(?:exec command|patch) rejected"
    r"|(?:exec_command|write_stdin) failed|execution error:|failed in sandbox|unsupported call|Script failed"
)


def recognises(record: Fields) -> bool:
    return record.get("type") in _TYPES and isinstance(record.get("payload"), dict)


@dataclass
class _Turn:
    where: str
    time: float | None = None
    items: list[Fields] = field(default_factory=list)
    usages: list[Usage | None] = field(default_factory=list)
    failed_calls: set[str] = field(default_factory=set)
    error: str | None = None
    model: str = ""


@dataclass
class _Rollout:
    request: _Turn
    system: str = ""
    model: str = ""
    total: Any = None
    in_turn: bool = False  # between the events that newer versions put around a request

    def add(self, record: Fields, where: str) -> None:
        payload = record["payload"]
        match record["type"], payload.get("role"):
            case "session_meta", _:
                self.system = as_text(payload.get("instructions")) or self.system
            case "turn_context", _:
                self.model = as_text(payload.get("model"))
            case "event_msg", _:
                self._add_event(payload, where, read_time(record.get("timestamp")))
            case "response_item", "user":
                if blocks := self._typed(payload.get("content")):
                    self._ask(payload | {"content": blocks}, where, read_time(record.get("timestamp")))
            case "response_item", role if role not in ("developer", "system"):
                self.request.items.append(payload)
                self.request.model = self.model
                if role == "assistant":  # it has got over the error
                    self.request.error = None

    def _typed(self, content: Any) -> list[Any]:
        """The blocks of a message that the user wrote."""
        blocks = []
        for block in content if isinstance(content, list) else [content]:
            text = content_text([block])
            if text.startswith(_INSTRUCTIONS):
                self.system = text.removeprefix("<user_instructions>").removesuffix("</user_instructions>").strip()
            elif text.strip() and not _ADDED.match(text):
                blocks.append(block)
        return blocks

    def _ask(self, message: Fields, where: str, time: float | None) -> None:
        """What the user says while a turn is running steers it, and starts no other."""
        if not (self.in_turn and self.request.items):
            self.request = _Turn(where, time)
        self.request.items.append(message)

    def _add_event(self, event: Fields, where: str, time: float | None) -> None:
        request = self.request
        match event.get("type"):
            case "task_started" | "turn_started":
                self.request, self.in_turn = _Turn(where, time), True
            case "task_complete" | "turn_complete" | "turn_aborted":
                request.error, self.in_turn = error_text(event.get("error")) or request.error, False
            case "error":
                request.error = error_text(event.get("message"))
            case "user_message" if self.in_turn and not request.items and _ADDED.match(as_text(event.get("message"))):
                self._ask({"role": "user", "content": event["message"]}, where, time)  # the user's own tags, after all
            case "token_count":  # repeated, with the same total, whenever the rate limits change
                info = as_object(event.get("info"))
                if info and info.get("total_token_usage") != self.total:
                    self.total = info.get("total_token_usage")
                    request.usages.append(read_usage(dig(info, "last_token_usage")))
            case "exec_command_end" | "patch_apply_end" | "mcp_tool_call_end":
                refused = dig(event, "result", "Err") or dig(event, "result", "Ok", "isError")
                if refused or event.get("exit_code") or event.get("success") is False:
                    request.failed_calls.add(as_text(event.get("call_id")))


def _flagged(item: Fields, failed_calls: set[str]) -> Fields:
    """A command's result has its exit status in front of its output, or beside it, or in an event."""
    if item.get("type") == "local_shell_call":
        return item | {"type": "function_call", "name": "shell", "arguments": item.get("action")}
    if "output" not in item:
        return item
    result = as_object(item["output"])
    if "output" in result and "metadata" in result:
        return item | {"output": result["output"], "is_error": bool(dig(result, "metadata", "exit_code"))}
    head, _, output = content_text(item["output"]).partition("Output:\n")
    if _FAILED.search(head[:200]):
        return item | {"output": output or head, "is_error": True}
    failed = item.get("call_id") in failed_calls or result.get("success") is False or _REFUSED.match(head)
    return item | {"is_error": bool(failed)}


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    session = _Rollout(_Turn(""))
    for where, record in records:
        request = session.request
        with reading.skipping(where):
            session.add(record, where)
        if session.request is not request:
            yield from _runs(request, session.system, reading)
    yield from _runs(session.request, session.system, reading)


def _runs(request: _Turn, system: str, reading: Reading) -> Iterator[Run]:
    with reading.skipping(request.where):
        items = [_flagged(item, request.failed_calls) for item in request.items]
        exchange = Exchange.of_conversation(read_messages(items))
        if exchange.written or request.error:
            yield exchange.run(
                system=system,
                model=request.model,
                error=request.error,
                time=request.time,
                usage=total_usage(request.usages),
                source=reading.locate(request.where),
                # A forked session repeats the requests of its parent, with their calls' ids.
                request_id=next((as_text(item["call_id"]) for item in items if item.get("call_id")), ""),
            )
