"""The loop with all that an export leaves out: litellm's models, judges, recording and cancelling."""

import asyncio
import inspect
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from prompt2loop.checks.checker import Checker
from prompt2loop.loop.attempts import Loop
from prompt2loop.loop.budget import Budget, LoopFailed, StopReason
from prompt2loop.loop.changes import unasked_changes
from prompt2loop.loop.journal import Journal
from prompt2loop.loop.verdicts import AnyChecker, CheckOne
from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.models import ChatModel, Completion, Price, ProviderError, Request
from prompt2loop.models.functions import FunctionModel
from prompt2loop.models.waiting import OutOfTime, on_events, on_thread, result_by
from prompt2loop.records import Attempt, InputError, Message, Usage, Verdict


class StagedChecker(ABC):
    """A costly checker that runs only once its `checker` has passed, and that needs the loop's budget or deadline."""

    checker: AnyChecker | None

    @abstractmethod
    def check_within(self, loop: "ChatLoop", input: str | Sequence[Message], output: str | Message) -> Verdict: ...


@dataclass(frozen=True)
class Opinion(Verdict):
    """A verdict that a model gave, and so no fact. It found `upheld` followed, and gave no ruling on `undecided`."""

    model: str = ""
    upheld: list[str] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)


def in_code(checker: AnyChecker | None) -> Checker | None:
    """The compiled checker that this is, or that it puts first."""
    while isinstance(checker, StagedChecker):
        checker = checker.checker
    return checker if isinstance(checker, Checker) else None


class ChatLoop(Loop):
    """It blocks its thread. With `events`, async code runs on that event loop, and another thread can `cancel` it."""

    def __init__(
        self, budget: Budget, journal: Journal | None = None, events: asyncio.AbstractEventLoop | None = None
    ) -> None:
        super().__init__(budget)
        self.journal, self.events = journal, events
        self.latest = Completion("")  # the reply that is being checked
        self.cut_by: StopReason | None = None
        self._undercount = 1.0  # the provider's count of a prompt over our estimate, once it has given one
        self._pending: Future[Any] = Future()

    def generate(self, model: ChatModel, settings: Mapping[str, Any], messages: Sequence[Message]) -> Attempt:
        reply = self.latest = self.ask(model, messages, settings)
        number, text = len(self.attempts) + 1, reply.text
        return Attempt(
            number, text, Verdict(), reply.usage, text, reply.tool_calls, seconds=reply.seconds, source=reply.source
        )

    def ask(self, model: ChatModel, messages: Sequence[Message], settings: Mapping[str, Any]) -> Completion:
        """One reply, if the budget can pay for the request, and no longer than what is then left."""
        request = Request(messages, None, settings, len(self.attempts) + 1)
        self.cut_by = None
        if self.budget.tokens is None and self.budget.dollars is None:
            return self.complete(model, request)
        estimate = request.estimate_tokens()
        size = math.ceil(estimate * self._undercount)
        room, cap = self.require_room(size, price_under(self.budget, model, size))
        request = replace(request, max_tokens=None if room == math.inf else int(room))
        completion = self.complete(model, request)
        self._undercount = max(1.0, completion.usage.prompt_tokens / max(estimate, 1))
        if request.cut_off(completion):
            self.cut_by = cap
        return completion

    def complete(self, model: ChatModel, request: Request) -> Completion:
        # A function is called directly, which spares it the trip through an event loop.
        completion: Completion = self.send(
            partial(model.call if isinstance(model, FunctionModel) else model.complete, request)
        )
        self.spend(completion.usage)
        return completion

    def spend(self, usage: Usage) -> None:
        self.usage += usage

    def explain(self, error: Exception) -> ProviderError:
        if not isinstance(error, ProviderError):  # such as a missing key, or a request that was never recorded
            raise error
        self.spend(error.usage or Usage())
        return error

    def check(self, draft: Attempt, check: CheckOne, told: str, repairs: bool = True) -> Attempt:
        reply, self.turn = self.latest, self.latest.message

        def check_whole(output: str | Message) -> Verdict:
            """A cut-off reply or a refusal ends the loop, even if the checker would pass it."""
            if reply.finish_reason == "length":
                limit = f"the budget's {self.cut_by}" if self.cut_by else "the model's length limit"
                raise self.failure(self.cut_by or StopReason.TRUNCATED, f"the reply was cut off by {limit}")
            if reply.finish_reason in ("refusal", "content_filter"):
                error = f"the model refused: {reply.text[:300]}" if reply.text else "the model refused"
                raise self.failure(StopReason.REFUSED, error, error)
            verdict = check(output)
            if isinstance(verdict, Opinion) and verdict.passed and verdict.undecided:
                error = f'no ruling on "{verdict.unjudged[-1].rule}": {verdict.unjudged[-1].reason}'
                raise self.failure(StopReason.CHECKER, "the judge gave no ruling, which is no pass", error)
            return verdict

        return super().check(draft, check_whole, told, repairs)

    def checking(self, checker: AnyChecker, input: str | Sequence[Message]) -> CheckOne:
        if isinstance(checker, StagedChecker):
            return partial(checker.check_within, self, input)
        if isinstance(checker, Checker):  # a first import can take longer than a whole deadline, so the clock waits
            started = time.monotonic()
            checker.import_libraries()
            self.ends += time.monotonic() - started
        return super().checking(checker, input)

    def keep(self, attempt: Attempt) -> Attempt:
        if self.attempts and not self.attempts[-1].passed:
            attempt = replace(attempt, unasked_changes=unasked_changes(self.attempts[-1], attempt.output))
        if self.journal:
            self.journal.add(attempt, self.latest.finish_reason)
        return super().keep(attempt)

    def failure(self, reason: StopReason, why: str, error: str = "") -> LoopFailed:
        secrets = environment_secrets()
        return super().failure(reason, mask_secrets(why, secrets), mask_secrets(error, secrets))

    def call(self, function: Callable[[], Any]) -> Any:
        """Async code shares an event loop here, so that its connections stay open from one call to the next."""
        if time.monotonic() >= self.ends:
            raise OutOfTime
        is_direct = inspect.iscoroutinefunction(function) or (self.ends == math.inf and not self.events)
        result = function() if is_direct else self._result(on_thread(function))
        return self._result(on_events(result, self.events)) if inspect.isawaitable(result) else result

    def sleep(self, seconds: float) -> None:
        with suppress(OutOfTime):
            self._result(Future(), time.monotonic() + seconds)

    def cancel(self) -> None:
        self.ends = -math.inf
        self._pending.cancel()

    def _result(self, pending: "Future[Any]", until: float = math.inf) -> Any:
        self._pending = pending
        try:
            return result_by(min(until, self.ends), pending)
        finally:
            pending.cancel()  # after a timeout or Ctrl-C, nothing goes on spending


def price_under(budget: Budget, model: ChatModel, prompt_tokens: int) -> tuple[float, float] | None:
    return None if budget.dollars is None else required_price(model).at(prompt_tokens)[:2]


def room_for_reply(budget: Budget, spent: Usage, prompt_tokens: int, model: ChatModel) -> tuple[float, StopReason]:
    return budget.room(spent, prompt_tokens, price_under(budget, model, prompt_tokens))


def required_price(model: ChatModel) -> Price:
    if model.price is not None:
        return model.price
    if isinstance(model, FunctionModel):
        fix = "Set the function's attribute price = (dollars per input token, dollars per output token)"
    else:
        fix = f"Give it as Model({model.name!r}, input_cost_per_token=..., output_cost_per_token=...)"
    raise InputError(f"A cap in dollars needs a price, and {model.name} has none. {fix}, or cap tokens instead.")
