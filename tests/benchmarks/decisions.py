"""How often a study recommends a prompt that is truly worse, and how often it finds one that is as good.

    python -m tests.benchmarks.decisions [--studies 200]

Outcomes are drawn at random, with no model, and go through the study's own split, choice and decision. The shorter
prompt is half the price, and competes with a sound one that saves 2%. `tie` is the share of tasks on which the prompts
have the same luck: 0 is independent, and at 1 the worse prompt never wins a task.
"""

import argparse
import random
from functools import cache

from prompt2loop.records import Attempt, Usage, Verdict
from prompt2loop.shrink import Study, StudyStep, Task
from prompt2loop.shrink.accounts import ONE_TOKEN
from prompt2loop.shrink.comparison import has_clearly_lost
from prompt2loop.shrink.contending import contender_among
from prompt2loop.shrink.steps import Arm, Ending
from prompt2loop.shrink.tasks import split_tasks

RATES, TIES = (0.5, 0.7, 0.8, 0.9, 1.0), (0.0, 0.5, 0.9, 1.0)
SIZES = (12, 30, 54, 80, 110, 150, 300, 600)


@cache
def _reported(tasks):
    return len(split_tasks([Task(str(number), "") for number in range(tasks)])[1])


@cache
def _ending(task, right, tokens):
    return Ending(str(task), (Attempt(1, "", Verdict(), Usage(tokens)),), correct=right)


def _step(name, prompt, rights, tokens):
    endings = tuple(_ending(task, right, tokens) for task, right in enumerate(rights))
    return StudyStep(name, name, Arm(prompt, "blind", 4), endings)


def _steps(draw, tasks, rate, tie, fall, retried):
    """On the share `retried` of tasks, blind retries and feedback end on replies of their own."""
    luck = [draw.random() for _ in range(tasks)]
    blind = [each < rate for each in luck]
    feedback = [draw.random() < rate if draw.random() < retried else each for each in blind]
    steps = [_step(name, "long", blind, 200) for name in ("as_is", "repaired", "before")]
    steps.append(_step("feedback", "long", feedback, 200))
    for name, true_rate, tokens in (("tidy", rate, 196), ("short", rate - fall, 100)):
        rights = [(each if draw.random() < tie else draw.random()) < true_rate for each in luck]
        steps.append(_step(name, name, rights, tokens))
    return tuple(steps)


def recommends(draw, tasks, rate, tie, fall, retried=0.0):
    reported = _reported(tasks)
    trials, steps = (_steps(draw, count, rate, tie, fall, retried) for count in (tasks - reported, reported))
    rival = max(trials[2:4], key=lambda step: step.successes)
    standing = [each for each in trials[4:] if not has_clearly_lost(each, rival, 0.1)]
    name = contender_among(standing or trials[4:], rival, reported, 0.1, ONE_TOKEN).name
    study = Study("", "live", (), steps, trials, name, bool(standing), (), (), {}, (), 0.1, "tokens")
    return study.prompt == "short"


def share_recommended(studies, *conditions):
    draw = random.Random(repr(conditions))
    return sum(recommends(draw, *conditions) for _ in range(studies)) / studies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    studies = parser.parse_args().studies
    print(f"Of 100 studies, from {studies:,} each. Ten points worse, by tasks; then as good, on 300 tasks.")
    print("rate  tie", *(f"{size:>5}" for size in SIZES), " as good", " with a fifth retried")
    for rate in RATES:
        for tie in TIES if rate < 1 else TIES[-1:]:
            worse = [share_recommended(studies, size, rate, tie, 0.1) for size in SIZES]
            equal = [share_recommended(studies, 300, rate, tie, 0.0, retried) for retried in (0.0, 0.2)]
            print(f"{rate:4} {tie:4}", *(f"{100 * e:5.1f}" for e in worse), *(f"{100 * e:8.0f}" for e in equal))


if __name__ == "__main__":
    main()
