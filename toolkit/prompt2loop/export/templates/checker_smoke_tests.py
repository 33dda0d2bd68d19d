"""No logged outputs were at hand, so this shows only that the checker runs. Add real outputs as they come."""

import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING or not __package__:
    from checker import check
else:
    from .checker import check


@pytest.mark.parametrize("output", ["", "A plain sentence.", '{"key": [1, null]}', "# Title\n\n- one\n- two"])
def test_the_command_gives_the_verdict_of_the_function(output: str) -> None:
    command = [sys.executable, str(Path(__file__).with_name("checker.py"))]
    result = subprocess.run(command, input=output, capture_output=True, encoding="utf-8", check=False)
    verdict = check(output)
    assert result.returncode == (0 if verdict.passed else 1), result.stderr
    assert result.stdout.split() == verdict.feedback.split()
