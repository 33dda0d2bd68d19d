"""LangSmith: runs from the API or an export, what its SDK posts and patches, and an experiment's CSV."""

from collections.abc import Iterator

from prompt2loop.logs.calls.exchange import read_settings
from prompt2loop.logs.calls.scores import Score
from prompt2loop.logs.calls.traces import Step, StepKind, read_traces
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.jsontext import as_list, as_object, as_text, dig, first, lone_text, unpacked
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.tables.names import roles_named
from prompt2loop.logs.values import error_text, read_number, read_time, read_verdict
from prompt2loop.records import Run

_KINDS: dict[str, StepKind] = {"llm": "model", "chat_model": "model", "tool": "tool"}
_NO_FEEDBACK = frozenset(["id", "run", "status", "error", "repetition", "session_name", "latency", "tokens"])


def _is_run(record: Fields) -> bool:
    return ("run_type" in record and ("inputs" in record or "trace_id" in record)) or "dotted_order" in record


def _is_experiment_row(record: Fields) -> bool:
    return "inputs" in record and "outputs" in record and ("reference_outputs" in record or "run" in record)


def _batched(record: Fields) -> list[Fields]:
    return [run for run in [*as_list(record.get("post")), *as_list(record.get("patch"))] if _is_run(as_object(run))]


def recognises(record: Fields) -> bool:
    return _is_run(record) or _is_experiment_row(record) or bool(_batched(record))


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    return read_traces(_runs(records, reading), _trace_of, _steps, reading)


def _runs(records: Iterator[Record], reading: Reading) -> Iterator[Record]:
    for where, record in records:
        if _is_experiment_row(record) and not _is_run(record):
            yield where, record | {"id": None}  # the id is the example's, and comes again with each repetition
        elif recognises(record) or "id" in record:
            for run in _batched(record) or [record]:
                yield from ((where, member) for member in _family(as_object(run), _trace_of(as_object(run))))
        else:
            reading.skip(where, "it is not a LangSmith run")


def _family(run: Fields, trace: str) -> Iterator[Fields]:
    yield run | {"trace_id": trace}
    for child in map(as_object, as_list(run.get("child_runs"))):
        yield from _family(child | {"parent_run_id": first(run, "id", "run_id")}, trace)


def _trace_of(run: Fields) -> str:
    return as_text(first(run, "trace_id", "parent_run_id", "id", "run_id"))


def _steps(records: list[Record], reading: Reading) -> Iterator[Step]:
    merged: dict[str, Record] = {}
    for where, run in records:
        fields = merged.setdefault(as_text(first(run, "id", "run_id")) or where, (where, {}))[1]
        fields.update({name: value for name, value in run.items() if first(run, name) is not None})
    for run_id, (where, run) in merged.items():
        kind: StepKind = _KINDS.get(as_text(run.get("run_type")), "other")
        parameters = as_object(dig(run, "extra", "invocation_params"))
        counts = {name: run.get(name) for name in ("prompt_tokens", "completion_tokens", "total_tokens")}
        cached = {"cached_tokens": dig(run, "prompt_token_details", "cache_read")}
        yield Step(
            where or f"run {run_id}",
            kind,
            id=run_id,
            parent=as_text(run.get("parent_run_id")),
            name=as_text(run.get("name")),
            start=read_time(run.get("start_time")),
            end=read_time(run.get("end_time")),
            error=_headline(error_text(run.get("error"))),
            input=unpacked(run.get("inputs")),
            output=lone_text(run.get("outputs")) if kind == "other" else unpacked(run.get("outputs")),
            call_id=as_text(dig(run, "extra", "tool_call_id")),
            usage=read_usage(counts | cached | {"total": run.get("tokens")}, run.get("total_cost")),
            model=as_text(first(parameters, "model", "model_name") or dig(run, "extra", "metadata", "ls_model_name")),
            settings=read_settings(parameters),
            expected=as_text(lone_text(run.get("reference_outputs"))) or None,
            scores=list(_feedback(run)),
        )


def _headline(error: str | None) -> str | None:
    """LangSmith writes the exception, then its whole traceback."""
    return error and (error.partition("Traceback (most recent call last)")[0].strip() or error.splitlines()[-1])


def _feedback(run: Fields) -> Iterator[Score]:
    for name, stats in as_object(run.get("feedback_stats")).items():
        yield name, dig(stats, "avg"), ""
    if not _is_run(run):
        for name, value in run.items():
            other_role = roles_named(name) - {"passed", "score", "failed"}
            scored = read_number(value) is not None or read_verdict(value) is not None
            if scored and name not in _NO_FEEDBACK and not other_role:
                yield name, value, ""
