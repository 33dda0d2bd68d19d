"""The steps, driven by the messages that a browser sends. Whole paths and the JavaScript are in tests/browser."""

import json
import re

import ipywidgets as widgets
import pytest

import prompt2loop as p2l
from prompt2loop.ui.workbench import Workbench
from prompt2loop.ui.workbench.parts.plot import Plot
from prompt2loop.ui.workbench.steps import STEPS
from tests.loopback import Loopback, tool_call
from tests.ui import tickets
from tests.ui.user import User


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def audit():
    return p2l.Audit.from_text(tickets.PROMPT, tickets.runs())


@pytest.mark.parametrize("step", STEPS)
def test_an_empty_step_offers_the_samples(step):
    assert "Look at a sample invoices" in User(p2l.Audit(db=":memory:"), step).sees


@pytest.mark.slow
@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(
    ("prompt", "logs"),
    [
        (tickets.PROMPT, None),
        ("You are a poet.", [{"input": "sea", "output": "half a pair: \ud83d"}]),
        ("# Only a heading", "ERROR the importer crashed on booking 7\nERROR the importer crashed on booking 9\n"),
    ],
    ids=["no logs", "no checks", "no rules"],
)
def test_every_step_draws_with_little_to_show(step, prompt, logs):
    user = User(p2l.Audit.from_text(prompt, logs), step)
    user.visit_every_tab()
    assert user.errors == []
    assert user.headline.endswith(".")


@pytest.mark.slow
@pytest.mark.parametrize("step", STEPS)
def test_every_control_of_a_panel_fits_its_action(step):
    """Their values travel as JSON, where no type checker follows."""
    audit = p2l.Audit.from_text(tickets.PROMPT, tickets.as_csv(tickets.runs()))
    audit.add_check(name="no_boats", require='"boats" not in text', fails=["boats"])
    audit.review()
    if step == "shrink":
        audit.shrink(lambda messages: tickets.scripted_reply({"messages": messages}))
    user, tried = User(audit, step), set()
    for tab in [title for tabs in user.find(widgets.Tab) for title in tabs.titles] or [None]:
        while True:
            user.go(step)
            if tab:
                user.open_tab(tab)
            untried = [each for each in user.controls() if (each[0], each[1]["action"]) not in tried]
            if not untried:
                break
            panel, message = min(untried, key=lambda each: each[1]["action"] == "remove")
            tried.add((panel, message["action"]))
            user.send(panel, message)
            assert "Traceback" not in user.sees, message
    assert tried


def test_an_unknown_step_is_refused_with_the_known_ones(audit):
    with pytest.raises(p2l.InputError, match="load, rules, failures, checker, shrink, export"):
        Workbench(audit, "rule")


def test_a_table_with_no_known_output_asks_which_column_it_is(tmp_path):
    (tmp_path / "odd.csv").write_text("question,zz_said\nWhere is my ferry?,At the pier.\n")
    user = User(p2l.Audit(db=":memory:"), "load")
    user.fill("a file, a folder", '"odd.csv"')
    user.press("Add the logs")
    assert "Which column of odd.csv holds the model's output?" in user.sees
    user.choose("The output's column", "zz_said")
    assert user.audit.runs()[0].run.output == "At the pier."
    assert "Which column of" not in user.sees


def test_giving_a_column_another_role_swaps_the_two():
    user = User(p2l.Audit(db=":memory:"), "load")
    user.fill("Paste log lines", "input,output\nAt the pier.,Where is my ferry?\n")
    user.press("Add these logs")
    user.choose("Column for output", "input")
    [logged] = user.audit.runs()
    assert (logged.run.input, logged.run.output) == ("Where is my ferry?", "At the pier.")


def test_a_failed_load_keeps_the_work_and_what_was_typed(audit):
    user = User(audit, "load")
    box = user.fill("such as prompt.md", "missing.md")
    user.press("Load the prompt")
    assert "missing.md" in user.errors[0]
    assert (box.value, audit.prompt) == ("missing.md", tickets.PROMPT)


def test_a_contradiction_is_settled_and_can_be_opened_again(audit):
    user = User(audit, "rules")
    user.press("This one wins")
    assert audit.winner(audit.conflicts[0]).text == "Keep the reply under 60 words."
    assert "Which rule wins?" not in user.sees
    user.go("rules", audit.conflicts[0].rules[1].id)
    assert "Contradicts line 9 , and loses." in user.sees
    user.press("Decide again")
    assert "Which rule wins?" in user.sees


def test_editing_the_prompt_keeps_the_decisions_on_unchanged_rules(audit):
    user = User(audit, "rules")
    user.press("filler")
    user.fill("The prompt", "Greet nobody by name.\n\n" + tickets.PROMPT)
    user.press("Save the prompt")
    assert [(each.rule.line, each.rule.kind) for each in audit.rule_stats() if each.relabelled] == [(9, "filler")]


