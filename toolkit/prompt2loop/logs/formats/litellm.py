"""LiteLLM's standard logging payload, and the rows of its proxy's spend logs."""

from dataclasses import replace

from prompt2loop.logs.calls.exchange import read_exchange, read_settings
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.jsontext import as_object, as_text, dig, first, unpacked
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading
from prompt2loop.logs.values import elapsed, error_text, read_time
from prompt2loop.records import Run


def recognises(record: Fields) -> bool:
    marks = ("response_cost", "spend", "error_str", "startTime")
    return "call_type" in record and "response" in record and any(key in record for key in marks)


def read(record: Fields, reading: Reading) -> Run:
    request = unpacked(record.get("messages")) or unpacked(record.get("proxy_server_request"))
    exchange = read_exchange(request, unpacked(record["response"]), wrapped=True)
    details = record.get("error_information") or dig(record, "metadata", "error_information")
    error = error_text(record.get("error_str")) or error_text(details)
    if not error and record.get("status") == "failure":
        error = "the call failed"
    if "embedding" in as_text(record["call_type"]):
        raise BrokenRecord("it is an embedding, which has no reply to check")
    if not error and (not exchange.written or exchange.written[-1]["content"] == "redacted-by-litellm"):
        raise BrokenRecord("LiteLLM logged it without its text; turn on the logging of messages")
    parameters = as_object(record.get("model_parameters"))
    exchange.add_system(first(parameters, "system", "instructions"))
    usage = read_usage(record, first(record, "response_cost", "spend"))
    if usage and exchange.usage:
        usage = replace(exchange.usage, dollars=usage.dollars)
    start = read_time(record.get("startTime"))
    return exchange.run(
        error=error,
        model=as_text(record.get("model")),
        usage=usage,
        settings=read_settings(parameters),
        time=start,
        request_id=as_text(first(record, "request_id", "id")),
        seconds=elapsed(start, read_time(record.get("endTime"))),
    )
