"""The Export step: files for the user's own project."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from prompt2loop.analysis.decisions import to_toml
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.audit.checks import checks_text
from prompt2loop.audit.editing import trusted
from prompt2loop.audit.privacy import Shareable, learned_phrases
from prompt2loop.audit.progress import progress_bar
from prompt2loop.audit.studying import latest_study
from prompt2loop.audit.workspace import Workspace
from prompt2loop.authors.wording.actions.commands import RuleCommand
from prompt2loop.backtest import Backtest, backtest, probes_of
from prompt2loop.export import (
    HOOK_TARGETS,
    Blocked,
    Contents,
    Preview,
    plan_export,
    preview,
    target_names,
    write_export,
)
from prompt2loop.export import would_block as blocked_by_hooks
from prompt2loop.records import FilePath, InputError, Progress, Run
from prompt2loop.runs.sets import spread, union
from prompt2loop.shrink import GONE, Study, prompt_without
from prompt2loop.shrink.trimming import plan_changes
from prompt2loop.tables import Table

_GOOD_RUNS, _RUNS_FOR_EACH_CHECK = 100, 10
UNTRUSTED = "The audit file holds Python that you have not approved, and its checks are left out."


def preview_export(
    work: Workspace,
    folder: FilePath,
    *,
    targets: Iterable[str] = (),
    test_command: str | Sequence[str] | None = None,
    log_text: bool = False,
    progress: Progress | None = None,
) -> Preview:
    """Each file that `export` would write, with its text and what it would replace. Nothing is written."""
    targets = target_names(targets)
    contents = _contents(work, bool({*targets} & {*HOOK_TARGETS}), test_command, log_text, progress)
    planned = preview(plan_export(contents, targets), folder)
    planned.notes = contents.notes
    return planned


def export(
    work: Workspace,
    folder: FilePath,
    *,
    targets: Iterable[str] = (),
    test_command: str | Sequence[str] | None = None,
    log_text: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> list[Path]:
    """Write the checker and its companions, and return their paths. A file that you changed stays, unless `overwrite`.

    `log_text` lets logged cases into the tests. `test_command` is for a hook to run before the agent stops; by default,
    the one that the rules always ask for.
    """
    planned = preview_export(
        work, folder, targets=targets, test_command=test_command, log_text=log_text, progress=progress
    )
    for note in filter(None, [*planned.notes, "" if overwrite else planned.kept]):
        print(note, file=sys.stderr)
    return write_export({file.name: file.text for file in planned if file.status != "removed"}, folder, overwrite)


def would_block(work: Workspace, *, progress: Progress | None = None) -> Table[Blocked]:
    """What the exported hooks would have stopped in the logs."""
    analysis = work.analysis
    with progress_bar("Trying the hooks", progress) as report:
        return blocked_by_hooks(analysis.checker, analysis.labelled_runs(report))


def _contents(
    work: Workspace,
    for_hooks: bool,
    test_command: str | Sequence[str] | None,
    log_text: bool,
    progress: Progress | None,
) -> Contents:
    analysis, study = work.analysis, latest_study(work)
    if not analysis.compiled.text and not len(analysis.checker):
        raise InputError("There is nothing to export yet. Load a prompt first.")
    measured = study if study and not study.notice else None
    with progress_bar("Backtesting", progress) as report:
        result = backtest(analysis.checker, analysis.evidence, analysis.labels, analysis.compiled.text, progress=report)
    shared = analysis if log_text else Shareable(analysis)
    undecided = {row.check for row in result if row.unjudged and not row.judged}
    contents = Contents(
        checker=shared.checker,
        prompt=analysis.compiled.text,
        lean_prompt=measured.prompt if measured else _lean_prompt(analysis, undecided),
        measured=measured.after.setting if measured else None,
        rules=list(analysis.rules.values()),
        whole={id for id, stats in analysis.stats.items() if stats.coverage == "wholly checked"},
        overruled=set(analysis.overruled),
        checks=checks_text(analysis, shared.checker.specs) if shared.checker.specs else "",
        decisions=to_toml(shared.decisions, analysis.compiled.rules),
        runs=_example_runs(analysis) if log_text else (),
        notes=[*learned_phrases(analysis), *[UNTRUSTED] * (not trusted(work))],
        evidence=list(_evidence(analysis, result, measured)),
        unwritten=shared.unwritten,
        test_command=RuleCommand("tests", test_command).arguments if isinstance(test_command, str) else test_command,
    )
    unseen = contents.unseen_by_hooks if for_hooks else set()
    needed = {id for spec in analysis.specs(enabled=True) if spec.name in unseen for id in spec.rules}
    if all(rule.text in contents.lean_prompt for rule in contents.rules if rule.id in needed):
        return contents
    lean, evidence = _lean_prompt(analysis, undecided | unseen), list(_evidence(analysis, result, None))
    return replace(contents, lean_prompt=lean, measured=None, evidence=evidence)


def _lean_prompt(analysis: Analysis, unreliable: Collection[str]) -> str:
    changes = plan_changes(
        list(analysis.rules.values()),
        analysis.conflicts,
        analysis.specs(enabled=True),
        unreliable=[
            *analysis.specs(enabled=False),
            *(spec for spec in analysis.specs(enabled=True) if spec.name in unreliable),
        ],
        overruled=set(analysis.overruled),
        pinned=set(analysis.decisions.pinned),
    )
    return prompt_without(analysis.compiled.text, changes, GONE)


def _example_runs(analysis: Analysis) -> list[Run]:
    ledger, labels = analysis.evidence.ledger, analysis.labels
    broken = [tally.broken for tally in analysis.evidence.scan(probes_of(analysis.checker))]
    positions = set(spread(ledger.everything & ~labels.failed & ~union(broken), _GOOD_RUNS))
    for runs in broken:
        positions.update(spread(runs & ~labels.passed or runs, _RUNS_FOR_EACH_CHECK))
    return [replace(run, passed=labels.of(position)) for position, run in ledger.read(list(positions))]


def _evidence(analysis: Analysis, result: Backtest, study: Study | None) -> Iterator[str]:
    if len(analysis.evidence.ledger):
        yield f"From the logs: {result.summary}"
    if rejecting := sorted((row for row in result if row.rejected and not row.warns), key=lambda row: -row.rejected):
        yield (
            "A run can be marked as passed and still break a rule. Enforced, the checker would have sent those back: "
            f"{', '.join(f'{row.rejected:,} by {row.check}' for row in rejecting[:5])}{', …' * (len(rejecting) > 5)}."
        )
    if study:
        yield from (study.headline, study.evidence, study.provenance)
