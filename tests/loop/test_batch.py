import asyncio

import pytest

from prompt2loop import InputError, LoopFailed, run_batch
from tests.loopback import Loopback


def not_bad(output):
    return "bad" if output == "bad" else None


def test_outcomes_keep_their_order_and_concurrency_is_bounded():
    running, most, told = 0, 0, []

    async def echo(messages):
        nonlocal running, most
        running += 1
        most = max(most, running)
        await asyncio.sleep(0.02)
        running -= 1
        return messages[0]["content"]

    inputs = ["a", "bad", *"cdefgh"]
    outcomes = run_batch(echo, "", inputs, not_bad, concurrency=3, progress=lambda *counts: told.append(counts))
    assert outcomes.pop(1).reason == "stuck"
    assert [outcome.output for outcome in outcomes] == list("acdefgh")
    assert 1 < most <= 3 and told[-1] == (8, 8)


@pytest.mark.parametrize(("cap", "amount"), [("tokens", 4000), ("dollars", 4.0)])
def test_calls_at_once_do_not_overspend_the_total(cap, amount):
    with Loopback("word " * 400) as server:
        model = server.model(input_cost_per_token=0.001, output_cost_per_token=0.001)
        outcomes = run_batch(model, "", ["Go."] * 20, not_bad, **{f"total_{cap}": amount})
    reasons = [outcome.reason for outcome in outcomes if isinstance(outcome, LoopFailed)]
    assert reasons == [cap] * 11
    assert sum(getattr(outcome.usage, cap) or 0 for outcome in outcomes) <= amount + 1e-9


def test_the_total_deadline_ends_what_runs_and_what_waits():
    async def hangs(messages):
        await asyncio.sleep(60)

    outcomes = run_batch(hangs, "", list("abcd"), not_bad, concurrency=2, total_seconds=0.1)
    assert [outcome.reason for outcome in outcomes] == ["seconds"] * 4


def test_raising_from_progress_stops_the_spending():
    asked = []

    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_batch(lambda messages: asked.append(1) or "a", "", ["Go."] * 50, not_bad, concurrency=2, progress=cancel)
    assert len(asked) <= 4
    assert run_batch(lambda messages: "a", "", ["Go."], not_bad)[0].output == "a"


def test_a_bad_input_is_found_before_any_call():
    asked = []
    with pytest.raises(InputError):
        run_batch(asked.append, "", ["fine", 3], not_bad)
    assert asked == [] and run_batch(asked.append, "", [], not_bad) == []


def test_a_table_is_refused_and_not_taken_for_its_column_names():
    with pytest.raises(InputError, match="not a dict"):
        run_batch(lambda messages: "good", "", {"question": ["a", "b"]}, not_bad)
