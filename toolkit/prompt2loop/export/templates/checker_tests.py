"""Logged outputs, and the verdict that the checker must give each. Secrets and contact details are masked."""

from typing import TYPE_CHECKING, Any, NamedTuple

import pytest

if TYPE_CHECKING or not __package__:
    from checker import check
else:
    from .checker import check


class Case(NamedTuple):
    output: str | dict[str, Any]
    input: str | list[dict[str, Any]] = ""  # left out where no check needs it
    breaks: str = ""  # the name of a check that must reject it; empty if it must pass


CASES: list[Case] = []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.breaks or "passes")
def test_verdict(case: Case) -> None:
    verdict = check(case.output, case.input)
    if case.breaks:
        assert case.breaks in [violation.check for violation in verdict.violations]
    else:
        assert verdict.passed, verdict.feedback