def test_a_business_cost_reorders_the_failures(audit):
    user = User(audit, "failures")
    user.press("›")
    user.fill("none set", "2,5")
    user.press("Set the cost")
    assert user.errors == ["The cost must be a number such as 25 or 0.5, not '2,5'."]
    user.fill("none set", "$1,000")
    user.press("Set the cost")
    assert re.search(r"\$2,000.*429", user.headline)
    assert json.loads(user.find(Plot)[0].figure)["data"][1]["x"] == [failure.cost for failure in audit.failures]
    assert "In all: $2,001.02, of which $2,000.00 is business cost." in user.sees
    user.press("Undo")
    assert [box.value for box in user.find(widgets.Text) if box.placeholder == "none set"] == [""]
    assert "In all: $1.02." in user.sees


@pytest.mark.slow
def test_a_drafted_line_enters_the_prompt_only_with_its_fact():
    error = "no such table: sailings"
    runs = [{"input": f"Trips on day {n}?", "output": "SELECT id FROM sailings", "error": error} for n in range(3)]
    user = User(p2l.Audit.from_text("Write one SQLite query for the question.", runs), "failures")
    user.press("Add this line to the prompt")
    assert "blank" in user.errors[0]
    user.fill("The line to add", "Sailings are in the table trips.")
    user.press("Add this line to the prompt")
    assert user.audit.prompt.endswith("Sailings are in the table trips.\n")


def test_a_failure_leads_to_its_runs(audit):
    user = User(audit, "failures")
    user.press("4 runs")
    assert re.findall(r"failed Booking (\d+)", user.sees) == ["1", "2", "3", "4"]


def test_switching_a_check_off_refreshes_the_backtest(audit):
    user = User(audit, "checker")
    name = next(check.name for check in audit.checks if "emoji" in check.name)
    assert "rejects 1 of 6" in user.headline
    user.choose(f"Use {name}", False)
    assert "rejects 0 of 6" in user.headline


def test_an_estimate_is_withdrawn_when_the_study_changes(audit):
    user = User(audit, "shrink")
    user.fill("ollama_chat", "gpt-4o-mini")
    user.press("Estimate the cost")
    assert re.search(r"12 tasks.*\$.*Stop at this many dollars.*Run the study", user.sees)
    user.fill("all", "6")
    assert "Run the study" not in user.sees


def test_a_key_does_not_stay_in_the_widgets_state(audit):
    user = User(audit, "shrink")
    assert user.fill("from the environment", "an-unusual-credential").value == ""


def test_a_study_that_is_out_of_date_is_shown_and_labelled(audit):
    audit.shrink(lambda messages: tickets.scripted_reply({"messages": messages}))
    audit.pin(audit.rules[2])
    user = User(audit, "shrink")
    user.visit_every_tab()
    assert user.errors == []
    assert user.headline == audit.study.headline
    assert "changed since this study" in user.sees


@pytest.mark.slow
def test_an_export_overwrites_only_the_changes_that_were_shown(audit, tmp_path):
    user, loop = User(audit, "export"), tmp_path / "checks" / "loop.py"
    user.press("Export")
    exported = loop.read_text()
    loop.write_text(exported + "# my change\n")
    user.press("Export")
    assert loop.read_text().endswith("# my change\n")
    assert "loop.py changed by you" in user.sees and "-# my change" in user.sees

    loop.write_text(exported + "# a later change\n")
    user.press("Overwrite my changes")
    assert "-# a later change" in user.sees and loop.read_text() != exported
    user.press("Overwrite my changes")
    assert loop.read_text() == exported


def test_hooks_show_what_they_would_have_blocked_before_anything_is_written(audit, tmp_path):
    user = User(audit, "export")
    user.choose("Claude Code", True)
    assert f"would have blocked {len(audit.would_block())} times" in user.sees
    assert 'got "refunds"' in user.sees
    assert not (tmp_path / "checks").exists()


def test_a_loop_is_advised_against_for_an_irreversible_action(audit):
    user = User(audit, "export")
    assert "A loop is not advised" not in user.sees
    user.choose("What the model does cannot be undone, such as sending or paying", True)
    assert "A loop is not advised" in user.sees


def test_a_report_can_leave_out_log_text(audit, tmp_path):
    user = User(audit, "export")
    user.press("Write the report")
    assert "Charged twice" in (tmp_path / "report.html").read_text(encoding="utf-8")
    user.choose("Include text from the logs", False)
    user.press("Write the report")
    assert "Charged twice" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_decisions_pass_from_one_audit_to_another(audit):
    user = User(audit, "rules")
    user.press("Pin")
    user.press("Save them")
    colleague = User(p2l.Audit.from_text(tickets.PROMPT), "rules")
    colleague.press("Load them")
    assert [each.rule.line for each in colleague.audit.rule_stats() if each.pinned] == [7]


