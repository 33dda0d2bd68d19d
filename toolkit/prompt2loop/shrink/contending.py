"""Which of the changed prompts goes on to the verdict. Only one may, or some worse one would get through by luck."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from prompt2loop.intervals import Z
from prompt2loop.models import Price
from prompt2loop.shrink.comparison import compare
from prompt2loop.shrink.steps import StudyStep


def contender_among(
    trials: Sequence[StudyStep], rival: StudyStep, reported: int, margin: float, price: Price
) -> StudyStep:
    """The one that is expected to save most, or the most successful if none saves anything."""
    return max(trials, key=lambda each: (_saving(each, rival, reported, margin, price), each.success_rate.value))


def _saving(trial: StudyStep, rival: StudyStep, reported: int, margin: float, price: Price) -> float:
    """What a prompt would save on a task, times its chance of being shown no worse on `reported` further tasks.

    On so few tasks a good prompt is often one or two behind, which must not give its place to one that cuts a line.
    """
    found = compare(rival, trial, margin)
    if found is None:
        return 0
    rate, rivals_rate = trial.success_rate.value, rival.success_rate.value
    # More successes count as a saving. Fewer lower the chance, and are not counted twice.
    cost = price.of(trial.usage) / trial.tasks * (rivals_rate / rate if rate > rivals_rate else 1)
    error = (found.success.high - found.success.low) / (2 * Z)
    verdicts_error = error * math.sqrt(found.tasks / reported)
    lower_end = NormalDist(found.success.value - Z * verdicts_error, math.hypot(error, verdicts_error))
    return max(0, price.of(rival.usage) / rival.tasks - cost) * (1 - lower_end.cdf(-margin))
