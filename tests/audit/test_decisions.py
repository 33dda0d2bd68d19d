import threading

import pytest

import prompt2loop as p2l
from tests.audit.shop import CHEAP, GOOD, LONG, PROMPT, ROWS, audit_of, check, failure, numbered, row, rule

CONTRADICTORY = "Use at most 12 words.\n\nUse at least 14 words.\n"


def decide_everything(audit):
    audit.relabel(rule(audit, "friendly"), "filler")
    audit.pin(rule(audit, "cheap"))
    audit.enable(check(audit, "emoji"), False)
    audit.set_cost(failure(audit, "cheap"), 25)
    audit.relabel_run(audit.runs()[0], False)
    audit.scaffold(failure(audit, "Unexplained"))


def state_of(audit):
    return audit.rule_stats(), audit.checks, audit.failures


def test_decisions_survive_a_restart_and_are_undone_one_by_one(tmp_path):
    audit = audit_of(db=tmp_path / "a.db")
    fresh = state_of(audit)
    decide_everything(audit)
    reopened = p2l.Audit(db=tmp_path / "a.db")
    assert state_of(reopened) == state_of(audit) != fresh
    undone = list(iter(reopened.undo, None))
    assert (len(undone), undone[-1]) == (6, "relabel line 6")
    assert state_of(reopened) == state_of(audit) == fresh


def test_decisions_on_unchanged_rules_survive_an_edit_of_the_prompt():
    audit = audit_of()
    decide_everything(audit)
    audit.set_prompt("The shop is in Ghent.\n\n" + PROMPT.replace("12 words", "30 words"))
    assert rule(audit, "friendly").kind == "filler"
    assert audit.rule_stats(rule(audit, "cheap")).pinned
    assert not check(audit, "emoji").enabled
    assert failure(audit, "cheap").cost == 25
    assert audit.checker(LONG).passed
    assert (audit.undo(), audit.prompt) == ("edit the prompt", PROMPT)


def test_decisions_travel_as_toml(tmp_path):
    audit, other = audit_of(), audit_of()
    decide_everything(audit)
    audit.save_decisions(tmp_path / "decisions.toml")
    assert other.load_decisions(tmp_path / "decisions.toml") == []
    assert state_of(other) == state_of(audit)
    assert GOOD not in (tmp_path / "decisions.toml").read_text()
    assert audit_of(prompt="Be friendly.").load_decisions(tmp_path / "decisions.toml") == [rule(audit, "cheap").text]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = ", "not valid TOML"),
        ("[project]\nname = 'x'", "no `format = 2` line"),
        ("format = 3", "newer"),
        ("format = 1\n[rules.a]\nkind = 'noise'", "not a kind of rule"),
        ("format = 1\n[rules.a]\npined = true", "`pined`, which means nothing"),
        ("format = 1\n[checks]\na = 'no'", "true or false"),
        ("format = 1\n[costs]\na = -1", "0 or more"),
    ],
)
def test_a_bad_decisions_file_is_explained_and_not_overwritten(tmp_path, text, message):
    audit, path = audit_of(), tmp_path / "decisions.toml"
    path.write_text(text)
    with pytest.raises(p2l.InputError, match=message):
        audit.load_decisions(path)
    with pytest.raises(p2l.InputError, match="another name"):
        audit.save_decisions(path)
    assert (audit.can_undo, path.read_text()) == (False, text)


def test_a_rule_marked_as_judgement_loses_its_check():
    audit = audit_of()
    audit.relabel(rule(audit, "cheap"), "judgement")
    assert audit.checker(CHEAP).passed
    audit.relabel(rule(audit, "cheap"), None)
    assert not audit.checker(CHEAP).passed


def test_neither_side_of_a_contradiction_is_checked_until_one_wins():
    audit = audit_of(prompt=CONTRADICTORY)
    (conflict,) = audit.conflicts
    assert len(audit.checker) == 0
    audit.resolve(conflict, conflict.rules[0])
    assert (audit.checker(GOOD).passed, audit.checker(LONG).passed) == (True, False)
    assert audit.winner(conflict).id == conflict.rules[0].id
    with pytest.raises(p2l.InputError, match="no reply could pass both"):
        audit.enable(check(audit, "at least"))


def test_scaffolding_a_disputed_rule_switches_on_that_side_alone():
    audit = audit_of(prompt=CONTRADICTORY)
    assert "contradicts line 3" in audit.failures[0].reason
    checker = audit.scaffold()
    assert (checker(GOOD).passed, checker(LONG).passed) == (True, False)


def test_decisions_and_reopening_never_read_the_logs_again(tmp_path, monkeypatch):
    audit = audit_of(db=tmp_path / "a.db")
    monkeypatch.setattr("prompt2loop.runs.ledger.Ledger.batches", None)
    audit.relabel(rule(audit, "cheap"), "filler")
    audit.enable(check(audit, "emoji"), False)
    audit.set_prompt(PROMPT + "\nThe shop is in Ghent.\n")
    assert p2l.Audit(db=tmp_path / "a.db").backtest().caught == 3


def test_threads_lose_no_decision(tmp_path):
    audit = audit_of(db=tmp_path / "a.db")
    threads = [threading.Thread(target=audit.pin, args=[each]) for each in audit.rules]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert all(each.pinned for each in p2l.Audit(db=tmp_path / "a.db").rule_stats())


def test_a_reader_sees_the_last_whole_state_while_an_import_is_under_way():
    audit, seen = audit_of(), set()

    def read_from_another_thread(done, total):
        reader = threading.Thread(
            target=lambda: seen.add((audit.logs.read, audit.logs.files[-1].runs, len(audit.runs())))
        )
        reader.start()
        reader.join(10)

    audit.load_logs(numbered([row("More.")] * 600), progress=read_from_another_thread)
    assert (seen, audit.logs.read) == ({(len(ROWS),) * 3}, 610)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda audit: audit.relabel("nothing", "filler"), "no rule"),
        (lambda audit: audit.relabel(audit.rules[0], "noise"), "not a kind"),
        (lambda audit: audit.set_cost(audit.failures[0], float("nan")), "number of dollars"),
        (lambda audit: audit.relabel_run(999, True), "no run"),
        (lambda audit: audit.enable("nothing"), "no check"),
        (lambda audit: audit.scaffold("nothing"), "no failure"),
        (lambda audit: audit.set_prompt(" "), "empty"),
        (lambda audit: audit.remove_log("nothing"), "No log named"),
        (lambda audit: audit.backtest("nothing"), "not a checker"),
        (lambda audit: audit.shrink(), "needs a model"),
    ],
)
def test_a_bad_call_is_explained_and_changes_nothing(unchanged, call, message):
    audit = unchanged
    before = state_of(audit)
    with pytest.raises(p2l.InputError, match=message):
        call(audit)
    assert (state_of(audit), audit.can_undo) == (before, False)
