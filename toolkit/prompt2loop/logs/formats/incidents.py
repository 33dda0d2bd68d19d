"""The entries of a plain-text error log, or of incident notes. Every one is a failure."""

from collections.abc import Iterator

from prompt2loop.logs.logfile import Reading, Record
from prompt2loop.logs.values import read_time
from prompt2loop.records import Run


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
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
