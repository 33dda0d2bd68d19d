"""95% intervals, each over tasks or trials.

These are closed forms of a few lines each, which keeps SciPy out of the install. The tests simulate their coverage.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def proportion(hits: float, total: float) -> Interval:
    """Wilson's score interval."""
    share, spread = hits / total, Z**2 / total
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Interval(share, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)))


def paired_difference(both: float, gained: float, lost: float, neither: float) -> Interval:
    """The change in a success rate over the same tasks, by Tango's score interval.

    Wald's, even adjusted, is too narrow where few tasks differ, which is just where a prompt is called no worse.
    """
    total = both + gained + lost + neither
    change = (gained - lost) / total

    def is_plausible(true: float) -> bool:
        slope = (2 * total - gained + lost) * true - gained - lost
        losing = (math.sqrt(max(0.0, slope**2 + 8 * total * lost * true * (1 - true))) - slope) / (4 * total)
        return total * (change - true) ** 2 <= Z**2 * (2 * losing + true * (1 - true))

    def edge(outside: float) -> float:
        inside = change
        for _ in range(24):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    return Interval(change, edge(-1.0), edge(1.0))


def mean(values: Sequence[float]) -> Interval:
    """Student's interval. Given differences task by task, it is the paired interval."""
    centre, half = fmean(values), _half_width(values)
    return Interval(centre, centre - half, centre + half)


def cost_per_success(costs: Sequence[float], successes: Sequence[bool]) -> Interval | None:
    """All that was spent over the number of successes, by the delta method on the logarithm. None if none succeeded."""
    if not any(successes) or not any(costs):
        return None
    value = sum(costs) / sum(successes)
    mean_cost, rate = fmean(costs), fmean(successes)
    half = _half_width([cost / mean_cost - success / rate for cost, success in zip(costs, successes, strict=True)])
    return Interval(value, value * math.exp(-half), value * math.exp(half))


def chance_of_as_many(hits: int, other_hits: int, total: int, other_total: int) -> float:
    """Fisher's exact test, one-sided: how often as many hits would fall in the first group if they fell at random."""

    def log_ways(count: int, chosen: int) -> float:
        return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)

    drawn = hits + other_hits
    every = log_ways(total + other_total, drawn)
    ways = (log_ways(total, each) + log_ways(other_total, drawn - each) for each in range(hits, min(drawn, total) + 1))
    return min(1.0, sum(math.exp(each - every) for each in ways))


def _half_width(values: Sequence[float]) -> float:
    freedom = len(values) - 1
    if freedom < 1:
        return math.inf
    # Student's quantile: exact for the two smallest samples, then the Cornish-Fisher expansion of the normal one.
    expansion = Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    centre = fmean(values)
    variance = sum((value - centre) ** 2 for value in values) / freedom
    return {1: 12.706, 2: 4.303}.get(freedom, expansion) * math.sqrt(variance / len(values))
