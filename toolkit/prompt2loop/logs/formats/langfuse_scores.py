"""Langfuse's scores, which its scheduled exports and its API keep apart from the traces that they judge."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import takewhile

from prompt2loop.logs.calls.scores import Score
from prompt2loop.logs.jsontext import as_list, as_object, as_text, first
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.records import Run

NAME = "Langfuse scores"

_TRACE_MARKS = ("bookmarked", "htmlPath")
_NO_SCORES = frozenset(
    ["input", "output", "tags", "tracetags", "toolcalls", "toolcallnames", "observations", "comments"]
)


def recognises(record: Fields) -> bool:
    typed = first(record, "dataType", "data_type") in ("NUMERIC", "BOOLEAN", "CATEGORICAL", "TEXT", "CORRECTION")
    return typed and "name" in record and ("traceId" in record or "trace_id" in record)


def score_of(record: Fields) -> Score:
    categorical = first(record, "dataType", "data_type") == "CATEGORICAL"
    value = first(record, "stringValue", "string_value", "value") if categorical else record.get("value")
    return as_text(record.get("name")), value, as_text(record.get("comment"))


def scores_on(logged: Fields) -> Iterator[Score]:
    for score in as_list(logged.get("scores")):
        if isinstance(score, dict):
            yield score_of(score)
    # A table's export has a column for each score, and a list of values in each cell.
    for name, cell in (logged | as_object(logged.get("scores"))).items():
        if name != "scores" and name.lower().replace("_", "") not in _NO_SCORES:
            yield from ((name, value, "") for value in as_list(cell) if isinstance(value, int | float | str))


def is_trace(record: Fields) -> bool:
    return "id" in record and "timestamp" in record and any(mark in record for mark in _TRACE_MARKS)


def neighbouring_scores(reading: Reading) -> Mapping[str, list[Score]]:
    """By the id of the observation that they judge, or else of the trace."""
    if NAME not in reading.shared:
        scores: dict[str, list[Score]] = defaultdict(list)
        for _, records in reading.neighbours():
            for _, record in takewhile(lambda each: recognises(each[1]) or is_trace(each[1]), records):
                if is_trace(record):  # a file of traces has their scores, and a file of their observations does not
                    scores[as_text(record["id"])] += scores_on(record)
                elif judged := first(record, "observationId", "observation_id", "traceId", "trace_id"):
                    scores[as_text(judged)].append(score_of(record))
        reading.shared[NAME] = dict(scores)
    found: Mapping[str, list[Score]] = reading.shared[NAME]
    return found


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    alone = "it has Langfuse's scores, but not what they judge. Give the observations or the traces with it."
    note = "These are scores. They give verdicts to the Langfuse runs that were loaded together with them."
    reading.accompany(lambda record: not recognises(record), alone, note)
    return iter(())
