"""Sort the runs that did not pass into groups, each of which is one failure."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from prompt2loop.backtest import Evidence, Probe
from prompt2loop.backtest.examples import Exhibit, breach_in, fails_the_cause, sign_in
from prompt2loop.backtest.tallies import Tally
from prompt2loop.diagnose.complaints import find_complaints
from prompt2loop.diagnose.reasons import (
    Explanation,
    Scene,
    explain_breach,
    explain_complaint,
    explain_nothing,
    explain_pattern,
    explain_refused_call,
    explain_reports,
    explain_symptom,
    not_compared,
)
from prompt2loop.diagnose.results import Diagnosis
from prompt2loop.intervals import chance_of_as_many
from prompt2loop.records import Rule, Run
from prompt2loop.runs.ledger import Labels
from prompt2loop.runs.sets import RunSet, spread, union
from prompt2loop.runs.symptoms import Symptom

UNEXPLAINED = "unexplained"
_FEWEST_PASSES = 3  # fewer passed runs that show a failure are as likely to be wrong labels
_FEWEST_IN_A_PATTERN = 2
_CERTAIN = ("outage", "unknown name", "cut off", "refused")


@dataclass(frozen=True)
class Witness:
    """A check whose word counts in the diagnosis."""

    probe: Probe
    tally: Tally
    requirement: str
    rules: tuple[Rule, ...]
    caveat: str = ""  # set if the rule itself is in dispute, and then only runs known to have failed count
    learned: str = ""  # how it scored, if it was learned from the logs
    compared: RunSet = -1  # the runs that its tally covers


@dataclass
class Group:
    id: str
    runs: RunSet  # those that count as failures
    seen_in: RunSet
    occurrences: int
    explain: Callable[[Scene], Explanation]
    exhibit: Callable[[Run], Exhibit]
    checks: list[str] = field(default_factory=list)
    is_pattern: bool = False
    is_sampled: bool = False  # not every run was looked at, so it has no rates


def check_failure_id(check: str) -> str:
    return f"check: {check}"


def group_runs(
    evidence: Evidence,
    labels: Labels,
    witnesses: Sequence[Witness],
    patterns: Callable[[], Iterable[Witness]],
    scene: Scene,
) -> list[Group]:
    groups = [group for group in _groups(evidence, labels, witnesses) if group.runs]
    groups = _by_rule(groups, evidence.symptoms.groups, scene)
    _tie_errors_to_checks(groups, evidence, witnesses)
    groups = _by_complaint(groups, evidence, scene)
    unexplained = labels.failed & ~union(group.runs for group in groups)
    groups += _by_pattern(unexplained, evidence.ledger.everything, labels, patterns()) if unexplained else []
    return groups


def is_incidental(seen_in: RunSet, labels: Labels) -> bool:
    """Whether chance alone could give its share of the failed runs."""
    in_failed, in_passed = (seen_in & labels.failed).bit_count(), (seen_in & labels.passed).bit_count()
    failed, passed = labels.failed.bit_count(), labels.passed.bit_count()
    return (
        bool(failed) and in_passed >= _FEWEST_PASSES and chance_of_as_many(in_failed, in_passed, failed, passed) > 0.05
    )


def _tie_errors_to_checks(groups: list[Group], evidence: Evidence, witnesses: Sequence[Witness]) -> None:
    """A tool's error breaks a rule only if that rule's check rejects the calls that brought it, and few others."""
    for group in groups:
        symptom = evidence.symptoms.groups.get(group.id)
        if not (symptom and symptom.in_tool and symptom.family == "error"):
            continue
        for witness in witnesses:
            covers = not group.runs & ~witness.tally.broken and 2 * symptom.occurrences > witness.tally.breaches
            runs = evidence.ledger.read(spread(group.runs, 3)) if covers and not witness.probe.warns else []
            if runs and all(fails_the_cause(witness.probe, group.id, run) for _, run in runs):
                group.explain = partial(explain_refused_call, symptom, witness.probe.name, witness.rules)
                group.checks.append(witness.probe.name)
                break


def _groups(evidence: Evidence, labels: Labels, witnesses: Sequence[Witness]) -> list[Group]:
    not_passed = evidence.ledger.everything & ~labels.vouched
    unfinished = evidence.showing({"outage", "cut off", "refused"})
    breaches = _breach_groups(witnesses, not_passed & ~unfinished, labels.failed)
    symptoms = evidence.symptoms.groups

    def group_of(key: str, runs: RunSet) -> Group:
        symptom = symptoms[key]
        explain = partial(explain_symptom, symptom)
        return Group(key, symptom.runs & runs, symptom.runs, symptom.occurrences, explain, partial(sign_in, key))

    # An outage, an unknown name or a tool's error stands whatever the checks say.
    certain = [key for key, symptom in symptoms.items() if symptom.in_tool or symptom.family in _CERTAIN]
    groups = [group_of(key, not_passed) for key in certain]
    for group in groups:
        if symptoms[group.id].family == "unknown name":
            _absorb_breaches(group, symptoms[group.id], breaches)

    caught = union(group.runs for group, _ in breaches) | unfinished
    for key, symptom in symptoms.items():
        if symptom.family == "wrong answer":
            # A log's "passed" may mean only that the reply parsed, but a scorer may be right to allow a rewording.
            suspect = evidence.ledger.everything & ~labels.confirmed if symptom.pattern else not_passed
            on_field = union(group.runs for group, subject in breaches if _speaks_of(subject, symptom.pattern))
            groups.append(group_of(key, suspect & ~on_field & ~unfinished))
    caught |= union(group.runs for group in groups if symptoms[group.id].family == "wrong answer")
    rest = [key for key, symptom in symptoms.items() if key not in certain and symptom.family != "wrong answer"]
    groups += [group_of(key, not_passed & ~caught) for key in rest]
    return [*groups, *(group for group, _ in breaches)]


def _by_pattern(left: RunSet, everything: RunSet, labels: Labels, patterns: Iterable[Witness]) -> Iterable[Group]:
    """Each run goes to the first pattern that it breaks. A pattern's id is the one that its check will have."""
    skipped = 0
    for each in patterns:
        broken, name = each.tally.broken, check_failure_id(each.probe.name)
        if (broken & left).bit_count() >= _FEWEST_IN_A_PATTERN and not is_incidental(broken, labels):
            skipped = everything & ~each.compared
            note = f"{each.learned} {not_compared(skipped.bit_count())}".strip()
            explain = partial(explain_pattern, each.requirement, note, each.rules, False)
            exhibit = partial(breach_in, [each.probe])
            yield Group(name, broken & left, broken, each.tally.breaches, explain, exhibit, [], True, bool(skipped))
            left &= ~broken
    if left:
        explain = partial(explain_nothing, labels.passed.bit_count(), (left & skipped).bit_count())
        yield Group(UNEXPLAINED, left, left, left.bit_count(), explain, partial(sign_in, ""))


