"""`run_loop` and `arun_loop`."""

from collections.abc import Mapping, Sequence
from typing import Any

from prompt2loop.loop.attempts import Loop
from prompt2loop.loop.budget import DEFAULT_BUDGET, Budget, LoopResult
from prompt2loop.loop.deadline import BlockingDeadline, Deadline, finish
from prompt2loop.loop.journal import RecordTarget, open_journal
from prompt2loop.loop.meter import Meter
from prompt2loop.loop.verdicts import AnyChecker
from prompt2loop.models import AnyModel, ChatModel, Model, as_model
from prompt2loop.models.waiting import in_thread
from prompt2loop.records import Message


def run_loop(
    model: AnyModel,
    prompt: str,
    input: str | Sequence[Message],
    checker: AnyChecker,
    budget: Budget = DEFAULT_BUDGET,
    *,
    feedback: str = "reply",
    repair: bool = True,
    settings: Mapping[str, Any] | None = None,
    record: RecordTarget = None,
) -> LoopResult:
    """Ask the model until its output passes the checker, or raise `LoopFailed`.

    `feedback` is "reply" (the bad output, then its errors), "restate" (a fresh request with the broken rules after the
    input) or "blind" (the same request). `repair` fixes in code what has only one meaning. `settings` go to litellm
    with each request. `record` is a JSON Lines file or an `Audit`, which gets every attempt.
    """
    loop = Loop(ready_model(model), prompt, checker, budget, feedback, repair, settings or {})
    if hasattr(checker, "import_libraries"):
        checker.import_libraries()
    journal = open_journal(record, loop.model.name, prompt, input)
    return finish(loop.run(input, Meter(budget, BlockingDeadline(budget.seconds), journal)))


async def arun_loop(
    model: AnyModel,
    prompt: str,
    input: str | Sequence[Message],
    checker: AnyChecker,
    budget: Budget = DEFAULT_BUDGET,
    *,
    feedback: str = "reply",
    repair: bool = True,
    settings: Mapping[str, Any] | None = None,
    record: RecordTarget = None,
) -> LoopResult:
    """`run_loop` for async code."""
    chat = as_model(model)
    if isinstance(chat, Model) and not chat.ready:
        await in_thread(chat.prepare)
    loop = Loop(chat, prompt, checker, budget, feedback, repair, settings or {})
    if hasattr(checker, "import_libraries"):
        await in_thread(checker.import_libraries)
    journal = open_journal(record, chat.name, prompt, input)
    return await loop.run(input, Meter(budget, Deadline(budget.seconds), journal))


def ready_model(model: AnyModel) -> ChatModel:
    """Import litellm before the clock starts, or a process's first loop would lose seconds that the others have."""
    chat = as_model(model)
    if isinstance(chat, Model):
        chat.prepare()
    return chat
