"""The Failures step: what goes wrong in the logs, and what it costs."""

import re
from copy import copy
from itertools import islice
from typing import Literal

from prompt2loop.analysis.decisions import parse_cost
from prompt2loop.analysis.lookup import find_check, find_failure
from prompt2loop.analysis.results import CheckState, LoggedRun
from prompt2loop.analysis.versions import with_line
from prompt2loop.audit.loading import usable_prompt
from prompt2loop.audit.workspace import Workspace
from prompt2loop.backtest import Example
from prompt2loop.diagnose import Failure, Failures, Health
from prompt2loop.records import InputError, Progress
from prompt2loop.runs.sets import members
from prompt2loop.tables import Page


def failures(work: Workspace) -> Failures:
    """Costliest first."""
    return copy(work.analysis.ranking.failures)


def set_cost(work: Workspace, failure: Failure | str, dollars: float | None) -> None:
    """Say what one failure of this kind costs the business. None takes that back."""
    with work.change("set a failure's cost") as change:
        found = find_failure(change.current, failure)
        change.decide("costs", {found.id: None if dollars is None else parse_cost(dollars)})


def add_context(work: Workspace, line: str, *, progress: Progress | None = None) -> None:
    """Add a line to the end of the prompt, such as a failure's `draft` with its fact filled in."""
    with work.change("add a line to the prompt", progress) as change:
        line = usable_prompt(line).strip()
        drafts = "\n".join(failure.draft for failure in change.current.ranking.failures)
        if blank := next((blank for blank in re.findall("<[^<>]+>", drafts) if blank in line), None):
            raise InputError(f"The line still has a blank. Put the fact in place of {blank}.")
        change.prompt = with_line(change.prompt, line)


def relabel_run(work: Workspace, run: LoggedRun | Example | int, passed: bool | None) -> None:
    """Correct a run's verdict. None goes back to the log's own."""
    run_id = run.id if isinstance(run, LoggedRun) else run.run if isinstance(run, Example) else run
    if passed not in (True, False, None):
        raise InputError(f"passed must be True, False or None, and it is {passed!r}.")
    with work.change(f"relabel run {run_id}") as change:
        ledger = change.current.evidence.ledger
        position = ledger.position_of(run_id) if isinstance(run_id, int) else None
        if position is None:
            raise InputError(f"There is no run {run_id!r}. Give one of audit.runs(), or an example's `run`.")
        change.decide("runs", {ledger.key_of(position): None if passed is None else bool(passed)})


def runs(
    work: Workspace,
    *,
    failure: Failure | str | None = None,
    check: CheckState | str | None = None,
    label: Literal["passed", "failed", "unlabelled"] | None = None,
    offset: int = 0,
    limit: int = 20,
) -> Page[LoggedRun]:
    """One page of the runs that show a failure, break a check, or have a label; by default, of all runs."""
    analysis = work.analysis
    ledger, labels = analysis.evidence.ledger, analysis.labels
    by_label = {None: -1, "passed": labels.passed, "failed": labels.failed}
    by_label["unlabelled"] = ~labels.passed & ~labels.failed
    if label not in by_label:
        raise InputError(f'label must be "passed", "failed" or "unlabelled", and it is {label!r}.')
    if offset < 0 or limit < 0:
        raise InputError("offset and limit cannot be negative.")
    chosen = ledger.everything & by_label[label]
    if failure is not None:
        chosen &= analysis.ranking.runs[find_failure(analysis, failure).id]
    if check is not None:
        chosen &= analysis.tallies[find_check(analysis, check).name].broken
    rows = [
        LoggedRun(ledger.id[position], labels.of(position), bool(labels.corrected >> position & 1), run)
        for position, run in ledger.read(list(islice(members(chosen), offset, offset + limit)))
    ]
    return Page(rows, offset=offset, total=chosen.bit_count())


def health(work: Workspace) -> Health:
    """The attempts that the logs hold: how many each trial took, over time, and any drift upward."""
    return work.analysis.health