def _by_complaint(groups: list[Group], evidence: Evidence, scene: Scene) -> list[Group]:
    """Reasons that nothing else explains or joins, by the words that they share."""
    symptoms = evidence.symptoms.groups
    loose = [
        group
        for group in groups
        if (symptom := symptoms.get(group.id))
        and (symptom.family == "other" or (symptom.family == "error" and not symptom.in_tool and group.occurrences < 3))
        and (found := group.explain(scene)).diagnosis is not Diagnosis.MISSING_CONTEXT
        and not found.related
    ]
    open_to_join, joined = union(group.runs for group in loose), []
    for words, runs, samples in find_complaints(evidence) if open_to_join.bit_count() > 2 else ():
        if (runs & open_to_join).bit_count() > 2:
            explain, exhibit = partial(explain_complaint, words, samples), partial(sign_in, "")
            joined.append(Group(f"reasons: {words}", runs & open_to_join, runs, runs.bit_count(), explain, exhibit))
    taken = union(group.runs for group in joined)
    for group in loose:
        group.occurrences -= (group.runs & taken).bit_count()
        group.runs, group.seen_in = group.runs & ~taken, group.seen_in & ~taken
    return [group for group in (*groups, *joined) if group.runs]


def _by_rule(groups: list[Group], symptoms: Mapping[str, Symptom], scene: Scene) -> list[Group]:
    """People and model graders word one complaint anew each time. The first wording lends the failure its id."""
    alike: dict[tuple[Rule, ...] | str, list[Group]] = {}
    for group in groups:
        symptom = symptoms.get(group.id)
        rules = group.explain(scene).related if symptom and symptom.family == "error" and not symptom.in_tool else ()
        alike.setdefault(rules or group.id, []).append(group)
    for key, (first, *others) in alike.items():
        if others and not isinstance(key, str):
            first.explain = partial(explain_reports, key, [symptoms[each.id].sample for each in (first, *others)])
            for other in others:
                first.runs |= other.runs
                first.seen_in |= other.seen_in
                first.occurrences += other.occurrences
    return [same[0] for same in alike.values()]


def _breach_groups(witnesses: Sequence[Witness], open_to_blame: RunSet, failed: RunSet) -> list[tuple[Group, str]]:
    """Each group with the words that say what its checks are about. A rule that is said twice is one failure."""
    alike: list[list[Witness]] = []
    for witness in (each for each in witnesses if each.tally.broken):
        if same := next((group for group in alike if any(_are_one(witness, other) for other in group)), None):
            same.append(witness)
        else:
            alike.append([witness])
    groups = []
    for same in alike:
        first, broken = same[0], union(witness.tally.broken for witness in same)
        requirement = first.requirement
        rules = list({rule.id: rule for witness in same for rule in witness.rules}.values())
        disputed, warns = all(witness.caveat for witness in same), all(witness.probe.warns for witness in same)
        group = Group(
            check_failure_id(first.probe.name),
            broken & open_to_blame & failed if disputed or warns else broken & open_to_blame,
            broken,
            sum({witness.tally.broken: witness.tally.breaches for witness in same}.values()),
            partial(explain_breach, requirement, rules, first.caveat if disputed else "", warns),
            partial(breach_in, [witness.probe for witness in same]),
            [witness.probe.name for witness in same],
        )
        if not rules and all(witness.learned for witness in same):
            group.explain = partial(explain_pattern, requirement, first.learned, (), True)
        groups.append((group, requirement if rules else ""))
    return groups


def _are_one(first: Witness, second: Witness) -> bool:
    """Two of three agree: what they require, the rules that they are for, and the runs that they reject."""
    same_rules = bool(first.rules) and first.rules == second.rules and first.probe.warns == second.probe.warns
    same_words, same_runs = first.requirement == second.requirement, first.tally.broken == second.tally.broken
    return same_rules + same_words + same_runs >= 2


def _absorb_breaches(group: Group, symptom: Symptom, breaches: list[tuple[Group, str]]) -> None:
    """A check that trips on the very name which does not exist has found the same failure, not another."""
    thing, _, name = symptom.pattern.partition(" ")
    for breach, subject in breaches:
        same_subject = not subject or thing in subject.lower() or _speaks_of(subject, name)
        if same_subject and group.runs and (breach.runs & group.runs).bit_count() >= 0.9 * group.runs.bit_count():
            breach.runs &= ~group.runs
            group.checks += breach.checks


def _speaks_of(subject: str, path: str) -> bool:
    name = path.rpartition(".")[2].removesuffix("[]")
    return not name or (name in subject and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", subject)))
