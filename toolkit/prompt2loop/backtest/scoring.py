"""How checks fare against the logs' own verdicts."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

from prompt2loop.backtest.doubts import doubts_about, standing_of
from prompt2loop.backtest.evidence import Evidence
from prompt2loop.backtest.examples import breach_in, find_examples
from prompt2loop.backtest.probes import OutsideChecker, Probe, probes_of
from prompt2loop.backtest.results import Backtest, CheckResult, Example
from prompt2loop.backtest.tallies import Tally
from prompt2loop.checks.checker import Checker
from prompt2loop.records import Progress
from prompt2loop.runs import Labels
from prompt2loop.runs.sets import union


def backtest(
    checker: Callable[..., Any],
    evidence: Evidence,
    labels: Labels,
    prompt: str,
    *,
    beside: Sequence[Probe] = (),
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Backtest:
    """The checks in `beside` get a row too, but they are not in the checker, nor in the totals."""
    if isinstance(checker, Checker):
        probes = probes_of(checker)
        tallies = evidence.scan([*probes, *beside], executor=executor, progress=progress)
    else:
        probes = [Probe(OutsideChecker(checker), 0, "")]
        tallies = [evidence.scan_once(probes[0], executor=executor, progress=progress)]
    broken = union(tally.broken for probe, tally in zip(probes, tallies, strict=False) if not probe.warns)
    # An outage leaves no reply for any checker to catch.
    replied = evidence.ledger.everything & ~evidence.outages
    failed, passed = labels.failed & replied, labels.passed & replied
    unlabelled = replied & ~failed & ~passed
    return Backtest(
        [result_of(*each, evidence, labels, prompt) for each in zip([*probes, *beside], tallies, strict=True)],
        failed=failed.bit_count(),
        caught=(broken & failed).bit_count(),
        passed=passed.bit_count(),
        rejected=(broken & passed).bit_count(),
        unlabelled=unlabelled.bit_count(),
        flagged=(broken & unlabelled).bit_count(),
        masked=evidence.symptoms.masked.bit_count(),
    )


def result_of(probe: Probe, tally: Tally, evidence: Evidence, labels: Labels, prompt: str) -> CheckResult:
    def examples(passed: bool) -> list[Example]:
        runs = tally.broken & (labels.passed if passed else ~labels.passed)
        return find_examples(evidence.ledger, labels, runs, partial(breach_in, [probe]))

    problems = doubts_about(probe, tally, evidence, labels, prompt)
    return CheckResult(
        check=probe.name,
        rule=probe.rule,
        status=standing_of(tally, problems),
        caught=(tally.broken & labels.failed).bit_count(),
        rejected=(tally.broken & labels.passed).bit_count(),
        flagged=(tally.broken & ~labels.passed & ~labels.failed).bit_count(),
        judged=tally.judged.bit_count(),
        unjudged=tally.unjudged.bit_count(),
        crashed=tally.crashed.bit_count(),
        seconds=tally.seconds / tally.calls if tally.calls else 0.0,
        repeatable=tally.repeatable if tally.judged else None,
        specific=tally.specific if tally.broken else None,
        doubt=" ".join(problems),
        problems=tuple(problems),
        warns=probe.warns,
        why_unjudged=tally.why_unjudged,
        find_examples=examples,
    )
