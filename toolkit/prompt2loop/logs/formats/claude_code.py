"""Claude Code's session transcripts, and its `--output-format stream-json`.

A run is one request of the user's with all the work that it caused, that of sub-agents included.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from prompt2loop.logs.calls.exchange import Exchange, finish_reason
from prompt2loop.logs.calls.messages import read_message
from prompt2loop.logs.calls.usage import read_usage, total_usage
from prompt2loop.logs.jsontext import as_text, first
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.values import elapsed, read_number, read_time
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
class _Request:
    where: str
    session: str
    exchange: Exchange
    text: str = ""
    start: float | None = None
    end: float | None = None
    dollars: float | None = None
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

    def run(self, reading: Reading) -> Run:
        usage = total_usage(self.usages.values())
        return self.exchange.run(
            input=self.text,
            usage=replace(usage, dollars=self.dollars) if usage and self.dollars else usage,
            time=self.start,
            seconds=elapsed(self.start, self.end),
            source=reading.locate(self.where),
        )

    def following(self, where: str, session: str) -> "_Request":
        earlier = [*self.exchange.given, *self.exchange.written][-_EARLIER_TURNS:] if session == self.session else []
        while earlier and earlier[0]["role"] == "tool":
            earlier.pop(0)
        return _Request(where, session, Exchange(earlier))


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    request = _Request("", "", Exchange())
    for where, record in records:
        finished = None
        with reading.skipping(where):
            session = as_text(first(record, "sessionId", "session_id")) or request.session
            turns = read_message(record["message"], "user") if record.get("type") == "user" else []
            delegated = bool(record.get("isSidechain") or record.get("parent_tool_use_id")) and request.answered
            asked = "" if delegated else _user_request(record, turns)
            if (asked and request.answered) or not request.where or (session != request.session and not delegated):
                finished, request = request, request.following(where, session)
            _add(request, record, [turn for turn in turns if turn["role"] == "tool" or not delegated], where)
            if asked:
                request.text, request.where, request.start = asked, where, read_time(record.get("timestamp"))
        if finished and finished.answered:
            yield finished.run(reading)
    if request.answered:
        yield request.run(reading)


def _user_request(record: Fields, turns: list[Message]) -> str:
    if len(turns) != 1 or turns[0]["role"] != "user" or record.get("isMeta") or record.get("isCompactSummary"):
        return ""
    text: str = turns[0]["content"]
    while added := _ADDED.match(text):
        text = text[added.end() :]
    if text.startswith("<command-"):
        return " ".join(_COMMAND.findall(text)).strip() or text
    return "" if text.startswith(_NOT_THE_USER) else text


def _add(request: _Request, record: Fields, turns: list[Message], where: str) -> None:
    exchange = request.exchange
    (exchange.written if exchange.written else exchange.given).extend(turns)
    if record.get("type") == "assistant":
        request.add_reply(record, where)
        request.end = read_time(record.get("timestamp"))
    elif record.get("type") == "result":
        request.dollars = read_number(record.get("total_cost_usd"))
        if record.get("is_error"):
            exchange.error = as_text(first(record, "result", "subtype"))
