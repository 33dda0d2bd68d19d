"""Verdicts that a tool keeps in another record, or another file, than the call."""

import pytest

import prompt2loop as p2l
from tests.logs.reading import OPENING, as_csv, gist, jsonl, read, say

OBSERVATIONS = [
    {"id": f"o{n}", "trace_id": f"t{n}", "type": "GENERATION", "input": OPENING, "output": f"At {n}."} for n in range(3)
]
SCORE = {"name": "correctness", "data_type": "NUMERIC", "observation_id": "", "string_value": "", "comment": ""}
SCORES = [
    SCORE | {"trace_id": "t0", "value": 0, "comment": "wrong hour"},
    SCORE | {"trace_id": "t1", "value": 0, "observation_id": "o1", "data_type": "CATEGORICAL", "string_value": "good"},
]


@pytest.mark.parametrize("written", [as_csv, lambda rows: jsonl(*rows)])
def test_langfuse_scores_in_a_file_of_their_own(tmp_path, written):
    (tmp_path / "observations").write_text(written(OBSERVATIONS))
    (tmp_path / "scores").write_text(written(SCORES))
    runs = list(p2l.read_logs(tmp_path))
    assert [(run.passed, run.error) for run in runs] == [(False, "correctness: wrong hour"), (True, None), (None, None)]
    with pytest.raises(p2l.InputError, match="Give the observations"):
        list(p2l.read_logs(tmp_path / "scores"))


def test_scores_that_come_later_reach_the_runs_of_an_audit(tmp_path):
    (tmp_path / "observations").write_text(jsonl(*OBSERVATIONS))
    audit = p2l.Audit.from_text("Be brief.")
    audit.load_logs(tmp_path)
    (tmp_path / "scores").write_text(jsonl(*SCORES))
    audit.load_logs(tmp_path)
    assert (audit.runs().total, audit.logs.failure_rate) == (3, 0.5)


def typed(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": key, "value": typed(inner)} for key, inner in value.items()]}}
    return {"stringValue": value}


IDS = {"traceId": "t", "spanId": "s"}
GRADE = {"gen_ai.evaluation.name": "tone", "gen_ai.evaluation.score.label": "fail", "gen_ai.evaluation.score.value": 2}


def test_opentelemetry_events_on_a_span():
    details = {
        "gen_ai.system_instructions": "Be brief.",
        "gen_ai.input.messages": OPENING[1:],
        "gen_ai.output.messages": [say("assistant", "At six.")],
    }
    events = [{"name": "details", "attributes": details}, {"name": "gen_ai.evaluation.result", "attributes": GRADE}]
    (run,), _ = read(IDS | {"attributes": {"gen_ai.operation.name": "chat"}, "events": events})
    assert (*gist(run), run.error) == ("Be brief.", "Tide?", "At six.", False, "tone scored fail")


@pytest.mark.parametrize("with_span", [True, False])
def test_opentelemetry_events_as_log_records(with_span):
    records = [
        IDS | {"eventName": "gen_ai.system.message", "body": typed({"content": "Be brief."})},
        IDS | {"attributes": {"event.name": "gen_ai.user.message"}, "body": typed({"content": "Tide?"})},
        IDS | {"body": typed("cache warmed")},
        IDS | {"eventName": "gen_ai.choice", "body": {"kvlistValue": 1}},
        IDS | {"eventName": "gen_ai.choice", "body": typed({"message": {"content": "At six."}})},
        IDS | {"eventName": "gen_ai.evaluation.result", "attributes": GRADE},
    ]
    span = IDS | {"attributes": {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 9}}
    (run,), file = read(jsonl({"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}, *[span] * with_span))
    assert (*gist(run), file.skipped) == ("Be brief.", "Tide?", "At six.", False, 1)
    assert (run.usage and run.usage.tokens) == (9 if with_span else None)


def test_openai_evals():
    def item(passed, **sample):
        sample = {"input": OPENING, "output": [say("assistant", "At six.")], "error": None} | sample
        return {"object": "eval.run.output_item", "results": [{"name": "hour", "passed": passed}], "sample": sample}

    items = [item(True), item(False), item(False, output=[], error={"code": "429", "message": "Slow down"})]
    runs, _ = read({"object": "list", "data": items})
    assert gist(runs[0]) == ("Be brief.", "Tide?", "At six.", True)
    assert [(run.output, run.error) for run in runs[1:]] == [("At six.", "hour failed"), ("", "429: Slow down")]
