"""The retry loop itself. An exported `loop.py` is this class and what it calls, so it knows no provider."""

import asyncio
import contextvars
import inspect
import math
import random
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any

from prompt2loop.loop.budget import Budget, LoopFailed, LoopResult, StopReason, require_budget
from prompt2loop.loop.feedback import reply_to, restate
from prompt2loop.loop.repairs import repair
from prompt2loop.loop.verdicts import AnyChecker, CheckOne, as_verdict, with_input
from prompt2loop.models.errors import ProviderError, provider_error
from prompt2loop.models.waiting import OutOfTime, result_by
from prompt2loop.records import Attempt, InputError, Message, Usage, Verdict, Violation

# Seconds before each retry of an outage, unless the provider names a time. These retries are not attempts.
_BACKOFF = (0.5, 1, 2, 4, 8, 16)


class Loop:
    """One input's attempts, what they have spent, and every way in which they end."""

    def __init__(self, budget: Budget) -> None:
        require_budget(budget)
        self.budget, self.usage = budget, Usage()
        self.attempts: list[Attempt] = []
        self.turn: Message = {}  # the latest reply as a message, with all that its provider needs back
        self.ends = math.inf if budget.seconds is None else time.monotonic() + budget.seconds

    def run(
        self, generate: Callable[..., Attempt], original: list[Message], check: CheckOne, feedback: str, repairs: bool
    ) -> LoopResult:
        """Generate, check, feed back, stop."""
        if feedback not in ("reply", "restate", "blind"):
            raise InputError(f"feedback must be 'reply', 'restate' or 'blind', not {feedback!r}.")
        messages, told = original, ""
        while not (attempt := self.check(generate(messages), check, told, repairs)).passed:
            if feedback != "blind":  # a blind retry is a fresh draw, so a repeat says nothing about the next
                self.stop_if_stuck()
                messages, told = restate(original, self.attempts) if feedback == "restate" else self.reply(original)
            if len(self.attempts) >= self.budget.attempts:
                raise self.failure(StopReason.ATTEMPTS, "no attempts are left")
        return LoopResult(attempt.output, self.attempts, self.usage, tool_calls=attempt.tool_calls)

    def check(self, draft: Attempt, check: CheckOne, told: str, repairs: bool = True) -> Attempt:
        """Give a reply its verdict, and keep it. It was paid for, so it is kept also if the loop ends on it."""
        try:
            if repairs and not draft.tool_calls:
                output, verdict, made = repair(draft.reply, check)
            else:
                output, verdict, made = draft.reply, check(self.turn if draft.tool_calls else draft.reply), ()
        except LoopFailed as failure:
            why = failure.error if failure.reason == StopReason.CHECKER else failure.why
            self.keep(replace(draft, verdict=Verdict([Violation("", "", why, str(failure.reason))]), feedback=told))
            raise
        return self.keep(replace(draft, output=output, verdict=verdict, repairs=draft.repairs + made, feedback=told))

    def keep(self, attempt: Attempt) -> Attempt:
        self.attempts.append(attempt)
        return attempt

    def reply(self, original: Sequence[Message]) -> tuple[list[Message], str]:
        return reply_to(original, self.attempts[-1], self.turn)

    def stop_if_stuck(self) -> None:
        errors = [{(v.where, v.expected, v.got) for v in attempt.verdict.violations} for attempt in self.attempts[-3:]]
        if errors[-1] in errors[:-1] and errors[-1] and errors[-2]:
            why = "the same error came twice running" if errors[-1] == errors[-2] else "two errors alternate"
            raise self.failure(StopReason.STUCK, why)

    def require_room(self, prompt_tokens: int, price: tuple[float, ...] | None) -> tuple[float, StopReason]:
        room, cap = self.budget.room(self.usage, prompt_tokens, price)
        if room < 1:
            raise self.failure(cap, f"what is left of the {cap} cannot pay for another request")
        return room, cap

    def checking(self, checker: AnyChecker, input: str | Sequence[Message]) -> CheckOne:
        """The checker under the deadline. Its own faults end the loop, and are never fed back as the model's."""
        call_for = with_input(checker)

        def check(output: str | Message) -> Verdict:
            try:
                return as_verdict(self.call(call_for(output, input)))
            except OutOfTime:
                raise self.failure(StopReason.SECONDS, "time ran out while waiting for the checker") from None
            except (Exception, SystemExit) as error:
                hint = " Checkers run on a worker thread, unless seconds=None." if "same thread" in str(error) else ""
                text = f"{type(error).__name__}: {error}{hint}"
                raise self.failure(StopReason.CHECKER, "the checker crashed", text) from error

        return check

    def send(self, request: Callable[[], Any]) -> Any:
        """Make a request, and make it again after a pause while the provider is busy or down."""
        pauses = iter(_BACKOFF)
        while True:
            try:
                return self.call(request)
            except OutOfTime:
                raise self.failure(StopReason.SECONDS, "time ran out while waiting for the model") from None
            except Exception as error:
                fault, backoff = self.explain(error), next(pauses, math.inf)
                if not fault.transient:
                    raise self.failure(StopReason(fault.reason), str(fault), str(fault)) from fault.__cause__
                jittered = backoff * random.SystemRandom().uniform(0.5, 1)  # so that loops do not all come back at once
                pause = jittered if fault.retry_after is None else fault.retry_after
                if backoff == math.inf or time.monotonic() + pause >= self.ends:
                    why = "the provider still failed, and no retry or no time for one is left"
                    raise self.failure(StopReason.PROVIDER, why, str(fault)) from fault.__cause__
                self.sleep(pause)

    def explain(self, error: Exception) -> ProviderError:
        return provider_error(error)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def call(self, function: Callable[[], Any]) -> Any:
        """What sync or async code returns, or OutOfTime. Sync code is then abandoned, as no thread can be killed."""
        if (left := self.ends - time.monotonic()) <= 0:
            raise OutOfTime
        result = function() if left == math.inf else result_by(self.ends, _on_new_thread(function))
        if inspect.isawaitable(result):
            return result_by(self.ends, _on_new_thread(partial(asyncio.run, asyncio.wait_for(result, left + 1))))
        return result

    def failure(self, reason: StopReason, why: str, error: str = "") -> LoopFailed:
        found = (attempt.verdict.feedback for attempt in reversed(self.attempts) if not attempt.passed)
        return LoopFailed(reason, error or next(found, why), self.attempts, self.usage, why)


def _on_new_thread(function: Callable[[], Any]) -> "Future[Any]":
    """On a daemon. An executor joins its threads at exit, so one hung call would hang Python."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future


def opening_messages(prompt: str, input: str | Sequence[Message]) -> list[Message]:
    if not isinstance(prompt, str):
        raise InputError(f"The prompt must be text, not {type(prompt).__name__}. Read a file with Path.read_text().")
    given = [{"role": "user", "content": input}] if isinstance(input, str) else input
    if not isinstance(given, Sequence) or not given or not all(isinstance(m, Mapping) and "role" in m for m in given):
        raise InputError("The input must be a string, or a list of messages that each have a role and content.")
    return [{"role": "system", "content": prompt}, *given] if prompt.strip() else list(given)
