import json
import random

import pytest

import prompt2loop as p2l
from prompt2loop.models import ProviderError
from prompt2loop.shrink import study_from_json, study_to_json
from tests.benchmarks.decisions import share_recommended

PROMPT = (
    'You sort tickets for a shop.\n\n- Never use emoji in any reply that you write.\n- Never use the word "cheap".\n'
)
pytestmark = pytest.mark.slow


def shop(count=54, expected="billing"):
    rows = [{"input": f"ticket {number}", "output": "billing", "expected": expected} for number in range(count)]
    return p2l.Audit.from_text(PROMPT, rows)


def is_short(messages):
    return "emoji" not in messages[0]["content"]


def number_in(messages):
    return int(messages[1]["content"].split()[1])


@pytest.mark.parametrize(("tasks", "rate", "tie"), [(12, 0.8, 0), (42, 1, 1), (80, 0.9, 0.9), (150, 0.6, 0.5)])
def test_a_prompt_that_is_ten_points_worse_is_seldom_recommended(tasks, rate, tie):
    assert share_recommended(300, tasks, rate, tie, 0.1) <= 0.05


@pytest.mark.parametrize(("rate", "tie"), [(0.8, 0), (0.5, 0.5)])
def test_one_that_is_as_good_is_found_on_300_tasks(rate, tie):
    assert share_recommended(150, 300, rate, tie, 0) >= 0.7


def test_a_large_cut_that_is_a_little_behind_on_the_choosing_tasks_contends_before_a_tiny_one():
    rows = [{"input": f"ticket {number}", "output": "billing", "expected": "billing"} for number in range(150)]
    long = PROMPT + "The shop was founded by two sisters, who sold bicycles from a barn near the coast.\n" * 10
    audit, asked = p2l.Audit.from_text(long, rows), []

    def model(messages):
        if "sisters" not in messages[0]["content"]:
            asked.append(messages)
            return "shipping" if len(asked) <= 3 else "billing"
        return "billing"

    study = audit.shrink(model, limit=None, prompts={"Terse": "You sort tickets."}, condensed=False, sections=0)
    assert [step.successes for step in study.trials if step.name in ("lean", "own_1")] == [40, 37]
    assert study.prompt == "You sort tickets."


def test_beating_blind_retries_is_not_enough():
    def model(messages):
        if len(messages) == 2 and "cheap" not in messages[1]["content"] and number_in(messages) % 4:
            return "cheap"
        return "shipping" if is_short(messages) and number_in(messages) % 3 == 0 else "billing"

    study = shop().shrink(model)
    assert study.compare(study.step("lean")).verdict == "better"
    assert (study.prompt, study.after.name, study.verdict) == (PROMPT, "feedback", "worse")
    assert "against the original with feedback" in study.evidence


@pytest.mark.parametrize(("reply", "is_said"), [("cheap", True), ("shipping", False)])
def test_a_prompt_that_is_as_often_right_but_gives_up_more_is_recommended_with_that_said(reply, is_said):
    def model(messages):
        return "billing" if number_in(messages) % 4 else reply if is_short(messages) else "shipping"

    long = "".join(f'- Never use the word "{word}" in any reply that you write.\n' for word in "abcdefghijklmnop")
    rows = [{"input": f"ticket {number}", "output": "billing", "expected": "billing"} for number in range(60)]
    study = p2l.Audit.from_text(PROMPT + long, rows).shrink(model, search=0)
    lost = study.after.tasks - study.after.successes
    assert study.after.name == "lean"
    assert (f"no output that passed: on {lost} tasks, against 0 before" in study.evidence) == is_said


def test_blind_retries_are_recommended_where_feedback_does_less():
    asked = set()

    def model(messages):
        is_first = repr(messages) not in asked
        asked.add(repr(messages))
        return "cheap" if is_first else "billing"

    study = shop(18).shrink(model)
    assert study.after is study.before
    assert study.headline.startswith("Keep the original prompt, and retry blindly")


def test_a_reply_that_crashes_a_check_counts_against_the_prompt():
    audit = shop()
    own = 'def first(reply):\n    reply.text.split()[1]\n\n\nCHECKS: list[Check] = [\n    Check("first", "", first),\n'
    audit.edit_checker(audit.checker.source.replace("CHECKS: list[Check] = [\n", own))
    study = audit.shrink(lambda m: "billing" if is_short(m) and number_in(m) % 3 == 0 else "billing team")
    assert (study.prompt, study.verdict, study.step("lean").outages) == (PROMPT, "worse", 0)
    assert "crashed" in study.notes[-1]


@pytest.mark.parametrize(("error", "verdict"), [(KeyError, "worse"), (ProviderError, "too few tasks to tell")])
def test_a_function_that_raises_fails_and_many_outages_withhold_the_verdict(error, verdict):
    def model(messages):
        if is_short(messages) and number_in(messages) % 4 == 0:
            raise error("no reply")
        return "billing"

    told = []
    study = shop(80).shrink(model, notify=told.append)
    assert (study.prompt, study.verdict, study.promising) == (PROMPT, verdict, None)
    assert study.evidence.startswith("No verdict") == (error is ProviderError)
    assert ["no reply" in each for each in told] == [True]


def test_empty_replies_are_no_passes():
    study = shop(30, None).shrink(lambda messages: " " if is_short(messages) else "billing")
    assert (study.prompt, study.step("lean").passed) == (PROMPT, 0)


def test_outputs_that_vary_no_more_than_the_originals_do_have_not_drifted():
    draw, words = random.Random(1), [f"word{number}" for number in range(60)]
    study = shop(54, None).shrink(lambda messages: " ".join(draw.sample(words, 40)), concurrency=1)
    assert study.after is study.step("lean")
    assert 0.6 < study.advice.likeness.itself < 0.75


def test_one_field_in_twelve_that_has_drifted_holds_a_prompt_back():
    def model(messages):
        team = "sales" if is_short(messages) and number_in(messages) % 2 else "billing"
        return json.dumps({**{f"field{number}": "same" for number in range(11)}, "team": team})

    study = study_from_json(study_to_json(shop(54, None).shrink(model)))
    assert (study.prompt, study.verdict, study.promising) == (PROMPT, "no worse", None)
    assert "drifted" in study.headline
    assert "in `team`" in study.evidence
