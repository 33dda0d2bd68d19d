"""What an export is made from, and what a target adds to it."""

import re
import tomllib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from prompt2loop.agents.commands.shell import require_exit_status
from prompt2loop.checks.checker import Checker
from prompt2loop.export.blocks import is_blocked
from prompt2loop.export.cases import CheckCase, cases_for
from prompt2loop.export.demands import command_asked_for
from prompt2loop.records import Rule, Run
from prompt2loop.shrink.steps import Arm


@dataclass(frozen=True)
class Contents:
    checker: Checker
    prompt: str = ""
    lean_prompt: str = ""
    measured: Arm | None = None  # how a study ran `lean_prompt` with this checker, if one did
    rules: Sequence[Rule] = ()
    checks: str = ""  # as TOML
    decisions: str = ""  # as TOML
    whole: Collection[str] = ()  # the ids of the rules that are wholly checked
    overruled: Collection[str] = ()  # and of those that lost a contradiction
    runs: Sequence[Run] = ()  # that may be quoted: a few hundred, with some that break each check
    evidence: Sequence[str] = ()  # sentences for the README, each naming its source
    notes: Sequence[str] = ()  # what the user must know before the files are written
    unwritten: Collection[str] = ()  # the names of checks that are still empty stubs
    test_command: Sequence[str] | None = None  # for the Stop hook; by default, the one that `rules` ask for

    @cached_property
    def cases(self) -> list[CheckCase]:
        return cases_for(self.checker, self.runs)

    @cached_property
    def breaches(self) -> list[CheckCase]:
        """The cases that the checker rejects. A warning is none."""
        failing = {check.name for check in self.checker.checks if check.level == "fail"}
        return [case for case in self.cases if case.fails and case.check in failing]

    @property
    def judges_text(self) -> bool:
        """False if all that the checker is known to reject is tool calls."""
        return not self.breaches or any(not case.messages[-1].get("tool_calls") for case in self.breaches)

    @cached_property
    def unseen_by_hooks(self) -> set[str]:
        """The checks with a breach that no hook would stop, such as two calls at once, or text beside a call."""
        return {case.check for case in self.breaches if not is_blocked(self.checker, case)}

    @property
    def untested(self) -> list[str]:
        """The checks that no case fails, so that removing one would fail no test."""
        known = {case.check for case in self.cases if case.fails} | set(self.unwritten)
        return [check.name for check in self.checker.checks if check.name not in known]

    @property
    def needs_packages(self) -> bool:
        """`regex` only puts a time limit on searches, and the checker runs without it."""
        return any(not re.match(r"regex\b", requirement) for requirement in self.requirements)

    @cached_property
    def requirements(self) -> list[str]:
        """What the checker's PEP 723 header asks for, so that a user's own additions count too."""
        header = re.search(r"(?m)^# /// script\n((?:#.*\n)*?)# ///$", self.checker.source)
        try:
            fields = tomllib.loads(re.sub(r"(?m)^# ?", "", header[1])) if header else {}
        except tomllib.TOMLDecodeError:
            return []
        return [str(requirement) for requirement in fields.get("dependencies", ())]

    @cached_property
    def command(self) -> list[str]:
        if self.test_command is not None:
            require_exit_status(self.test_command)
            return list(self.test_command)
        return command_asked_for(self.prompt, self.rules)


class Target(NamedTuple):
    title: str
    files: Callable[[Contents], dict[str, str]]
    instructions: Callable[[Contents], str]  # its section of the README
