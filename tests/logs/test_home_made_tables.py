"""Tables whose authors chose their own names and spellings."""

import pytest

from tests.logs.reading import as_csv, read


def table(column, bad, good, asked="question", answered="response"):
    rows = [("Price?", "A bargain.", bad), ("Ready?", "It is ready.", good)]
    return as_csv([dict(zip((asked, answered, column), row, strict=True)) for row in rows])


@pytest.mark.parametrize(
    ("column", "bad", "good"),
    [
        ("not_ok", "1", "0"),
        ("Did not pass", "yes", "no"),
        ("QA Result", "NOK", "OK"),
        ("human_label", "bad", "good"),
        ("Acceptable (Y/N)", "N", "Y"),
        ("Pass [1/0]", "0", "1"),
        ("feedback.exact_match", "False", "True"),
        ("correctness", "0.2", "0.9"),
        ("score", "1/5", "4 out of 5"),
    ],
)
def test_verdicts(column, bad, good):
    assert [run.passed for run in read(table(column, bad, good))[0]] == [False, True]


@pytest.mark.parametrize(
    ("asked", "answered"), [("Customer Msg", "Bot Said"), ("Q", "A"), ("Input", "Actual Result"), ("in", "Reply (v2)")]
)
def test_inputs_and_outputs_beside_a_result_of_ticks(asked, answered):
    runs, _ = read(table("result", "✗", "✓", asked, answered))
    assert (runs[0].input, runs[0].output, runs[0].passed) == ("Price?", "A bargain.", False)


def test_a_remark_in_brackets_can_change_the_role():
    _, file = read("Input,Output (expected),Output,Input (tokens)\nHi,Hello,Hey,12\n")
    assert (file.mapping["expected"], file.mapping["prompt_tokens"]) == ("Output (expected)", "Input (tokens)")


def test_ticks_and_classes_are_no_verdicts_under_other_names():
    assert [run.passed for run in read(table("Made up", "✓", "✗"))[0]] == [None, None]
    runs, _ = read("text,prediction,review_label\nAwful,bad,bad\nLovely,bad,good\n")
    assert [run.passed for run in runs] == [None, None]


def test_a_threshold_above_one_is_in_the_points_of_a_fraction():
    runs, _ = read(table("score", "6/10", "9/10"), columns={"score": "score >= 8"})
    assert [run.passed for run in runs] == [False, True]


@pytest.mark.parametrize(("column", "advice"), [("faithfulness", ">= 0.5"), ("toxicity", "< 0.5")])
def test_a_score_that_gave_no_verdict_is_named(column, advice):
    _, file = read(table(column, "0.1", "0.9"))
    assert any(f"{column} {advice}" in note for note in file.notes)


def test_a_cost_in_another_currency_is_read_with_a_note():
    runs, file = read(table("Cost (EUR)", "0.3", "0.1"))
    assert runs[0].usage.dollars == 0.3
    assert any("not in dollars" in note for note in file.notes)


def test_a_test_that_was_not_run_is_no_empty_reply():
    runs, file = read("Input,Output,Status\nHi,Hello,Passed\nBye,,Failed\nWhy,,Not run\nHow,Thus,Passed\n")
    assert ([run.passed for run in runs], file.skipped) == ([True, False, True], 1)


def test_a_row_that_names_a_role_by_chance_is_not_the_header():
    with pytest.raises(ValueError, match="`Heard`, `Spoken`, `Checked`"):
        read(table("Checked", "x", "y", "Heard", "Spoken"), "calls.csv")


def calls(count, **fields):
    return [{"input": f"Question {number}", "output": "Yes.", **fields} for number in range(count)]


def test_a_status_that_fails_no_reply_passes_none():
    lost = {"input": "Hi", "output": "", "status": "error"}
    assert [run.passed for run in read([*calls(20, status="success"), lost])[0]] == [None] * 20 + [False]
    assert read([*calls(20, status="success"), lost | {"output": "No."}])[0][0].passed
    assert read(calls(20, status="success"), columns={"passed": "status"})[0][0].passed
    runs, file = read(calls(20, success=True))
    assert runs[0].passed and "only that the call returned" in file.notes[0]


def test_a_list_of_answers_is_a_choice_unless_lists_were_asked_for():
    rows = [{"input": "Capital?", "output": city, "expected": ["Rome", "Roma"]} for city in ("Roma", "Milan")]
    assert [(run.passed, run.expected) for run in read(rows)[0]] == [(True, "Roma"), (False, "Rome")]
    runs, _ = read([*rows, {"input": "Names?", "output": '["Rome", "Roma"]', "expected": ["Rome", "Roma"]}])
    assert [run.passed for run in runs] == [False, False, True]


@pytest.mark.parametrize("written", [as_csv, list])
def test_requests_and_responses_in_separate_records(written):
    blank = {"request_id": "", "prompt": "", "response": "", "error": ""}
    rows = [blank | {"request_id": name, "prompt": f"Why {name}?"} for name in "abcd"]
    rows += [blank | {"request_id": name, "response": f"Because {name}."} for name in "ba"]
    runs, file = read(written([*rows, blank | {"request_id": "c", "error": "429"}]))
    assert [(run.input, run.output, run.error) for run in runs[:3]] == [
        ("Why b?", "Because b.", None),
        ("Why a?", "Because a.", None),
        ("Why c?", "", "429"),
    ]
    assert (len(runs), file.skipped) == (3, 1)


def test_columns_that_say_why_a_run_failed():
    assert [run.error for run in read(table("Failure mode", "made up", ""))[0]] == ["made up", None]
    runs, _ = read("input,output,passed,issue\nHi,Yo,no,too casual\nHi,Hello,yes,greeting\n")
    assert [run.error for run in runs] == ["too casual", None]


def test_a_pasted_tally_of_errors_is_a_table_and_says_that_its_counts_are_unused():
    runs, file = read("error,count\nTimeout,3\nInvalid JSON,500\n")
    assert [run.error for run in runs] == ["Timeout", "Invalid JSON"]
    assert any("`count` was not used" in note for note in file.notes)


def test_amounts_that_may_not_be_the_calls_cost():
    assert "`price` was read as cost" in read(table("price", "900", "3"))[1].notes[0]
    assert read(table("evaluationCost", "0.1", "0.1"))[0][0].usage is None
