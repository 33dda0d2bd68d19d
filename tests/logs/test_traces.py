"""Langfuse, LangSmith and OpenTelemetry."""

import json

import pytest

from prompt2loop.records import InputError, Usage
from tests.logs.reading import OPENING, as_csv, call, completion, gist, jsonl, read, say

CALLING = say("assistant", "", tool_calls=[call("c1", "tide", port="Brest")])
RESULT = say("tool", "no such port", tool_call_id="c1")


def observation(second, kind="GENERATION", trace="t1", **fields):
    usage = {"usageDetails": {"input": 10, "output": 2, "total": 12}, "totalCost": 0.25} if kind == "GENERATION" else {}
    return {
        "id": f"o{second}",
        "traceId": trace,
        "type": kind,
        "startTime": f"2025-03-01T10:00:0{second}Z",
        **usage,
        **fields,
    }


AGENT = [
    observation(3, input=[*OPENING, CALLING, RESULT], output=say("assistant", "Unknown.")),
    observation(2, "TOOL", name="tide", level="ERROR", statusMessage="no such port"),
    observation(1, input=OPENING, output=CALLING),
]
TRACE = {"id": "t1", "timestamp": "2025-03-01T10:00:00Z", "bookmarked": False, "public": False}
COLUMNS = dict.fromkeys(name for step in AGENT for name in step)


def assert_is_the_agents_run(run):
    assert (run.system, run.input, run.output) == ("Be brief.", "Tide?", "Unknown.")
    assert [turn["role"] for turn in run.messages] == ["user", "assistant", "tool", "assistant"]
    assert run.messages[2] == RESULT | {"name": "tide", "is_error": True}
    assert (run.history, run.usage.prompt_tokens, run.usage.completion_tokens) == (1, 20, 4)


@pytest.mark.parametrize(
    "export",
    [
        {"trace": TRACE, "observations": AGENT},
        TRACE | {"observations": AGENT},
        {"data": AGENT, "meta": {}},
        jsonl(*AGENT),
        as_csv([COLUMNS | step for step in AGENT]),
    ],
    ids=["download", "api trace", "api observations", "jsonl", "csv"],
)
def test_langfuse_calls_that_continue_one_another_are_one_run(export):
    (run,), file = read(export)
    assert_is_the_agents_run(run)
    assert (file.format, run.usage.dollars, run.passed) == ("Langfuse", 0.5, None)


@pytest.mark.parametrize(
    ("scores", "passed"),
    [
        ({"correctness": 1, "toxicity": 0}, True),
        ({"correctness": 0}, False),
        ({"toxicity": 0}, None),
        ({"correctness": 1, "hallucination": 1}, False),
        ({"length": 0}, None),
    ],
)
def test_langfuse_scores_are_verdicts_only_where_their_meaning_is_clear(scores, passed):
    trace = TRACE | {"scores": [{"name": name, "value": value} for name, value in scores.items()]}
    assert read({"trace": trace, "observations": AGENT})[0][0].passed is passed


def test_langfuse_table_of_traces():
    row = TRACE | {"input": json.dumps("Tide?"), "output": json.dumps('Say "low".'), "tags": ["beta"], "accuracy": [0]}
    (run,), _ = read(as_csv([row]))
    assert gist(run) == ("", "Tide?", 'Say "low".', False)


def test_other_prompts_of_a_trace_are_other_runs_and_a_repeat_is_a_retry():
    runs, _ = read(
        [
            observation(1, input=[say("system", "Route it."), say("user", "Tide?")], output="weather"),
            observation(2, input=OPENING, level="ERROR", statusMessage="429"),
            observation(3, trace="t2", input=OPENING, output="High."),
            observation(4, input=OPENING, output="Low."),
        ]
    )
    by_output = {run.output: run for run in runs}
    assert (by_output["weather"].system, by_output[""].error, by_output["Low."].attempt) == ("Route it.", "429", 2)
    assert by_output[""].trial == by_output["Low."].trial != by_output["High."].trial


def smith(second, kind, **fields):
    return {
        "id": f"r{second}",
        "trace_id": "r0",
        "parent_run_id": "r0" if second else None,
        "run_type": kind,
        "start_time": f"2025-03-01T10:00:0{second}",
        **fields,
    }


def generated(message):
    return {
        "generations": [[{"text": "", "message": message}]],
        "llm_output": {"token_usage": {"prompt_tokens": 10, "completion_tokens": 2}},
    }


SMITH = [
    smith(0, "chain", inputs={"input": "Tide?"}, outputs={"output": "Unknown."}, prompt_tokens=20, completion_tokens=4),
    smith(1, "llm", inputs={"messages": [OPENING]}, outputs=generated(CALLING)),
    smith(2, "tool", name="tide", inputs={}, error="no such port\n\nTraceback (most recent call last):\n  File"),
    smith(
        3, "llm", inputs={"messages": [[*OPENING, CALLING, RESULT]]}, outputs=generated(say("assistant", "Unknown."))
    ),
]
POSTS = [run | {"outputs": {}, "error": None} for run in SMITH]
PATCHES = [
    {"id": run["id"], "trace_id": "r0", "dotted_order": "x", "outputs": run.get("outputs"), "error": run.get("error")}
    for run in SMITH
]


