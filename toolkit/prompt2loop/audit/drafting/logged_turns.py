"""One logged turn as the author of a check needs it: what a draft makes of it, and the names that it offers."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from prompt2loop.audit.drafting.starting_points import starting_points
from prompt2loop.audit.drafting.turn_names import TurnNames, TurnPart
from prompt2loop.backtest import Probe
from prompt2loop.checks.checker import Outcome
from prompt2loop.checks.reading.calls import called_tool
from prompt2loop.checks.runtime import Reply, text_of
from prompt2loop.logs.turns import replies, turns
from prompt2loop.records import Message, Run

_LONGEST_WHOLE_EXAMPLE = 2000  # characters
_MOST_TELLING = ("inapplicable", "passed", "unjudged", "failed")


@dataclass(frozen=True)
class LoggedTurn:
    source: str
    passed: bool | None  # the run's label
    error: str
    number: int  # from 0
    turns: int
    outcome: Outcome | None  # None without a draft that runs
    before: Sequence[TurnPart] = field(repr=False)
    reply: Sequence[TurnPart] = field(repr=False)
    example: Any = field(repr=False)  # the turn as an item of `passes` or `fails`
    starting_points: Mapping[str, Mapping[str, str]] = field(repr=False)  # worked checks in its own names, by title


def turn_in(run: Run, number: int | None, probe: Probe | None, fields: Mapping[str, Any]) -> LoggedTurn:
    rule = str(fields.get("rule", ""))
    outcomes = [_judged(probe, reply).status for reply in replies(run, probe.checker.module.Reply)] if probe else []
    ranks = [
        (_MOST_TELLING.index(outcomes[at]) if outcomes else 0, _shared_words(rule, [output]))
        for at, (output, _) in enumerate(turns(run))
    ]
    best = ranks.index(max(ranks)) if any(map(any, ranks)) else len(ranks) - 1
    number = max(0, best if number is None else min(number, len(ranks) - 1))
    output, given = next(islice(turns(run), number, None), ("", run.input))
    judged = probe.checker.module.Reply(output, given) if probe else Reply(output, given)
    outcome = _judged(probe, judged) if probe else None
    naming = TurnNames(Reply(output, given), fields, probe.spec if probe else None, outcome, judged.memo)
    return LoggedTurn(
        run.source,
        run.passed,
        run.error or "",
        number,
        len(ranks),
        outcome,
        list(naming.before()),
        list(naming.own()),
        _example(output, given, probe, outcome, judged.memo.get("consulted", ())),
        starting_points(Reply(output, given), rule),
    )


def closeness(rule: str, run: Run) -> int:
    """How much a run's tools have to do with a rule, so that its author starts on a run that shows them."""
    return _shared_words(rule, run.messages)


def _shared_words(rule: str, outputs: Iterable[str | Message]) -> int:
    made = (call for each in outputs if not isinstance(each, str) for call in each.get("tool_calls") or ())
    names = {str((call.get("function") or call).get("name")).lower() for call in made}
    return max((sum(word in rule.lower() for word in re.findall("[a-z]{4,}", name)) for name in names), default=0)


def _judged(probe: Probe, reply: Any) -> Outcome:
    module = probe.checker.module
    try:
        violations = probe.checker.checks[0].violations(reply)
    except module.NotApplicable:
        return Outcome(probe.name, "inapplicable")
    except module.CannotJudge as why:
        return Outcome(probe.name, "unjudged", reason=str(why))
    return Outcome(probe.name, "failed" if violations else "passed", violations)


def _example(
    output: str | Message, given: str | list[Message], probe: Probe | None, outcome: Outcome | None, used: Iterable[Any]
) -> Any:
    """A long conversation is cut to the last request and the results that the check used, if its verdict stays."""
    reply = output if isinstance(output, str) else _plain(output)
    if isinstance(given, str):
        return {"input": given, "output": reply} if given else reply
    history = list(map(_plain, given))
    if probe and outcome and len(json.dumps(history, default=str)) > _LONGEST_WHOLE_EXAMPLE:
        short: list[Message] = []
        for call in {id(call): call for call in used if call}.values():
            result = call.result if isinstance(call.result, str) else json.dumps(call.result, ensure_ascii=False)
            short += [{"role": "assistant", "tool_calls": [_call(call)]}, {"role": "tool", "content": result}]
        short += [each for each in history if each["role"] == "user"][-1:]
        if _judged(probe, probe.checker.module.Reply(reply, short)).status == outcome.status:
            history = short
    return {"input": history, "output": reply}


def _plain(message: Message) -> Message:
    """Without nulls, which TOML lacks."""
    ids = {"tool_call_id": message["tool_call_id"]} if message.get("tool_call_id") else {}
    made = [_call(called_tool(each)) | {"id": each.get("id") or ""} for each in message.get("tool_calls") or ()]
    return {"role": message.get("role"), "content": text_of(message), **ids, **({"tool_calls": made} if made else {})}


def _call(call: Any) -> Message:
    return {"name": call.name, "arguments": json.dumps(call.args, ensure_ascii=False)}
