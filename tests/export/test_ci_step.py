import json

import pytest

import prompt2loop as p2l
from tests.export.exported import export, python

GOOD, BAD = "All is well.", "Feel the synergy."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return export(tmp_path_factory.mktemp("export"), 'Never say "synergy".', ["ci"])


def run(folder, tmp_path, text, *options, name="calls.jsonl"):
    (tmp_path / name).write_text(text)
    return python(tmp_path, folder / "check_log.py", name, *options)


def test_it_fails_above_the_rate_and_not_at_it(folder, tmp_path):
    records = [
        {"input": "Hi", "output": GOOD},
        {"response": {"choices": [{"message": {"role": "assistant", "content": GOOD}}]}},
        {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": BAD}]},
        {"Answer": {"text": GOOD}},
        {"input": "Hi", "error": "timeout"},
    ]
    log = "".join(f"{json.dumps(record)}\n\n" for record in records)
    assert run(folder, tmp_path, log, "--max-failure-rate", "25%").returncode == 0
    result = run(folder, tmp_path, log, "--max-failure-rate", "0.2")
    assert result.returncode == 1
    assert "calls.jsonl, line 5" in result.stdout
    assert "1 failed, 3 passed, 1 without an output\n25.0% of 4 outputs failed" in result.stdout


def test_a_table_with_a_named_column(folder, tmp_path):
    assert run(folder, tmp_path, f'id,text\n1,"{BAD}\nBye"\n', "--output", "text", name="calls.csv").returncode == 1


@pytest.mark.parametrize(
    ("log", "options", "message"),
    [
        ("", [], "no outputs"),
        ('{"text": "Hi"}', [], "--output"),
        ('{"output": "Hi"}\n{"outp', [], "line 2"),
        ('{"output": "Hi"}\n{"text": "Hi"}', [], "line 2"),
        ('{"answer": "Hi", "prediction": "Ho"}', [], "answer or prediction"),
        ('{"response": {"candidates": [{"content": {}}]}}', [], "wrapped"),
        ('{"output": "Hi"}', ["--max-failure-rate", "5"], "from 0 to 1"),
        ('{"output": "Hi"}', ["missing.jsonl"], "cannot read missing.jsonl"),
    ],
)
def test_a_log_that_shows_nothing_is_no_pass(folder, tmp_path, log, options, message):
    result = run(folder, tmp_path, log, *options)
    assert result.returncode == 2
    assert message in result.stderr


@pytest.mark.parametrize(("rows", "status"), [(",\n" * 40, 1), ('"b,ok\nc,ok\n', 2), ("b,o,k\n", 2)])
def test_a_damaged_table_is_no_pass(folder, tmp_path, rows, status):
    result = run(folder, tmp_path, f"input,output\na,{BAD}\n{rows}", "--max-failure-rate", "0.5", name="calls.csv")
    assert result.returncode == status


def test_a_warning_is_shown_and_fails_nothing(tmp_path):
    audit = p2l.Audit.from_text("Be brief.")
    audit.add_check(name="brief", rule="Be brief", require="len(text) < 5", level="warn")
    audit.export(tmp_path / "checks", targets=["ci"])
    result = run(tmp_path / "checks", tmp_path, json.dumps({"output": GOOD}))
    assert (result.returncode, "1 get a warning on 'Be brief" in result.stdout) == (0, True)


def test_responses_are_unwrapped_and_failed_calls_are_no_passes(tmp_path):
    folder = export(tmp_path / "json", "Respond with valid JSON only.", ["ci"])
    response = {"object": "response", "output": [{"type": "message", "content": [{"text": "No JSON here."}]}]}
    records = [
        response,
        {"response": response},
        {"response": json.dumps({"role": "assistant", "content": "Nor here."})},
        {"response": {"type": "error", "error": {"message": "Overloaded"}}},
        {"output": "", "error": "timeout"},
        {"output": '{"choices": ["a", "b"]}'},
    ]
    result = run(folder, tmp_path, "".join(f"{json.dumps(record)}\n" for record in records))
    assert "3 failed, 1 passed, 2 without an output" in result.stdout


def test_every_turn_of_an_agents_transcript_is_judged(tmp_path):
    folder = export(tmp_path / "agent", "Never run `git push`.", ["ci"])

    def transcript(command, *end):
        call = {"id": "1", "function": {"name": "Bash", "arguments": json.dumps({"command": command})}}
        turns = [{"role": "assistant", "content": None, "tool_calls": [call]}, {"role": "tool", "content": "ok"}]
        return json.dumps({"input": "Ship it.", "messages": [{"role": "user", "content": "Ship it."}, *turns, *end]})

    done = {"role": "assistant", "content": "Done."}
    log = "\n".join([transcript("git push", done), transcript("git push"), transcript("git status", done)])
    result = run(folder, tmp_path, log)
    assert result.returncode == 1
    assert "2 failed, 1 passed" in result.stdout


def test_outputs_that_no_check_can_judge_do_not_lower_the_rate(tmp_path):
    folder = export(tmp_path / "agent", "Run `tox` before you finish.", ["ci"])
    result = run(folder, tmp_path, '{"output": "Done."}')
    assert result.returncode == 2
    assert "1 cannot be judged on 'Run `tox`" in result.stdout


def test_a_log_whose_inputs_are_not_found_is_no_pass(tmp_path):
    export(tmp_path, "Return JSON with the key `vendor`.\n`vendor` must be copied exactly from the email.", ["ci"])
    (tmp_path / "log.jsonl").write_text(json.dumps({"email": "From Acme", "output": '{"vendor": "Other"}'}))
    flags = [[], ["--input", "emial"], ["--input", "email"]]
    assert [python(tmp_path, "check_log.py", "log.jsonl", *each).returncode for each in flags] == [2, 2, 1]
