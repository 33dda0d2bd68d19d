"""What the exported hooks would have blocked in logged runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from prompt2loop.backtest import probes_of
from prompt2loop.checks.checker import Checker
from prompt2loop.export.cases import CheckCase
from prompt2loop.logs import turns
from prompt2loop.records import Message, Run
from prompt2loop.tables import Table

Hook = Literal["PreToolUse", "Stop"]
_LONGEST_ACTION = 300


@dataclass(frozen=True)
class Blocked:
    """One tool call or final message of a transcript that a hook would have stopped."""

    hook: Hook
    action: str
    rules: tuple[str, ...]
    reason: str
    source: str  # where the run is in the logs
    passed: bool | None  # the run's label: a block in a run that passed may be a false alarm
    checks: tuple[str, ...] = field(default=(), repr=False)


def would_block(checker: Checker, runs: Iterable[Run]) -> Table[Blocked]:
    """A test command cannot be run on the past, so it is left out."""
    probes = [probe for probe in probes_of(checker) if not probe.warns]

    def violations_in(output: str | Message, history: str | list[Message], past: dict[object, Any]) -> list[Any]:
        reply = checker.module.Reply(output, history)
        reply.past = past
        return [violation for probe in probes for violation in probe.outcome(reply)[0]]

    blocked: Table[Blocked] = Table()
    for run in runs:
        past: dict[object, Any] = {}
        for hook, output, history in _hook_events(run):
            violations = violations_in(output, history, past)
            if violations and hook == "PreToolUse":
                of_no_text = {each.message for each in violations_in("", history, past)}
                violations = [each for each in violations if each.message not in of_no_text]
            if violations:
                rules = tuple(dict.fromkeys(each.rule for each in violations))
                reason = "\n".join(dict.fromkeys(each.message for each in violations))
                checks = tuple(dict.fromkeys(each.check for each in violations))
                blocked.append(Blocked(hook, _describe(output), rules, reason, run.source, run.passed, checks))
    return blocked


def is_blocked(checker: Checker, case: CheckCase) -> bool:
    return any(case.check in blocked.checks for blocked in would_block(checker, [case.run]))


def _hook_events(run: Run) -> Iterator[tuple[Hook, str | Message, str | list[Message]]]:
    """A hook sees one tool call at a time, without the text beside it, and of the text only the final message."""
    if not run.messages:
        yield from (("Stop", output, given) for output, given in turns(run))
    last = max((at for at, message in enumerate(run.messages) if message.get("role") == "assistant"), default=-1)
    history = list(run.messages[: run.history])
    for at, message in enumerate(run.messages[run.history :], run.history):
        calls = message.get("tool_calls") or ()
        if at == last and not calls:
            yield "Stop", message.get("content") or "", history
        if message.get("content") or not calls:
            history.append({key: value for key, value in message.items() if key != "tool_calls"})
        for call in calls:
            alone: Message = {"role": "assistant", "content": "", "tool_calls": [call]}
            yield "PreToolUse", alone, history
            history.append(alone)


def _describe(output: str | Message) -> str:
    if isinstance(output, str):
        text = output
    else:
        function = output["tool_calls"][0].get("function", {})
        text = f"{function.get('name', '')} {function.get('arguments', '')}"
    return text if len(text) <= _LONGEST_ACTION else f"{text[:_LONGEST_ACTION]}…"
