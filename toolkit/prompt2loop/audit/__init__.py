"""Audit, the one object that a notebook holds.

Its calls are grouped by the step of the job that they belong to, one class and one file a step. They share a
`Workspace`, which keeps the state in the audit file and hands out an `Analysis` of it.
"""

import os
import re
from itertools import count
from pathlib import Path
from typing import Any, Self

from prompt2loop.audit.assisting import AssistStep
from prompt2loop.audit.commands import CommandsStep
from prompt2loop.audit.exporting import ExportStep
from prompt2loop.audit.failures import FailuresStep
from prompt2loop.audit.loading import Columns, LoadStep, usable_prompt
from prompt2loop.audit.reviewing import ReviewStep
from prompt2loop.audit.rules import RulesStep
from prompt2loop.audit.text import describe
from prompt2loop.audit.workshop import WorkshopStep
from prompt2loop.audit.workspace import Workspace, text_key
from prompt2loop.prompts import read_prompt
from prompt2loop.records import FilePath, InputError, Progress
from prompt2loop.store import Store

__all__ = ["Audit"]


class Audit(LoadStep, WorkshopStep, RulesStep, FailuresStep, AssistStep, CommandsStep, ExportStep, ReviewStep):
    """The audit of one prompt and its logs. In a notebook it displays as the workbench.

    `prompt` is a path, and `logs` whatever `read_logs` takes. The work is saved in `db` as it is done: by default
    `<prompt's name>.audit.db` in the current folder, and nowhere with `db=":memory:"`. Any thread may call it.
    """

    def __init__(
        self,
        prompt: FilePath | None = None,
        logs: Any = None,
        *,
        db: FilePath | None = None,
        columns: Columns | None = None,
    ) -> None:
        super().__init__()
        text = None if prompt is None else _read_prompt(prompt)
        path = _default_file(prompt, text, logs) if db is None else _given_file(db)
        is_new = path is not None and not path.exists()
        self._work = Workspace(path)
        if prompt is None and logs is None:
            return
        try:
            with self._work.change() as change:
                # Running the cell again must not undo edits that were made to the prompt in the workbench.
                last_read = self._work.store.settings.get("prompt file", {}).get("text")
                if prompt is not None and text is not None and last_read != text_key(text):
                    change.description = "load a prompt" if change.prompt else ""
                    self._take_prompt_file(change, Path(prompt), text)
                if logs is not None:
                    self._take_logs(change, logs, columns, None)
        except BaseException:
            self.close()
            if path and is_new:
                path.unlink(missing_ok=True)
            raise

    @classmethod
    def from_text(cls, prompt: str, logs: Any = None, *, db: FilePath | None = None) -> Self:
        """An audit of a prompt given as text, saved only if `db` names a file. A string of `logs` is their content."""
        text = usable_prompt(prompt)
        audit = cls(db=":memory:" if db is None else db)
        with audit._work.change() as change:
            if audit._work.store.settings.get("prompt file", {}).get("text") != text_key(text):
                change.prompt = text
                audit._work.store.settings.put_all({"name": "prompt", "prompt file": {"text": text_key(text)}})
            # One line that names a file would otherwise be read, silently, as the note of an incident.
            if isinstance(logs, str) and not _is_a_path(logs):
                audit._take_upload(change, logs.encode(errors="replace"), "logs", None)
            elif logs is not None:
                audit._take_logs(change, logs, None, None)
        return audit

    @property
    def path(self) -> Path | None:
        """The audit file, or None if nothing is saved."""
        return self._work.store.file.path

    @property
    def revision(self) -> int:
        """A number that grows with every change, so that a view knows when to draw again."""
        return self._work.revision

    def analyze(self, *, progress: Progress | None = None) -> None:
        """Check any runs that were recorded since the last read now, with progress, and not at the next read."""
        self._work.refresh(progress)

    def show(self, step: str | None = None) -> Any:
        """The workbench, or one of its steps alone: "load", "rules", "failures", "checker", "shrink" or "export"."""
        from prompt2loop.ui.workbench import Workbench

        return Workbench(self, step=step)

    def report(self, path: FilePath, *, log_text: bool = True) -> Path:
        """Write one self-contained HTML page. With `log_text=False` it quotes no input or output."""
        from prompt2loop.ui.report import write_report

        return write_report(self, path, log_text)

    def close(self) -> None:
        """Let go of the audit file. Everything is saved already."""
        self._work.store.file.close()

    def __repr__(self) -> str:
        return "\n".join(describe(self.name, self._work.analysis, self.logs))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        widget = self.show()
        return {**(widget._repr_mimebundle_(**options) or {}), "text/plain": repr(self)}


def _read_prompt(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike) or "\n" in os.fspath(path):
        raise InputError("Audit takes the path of a prompt. For the text itself, use Audit.from_text(text).")
    if os.fspath(path).endswith(".audit.db"):
        raise InputError(f"{path} is an audit file, not a prompt. Open it with Audit(db={os.fspath(path)!r}).")
    return read_prompt(os.fspath(path))


def _is_a_path(logs: str) -> bool:
    """One word with an extension is no log's content, so a misspelt name is reported as a missing file."""
    return os.path.exists(logs) or bool(re.fullmatch(r"[\w./\\~*:-]+\.\w{2,6}", logs))  # noqa: PTH110 - Path.exists raises for long text


def _given_file(db: FilePath) -> Path | None:
    if not isinstance(db, str | os.PathLike) or not os.fspath(db):
        raise InputError(f'db is the path of an audit file, or ":memory:". It is {db!r}.')
    return None if db == ":memory:" else Path(db).expanduser().absolute()


def _default_file(prompt: FilePath | None, text: str | None, logs: Any) -> Path:
    """Two projects may each have a prompt.md. Their audits must not be mixed, so the second gets a numbered file."""
    named = prompt or (logs if isinstance(logs, str | os.PathLike) and os.path.isfile(logs) else "untitled")  # noqa: PTH113
    stem = Path(named).stem
    for number in count(1):
        path = Path(f"{stem}{f'-{number}' * (number > 1)}.audit.db").absolute()
        if prompt is None or not path.exists() or not _is_of_another_prompt(path, Path(prompt), text or ""):
            break
    return path


def _is_of_another_prompt(db: Path, prompt: Path, text: str) -> bool:
    store = Store(db)
    audited = store.settings.get("prompt file", {})
    store.file.close()
    other = audited.get("path", "")
    return os.path.isfile(other) and other != str(prompt.resolve()) and audited["text"] != text_key(text)  # noqa: PTH113
