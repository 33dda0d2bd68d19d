"""One check of one checker, as the backtest runs it."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from prompt2loop.backtest.check_keys import check_keys
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.form import run_of
from prompt2loop.checks.functions import mentions
from prompt2loop.checks.runtime import CannotJudge, Check, NotApplicable, Reply
from prompt2loop.checks.source import write_source
from prompt2loop.logs import replies
from prompt2loop.loop.verdicts import as_verdict, with_input
from prompt2loop.records import CheckSpec, Violation
from prompt2loop.wording import clip


class OutsideChecker:
    """Any checker that a loop takes, such as a user's own function, as one check.

    Its code is not known, so its outcomes cannot be kept.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._call_for = with_input(function)
        self.checks = [Check(getattr(function, "__name__", type(function).__name__), "", self._violations)]

    @property
    def module(self) -> Any:
        return SimpleNamespace(CHECKS=self.checks, Reply=Reply, CannotJudge=CannotJudge, NotApplicable=NotApplicable)

    def _violations(self, reply: Reply) -> list[Violation]:
        given = reply.input if len(reply.history) == 1 else reply.history
        verdict = as_verdict(self._call_for(reply.text, given)())
        if verdict.passed and verdict.unjudged:
            raise CannotJudge(verdict.unjudged[0].reason)
        return verdict.violations


@dataclass(frozen=True, eq=False)
class Probe:
    checker: Checker | OutsideChecker
    position: int  # in its CHECKS
    key: str
    spec: CheckSpec | None = None  # None for a user's own Python

    @property
    def name(self) -> str:
        return self.checker.checks[self.position].name

    @property
    def rule(self) -> str:
        return self.checker.checks[self.position].rule

    @property
    def warns(self) -> bool:
        return self.checker.checks[self.position].level == "warn"

    @property
    def code(self) -> str | OutsideChecker:
        """What a worker is sent to run it."""
        return self.checker.source if isinstance(self.checker, Checker) else self.checker

    def outcome(self, reply: Any) -> tuple[list[Any], str]:
        """The violations in one of its checker's replies or, if it neither passed nor failed it, why."""
        module = self.checker.module
        try:
            return self.checker.checks[self.position].violations(reply), ""
        except module.NotApplicable:
            return [], "the check does not apply to it"
        except (Exception, SystemExit) as why:
            return [], f"the check cannot judge it ({why})"

    @cached_property
    def contradictions(self) -> list[str]:
        """The examples of its own that it gets wrong."""
        found = []
        for field, examples in (("passes", self.spec.passes), ("fails", self.spec.fails)) if self.spec else ():
            for number, example in enumerate(examples, 1):
                outcomes = [self.outcome(reply) for reply in replies(run_of(example), self.checker.module.Reply)]
                faults = [violation for violations, _ in outcomes for violation in violations]
                if field == "passes" and faults:
                    found.append(f"It rejects example {number} of `passes`: {clip(faults[0].message, 160)}")
                elif field == "fails" and not faults:
                    why = max((why or "it passes" for _, why in outcomes), key=lambda why: "judge" in why)
                    found.append(f"It does not reject example {number} of `fails`: {clip(why, 160)}.")
        return found

    @cached_property
    def names(self) -> list[tuple[str, str]]:
        """Each "tool" and "key" that its expressions spell out."""
        nodes = [node for tree in mentions(self.spec) for node in ast.walk(tree)] if self.spec else []
        return list(dict.fromkeys(name for node in nodes for name in _names_at(node)))


def probes_of(checker: Checker) -> list[Probe]:
    specs = {spec.name: spec for spec in checker.specs}
    keys = check_keys(checker.source, len(checker))
    return [Probe(checker, at, key, specs.get(checker.checks[at].name)) for at, key in enumerate(keys)]


def probes_for(specs: Sequence[CheckSpec]) -> list[Probe]:
    """Of checks that are in no checker yet, in their own order."""
    found = {probe.name: probe for probe in probes_of(Checker(write_source(specs), specs))} if specs else {}
    return [found[spec.name] for spec in specs]


def _names_at(node: ast.AST) -> Iterator[tuple[str, str]]:
    def texts(kind: str, *nodes: ast.AST) -> list[tuple[str, str]]:
        inside = [each for node in nodes for each in getattr(node, "elts", [node])]
        return [(kind, each.value) for each in inside if isinstance(each, ast.Constant) and isinstance(each.value, str)]

    match node:
        case ast.Call(func=ast.Name(id="called" | "results" | "seen")):
            yield from texts("tool", *node.args)
            yield from (("key", each.arg) for each in node.keywords if each.arg)
        case ast.Call(func=ast.Attribute(attr="get")):
            yield from texts("key", *node.args[:1])
        case ast.Subscript():
            yield from texts("key", node.slice)
        case ast.Compare(left=ast.Attribute(attr="name")):
            yield from texts("tool", *node.comparators)
