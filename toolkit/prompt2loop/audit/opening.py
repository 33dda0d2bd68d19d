"""Open an audit's file, and bring the prompt and logs that it is given into it.

Where the user names no file, one is chosen so that work is found again, and two audits are never mixed.
"""

import os
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

from prompt2loop.analysis.compiled import text_key
from prompt2loop.audit.loading import Columns, refuse_in_sample, take_logs, take_prompt, take_upload
from prompt2loop.audit.workspace import Change, Workspace
from prompt2loop.prompts import read_prompt
from prompt2loop.records import FilePath, InputError
from prompt2loop.store import Store
from prompt2loop.store.peeking import peek_at_settings

Settings = Mapping[str, Any]


def open_files(prompt: FilePath | None, logs: Any, db: FilePath | None, columns: Columns | None) -> Workspace:
    notes: list[str] = []
    text = "" if prompt is None else _read_prompt(prompt, notes)
    file = None if prompt is None else Path(os.path.expanduser(prompt))  # noqa: PTH111 - Path's raises for ~name
    named = file or (logs if isinstance(logs, str | os.PathLike) and os.path.isfile(logs) else "untitled")  # noqa: PTH113
    path = _file_for(Path(named).stem, file, text) if db is None else _given_file(db)
    is_new = path is not None and not path.exists()
    original = _carry_over(file, path) if file and path and is_new and db is None else None
    work = Workspace(path)
    work.copied_from = original
    if prompt is None and logs is None:
        return work
    try:
        with work.change() as change:
            refuse_in_sample(work)
            if file:
                _take_named(work, change, text, file.name, str(file.resolve()), notes)
            if logs is not None:
                take_logs(work, change, logs, columns, None, opening=True)
    except BaseException:
        work.store.file.close()
        if path and is_new:
            path.unlink(missing_ok=True)
        raise
    return work


def take_text(work: Workspace, text: str, logs: Any) -> None:
    with work.change() as change:
        refuse_in_sample(work)
        _take_named(work, change, text, "prompt", "", [])
        # One line that names a file would otherwise be read, silently, as the note of an incident.
        if isinstance(logs, str) and not _is_a_path(logs):
            take_upload(work, change, logs.encode(errors="replace"), "logs", None, opening=True)
        elif logs is not None:
            take_logs(work, change, logs, None, None, opening=True)


def _take_named(work: Workspace, change: Change, text: str, name: str, path: str, notes: list[str]) -> None:
    """Running the cell again must not undo an edit to the prompt, nor the loading of another in its place."""
    settings = work.store.settings
    held, given = settings.get("prompt file", {}), {"path": path, "text": text_key(text)}
    if held.get("text") == given["text"]:
        settings.put("prompt file", given | {"notes": notes})
        if held.get("path", "") != path:
            settings.put("name", name)
    elif settings.get("named prompt", {}).get("text") != given["text"] or not change.prompt:
        change.description = "load a prompt" if change.prompt else ""
        take_prompt(work, change, text, name, path, notes)
    settings.put("named prompt", given)


def _read_prompt(path: FilePath, notes: list[str]) -> str:
    if not isinstance(path, str | os.PathLike) or "\n" in os.fspath(path):
        raise InputError("Audit takes the path of a prompt. For the text itself, use Audit.from_text(text).")
    if os.fspath(path).endswith(".audit.db"):
        raise InputError(f"{path} is an audit file, not a prompt. Open it with Audit(db={os.fspath(path)!r}).")
    return read_prompt(os.fspath(path), notes.append)


def _is_a_path(logs: str) -> bool:
    """One word with an extension is no log's content, so a misspelt name is reported as a missing file."""
    return os.path.exists(logs) or bool(re.fullmatch(r"[\w./\\~*:-]+\.\w{2,6}", logs))  # noqa: PTH110 - Path.exists raises for long text


def _given_file(db: FilePath) -> Path | None:
    if not isinstance(db, str | os.PathLike) or not os.fspath(db):
        raise InputError(f'db is the path of an audit file, or ":memory:". It is {db!r}.')
    return None if db == ":memory:" else Path(db).expanduser().absolute()


def numbered_files(stem: str) -> Iterator[Path]:
    return (Path(f"{stem}{f'-{number}' * (number > 1)}.audit.db").absolute() for number in count(1))


def _file_for(stem: str, prompt: Path | None, text: str) -> Path:
    """Two projects may each have a prompt.md, and a sample may have its name. The later one gets a numbered file."""
    for path in numbered_files(stem):
        settings = _settings_of(path) if path.exists() else {}
        # Format 1 did not mark a sample, but only a sample's prompt has a bare name and came from no file.
        is_sample = "sample" in settings or (settings.get("name") == stem and "prompt file" not in settings)
        if not is_sample and not (prompt and _is_of_another_prompt(settings, prompt, text)):
            break
    return path


def _carry_over(prompt: Path, new: Path) -> Path | None:
    """A prompt may have been loaded into an audit of another name. Its own file begins as a copy of that one."""
    for old in sorted(new.parent.glob("*.audit.db"), key=lambda path: -path.lstat().st_mtime):
        with suppress(InputError, sqlite3.Error):
            settings = peek_at_settings(old)
            held, named = (settings.get(key, {}).get("path") for key in ("prompt file", "named prompt"))
            if "named prompt" in settings and held == str(prompt.resolve()) != named:
                with closing(sqlite3.connect(old)) as database:
                    database.execute("VACUUM INTO ?", [str(new)])
                return old
    return None


def _settings_of(path: Path) -> Settings:
    store = Store(path)
    with closing(store.file):
        return dict(zip(store.settings.names(), store.settings.values(), strict=True))


def _is_of_another_prompt(settings: Settings, prompt: Path, text: str) -> bool:
    files = [file for key in ("named prompt", "prompt file") if (file := settings.get(key, {})).get("path")]
    if any(file["path"] == str(prompt.resolve()) or file["text"] == text_key(text) for file in files):
        return False
    # A file that is gone was moved or renamed, and this may be it. prompts.py::NAME is one prompt of a file.
    return any(os.path.isfile(file["path"].partition("::")[0]) for file in files)  # noqa: PTH113
