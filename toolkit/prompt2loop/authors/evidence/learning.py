"""Choose the candidates that tell failed runs from good ones, on tasks that they were not fitted to."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from prompt2loop.authors.evidence.candidates import Candidate, Family, stating
from prompt2loop.authors.evidence.counts import count_families
from prompt2loop.authors.evidence.fields import field_families
from prompt2loop.authors.evidence.layouts import layout_families
from prompt2loop.authors.evidence.phrases import phrase_families
from prompt2loop.authors.evidence.sample import FEWEST_TASKS, RunSample
from prompt2loop.authors.evidence.tools import tool_families
from prompt2loop.checks.form import check_from
from prompt2loop.intervals import chance_of_as_many
from prompt2loop.records import CheckSpec, Rule
from prompt2loop.runs.ledger import Ledger
from prompt2loop.runs.sets import RunSet
from prompt2loop.wording import listed

_MOST_CHECKS = 8
_MOST_REJECTED = 0.05  # of the good runs, by all the checks together
_REJECTION_WEIGHT = 1.25  # in failures caught
_SIGNIFICANCE = 0.05
_FEWEST_CAUGHT = 3  # tasks
# The first check decides whether anything is learned, so it answers for every family that was tried. They overlap too
# much for Bonferroni's correction: the level is one at which about one audit in fifty learns from shuffled verdicts.
_FIRST_SIGNIFICANCE = 0.008
# A blunt check catches more at once, but a precise one is the better reason, and the next check takes what it leaves.
_PREFERENCE = {"shape": 3.0, "wording": 2.2, "mark": 1.0, "length": 0.9}


@dataclass(frozen=True)
class Learned:
    """A check, with what it did on the tasks that were held out from its fitting."""

    spec: CheckSpec
    caught: int
    failed: int
    rejected: int
    good: int
    logged: tuple[str, ...] = ()  # the texts in it that the prompt does not have

    @property
    def note(self) -> str:
        quoted = listed([f"“{text}”" for text in self.logged], "and") if self.logged else ""
        return (
            f"On tasks that it was not fitted to, it caught {self.caught} of {self.failed} failures and rejected "
            f"{self.rejected} of {self.good} good runs.{f' It holds text from the logs: {quoted}.' * bool(quoted)}"
        )


class _Contender(NamedTuple):
    family: Family
    candidate: Candidate  # fitted to all the runs
    found: RunSet  # failed runs that it rejects on held-out tasks
    caught: RunSet  # those of them that no earlier check does
    rejected: RunSet
    gain: float


def learn_checks(
    ledger: Ledger,
    bad: RunSet,
    good: RunSet,
    rules: Sequence[Rule],
    prompt: str,
    *,
    only_for: Rule | None = None,
    only_calls: bool = False,
    spent: float = 0,
) -> list[Learned]:
    """Greedily, each check for the failures that those before it leave.

    `spent` is the share of good runs that checks which were learned before reject.
    """
    if min(bad.bit_count(), good.bit_count()) < FEWEST_TASKS:
        return []
    sample = RunSample(ledger, bad, good, rules, prompt)
    if not sample.bad or not sample.is_common(sample.good):
        return []
    # A good run of the sample may stand for many more of the log's than a failed one does.
    thinned = good.bit_count() / sample.good.bit_count() / (bad.bit_count() / sample.bad.bit_count())
    weight = _REJECTION_WEIGHT * min(max(thinned, 1), 5)
    search = _Search(sample, families_in(sample, only_calls), weight, max(_MOST_REJECTED - spent, 0), only_for)
    return [_learned(trial, sample) for trial in search.chosen()]


def families_in(sample: RunSample, only_calls: bool = False) -> list[Family]:
    of_text = [] if only_calls else [field_families, layout_families, phrase_families]
    if not (only_calls or sample.is_dialogue):
        of_text.append(count_families)
    families = [family for source in (tool_families, *of_text) for family in source(sample)]
    # A long conversation has more of everything, and fails more often.
    return [
        each for each in families if not sample.is_dialogue or each.judges_calls or each.sort in ("wording", "shape")
    ]


class _Search:
    def __init__(
        self, sample: RunSample, families: list[Family], weight: float, allowed: float, only_for: Rule | None
    ) -> None:
        self.sample, self.weight, self.allowed, self.only_for = sample, weight, allowed, only_for
        self.left, self.spared = sample.bad, sample.good  # by the checks chosen so far
        self.fitted = [(each, [each.fit(sample.good & ~fold) for fold in (0, *sample.folds)]) for each in families]

    def chosen(self) -> Iterator[_Contender]:
        for number in range(_MOST_CHECKS):
            trials = [trial for family, fits in self.fitted if (trial := self._trial(family, fits))]
            lengths = (each for each in trials if each.family.sort == "length")
            by_length = max(lengths, key=lambda each: each.gain, default=None)
            level = _SIGNIFICANCE if number else _FIRST_SIGNIFICANCE
            kept = [each for each in trials if self._holds(each, by_length, level)]
            if not kept:
                return
            best = max(kept, key=lambda each: each.gain * _PREFERENCE[each.family.sort])
            yield best
            self.left &= ~best.candidate.rejects
            self.spared &= ~best.rejected

    def _trial(self, family: Family, fits: list[Sequence[Candidate]]) -> _Contender | None:
        """Credit is for what both the final check and the held-out ones catch; blame is for what either rejects."""
        final = self._best(fits[0], 0)
        if final is None:
            return None
        held_out = 0
        for candidates, fold in zip(fits[1:], self.sample.folds, strict=True):
            if fitted := self._best(candidates, fold):
                held_out |= fitted.rejects & fold
        found, rejected = held_out & final.rejects & self.sample.bad, (held_out | final.rejects) & self.sample.good
        gain = (found & self.left).bit_count() - self.weight * (rejected & self.spared).bit_count()
        return _Contender(family, final, found, found & self.left, rejected, gain)

    def _best(self, candidates: Sequence[Candidate], without: RunSet) -> Candidate | None:
        bad, good = self.left & ~without, self.spared & ~without
        room = self._room * good.bit_count() / self.spared.bit_count() + bool(without)
        best, most = None, 1.0
        for each in candidates:
            rejected = (each.rejects & good).bit_count()
            if rejected <= room and (gain := (each.rejects & bad).bit_count() - self.weight * rejected) > most:
                best, most = each, gain
        return best

    @property
    def _room(self) -> float:
        good = self.sample.good
        return max(self.allowed * good.bit_count() - (good & ~self.spared).bit_count(), 0)

    def _holds(self, trial: _Contender, by_length: _Contender | None, level: float) -> bool:
        sample, rejected = self.sample, (trial.rejected & self.spared).bit_count()
        tasks = sample.tasks_in(trial.caught)
        if tasks < _FEWEST_CAUGHT or trial.gain < 2 or rejected > self._room + 1:
            return False
        # Tries of one task that fail alike are one piece of evidence.
        failed = self.left.bit_count() - trial.caught.bit_count() + tasks
        if chance_of_as_many(tasks, rejected, failed, self.spared.bit_count()) > level:
            return False
        rule = stating(trial.candidate, sample.rules)
        if self.only_for or rule:
            return rule is not None and rule.id == (self.only_for or rule).id
        if sample.is_dialogue:
            return self._chance_at_its_length(trial, 0) <= level
        if trial.family.sort == "length" or by_length is None:
            return True
        is_as_good = trial.family.sort != "mark" and trial.gain >= 0.9 * by_length.gain
        return is_as_good or self._chance_at_its_length(trial, by_length.candidate.rejects) <= _SIGNIFICANCE

    def _chance_at_its_length(self, trial: _Contender, too_long: RunSet) -> float:
        """The Cochran–Mantel–Haenszel test, one-sided, among runs of about the same length."""
        flagged, excess, variance = trial.caught | trial.rejected, 0.0, 0.0
        for band in (each & side for each in self.sample.length_bands for side in (too_long, ~too_long)):
            runs = band & (self.left | self.spared)
            total, failed, hits = (each.bit_count() for each in (runs, runs & self.left, runs & flagged))
            if total > 1:
                excess += (runs & trial.caught).bit_count() - hits * failed / total
                variance += hits * (total - hits) * failed * (total - failed) / (total**2 * (total - 1))
        return math.erfc((excess - 0.5) / math.sqrt(2 * variance)) / 2 if variance else 1.0


def check_of(family: Family, candidate: Candidate, sample: RunSample) -> CheckSpec:
    fields = dict(candidate.fields)
    if sample.uses_tools and not family.judges_calls:
        fields["when"] = " and ".join(filter(None, ["not calls", fields.get("when")]))
    test = json.dumps([fields.get(name) for name in ("each", "let", "when", "require", "schema", "builtin", "args")])
    if rule := stating(candidate, sample.rules):
        fields |= {"rule": rule.text, "line": rule.line}
    return check_from(fields | {"name": f"learned_{family.name}_{hashlib.sha256(test.encode()).hexdigest()[:6]}"})


def _learned(trial: _Contender, sample: RunSample) -> Learned:
    return Learned(
        check_of(trial.family, trial.candidate, sample),
        caught=trial.found.bit_count(),
        failed=sample.bad.bit_count(),
        rejected=trial.rejected.bit_count(),
        good=sample.good.bit_count(),
        logged=tuple(text for text in trial.candidate.holds if not sample.in_prompt(text)),
    )
