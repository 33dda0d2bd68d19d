"""The samples of an Inspect evaluation, from a .json log or an .eval archive."""

from collections.abc import Iterator
from typing import Any

from prompt2loop.logs.calls.exchange import Exchange, read_exchange
from prompt2loop.logs.calls.messages import read_messages
from prompt2loop.logs.calls.scores import Score, judge
from prompt2loop.logs.calls.usage import read_usage, total_usage
from prompt2loop.logs.jsontext import as_list, as_object, as_text, dig, first
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading
from prompt2loop.logs.values import error_text, read_number, read_time
from prompt2loop.records import Run, Usage

# Correct, incorrect, partly correct and no answer.
_GRADES = {"C": "correct", "I": "incorrect", "P": "incorrect", "N": "incorrect"}


def _is_empty_log(record: Fields) -> bool:
    return "eval" in record and "plan" in record and not record.get("samples")


def recognises(record: Fields) -> bool:
    return all(key in record for key in ("epoch", "input", "target", "messages")) or _is_empty_log(record)


def read(record: Fields, reading: Reading) -> Run:
    if _is_empty_log(record):
        raise BrokenRecord(error_text(record.get("error")) or "the evaluation was logged without its samples")
    attachments = as_object(record.get("attachments")) | as_object(dig(record, "transcript", "content"))
    logged = _attached(as_list(record["messages"]), attachments)
    # Worked examples that came with the sample are assistant turns too, but they are marked as input.
    own = (at for at, turn in enumerate(logged) if turn.get("role") == "assistant" and turn.get("source") != "input")
    start = next(own, len(logged))
    reply = read_exchange(record["input"], _attached(record.get("output"), attachments), wrapped=True)
    written = read_messages(logged[start:]) or [turn for turn in reply.written if dig(record, "output", "choices")]
    exchange = Exchange(read_messages(logged[:start]) or reply.given, written)
    passed, complaint = judge(_scores(record), reading, graders=True)
    targets = record["target"] if isinstance(record["target"], list) else [record["target"]]
    return exchange.run(
        passed=passed,
        error=error_text(record.get("error")) or complaint,
        expected=as_text(targets[0]).strip() if len(targets) == 1 else None,
        task=as_text(record.get("id")),
        request_id=as_text(record.get("uuid")),
        model=reply.model,
        usage=_usage(record, reply),
        finish_reason=reply.finish_reason,
        seconds=read_number(record.get("total_time")),
        time=read_time(record.get("started_at") or dig(next(iter(as_list(record.get("events"))), None), "timestamp")),
    )


def _attached(value: Any, attachments: Fields) -> Any:
    """Long texts are stored once, and referred to by their hash."""
    if isinstance(value, str) and value.startswith(("attachment://", "tc://")):
        return attachments.get(value.partition("://")[2], value)
    if isinstance(value, list):
        return [_attached(item, attachments) for item in value]
    if isinstance(value, dict):
        return {key: _attached(item, attachments) for key, item in value.items()}
    return value


def _scores(record: Fields) -> Iterator[Score]:
    scores = as_object(record.get("scores")) or ({"score": record["score"]} if record.get("score") else {})
    completion = as_text(dig(next(iter(as_list(dig(record, "output", "choices"))), None), "message", "content"))
    for scorer, score in scores.items():
        value = score["value"]
        explanation = as_text(score.get("explanation"))
        # Matching scorers give the reply itself as their explanation.
        comment = "" if explanation in (score.get("answer"), completion) else explanation
        for name, part in value.items() if isinstance(value, dict) else [(scorer, value)]:
            yield name, _GRADES.get(as_text(part), part), comment


def _usage(record: Fields, reply: Exchange) -> Usage | None:
    """The usage of the model under test, without that of a model that graded it, where the names tell them apart."""
    by_model = as_object(first(record, "model_usage"))
    own = [counts for name, counts in by_model.items() if reply.model.startswith(name.rpartition("/")[2])]
    return total_usage(map(read_usage, own or by_model.values())) or reply.usage
