"""Notice a retry that changes fields which nobody complained about."""

import json
import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.records import Attempt

_PATH_PART = re.compile(r"[^\s.\[\]$/`'\":,]+")


def unasked_changes(previous: Attempt, output: str) -> tuple[str, ...]:
    """The fields of the previous JSON output that are different or gone, and that no violation named."""
    try:
        changed = list(_changed_paths(json.loads(previous.output), json.loads(output), ()))
    except (ValueError, RecursionError):
        return ()
    return tuple(_path_text(path) for path in changed if path and not _was_asked(path, previous))


def _changed_paths(old: Any, new: Any, path: tuple[str | int, ...]) -> Iterator[tuple[str | int, ...]]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from _changed_paths(value, new[key], (*path, key)) if key in new else [(*path, key)]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, value in enumerate(old):
            yield from _changed_paths(value, new[index], (*path, index))
    else:
        yield path


def _was_asked(path: tuple[str | int, ...], previous: Attempt) -> bool:
    parts = _PATH_PART.findall(_path_text(path))
    name = next((part for part in reversed(path) if isinstance(part, str)), "")
    for violation in previous.verdict.violations:
        named = _PATH_PART.findall(violation.where)
        if named and named[: len(parts)] == parts[: len(named)]:  # the field itself, its parent or its child
            return True
        is_located = violation.expected and named and violation.where not in ("reply", "JSON")
        if name and not is_located and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", violation.message):
            return True
    return False


def _path_text(path: tuple[str | int, ...]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).removeprefix(".")
