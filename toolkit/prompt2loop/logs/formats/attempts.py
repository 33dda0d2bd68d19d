"""The attempts that prompt2loop's own loop records, one a line."""

from dataclasses import replace

from prompt2loop.logs.calls.exchange import Exchange, read_exchange
from prompt2loop.logs.calls.messages import read_tool_calls
from prompt2loop.logs.jsontext import as_text
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading
from prompt2loop.logs.values import read_count, read_number, read_time, read_verdict
from prompt2loop.records import Run, Usage

_VERSION = 1


def recognises(record: Fields) -> bool:
    return "prompt2loop" in record and "attempt" in record


def read(record: Fields, reading: Reading) -> Run:
    if record["prompt2loop"] != _VERSION:
        raise BrokenRecord(f"it is in version {record['prompt2loop']} of the format; upgrade prompt2loop to read it")
    asked, output = record["input"], as_text(record["output"])
    exchange = Exchange([{"role": "user", "content": asked}]) if isinstance(asked, str) else read_exchange(asked, None)
    calls = read_tool_calls(record.get("tool_calls"))
    if output or calls or not record.get("error"):
        exchange.written = [{"role": "assistant", "content": output, **({"tool_calls": calls} if calls else {})}]
    given, made, cached = (read_count(record.get(f"{kind}_tokens")) or 0 for kind in ("prompt", "completion", "cached"))
    run = exchange.run(
        error=as_text(record.get("error")),
        system=as_text(record.get("system")),
        trial=as_text(record.get("trial")),
        attempt=read_count(record["attempt"]),
        model=as_text(record.get("model")),
        usage=Usage(given, made, cached, read_number(record.get("dollars")), record.get("estimated") is True),
        seconds=read_number(record.get("seconds")),
        time=read_time(record.get("time")),
        finish_reason=as_text(record.get("finish_reason")),
    )
    # A checker that crashed leaves an error, but no verdict.
    return replace(run, passed=read_verdict(record.get("passed")))
