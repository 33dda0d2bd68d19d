"""What coding agents write into their sessions in the user's name, and beside them."""

import json

import prompt2loop as p2l
from tests.logs.reading import jsonl, read, say


def claude(role, text):
    return {"type": role, "sessionId": "s", "message": say(role, text)}


def test_claude_code_requests_are_what_the_user_typed():
    runs, _ = read(
        jsonl(
            claude("user", "<ide_opened_file>a.py is open</ide_opened_file>\nFix it"),
            claude("assistant", "Started."),
            claude("user", "<task-notification><status>completed</status></task-notification>"),
            claude("assistant", "Fixed."),
            claude("user", "<command-name>/review</command-name>\n<command-args>12</command-args>"),
            claude("assistant", "Fine."),
        )
    )
    assert [(run.input, run.output) for run in runs] == [("Fix it", "Fixed."), ("/review 12", "Fine.")]


def test_saved_tool_outputs_are_no_error_logs(tmp_path):
    (tmp_path / "s.jsonl").write_text(jsonl(claude("user", "Fix it"), claude("assistant", "Fixed.")))
    (tmp_path / "s" / "tool-results").mkdir(parents=True)
    (tmp_path / "s" / "tool-results" / "a.txt").write_text("ERROR: the build broke\n")
    assert [run.output for run in p2l.read_logs(tmp_path)] == ["Fixed."]


def test_codex_session():
    def item(**payload):
        return {"type": "response_item", "payload": payload}

    def event(**payload):
        return {"type": "event_msg", "payload": payload}

    def said(role, text):
        return item(type="message", **say(role, [{"type": "input_text", "text": text}]))

    def ran(output):
        return [
            item(type="function_call", name="shell", arguments="{}", call_id="c"),
            item(type="function_call_output", call_id="c", output=output),
        ]

    counts = {"input_tokens": 90, "output_tokens": 10}
    counted = event(type="token_count", info={"total_token_usage": counts, "last_token_usage": counts})
    (fixed, lost), file = read(
        jsonl(
            said("user", "<user_instructions>Be brief.</user_instructions>"),
            said("user", "<environment_context>bash</environment_context>"),
            said("user", "Fix it"),
            {"type": "turn_context", "payload": {"model": "gpt-test"}},
            *ran("Exit code: 127\nOutput:\ntox: command not found"),
            *ran(json.dumps({"output": "2 failed", "metadata": {"exit_code": 1}})),
            *ran("Exit code: 0\nOutput:\nExit code: 1"),
            said("assistant", "Fixed."),
            counted,
            counted,
            said("user", "Push"),
            event(type="error", message="429 Too Many Requests"),
        )
    )
    assert (fixed.system, fixed.input, fixed.output, fixed.model) == ("Be brief.", "Fix it", "Fixed.", "gpt-test")
    assert [turn["content"] for turn in fixed.messages if turn.get("is_error")] == [
        "tox: command not found",
        "2 failed",
    ]
    assert (fixed.usage.tokens, lost.input, lost.passed, file.skipped) == (100, "Push", False, 0)


def test_a_misshapen_result_costs_only_its_own_request():
    result = {"type": "result", "sessionId": "s", "modelUsage": {"m": {"outputTokens": "many"}}}
    later = [claude(role, text) | {"sessionId": "t"} for role, text in [("user", "Push"), ("assistant", "Pushed.")]]
    runs, file = read(jsonl(claude("user", "Fix it"), claude("assistant", "Fixed."), result, *later))
    assert ([run.output for run in runs], file.skipped) == (["Pushed."], 1)
