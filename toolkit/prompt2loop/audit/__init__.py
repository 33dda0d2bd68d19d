"""Audit, the one object that a notebook holds: a front over parts that each have one job.

A part is a module of functions of the `Workspace`, which keeps the state in the audit file and hands out an `Analysis`
of it. `prompt2loop.notebook` adds the calls that show something.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from prompt2loop.agents.judging.agreement import Agreement
from prompt2loop.analysis.lookup import find_rule
from prompt2loop.analysis.results import RuleStats
from prompt2loop.audit import (
    assisting,
    briefing,
    editing,
    exporting,
    learning,
    loading,
    opening,
    reviewing,
    scaffolding,
    studying,
    watching,
)
from prompt2loop.audit import checks as checking
from prompt2loop.audit import failures as diagnosing
from prompt2loop.audit import rules as deciding
from prompt2loop.audit import suggestions as suggesting
from prompt2loop.audit.drafting import trying
from prompt2loop.audit.text import describe
from prompt2loop.audit.workspace import Workspace
from prompt2loop.authors.judge import Judge
from prompt2loop.backtest import Backtest
from prompt2loop.loop.verdicts import AnyChecker
from prompt2loop.records import FilePath, Progress, Rule
from prompt2loop.tables import Table

__all__ = ["Audit"]

_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")


def _call(part: Callable[Concatenate[Workspace, _Given], _Result]) -> Callable[Concatenate["Audit", _Given], _Result]:
    """A part's function as a method, with its docstring and its arguments."""

    @wraps(part)
    def method(audit: "Audit", /, *args: _Given.args, **options: _Given.kwargs) -> _Result:
        return part(audit._work, *args, **options)

    return method


class _Reading(property, Generic[_Result]):
    """A part's function as a property."""

    def __init__(self, part: Callable[[Workspace], _Result]) -> None:
        super().__init__(_call(part))
        self.__doc__ = part.__doc__

    def __get__(self, audit: Any, owner: type | None = None) -> _Result:  # type: ignore[override]
        found: _Result = super().__get__(audit, owner)
        return found


class Audit:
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
        columns: loading.Columns | None = None,
    ) -> None:
        self._work = opening.open_files(prompt, logs, db, columns)

    @classmethod
    def from_text(cls, prompt: str, logs: Any = None, *, db: FilePath | None = None) -> Self:
        """An audit of a prompt given as text, saved only if `db` names a file. A string of `logs` is their content."""
        text = loading.usable_prompt(prompt)
        audit = cls(db=":memory:" if db is None else db)
        opening.take_text(audit._work, text, logs)
        return audit

    name = _Reading(loading.name)
    prompt = _Reading(loading.prompt)
    prompt_notes = _Reading(loading.prompt_notes)
    sample = _Reading(loading.sample)
    prompt_history = _Reading(loading.prompt_history)
    logs = _Reading(loading.logs)
    load_prompt = _call(loading.load_prompt)
    set_prompt = _call(loading.set_prompt)
    load_logs = _call(loading.load_logs)
    load_upload = _call(loading.load_upload)
    remap = _call(loading.remap)
    remove_log = _call(loading.remove_log)
    record = _call(loading.record)

    rules = _Reading(deciding.rules)
    conflicts = _Reading(deciding.conflicts)
    coverage = _Reading(deciding.coverage)
    relabel = _call(deciding.relabel)
    pin = _call(deciding.pin)
    resolve = _call(deciding.resolve)
    winner = _call(deciding.winner)
    can_undo = _Reading(deciding.can_undo)
    undo = _call(Workspace.undo)
    save_decisions = _call(deciding.save_decisions)
    load_decisions = _call(deciding.load_decisions)

    failures = _Reading(diagnosing.failures)
    set_cost = _call(diagnosing.set_cost)
    add_context = _call(diagnosing.add_context)
    runs = _call(diagnosing.runs)
    relabel_run = _call(diagnosing.relabel_run)
    health = _call(diagnosing.health)

    checks = _Reading(checking.checks)
    checker = _Reading(checking.checker)
    commands = _Reading(checking.commands)
    try_check = _call(trying.try_check)
    kept_drafts = _Reading(trying.kept_drafts)
    keep_draft = _call(trying.keep_draft)
    add_check = _call(checking.add_check)
    load_checks = _call(checking.load_checks)
    save_checks = _call(checking.save_checks)
    pick_up = _call(watching.pick_up)
    remove_check = _call(checking.remove_check)
    enable = _call(checking.enable)
    scaffold = _call(scaffolding.scaffold)

    checker_source = _Reading(editing.checker_source)
    edited = _Reading(editing.edited)
    draft_error = _Reading(editing.draft_error)
    trusted = _Reading(editing.trusted)
    edit_checker = _call(editing.edit_checker)
    trust = _call(editing.trust)

    brief = _call(briefing.brief)
    suggestions = _Reading(suggesting.suggestions)
    learn = _call(learning.learn)
    estimate_assist = _call(assisting.estimate_assist)
    assist = _call(assisting.assist)
    approve = _call(suggesting.approve)

    findings = _Reading(reviewing.findings)
    review = _call(reviewing.review)
    decide = _call(reviewing.decide)
    compare = _call(reviewing.compare)

    study = _Reading(studying.latest_study)
    recorded_model = _Reading(studying.recorded_model)
    breakdown = _Reading(studying.breakdown)
    condensing_brief = _call(studying.condensing_brief)
    losses = _call(studying.losses)
    estimate = _call(studying.estimate_study)
    shrink = _call(studying.shrink)

    preview_export = _call(exporting.preview_export)
    export = _call(exporting.export)
    would_block = _call(exporting.would_block)

    @overload
    def rule_stats(self) -> Table[RuleStats]: ...

    @overload
    def rule_stats(self, rule: Rule | str) -> RuleStats: ...

    def rule_stats(self, rule: Rule | str | None = None) -> RuleStats | Table[RuleStats]:
        """The coverage, tokens, breaches and chances to be breached of one rule, or of every rule."""
        analysis = self._work.analysis
        return Table(analysis.stats.values()) if rule is None else analysis.stats[find_rule(analysis, rule).id]

    @overload
    def backtest(self, checker: Judge, *, progress: Progress | None = None) -> Agreement: ...

    @overload
    def backtest(
        self, checker: AnyChecker | None = None, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> Backtest: ...

    def backtest(
        self, checker: AnyChecker | None = None, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> Backtest | Agreement:
        """Run a checker over the logs: by default the audit's own, with a row for each doubted check too.

        It may be anything that `run_loop` takes. A model judge is run on a sample, and gives its agreement.
        """
        return checking.backtest(self._work, checker, executor, progress)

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

    def close(self) -> None:
        """Let go of the audit file. Everything is saved already."""
        self._work.store.file.close()

    def __repr__(self) -> str:
        return "\n".join(describe(self._work))
