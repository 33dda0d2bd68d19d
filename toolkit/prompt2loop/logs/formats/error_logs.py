"""Logs that tell only of failures: plain text, and an application's records with levels and messages but no output."""

from collections.abc import Iterator

from prompt2loop.logs.jsontext import as_text, first
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.tables.names import roles_named
from prompt2loop.logs.values import error_text, read_time
from prompt2loop.records import Run

_LEVEL = ("level", "levelname", "severity", "log.level")
_MESSAGE = ("message", "msg", "event")
_FAILURES = ("error", "err", "critical", "fatal", "severe", "50", "60")  # pino writes its levels as numbers


def is_structured(record: Fields) -> bool:
    return first(record, *_LEVEL) is not None and first(record, *_MESSAGE) is not None


def has_outputs(record: Fields) -> bool:
    return any(roles_named(key) & {"output", "messages"} for key in record)


def read_structured(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    reading.note("No field was recognised as the model's output, so only the entries logged as errors were read.")
    for where, record in records:
        if as_text(first(record, *_LEVEL)).lower() in _FAILURES:
            details = error_text(first(record, "error", "err", "exception", "exc_info"))
            yield Run(
                as_text(first(record, "input", "prompt")),
                "",
                passed=False,
                error=": ".join(filter(None, [as_text(first(record, *_MESSAGE)), details])),
                time=read_time(first(record, "timestamp", "time", "ts", "asctime", "@timestamp")),
                source=reading.locate(where),
            )


def read_plain(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    reading.note("This is plain text. Each entry was read as one failed run, so it supports no failure rate.")
    for where, entry in records:
        # A pasted exchange that says nothing against the reply is left for the checks to judge.
        failed = bool(entry["error"] or entry.get("expected"))
        yield Run(
            entry.get("input", ""),
            entry.get("output", ""),
            passed=False if failed else None,
            error=entry["error"] or None,
            expected=entry.get("expected"),
            time=read_time(entry.get("time")),
            source=reading.locate(where),
        )
