"""Call sync or async code so that the wait for it ends on time.

Loops are written once, as coroutines that do all their waiting through a `Deadline`. Under a `BlockingDeadline` such a
coroutine never suspends, so `finish` can run it on the caller's thread with no event loop.
"""

import asyncio
import inspect
import math
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from prompt2loop.models.chat import ChatModel, Completion, Request
from prompt2loop.models.waiting import REQUEST_EVENTS, OutOfTime, Returned, call_within, in_thread, wait


class Deadline:
    """Waits on the running event loop. Sync code goes to a thread, so that it blocks no other task."""

    def __init__(self, seconds: float | None) -> None:
        self.ends = math.inf if seconds is None else time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self.ends - time.monotonic()

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Return what the function does, awaited if need be, or raise OutOfTime."""
        if self.left <= 0:
            raise OutOfTime
        if inspect.iscoroutinefunction(function):
            return await self._await(function(*arguments))
        result = await self._call(function, arguments)
        return await self._await(result) if inspect.isawaitable(result) else result

    async def complete(self, model: ChatModel, request: Request) -> Completion:
        completion: Completion = await self.call(model.complete, request)
        return completion

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        return await self._await(in_thread(function, *arguments))

    async def _await(self, pending: Awaitable[Any]) -> Any:
        timeout = asyncio.timeout(None if self.ends == math.inf else self.left)
        try:
            async with timeout:
                return await pending
        except Exception:
            if timeout.expired():  # a client may turn its cancellation into an error of its own
                raise OutOfTime from None
            raise


class BlockingDeadline(Deadline):
    """Waits by blocking the caller's thread. With no time limit, sync code runs on that thread too."""

    async def complete(self, model: ChatModel, request: Request) -> Completion:
        if (left := self.left) <= 0:
            raise OutOfTime
        return wait(model.complete(request), left, REQUEST_EVENTS)

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if self.ends == math.inf:
            return function(*arguments)
        return call_within(max(0, self.left), function, *arguments)

    async def _await(self, pending: Awaitable[Any]) -> Any:
        coroutine = pending if inspect.iscoroutine(pending) else _as_coroutine(pending)
        return wait(coroutine, max(0, self.left))


def finish(coroutine: Coroutine[Any, Any, Returned]) -> Returned:
    """Run a coroutine that never suspends."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        result: Returned = stop.value
        return result
    coroutine.close()
    raise RuntimeError("a sync loop awaited something without going through its deadline")


async def _as_coroutine(pending: Awaitable[Any]) -> Any:
    return await pending
