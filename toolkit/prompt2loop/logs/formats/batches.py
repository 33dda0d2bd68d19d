"""OpenAI's and Anthropic's batch files. Requests and results are separate files, joined on `custom_id`."""

import sys
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain, islice

from prompt2loop.logs.calls.exchange import Exchange, read_exchange
from prompt2loop.logs.jsontext import as_object, as_text, dig, first
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading, Record
from prompt2loop.logs.values import error_text, read_time
from prompt2loop.records import Run

_COMPARED = 200


def _is_request(record: Fields) -> bool:
    return "custom_id" in record and isinstance(first(record, "body", "params"), dict)


def _is_result(record: Fields) -> bool:
    if "custom_id" not in record:
        return False
    if "result" in record:
        return dig(record, "result", "type") in ("succeeded", "errored", "canceled", "expired")
    response = as_object(record.get("response"))
    return "body" in response or "status_code" in response or (not response and isinstance(record.get("error"), dict))


def recognises(record: Fields) -> bool:
    return _is_request(record) or _is_result(record)


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    top = list(islice(records, _COMPARED))
    ids = {as_text(record["custom_id"]) for _, record in top if _is_result(record)}
    requests = _neighbouring_requests(ids, reading) if ids and not _is_request(top[0][1]) else {}
    for where, record in chain(top, records):
        with reading.skipping(where):
            if _is_request(record):
                requests[as_text(record["custom_id"])] = _request(record)
            if _is_result(record):
                yield _run(record, requests.get(as_text(record["custom_id"])), reading.locate(where), reading)
            elif not _is_request(record):
                raise BrokenRecord("it is neither a request nor a result of a batch")
    if not reading.file.runs and requests:
        alone = "it has the requests of a batch, but no replies. Give the batch's output file with it."
        note = "These are the requests of a batch. Its runs are counted with the file of its results."
        reading.accompany(_is_result, alone, note)


def _request(record: Fields) -> Exchange:
    exchange = read_exchange(first(record, "body", "params"), None)
    for turn in exchange.given:
        if turn["role"] == "system":
            turn["content"] = sys.intern(turn["content"])  # every request is held until its result comes
    return exchange


def _neighbouring_requests(ids: set[str], reading: Reading) -> dict[str, Exchange]:
    """Batches often number their requests alike, so among the files that have these ids the nearest name wins."""
    candidates = []
    for name, records in reading.neighbours():
        if (opening := next(records, None)) and _is_request(opening[1]):
            shared = sum(as_text(record.get("custom_id")) in ids for _, record in chain([opening], records))
            candidates.append((shared, SequenceMatcher(None, name, reading.file.name).ratio(), name))
    if not candidates or not max(candidates)[0]:
        return {}
    shared, _, best = max(candidates)
    rivals = ", although others have the same ids" if sum(count == shared for count, _, _ in candidates) > 1 else ""
    reading.note(f"The requests were taken from {best}{rivals}.")
    records = next(records for name, records in reading.neighbours() if name == best)
    return {as_text(record["custom_id"]): _request(record) for _, record in records if _is_request(record)}


def _run(record: Fields, request: Exchange | None, source: str, reading: Reading) -> Run:
    if request is None:
        reading.note("Some results have no request, and so no input. Give the batch's input file with this one.")
    result = as_object(record.get("result"))
    response = as_object(record.get("response"))
    exchange = read_exchange(None, result.get("message") or response or None, wrapped=True)
    error = error_text(first(record, "error") or result.get("error"))
    if result.get("type") in ("canceled", "expired"):
        error = f"the request was {result['type']}"
    if request:
        exchange.given, exchange.settings = request.given, request.settings
        exchange.model = exchange.model or request.model
    if not (exchange.written or exchange.error or error):
        raise BrokenRecord("it has no reply")
    return exchange.run(error=error, time=read_time(as_object(response.get("body")).get("created")), source=source)
