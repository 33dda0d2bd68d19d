"""Spend a budget. Every model call and every check of a loop goes through one `Meter`, and so does every way out."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from prompt2loop.loop.budget import Budget, LoopFailed, LoopResult, StopReason
from prompt2loop.loop.deadline import Deadline
from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.models.chat import ChatModel, Completion, Price, ProviderError, Request
from prompt2loop.models.functions import FunctionModel
from prompt2loop.models.waiting import OutOfTime
from prompt2loop.records import Attempt, InputError, Message, Usage, Verdict, Violation

# Seconds before each retry of an outage, unless the provider names a time. These retries are not attempts.
_BACKOFF = (0.5, 1, 2, 4, 8, 16)

AttemptObserver = Callable[[Attempt, Completion, "LoopFailed | None"], None]


class Meter:
    def __init__(self, budget: Budget, deadline: Deadline, observer: AttemptObserver | None = None) -> None:
        self.budget, self.deadline, self.observer = budget, deadline, observer
        self.attempts: list[Attempt] = []
        self.usage = Usage()
        self._undercount = 1.0  # the provider's count of a prompt over our estimate, once it has given one
        self.cut_by: StopReason | None = None

    async def ask(self, model: ChatModel, messages: Sequence[Message], settings: Mapping[str, Any]) -> Completion:
        """One reply, if the budget can pay for the request, and no longer than what is then left."""
        request = Request(messages, None, settings, len(self.attempts) + 1)
        if self.budget.tokens is None and self.budget.dollars is None:
            return await self.send(model, request)
        estimate = request.estimate_tokens()
        room, cap = room_for_reply(self.budget, self.usage, math.ceil(estimate * self._undercount), model)
        if room < 1:
            raise self.failure(cap, f"what is left of the {cap} cannot pay for another request")
        request = Request(messages, None if room == math.inf else int(room), settings, request.attempt)
        completion = await self.send(model, request)
        self._undercount = max(1.0, completion.usage.prompt_tokens / max(estimate, 1))
        if request.cut_off(completion):
            self.cut_by = cap
        return completion

    async def send(self, model: ChatModel, request: Request) -> Completion:
        """Send a request, again after a pause if the provider is busy or down."""
        self.cut_by = None
        pauses = iter(_BACKOFF)
        while True:
            try:
                if isinstance(model, FunctionModel):
                    completion: Completion = await self.deadline.call(model.call, request)
                else:
                    completion = await self.deadline.complete(model, request)
            except OutOfTime:
                raise self.out_of_time("the model") from None
            except ProviderError as error:
                await self.deadline.sleep(self._pause(error, next(pauses, None)))
            else:
                self.spend(completion.usage)
                return completion

    def spend(self, usage: Usage) -> None:
        self.usage += usage

    async def check(self, checker: Callable[..., Any], *arguments: Any) -> Any:
        """What the checker returns. Its own faults end the loop, and are never fed back as the model's."""
        try:
            return await self.deadline.call(checker, *arguments)
        except OutOfTime:
            raise self.out_of_time("the checker") from None
        except (Exception, SystemExit) as error:
            text = mask_secrets(f"{type(error).__name__}: {error}", environment_secrets())
            if "same thread" in text:
                text += " A checker runs on a worker thread so that it can be timed out, unless seconds=None."
            raise self.failure(StopReason.CHECKER, "the checker crashed", text) from error

    def require_whole(self, completion: Completion) -> None:
        """A cut-off reply or a refusal ends the loop, even if the checker would pass it."""
        if completion.finish_reason == "length":
            limit = f"the budget's {self.cut_by}" if self.cut_by else "the model's length limit"
            raise self.failure(self.cut_by or StopReason.TRUNCATED, f"the reply was cut off by {limit}")
        if completion.finish_reason in ("refusal", "content_filter"):
            error = f"the model refused: {completion.text[:300]}" if completion.text else "the model refused"
            raise self.failure(StopReason.REFUSED, error, error)

    def add(self, attempt: Attempt, completion: Completion, failure: LoopFailed | None = None) -> None:
        self.attempts.append(attempt)
        if self.observer:
            self.observer(attempt, completion, failure)

    def add_unchecked(self, completion: Completion, failure: LoopFailed, feedback: str = "") -> LoopFailed:
        """Keep a reply that was paid for but got no verdict, and return the failure with that attempt in it."""
        error = failure.error if failure.reason == StopReason.CHECKER else failure.why
        verdict = Verdict([Violation("", "", error, check=str(failure.reason))])
        self.add(self.attempt(completion, verdict, feedback=feedback), completion, failure)
        return LoopFailed(failure.reason, failure.error, self.attempts, self.usage, failure.why)

    def attempt(self, completion: Completion, verdict: Verdict, output: str | None = None, **fields: Any) -> Attempt:
        return Attempt(
            number=len(self.attempts) + 1,
            output=completion.text if output is None else output,
            verdict=verdict,
            usage=completion.usage,
            reply=completion.text,
            tool_calls=completion.tool_calls,
            seconds=completion.seconds,
            source=completion.source,
            **fields,
        )

    def stop_if_stuck(self) -> None:
        errors = [error_of(attempt) for attempt in self.attempts[-3:]]
        if errors[-1] in errors[:-1] and errors[-1] and errors[-2]:
            why = "the same error came twice running" if errors[-1] == errors[-2] else "two errors alternate"
            raise self.failure(StopReason.STUCK, why)

    def stop_if_out_of_attempts(self) -> None:
        if len(self.attempts) >= self.budget.attempts:
            raise self.failure(StopReason.ATTEMPTS, "no attempts are left")

    def result(self) -> LoopResult:
        return LoopResult(self.attempts[-1].output, self.attempts, self.usage)

    def failure(self, reason: StopReason, why: str, error: str = "") -> LoopFailed:
        found = (attempt.verdict.feedback for attempt in reversed(self.attempts) if not attempt.passed)
        return LoopFailed(reason, error or next(found, why), self.attempts, self.usage, why)

    def out_of_time(self, waiting_for: str) -> LoopFailed:
        return self.failure(StopReason.SECONDS, f"time ran out while waiting for {waiting_for}")

    def _pause(self, error: ProviderError, backoff: float | None) -> float:
        self.spend(error.usage or Usage())
        if not error.transient:
            raise self.failure(StopReason.PROVIDER, str(error), str(error)) from error.__cause__
        if backoff is None:
            why = f"the provider still failed after {len(_BACKOFF)} retries"
            raise self.failure(StopReason.PROVIDER, why, str(error)) from error.__cause__
        # Jitter keeps the loops of a batch from coming back all at once.
        pause = backoff * random.SystemRandom().uniform(0.5, 1) if error.retry_after is None else error.retry_after
        if pause >= self.deadline.left:
            why = "the provider failed, and the next retry would come after the deadline"
            raise self.failure(StopReason.PROVIDER, why, str(error)) from error.__cause__
        return pause


