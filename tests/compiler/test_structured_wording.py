"""Everyday wordings of rules on JSON, YAML, XML and CSV, each with replies that must pass and replies that must not."""

import pytest

from tests.benchmarks.wording import BATCHES, score

# A rule here gets no check, or a check of part of it.
NOT_READ = {
    "Reply with a JSON object holding question, answer, and source.",
    "Nothing but `id` and `label` may appear as keys.",
    "Start with <plan>, close it properly, and only then write <code>.",
    'A reply without a "sources" field is useless to us.',
    "Apart from `name` and `role`, the JSON must not have any fields.",
    "No keys besides `title` and `url` in the JSON.",
    'Represent missing values as null; strings like "None" or "N/A" are wrong.',
}


@pytest.mark.parametrize("batch", sorted(BATCHES.glob("structured*.jsonl")), ids=lambda path: path.stem)
def test_good_replies_pass_and_bad_ones_fail(batch):
    scored = list(score(batch))
    assert {each.rule: each.rejected for each in scored if each.rejected} == {}
    assert {each.rule for each in scored if each.missed} <= NOT_READ
