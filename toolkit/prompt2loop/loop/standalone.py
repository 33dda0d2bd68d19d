"""The entry point of an exported `loop.py`: the same loop, for a function from messages to a reply."""

import copy
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from prompt2loop.checks.runtime import text_of
from prompt2loop.loop.attempts import Loop, opening_messages
from prompt2loop.loop.budget import DEFAULT_BUDGET, Budget, LoopResult, StopReason
from prompt2loop.loop.verdicts import AnyChecker
from prompt2loop.models.chat import estimate_messages
from prompt2loop.records import Attempt, Message, Usage, Verdict
from prompt2loop.tokens import estimate_tokens


def _generate(loop: Loop, model: Callable[[list[Message]], Any], messages: list[Message]) -> Attempt:
    price, read, started = getattr(model, "price", None), estimate_messages(messages), time.monotonic()
    loop.require_room(read, price)
    reply = loop.send(lambda: model(copy.deepcopy(messages)))
    if not (isinstance(reply, str) or (isinstance(reply, dict) and reply.keys() & {"content", "tool_calls"})):
        fix = "Return the reply's text, or its message as a dict."
        raise loop.failure(StopReason.PROVIDER, f"The model returned {type(reply).__name__}. {fix}")
    loop.turn = {"role": "assistant", **(reply if isinstance(reply, dict) else {"content": reply})}
    text, calls = text_of(loop.turn), tuple(loop.turn.get("tool_calls") or ())
    written = estimate_tokens(text + "".join(map(str, calls)))
    usage = Usage(read, written, dollars=read * price[0] + written * price[1] if price else None, estimated=True)
    loop.usage += usage
    return Attempt(len(loop.attempts) + 1, text, Verdict(), usage, text, calls, seconds=time.monotonic() - started)


def run_loop(
    model: Callable[[list[Message]], Any],
    prompt: str,
    input: str | Sequence[Message],
    checker: AnyChecker,
    budget: Budget = DEFAULT_BUDGET,
    *,
    feedback: str = "reply",
    repair: bool = True,
) -> LoopResult:
    """Call `model(messages)` until its output passes, or raise `LoopFailed`. `feedback` is reply, restate or blind."""
    loop, messages = Loop(budget), opening_messages(prompt, input)
    return loop.run(partial(_generate, loop, model), messages, loop.checking(checker, input), feedback, repair)
