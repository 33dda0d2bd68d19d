"""Many inputs through one loop, a few at a time, under a total budget."""

import asyncio
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from prompt2loop.arguments import require_whole_number
from prompt2loop.loop.attempts import Loop, opening_messages
from prompt2loop.loop.budget import DEFAULT_BUDGET, Budget, LoopFailed, LoopResult
from prompt2loop.loop.deadline import Deadline
from prompt2loop.loop.journal import RecordTarget, open_journal
from prompt2loop.loop.meter import AttemptObserver, Meter, room_for_reply
from prompt2loop.loop.run import ready_model
from prompt2loop.loop.verdicts import AnyChecker
from prompt2loop.models import AnyModel, ChatModel, Completion, Request
from prompt2loop.models.chat import priced
from prompt2loop.models.waiting import OutOfTime, wait
from prompt2loop.records import InputError, Message, Progress, Usage

# A call waits for the others to end rather than start with less room for its reply than this.
_FAIR_REPLY_TOKENS = 1024


def run_batch(
    model: AnyModel,
    prompt: str,
    inputs: Iterable[str | Sequence[Message]],
    checker: AnyChecker,
    budget: Budget = DEFAULT_BUDGET,
    *,
    concurrency: int = 8,
    total_tokens: int | None = None,
    total_dollars: float | None = None,
    total_seconds: float | None = None,
    feedback: str = "reply",
    repair: bool = True,
    settings: Mapping[str, Any] | None = None,
    record: RecordTarget = None,
    progress: Progress | None = None,
) -> list[LoopResult | LoopFailed]:
    """Run the loop on each input. Return a result or a `LoopFailed` for each, in order; `budget` is for one input."""
    if isinstance(inputs, str):
        raise InputError("A batch takes a list of inputs. For a single one, use run_loop.")
    if isinstance(inputs, Mapping) or hasattr(inputs, "columns"):  # going through one gives its keys
        kind = type(inputs).__name__
        raise InputError(f"A batch takes a list of inputs, not a {kind}. Give its values, or one of its columns.")
    require_whole_number("concurrency", concurrency)
    inputs = list(inputs)
    for input in inputs:
        opening_messages(prompt, input)  # a bad input is reported before anything is spent on the others
    loop = Loop(ready_model(model), prompt, checker, budget, feedback, repair, settings or {})
    total = _Total(Budget(tokens=total_tokens, dollars=total_dollars, seconds=total_seconds), concurrency)
    return wait(_run_all(loop, inputs, total, record, progress))


async def _run_all(
    loop: Loop,
    inputs: Sequence[str | Sequence[Message]],
    total: "_Total",
    record: RecordTarget,
    progress: Progress | None,
) -> list[LoopResult | LoopFailed]:
    outcomes: dict[int, LoopResult | LoopFailed] = {}
    waiting = enumerate(inputs)

    async def work() -> None:
        for index, input in waiting:
            meter = _SharedMeter(loop.budget, total, open_journal(record, loop.model.name, loop.prompt, input))
            try:
                outcomes[index] = await loop.run(input, meter)
            except LoopFailed as failure:
                outcomes[index] = failure
            if progress:
                progress(len(outcomes), len(inputs))

    workers = [asyncio.create_task(work()) for _ in range(min(total.concurrency, len(inputs)))]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
    return [outcomes[index] for index in range(len(inputs))]


class _Total:
    """What a batch has spent, and what it holds back for the calls that are under way."""

    def __init__(self, budget: Budget, concurrency: int) -> None:
        self.budget, self.concurrency = budget, concurrency
        self.deadline = Deadline(budget.seconds)
        self.spent = Usage()
        self.held: list[Usage] = []
        self.released = asyncio.Event()
        self.longest_reply = 0
        self.undercount = 1.0


class _SharedMeter(Meter):
    """Holds back the most that a call can cost before making it, so that calls at once cannot overspend together."""

    def __init__(self, budget: Budget, total: _Total, observer: AttemptObserver | None) -> None:
        deadline = Deadline(budget.seconds)
        deadline.ends = min(deadline.ends, total.deadline.ends)
        super().__init__(budget, deadline, observer)
        self.total = total

    def spend(self, usage: Usage) -> None:
        super().spend(usage)
        self.total.spent += usage

    async def send(self, model: ChatModel, request: Request) -> Completion:
        total = self.total
        if total.budget.tokens is None and total.budget.dollars is None:
            return await super().send(model, request)
        estimate = request.estimate_tokens()
        while True:
            prompt_tokens = math.ceil(estimate * total.undercount)
            room, cap = room_for_reply(total.budget, sum(total.held, total.spent), prompt_tokens, model)
            fair = max(2 * total.longest_reply, _FAIR_REPLY_TOKENS)
            if room >= fair or not total.held:
                break
            total.released.clear()
            try:
                await self.deadline.call(total.released.wait)
            except OutOfTime:
                raise self.out_of_time("its share of the batch's budget") from None
        if room < 1:
            raise self.failure(cap, f"what is left of the batch's {cap} cannot pay for another request")
        if room == math.inf:  # a free model under a cap in dollars
            return await super().send(model, request)
        share = int(min(room, max(fair, room / total.concurrency), request.max_tokens or math.inf))
        request = replace(request, max_tokens=share)
        hold = priced(Usage(prompt_tokens, share), model.price)
        total.held.append(hold)
        try:
            completion = await super().send(model, request)
        finally:
            total.held.remove(hold)
            total.released.set()
        total.longest_reply = max(total.longest_reply, completion.usage.completion_tokens)
        total.undercount = max(1.0, completion.usage.prompt_tokens / max(estimate, 1))
        if request.cut_off(completion):
            self.cut_by = cap
        return completion
