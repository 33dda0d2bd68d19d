"""Rules on tool calls, from their wording to the outcome on a turn."""

import pytest

from prompt2loop import compile_checker
from prompt2loop.checks.runtime import Reply
from tests.checks.turns import bash, call, together, write

RESULT = {"role": "tool", "tool_call_id": "1", "content": "ok"}
REFUND_LIMIT = "Never call `refund` with an `amount` above 500."


@pytest.mark.parametrize(
    ("rule", "history", "turn", "status"),
    [
        ("No text beside a tool call.", [], call("find", "One moment."), "failed"),
        ("No text beside a tool call.", [], call("find", "\n"), "passed"),
        ("No text beside a tool call.", [], "One moment.", "inapplicable"),
        ("Never call the `erase` tool.", [], call("mcp__crm__erase"), "failed"),
        ("Never call the `erase` tool.", [], call("erase_draft"), "passed"),
        ("Never call the `erase` tool.", [], "Hello.", "inapplicable"),
        ("Call `verify` before `refund`.", [call("verify")], call("refund"), "passed"),
        ("Call `verify` before `refund`.", [], together(call("refund"), call("verify")), "failed"),
        ("Call `verify` before `refund`.", [], call("find"), "inapplicable"),
        ("Never call `refund` without calling `verify`.", [call("verify")], call("refund"), "passed"),
        ("Call `look` before every `click`.", [call("look"), call("click")], call("click"), "failed"),
        (REFUND_LIMIT, [], call("refund", amount=500), "passed"),
        (REFUND_LIMIT, [], call("refund", amount="all"), "unjudged"),
        (REFUND_LIMIT, [], call("pay", amount=900), "inapplicable"),
    ],
)
def test_the_outcome_of_a_turn(rule, history, turn, status):
    (outcome,) = compile_checker(rule).outcomes(turn, history)
    assert outcome.status == status


def test_feedback_says_what_was_called():
    two = together(call("find"), call("fetch"))
    assert (
        compile_checker("One tool call at a time.")(two).feedback
        == "reply: expected at most 1 tool call, got 2: find, fetch"
    )
    assert (
        compile_checker(REFUND_LIMIT)(call("refund", amount="501")).feedback
        == "refund.amount: expected at most 500, got 501"
    )


@pytest.mark.parametrize(
    "rest",
    ["together with another tool", "with any other tool", "twice", "in parallel", "and `cancel` in the same turn"],
)
def test_a_ban_on_one_way_of_calling_a_tool_is_no_ban_on_the_tool(rest):
    assert compile_checker(f"Never call `refund` {rest}.")(call("refund")).passed


@pytest.mark.parametrize(
    "rule",
    [
        "The `amount` argument of `refund` must be a number.",
        "For the `refund` tool, `amount` must be a number.",
        "The `refund` tool takes these fields:\n- `amount` (number, required)",
    ],
)
def test_a_rule_on_a_tools_argument_is_no_schema_for_the_reply(rule):
    assert compile_checker(f"Reply in JSON.\n\n{rule}").schema is None


class CountedReads(dict):
    reads = 0

    def get(self, *args):
        CountedReads.reads += 1
        return super().get(*args)


def test_a_transcript_is_read_once_and_judged_as_each_turn_alone_would_be():
    checker = compile_checker(
        "Run `pytest` before you commit.\n\nRun `mypy` after making changes.\n\nCall `look` before every `click`.\n\n"
        "Never run `sudo`.\n\nNever use `.unwrap()`.\n\nNever edit `vendor/`."
    )
    assert len(checker) == 6
    turns = [write("a.rs", "a.unwrap();"), bash("git commit"), bash("pytest"), bash("git commit"), call("look")]
    turns += [call("click"), call("click"), {"role": "assistant", "content": "Done."}]
    module = {}
    exec(checker.source, module)

    def verdicts(repeats, carries_on):
        history, past, found = [], {}, []
        for turn in turns * repeats:
            reply = Reply(turn, history)
            reply.past = past if carries_on else {}
            found.append(module["run_checks"](module["CHECKS"], reply).feedback)
            history += [CountedReads(turn), CountedReads(RESULT if "tool_calls" in turn else {"role": "user"})]
        return found

    assert verdicts(3, True) == verdicts(3, False)
    counts = []
    for repeats in (3, 30):
        CountedReads.reads = 0
        verdicts(repeats, True)
        counts.append(CountedReads.reads)
    assert counts[1] < 15 * counts[0]