@pytest.mark.slow
def test_a_sample_opens_from_an_empty_step_and_leaves_the_users_audit_alone():
    own = p2l.Audit(db=":memory:")
    user = User(own, "load")
    user.press("coding-agent")
    assert user.audit.rules and not own.prompt


def test_a_finding_is_accepted_in_the_users_own_words_and_can_be_taken_back():
    look = {"role": "assistant", "content": "", "tool_calls": [tool_call("timetable", day="Monday")]}
    seen = {"role": "tool", "tool_call_id": "call_timetable", "name": "timetable", "content": "9:00"}
    turns = [{"role": "user", "content": "When?"}, *[look, seen] * 3, {"role": "assistant", "content": "At nine."}]
    user = User(p2l.Audit.from_text("You answer questions about ferries.", [{"messages": turns}]), "failures")
    user.open_tab("Review")
    user.press("Review the runs")
    assert "token efficiency" in user.sees and "seen by code" in user.sees
    user.fill("The line or the rule", "Ask for a timetable once.")
    user.press("Accept")
    assert user.errors == []
    assert [(each.status, each.proposal.text) for each in user.audit.findings] == [
        ("accepted", "Ask for a timetable once.")
    ]
    user.press("Decide again")
    user.press("Reject")
    assert [each.status for each in user.audit.findings] == ["rejected"]
    assert user.audit.prompt.strip() == "You answer questions about ferries."


@pytest.mark.slow
def test_a_models_draft_is_shown_and_joins_the_checker_only_once_it_is_approved():
    audit = p2l.Audit.from_text("Every pier that you name exists.")
    audit.relabel(audit.rules[0], "feedback")
    check = {"require": "'9' not in text", "say": "No pier 9.", "good_example": "Pier 1", "bad_example": "9"}
    draft = json.dumps({"kind": "feedback", "reason": "It looks for a 9.", "check": check, "breaking": []})
    user = User(audit, "rules")
    user.press("Write a check")
    user.press("Ask a model")
    with Loopback(draft) as server:
        user.fill("ollama_chat", "openai/scripted")
        user.fill("the provider's own", server.api_base)
        user.fill("from the environment", "loopback-key")
        user.press("Estimate the cost")
        assert server.requests == []
        user.press("Ask the model")
    assert "'9' not in text" in user.sees and audit.checker("Pier 9").passed
    user.press("Approve")
    assert audit.checker("Pier 9").feedback == "No pier 9."


def test_a_rule_about_tests_shows_the_call_that_makes_its_checker():
    user = User(p2l.Audit.from_text("Run `pytest -q` before you finish."), "rules")
    assert "p2l.command_checker(['pytest', '-q']" in user.sees


@pytest.mark.slow
def test_edits_that_leave_the_recording_are_said_so_beside_the_recorded_study():
    audit = p2l.sample("sql", db=":memory:")
    audit.set_prompt("Think like a pirate.\n\n" + audit.prompt)
    user = User(audit, "shrink")
    user.press("Replay the recorded study")
    assert "not in the recording" in user.sees
    assert f"Replayed from a recording of {audit.recorded_model}" in user.sees
    assert user.find(widgets.Accordion)[1].selected_index == 0  # the choice of a live model


def test_the_unexplained_are_not_announced_as_the_costliest_failure():
    vague = [{"input": f"Poem {n}", "output": "Roses.", "passed": False} for n in range(3)]
    long = {"input": "Poem", "output": "Roses are red and so on.", "passed": False}
    user = User(p2l.Audit.from_text("Use at most 3 words.", [*vague, long]), "failures")
    assert user.headline.startswith("The costliest failure with a known cause, at")
    assert "Roses are red and so on." in user.sees
    user = User(p2l.Audit.from_text("Use at most 3 words.", vague), "failures")
    assert user.headline == "No check or error explains 3 failed runs."


def test_a_check_that_another_rule_also_gives_is_marked_as_a_repeat():
    audit = p2l.Audit.from_text("- No emoji.\n- Use at most 3 words.\n- Never use emojis.")
    assert User(audit, "checker").sees.count("repeat") == 1


def test_a_table_shows_its_first_run_as_it_was_read(tmp_path):
    (tmp_path / "one.csv").write_text("input,output\nHello,Hi\n")
    (tmp_path / "two.csv").write_text("text,message,result\nWhere is my ferry?,At the <b>pier</b>.,x\n")
    user = User(p2l.Audit(logs=["one.csv", "two.csv"], db=":memory:"), "load")
    assert "First input At the <b>pier</b>. First output x" in user.sees
    assert "`" not in user.sees


def test_no_evidence_is_not_shown_as_good_news():
    runs = [{"input": "sea", "output": "Waves."}]
    user = User(p2l.Audit.from_text("You are a poet.", runs), "failures")
    assert user.headline.startswith("Nothing can tell yet") and "No run failed" not in user.sees
    user.go("export")
    assert "would pass every reply" in user.headline
    assert User(p2l.Audit.from_text("Do not use emojis.", runs), "failures").headline == "No failure shows in 1 run."
