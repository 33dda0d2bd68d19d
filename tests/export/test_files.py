import ast
import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from prompt2loop import InputError, compile_checker
from prompt2loop.checks.checker import Checker
from prompt2loop.export import TARGETS, Contents, plan_export, write_export
from prompt2loop.records import Run
from prompt2loop.shrink.steps import Arm
from tests.export.exported import contents_of, export, load, python, succeeds

PROMPT = 'Use at most 6 words.\n\nNever say "synergy".\n\nDo not include email addresses.'
KEY = "sk-" + "a1" * 12
RUNS = [
    Run("Hi", "All is well.", True),
    Run("Hi", "All is well.", True),
    Run("Hi", "Wrong but tidy.", False),
    Run("Hi", "Feel the synergy.", False),
    Run("Hi", "Write to ada@shop.test now.", False),
    Run(f"My key is {KEY}", f"Your key:\\n{KEY}", True),
]


def logged(contents):
    return {case.output: case.fails for case in contents.cases if case.origin == "logged"}


def test_logged_cases_are_masked_and_agree_with_the_log():
    contents = contents_of(PROMPT, runs=RUNS)
    assert logged(contents) == {
        "All is well.": False,
        "Feel the synergy.": True,
        "Write to someone@example.com now.": True,
    }
    assert not any(KEY in text or "ada@" in text for text in plan_export(contents, TARGETS).values())


def test_a_case_that_masking_would_change_is_left_out():
    runs = [Run("", "Write to ada@shop.test", True), Run("", "Nobody to write to.", False)]
    assert logged(contents_of('Always include "ada@shop.test".', runs=runs)) == {"Nobody to write to.": True}


@pytest.mark.slow
def test_two_exports_share_a_run_and_removing_any_check_fails_a_test(tmp_path):
    export(tmp_path / "a" / "checks", PROMPT)
    export(tmp_path / "b" / "checks", "Return JSON with the key `city`.")
    export(tmp_path / "package", PROMPT)
    (tmp_path / "package" / "__init__.py").touch()
    succeeds(python(tmp_path, "-m", "pytest", "-q"))
    with (tmp_path / "a" / "checks" / "checker.py").open("a") as checker:
        checker.write("CHECKS.clear()\n")
    failed = re.findall(r"(?m)^FAILED a/.*\[(\w+)-breaks\]", python(tmp_path, "-B", "-m", "pytest", "-q").stdout)
    assert failed == [check.name for check in compile_checker(PROMPT).checks]


@pytest.mark.slow
def test_the_readmes_lines_run_the_loop_with_its_repairs(tmp_path):
    export(tmp_path, "Return JSON with the keys `city` and `zip`.")
    snippet = re.search(r"(?s)```python\n(.*?)```", (tmp_path / "README.md").read_text())[1]
    script = """
replies = iter(['{"city": "Graz"}', 'Here it is: {"city": "Graz", "zip": "8010"}'])
sent = []
print(answer(lambda messages: sent.append(messages) or next(replies), "Where?"))
print(sent[1][-1]["content"])
"""
    output, _, feedback = succeeds(python(tmp_path, "-c", snippet + script)).partition("\n")
    assert json.loads(output) == {"city": "Graz", "zip": "8010"}
    assert "zip" in feedback
    assert json.loads((tmp_path / "schema.json").read_text())["required"] == ["city", "zip"]


def test_the_readme_says_whether_the_prompt_was_measured():
    assert "**not measured**" in plan_export(contents_of(PROMPT, lean_prompt="Be brief."))["README.md"]
    assert "**measured**" in plan_export(contents_of(PROMPT, measured=Arm("", "reply", 4)))["README.md"]


@pytest.mark.parametrize(
    ("way", "call"),
    [
        (Arm("", "restate", 3), 'check, Budget(attempts=3), feedback="restate")'),
        (Arm("", "blind", 1, repair=False), "check, Budget(attempts=1), repair=False)"),
    ],
)
def test_the_readme_retries_as_the_study_recommends(way, call):
    assert call in plan_export(contents_of(PROMPT, measured=way))["README.md"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("checker.py", "return 0 if verdict else 1", "return 0"),
        ("loop.py", "return not self.violations", "return True"),
        ("claude_hooks.py", "if decision.problems:", "if False:"),
        ("cursor_hooks.py", "if decision.problems and", "if False and"),
        ("check_log.py", "return 1 if share", "return 0 if share"),
    ],
)
def test_a_fault_in_any_exported_program_fails_an_exported_test(tmp_path, name, old, new):
    path = export(tmp_path, f"{PROMPT}\n\nNever run `git push`.", ["claude-code", "cursor", "ci"]) / name
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert python(tmp_path, "-m", "pytest", "-qx").returncode == 1


def test_a_users_edit_and_its_dependency_are_exported():
    source = '# /// script\n# dependencies = ["textstat"]\n# ///\n' + compile_checker(PROMPT).source + "# mine\n"
    files = plan_export(Contents(Checker(source)), "ci")
    assert files["checker.py"] == source
    assert {"run": "pip install pytest textstat"} in yaml.safe_load(files["github_workflow.yml"])["jobs"]["check"][
        "steps"
    ]


def test_a_key_in_the_checker_or_an_unknown_target_is_refused():
    with pytest.raises(InputError, match="API key"):
        plan_export(Contents(Checker(compile_checker(PROMPT).source + f"KEY = '{KEY}'\n")))
    with pytest.raises(InputError, match=r"no export target 'langchain'.*promptfoo"):
        plan_export(contents_of(PROMPT), ["langchain"])


AWKWARD = [
    '"',
    "'",
    '"""',
    "\\",
    "\n",
    "\r",
    "\0",
    "\u2028",
    "{{ 7*7 }}",
    "```",
    "<script>",
    "$(id)",
    "# ///",
    "\ud83d",
]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=8), max_size=5).map("".join)


@pytest.mark.slow
@settings(derandomize=True, max_examples=15, deadline=None)
@given(phrase=TEXT, aside=TEXT, output=TEXT)
def test_any_text_in_rules_and_logs_stays_text(tmp_path_factory, phrase, aside, output):
    prompt = f'Never say "x{phrase}".\n\nUse at most 3 words ({aside}).\n\nRun `pytest {aside}` before you finish.'
    outputs = [output, f"one two three x{phrase}"]
    contents = contents_of(prompt, runs=[Run(aside, each) for each in outputs], evidence=[aside])
    files, folder = plan_export(contents, TARGETS), tmp_path_factory.mktemp("export")
    write_export(files, folder)

    exported = load(folder / "checker.py")
    for each in outputs:
        assert exported.check(each, aside).feedback == contents.checker(each, aside).feedback
    assert [case.output for case in load(folder / "test_checker.py").CASES] == [each.output for each in contents.cases]
    hooks = ast.parse((folder / "claude_hooks.py").read_bytes())
    commands = [node.value for node in hooks.body if ast.unparse(node).startswith("TEST_COMMAND")]
    assert [word for each in commands for word in ast.literal_eval(each)] == contents.command
    assert yaml.safe_load(files["promptfooconfig.yaml"])["tests"]
    assert len(json.loads(files["promptfoo_inputs.json"])) == bool(aside)
    assert len(re.findall(r"(?m)^#(?!# Rules that are not)", files["README.md"])) == 4 + len(TARGETS)