@pytest.mark.parametrize(
    "export",
    [
        jsonl(*SMITH),
        jsonl(*POSTS, *PATCHES),
        {"post": POSTS, "patch": PATCHES},
        SMITH[0] | {"child_runs": SMITH[1:]},
        as_csv([dict.fromkeys(name for run in SMITH for name in run) | run for run in SMITH]),
    ],
    ids=["runs", "posts and patches", "batch", "nested", "csv"],
)
def test_langsmith_usage_is_counted_once(export):
    (run,), file = read(export)
    assert_is_the_agents_run(run)
    assert file.format == "LangSmith"


def test_langsmith_experiment_csv():
    row = {
        "id": "e1",
        "inputs": {"question": "Tide?"},
        "reference_outputs": {"answer": "Low."},
        "outputs": {"answer": "High."},
    }
    row |= {
        "run": {},
        "status": "success",
        "error": "",
        "latency": 0.4,
        "tokens": 50,
        "total_cost": 0.01,
        "correctness": 0.0,
    }
    first, second = read(as_csv([row, row | {"outputs": {"answer": "Low."}, "correctness": 1.0}]))[0]
    assert (gist(first), first.expected, second.passed) == (("", "Tide?", "High.", False), "Low.", True)
    assert (first.usage.tokens, first.usage.dollars) == (50, 0.01)


def parts(role, text):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])


CONVENTIONS = {
    "genai": {
        "gen_ai.system_instructions": json.dumps([{"type": "text", "content": "Be brief."}]),
        "gen_ai.input.messages": parts("user", "Tide?"),
        "gen_ai.output.messages": parts("assistant", "Low."),
        "gen_ai.usage.input_tokens": 30,
        "gen_ai.usage.output_tokens": 4,
    },
    "openllmetry": {f"gen_ai.prompt.{at}.{key}": turn[key] for at, turn in enumerate(OPENING) for key in turn}
    | {"gen_ai.completion.0.content": "Low.", "gen_ai.usage.prompt_tokens": 30, "gen_ai.usage.completion_tokens": 4},
    "openinference": {
        f"llm.input_messages.{at}.message.{key}": turn[key] for at, turn in enumerate(OPENING) for key in turn
    }
    | {
        "llm.output_messages.0.message.contents.0.message_content.text": "Low.",
        "llm.token_count.prompt": 30,
        "llm.token_count.completion": 4,
    },
    "bodies only": {
        "openinference.span.kind": "LLM",
        "input.value": json.dumps({"messages": OPENING}),
        "output.value": json.dumps(completion("Low.")),
    },
    "vercel": {
        "ai.prompt.messages": json.dumps(OPENING),
        "ai.response.text": "Low.",
        "ai.usage.promptTokens": 30,
        "ai.usage.completionTokens": 4,
    },
}


def otlp(attributes, **fields):
    pairs = [
        {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": str(value)}}
        for key, value in attributes.items()
    ]
    return {"traceId": "t", "spanId": "s", "name": "chat", "attributes": pairs, **fields}


def resource(*spans):
    return {"resourceSpans": [{"resource": {}, "scopeSpans": [{"spans": list(spans)}]}]}


EXPORTERS = {
    "otlp": lambda attributes: resource(otlp({"http.method": "POST"}, spanId="h"), otlp(attributes)),
    "jaeger": lambda attributes: {
        "data": [
            {
                "traceID": "t",
                "spans": [
                    {
                        "traceID": "t",
                        "spanID": "s",
                        "tags": [{"key": key, "value": value} for key, value in attributes.items()],
                    }
                ],
            }
        ]
    },
    "console": lambda attributes: json.dumps(
        {"context": {"trace_id": "t", "span_id": "s"}, "attributes": attributes}, indent=4
    ),
    "phoenix csv": lambda attributes: as_csv(
        [
            {"name": "llm", "context.span_id": "s", "start_time": ""}
            | {f"attributes.{key}": value for key, value in attributes.items()}
        ]
    ),
    "bare": lambda attributes: attributes,
}


@pytest.mark.parametrize("exporter", EXPORTERS)
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_each_convention_from_each_exporter(convention, exporter):
    (run,), _ = read(EXPORTERS[exporter](CONVENTIONS[convention]))
    assert (gist(run), run.usage) == (("Be brief.", "Tide?", "Low.", None), Usage(30, 4))


def test_messages_in_events():
    events = [otlp({"content": turn["content"]}, name=f"gen_ai.{turn['role']}.message") for turn in OPENING]
    events.append(otlp({"message": json.dumps({"content": "Low."})}, name="gen_ai.choice"))
    assert gist(read(resource(otlp({"gen_ai.system": "x"}, events=events)))[0][0]) == (
        "Be brief.",
        "Tide?",
        "Low.",
        None,
    )


def test_a_call_traced_at_two_levels_counts_once():
    outer, inner = otlp(CONVENTIONS["vercel"]), otlp(CONVENTIONS["genai"], spanId="inner", parentSpanId="s")
    assert [run.usage for run in read(resource(outer, inner))[0]] == [Usage(30, 4)]


def test_a_spans_error_fails_the_run():
    span = otlp(
        {"gen_ai.input.messages": parts("user", "Tide?"), "error.type": "RateLimitError"},
        status={"code": 2, "message": "429"},
    )
    (run,), _ = read(resource(span))
    assert (run.input, run.passed, run.error) == ("Tide?", False, "RateLimitError: 429")


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [({"http.method": "GET"}, "holds no model call"), ({"gen_ai.operation.name": "chat"}, "without its reply")],
)
def test_a_trace_with_nothing_to_check_is_refused(attributes, cause):
    with pytest.raises(InputError, match=cause):
        read(resource(otlp(attributes)))
