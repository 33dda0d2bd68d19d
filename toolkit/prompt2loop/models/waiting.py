"""Threads that let a caller stop waiting for code that hangs, and let sync code await.

`concurrent.futures` joins its threads at exit, so one hung call would hang the interpreter. These are daemons, and
they are kept for the next call because starting one costs more than the rest of an attempt.
"""

import asyncio
import contextvars
import math
import os
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

Returned = TypeVar("Returned")

_MOST_IDLE_THREADS = 16

# Requests have an event loop to themselves, so that a user's coroutine which blocks cannot hold them up.
USER_EVENTS, REQUEST_EVENTS = "prompt2loop-events", "prompt2loop-requests"

# Both are keyed by process, because a fork inherits the objects but not their threads.
_idle_inboxes: dict[int, list["SimpleQueue[_Job[Any]]"]] = {}
_event_loops: dict[tuple[int, str], asyncio.AbstractEventLoop] = {}
_blocked_threads: contextvars.ContextVar[tuple[str, ...]] = contextvars.ContextVar("blocked_threads", default=())


class OutOfTime(Exception):
    """The wait is over. Unlike TimeoutError, this cannot have come from the code that was waited for."""


class _Job(Generic[Returned]):
    """One call on a worker thread."""

    def __init__(self, function: Callable[..., Returned], arguments: tuple[Any, ...], done: Callable[[], Any]) -> None:
        self.function, self.arguments, self.done = function, arguments, done
        self.context = contextvars.copy_context()
        self.error: BaseException | None = None

    def start(self) -> None:
        idle = _idle_inboxes.setdefault(os.getpid(), [])
        try:
            inbox = idle.pop()
        except IndexError:
            inbox = SimpleQueue()
            threading.Thread(target=_work, args=(inbox, idle), name="prompt2loop-call", daemon=True).start()
        inbox.put(self)

    def run(self) -> None:
        try:
            self.value = self.context.run(self.function, *self.arguments)
        except BaseException as error:
            self.error = error

    def result(self) -> Returned:
        if self.error is not None:
            raise self.error
        return self.value


class _Awaited(Generic[Returned]):
    """One coroutine on the background event loop. It takes half the time of `run_coroutine_threadsafe`."""

    def __init__(self, coroutine: Coroutine[Any, Any, Returned]) -> None:
        self.coroutine = coroutine
        self.error: BaseException | None = None
        self.finished = threading.Lock()
        self.finished.acquire()

    def start(self) -> None:
        self.task = asyncio.create_task(self._run())

    def cancel(self) -> None:
        asyncio.get_running_loop().call_soon(self.task.cancel)  # once the task has begun, so that it can clean up

    async def _run(self) -> None:
        try:
            self.value = await self.coroutine
        except BaseException as error:  # KeyboardInterrupt and SystemExit too, which would stop the shared event loop
            self.error = error
        self.finished.release()


def _work(inbox: "SimpleQueue[_Job[Any]]", idle: list["SimpleQueue[_Job[Any]]"]) -> None:
    wanted = True
    while wanted:
        job = inbox.get()
        job.run()
        if wanted := len(idle) < _MOST_IDLE_THREADS:
            idle.append(inbox)
        job.done()
        del job


def call_within(seconds: float, function: Callable[..., Returned], *arguments: Any) -> Returned:
    """Call on another thread and block. After `seconds` the call is abandoned, as Python cannot kill a thread."""
    finished = threading.Lock()
    finished.acquire()
    job = _Job(function, arguments, finished.release)
    job.start()
    if not finished.acquire(timeout=min(seconds, threading.TIMEOUT_MAX)):
        raise OutOfTime
    return job.result()


async def in_thread(function: Callable[..., Returned], *arguments: Any) -> Returned:
    """Call on another thread, and let the event loop go on. Cancelling abandons the call."""
    event_loop, finished = asyncio.get_running_loop(), asyncio.Event()

    def done() -> None:
        with suppress(RuntimeError):  # an abandoned call may outlive the event loop
            event_loop.call_soon_threadsafe(finished.set)

    job = _Job(function, arguments, done)
    job.start()
    await finished.wait()
    return job.result()


def wait(coroutine: Coroutine[Any, Any, Returned], seconds: float = math.inf, on: str = USER_EVENTS) -> Returned:
    """Run a coroutine from sync code, also where an event loop is already running, as in Jupyter.

    All callers share a background event loop, so connections stay open from one call to the next.
    """
    if on == threading.current_thread().name or on in _blocked_threads.get():  # it cannot both block and run this
        return call_within(seconds, lambda: _run_aside(coroutine, on))
    event_loop = _background_loop(on)
    job = _Awaited(coroutine)
    event_loop.call_soon_threadsafe(job.start)
    in_time = False
    try:
        in_time = job.finished.acquire(timeout=min(seconds, threading.TIMEOUT_MAX))
    finally:
        if not in_time:  # after a timeout or Ctrl-C, nothing goes on spending
            event_loop.call_soon_threadsafe(job.cancel)
    if not in_time:
        raise OutOfTime
    if job.error is not None:
        raise job.error
    return job.value


async def in_background(coroutine: Coroutine[Any, Any, Returned]) -> Returned:
    """Await a request on the one event loop for requests, as litellm's global tasks cannot move between loops."""
    if threading.current_thread().name == REQUEST_EVENTS or REQUEST_EVENTS in _blocked_threads.get():
        return await coroutine
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, _background_loop(REQUEST_EVENTS)))


def _run_aside(coroutine: Coroutine[Any, Any, Returned], blocked: str) -> Returned:
    _blocked_threads.set((*_blocked_threads.get(), blocked))
    return asyncio.run(coroutine)


def _background_loop(name: str) -> asyncio.AbstractEventLoop:
    key = (os.getpid(), name)
    if key not in _event_loops:
        event_loop = asyncio.new_event_loop()
        if _event_loops.setdefault(key, event_loop) is event_loop:
            threading.Thread(target=_run_events, args=(event_loop,), name=name, daemon=True).start()
        else:
            event_loop.close()
    return _event_loops[key]


def _run_events(event_loop: asyncio.AbstractEventLoop) -> None:
    while not event_loop.is_closed():
        with suppress(KeyboardInterrupt, SystemExit):  # raised in a task, whose waiter is told once the loop resumes
            event_loop.run_forever()
