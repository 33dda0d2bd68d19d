"""The CI gate, on a log whose one reply breaks a rule."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

RECORD: dict[str, Any] = {}


def pytest_generate_tests() -> None:
    """Free this file's name, so that pytest can also load another folder's."""
    if not __package__:
        sys.modules.pop(__name__, None)


@pytest.mark.parametrize(("ending", "allowed", "status"), [("", "0.5", 1), ("", "1", 0), ('{"output": "cut', "1", 2)])
def test_exit_status(ending: str, allowed: str, status: int, tmp_path: Path) -> None:
    (log := tmp_path / "calls.jsonl").write_text(f"{json.dumps(RECORD)}\n{ending}")
    command = [sys.executable, str(Path(__file__).with_name("check_log.py")), str(log), "--max-failure-rate", allowed]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == status, done.stderr
