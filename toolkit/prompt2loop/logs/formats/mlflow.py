"""MLflow's traces, as `Trace.to_json` writes them or as the rows of `search_traces`."""

from collections.abc import Iterator

from prompt2loop.logs.calls.scores import Score, is_bad
from prompt2loop.logs.calls.traces import Step, read_traces
from prompt2loop.logs.formats.spans import read_spans
from prompt2loop.logs.jsontext import as_list, as_object, as_text, decoded, dig, first
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.values import read_time
from prompt2loop.records import Run

_WORDS = {"yes": "pass", "true": "pass", "no": "fail", "false": "fail"}


def _info(record: Fields) -> Fields:
    return as_object(record.get("info")) or record


def _trace_of(record: Fields) -> str:
    return as_text(first(_info(record), "trace_id", "request_id"))


def recognises(record: Fields) -> bool:
    whole = {"info", "data"} <= record.keys() or (
        "request" in record and not {"spans", "assessments"}.isdisjoint(record)
    )
    return whole and bool(_trace_of(record)) and not {"state", "status"}.isdisjoint(_info(record))


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    return read_traces(records, _trace_of, _steps, reading)


def _steps(records: list[Record], reading: Reading) -> list[Step]:
    where, record = records[-1]
    info, data = _info(record), as_object(record.get("data")) or record
    steps = list(read_spans([(where, as_object(span)) for span in as_list(data.get("spans"))], reading))
    if not steps:
        request, response = (first(data, side) or info.get(f"{side}_preview") for side in ("request", "response"))
        start = read_time(first(info, "request_time", "timestamp_ms"))
        steps = [Step(where, "other", start=start, input=request, output=response)]
    # An assessment that another has overridden is kept, and marked as not valid.
    assessments = [each for each in map(as_object, as_list(info.get("assessments"))) if each.get("valid") is not False]
    answers = (
        dig(each, "expectation", "value")
        for each in assessments
        if _name(each).endswith(("response", "answer", "output"))
    )
    expected = next(filter(None, map(as_text, answers)), None)
    for step in steps:
        step.input, step.output, step.expected = decoded(step.input), decoded(step.output), expected
    failed = as_text(first(info, "state", "status")).endswith("ERROR") and not any(step.error for step in steps)
    scores = [_score(each) for each in assessments if dig(each, "feedback", "value") is not None]
    return [*steps, Step(where, "other", error="the trace's state is ERROR" if failed else None, scores=scores)]


def _name(assessment: Fields) -> str:
    return as_text(first(assessment, "assessment_name", "name"))


def _score(assessment: Fields) -> Score:
    """MLflow's judges answer yes to a reply that passes, whatever they are called."""
    name, value = _name(assessment), assessment["feedback"]["value"]
    return name, value if is_bad(name) else _WORDS.get(str(value).lower(), value), as_text(assessment.get("rationale"))
