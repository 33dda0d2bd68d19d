"""For each check, replies that it must pass and replies that it must fail. Add real ones as they come."""

import importlib.util
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import pytest


class Case(NamedTuple):
    check: str
    output: str | dict[str, Any]
    input: str | list[dict[str, Any]] = ""
    fails: bool = False
    warns: bool = False


CASES: list[Case] = []


def load(name: str) -> Any:
    """By its path, since the project may hold other checkers."""
    spec = importlib.util.spec_from_file_location(name, Path(__file__).with_name(f"{name}.py"))
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def checker() -> Any:
    return load("checker")


def pytest_generate_tests() -> None:
    """Free this file's name, so that pytest can also load another folder's test_checker.py."""
    if not __package__:
        sys.modules.pop(__name__, None)


@pytest.mark.parametrize(
    "case", CASES, ids=lambda case: f"{case.check}-{'breaks' if case.fails or case.warns else 'passes'}"
)
def test_verdict(checker: Any, case: Case) -> None:
    verdict = checker.check(case.output, case.input)
    faults = [str(each) for each in verdict.violations if each.check == case.check]
    assert not [each.reason for each in verdict.unjudged if each.check == case.check]
    assert bool(faults) == case.fails, faults
    assert any(each.check == case.check for each in verdict.warnings) == case.warns
    assert verdict.passed == (not verdict.violations)


def test_the_command_gives_the_same_verdict(checker: Any) -> None:
    breaches = [case.output for case in CASES if case.fails and isinstance(case.output, str)]
    for text in ["It is ready.", *breaches[:1]]:
        command = [sys.executable, checker.__file__]
        done = subprocess.run(command, input=f"{text}\n".encode(errors="replace"), capture_output=True, check=False)
        assert done.returncode == (0 if checker.check(text).passed else 1), done.stderr


def test_the_loop_feeds_back_until_a_reply_passes_or_the_attempts_run_out() -> None:
    loop, sent = load("loop"), []

    def model(messages: list[dict[str, Any]]) -> str:
        sent.append(messages)
        return str(len(sent))

    def wants_two(output: str) -> str | None:
        return None if output == "2" else f"{output} is not two"

    assert loop.run_loop(model, "Count.", "Go.", wants_two).output == "2"
    assert "1 is not two" in sent[1][-1]["content"]
    with pytest.raises(loop.LoopFailed, match="5 is not two"):
        loop.run_loop(model, "Count.", "Go.", wants_two, loop.Budget(attempts=3))


def test_the_loop_returns_no_breach(checker: Any) -> None:
    loop = load("loop")
    for case in (case for case in CASES if case.fails):
        with pytest.raises(loop.LoopFailed, match="stuck"):
            loop.run_loop(lambda _, case=case: case.output, "", case.input, checker.check, repair=False)
