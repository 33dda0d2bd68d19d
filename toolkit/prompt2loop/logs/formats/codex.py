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
from prompt2loop.logs.values import read_error, read_time
from prompt2loop.records import Run, Usage

_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
# The program sends these in the user's name.
_INSTRUCTIONS = ("<user_instructions>", "# AGENTS.md instructions")
_NOT_THE_USER = ("<environment_context>", "<turn_aborted>", "<user_shell_command>")
_FAILED = re.compile(r"^(?:Exit code:|Process exited with code) -?[1-9]", re.MULTILINE)


def recognises(record: Fields) -> bool:
    return record.get("type") in _TYPES and isinstance(record.get("payload"), dict)


@dataclass
class _Request:
    where: str
    time: float | None = None
    items: list[Fields] = field(default_factory=list)
    usages: list[Usage | None] = field(default_factory=list)
    error: str | None = None
    model: str = ""


@dataclass
class _Session:
    request: _Request
    system: str = ""
    model: str = ""
    total: Any = None

    def add(self, record: Fields, where: str) -> None:
        payload = record["payload"]
        text = content_text(payload.get("content")) if payload.get("role") == "user" else ""
        match record["type"], payload.get("type"):
            case "session_meta", _:
                self.system = as_text(payload.get("instructions"))
            case "turn_context", _:
                self.model = as_text(payload.get("model"))
            case "response_item", _ if text.startswith(_INSTRUCTIONS):
                self.system = text.removeprefix("<user_instructions>").removesuffix("</user_instructions>").strip()
            case "response_item", _ if text:
                if not text.startswith(_NOT_THE_USER):
                    self.request = _Request(where, read_time(record.get("timestamp")), [payload])
            case "response_item", _ if payload.get("role") not in ("developer", "system"):
                self.request.items.append(_flagged(payload))
                self.request.error, self.request.model = None, self.model
            case "event_msg", "token_count":  # repeated, with the same total, whenever the rate limits change
                info = as_object(payload.get("info"))
                if info and info.get("total_token_usage") != self.total:
                    self.total = info.get("total_token_usage")
                    self.request.usages.append(read_usage(dig(info, "last_token_usage")))
            case "event_msg", "error":
                self.request.error = read_error(payload.get("message"))


def _flagged(item: Fields) -> Fields:
    """A command's result has its exit status in front of its output, or beside it."""
    result = as_object(item.get("output"))
    if "output" in result and "metadata" in result:
        return item | {"output": result["output"], "is_error": bool(dig(result, "metadata", "exit_code"))}
    head, _, output = as_text(item.get("output")).partition("Output:\n")
    return item | {"output": output or head, "is_error": True} if _FAILED.search(head[:200]) else item


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    session = _Session(_Request(""))
    for where, record in records:
        request = session.request
        with reading.skipping(where):
            session.add(record, where)
        if session.request is not request:
            yield from _runs(request, session.system, reading)
    yield from _runs(session.request, session.system, reading)


def _runs(request: _Request, system: str, reading: Reading) -> list[Run]:
    with reading.skipping(request.where):
        exchange = Exchange.of_conversation(read_messages(request.items))
        if exchange.written or request.error:
            known = {"system": system, "model": request.model, "error": request.error, "time": request.time}
            return [exchange.run(**known, usage=total_usage(request.usages), source=reading.locate(request.where))]
    return []
