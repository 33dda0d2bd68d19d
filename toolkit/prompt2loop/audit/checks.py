"""The audit's checks: add, load, save, switch and backtest them."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from prompt2loop.agents.judging.agreement import Agreement
from prompt2loop.analysis.decisions import written_entry
from prompt2loop.analysis.lookup import find_check
from prompt2loop.analysis.results import CheckState, Origin
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.audit.progress import progress_bar
from prompt2loop.audit.workspace import Change, Workspace
from prompt2loop.authors.judge import Judge
from prompt2loop.authors.wording.actions.commands import CommandOffer
from prompt2loop.backtest import Backtest
from prompt2loop.backtest import backtest as run_backtest
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.files import in_check, read_checks, write_checks
from prompt2loop.checks.form import check_from, fields_of
from prompt2loop.checks.functions import FieldError
from prompt2loop.decoding import read_text
from prompt2loop.loop.verdicts import AnyChecker
from prompt2loop.masking import environment_secrets, mask_strings
from prompt2loop.records import CheckSpec, FilePath, InputError, Progress
from prompt2loop.saving import save_text
from prompt2loop.tables import Table


def checks(work: Workspace) -> Table[CheckState]:
    """Every check that the audit knows, with why it is off if it is."""
    return Table(work.analysis.checks.values())


def checker(work: Workspace) -> Checker:
    """Every enabled check, with your edits. Edits that you have not trusted are left out."""
    return work.analysis.checker


def commands(work: Workspace) -> Table[CommandOffer]:
    """For each rule that a command decides, the call that makes its checker. Only you can run that call."""
    return Table(work.analysis.compiled.offers.values())


def add_check(work: Workspace, /, *, replaces: str = "", progress: Progress | None = None, **fields: Any) -> CheckState:
    """Add one check, given the fields of the form, in place of any of that name. If it is doubted, it starts off.

    `replaces` names a check that goes in the same step, as when this is that one renamed.
    """
    try:
        spec = check_from(fields)
    except FieldError as error:
        raise in_check(fields.get("name", ""), error) from None
    with work.change(f"add the check {spec.name}", progress) as change:
        take_checks(change, [spec])
        if replaces != spec.name and replaces in change.current.checks:
            change.forget_check(replaces)
            if any(each.name == replaces for each in change.current.compiled.plan.checks):
                change.decide("checks", {replaces: False})
    return work.analysis.checks[spec.name]


def load_checks(work: Workspace, path: FilePath, *, progress: Progress | None = None) -> Table[CheckState]:
    """Add the checks of a TOML file, in place of any of their names. One mistake in it, and none is added."""
    specs = read_checks(text := read_text(path), str(path))
    with work.change("load checks", progress) as change:
        take_checks(change, specs, file=str(path))
        work.note_seen(path, text)
    return Table(work.analysis.checks[spec.name] for spec in specs)


def save_checks(work: Workspace, path: FilePath) -> Path:
    """Write every check that is data, on or off, as TOML. A file is replaced only if it holds this audit's checks."""
    analysis, target = work.analysis, Path(path).expanduser()
    if target.is_file() and target.stat().st_size:
        try:
            held = {spec.name for spec in read_checks(read_text(target), target.name)}
        except InputError as error:
            raise InputError(f"{path} exists, and is no valid checks file. Give another name. {error}") from None
        removed = {name for step in work.store.history.values() for name in step["state"]["decisions"]["written"]}
        if held and held.isdisjoint([*analysis.checks, *removed]):
            raise InputError(f"{path} holds other checks. Load them first to keep them, or give another name.")
    text = checks_text(analysis, (entry.spec for entry in analysis.catalogue.entries.values()))
    work.note_seen(save_text(path, text), text)
    return target


def remove_check(work: Workspace, check: CheckState | str) -> None:
    """Take out a check that was added, or a stub. One that the prompt's wording gives can only be switched off."""
    with work.change() as change:
        name = find_check(change.current, check).name
        if name not in change.decisions.written and name not in change.current.unwritten:
            raise InputError(f"{name} comes from the prompt's wording or your Python. Switch it off with audit.enable.")
        change.description = f"remove the check {name}"
        change.forget_check(name)


