"""Langfuse: a downloaded trace, the API's traces and observations, and exports of either table as JSON or CSV."""

from collections.abc import Iterator
from typing import Any

from prompt2loop.logs.calls.attributes import flatten, read_step
from prompt2loop.logs.calls.exchange import read_settings
from prompt2loop.logs.calls.messages import is_conversation, read_messages
from prompt2loop.logs.calls.traces import Step, StepKind, read_traces
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.formats.langfuse_scores import is_trace, neighbouring_scores, scores_on
from prompt2loop.logs.jsontext import as_list, as_object, as_text, decoded, dig, first, unpacked
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading, Record
from prompt2loop.logs.values import read_time
from prompt2loop.records import Run

_TYPES = ("GENERATION", "SPAN", "EVENT", "TOOL", "AGENT", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL")
_KINDS: dict[str, StepKind] = {"GENERATION": "model", "TOOL": "tool"}
# What the bridge from the Claude Agent SDK logs for a turn whose input it has lost.
_LOST_INPUT = {"content": "role"}


def _is_observation(record: Fields) -> bool:
    return record.get("type") in _TYPES and ("traceId" in record or "trace_id" in record)


def recognises(record: Fields) -> bool:
    observations = record.get("observations")
    nested = isinstance(observations, list) and any(_is_observation(as_object(item)) for item in observations[:3])
    return nested or _is_observation(record) or is_trace(record) or is_trace(as_object(record.get("trace")))


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    return read_traces(records, lambda record: as_text(first(record, "traceId", "trace_id", "id")), _steps, reading)


def _steps(records: list[Record], reading: Reading) -> list[Step]:
    steps = list(_logged_steps(records))
    apart = neighbouring_scores(reading)
    trace = as_text(first(records[0][1], "traceId", "trace_id"))
    if trace in apart and all(step.id != trace for step in steps):
        steps.append(Step(records[0][0], "other", id=trace))
    for step in steps:
        step.scores += [score for score in apart.get(step.id, ()) if score not in step.scores]
    return steps


def _logged_steps(records: list[Record]) -> Iterator[Step]:
    for where, record in records:
        if _is_observation(record):
            yield _step(where, record)
            continue
        if not recognises(record):
            raise BrokenRecord("it is neither a trace nor an observation")
        trace = as_object(record.get("trace")) or record
        yield _step(where, trace | {"scores": first(record, "scores") or trace.get("scores")})
        for observation in as_list(first(record, "observations") or trace.get("observations")):
            if isinstance(observation, dict):  # the API's list of traces has only their ids
                yield _step(f"{where}, observation {observation.get('id')}".removeprefix(", "), observation)


def _step(where: str, logged: Fields) -> Step:
    fields = {key.lower().replace("_", ""): value for key, value in logged.items()}
    counts = first(fields, "usagedetails", "usage")
    counts = as_object(counts) or {
        "input": first(fields, "inputusage", "prompttokens", "inputtokens"),
        "output": first(fields, "outputusage", "completiontokens", "outputtokens"),
    }
    cost = first(fields, "totalcost", "calculatedtotalcost") or dig(fields.get("costdetails"), "total")
    failed = fields.get("level") == "ERROR"
    step = Step(
        where,
        _KINDS.get(as_text(fields.get("type")), "other"),
        id=as_text(fields.get("id")),
        parent=as_text(fields.get("parentobservationid")),
        name=as_text(fields.get("name")),
        start=read_time(first(fields, "starttime", "timestamp")),
        end=read_time(fields.get("endtime")),
        error=(as_text(fields.get("statusmessage")) or "logged at level ERROR") if failed else None,
        input=None if unpacked(fields.get("input")) == _LOST_INPUT else decoded(fields.get("input")),
        output=decoded(fields.get("output")),
        usage=read_usage(counts, cost),
        model=as_text(first(fields, "model", "providedmodelname")),
        settings=read_settings(fields.get("modelparameters")),
        scores=list(scores_on(logged)),
    )
    if step.kind != "other":
        _add_span_attributes(step, as_object(dig(fields.get("metadata"), "attributes")))
    return step


def _add_span_attributes(step: Step, attributes: Fields) -> None:
    """An observation that came through OpenTelemetry keeps its span's attributes, which name the roles."""
    span = read_step(step.where, step.name, flatten(attributes), [])
    step.name, step.call_id, step.system = span.name, span.call_id, span.system
    if step.kind == "model":
        step.input = span.input if _has_text(span.input) else step.input
        step.output = span.output if not step.output and _has_text(span.output) else step.output


def _has_text(messages: Any) -> bool:
    return is_conversation(messages) and any(message["content"] for message in read_messages(messages))
