"""Claude Code's session transcripts, and its `--output-format stream-json`.

A run is one request of the user's with all the work that it caused, that of sub-agents included.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from prompt2loop.logs.calls.exchange import Exchange, finish_reason
from prompt2loop.logs.calls.messages import read_message
from prompt2loop.logs.calls.usage import read_usage, total_usage
from prompt2loop.logs.jsontext import as_object, as_text, dig, first
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.values import elapsed, error_text, is_response_id, read_number, read_time
from prompt2loop.records import Message, Run, Usage

_BOOKKEEPING = ("leafUuid", "snapshot", "claude_code_version")
_NOT_THE_USER = ("<local-command-", "[Request interrupted", "<task-notification>")
_ADDED = re.compile(r"\s*<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics)>.*?</\1>\s*", re.DOTALL)
_COMMAND = re.compile(r"<command-(?:name|args)>([^<]*)</command-")
_EARLIER_TURNS = 40  # kept as context, so that a rule such as "read a file before editing it" can be judged


def recognises(record: Fields) -> bool:
    if record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict):
        return any(key in record for key in ("sessionId", "session_id", "parentUuid"))
    return "type" in record and any(key in record for key in _BOOKKEEPING)


@dataclass
class _Work:
    where: str
    session: str
    exchange: Exchange
    text: str = ""
    start: float | None = None
    end: float | None = None
    result: Fields = field(default_factory=dict)  # the line that closes a request in a stream
    before: Fields = field(default_factory=dict)  # the session's last such line before it
    turns: dict[str, Message] = field(default_factory=dict)
    usages: dict[str, Usage | None] = field(default_factory=dict)

    @property
    def answered(self) -> bool:
        return bool(self.exchange.written or self.exchange.error)

    def add_reply(self, record: Fields, where: str) -> None:
        """Each block of a reply has a line of its own, with the same id and the usage so far."""
        message = record["message"]
        read = [turn for turn in read_message(message, "assistant") if turn["role"] == "assistant"]
        if message.get("model") == "<synthetic>" or record.get("isApiErrorMessage"):  # written by the program
            self.exchange.error = read[0]["content"] if record.get("isApiErrorMessage") else self.exchange.error
            return
        key = as_text(message.get("id")) or where
        if key not in self.turns:
            self.turns[key] = {"role": "assistant", "content": ""}
            self.exchange.written.append(self.turns[key])
        turn = self.turns[key]
        for part in read:
            turn["content"] = "\n".join(filter(None, [turn["content"], part["content"]]))
            if calls := [call for call in part.get("tool_calls", ()) if call not in turn.get("tool_calls", ())]:
                turn.setdefault("tool_calls", []).extend(calls)
        usage, before = read_usage(message.get("usage"), record.get("costUSD")), self.usages.get(key)
        self.usages[key] = usage if usage and (not before or usage.tokens >= before.tokens) else before
        self.exchange.error = None
        self.exchange.finish_reason = finish_reason(message.get("stop_reason"))
        self.exchange.model = self.exchange.model or as_text(message.get("model"))

    def runs(self, reading: Reading) -> Iterator[Run]:
        if self.answered:
            with reading.skipping(self.where):
                yield self.exchange.run(
                    input=self.text,
                    usage=self._usage(),
                    time=self.start,
                    seconds=elapsed(self.start, self.end),
                    source=reading.locate(self.where),
                    request_id=next((key for key in self.turns if is_response_id(key)), ""),
                )

    def _usage(self) -> Usage | None:
        # A stream's messages have their counts from when they began, and its result leaves out sub-agents.
        counts = filter(None, [read_usage(self.result.get("usage")), total_usage(self.usages.values())])
        usage = max(counts, key=lambda usage: usage.tokens, default=None)
        return replace(usage or Usage(), dollars=dollars) if (dollars := self._own_cost()) else usage

    def _own_cost(self) -> float:
        """The logged cost is the process's running total. A resumed session has a new process, which starts at 0."""
        total, before = (read_number(line.get("total_cost_usd")) or 0 for line in (self.result, self.before))
        written, earlier = (_written_so_far(line) for line in (self.result, self.before))
        restarted = total < before or 0 < written < earlier + (dig(self.result, "usage", "output_tokens") or 0)
        return total if restarted else round(total - before, 12)

    def following(self, where: str, session: str) -> "_Work":
        earlier = [*self.exchange.given, *self.exchange.written][-_EARLIER_TURNS:] if session == self.session else []
        while earlier and earlier[0]["role"] == "tool":
            earlier.pop(0)
        before = self.result or self.before if session == self.session else {}
        return _Work(where, session, Exchange(earlier), before=before)


def _written_so_far(result: Fields) -> int:
    return sum(dig(counts, "outputTokens") or 0 for counts in as_object(result.get("modelUsage")).values())


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    request = _Work("", "", Exchange())
    for where, record in records:
        with reading.skipping(where):
            session = as_text(first(record, "sessionId", "session_id")) or request.session
            turns = read_message(record["message"], "user") if record.get("type") == "user" else []
            delegated = bool(record.get("isSidechain") or record.get("parent_tool_use_id")) and request.answered
            asked = "" if delegated else _user_request(record, turns)
            # A stream does not repeat the user's words, so a result is all that parts two requests.
            goes_on = request.result and record.get("type") in ("user", "assistant", "result")
            switched = session != request.session and not delegated
            if goes_on or switched or (asked and request.answered) or not request.where:
                yield from request.runs(reading)
                request = request.following(where, session)
            _add(request, record, [turn for turn in turns if turn["role"] == "tool" or not delegated], where)
            if asked:
                request.text, request.where, request.start = asked, where, read_time(record.get("timestamp"))
    yield from request.runs(reading)


def _user_request(record: Fields, turns: list[Message]) -> str:
    if len(turns) != 1 or turns[0]["role"] != "user" or record.get("isMeta") or record.get("isCompactSummary"):
        return ""
    text: str = turns[0]["content"]
    while added := _ADDED.match(text):
        text = text[added.end() :]
    if text.startswith("<command-"):
        return " ".join(_COMMAND.findall(text)).strip() or text
    return "" if text.startswith(_NOT_THE_USER) else text


def _add(request: _Work, record: Fields, turns: list[Message], where: str) -> None:
    exchange = request.exchange
    (exchange.written if exchange.written else exchange.given).extend(turns)
    if record.get("type") == "assistant":
        request.add_reply(record, where)
        request.end = read_time(record.get("timestamp"))
    elif record.get("type") == "result":
        request.result = record
        if record.get("is_error") or as_text(record.get("subtype")).startswith("error"):
            exchange.error = error_text(first(record, "result", "errors", "subtype")) or "the request failed"
        elif record.get("result") and not exchange.written:
            exchange.written.append({"role": "assistant", "content": as_text(record["result"])})
