"""An audit's state: kept in its file, changed by one thread at a time, and read by any without waiting."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from prompt2loop.analysis.compiled import CompiledPrompt, text_key
from prompt2loop.analysis.decisions import UNCHECKED_KINDS, Decisions
from prompt2loop.analysis.edits import Edit
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.analysis.summary import StoredLogs
from prompt2loop.audit.kit import SampleKit, UnsavedReplies
from prompt2loop.audit.progress import progress_bar
from prompt2loop.logs import LogFile
from prompt2loop.records import FilePath, Kind, Progress, Rule, Run
from prompt2loop.shrink import Study
from prompt2loop.store import Documents, Store, is_approved

_UNDO_STEPS = 200
_SOURCE = ("name", "prompt file")  # the settings that say where the prompt came from


@dataclass
class Change:
    """The state that a change will leave. Everything in it can be undone."""

    prompt: str
    decisions: Decisions
    edit: Edit | None
    current: Analysis = field(compare=False)
    description: str = field(default="", compare=False)  # for undo; a change without one is not a step of its own
    runs_changed: bool = False

    def decide(self, table: str, values: dict[str, Any]) -> None:
        self.decisions = self.decisions.changed(table, values)

    def relabel(self, rule: Rule, kind: Kind | None) -> None:
        self.decide("kinds", {rule.id: kind and str(kind)})
        if kind in UNCHECKED_KINDS:
            self.forget_switching_on(rule)

    def forget_switching_on(self, rule: Rule) -> None:
        """The later decision, on the rule, outranks an earlier one on its checks."""
        names = self.current.catalogue.checks_of.get(rule.id, ())
        self.decide("checks", {name: None for name in names if self.decisions.checks.get(name)})

    def forget_check(self, name: str) -> None:
        for table in ("written", "stubs", "checks"):
            self.decide(table, {name: None})


class Workspace:
    def __init__(self, path: Path | None) -> None:
        self.store = Store(path)
        self.revision = 0
        self.uploads: dict[str, bytes] = {}  # they may hold secrets, so they stay out of the audit file
        self.copied_from: Path | None = None
        self.earlier_logs: set[str] = set()  # the names of those that it holds, but was not opened with
        self.left_out: list[LogFile] = []  # those that it was opened with, and that the user had removed
        self.kit: SampleKit | None = None
        self.unfinished: tuple[object, UnsavedReplies] | None = None  # a function's, while its study can be resumed
        self.last_study: tuple[dict[str, str], Study] | None = None
        self.looked: dict[str, object] = {}  # how each file that `pick_up` watches stood at its last call
        self._writing = threading.RLock()
        self._recorded = False
        self._seen = self.store.file.outside_changes()
        self._analysis: Analysis | None = None
        self._catch_up(None)

    @property
    def analysis(self) -> Analysis:
        """The latest complete one. It is brought up to date first, unless another thread is making the next."""
        if self._writing.acquire(blocking=False):
            try:
                return self.refresh()
            finally:
                self._writing.release()
        assert self._analysis is not None
        return self._analysis

    def refresh(self, progress: Progress | None = None) -> Analysis:
        """Take in attempts that were recorded, and whatever another process wrote to the file."""
        with self._writing:
            seen = self.store.file.outside_changes()
            if self._analysis is None or self._recorded or seen != self._seen:
                return self._catch_up(progress, seen)
            return self._analysis

    @contextmanager
    def change(self, description: str = "", progress: Progress | None = None) -> Iterator[Change]:
        """If the block raises, or `progress` does, neither the file nor the audit changes."""
        with self._writing:
            self.refresh(progress)
            with self.store.file.transaction():
                current = self.refresh(progress)  # another process may have written while this one waited its turn
                before = Change(current.compiled.text, current.decisions, current.edit, current)
                after = replace(before, description=description)
                source = {key: self.store.settings.get(key) for key in _SOURCE}
                yield after
                saved = self._save(after)
                if after.description and saved != (previous := self._save(before)):
                    self._remember(after.description, previous, source)
                self.store.settings.put("state", saved)
                analysis = self._analyse(after.prompt, after.decisions, after.edit, after.runs_changed, progress)
            self._analysis = analysis
            self.touch()

    def undo(self) -> str | None:
        """Take back the last decision or edit, and say what it was. None if there is nothing to undo."""
        with self.change() as change:
            steps = self.store.history.names()
            if not steps:
                return None
            step = self.store.history.get(steps[-1])
            self.store.history.delete(steps[-1])
            self.store.settings.delete("draft")
            for key, value in step.get("source", {}).items():
                if value:
                    self.store.settings.put(key, value)
                else:
                    self.store.settings.delete(key)
            change.prompt, change.decisions, change.edit = self._load(step["state"])
        return str(step["description"])

    def record(self, run: Run) -> None:
        self.store.logs.record(run)
        self._recorded = True
        self.touch()

    def compile(self, prompt: str) -> CompiledPrompt:
        """Each text is read for checks once in the life of the file, so that no later release changes an old audit."""
        reading = self.store.readings.get(text_key(prompt))
        compiled = CompiledPrompt(prompt, reading)
        if reading is None and prompt:
            self.store.readings.put(text_key(prompt), compiled.reading)
        return compiled

    def note_seen(self, path: FilePath, text: str) -> None:
        """What a checks or decisions file held when it was last read or written, so that only changes are picked up."""
        self.store.settings.put(_seen_key(path), text)

    def last_seen(self, path: FilePath) -> str:
        return str(self.store.settings.get(_seen_key(path), ""))

    def touch(self) -> None:
        self.revision += 1

    def _catch_up(self, progress: Progress | None, seen: int | None = None) -> Analysis:
        self._recorded = False
        try:
            analysis = self._analyse(*self._load(self.store.settings.get("state", {})), True, progress)
        except BaseException:
            self._recorded = True
            raise
        self._seen = self._seen if seen is None else seen
        self._analysis = analysis
        self.touch()
        return analysis

    def _analyse(
        self, prompt: str, decisions: Decisions, edit: Edit | None, runs_changed: bool, progress: Progress | None
    ) -> Analysis:
        """Whatever has not changed is carried over from the last analysis, with all that it has worked out."""
        last = self._analysis
        compiled = last.compiled if last and last.compiled.text == prompt else self.compile(prompt)
        evidence = last.evidence if last and not runs_changed else StoredLogs(self.store)
        edit = last.edit if last and last.edit == edit else edit
        with progress_bar("Checking the runs", progress) as report:
            return Analysis(compiled, evidence, decisions, edit, edit is None or is_approved(edit.source), report, last)

    def _save(self, state: Change) -> dict[str, Any]:
        return {
            "prompt": _keep(self.store.prompts, state.prompt, state.prompt),
            "edit": state.edit
            and _keep(self.store.edits, state.edit.generated + state.edit.source, asdict(state.edit)),
            "decisions": vars(state.decisions),
        }

    def _load(self, saved: dict[str, Any]) -> tuple[str, Decisions, Edit | None]:
        prompt = self.store.prompts.get(saved["prompt"]) if saved.get("prompt") else ""
        edit = Edit(**self.store.edits.get(saved["edit"])) if saved.get("edit") else None
        return prompt, Decisions(**saved.get("decisions", {})), edit

    def _remember(self, description: str, state: dict[str, Any], source: dict[str, Any]) -> None:
        steps = self.store.history.names()
        undone = {"description": description, "state": state}
        if source != {key: self.store.settings.get(key) for key in _SOURCE}:
            undone["source"] = source
        self.store.history.put(str(int(steps[-1]) + 1 if steps else 1), undone)
        for step in steps[:-_UNDO_STEPS]:
            self.store.history.delete(step)


def _seen_key(path: FilePath) -> str:
    return f"seen {text_key(str(Path(path).expanduser().resolve()))}"


def _keep(documents: Documents, text: str, value: Any) -> str:
    """Store a long value once, under a hash of its text."""
    if not text:
        return ""
    key = text_key(text)
    if key not in documents.names():
        documents.put(key, value)
    return key
