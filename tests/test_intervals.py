import math
import random

import pytest

from prompt2loop import intervals

ROUNDS = 1500


def coverage(interval_of, truth):
    pick = random.Random(7)
    found = [interval for interval in (interval_of(pick) for _ in range(ROUNDS)) if interval]
    return sum(interval.low <= truth <= interval.high for interval in found) / len(found)


@pytest.mark.parametrize("tasks", [20, 50])
@pytest.mark.parametrize("rate", [0.1, 0.5, 0.93])
def test_a_rate_is_covered(tasks, rate):
    def interval(pick):
        return intervals.proportion(sum(pick.random() < rate for _ in range(tasks)), tasks)

    assert 0.92 <= coverage(interval, rate) <= 0.99


@pytest.mark.parametrize("tasks", [20, 50])
@pytest.mark.parametrize("cells", [(0.5, 0.3, 0.1, 0.1), (0.8, 0.05, 0.05, 0.1), (0.3, 0.02, 0.4, 0.28)])
def test_a_paired_difference_is_covered(tasks, cells):
    def interval(pick):
        drawn = pick.choices(range(4), cells, k=tasks)
        return intervals.paired_difference(*map(drawn.count, range(4)))

    assert coverage(interval, cells[1] - cells[2]) >= 0.93


def loop(pick, rate):
    """The attempts of one task, and whether it passed."""
    return next(((number, True) for number in range(1, 5) if pick.random() < rate), (4, False))


@pytest.mark.parametrize("rate", [0.2, 0.6])
def test_mean_attempts_and_cost_per_success_are_covered(rate):
    attempts, passing = sum((1 - rate) ** failures for failures in range(4)), 1 - (1 - rate) ** 4

    def mean_attempts(pick):
        return intervals.mean([loop(pick, rate)[0] for _ in range(40)])

    def cost(pick):
        loops = [loop(pick, rate) for _ in range(40)]
        return intervals.cost_per_success([300 * n for n, _ in loops], [ok and pick.random() < 0.8 for _, ok in loops])

    assert 0.92 <= coverage(mean_attempts, attempts) <= 0.98
    assert 0.92 <= coverage(cost, 300 * attempts / (0.8 * passing)) <= 0.98


def test_known_values():
    assert intervals.proportion(8, 10)[1:] == pytest.approx((0.490, 0.943), abs=1e-3)
    assert intervals.mean(range(10)).high - 4.5 == pytest.approx(2.262 * 3.0277 / math.sqrt(10), rel=2e-3)
    assert intervals.cost_per_success([5, 5], [False, False]) is None
