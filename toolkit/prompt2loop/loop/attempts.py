"""The retry loop itself: generate, check, repair, feed back, stop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from prompt2loop.loop.budget import Budget, LoopFailed, LoopResult
from prompt2loop.loop.changes import unasked_changes
from prompt2loop.loop.feedback import next_request
from prompt2loop.loop.meter import Meter
from prompt2loop.loop.repairs import check_and_repair
from prompt2loop.loop.verdicts import AnyChecker, MeteredCheck, metered_check
from prompt2loop.models.chat import ChatModel, Completion
from prompt2loop.records import Attempt, InputError, Message


@dataclass(frozen=True)
class Loop:
    """All that stays the same from one input to the next."""

    model: ChatModel
    prompt: str
    checker: AnyChecker
    budget: Budget
    feedback: str
    repair: bool
    settings: Mapping[str, Any]

    def __post_init__(self) -> None:
        if self.feedback not in ("reply", "restate", "blind"):
            raise InputError(f"feedback must be 'reply', 'restate' or 'blind', not {self.feedback!r}.")
        require_budget(self.budget)

    async def run(self, input: str | Sequence[Message], meter: Meter) -> LoopResult:
        original = opening_messages(self.prompt, input)
        check = metered_check(self.checker, input, meter)
        messages, feedback = original, ""
        while True:
            completion = await meter.ask(self.model, messages, self.settings)
            attempt = await make_attempt(completion, check, meter, feedback, self.repair)
            if attempt.passed:
                return meter.result()
            if self.feedback != "blind":  # a blind retry is a fresh draw, so a repeat says nothing about the next
                meter.stop_if_stuck()
            meter.stop_if_out_of_attempts()
            messages, feedback = next_request(self.feedback, original, meter.attempts)


async def make_attempt(
    completion: Completion, check: MeteredCheck, meter: Meter, feedback: str, repair: bool = True
) -> Attempt:
    """Check a reply, repair it if need be, and add the attempt to the meter, also if the loop ends on it."""
    try:
        meter.require_whole(completion)
        if repair and not completion.tool_calls:
            output, verdict, repairs = await check_and_repair(completion.text, check)
        else:
            output, repairs = completion.text, ()
            verdict = await check(completion.message if completion.tool_calls else output)
    except LoopFailed as failure:
        raise meter.add_unchecked(completion, failure, feedback) from failure.__cause__
    is_retry = bool(meter.attempts) and not meter.attempts[-1].passed
    changes = unasked_changes(meter.attempts[-1], output) if is_retry else ()
    attempt = meter.attempt(completion, verdict, output, repairs=repairs, feedback=feedback, unasked_changes=changes)
    meter.add(attempt, completion)
    return attempt


def opening_messages(prompt: str, input: str | Sequence[Message]) -> list[Message]:
    if not isinstance(prompt, str):
        raise InputError(f"The prompt must be text, not {type(prompt).__name__}. Read a file with Path.read_text().")
    system = [{"role": "system", "content": prompt}] if prompt.strip() else []
    if isinstance(input, str):
        return [*system, {"role": "user", "content": input}]
    if not isinstance(input, Sequence) or not input or not all(isinstance(m, Mapping) and "role" in m for m in input):
        raise InputError("The input must be a string, or a list of messages that each have a role and content.")
    return [*system, *input]


def require_budget(budget: Budget) -> None:
    if not isinstance(budget, Budget):
        raise InputError(f"The budget must be a Budget, such as Budget(attempts=4), not {budget!r}.")
