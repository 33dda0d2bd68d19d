"""Everyday wordings of rules on JSON, YAML, XML and CSV, each with replies that must pass and replies that must not."""

import pytest

from prompt2loop import compile_checker
from tests.benchmarks.wording import BATCHES, score


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["structured", "code"])
def test_no_good_reply_is_rejected_and_most_rules_are_read(kind):
    scored = [each for batch in sorted(BATCHES.glob(f"{kind}[13].jsonl")) for each in score(batch)]
    assert {each.rule: each.rejected for each in scored if each.rejected} == {}
    assert sum(each.is_right for each in scored) > 0.8 * len(scored)


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ("`lang` accepts only en, de, fr.", '{"lang": "de"}', '{"lang": "nl"}'),
        ('Mood in the JSON is either "up" or "down".', '{"mood": "up"}', '{"mood": "so-so"}'),
        ("Do not reply with anything that is not JSON.", "{}", "Hello"),
        ('Never omit "url" or "day" from the JSON.', '{"url": 1, "day": 2}', '{"url": 1}'),
        ("`kg` can be no higher than 50.", '{"kg": 50}', '{"kg": 51}'),
        ('Allowed values for the "mood" key: "up", "down".', '{"mood": "up"}', '{"mood": "so-so"}'),
        ("`tags` must not be empty.", '{"tags": ["a"]}', '{"tags": []}'),
        ("`lang` is an ISO 639-1 code.", '{"lang": "de"}', '{"lang": "German"}'),
        ("Put the code in <code> tags.", "<code>a</code>", "a"),
    ],
)
def test_everyday_wording(rule, good, bad):
    checker = compile_checker(rule)
    assert checker(good).passed
    assert not checker(bad).passed


@pytest.mark.parametrize(
    ("prompt", "good"),
    [
        ("`tags` is always an array, even with one item.", '{"tags": []}'),
        ("All dates in the JSON must be YYYY-MM-DD.", '{"dates": "none"}'),
        ("`id` is a string or a number.", '{"id": 1}'),
        ("Give `id` as a number in quotes.", '{"id": "1"}'),
        ("The search tool rejects anything but JSON.", "It is sunny."),
        ("No <answer> tags, no points.", "<answer>1</answer>"),
        ('Return JSON in this format:\n"city": "the city", "land": "its country"', '{"city": "Graz", "land": "AT"}'),
        (
            'Reply in JSON.\n\nclass Pet(BaseModel):\n    name: str = Field(description="What it is called")',
            '{"name": "Rex"}',
        ),
        ("The subject field only accepts 40 characters.", '{"subject": "Hi"}'),
        ("name and email are required fields.", "What is your name?"),
        ("`name` takes only letters, digits and dashes.", '{"name": "a-1"}'),
        ("The input looks like this:\n```\n<doc>...</doc>\n```", "It is about bees."),
        ("Be kind.\n\n" * 12 + "Our loader rejects anything but JSON.", "Save it as JSON."),
    ],
)
def test_a_remark_demands_nothing(prompt, good):
    assert compile_checker(prompt)(good).passed
