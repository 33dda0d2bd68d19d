"""Ask the logs for checks. They wait as suggestions, with their evidence."""

from prompt2loop.analysis.lookup import find_failure_or_rule
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.audit.suggestions import Suggestion, Suggestions, suggest, suggestions
from prompt2loop.audit.workspace import Workspace
from prompt2loop.authors.evidence import FEWEST_TASKS, Learned, learn_checks
from prompt2loop.diagnose import TRY_NEXT, UNEXPLAINED, Diagnosis, Failure, check_failure_id
from prompt2loop.records import Rule
from prompt2loop.runs.sets import RunSet, select, union
from prompt2loop.wording import counted


def learn(work: Workspace, failure: Failure | Rule | str | None = None) -> Suggestions:
    """Suggest checks that tell a failure's runs from good ones, or that a rule asks for; by default, for all that is
    unexplained. They join `suggestions`, and nothing changes until you `approve`. With none, `summary` says why.
    """
    analysis = work.analysis
    target = None if failure is None else find_failure_or_rule(analysis, failure)
    found = learned_for(analysis, target)
    for each in found:
        suggest(work, each)
    ids = {each.id for each in found}
    summary = f"The logs suggest {counted(len(found), 'check')}." if found else _why_nothing(analysis, target)
    return Suggestions([each for each in suggestions(work) if each.id in ids], summary=summary)


def learned_for(analysis: Analysis, target: Failure | Rule | None) -> list[Suggestion]:
    is_own = isinstance(target, Failure) and not target.is_pattern and target.id != UNEXPLAINED
    suggested = []
    for each in _learned(analysis, target):
        spec = analysis.compiled.quotes.tied(each.spec) or each.spec
        rule = analysis.rules[spec.rules[0]] if spec.rules else None
        failure = target.id if target and is_own else check_failure_id(spec.name)
        suggested.append(Suggestion(rule, "the logs", each.note, checks=(each.spec,), failure=failure, origin="data"))
    return [each for each in suggested if each.checks[0].name not in analysis.checks]


def _learned(analysis: Analysis, target: Failure | Rule | None) -> list[Learned]:
    offered = {each.id for each in analysis.ranking.failures if each.is_pattern}
    if target and target.id != UNEXPLAINED:
        offered &= {target.id}
    if offered:
        return [each.learned for each in analysis.patterns if check_failure_id(each.probe.name) in offered]
    bad, good = _sides(analysis, target)
    before = [check.name for check in analysis.enabled if check.origin == "data"]
    rejected = good & union(analysis.tallies[name].broken for name in before)
    return learn_checks(
        analysis.evidence.ledger,
        bad,
        good & ~rejected,
        analysis.compiled.rules,
        analysis.compiled.text,
        only_for=target if isinstance(target, Rule) else None,
        # What the model says afterwards is no cause of a tool's error.
        only_calls=isinstance(target, Failure) and target.id.startswith("tool "),
        spent=rejected.bit_count() / max(good.bit_count(), 1),
    )


def _sides(analysis: Analysis, target: Failure | Rule | None) -> tuple[RunSet, RunSet]:
    """The runs to catch, and the good ones: those that passed, or else those that show no failure."""
    ranking, evidence = analysis.ranking, analysis.evidence
    good = (analysis.labels.passed or evidence.ledger.everything) & ~union(ranking.runs.values())
    if isinstance(target, Rule):
        return analysis.labels.failed & ~evidence.outages, good
    if target is None or target.id == UNEXPLAINED:
        return ranking.unexplained, good
    symptom = evidence.symptoms.groups.get(target.id)
    is_mendable = target.diagnosis is not Diagnosis.INFRASTRUCTURE
    return ranking.runs[target.id] * is_mendable, good & ~(symptom.runs if symptom else 0)


def _why_nothing(analysis: Analysis, target: Failure | Rule | None) -> str:
    bad, good = (set(select(analysis.evidence.ledger.task_key, runs)) for runs in _sides(analysis, target))
    label = "Add a log with verdicts, or label runs with audit.relabel_run."
    if isinstance(target, Failure) and target.diagnosis is Diagnosis.INFRASTRUCTURE:
        return f"No check can mend this failure. {target.advice}"
    if not bad and not analysis.labels.passed | analysis.labels.failed:
        return f"No run has a verdict, so there is nothing to learn from. {label} {TRY_NEXT}"
    if not bad:
        return "No failed run is left to explain."
    if len(good - {None}) < FEWEST_TASKS and None not in good:
        return (
            f"A check is learned from good runs too, and fewer than {FEWEST_TASKS} tasks have one. {label} {TRY_NEXT}"
        )
    return f"Nothing that was tried tells these runs from good ones on held-out tasks. {TRY_NEXT}"
