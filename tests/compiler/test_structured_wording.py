"""Everyday wordings of rules on JSON, YAML, XML and CSV, each with replies that must pass and replies that must not."""

import pytest

from prompt2loop import compile_checker
from tests.benchmarks.wording import BATCHES, score

# A rule here gets no check, or a check of part of it.
NOT_READ = {
    "Reply with a JSON object holding question, answer, and source.",
    "Start with <plan>, close it properly, and only then write <code>.",
    "Nobody reads this but a JSON parser. Act accordingly: no prose, just the object.",
    "Nest `street` and `postcode` under an `address` object.",
    "The schema is strict: `id`, `text`, and that's it.",
    "CSV out, columns name, email, plan - in that order.",
    'Represent missing values as null; strings like "None" or "N/A" are wrong.',
}


@pytest.mark.parametrize("batch", sorted(BATCHES.glob("structured*.jsonl")), ids=lambda path: path.stem)
def test_good_replies_pass_and_bad_ones_fail(batch):
    scored = list(score(batch))
    assert {each.rule: each.rejected for each in scored if each.rejected} == {}
    assert {each.rule for each in scored if each.missed} <= NOT_READ


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ("The keys shop and sum have to be there.", '{"shop": 1, "sum": 2}', '{"shop": 1}'),
        ("The JSON needs a name, an age and a city.", '{"name": 1, "age": 2, "city": 3}', '{"name": 1, "age": 2}'),
        ("No surprise keys: just `id` and `text`.", '{"id": 1, "text": 2}', '{"id": 1, "text": 2, "x": 3}'),
        ("Nothing in the JSON except `answer`.", '{"answer": 1}', '{"answer": 1, "x": 3}'),
        ("Output `a` and `b` as JSON keys and nothing else.", '{"a": 1, "b": 2}', '{"a": 1, "b": 2, "x": 3}'),
        (
            "Stick to the keys name and age; extras get rejected.",
            '{"name": 1, "age": 2}',
            '{"name": 1, "age": 2, "x": 3}',
        ),
        ("A `share` above 1 makes no sense.", '{"share": 1}', '{"share": 1.5}'),
        ("`lang` accepts only en, de, fr.", '{"lang": "de"}', '{"lang": "nl"}'),
        ("Valid `kind`s: bug, idea.", '{"kind": "bug"}', '{"kind": "rant"}'),
        ('The menu knows "s" and "m", so `size` must be one of those.', '{"size": "m"}', '{"size": "l"}'),
        ("`sum` goes into a float column, so it must be numeric.", '{"sum": 1.5}', '{"sum": "1.5"}'),
        ('Mood in the JSON is either "up" or "down".', '{"mood": "up"}', '{"mood": "so-so"}'),
        ("Do not reply with anything that is not JSON.", "{}", "Hello"),
        ('Never omit "url" or "day" from the JSON.', '{"url": 1, "day": 2}', '{"url": 1}'),
        ('Whatever else goes in the JSON, "sum" has to be there.', '{"sum": 1}', '{"subsum": "sum"}'),
        ("The chart reads `x` and `y` from your JSON.", '{"x": 1, "y": 2}', '{"x": "y"}'),
        ("The object has one key, `out`, and nothing else.", '{"out": 1}', '{"out": 1, "x": 2}'),
        ("There are only two levels for `risk`: low, high.", '{"risk": "low"}', '{"risk": "mid"}'),
        ('Use one of "A", "B" for the grade field.', '{"grade": "A"}', '{"grade": "F"}'),
        ("`kg` can be no higher than 50.", '{"kg": 50}', '{"kg": 51}'),
        ("Put the code in <code> tags.", "<code>a</code>", "a"),
        ("Non-JSON output is a bug.", "{}", "Hello"),
        ("If you send anything other than JSON the pipeline dies.", "{}", "Hello"),
        ("Output must load with yaml.safe_load.", "a: 1", "a: b: c"),
        ("No <answer> tags, no points.", "<answer>1</answer>", "1"),
        (
            "Reply in this format:\n```\n<why>...</why>\n<pick>...</pick>\n```",
            "<why>a</why><pick>b</pick>",
            "<why>a</why>",
        ),
    ],
)
def test_roundabout_wording(rule, good, bad):
    checker = compile_checker(rule)
    assert checker(good).passed
    assert not checker(bad).passed


@pytest.mark.parametrize(
    ("prompt", "good"),
    [
        ("The search tool rejects anything but JSON.", "It is sunny."),
        ("name and email are required fields.", "What is your name?"),
        ("`name` takes only letters, digits and dashes.", '{"name": "a-1"}'),
        ("The input looks like this:\n```\n<doc>...</doc>\n```", "It is about bees."),
        ("Be kind.\n\n" * 12 + "Our loader rejects anything but JSON.", "Save it as JSON."),
    ],
)
def test_a_remark_demands_nothing(prompt, good):
    assert compile_checker(prompt)(good).passed
