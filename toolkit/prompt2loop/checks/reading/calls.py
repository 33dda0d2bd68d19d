"""The tool calls of a turn, and those before it with their results."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from prompt2loop.checks.runtime import Reply, text_of
from prompt2loop.records import Message

Item = TypeVar("Item")

# How the result of a call begins when a checker or the user stopped it. An agent may put some words before a hook's.
NOT_RUN = "Not run:\n"
_REFUSED = re.compile(rf".{{0,200}}{NOT_RUN}|The user doesn't want to proceed")


@dataclass
class CalledTool:
    name: str
    args: Mapping[str, Any]
    result: Any = field(default=None, compare=False)

    @property
    def names(self) -> set[str]:
        """Its name in lower case, with and without a prefix such as `mcp__server__` or `functions.`."""
        return {self.name.lower(), re.split(r"__|\.", self.name.lower())[-1]}

    def is_one_of(self, names: Sequence[str]) -> bool:
        return not self.names.isdisjoint(map(str.lower, names))


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def called_tool(call: Message) -> CalledTool:
    function = call.get("function") or call
    given = function.get("arguments", function.get("input")) or {}
    args = _json_or_text(given) if isinstance(given, str) else given
    return CalledTool(str(function.get("name", "")), args if isinstance(args, dict) else {"input": given})


def calls(reply: Reply) -> list[CalledTool]:
    if calls not in reply.memo:
        reply.memo[calls] = [called_tool(call) for call in reply.tool_calls]
    return list(reply.memo[calls])


def unread(reply: Reply, reader: object, items: Sequence[Item]) -> Sequence[Item]:
    """What a growing list has gained since this reader last asked, so that a transcript is read only once."""
    done, reply.past[unread, reader] = reply.past.get((unread, reader), 0), len(items)
    return items[done:]


def earlier(reply: Reply) -> list[CalledTool]:
    """The calls that ran before this turn, oldest first. `reply.past["answered"]` lists those that have a result."""
    made: list[CalledTool] = reply.past.setdefault(earlier, [])
    waiting, answered = reply.past.setdefault("waiting", {}), reply.past.setdefault("answered", [])
    new: dict[int, CalledTool] = {}
    for message in unread(reply, earlier, reply.history):
        for asked in message.get("tool_calls") or ():
            call = called_tool(asked)
            new[id(call)] = waiting[asked.get("id") or id(call)] = call
        if message.get("role") in ("tool", "function") and waiting:
            call = waiting.pop(message.get("tool_call_id"), None) or waiting.pop(next(iter(waiting)))
            if _REFUSED.match(text := text_of(message)):
                new.pop(id(call), None)
            else:
                call.result = _json_or_text(text)
                answered.append(call)
    made += new.values()
    return made
