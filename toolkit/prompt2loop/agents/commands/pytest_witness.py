"""A pytest plugin that writes down what ran, beside its own file.

It is copied for each attempt and loaded by the user's Python, which may be an old one without this package.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_SETTINGS: dict[str, Any] = {}


def _note(event: str, test: str = "") -> None:
    with (_FOLDER / "events.jsonl").open("a", encoding="utf-8") as file:
        file.write(json.dumps([event, test]) + "\n")


def _in_the_copy(entry: str) -> str:
    try:
        moved = Path(_SETTINGS["copy"]) / Path(entry).resolve().relative_to(_SETTINGS["workspace"])
    except (ValueError, TypeError):
        return entry
    return str(moved) if moved.exists() else entry


def pytest_load_initial_conftests() -> None:
    _SETTINGS.update(json.loads((_FOLDER / "settings.json").read_text(encoding="utf-8")))
    os.environ.pop("PYTEST_PLUGINS", None)  # a test may run pytest itself, on tests that are meant to fail
    # An editable install points at the user's folder, and the tests would then never see the output.
    sys.path[:] = [*map(_in_the_copy, sys.path), _SETTINGS["copy"]]
    _note("started")


def pytest_configure(config: Any) -> None:
    if _SETTINGS["to_the_end"]:
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True


def pytest_collectreport(report: Any) -> None:
    if not report.passed:
        _note("skipped" if report.skipped else "uncollected", report.nodeid)


def pytest_collection_finish(session: Any) -> None:
    for item in session.items:
        _note("collected", item.nodeid)


def pytest_runtest_logreport(report: Any) -> None:
    # An expected failure is reported as skipped, and a plugin's "rerun" is no outcome yet.
    if report.outcome in ("failed", "skipped") or (report.when == "call" and report.passed):
        _note(report.outcome, report.nodeid)


def pytest_sessionfinish() -> None:
    original = _SETTINGS["original"]
    files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    if original and any(isinstance(file, str) and os.path.realpath(file) == original for file in files):
        _note("bypassed")
    _note("finished")