def error_of(attempt: Attempt) -> frozenset[tuple[str, str, str]]:
    """What makes two errors the same. It takes `got` whole, since messages clip it."""
    return frozenset((found.where, found.expected, found.got) for found in attempt.verdict.violations)


def room_for_reply(budget: Budget, spent: Usage, prompt_tokens: int, model: ChatModel) -> tuple[float, StopReason]:
    """How many tokens of reply the budget can pay for after this prompt, and which cap decides that."""
    by_tokens = math.inf if budget.tokens is None else budget.tokens - spent.tokens - prompt_tokens
    by_dollars = math.inf
    if budget.dollars is not None:
        price = required_price(model)
        left = budget.dollars - (spent.dollars or 0) - prompt_tokens * price.input
        if price.output:
            by_dollars = left / price.output
        elif left < 0:
            by_dollars = 0
    return (by_tokens, StopReason.TOKENS) if by_tokens <= by_dollars else (by_dollars, StopReason.DOLLARS)


def required_price(model: ChatModel) -> Price:
    if model.price is not None:
        return model.price
    if isinstance(model, FunctionModel):
        fix = "Set the function's attribute price = (dollars per input token, dollars per output token)"
    else:
        fix = f"Give it as Model({model.name!r}, input_cost_per_token=..., output_cost_per_token=...)"
    raise InputError(f"A cap in dollars needs a price, and {model.name} has none. {fix}, or cap tokens instead.")
