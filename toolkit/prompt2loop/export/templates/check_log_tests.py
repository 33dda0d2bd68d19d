"""The CI gate, on a log in which only the first reply breaks a rule."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

RECORDS: list[dict[str, Any]] = []


def pytest_generate_tests() -> None:
    """Free this file's name, so that pytest can also load another folder's."""
    if not __package__:
        sys.modules.pop(__name__, None)


@pytest.mark.parametrize(("ending", "leeway", "status"), [("", 0, 0), ("", -0.01, 1), ('{"output": "cut', 0, 2)])
def test_exit_status(ending: str, leeway: float, status: int, tmp_path: Path) -> None:
    (log := tmp_path / "calls.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in RECORDS) + ending)
    script, limit = Path(__file__).with_name("check_log.py"), str(1 / len(RECORDS) + leeway)
    done = subprocess.run([sys.executable, script, log, "--max-failure-rate", limit], capture_output=True, check=False)
    assert done.returncode == status, done.stderr
