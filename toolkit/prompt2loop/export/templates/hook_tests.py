"""The hooks, run as the agent runs them: an event on standard input, and an answer on standard output."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

SCRIPT = "hooks.py"
OPENING: dict[str, Any] = {}
ALLOWED: list[dict[str, Any]] = []
BLOCKED: list[dict[str, Any]] = []


def pytest_generate_tests() -> None:
    """Free this file's name, so that pytest can also load another folder's."""
    if not __package__:
        sys.modules.pop(__name__, None)


@pytest.mark.parametrize("event", ALLOWED + BLOCKED)
def test_only_a_breach_is_blocked(event: dict[str, Any], tmp_path: Path) -> None:
    """A call opens the turn. The hook then knows that no file has changed, and runs no test command."""
    (project := tmp_path / "project").mkdir()
    for each in (OPENING, event):
        answer = subprocess.check_output(
            [sys.executable, Path(__file__).with_name(SCRIPT)],
            input=json.dumps({"session_id": "test", "cwd": str(project), **each}).encode(),
            env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)},
        )
    assert bool(re.search(b'"(deny|block|followup_message)"', answer)) == (event in BLOCKED), answer
