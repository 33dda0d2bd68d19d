"""Replies that a log holds in pieces: streamed, cited, prefilled, or behind a grader's complaint."""

import json

import pytest

from tests.logs.reading import OPENING, as_csv, completion, jsonl, read, say


def only(response, messages=OPENING):
    (run,), _ = read(jsonl({"request": {"messages": messages}, "response": response}))
    return run


def message(*blocks, model="claude-test"):
    return {"type": "message", "role": "assistant", "model": model, "content": list(blocks), "stop_reason": "end_turn"}


def text(words, **more):
    return {"type": "text", "text": words, **more}


def test_citations_do_not_break_a_sentence():
    cited = message(text("High tide is "), text("at six", citations=[{"type": "char_location"}]), text("."))
    assert only(cited).output == "High tide is at six."


@pytest.mark.parametrize(
    ("model", "start", "rest", "output"),
    [
        ("other", "{", '"at": 6}', '{"at": 6}'),
        ("claude-test", "High tide is", " at six.", "High tide is at six."),
        ("claude-test", "At six.", "At six.", "At six."),
        ("other", "Let me look.", "At six.", "At six."),
    ],
)
def test_a_prefill_is_part_of_the_reply(model, start, rest, output):
    run = only(message(text(rest), model=model), [*OPENING, say("assistant", start)])
    assert (run.input, run.output) == ("Tide?", output)


@pytest.mark.parametrize("stored", [list, json.dumps])
def test_openai_chunks(stored):
    deltas = [
        {"content": "At "},
        {"content": "six.", "tool_calls": [{"index": 0, "id": "c", "function": {"name": "log", "arguments": '{"a"'}}]},
        {"tool_calls": [{"index": 0, "function": {"arguments": ": 1}"}}]},
    ]
    chunks = [{"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks.append({"object": "chat.completion.chunk", "choices": [], "usage": {"prompt_tokens": 9}})
    run = only(stored(chunks))
    assert (run.output, run.usage.prompt_tokens) == ("At six.", 9)
    assert run.messages[-1]["tool_calls"][0]["function"] == {"name": "log", "arguments": '{"a": 1}'}


def test_anthropic_events_in_a_bedrock_log():
    events = [
        {"type": "message_start", "message": message() | {"usage": {"input_tokens": 9, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": text("")},
        *({"type": "content_block_delta", "index": 0, "delta": {"text": piece}} for piece in ("At ", "si")),
        {"type": "message_delta", "delta": {"stop_reason": "max_tokens"}, "usage": {"output_tokens": 3}},
    ]
    asked = {"inputBodyJson": {"system": "Be brief.", "messages": OPENING[1:]}}
    log = {"schemaType": "ModelInvocationLog", "modelId": "anthropic.claude-test", "input": asked}
    (run, throttled), _ = read(
        jsonl(log | {"output": {"outputBodyJson": events}}, log | {"errorCode": "ThrottlingException"})
    )
    assert (run.system, run.input, run.output, run.finish_reason) == ("Be brief.", "Tide?", "At si", "length")
    assert (run.usage.tokens, throttled.error) == (12, "ThrottlingException")


def test_a_refusal_is_marked():
    chat = completion(None)
    chat["choices"][0]["message"]["refusal"] = "No."
    response = {"object": "response", "output": [say("assistant", [{"type": "refusal", "refusal": "No."}])]}
    assert [only(each).finish_reason for each in (chat, response, completion("No."))] == ["refusal", "refusal", "stop"]


@pytest.mark.parametrize(
    ("cell", "output"),
    [
        ("[FAIL] Too vague\n---\nSoon.", "Soon."),
        ("[FAIL] (0.00) Too vague\n---\nSoon.\n\nFail Reason: Too vague", "Soon."),
        ("[FAIL] (0.00) Tides\n---\nSoon.\n\nFail Reason: Too vague", "Tides\n---\nSoon."),
    ],
)
def test_promptfoo_complaint_in_front_of_the_output(cell, output):
    (run,), _ = read(as_csv([{"q": "Tide?", "[openai:gpt-test] Answer {{q}}": cell}]))
    assert (run.output, run.error) == (output, "Too vague")
