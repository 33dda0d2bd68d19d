"""Make sure that the checker covers a failure or a rule."""

from prompt2loop.analysis.lookup import find_failure_or_rule
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.audit.assisting import ASSIST_BUDGET, name_for, take_drafts
from prompt2loop.audit.checks import refuse_contradiction, take_checks
from prompt2loop.audit.learning import learned_for
from prompt2loop.audit.privacy import stub_name
from prompt2loop.audit.workspace import Change, Workspace
from prompt2loop.checks.checker import Checker
from prompt2loop.diagnose import UNEXPLAINED, Diagnosis, Failure, costliest_of
from prompt2loop.loop import Budget
from prompt2loop.models import AnyModel
from prompt2loop.records import InputError, Kind, Progress, Rule


def scaffold(
    work: Workspace,
    failure: Failure | Rule | str | None = None,
    *,
    model: AnyModel | None = None,
    budget: Budget = ASSIST_BUDGET,
    progress: Progress | None = None,
) -> Checker:
    """Make sure that the checker covers a failure or a rule; by default, the costliest that a check can mend.

    Its own checks come first; then those that `model` drafts, if the backtest confirms them; then checks learned from
    the logs; then a named function for you to fill in. What else the model gives waits in `suggestions`.
    """
    if model is not None:
        target = _target_of(work.analysis, failure)
        if target and take_drafts(work, target, model, budget, progress):
            return work.analysis.checker
    with work.change("scaffold a check", progress) as change:
        target = _target_of(change.current, failure)
        if failure is None and isinstance(target, Failure) and target.is_pattern:
            _add_learned(change, None)  # the patterns are parts of one failure, the unexplained
        elif isinstance(target, Failure):
            _scaffold_failure(change, target)
        elif target:
            _scaffold_rule(change, target)
    return work.analysis.checker


def _target_of(analysis: Analysis, given: Failure | Rule | str | None) -> Failure | Rule | None:
    if isinstance(given, Failure) and (given.is_pattern or given.id == UNEXPLAINED):
        # A check that was added since it was listed may have caught all of its runs.
        return next((each for each in analysis.ranking.failures if each.id == given.id), None)
    if given is not None:
        return find_failure_or_rule(analysis, given)
    mendable = (Diagnosis.MISSING_FEEDBACK, Diagnosis.UNKNOWN)
    failures = [each for each in analysis.ranking.failures if each.diagnosis in mendable]
    if failures:
        return costliest_of(failures)
    if analysis.checks:
        return None
    return next((rule for rule in analysis.rules.values() if rule.kind is Kind.FEEDBACK), None)


def _scaffold_rule(change: Change, rule: Rule) -> None:
    if names := change.current.stats[rule.id].checks:
        _switch_on(change, names)
    elif not _add_learned(change, rule):
        _add_stub(change, rule.statement or rule.text, [rule], failure="")


def _scaffold_failure(change: Change, failure: Failure) -> None:
    if failure.diagnosis is Diagnosis.INFRASTRUCTURE:
        raise InputError(f"“{failure.title}” is infrastructure, which no check can mend. {failure.advice}")
    if failure.checks:
        _switch_on(change, failure.checks)
    elif not _add_learned(change, failure):
        stated = (failure.rules or failure.related)[:1] if failure.diagnosis is Diagnosis.MISSING_FEEDBACK else ()
        rule = stated[0].statement if stated else f"Avoid this failure: {failure.title}"
        _add_stub(change, rule, list(stated), failure.id)


def _add_learned(change: Change, target: Failure | Rule | None) -> bool:
    found = learned_for(change.current, target)
    for each in found:
        take_checks(change, each.checks, "data", note=each.reason, failure=each.failure)
    return bool(found)


def _switch_on(change: Change, names: tuple[str, ...]) -> None:
    for check in (change.current.checks[name] for name in names):
        if not check.enabled:
            refuse_contradiction(change.current, check)
            change.decide("checks", {check.name: True})


def _add_stub(change: Change, rule: str, rules: list[Rule], failure: str) -> None:
    name = name_for(rule, failure + rule) if rules else stub_name(failure, rule)  # or its words are a logged error's
    stub = {"rule": rule, "rules": [each.id for each in rules], "failure": failure}
    change.decide("stubs", {name: stub})
