"""If a test here says that a study left its recording, something that is sent has changed: see CONTRIBUTING.md."""

import json
import shutil
import socket
from functools import cache

import pytest

import prompt2loop as p2l
from prompt2loop.cli import main
from prompt2loop.models import Recording, as_model
from prompt2loop.samples.__main__ import record, record_in_place
from prompt2loop.samples.calls import write_logs
from prompt2loop.samples.catalogue import Sample, find_sample

pytestmark = pytest.mark.slow

RECORDED = ["invoices", "support", "sql"]


@cache
def study_of(name):
    return p2l.sample(name, db=":memory:").shrink()


@pytest.mark.parametrize("name", RECORDED)
def test_the_recording_covers_the_study(name):
    study = study_of(name)
    assert (study.source, study.notice) == ("replayed", "")
    assert "SmolLM3-3B" in study.provenance
    assert not any("Not in the recording" in note for note in study.notes)
    assert study.before.tasks >= 40


@pytest.mark.parametrize("name", RECORDED)
def test_the_logs_are_the_recorded_replies(name, tmp_path):
    sample = find_sample(name)
    write_logs(sample, None, Recording(sample.folder / "recording.jsonl"), tmp_path / "calls.jsonl", 4)
    assert (tmp_path / "calls.jsonl").read_text(encoding="utf-8") == sample.read("calls.jsonl")


def test_the_demo_needs_no_network_and_shows_a_gain(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the demo opened a connection"))
    assert main(["demo", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    as_is, before, after = result["as_is"], result["before"], result["after"]
    assert after["prompt_tokens"] < before["prompt_tokens"]
    assert after["correct"] > as_is["correct"]
    assert after["total_tokens"] / after["correct"] < before["total_tokens"] / before["correct"]
    assert [path.name for path in tmp_path.iterdir()] == ["invoices-report.html"]


@pytest.mark.parametrize("name", ["support", "sql", "coding-agent"])
def test_the_other_demos_stay_inside_their_recordings(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["demo", name]) == 0
    assert "as it ships" not in capsys.readouterr().out
    assert (tmp_path / f"{name}-report.html").exists()


def test_what_each_sample_recommends():
    assert [study_of(name).after.name for name in RECORDED] == ["tuned", "feedback", "own_1"]
    assert study_of("support").promising.name == "tuned"


def test_a_recording_that_lacks_a_further_step_still_replays_the_rest(monkeypatch):
    whole, get, needed = study_of("invoices"), Recording.get, set()
    monkeypatch.setattr(Recording, "get", lambda self, key: needed.add(key) or get(self, key))
    p2l.sample("invoices", db=":memory:").shrink(sections=0)
    monkeypatch.setattr(Recording, "get", lambda self, key: get(self, key) if key in needed else None)
    study = p2l.sample("invoices", db=":memory:").shrink()
    assert (study.prompt, study.notice) == (whole.prompt, "")
    assert "only on a live model: sections" in study.notes[0]


def test_a_step_that_did_better_than_the_recommended_one_is_explained():
    assert "the choice was made on other ones" in study_of("invoices").evidence
    assert "the choice was made" not in study_of("sql").evidence


def test_edits_that_leave_the_recording_get_the_recorded_study_labelled_as_such():
    audit = p2l.sample("invoices", db=":memory:")
    audit.add_context("Our financial year starts in April.")
    study = audit.shrink()
    assert "live model" in study.notice
    assert study.prompt == study_of("invoices").prompt


def test_work_on_a_sample_is_kept(tmp_path):
    first = p2l.sample("support", db=tmp_path / "mine.db")
    assert not first.can_undo
    first.relabel(first.rules[0], "filler")
    first.close()
    again = p2l.sample("support", db=tmp_path / "mine.db")
    assert (again.rules[0].kind, again.logs.read) == ("filler", 120)


def test_no_loop_mends_the_renamed_table_and_one_line_does():
    (failure,) = (each for each in p2l.sample("sql", db=":memory:").failures if "`customers`" in each.title)
    assert failure.diagnosis == "missing context"
    study = study_of("sql")
    renamed = {task.id for task in study.tasks if "accounts" in task.expected}
    right = {step.name: sum(o.correct for o in step.outcomes if o.task in renamed) for step in study.steps}
    assert right.pop("own_1") > 0
    assert set(right.values()) == {0}


def test_the_coding_agent_sample_is_for_audit_only():
    audit = p2l.sample("coding-agent", db=":memory:")
    assert any("git push" in failure.title for failure in audit.failures)
    with pytest.raises(p2l.InputError, match="needs a model"):
        audit.shrink()


def test_recording_again_asks_only_for_what_is_missing(tmp_path):
    asked = []

    def model(messages):
        asked.append(messages)
        return "Hello, it is on its way."

    record(find_sample("support"), as_model(model), tmp_path)
    path = tmp_path / "recording.jsonl"
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:-5]) + lines[-1].replace('"key": "', '"key": "unused'))
    asked.clear()
    record(find_sample("support"), as_model(model), tmp_path, prune=True)
    assert len(asked) == 5
    assert len(path.read_text().splitlines()) == len(lines)


def test_the_support_agents_checks_find_its_slips_and_the_one_left_open_finds_the_rest():
    audit = p2l.sample("support-agent", db=":memory:")
    assert {check.status for check in audit.checks} == {"confirmed"}
    assert (audit.failures[0].checks, audit.failures[-1].incidental) == (("refund_up_to_what_was_paid",), True)
    assert audit.failures.unexplained
    audit.add_check(
        name="one_voucher",
        rule="Give at most one voucher in a conversation",
        when='called("give_voucher")',
        require='not results("give_voucher")',
    )
    assert not audit.failures.unexplained


def test_another_models_recording_resumes_and_replaces_the_old_one_only_when_whole(tmp_path, monkeypatch):
    folder = shutil.copytree(find_sample("support").folder, tmp_path / "support")
    monkeypatch.setattr(Sample, "folder", folder)
    (folder / "tasks.jsonl").write_text("".join((folder / "tasks.jsonl").read_text().splitlines(keepends=True)[:6]))
    old, asked = (folder / "recording.jsonl").read_bytes(), []

    def other(messages):
        asked.append(messages)
        return "Hello, it is on its way."

    def cut_short(*_, **__):
        raise InterruptedError

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr("prompt2loop.samples.__main__.run_study", cut_short)
        record_in_place(find_sample("support"), as_model(other))
    assert (folder / "recording.jsonl").read_bytes() == old
    study = record_in_place(find_sample("support"), as_model(other))
    assert len(asked) == len(Recording(folder / "recording.jsonl", "other"))
    assert p2l.sample("support", db=":memory:").shrink().table() == study.table()
