import pytest

from tests.logs.reading import jsonl, read

LOG = """\
2025-03-01 10:00:00,120 INFO app: started, no error so far
2025-03-01 10:00:01,120 ERROR app: Error code: 429 - {'error': {'message': 'Slow down'}}
2025-03-01 10:00:02,120 WARNING app: cache is cold
2025-03-01 10:00:03,120 ERROR app: could not parse the reply
Traceback (most recent call last):
  File "app.py", line 3, in parse
json.decoder.JSONDecodeError: Expecting value
2025-03-01 10:00:04,120 \x1b[31mERROR\x1b[0m app: too long input="Tide?" output="It is \\"low\\""
"""


def test_an_error_log_gives_a_failed_run_for_each_error():
    runs, file = read(LOG, "app.log")
    assert [run.error for run in runs[:2]] == [
        "app: Error code: 429 - {'error': {'message': 'Slow down'}}",
        "app: could not parse the reply: json.decoder.JSONDecodeError: Expecting value",
    ]
    assert (runs[2].input, runs[2].output, runs[2].source) == ("Tide?", 'It is "low"', "app.log, line 8")
    assert (file.format, {run.passed for run in runs}, runs[0].time) == ("error log", {False}, 1740823201.12)


def test_bare_exceptions_are_one_run_each():
    runs, _ = read("KeyError: 'total'\nopenai.RateLimitError: slow down, please\nKeyError: 'total'\n")
    assert [run.error for run in runs] == [
        "KeyError: 'total'",
        "openai.RateLimitError: slow down, please",
        "KeyError: 'total'",
    ]


def test_each_bullet_of_incident_notes_is_a_failure():
    runs, file = read("# Last week\n\nSeen so far:\n- The bot quoted the wrong price,\n  twice.\n- Reply in French\n")
    assert [run.error for run in runs] == ["The bot quoted the wrong price,\ntwice.", "Reply in French"]
    assert file.format == "incident notes" and "no failure rate" in file.notes[0]


def test_labelled_notes_keep_the_input_and_the_reply():
    runs, _ = read("Input: Tide?\nOutput: It is\nlow\nProblem: too long\n\nUser: Wind?\nBot: North\nExpected: South\n")
    assert [(run.input, run.output, run.error, run.expected, run.passed) for run in runs] == [
        ("Tide?", "It is\nlow", "too long", None, False),
        ("Wind?", "North", None, "South", False),
    ]


def test_a_structured_log_without_outputs_gives_its_errors():
    runs, _ = read(jsonl({"level": "info", "msg": "up"}, {"level": "ERROR", "msg": "call failed", "err": "429"}))
    assert [(run.passed, run.error) for run in runs] == [(False, "call failed: 429")]


def test_notes_under_a_title_with_a_comma():
    runs, _ = read("Incidents, week 12\n\nMon: bot quoted the wrong price\nTue: bot forgot the link\n", "notes.txt")
    assert [run.error for run in runs] == ["Mon: bot quoted the wrong price", "Tue: bot forgot the link"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_what_is_said_about_a_reply_is_no_part_of_it(gap):
    parts = ["**Customer:** Open when?", "**Bot:** At 9.", "**What went wrong:** old hours", "**Root cause:** cache"]
    parts += ["**Should have said:** At 10.", "**Q:** Where?", "**A:** Here."]
    runs, _ = read(gap.join(parts), "notes.md")
    assert [(run.input, run.output, run.error, run.expected) for run in runs] == [
        ("Open when?", "At 9.", "old hours", "At 10."),
        ("Where?", "Here.", None, None),
    ]
