"""The entry point of an exported `loop.py`: the same loop, for a model callable, on the standard library alone."""

from collections.abc import Callable, Sequence
from typing import Any

from prompt2loop.loop.attempts import Loop
from prompt2loop.loop.budget import DEFAULT_BUDGET, Budget, LoopResult
from prompt2loop.loop.deadline import BlockingDeadline, finish
from prompt2loop.loop.journal import open_journal
from prompt2loop.loop.meter import Meter
from prompt2loop.loop.verdicts import AnyChecker
from prompt2loop.models.functions import FunctionModel
from prompt2loop.records import Message


def run_loop(
    model: Callable[[list[Message]], Any],
    prompt: str,
    input: str | Sequence[Message],
    checker: AnyChecker,
    budget: Budget = DEFAULT_BUDGET,
    *,
    feedback: str = "reply",
    repair: bool = True,
    record: str | None = None,
) -> LoopResult:
    """Call `model(messages)` until its output passes the checker, or raise `LoopFailed`.

    `feedback` is "reply", "restate" or "blind". `record` is a JSON Lines file that gets every attempt.
    """
    loop = Loop(FunctionModel(model), prompt, checker, budget, feedback, repair, {})
    journal = open_journal(record, loop.model.name, prompt, input)
    return finish(loop.run(input, Meter(budget, BlockingDeadline(budget.seconds), journal)))
