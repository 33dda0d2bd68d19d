"""Cases for the exported tests. Each check gets one that it passes and one that it fails, as running it shows."""

import json
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import chain, takewhile
from time import monotonic
from typing import Any, Literal, NamedTuple

from prompt2loop.backtest import Probe, probes_of
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.form import run_of
from prompt2loop.export.cases.logged import logged_turns
from prompt2loop.export.cases.shapes import conversations_for
from prompt2loop.export.cases.stock import Turn, families_for
from prompt2loop.logs import turns
from prompt2loop.records import Message, Run

CaseOrigin = Literal["example", "made", "logged"]
_SECONDS = 20  # for one check: a user's own Python may be slow


class CheckCase(NamedTuple):
    check: str
    fails: bool
    output: Any
    input: Any
    origin: CaseOrigin

    @property
    def messages(self) -> list[Message]:
        given = [{"role": "user", "content": self.input}] if isinstance(self.input, str) else self.input
        return [*given, {"role": "assistant", "content": self.output} if isinstance(self.output, str) else self.output]

    @property
    def run(self) -> Run:
        """Only its last turn is to be judged."""
        return Run("", "", messages=tuple(self.messages), history=len(self.messages) - 1)


def cases_for(checker: Checker, runs: Sequence[Run] = ()) -> list[CheckCase]:
    """From a check's own examples and from `runs`, and where those leave a gap, made from the check itself."""
    logged = logged_turns(checker, runs)
    cases = []
    for probe in probes_of(checker):
        found = [*_examples(probe), *_tried(probe, logged.get(probe.name, ()), "logged")]
        if missing := {False, True} - {case.fails for case in found}:
            found += [case for case in _made(probe, checker) if case.fails in missing]
        cases += sorted(found, key=lambda case: case.fails)
    return cases


def _tried(probe: Probe, candidates: Iterable[Turn], origin: CaseOrigin, *, idle: bool = False) -> Iterator[CheckCase]:
    """Each turn that the check passes or fails and, if `idle`, each that it does not apply to."""
    for output, given in candidates:
        violations, why = probe.outcome(probe.checker.module.Reply(output, given))
        if not why or (idle and "does not apply" in why):
            yield CheckCase(probe.name, bool(violations), output, deepcopy(given), origin)


def _examples(probe: Probe) -> Iterator[CheckCase]:
    for fails, examples in ((False, probe.spec.passes), (True, probe.spec.fails)) if probe.spec else ():
        for example in examples:
            judged = [*_tried(probe, turns(run_of(example)), "example")]
            judged = judged or [*_tried(probe, turns(run_of(example)), "example", idle=True)]
            yield from [case for case in judged if case.fails == fails][-1:]


def _made(probe: Probe, checker: Checker) -> list[CheckCase]:
    """A pair from one family of like turns if there is one, since its difference then shows what the check is for."""
    drawn = conversations_for(probe.spec) if probe.spec else []
    deadline = monotonic() + _SECONDS
    firsts: dict[bool, CheckCase] = {}
    for family in chain([drawn], families_for(probe.spec, checker.schema)):
        tried = list(_tried(probe, takewhile(lambda _: monotonic() < deadline, family), "made"))
        passing, failing = ([case for case in tried if case.fails is side] for side in (False, True))
        if passing and failing:
            bad = min(failing[:12], key=lambda case: _faults(checker, case))
            if family is drawn:  # a stock family opens with its plainest turn, but these come in no such order
                passing = sorted(passing[:60], key=lambda case: -_likeness(case, bad))
            pair = [passing[0], bad]
            bare = list(_tried(probe, [(case.output, "") for case in pair], "made"))
            return bare if [case.fails for case in bare] == [False, True] else pair
        firsts = {case.fails: case for case in reversed(tried)} | firsts
    if True in firsts and False not in firsts:
        firsts |= {case.fails: case for case in _tried(probe, [("The order is ready.", "")], "made", idle=True)}
    return list(firsts.values()) if True in firsts else []


def _faults(checker: Checker, case: CheckCase) -> int:
    """How much else is wrong with it. A checker of hundreds of checks is not asked."""
    outcomes = checker.outcomes(case.output, case.input) if len(checker) <= 50 else []
    return sum(outcome.status == "failed" for outcome in outcomes)


def _likeness(first: CheckCase, second: CheckCase) -> float:
    one, other = (json.dumps([case.output, case.input]) for case in (first, second))
    return SequenceMatcher(None, one, other).quick_ratio()
