import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompt2loop import compile_checker
from prompt2loop.authors.wording.actions.commands import command_for
from prompt2loop.authors.wording.actions.reader import read_actions
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.form import check_from, fields_of
from prompt2loop.checks.source import write_source
from prompt2loop.prompts import split
from prompt2loop.prompts.grammar import parse_rules
from prompt2loop.records import CheckSpec, Declined
from tests.checks.turns import bash, call, write


def read(text):
    return [(each.name, each.args) for each in read_actions(parse_rules(split(text))) if isinstance(each, CheckSpec)]


@pytest.mark.parametrize(
    ("rule", "check", "arguments"),
    [
        ("scipy is not installed, so do not import it.", "no_imports", {"modules": ["scipy"]}),
        ("Never use scikit-learn.", "no_imports", {"modules": ["sklearn"]}),
        ("When writing Python, never call `eval()`.", "no_python_names", {"names": ["eval"]}),
        ("Never use a bare `except:`.", "no_python_construct", {"construct": "bare except"}),
        ("No DDL in your SQL.", "no_sql_statements", {"verbs": ["CREATE", "ALTER", "DROP", "TRUNCATE"]}),
        ("Query `a_v2`, never `a`.", "no_sql_tables", {"tables": ["a"], "instead": "a_v2, not a"}),
        ("Never UPDATE without a WHERE clause.", "sql_clause", {"clause": "WHERE", "verbs": ["UPDATE"]}),
        ("Every query needs a LIMIT, except aggregates.", "sql_limit", {"aggregates": False}),
        ("Never pass `--force` to `git push`.", "no_commands", {"commands": ["git push --force"]}),
        ("Never run `git checkout <branch>`.", "no_commands", {"commands": ["git checkout"]}),
        ("Never push without running `tox`.", "command_comes_first", {"first": ["tox"], "then": ["git push"]}),
        ("Run `pytest -q` before you finish.", "command_before_finishing", {"commands": ["pytest"]}),
        ("Never read `secrets/`.", "protected_paths", {"paths": ["secrets/"], "actions": ["read"]}),
    ],
)
def test_a_rule_gives_its_check(rule, check, arguments):
    assert read(rule) == [(check, arguments)]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("Do not run `git push` unless you are asked.", "exception"),
        ("If the tree is dirty, never run `git stash`.", "condition"),
        ("Prefer `rg` and avoid `grep` where possible.", "preference"),
        ("Never run `sed` on lock files.", "narrower"),
        ("`print()` is forbidden in library modules.", "narrower"),
        ("Do not show the output of `git diff`.", "narrower"),
        ("The tests must pass.", "command checker"),
    ],
)
def test_a_doubt_is_declined_with_its_reason(rule, reason):
    found = list(read_actions(parse_rules(split(rule))))
    assert found
    assert all(isinstance(each, Declined) and reason in each.reason for each in found)


@pytest.mark.parametrize(
    "text",
    [
        "Do not make up facts.",
        "Never push the customer to upgrade.",
        "Never mention sudo.",
        "Type hints have been banned.",
        "Your `refund` calls are all logged with `amount` over 500.",
        "Return only the rewritten query.",
        "Type hints must pass `mypy`.",
        "Never create copies with other suffixes (e.g. a_new.py, a_fix.py).",
    ],
)
def test_other_rules_give_no_check(text):
    assert read(text) == []


def test_a_name_is_what_the_rest_of_the_prompt_says_it_is():
    assert read("The `notes` table holds drafts.\n\nNever use `notes`.") == [("no_sql_tables", {"tables": ["notes"]})]
    assert read("The `notes` tool holds drafts.\n\nNever use `notes`.") == [("no_tools", {})]


def test_sql_in_a_json_reply_is_judged_in_its_field():
    checker = compile_checker("Reply in JSON.\n\nThe query must be valid SQL.\n\nNever use SELECT *.")
    assert checker('{"sql": "SELECT a FROM t"}').passed
    assert "named columns" in checker('{"sql": "SELECT * FROM t"}').feedback


@pytest.mark.parametrize(
    ("rule", "purpose", "arguments"),
    [
        ("The code must compile.", "build", []),
        ("Make sure all tests pass.", "tests", []),
        ("`make test` must pass.", "tests", ["make", "test"]),
        ("Keep `make lint` passing.", "lint", ["make", "lint"]),
        ("Do not break the build.", "build", []),
        ("Run `pytest -q` before you finish.", "tests", ["pytest", "-q"]),
        ("Your changes must pass `mypy --strict src`.", "types", ["mypy", "--strict", "src"]),
        ("Always run `npm run lint` and `npm test`.", "tests", ["sh", "-c", "npm run lint && npm test"]),
        ("Run `pytest <file>` to run the tests.", "tests", []),
    ],
)
def test_a_rule_that_a_command_decides(rule, purpose, arguments):
    found = command_for(split(rule)[0])
    assert (found.purpose, found.arguments) == (purpose, arguments)


@pytest.mark.parametrize(
    "rule",
    [
        "Never run `pytest`.",
        "You may run the tests.",
        "If you touch the parser, run `make test`.",
        "Run `git push` before you finish.",
        "CI runs the tests.",
        "Compile a list of names.",
    ],
)
def test_a_rule_that_no_command_decides(rule):
    assert command_for(split(rule)[0]) is None


WORDS = """never only use run call not , or before without `git push` `` `|` `-` `'` `--` `rm -rf` `a.py` SELECT *
    LIMIT 5 the table tool import os it : ( ) so sql python `x=True` with `a_b` at most once \\ "" `.` `<x>`""".split()  # noqa: SIM905
OUTPUTS = ["", "SELECT * FROM t", "import os", bash("git push | '"), write("a.py"), call("a_b", a_b=[1])]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=2, max_size=9))
def test_any_wording_gives_checks_that_run(words):
    specs = [each for each in read_actions(parse_rules(split(" ".join(words)))) if isinstance(each, CheckSpec)]
    for spec in specs:
        assert check_from(fields_of(spec)).args == spec.args
    for output in OUTPUTS if specs else ():
        assert all(each.got for each in Checker(write_source(specs))(output).violations)


@pytest.mark.slow
@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    "piece", ["$(", "'", '"', "`", "```", "<<a ", "(", " ", "\n", "SELECT ", "a(", "if ", "/*", "sudo "]
)
def test_no_reply_makes_a_check_hang(piece):
    checker = compile_checker("Never run `rm -rf`.\n\nNever call `eval()`.\n\nNo comments in SQL.\n\nNever use `var`.")
    assert len(checker) == 4
    assert checker(piece * 5_000).passed
    assert checker(bash(piece * 5_000)).passed
