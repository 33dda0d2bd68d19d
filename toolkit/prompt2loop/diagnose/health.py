"""Attempts over time, and whether they are drifting upward."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby
from math import sqrt
from statistics import NormalDist, fmean, pvariance
from typing import NamedTuple

from prompt2loop import intervals
from prompt2loop.diagnose.results import Drift, Health, Period
from prompt2loop.runs.ledger import Labels, Ledger
from prompt2loop.runs.sets import RunSet, members, set_of
from prompt2loop.tables import Table

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_PERIOD_LENGTHS = (1, 10, _MINUTE, 10 * _MINUTE, _HOUR, 6 * _HOUR, _DAY, 7 * _DAY, 30 * _DAY, 365 * _DAY)
_MOST_PERIODS = 40
_FEWEST_TRIALS = 20  # on each side of a drift
_FEWEST_RETRIED = 8  # after it; with fewer, the normal approximation raises false alarms
_SMALLEST_RISE = 0.05  # of the mean before; on a large log, less than this can be certain and still not matter
_SIGNIFICANCE = 0.01


class _Tries(NamedTuple):
    time: float
    attempts: int
    passed: bool | None
    positions: Sequence[int]


def health_of(ledger: Ledger, labels: Labels, outages: RunSet, causes: Mapping[str, RunSet]) -> Health:
    """`causes` holds the runs of each failure, by its title."""
    if not len(ledger):
        return Health("No logs are loaded.")
    verdicts = dict.fromkeys(members(labels.failed), False) | dict.fromkeys(members(labels.passed), True)
    lost = set(members(outages))
    trials = []
    for positions in ledger.trials:
        # A call that an outage swallowed says nothing about the prompt.
        attempts = max(ledger.attempt[positions[-1]], len(positions)) - len(lost.intersection(positions))
        if positions[-1] not in lost:
            trials.append(_Tries(ledger.time[positions[0]] or 0, attempts, verdicts.get(positions[-1]), positions))
    if not trials:
        return Health("Every trial in the logs ended in an outage.", undecided=len(ledger.trials))

    periods = _by_period([trial for trial in trials if trial.time])
    drift = _drift(periods, causes)
    retried = ledger.retried & ~outages
    retries = Counter({title: (runs & retried).bit_count() for title, runs in causes.items()})
    mean = fmean(trial.attempts for trial in trials)
    return Health(
        summary=_summary(len(trials), mean, sum(map(len, periods.values())), drift),
        trials=len(trials),
        mean_attempts=mean,
        passed_at=dict(sorted(Counter(trial.attempts for trial in trials if trial.passed).items())),
        gave_up=sum(trial.passed is False for trial in trials),
        undecided=len(ledger.trials) - sum(trial.passed is not None for trial in trials),
        retry_causes=dict((+retries).most_common()),
        periods=Table(_period(start, inside) for start, inside in periods.items()),
        drift=drift,
    )


def _by_period(trials: list[_Tries]) -> dict[float, list[_Tries]]:
    if not trials:
        return {}
    trials.sort(key=lambda trial: trial.time)
    # One record with a broken clock must not squeeze all the others into a single period.
    span = trials[-1 - len(trials) // 100].time - trials[len(trials) // 100].time
    length = next((each for each in _PERIOD_LENGTHS if span / each < _MOST_PERIODS), _PERIOD_LENGTHS[-1])
    return {start: list(inside) for start, inside in groupby(trials, lambda trial: trial.time // length * length)}


def _period(start: float, trials: Sequence[_Tries]) -> Period:
    attempts = [trial.attempts for trial in trials]
    mean, low, high = intervals.mean(attempts) if len(attempts) > 1 else (attempts[0], attempts[0], attempts[0])
    gave_up = sum(trial.passed is False for trial in trials)
    return Period(start, len(trials), mean, max(1.0, low), high, gave_up)


def _drift(periods: Mapping[float, Sequence[_Tries]], causes: Mapping[str, RunSet]) -> Drift | None:
    """Try the start of each period as the start of a rise, and correct the best one's p-value for having tried."""
    trials = [trial for inside in periods.values() for trial in inside]
    attempts = [trial.attempts for trial in trials]
    variance = pvariance(attempts) if attempts else 0
    if not variance:
        return None
    total, total_retried = sum(attempts), sum(count > 1 for count in attempts)
    candidates = []
    count = summed = retried = 0
    for start, inside in periods.items():
        later = len(trials) - count
        if min(count, later) >= _FEWEST_TRIALS and total_retried - retried >= _FEWEST_RETRIED:
            before, after = summed / count, (total - summed) / later
            candidates.append(
                ((after - before) / sqrt(variance / count + variance / later), start, count, before, after)
            )
        count += len(inside)
        summed += sum(trial.attempts for trial in inside)
        retried += sum(trial.attempts > 1 for trial in inside)
    if not candidates:
        return None
    score, since, split, before, after = max(candidates)
    p_value = NormalDist().cdf(-score) * len(candidates)
    if p_value > _SIGNIFICANCE or after < before * (1 + _SMALLEST_RISE):
        return None
    return Drift(since, before, after, p_value, *_cause(trials[:split], trials[split:], causes))


def _cause(before: Sequence[_Tries], after: Sequence[_Tries], causes: Mapping[str, RunSet]) -> tuple[str, float, float]:
    """The failure that rose most among first attempts, which every trial has."""
    earlier, later = (set_of(trial.positions[0] for trial in side) for side in (before, after))
    rates = [
        (title, (runs & earlier).bit_count() / len(before), (runs & later).bit_count() / len(after))
        for title, runs in causes.items()
    ]
    return max([("", 0.0, 0.0), *rates], key=lambda rate: rate[2] - rate[1])


def _summary(trials: int, mean: float, timed: int, drift: Drift | None) -> str:
    if mean == 1:
        return f"The logs hold {trials:,} trials and no retries."
    overall = f"{trials:,} trials took {mean:.2f} attempts on average."
    if drift:
        since = datetime.fromtimestamp(drift.since, UTC)
        rise = (
            f"{overall} Since {since:%Y-%m-%d %H:%M} UTC that has risen from {drift.before:.2f} to {drift.after:.2f}."
        )
        if not drift.cause:
            return rise
        return f"{rise} “{drift.cause}” went from {drift.rate_before:.0%} to {drift.rate_after:.0%} of first attempts."
    if timed < 2 * _FEWEST_TRIALS:
        return f"{overall} Too few of them have a time to tell whether that is drifting."
    return f"{overall} There is no sign of an upward drift."
