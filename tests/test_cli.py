import json
import subprocess
import sys

import pytest

from prompt2loop.cli import main
from prompt2loop.cli.lab import copy_notebooks

PROMPT = "You sort tickets.\n\n- Reply with valid JSON only.\n- Keep it under 50 words.\n- Be careful.\n"
LOG = 'question,response,passed\nFirst,"{""team"": 1}",yes\nSecond,Sure thing,no\nThird,Of course,no\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "prompt.md").write_text(PROMPT)
    (tmp_path / "calls.csv").write_text(LOG)
    return tmp_path


def names_in(folder):
    return {path.name for path in folder.iterdir()} - {"prompt.md", "calls.csv"}


def test_audit_prints_json_and_stores_nothing(folder, capsys):
    assert main(["audit", "prompt.md", "--json", "calls.csv"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert [rule["kind"] for rule in result["rules"]] == ["context", "feedback", "feedback", "filler"]
    assert result["runs"] == {"read": 3, "failed": 2, "skipped": 0}
    (failure,) = result["failures"]
    assert (failure["diagnosis"], failure["count"], failure["rules"][0]["line"]) == ("missing feedback", 2, 3)
    assert "output=response" in printed.err
    assert not names_in(folder)


def test_audit_needs_no_logs(folder, capsys):
    assert main(["audit", "prompt.md"]) == 0
    assert "Keep it under 50 words." in capsys.readouterr().out


def test_a_saved_audit_is_reported_on_later(folder, capsys):
    assert main(["audit", "prompt.md", "calls.csv", "--db", "team.db"]) == 0
    assert main(["report", "--db", "team.db", "--to", "out/page.html"]) == 0
    assert "Sure thing" in (folder / "out" / "page.html").read_text(encoding="utf-8")


def test_the_exported_checker_runs_as_a_command(folder):
    assert main(["export", "prompt.md", "calls.csv", "--to", "checks", "--preview"]) == 0
    assert not names_in(folder)
    assert main(["export", "prompt.md", "calls.csv", "--to", "checks"]) == 0

    def run(reply):
        return subprocess.run([sys.executable, "checks/checker.py"], input=reply, capture_output=True, text=True)

    assert run('{"team": 1}').returncode == 0
    rejected = run("Sure thing")
    assert (rejected.returncode, "JSON" in rejected.stdout) == (1, True)


def test_an_estimate_needs_no_key(folder, capsys):
    assert main(["shrink", "prompt.md", "calls.csv", "--model", "gpt-4o-mini", "--estimate", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["dollars"] > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["audit", "missing.md"], "missing.md"),
        (["audit", "empty.md"], "empty"),
        (["audit", "picture.png"], "picture.png"),
        (["audit", "prompt.md", "prices.csv"], "output"),
        (["audit"], "prompt's file"),
        (["demo", "nothing"], "invoices"),
        (["export", "prompt.md", "--to", "checks", "--target", "nothing"], "promptfoo"),
        (["report", "prompt.md", "--db", ":memory:", "--to", "calls.csv"], "not a prompt2loop report"),
        (["shrink", "prompt.md", "calls.csv", "--db", ":memory:", "--model", "no-such-model"], "no-such-model"),
    ],
)
def test_bad_input_exits_2_with_its_cause(folder, capsys, arguments, cause):
    (folder / "empty.md").touch()
    (folder / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    (folder / "prices.csv").write_text("item,price\nbolt,4\nnut,2\n")
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert cause in printed.err.partition("prompt2loop: ")[2]
    assert not printed.out
    assert (folder / "calls.csv").read_text() == LOG


def test_a_wrong_flag_is_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["audit", "prompt.md", "--jsn"])
    assert capsys.readouterr().err.count("\n") == 1


def test_lab_keeps_the_notebooks_that_the_user_changed(tmp_path):
    first = copy_notebooks(tmp_path / "lab")
    first.write_text("mine")
    assert copy_notebooks(tmp_path / "lab").read_text() == "mine"


def test_a_count_is_not_repeated_as_the_cost(folder, capsys):
    main(["audit", "prompt.md", "calls.csv"])
    assert "      2 runs; missing feedback." in capsys.readouterr().out


def test_a_fix_is_given_as_a_flag_that_works(folder, capsys):
    (folder / "odd.csv").write_text("question,What came back\nFirst,Sure thing\n")
    assert main(["audit", "prompt.md", "odd.csv"]) == 2
    assert "--column 'output=What came back'" in capsys.readouterr().err
    assert main(["audit", "prompt.md", "odd.csv", "--column", "output=What came back"]) == 0


def test_verdicts_that_hide_every_breach_are_pointed_out(folder, capsys):
    (folder / "calls.csv").write_text("question,response,success\nFirst,Sure thing,true\nSecond,{},true\n")
    main(["audit", "prompt.md", "calls.csv", "--json"])
    assert "Checks reject 1 run that `success` marks as passed" in capsys.readouterr().err
    main(["audit", "prompt.md", "calls.csv", "--json", "--column", "passed="])
    assert json.loads(capsys.readouterr().out)["runs"]["failed"] == 1


def test_export_says_when_it_checks_nothing_or_leaves_saved_work_out(folder, capsys):
    (folder / "prompt.md").write_text("Be kind.")
    main(["audit", "prompt.md", "--db", "prompt.audit.db"])
    assert main(["export", "prompt.md", "--to", "checks"]) == 0
    notes = capsys.readouterr().err
    assert "passes every reply" in notes
    assert "--db prompt.audit.db" in notes


def test_a_report_leaves_no_audit_file_behind(folder):
    assert main(["report", "prompt.md", "calls.csv"]) == 0
    assert names_in(folder) == {"report.html"}


def test_runs_that_an_audit_file_kept_from_before_are_named(folder, capsys):
    (folder / "later.csv").write_text("question,response\nFourth,No\n")
    main(["audit", "prompt.md", "calls.csv", "--db", "team.db"])
    main(["audit", "prompt.md", "later.csv", "--db", "team.db"])
    assert "The runs come from calls.csv (3), later.csv (1)." in capsys.readouterr().err


def test_an_export_of_hooks_says_what_they_would_have_blocked(folder, capsys):
    (folder / "prompt.md").write_text("Do not use emojis.")
    (folder / "calls.csv").write_text("input,output,passed\na,Done 🎉,yes\nb,Done,yes\n", encoding="utf-8")
    assert main(["export", "prompt.md", "calls.csv", "--to", "checks", "--target", "claude-code", "--preview"]) == 0
    notes = capsys.readouterr().err
    assert "blocked 1 time in 2 logged runs" in notes and "(a run that passed)" in notes
