"""Which column is which, and what its cells mean."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from prompt2loop.logs import UnmappedTable, read_logs
from prompt2loop.logs.tables.names import NAMES
from prompt2loop.records import InputError, Usage
from tests.logs.reading import as_csv, call, completion, gist, jsonl, read, say


def table(columns=None, **cells):
    """A CSV file with these columns beside an input and an output."""
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    return read(as_csv([{"input": f"q{at}", "output": "a"} | row for at, row in enumerate(rows)]), columns=columns)


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("passed", ["TRUE", "false", ""]),
        ("success", ["1", "0", "n/a"]),
        ("Result", ["PASS", "FAIL: too long", ""]),
        ("status", ["ok", "error", "pending"]),
        ("correct", ["✅", "❌", "-"]),
        ("isCorrect", ["Yes", "No", ""]),
        ("label", ["correct", "incorrect", ""]),
        ("failed", ["no", "yes", ""]),
        ("failed", ["passed", "FAILED", ""]),
        ("error", ["false", "true", ""]),
        ("score", ["1.0", "0", ""]),
        ("feedback", ["thumbs_up", "thumbs_down", ""]),
    ],
)
def test_spellings_of_pass_and_fail(column, cells):
    runs, _ = table(**{column: cells})
    assert [run.passed for run in runs] == [True, False, None]


def test_an_error_fails_a_run_but_its_absence_passes_none():
    runs, _ = table(error=["", "None", "rate limit"], status_code=[200, 200, 429])
    assert [(run.passed, run.error) for run in runs] == [(None, None), (None, None), (False, "HTTP 429: rate limit")]


def test_a_score_outranks_the_status_of_the_call():
    runs, _ = table(status=["success", "success", "error"], score=[1, 0, ""])
    assert [run.passed for run in runs] == [True, False, False]


def test_a_score_on_another_scale_waits_for_a_threshold():
    runs, file = table(rating=[5, 1, 3])
    assert [run.passed for run in runs] == [None] * 3 and "rating >= 4" in file.notes[0]
    runs, _ = table({"score": "rating >= 3"}, rating=[5, 1, 3])
    assert [run.passed for run in runs] == [True, False, True]


def test_the_line_through_fractional_scores_is_stated():
    runs, file = table(score=[0.9, 0.2])
    assert [run.passed for run in runs] == [True, False] and "0.5" in file.notes[0]


def test_expected_answers_give_verdicts_only_where_a_comparison_can():
    pairs = [("paris.", "Paris"), ("Rome", "Paris"), ("It is Paris", "Paris"), ('{"b":1,"a":2}', '{"a": 2, "b": 1}')]
    pairs.append(("The sun heats it.", "Water warms up in the light of the sun."))
    runs, file = read([{"input": "q", "output": got, "expected": wanted} for got, wanted in pairs])
    assert [run.passed for run in runs] == [True, False, None, True, None]
    assert "comparing" in file.notes[0]


def test_a_guess_between_two_columns_is_stated_and_can_be_changed():
    rows = [{"question": "q", "response": "long", "completion": "short"}]
    (run,), file = read(rows)
    assert (run.output, file.mapping) == ("long", {"input": "question", "output": "response"})
    assert "`completion` could be too" in file.notes[0]
    (run,), file = read(rows, columns={"output": "Completion", "input": ""})
    assert (run.input, run.output, file.notes) == ("", "short", [])


def test_unknown_columns_are_listed_for_the_user_to_choose_from():
    content = "Ticket,What the bot said\nT1,Please hold\n"
    with pytest.raises(UnmappedTable, match="'output': 'What the bot said'") as refusal:
        read(content, "a.csv")
    assert refusal.value.columns == ("Ticket", "What the bot said")
    assert read(content, columns={"output": "What the bot said"})[0][0].output == "Please hold"
    with pytest.raises(InputError, match="has no column `Reply`"):
        read(content, "a.csv", columns={"output": "Reply"})
    with pytest.raises(InputError, match="is not a role"):
        read(content, columns={"Reply": "output"})


def test_result_is_the_output_unless_it_spells_verdicts():
    assert gist(read([{"prompt": "2+2", "result": "4"}])[0][0]) == ("", "2+2", "4", None)
    assert gist(read([{"prompt": "2+2", "answer": "5", "result": "fail"}])[0][0]) == ("", "2+2", "5", False)


def test_a_prompt_that_stays_the_same_is_the_system_prompt():
    runs, file = read([{"prompt": "Be brief.", "input": f"q{n}", "output": "a"} for n in range(3)])
    assert gist(runs[2]) == ("Be brief.", "q2", "a", None) and "system prompt" in file.notes[0]


@pytest.mark.parametrize(
    "reply",
    [
        {"answer": "Oslo"},
        {"status": "failed", "cost": 9, "error": "x"},
        {"choices": [{"text": "A"}]},
        {"role": "agent", "text": "hi"},
    ],
)
def test_a_models_own_json_stays_its_reply(reply):
    for cell in (reply, json.dumps(reply)):
        (run,), _ = read([{"input": "q", "output": cell}])
        assert (json.loads(run.output), run.passed, run.usage) == (reply, None, None)


@pytest.mark.parametrize("save", [as_csv, json.dumps, lambda rows: as_csv([{k: repr(v) for k, v in rows[0].items()}])])
def test_requests_and_responses_are_read_inside_cells(save):
    request = {"model": "gpt-test", "temperature": 0.2, "messages": [say("system", "Be brief."), say("user", "Hi")]}
    (run,), _ = read(save([{"request": request, "response": completion("Hello"), "meta": {"passed": False}}]))
    assert gist(run) == ("Be brief.", "Hi", "Hello", False)
    assert (run.usage, run.model, run.settings) == (Usage(30, 4), "gpt-test", {"temperature": 0.2})


def test_a_column_of_tool_calls_becomes_the_models_turn():
    (run,), _ = read([{"input": "q", "output": "", "tool_calls": [call("c1", "look", at="sky")]}])
    assert run.messages[-1]["tool_calls"] == [call("c1", "look", at="sky")]


def test_fields_that_first_appear_far_down_are_read():
    late = [{"input": "q", "output": "a", "error": "late"}, {"input": "q", "reply": "renamed"}]
    runs, file = read(jsonl(*[{"input": "q", "output": "a"}] * 300, *late))
    assert (runs[-2].error, runs[-1].output, file.mapping["error"]) == ("late", "renamed", "error")


def test_a_table_of_errors_alone_is_read():
    runs, file = read("time,error\n2025-01-02,timeout\n")
    assert (runs[0].passed, runs[0].error) == (False, "timeout") and "only the rows with an error" in file.notes[0]


def test_numbers_are_read_by_the_conventions_of_their_table():
    runs, _ = table(cost=["1.234,50 €", "0,5", "1,250"], input_tokens=["1.200", "1 200", "1,200"], latency_ms=[250] * 3)
    assert [run.usage.dollars for run in runs] == [1234.5, 0.5, 1.25]
    assert {(run.usage.prompt_tokens, run.seconds) for run in runs} == {(1200, 0.25)}


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"cost": ["1,250"]}, "two ways"),
        ({"cost": ["1", "about 2"]}, "'about 2' at line 3"),
        ({"date": ["01/02/2025"]}, "one way"),
    ],
)
def test_a_doubtful_cell_is_never_guessed_silently(cells, said):
    assert said in table(**cells)[1].notes[0]


@pytest.mark.parametrize(
    "cell", ["2025-02-13T09:30:00Z", "13/02/2025 09:30", "2/13/25 9:30 AM", "1739439000000", "13 Feb 2025 09:30"]
)
def test_spellings_of_a_time(cell):
    assert table(timestamp=[cell])[0][0].time == datetime(2025, 2, 13, 9, 30, tzinfo=UTC).timestamp()


def test_a_date_with_dots_is_no_number():
    runs, _ = table(date=["13.02.2025", "01.03.2025", "2025.03.02"])
    assert [datetime.fromtimestamp(run.time, UTC).strftime("%m-%d") for run in runs] == ["02-13", "03-01", "03-02"]


def test_retries_share_a_trial():
    runs, _ = table(task_id=["a", "b", "a", "a"], retry=[0, 0, 1, 0])
    assert [run.attempt for run in runs] == [1, 1, 2, 1]
    assert runs[0].trial == runs[2].trial and len({run.trial for run in runs}) == 3


def test_a_column_called_task_is_an_id_only_if_it_goes_with_one_input():
    assert [run.task for run in table(task=["t1", "t2"])[0]] == ["t1", "t2"]
    assert [run.task for run in table(task=["sum", "sum"])[0]] == ["", ""]


def test_a_list_of_instruction_ids_is_no_system_prompt():
    assert read([{"prompt": "q", "response": "a", "instructions": ["no_comma"]}])[0][0].system == ""


def test_a_name_that_only_ends_like_a_role_is_read_and_stated():
    (run,), file = read("Customer question,GPT-4 response,Human verdict,Run cost (USD)\nq,a,bad,0.5\n")
    assert (gist(run), run.usage.dollars, len(file.notes)) == (("", "q", "a", False), 0.5, 4)


def test_a_reply_that_looks_like_a_log_is_still_one_reply():
    quiz = [{"question": "2+2", "answer": "4"}]
    (run,), _ = read({"input": "Write a quiz", "output": quiz})
    assert json.loads(run.output) == quiz


def test_attempts_nested_under_their_task_are_one_trial():
    runs, _ = read({"input": "q", "attempts": [{"output": "a", "passed": False}, {"output": "b", "passed": True}]})
    assert [(run.input, run.attempt, run.trial) for run in runs] == [("q", 1, runs[0].trial), ("q", 2, runs[0].trial)]


@pytest.mark.parametrize(
    "extra",
    [
        {"gen_ai.request.model": "m"},
        {"context": "doc", "attributes": {}},
        {"custom_id": "a"},
        {"id": 1, "timestamp": 0, "release": "1", "public": True},
    ],
)
def test_a_field_that_a_known_format_also_has_does_not_claim_a_table(extra):
    assert gist(read({"prompt": "q", "response": {"n": 1}, "passed": False} | extra)[0][0]) == (
        "",
        "q",
        '{"n": 1}',
        False,
    )


def test_a_verdict_beside_a_providers_response_is_read():
    (run,), _ = read({"messages": [say("user", "q")], "correct": False, "cost": 2} | completion("a"))
    assert (gist(run), run.usage) == (("", "q", "a", False), Usage(30, 4, 0, 2))


@pytest.mark.parametrize(("column", "cell"), [("passed", "no"), ("failed", "yes"), ("score", "0")])
def test_verdicts_that_start_far_down_are_read(column, cell):
    runs, _ = table(**{column: [""] * 300 + [cell]})
    assert (runs[0].passed, runs[-1].passed) == (None, False)


def test_tasks_need_no_outputs():
    (task,) = read_logs([{"question": "2+2", "answer": {"sum": 4}}], outputs=False)
    assert (task.input, task.output, task.expected, task.passed) == ("2+2", "", '{"sum": 4}', None)
    (task,) = read_logs([{"messages": [say("user", "Hi")]}], outputs=False)
    assert task.input == "Hi"


def test_the_manual_lists_every_role_with_names_that_are_recognised():
    manual = (Path(__file__).parents[2] / "docs" / "logs.md").read_text(encoding="utf-8")
    listed = {role: re.findall(r"`(\w+)`", names) for role, names in re.findall(r"(?m)^\| `(\w+)` \| (.+?) \|", manual)}
    assert listed.keys() == NAMES.keys()
    assert all(set(names) <= set(NAMES[role]) for role, names in listed.items())


def test_labels_that_the_outputs_never_use_are_verdicts():
    runs, _ = table(label=["good", "bad"])
    assert [(run.passed, run.expected) for run in runs] == [(True, None), (False, None)]
    runs, _ = table(output=["bad", "bad"], label=["good", "bad"])
    assert [(run.passed, run.expected) for run in runs] == [(False, "good"), (True, "bad")]


def test_a_column_of_any_name_is_the_verdict_if_its_values_say_so():
    runs, file = table(**{"QA Result": ["Passed", "Failed"]})
    assert [run.passed for run in runs] == [True, False]
    assert "only its values suggest" in file.notes[0]


def test_a_flag_that_could_mean_either_is_pointed_out_and_not_read():
    runs, file = table(hallucinated=["no", "yes"])
    assert [run.passed for run in runs] == [None, None]
    assert "columns={'failed': 'hallucinated'}" in file.notes[0]


def test_a_field_of_a_json_reply_is_not_taken_for_the_reply():
    reply = json.dumps({"answer": "Yes", "status": "open"})
    (run,), _ = read(as_csv([{"question": "Open?", "bot_reply": reply}]))
    assert (run.output, run.passed) == (reply, None)
    _, file = read(as_csv([{"question": "Open?", "extraction": reply}]))
    assert any("all of `extraction`" in note for note in file.notes)


def test_runs_that_were_read_and_filtered_are_logs_again():
    logs = read_logs([{"question": "How many?", "sql": "SELECT 1", "ok": ok} for ok in (True, False)])
    failed = [run for run in logs if not run.passed]
    assert [run.output for run in failed] == ["SELECT 1"]
    assert list(read_logs(failed)) == failed
    assert list(read_logs(logs)) == list(logs)


def test_a_table_in_chinese():
    runs, _ = read("问题,回答,结果\n几点开门,九点,通过\n有货吗,不知道,失败\n", "calls.csv")
    assert [(run.input, run.output, run.passed) for run in runs] == [
        ("几点开门", "九点", True),
        ("有货吗", "不知道", False),
    ]
