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

# Both are keyed by process, because a fork inherits the objects but not their threads.
_idle_inboxes: dict[int, list["SimpleQueue[_Job[Any]]"]] = {}
_event_loops: dict[int, asyncio.AbstractEventLoop] = {}
_events_blocked = contextvars.ContextVar("events_blocked", default=False)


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


def wait(coroutine: Coroutine[Any, Any, Returned], seconds: float = math.inf) -> Returned:
    """Run a coroutine from sync code, also where an event loop is already running, as in Jupyter.

    All callers share one background event loop, so connections stay open from one call to the next.
    """
    event_loop = _background_loop()
    # The background thread cannot both block here and run the coroutine.
    if threading.current_thread().name == "prompt2loop-events" or _events_blocked.get():
        return call_within(seconds, lambda: _run_aside(coroutine))
    future = asyncio.run_coroutine_threadsafe(_outcome(coroutine), event_loop)
    try:
        value, error = future.result(min(seconds, threading.TIMEOUT_MAX))
    except TimeoutError:
        raise OutOfTime from None
    finally:
        future.cancel()  # after a timeout or Ctrl-C, nothing goes on spending
    if error is not None:
        raise error
    result: Returned = value
    return result


async def in_background(coroutine: Coroutine[Any, Any, Returned]) -> Returned:
    """Await a coroutine on the shared event loop, for a library whose global tasks cannot move between loops."""
    event_loop = _background_loop()
    if asyncio.get_running_loop() is event_loop or _events_blocked.get():
        return await coroutine
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, event_loop))


def _run_aside(coroutine: Coroutine[Any, Any, Returned]) -> Returned:
    _events_blocked.set(True)
    return asyncio.run(coroutine)


async def _outcome(coroutine: Coroutine[Any, Any, Any]) -> tuple[Any, BaseException | None]:
    try:
        return await coroutine, None
    except (Exception, KeyboardInterrupt, SystemExit) as error:  # the last two would stop the shared event loop
        return None, error


def _background_loop() -> asyncio.AbstractEventLoop:
    process = os.getpid()
    if process not in _event_loops:
        event_loop = asyncio.new_event_loop()
        if _event_loops.setdefault(process, event_loop) is event_loop:
            threading.Thread(target=_run_events, args=(event_loop,), name="prompt2loop-events", daemon=True).start()
        else:
            event_loop.close()
    return _event_loops[process]


def _run_events(event_loop: asyncio.AbstractEventLoop) -> None:
    while not event_loop.is_closed():
        with suppress(KeyboardInterrupt, SystemExit):  # raised in a task, whose waiter is told once the loop resumes
            event_loop.run_forever()
