"""The calls of W&B Weave, from its export or its API. An op and the model's calls within it are one trace."""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.logs.calls.attributes import flatten, under
from prompt2loop.logs.calls.scores import Score
from prompt2loop.logs.calls.traces import Step, StepKind, ancestors, read_traces
from prompt2loop.logs.calls.usage import read_usage, total_usage
from prompt2loop.logs.jsontext import as_list, as_object, as_text, dig
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.values import error_text, read_time
from prompt2loop.records import Run

_PROVIDER_CALL = re.compile(
    r"completions\.|responses\.|messages\.(?:create|stream)|generate_content|litellm\.a?completion|\.converse|\.chat\b",
    re.IGNORECASE,
)
_REACTIONS = {"👍": "pass", "👎": "fail"}


def recognises(record: Fields) -> bool:
    return "op_name" in record and "id" in record and any(key.partition(".")[0] == "inputs" for key in record)


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    return read_traces(records, lambda call: as_text(call.get("trace_id")), _steps, reading)


def _steps(records: list[Record], reading: Reading) -> list[Step]:
    steps = {step.id: step for step in sorted((_step(*record) for record in records), key=lambda step: step.start or 0)}
    within: dict[str, list[Step]] = {}
    for step in steps.values():
        step.parent = step.parent if step.parent in steps else ""
        if step.parent and step.kind == "other":  # it counts as one only if the model called a tool of its name
            step.kind = "tool"
        for outer in ancestors(step, steps):
            within.setdefault(outer.id, []).append(step)
    for example in [step for step in steps.values() if step.name.endswith("predict_and_score")]:
        _settle_example(example, within, steps)
    roots = [step for step in steps.values() if not step.parent]
    if len(roots) > 1 and all(step.kind != "model" for step in steps.values()):  # an export of one op's calls
        for root in roots:
            root.kind = "model"
    return list(steps.values())


def _settle_example(example: Step, within: dict[str, list[Step]], steps: dict[str, Step]) -> None:
    """An evaluation predicts, and then scores. The scorers' own calls of a model are not the work that is judged."""
    result, inner = as_object(example.output), within.get(example.id, [])
    predict = next((step for step in inner if step.parent == example.id), example)
    work = {step.id: step for step in [predict, *within.get(predict.id, ())]}
    for step in inner:
        if step.id not in work:
            steps.pop(step.id, None)
    judged = next((step for step in reversed(work.values()) if step.kind == "model"), predict)
    if judged is example:
        example.input, example.output = dig(example.input, "example"), result.get("output", result.get("model_output"))
    judged.kind = "model"
    judged.scores += _named_scores(as_object(result.get("scores")))
    for step in (example, predict):  # left there, they would go to the last example of the evaluation
        if step is not judged:
            judged.scores += [score for score in step.scores if score not in judged.scores]
            step.scores = []


def _step(where: str, call: Fields) -> Step:
    name = as_text(call["op_name"]).rpartition("/")[2].partition(":")[0]
    inputs, output, summary = (under(call, part) for part in ("inputs", "output", "summary"))
    inputs = {key: value for key, value in as_object(inputs).items() if key != "self"}
    stated = dig(under(call, "attributes"), "weave", "kind")
    is_model = stated == "llm" or _PROVIDER_CALL.search(name) or ("messages" in inputs and dig(output, "choices"))
    kind: StepKind = "model" if is_model else "other"
    return Step(
        where,
        kind,
        id=as_text(call["id"]),
        parent=as_text(call.get("parent_id")),
        name=name,
        start=read_time(call.get("started_at")),
        end=read_time(call.get("ended_at")),
        error=error_text(call.get("exception")),
        input=inputs,
        output=output,
        usage=None if is_model else total_usage(map(read_usage, as_object(dig(summary, "usage")).values())),
        scores=list(_feedback(dig(summary, "weave", "feedback") or call.get("feedback"))),
    )


def _feedback(entries: Any) -> Iterator[Score]:
    for entry in map(as_object, as_list(entries)):
        name, payload = as_text(entry.get("feedback_type")).rpartition(".")[2], as_object(entry.get("payload"))
        if reaction := _REACTIONS.get(as_text(payload.get("emoji"))[:1]):
            yield "reaction", reaction, ""
        else:
            yield from _named_scores({name: payload.get("output", payload.get("value"))})


def _named_scores(scores: Fields) -> list[Score]:
    return [(name, value, "") for name, value in flatten(scores).items() if isinstance(value, int | float)]
