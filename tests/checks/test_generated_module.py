"""A generated checker stands alone, keeps text as text, and passes a team's linters."""

import ast
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompt2loop import InputError, compile_checker
from prompt2loop.bundling import bundle
from prompt2loop.checks.builtin import built_in_checks
from prompt2loop.checks.builtin.xml_text import has_tags
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.files import read_checks
from prompt2loop.checks.literals import write_literal
from prompt2loop.checks.source import Stub, write_source
from prompt2loop.records import CheckSpec, Verdict

PYPROJECT = Path(__file__).parents[2] / "pyproject.toml"
PROMPT = """Reply with a JSON object with the keys city, guests and note.
- `guests` must be an integer from 1 to 8.
- `city` must be copied exactly from the message.
- `note` must be at most 5 words.
- Use null for missing values.
- Never use emojis.
"""
WRITTEN = read_checks(
    (Path(__file__).parents[1] / "benchmarks/airline_checks.toml").read_text(encoding="utf-8"), "airline"
)
AWKWARD = st.lists(
    st.sampled_from(['"""', "'", '"', "\\", "\n", "\r", "\0", "{x}", "#", "\u2028", "\ud800", "界" * 70])
)
ANY_TEXT = st.one_of(st.text(max_size=300), AWKWARD.map("".join))


def run(*command: str | Path, **options) -> subprocess.CompletedProcess:
    return subprocess.run([sys.executable, *map(str, command)], capture_output=True, check=False, **options)


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "checker.py"
    path.write_text(compile_checker("`city` must be copied exactly from the message.").source, encoding="utf-8")
    return path


def test_it_holds_only_what_its_checks_need():
    source = compile_checker("Put the answer in <answer> tags.").source
    assert "def has_tags" in source
    assert not [name for name in ("prompt2loop", "jsonschema", "def valid_xml", "# /// script") if name in source]


def test_other_needs_are_in_a_pep_723_header():
    assert '# dependencies = ["jsonschema>=4.23"]' in compile_checker(PROMPT).source.split('"""')[0]


@pytest.mark.slow
def test_the_source_does_not_depend_on_the_process():
    program = f"import prompt2loop; print(ascii(prompt2loop.compile_checker({PROMPT!r}).source))"
    printed = run("-c", program, env=os.environ | {"PYTHONHASHSEED": "7"}).stdout
    assert ast.literal_eval(printed.decode()) == compile_checker(PROMPT).source


def test_a_name_survives_edits_elsewhere():
    before, after = (
        {check.name for check in compile_checker(text).checks} for text in (PROMPT, f"No links.\n{PROMPT}")
    )
    assert before < after


@pytest.mark.slow
def test_ruff_and_mypy_have_nothing_to_say(tmp_path):
    stub = Stub("Be polite!", "Be polite. # noqa: nonsense")
    (tmp_path / "checker.py").write_text(
        write_source([*compile_checker(PROMPT).specs, *WRITTEN], [stub]), encoding="utf-8"
    )
    everything = bundle(built_in_checks().values())
    (tmp_path / "everything.py").write_text(f"{everything.imports}\n{everything.body}", encoding="utf-8")
    for command in (
        ["ruff", "check", "--no-cache", "--isolated", "checker.py"],
        ["ruff", "check", "--no-cache", "--isolated", "--select", "F,E9", "everything.py"],
        ["ruff", "check", "--no-cache", "--config", PYPROJECT, "checker.py"],
        ["ruff", "format", "--no-cache", "--diff", "--config", PYPROJECT, "checker.py"],
        ["mypy", "--strict", "checker.py"],
    ):
        result = run("-m", *command, cwd=tmp_path)
        assert result.returncode == 0, result.stdout.decode()


def test_all_checks_can_share_one_module():
    everything = bundle(built_in_checks().values())
    module = {"__name__": "__main__"}
    exec(everything.imports + everything.body, module)
    assert {check.__name__ for check in built_in_checks().values()} <= module.keys()


def test_every_check_describes_itself():
    assert all(check.__doc__ for check in built_in_checks().values())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_as_a_command_it_reads_any_unicode_in_any_locale(script, encoding):
    given = script.with_name("input.txt")
    given.write_text("Two of us, in Łódź.", encoding=encoding)
    options = {"env": os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}}
    good = run(script, "--input", given, input='{"city": "Łódź"}\n'.encode(encoding), **options)
    assert (good.returncode, good.stdout) == (0, b"")
    bad = run(script, "--input", given, input='{"city": "Köln"}'.encode(encoding), **options)
    assert (bad.returncode, bad.stdout.decode()) == (1, 'city: expected a value found in the input, got "Köln"\n')


def test_as_a_command_it_names_a_missing_input_file(script):
    result = run(script, "--input", "nowhere.txt", input=b"{}")
    assert result.returncode == 2
    assert b"nowhere.txt" in result.stderr


@pytest.mark.slow
@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.recursive(
        ANY_TEXT | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.none(),
        lambda inner: st.lists(inner) | st.dictionaries(ANY_TEXT, inner),
        max_leaves=8,
    )
)
def test_any_value_is_written_as_the_same_value(value):
    assert ast.literal_eval(write_literal(value).encode().decode()) == value


@settings(derandomize=True, max_examples=30, deadline=None)
@given(ANY_TEXT)
def test_any_text_stays_text(text):
    spec = CheckSpec(name=f"x{text}", rule=text, builtin=has_tags, args={"tags": [f"a{text}"]})
    checker = Checker(write_source([spec], [Stub(text, text)]))
    assert [(check.name, check.rule) for check in checker.checks] == [
        (f"x{text}", " ".join(text.split())),
        (text, text),
    ]
    verdict = checker(f"<a{text}>1</a{text}>")
    assert verdict.passed
    assert [each.rule for each in verdict.unjudged] == [text]


def test_a_stub_cannot_judge_until_it_is_filled_in():
    source = write_source([], [Stub("check", "Be polite.")])
    assert [outcome.status for outcome in Checker(source).outcomes("Go away.")] == ["unjudged"]
    filled = Checker(source.replace('raise CannotJudge("this check is not written yet")', 'return "too curt"'))
    assert [(each.message, each.rule) for each in filled("Go away.").violations] == [("too curt", "Be polite.")]


def test_a_crash_is_an_outcome_and_names_its_line():
    source = write_source(compile_checker("Reply in JSON.").specs, [Stub("mine", "")])
    source = source.replace('raise CannotJudge("this check is not written yet")', "return 1 / 0")
    valid, mine = Checker(source).outcomes("{}")
    line = source.split("\n").index("    return 1 / 0") + 1
    assert (valid.status, mine.status) == ("passed", "crashed")
    assert mine.reason == f"ZeroDivisionError: division by zero (line {line})"


def test_checkers_and_verdicts_can_go_to_another_process():
    checker = pickle.loads(pickle.dumps(compile_checker(PROMPT)))
    verdict = pickle.loads(pickle.dumps(checker("[]")))
    assert isinstance(verdict, Verdict)
    assert verdict.feedback == "reply: expected an object, got []"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef (", "syntax error on line 2"),
        ("\nimport no_such_module", r"No module named 'no_such_module' \(line 2\)"),
        ("raise SystemExit", "fails as it loads"),
        ("x = 1", "does not define `CHECKS`"),
        (write_source([]).replace("list[Check] = []", "list[Check] = [print]"), "must be a list of Check"),
    ],
    ids=["syntax", "import", "exit", "no checks", "bare function"],
)
def test_broken_source_is_bad_input(source, message):
    with pytest.raises(InputError, match=message):
        Checker(source)
