import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import prompt2loop as p2l
from tests.audit.shop import PROMPT, ROWS, audit_of, row, write_log


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prompt.md").write_text(PROMPT)
    write_log(Path("calls.jsonl"), ROWS)


def test_running_the_cell_again_keeps_the_work_until_the_prompt_file_changes():
    p2l.Audit("prompt.md", "calls.jsonl").add_context("The shop is in Ghent.")
    again = p2l.Audit("prompt.md", "calls.jsonl")
    assert (again.path.name, again.logs.read, again.rules[-1].text) == ("prompt.audit.db", 10, "The shop is in Ghent.")
    Path("prompt.md").write_text("Be brief.")
    changed = p2l.Audit("prompt.md")
    assert (changed.prompt, len(changed.prompt_history)) == ("Be brief.", 3)
    assert Path("prompt.md").read_text() == "Be brief."


def test_another_projects_prompt_of_the_same_name_gets_its_own_file():
    p2l.Audit("prompt.md", "calls.jsonl")
    Path("other").mkdir()
    Path("other/prompt.md").write_text("Translate to Dutch.")
    for _ in range(2):
        other = p2l.Audit("other/prompt.md")
        assert (other.path.name, other.logs.read) == ("prompt-2.audit.db", 0)


def test_nothing_is_stored_for_text_for_memory_or_for_a_failed_start():
    p2l.Audit("prompt.md", "calls.jsonl", db=":memory:")
    assert p2l.Audit.from_text(PROMPT, Path("calls.jsonl").read_text()).logs.read == 10
    assert p2l.Audit.from_text(PROMPT, "calls.jsonl").logs.read == 10
    with pytest.raises(p2l.InputError):
        p2l.Audit("prompt.md", "missing.jsonl")
    assert sorted(path.name for path in Path().iterdir()) == ["calls.jsonl", "prompt.md"]


def test_the_prompt_comes_from_the_logs_if_none_is_given():
    rows = [row(system=PROMPT), row(system=PROMPT), row(system="Sell more helmets, and mention the spring sale.")]
    audit = p2l.Audit(logs=rows, db=":memory:")
    assert audit.prompt.strip() == PROMPT.strip()
    assert "2 versions" in audit.logs.notes[0]


def test_an_empty_audit_answers_every_read():
    audit = p2l.Audit(db=":memory:")
    assert audit.rules == audit.failures == audit.checks == audit.runs() == audit.backtest() == []
    assert (len(audit.scaffold()), audit.study, audit.undo(), audit.health().trials) == (0, None, None, 0)
    assert "No prompt is loaded" in repr(audit)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"prompt": PROMPT}, "from_text"),
        ({"prompt": "prompt.audit.db"}, "is an audit file"),
        ({"db": "prompt.md"}, "not an audit file"),
        ({"db": "."}, "cannot be opened"),
        ({"db": "prompt.md/a.db"}, "Cannot create"),
    ],
)
def test_a_wrong_argument_is_explained(arguments, message):
    with pytest.raises(p2l.InputError, match=message):
        p2l.Audit(**arguments)
    assert Path("prompt.md").read_text() == PROMPT


@pytest.mark.parametrize(
    ("ours", "statement", "message"),
    [(False, "CREATE TABLE customers (name)", "another program's"), (True, "PRAGMA user_version = 99", "Upgrade")],
)
def test_a_foreign_or_newer_file_is_refused_untouched(ours, statement, message):
    if ours:
        audit_of(db="a.db").close()
    with closing(sqlite3.connect("a.db")) as db:
        db.execute(statement)
    before = Path("a.db").read_bytes()
    with pytest.raises(p2l.InputError, match=message):
        p2l.Audit("prompt.md", db="a.db")
    assert Path("a.db").read_bytes() == before


def test_tables_convert_to_dataframes_and_json():
    audit = audit_of()
    assert list(audit.failures.to_dataframe()["count"]) == [3, 1]
    for table in (audit.rules, audit.failures, audit.checks, audit.rule_stats(), audit.backtest(), audit.runs()):
        assert len(json.loads(json.dumps(table.to_dicts()))) == len(table.to_dataframe()) == len(table)


def test_it_displays_as_the_workbench_with_text_to_fall_back_on():
    bundle = audit_of()._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert "3 runs  missing feedback  Breaks the rule “at most 12 words”" in bundle["text/plain"]


def test_a_misspelt_log_is_not_read_as_the_text_of_one():
    with pytest.raises(p2l.InputError, match=r"cals\.jsonl does not exist"):
        p2l.Audit.from_text("Be brief.", "cals.jsonl")
