"""What every generated checker is built on: the reply that checks look at, and the function that runs them.

A check is a function of a `Reply` and keyword literals. It yields a `Violation` for each thing that is wrong, raises
`CannotJudge` when it cannot decide, and raises `NotApplicable` when the reply gave its rule no chance to be broken.
A check that a user writes may return an error text or None instead.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from prompt2loop.records import Message, Unjudged, Verdict, Violation

T = TypeVar("T")


class CannotJudge(Exception):
    """The check cannot decide. This fails nothing, and it is no pass."""


class NotApplicable(Exception):
    """The reply holds nothing that the rule speaks of."""


def text_of(message: Message) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if isinstance(part, dict) and part.get("text"))


class Reply:
    """One turn of a model, with what came before it."""

    def __init__(self, output: str | Message, input: str | Sequence[Message] = "") -> None:
        self.text = output if isinstance(output, str) else text_of(output)
        self.tool_calls: Sequence[Message] = () if isinstance(output, str) else output.get("tool_calls") or ()
        self.history: Sequence[Message] = [{"role": "user", "content": input}] if isinstance(input, str) else input
        self._parsed: dict[Callable[[str], Any], Any] = {}

    @cached_property
    def input(self) -> str:
        """Everything that the model was given, as one text."""
        return "\n".join(text_of(message) for message in self.history if message.get("role") != "assistant")

    def parsed(self, parse: Callable[[str], T]) -> T:
        """Return `parse(self.text)`, worked out once however many checks ask."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self.text)
        result: T = self._parsed[parse]
        return result


class Check(NamedTuple):
    name: str
    rule: str
    function: Callable[[Reply], Iterable[Violation] | str | None]

    def violations(self, reply: Reply) -> list[Violation]:
        found = self.function(reply) or ()
        if isinstance(found, str):
            found = [Violation("", "", found)]
        return [replace(violation, check=self.name, rule=violation.rule or self.rule) for violation in found]


def run_checks(checks: Iterable[Check], reply: Reply) -> Verdict:
    verdict = Verdict()
    for check in checks:
        try:
            verdict.violations.extend(check.violations(reply))
        except NotApplicable:
            continue
        except CannotJudge as why:
            verdict.unjudged.append(Unjudged(check.name, check.rule, str(why)))
    return verdict
