"""Rank the failures by the cost that they explain."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from prompt2loop.backtest import Evidence
from prompt2loop.backtest.examples import find_examples
from prompt2loop.diagnose.groups import UNEXPLAINED, Witness, group_runs, is_incidental
from prompt2loop.diagnose.reasons import Scene
from prompt2loop.diagnose.results import Failure, Failures
from prompt2loop.diagnose.rule_index import RuleIndex
from prompt2loop.records import Rule
from prompt2loop.runs import Basis
from prompt2loop.runs.ledger import Labels
from prompt2loop.runs.sets import RunSet, union

_INCIDENTAL = "Passed runs show it about as often, so the logs do not make it a cause of the failures."


@dataclass(frozen=True)
class Ranking:
    failures: Failures
    runs: Mapping[str, RunSet]  # by failure id
    unexplained: RunSet  # with those that a pattern groups


def costliest_of(ranked: Sequence[Failure]) -> Failure:
    """The unexplained come last here: they are the remainder, and seldom have one cause between them."""
    return min(ranked, key=lambda each: each.id == UNEXPLAINED)


def rank_failures(
    evidence: Evidence,
    labels: Labels,
    witnesses: Sequence[Witness],
    *,
    prompt: str,
    rules: Mapping[str, Rule],
    index: RuleIndex,
    dollars_each: Mapping[str, float],
    scaffolded: Mapping[str, Sequence[str]],
    patterns: Callable[[], Iterable[Witness]],
) -> Ranking:
    """`scaffolded` names the checks that were made for a failure, by its id. `patterns` is called only if needed."""
    groups = group_runs(evidence, labels, witnesses, patterns, Scene(0, 0, prompt, index))
    unexplained = union(group.runs for group in groups if group.is_pattern or group.id == UNEXPLAINED)
    costs = evidence.costs
    shares = costs.share([group.runs for group in groups], labels.failed)
    failures = []
    for group, share in zip(groups, shares, strict=True):
        count = group.runs.bit_count()
        found = group.explain(Scene(count, (group.runs & labels.flaky).bit_count(), prompt, index))
        cost, basis, source = share, costs.basis, costs.source(group.runs)
        if (each := dollars_each.get(group.id)) is not None:
            in_dollars = basis is Basis.DOLLARS
            cost, basis = each * count + share * in_dollars, Basis.DOLLARS
            source = f"your {basis.amount(each)} a failure" + f", plus usage ({source})" * in_dollars
        in_passed = (group.seen_in & labels.passed & ~group.runs).bit_count()
        in_failed, failed, passed = (
            each.bit_count() for each in (group.seen_in & labels.failed, labels.failed, labels.passed)
        )
        incidental = is_incidental(group.seen_in & (labels.failed | ~group.runs), labels)
        reason = f"{found.reason} {_INCIDENTAL}" if incidental else found.reason
        broken, related = (tuple(rules[rule.id] for rule in each) for each in (found.rules, found.related))
        failures.append(
            Failure(
                id=group.id,
                count=count,
                cost=cost,
                basis=basis,
                cost_source=source,
                checks=(*group.checks, *scaffolded.get(group.id, ())),
                occurrences=group.occurrences,
                in_passed=in_passed,
                failed_rate=in_failed / failed if failed and not group.is_sampled else None,
                passed_rate=in_passed / passed if passed and not group.is_sampled else None,
                incidental=incidental,
                is_pattern=group.is_pattern,
                dollars_each=each,
                find_examples=partial(find_examples, evidence.ledger, labels, group.runs, group.exhibit),
                **found._replace(reason=reason, rules=broken, related=related)._asdict(),
            )
        )
    failures.sort(key=_rank)
    runs = {group.id: group.runs for group in groups}
    affected = union(runs.values()).bit_count()
    totals = Failures(
        failures,
        runs=affected,
        unexplained=unexplained.bit_count(),
        wasted=affected if costs.basis is Basis.COUNT else sum(shares),
        basis=costs.basis,
    )
    return Ranking(totals, runs, unexplained)


def _rank(failure: Failure) -> tuple[int, float, float, int, str]:
    """Causes, then the remainder, then what is no cause. A cost that the user gave holds wherever it is incurred."""
    tier, explained = 2 if failure.incidental else int(failure.id == UNEXPLAINED), failure.cost
    if failure.dollars_each is not None:
        tier = 0
    elif failure.failed_rate and failure.passed_rate:
        explained *= max(0, 1 - failure.passed_rate / failure.failed_rate)
    # The user's dollars cannot be weighed against tokens or counts, so they come first.
    return tier, -explained * (failure.basis is Basis.DOLLARS), -explained, -failure.count, failure.id
