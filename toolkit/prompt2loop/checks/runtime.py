"""What every generated checker is built on: the reply that checks look at, and the function that runs them.

A check is a function of a `Reply` and keyword literals. It yields a `Violation` for each thing that is wrong, raises
`CannotJudge` when it cannot decide, and raises `NotApplicable` when the reply gave its rule no chance to be broken.
A check that a user writes may return an error text or None instead.
"""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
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
        self.memo: dict[object, Any] = {}  # for work that several checks share

    @cached_property
    def input(self) -> str:
        """Everything that the model was given, as one text."""
        return "\n".join(text_of(message) for message in self.history if message.get("role") != "assistant")

    def parsed(self, parse: Callable[[str], T]) -> T:
        """Return `parse(self.text)`, worked out once however many checks ask."""
        if parse not in self.memo:
            self.memo[parse] = parse(self.text)
        result: T = self.memo[parse]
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
    """Where a prompt repeats a rule, its first wording stands for all, so that a model is reminded only once."""
    verdict = Verdict()
    first_rule: dict[str, str] = {}
    for check in checks:
        try:
            for violation in check.violations(reply):
                rule = first_rule.setdefault(violation.message, violation.rule)
                verdict.violations.append(violation if rule == violation.rule else replace(violation, rule=rule))
        except NotApplicable:
            continue
        except CannotJudge as why:
            verdict.unjudged.append(Unjudged(check.name, check.rule, str(why)))
    return verdict


def run_command(check: Callable[[str, str], Verdict]) -> int:
    """Check the reply on standard input. Exit status: 0 if it passes, 1 if it fails, 2 if a file cannot be read."""
    parser = argparse.ArgumentParser(description="Check the reply on standard input, and print what is wrong with it.")
    parser.add_argument("--input", type=Path, metavar="FILE", help="what the model was given")
    path = parser.parse_args().input
    try:
        given = _decoded(path.read_bytes()) if path else ""
    except OSError as error:
        parser.error(f"cannot read {path}: {error.strerror}")
    # The shell ends a reply with a newline that the model did not write.
    verdict = check(_decoded(sys.stdin.buffer.read()).removesuffix("\n"), given)
    for each in verdict.unjudged:
        print(f"{each.check}: cannot judge: {each.reason}", file=sys.stderr)
    if not verdict.passed:
        sys.stdout.buffer.write(f"{verdict.feedback}\n".encode(errors="backslashreplace"))
    return 0 if verdict.passed else 1


def _decoded(data: bytes) -> str:
    """UTF-8 whatever the locale, or the UTF-16 that PowerShell writes."""
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return data.decode(encoding, errors="replace").replace("\r\n", "\n")
