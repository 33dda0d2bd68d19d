from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompt2loop.agents.commands.code import code_in
from prompt2loop.agents.commands.output import shorten, steady
from tests.benchmarks.coding_tasks import TASKS

CODE = "def f():\n    return 1\n"
DOCUMENTED = 'def f():\n    """Use:\n```\nf()\n```\n"""\n'


def cleaned(text, name="prompt2loop-abcd1234"):
    return steady(text.replace("TMP", f"/tmp/{name}"), Path("/tmp", name, "workspace"), Path("/tmp", name))


@pytest.mark.parametrize(
    "reply",
    [
        CODE,
        f"```\n{CODE}```",
        f"Here it is:\n\n```python\n{CODE}```\nEnjoy.",
        f"Here it is: ```python\n{CODE}```",
        f"```python\n{CODE}",
        f"~~~py\n{CODE}~~~",
        "1. Write:\n   ```python\n   def f():\n       return 1\n   ```",
        f"```bash\npip install something-with-a-long-name\n```\n```python\n{CODE}```",
        f"```python\n{CODE}```\nUse it so:\n```python\nprint('the result of calling it is', f())\n```",
        f"<think>\n```python\ndef f():\n    return 'a first try'\n```\n</think>\n{CODE}",
    ],
)
def test_code_is_taken_out_of_its_fence(reply):
    assert code_in(reply, "solution.py").rstrip() == CODE.rstrip()


@pytest.mark.parametrize(
    ("reply", "name"),
    [(DOCUMENTED, "a.py"), ("/// ```\n/// f();\n/// ```\nfn f() {}", "lib.rs"), ("# Use\n```\nf()\n```", "README.md")],
)
def test_a_fence_that_belongs_to_the_file_stays(reply, name):
    assert code_in(reply, name) == reply


@pytest.mark.parametrize("closing", ["```", ""])
def test_a_fence_in_a_docstring_does_not_end_the_block(closing):
    assert code_in(f"```python\n{DOCUMENTED}{closing}", "a.py") == DOCUMENTED


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("===== 1 failed in 0.12s =====", "=== 1 failed in 71.20s (0:01:11) ==="),
        ("E   '/tmp/prompt2loop-ab...34/workspace/a'", "E   '/tmp/prompt2loop-wx...78/workspace/a'"),
        ("Ran 2 tests in 0.001s", "Ran 2 tests in 0.104s"),
        ("--- FAIL: TestAdd (0.00s)\nFAIL\tshop\t0.003s", "--- FAIL: TestAdd (0.02s)\nFAIL\tshop\t0.120s"),
        ("  ✕ adds (3 ms)\nTime:        0.5 s", "  ✕ adds (12 ms)\nTime:        1.25 s, estimated 2 s"),
        ("2025-01-02 10:00:00,120 no stock", "2025-01-02 10:00:07,999 no stock"),
        ("E   <Cart object at 0x7f00aa11>", "E   <Cart object at 0x7f99bb22>"),
        ("\x1b[31mTMP/workspace/a.py\x1b[0m TMP/tmpa1b2c3d4/x", "TMP/workspace/a.py TMP/tmpz9y8x7w6/x"),
    ],
)
def test_the_same_error_gives_the_same_text(first, second):
    assert cleaned(first) == cleaned(second, "prompt2loop-wxyz5678") != ""


@pytest.mark.parametrize(
    "line",
    ["E   assert 'in 5 seconds' == 'in 6 seconds'", "AssertionError: 2025-01-02 10:00:00 (3 ms)", "code 0xdeadbeef"],
)
def test_a_value_under_test_is_kept(line):
    assert cleaned(line) == line


@pytest.mark.slow
def test_an_error_in_the_middle_of_noise_is_kept():
    noise = [f"compiling unit {number}" for number in range(3000)]
    text = shorten("\n".join([*noise, "cart.c:7:2: error: unknown type", "    7 | mony x;", *noise, "1 problem"]), 2000)
    assert "error: unknown type\n    7 | mony x;" in text and text.endswith("1 problem") and 1800 < len(text) <= 2000


@pytest.mark.slow
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["ok", "E   boom", "error: " + "x" * 250, "y" * 290, "FAIL z"]), max_size=80))
def test_shortened_output_is_never_over_the_limit(lines):
    assert len(shorten("\n".join(f"{line}{number}" for number, line in enumerate(lines)), 1000)) <= 1000


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_each_task_of_the_benchmark_can_be_solved(task):
    names = {}
    exec(task.solution, names)
    cases = task.tested | task.held_out
    assert {arguments: eval(f"{task.name}({arguments})", names) for arguments in cases} == cases


LONGER = "def f():\n    return 'a longer and wrong one'\n"


@pytest.mark.parametrize(
    "reply",
    [
        f"```python\n{CODE}```\nTests:\n```python\ndef test_that_it_gives_one():\n    assert f() == 1\n```",
        f"```python\n{CODE}```\n```python\nfrom solution import f\n\ndef main():\n    print(f())\n```",
        f"The bug was here:\n```python\n{LONGER}```\nIt should be:\n```python\n{CODE}```",
        f"```python\n{LONGER}```\nWait, no. Corrected:\n\n```python\n{CODE}```",
        f"Corrected:\n```python\n{CODE}```\nThe heart of it is:\n```python\ndef f(): ...\n```",
        f"```python\n{CODE}```\nAn updated caller:\n```python\ndef g(): f()\n```",
    ],
)
def test_the_answer_is_told_from_its_tests_and_from_the_code_that_it_mends(reply):
    assert code_in(reply, "solution.py") == CODE


def test_a_fence_in_a_docstring_does_not_close_the_block():
    code = 'def f():\n    """Use:\n\n    ```python\n    f()\n    ```\n    """\n    return 1\n'
    assert code_in(f"Here:\n```python\n{code}```\nThen:\n```python\nf()\n```", "solution.py") == code


def test_an_empty_block_is_no_code():
    assert code_in("```python\n```", "solution.py") == ""