def enable(work: Workspace, check: CheckState | str, enabled: bool = True) -> None:
    """Switch a check on or off, whatever the backtest makes of it."""
    with work.change() as change:
        found = find_check(change.current, check)
        change.description = f"switch {'on' if enabled else 'off'} {found.name}"
        if enabled:
            refuse_contradiction(change.current, found)
        change.decide("checks", {found.name: bool(enabled)})


def backtest(
    work: Workspace, checker: AnyChecker | None, executor: Executor | None, progress: Progress | None
) -> Backtest | Agreement:
    analysis = work.analysis
    with progress_bar("Backtesting", progress) as report:
        if isinstance(checker, Judge):
            return checker.backtest(analysis.labelled_runs(), progress=report)
        off = [check for check in analysis.checks.values() if not check.enabled and check.spec and checker is None]
        return run_backtest(
            analysis.checker if checker is None else checker,
            analysis.evidence,
            analysis.labels,
            analysis.compiled.text,
            beside=[analysis.probes[each.name] for each in off if each.status == "doubted" or each.origin != "rule"],
            executor=executor,
            progress=report,
        )


def take_checks(
    change: Change,
    specs: Iterable[CheckSpec],
    origin: Origin = "user",
    *,
    file: str = "",
    note: str = "",
    failure: str = "",
) -> None:
    """The one way into an audit for a check of any author but the wording reader."""
    analysis = change.current
    quotes = analysis.compiled.quotes
    for spec in specs:
        try:
            spec = admitted(analysis, spec)
        except FieldError as error:
            raise in_check(spec.name, error, file) from None
        known = analysis.catalogue.entries.get(spec.name)
        if known is None or fields_of(spec) not in (fields_of(known.spec), fields_of(quotes.placed(known.spec))):
            change.decide("written", {spec.name: written_entry(spec, origin, note, failure)})
            change.decide("checks", {spec.name: None})  # a switch was set for what the check was before
            change.decide("stubs", {spec.name: None})


def admitted(analysis: Analysis, spec: CheckSpec) -> CheckSpec:
    """The check as this audit would store it. Raises FieldError."""
    spec, quotes = _without_secrets(spec), analysis.compiled.quotes
    if quotes.tied(spec) is None:
        raise FieldError("rule", quotes.advice(spec.rule))
    if spec.name in analysis.catalogue.edited and spec.name not in analysis.catalogue.entries:
        raise FieldError("name", "a function of the checker's Python has the same. Choose another")
    return spec


def checks_text(analysis: Analysis, specs: Iterable[CheckSpec]) -> str:
    return write_checks(map(analysis.compiled.quotes.placed, specs))


def refuse_contradiction(analysis: Analysis, check: CheckState) -> None:
    for rule in check.rules:
        rivals = analysis.rivals.get(rule.id, [])
        against = [
            rival for rival in rivals if any(analysis.checks[name].enabled for name in analysis.stats[rival.id].checks)
        ]
        if rule.id in analysis.overruled:
            against.append(analysis.overruled[rule.id])
        if against:
            raise InputError(
                f"Line {rule.line} contradicts line {against[0].line}, and no reply could pass both. "
                "Choose which wins first, with audit.resolve(conflict, winner)."
            )


def _without_secrets(spec: CheckSpec) -> CheckSpec:
    """The audit file masks keys, which an example or a quote survives, but not an expression."""
    given = fields_of(spec)
    masked = mask_strings(given, environment_secrets(), keys=True)
    for field in given.keys() - {"passes", "fails", "rule"}:
        if masked[field] != given[field]:
            raise FieldError(field, "it holds what looks like a key, which an audit never stores. Match its shape")
    passes, fails = tuple(masked.get("passes", ())), tuple(masked.get("fails", ()))
    return replace(spec, rule=masked.get("rule", ""), passes=passes, fails=fails)
