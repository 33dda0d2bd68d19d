"""Providers' response objects saved as they came, with the request's fields beside them or without."""

from prompt2loop.logs.calls.exchange import read_exchange
from prompt2loop.logs.jsontext import first
from prompt2loop.logs.logfile import Fields, Reading
from prompt2loop.logs.tables.names import roles_named
from prompt2loop.logs.values import read_time
from prompt2loop.records import Run


def recognises(record: Fields) -> bool:
    """With verdicts or costs beside it, a response is a row of someone's own table."""
    return _is_response(record) and not any(
        key not in ("status", "error")
        and roles_named(key) & {"passed", "failed", "score", "cost", "expected", "attempt"}
        for key in record
    )


def _is_response(record: Fields) -> bool:
    if record.get("object") in ("chat.completion", "text_completion", "response"):
        return True
    if record.get("type") == "message" and "stop_reason" in record:
        return True
    choices = first(record, "choices", "candidates")
    choice = choices[0] if isinstance(choices, list) else None
    return isinstance(choice, dict) and isinstance(first(choice, "message", "content"), dict)


def read(record: Fields, reading: Reading) -> Run:
    request = first(record, "request", "messages", "input", "contents", "prompt")
    if not _is_response(record) and not record.get("error"):
        raise KeyError("choices")
    if request is None:
        reading.note("These are responses without their requests, so the runs have no input.")
    exchange = read_exchange(request, record if _is_response(record) else {"error": {"message": record["error"]}})
    exchange.add_system(record.get("system"))
    return exchange.run(time=read_time(first(record, "created", "created_at", "timestamp")))
