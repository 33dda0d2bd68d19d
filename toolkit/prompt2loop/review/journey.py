"""A run as the things that were said and done in it."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from prompt2loop.checks.reading.calls import CalledTool, called_tool
from prompt2loop.checks.runtime import text_of
from prompt2loop.records import Message, Run
from prompt2loop.runs.symptoms import signs_of

_LONGEST_QUOTE = 300


class Stretch(NamedTuple):
    speaker: str
    text: str


@dataclass
class ToolUse:
    tool: CalledTool
    text: str
    is_own: bool  # made in this run, and not in the history that it was given
    result: str | None = None
    failed: bool = False

    @cached_property
    def key(self) -> str:
        return json.dumps([self.tool.name, self.tool.args], sort_keys=True, default=str)


@dataclass
class Journey:
    passages: list[Stretch] = field(default_factory=list)  # all that a finding may quote; the system prompt is not
    calls: list[ToolUse] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)  # the model's own text in this run

    @classmethod
    def of(cls, run: Run) -> "Journey":
        journey = cls()
        exchange = [{"role": "user", "content": run.input}, {"role": "assistant", "content": run.output}]
        waiting: list[tuple[object, ToolUse]] = []
        for position, message in enumerate(run.messages or exchange):
            is_own = not run.messages or position >= run.history
            role, text = str(message.get("role")), text_of(message)
            if text.strip():
                journey.passages.append(Stretch(role, text))
            if role == "assistant":
                journey.replies += [text] if is_own and text.strip() else []
                waiting += journey._add_calls(message, is_own)
            elif role == "tool" and waiting:
                # Some logs give calls no ids, and some use one id twice.
                same_id = [at for at, (name, _) in enumerate(waiting) if name and name == message.get("tool_call_id")]
                _, call = waiting.pop(same_id[-1] if same_id else 0)
                call.result, call.failed = text, any(signs_of(Run("", "", messages=(message,))))
        if run.error:
            journey.passages.append(Stretch("error", run.error))
        return journey

    def locate(self, quote: str) -> tuple[str, tuple[int, int]] | None:
        """The passage that holds the quote, and where. Only white space may differ."""
        words = quote.split()
        if not words:
            return None
        for passage in self.passages:
            if (start := passage.text.find(quote)) >= 0:
                return passage.text, (start, start + len(quote))
        pattern = re.compile(r"\s+".join(map(re.escape, words)))
        found = (pattern.search(passage.text) for passage in self.passages)
        return next(((match.string, match.span()) for match in found if match), None)

    def _add_calls(self, message: Message, is_own: bool) -> list[tuple[object, ToolUse]]:
        added = []
        for logged in message.get("tool_calls") or ():
            tool = called_tool(logged)
            written = (logged.get("function") or logged).get("arguments")
            arguments = written if isinstance(written, str) else json.dumps(tool.args, ensure_ascii=False)
            call = ToolUse(tool, f"{tool.name}({arguments})", is_own)
            self.calls.append(call)
            self.passages.append(Stretch("tool call", call.text))
            added.append((logged.get("id"), call))
        return added


def opening_of(text: str) -> str:
    return text.strip()[:_LONGEST_QUOTE]


def ending_of(text: str) -> str:
    return text.strip()[-_LONGEST_QUOTE:]
