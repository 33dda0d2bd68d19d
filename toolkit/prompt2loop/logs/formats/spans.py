"""OpenTelemetry spans as OTLP, Jaeger, Zipkin, Phoenix and the SDKs' console exporters write them."""

from collections.abc import Iterator
from typing import Any

from prompt2loop.logs.calls.attributes import flatten, has_call_attributes, read_step
from prompt2loop.logs.calls.traces import Step, read_traces
from prompt2loop.logs.jsontext import as_list, as_object, as_text, dig, first
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.values import read_number, read_time
from prompt2loop.records import Run

_RESOURCES = ("resourceSpans", "resource_spans", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_LOGS = (("resourceLogs", "resource_logs"), ("scopeLogs", "scope_logs"), ("logRecords", "log_records"))
_SPAN_IDS = ("spanId", "spanID", "span_id", "context.span_id")
_TRACE_IDS = ("traceId", "traceID", "trace_id", "context.trace_id")
_CONTEXTS = ("context", "spanContext", "_spanContext")


def recognises(record: Fields) -> bool:
    if any(key in record for key in (*_RESOURCES[:2], *_SCOPES, *_LOGS[0])) or (
        "traceID" in record and "spans" in record
    ):
        return True
    identified = bool(_identifier(record, _SPAN_IDS)) or ("traceId" in record and "name" in record)
    if identified and ("attributes" in record or "operationName" in record or "localEndpoint" in record):
        return True
    return has_call_attributes(record) or has_call_attributes(as_object(record.get("attributes")))


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    return read_traces(_spans(records, reading), lambda span: _identifier(span, _TRACE_IDS), read_spans, reading)


def _spans(records: Iterator[Record], reading: Reading) -> Iterator[Record]:
    for where, record in records:
        if not recognises(record):
            reading.skip(where, "it is not a span")
            continue
        spans = [record]
        is_log = any(key in record for key in _LOGS[0])
        for keys in _LOGS if is_log else (_RESOURCES, _SCOPES, ("spans",)):
            spans = [as_object(inner) for outer in spans for inner in as_list(first(outer, *keys)) or [outer]]
        for span in spans:
            with reading.skipping(where):
                if (found := _as_span(span) if is_log else span) is not None:
                    name = "" if found is record else f"span {_identifier(found, _SPAN_IDS)}"
                    yield ", ".join(filter(None, [where, name])), found


def _as_span(logged: Fields) -> Fields | None:
    """An event that was sent as a log record, as a span that has nothing else."""
    attributes = _attributes(logged)
    name = as_text(first(logged, "eventName", "event_name") or attributes.get("event.name"))
    if not name.startswith("gen_ai."):
        return None
    event = {"name": name, "attributes": attributes, "body": _plain(logged.get("body"))}
    ids = {key: logged[key] for key in (*_SPAN_IDS, *_TRACE_IDS) if key in logged}
    return ids | {"timestamp": first(logged, "timeUnixNano", "time_unix_nano"), "events": [event], "logged": True}


def _joined(spans: list[Record]) -> list[Record]:
    """Each span with the events that were logged apart from it."""
    joined: dict[str | int, Record] = {}
    for number, (where, span) in enumerate(sorted(spans, key=lambda each: "logged" in each[1])):
        key = _identifier(span, _SPAN_IDS) or number
        if "logged" in span and key in joined:
            where, owner = joined[key]
            joined[key] = where, owner | {"events": [*_events(owner), *span["events"]]}
        else:
            joined[number if key in joined else key] = where, span
    return list(joined.values())


def _event(event: Fields) -> tuple[str, Fields]:
    body = {"gen_ai.event.content": event["body"]} if event.get("body") else {}
    return as_text(event.get("name")), _attributes(event) | body


def _identifier(span: Fields, names: tuple[str, ...]) -> str:
    return as_text(first(span, *names) or first(as_object(first(span, *_CONTEXTS)), *names))


def read_spans(spans: list[Record], reading: Reading) -> Iterator[Step]:
    for where, span in _joined(spans):
        attributes = _attributes(span)
        events = [_event(as_object(event)) for event in _events(span)]
        if "logged" in span:  # the event of a whole call has the span's attributes
            attributes = {
                key: value for name, fields in events if name.endswith(".details") for key, value in fields.items()
            }
        step = read_step(where, as_text(first(span, "name", "operationName")), attributes, events)
        step.id = _identifier(span, _SPAN_IDS) or as_text(span.get("id"))
        step.parent = _parent(span)
        step.start = _time(
            first(span, "startTimeUnixNano", "start_time_unix_nano", "startTime", "start_time", "timestamp")
        )
        step.end = _time(first(span, "endTimeUnixNano", "end_time_unix_nano", "endTime", "end_time"))
        if step.start and not step.end and (microseconds := read_number(span.get("duration"))):
            step.end = step.start + microseconds / 1e6
        step.error = _error(span, attributes, events)
        yield step


def _events(span: Fields) -> list[Any]:
    return as_list(first(span, "events", "logs"))


def _attributes(span: Fields) -> Fields:
    logged = first(span, "attributes", "tags", "fields")
    if pairs := [pair for pair in as_list(logged) if isinstance(pair, dict) and "key" in pair]:
        return flatten({pair["key"]: _plain(pair.get("value")) for pair in pairs})
    loose = {key.removeprefix("attributes."): value for key, value in span.items() if "." in key}
    return flatten(loose | as_object(logged))


def _plain(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if not isinstance(value, dict) or len(value) != 1:
        return value
    ((kind, inner),) = value.items()
    if kind.startswith("array"):
        return [_plain(item) for item in inner.get("values", ())]
    if kind.startswith("kvlist"):
        return {pair["key"]: _plain(pair.get("value")) for pair in inner.get("values", ())}
    return inner if kind.lower().endswith("value") else value


def _parent(span: Fields) -> str:
    named = first(span, "parentSpanId", "parent_span_id", "parentId", "parent_id")
    references = [dig(reference, "spanID") for reference in as_list(span.get("references"))]
    return as_text(named or dig(span, "parentSpanContext", "spanId") or next(iter(references), ""))


def _time(value: Any) -> float | None:
    if isinstance(value, list) and len(value) == 2:  # seconds and nanoseconds, in JavaScript
        return read_time(value[0] + value[1] / 1e9)
    return read_time(value)


def _error(span: Fields, attributes: Fields, events: list[tuple[str, Fields]]) -> str | None:
    status = as_object(span.get("status"))
    code = first(status, "code", "status_code") or span.get("status_code") or attributes.get("otel.status_code")
    if not (code == 2 or "ERROR" in as_text(code).upper() or first(attributes, "error", "error.type")):
        return None
    raised = next((fields for _, fields in events if "exception.message" in fields), {})
    message = first(status, "message", "description") or first(span, "status_message")
    message = (
        message or first(attributes, "otel.status_description", "error.message") or raised.get("exception.message")
    )
    kind = as_text(attributes.get("error.type") or raised.get("exception.type"))
    text = as_text(message)
    return (text if kind.rpartition(".")[2] in text else f"{kind}: {text}".strip(": ")) or "the span's status is ERROR"
