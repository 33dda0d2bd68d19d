"""Make a run of each row of a table whose columns have been mapped."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from prompt2loop.logs.calls.exchange import Exchange, finish_reason, read_exchange, read_settings
from prompt2loop.logs.calls.messages import content_text, read_messages, read_tool_calls
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.jsontext import as_list, as_text
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading
from prompt2loop.logs.tables.columns import Sample, cell
from prompt2loop.logs.tables.conventions import Conventions
from prompt2loop.logs.tables.mapping import ENVELOPES
from prompt2loop.logs.tables.verdicts import Verdicts, accepted_answer
from prompt2loop.logs.values import error_text, is_blank
from prompt2loop.records import Run, Usage

# A string that starts like JSON is parsed only if it has one of these keys, since most such strings are replies.
_API_KEY = re.compile(
    r"""["'](?:role|choices|candidates|generations|messages|object|lc|model|from|human|message_start)\\?["']"""
)
_NOT_RUN = frozenset(["not run", "not tested", "untested", "skip", "skipped", "pending", "queued", "todo", "blocked"])


class Trials:
    """Gives the retries of one trial the same id. A trial ends when its task's attempt number stops rising."""

    def __init__(self, reading: Reading) -> None:
        self._prefix = reading.file.digest[:8]
        self._latest: dict[int, tuple[int, int]] = {}
        self._count = 0

    def of(self, task: tuple[str, ...], attempt: int) -> str:
        trial, seen = self._latest.get(hash(task), (0, 0))
        if not trial or seen >> min(attempt, 1000) & 1:
            self._count += 1
            trial, seen = self._count, 0
        self._latest[hash(task)] = (trial, seen | 1 << min(attempt, 1000))
        return f"{self._prefix}-{trial}"


class RowReader:
    def __init__(self, mapping: Mapping[str, str], sample: Sample, trials: Trials, reading: Reading) -> None:
        self.mapping, self.trials, self.reading = mapping, trials, reading
        self.cells = Conventions(mapping, sample, reading)
        self.verdicts = Verdicts(mapping, sample, self.cells, reading)
        self._get: Callable[[Fields, str], Any] = cell if any("." in name for name in mapping.values()) else dict.get
        self._has_usage = any(role in ("cost", "usage") or role.endswith("tokens") for role in mapping)
        self._has_turns = "messages" in mapping or "tool_calls" in mapping
        # Where no output is a list, a list of answers is a choice among them.
        outputs = [as_text(value) for value in sample.get(mapping.get("output", ""), ())]
        self._has_choice = "expected" in mapping and bool(outputs) and not any("[" in text for text in outputs)
        self._has_settings = any(name in sample for name in ("temperature", "response_format", "tools"))

    def read(self, row: Fields, where: str) -> Run:
        get = self._get
        values = {role: get(row, column) for role, column in self.mapping.items()}
        asked, output = values.get("input", ""), values.get("output")
        exchange = None
        if self._has_turns or not (_is_plain(asked) and _is_plain(output)):
            exchange = self._exchange(values)
            asked, output = exchange.input, exchange.output if exchange.written else None
        if not output and self.reading.outputs and str(values.get("passed")).strip().lower() in _NOT_RUN:
            raise BrokenRecord(f"it was not run ({values['passed']})")
        if self._has_choice:
            values["expected"] = accepted_answer(values["expected"], output or "")
        passed, error = self.verdicts.read(values, output, row)
        has_failed = passed is False or error or (exchange and exchange.error)
        if output is None and self.reading.outputs and not has_failed:
            lacking = f"`{self.mapping['output']}`" if "output" in self.mapping else "reply"
            raise BrokenRecord(f"it has no {lacking}")
        system = values.get("system") or ""
        known: Fields = {
            "passed": passed,
            "error": error,
            "system": system if type(system) is str else content_text(system),
            "source": self.reading.locate(where),
        }
        self._add_details(known, values, asked, where)
        if self._has_usage:
            known["usage"] = self._usage(values, exchange, output or "", where)
        if self._has_settings:
            known["settings"] = read_settings(row)
        return exchange.run(**known) if exchange else Run(asked, output or "", **known)

    def _exchange(self, values: Fields) -> Exchange:
        asked, output = (None if _is_missing(value) else value for value in map(values.get, ("input", "output")))
        if output is not None and self.mapping["output"] in ENVELOPES:
            output = {"choices": as_list(output)}
        exchange = read_exchange(asked, output)
        if self.reading.outputs and not error_text(values.get("error")):
            exchange.take_reply_from_request()
        if messages := read_messages(as_list(values.get("messages"))):
            whole = Exchange.of_conversation(messages)
            replies = [turn["content"] for turn in whole.written if turn["role"] == "assistant"]
            reply = exchange.written[-1]["content"] if exchange.written else None
            is_answered = messages[-1]["role"] == "assistant" or "output" not in self.mapping
            if replies and is_answered and reply in (None, replies[-1]):
                exchange.given, exchange.written = whole.given, whole.written
            else:
                exchange.given = messages + [turn for turn in exchange.given if turn not in messages]
        if calls := read_tool_calls(values.get("tool_calls")):
            exchange.written = exchange.written or [{"role": "assistant", "content": ""}]
            if not any("tool_calls" in turn for turn in exchange.written):
                exchange.written[0]["tool_calls"] = calls
        return exchange

    def _add_details(self, known: Fields, values: Fields, asked: str, where: str) -> None:
        for role in ("task", "model", "expected", "request_id"):
            if (value := values.get(role)) is not None and value != "" and value == value:
                known[role] = as_text(value) if role == "expected" else as_text(value).strip()
        if reason := values.get("finish_reason"):
            known["finish_reason"] = finish_reason(reason)
        if "seconds" in values:
            known["seconds"] = self.cells.number("seconds", values["seconds"], where)
        if "time" in values:
            known["time"] = self.cells.time(values["time"], where)
        if "attempt" in values:
            known["attempt"] = self.cells.attempt(values["attempt"], where)
            trial = as_text(values.get("trial"))
            task = known.get("task") or ("" if len(trial) > 3 else asked)  # a short trial is a number within its task
            known["trial"] = self.trials.of((task, trial, known.get("model", "")), known["attempt"])

    def _usage(self, values: Fields, exchange: Exchange | None, output: str, where: str) -> Usage | None:
        count = self.cells.count
        prompt = count("prompt_tokens", values.get("prompt_tokens"), where)
        completion = count("completion_tokens", values.get("completion_tokens"), where)
        total = count("total_tokens", values.get("total_tokens"), where)
        dollars = self.cells.number("cost", values.get("cost"), where)
        if prompt is None and completion is None:
            logged = (values.get("usage") and read_usage(values["usage"])) or (exchange and exchange.usage)
            if logged:
                return logged if dollars is None else replace(logged, dollars=dollars)
            if not total:
                return None if dollars is None else Usage(dollars=dollars)
            completion = min(total, len(output) // 4)  # only the split is a guess; the total is as logged
            return Usage(total - completion, completion, 0, dollars, estimated=True)
        if total:
            prompt = max(0, total - (completion or 0)) if prompt is None else prompt
            completion = max(0, total - prompt) if completion is None else completion
        cached = count("cached_tokens", values.get("cached_tokens"), where)
        return Usage(prompt or 0, completion or 0, cached or 0, dollars)


def _is_plain(value: Any) -> bool:
    return type(value) is str and not (value.startswith(("{", "[", '"{', '"[')) and _API_KEY.search(value))


def _is_missing(value: Any) -> bool:
    return value == "" or (not isinstance(value, str) and is_blank(value))
