"""A checker that writes the output into a fresh copy of a workspace, and runs a command there."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from weakref import WeakKeyDictionary

from prompt2loop.agents.commands import evasions
from prompt2loop.agents.commands.code import code_in
from prompt2loop.agents.commands.evidence import PLACEHOLDER, TestRecord, gaps_in, losses, runs_pytest
from prompt2loop.agents.commands.output import shorten
from prompt2loop.agents.commands.process import Limits
from prompt2loop.agents.commands.running import CommandLine
from prompt2loop.agents.commands.setups import require_sound_setup
from prompt2loop.agents.commands.shell import command_words, require_exit_status
from prompt2loop.agents.commands.tampering import Seal, is_configuration, is_test
from prompt2loop.agents.commands.workspace import WorkingCopy, file_name
from prompt2loop.checks.runtime import text_of
from prompt2loop.loop.chat_loop import ChatLoop, StagedChecker
from prompt2loop.loop.verdicts import AnyChecker, as_verdict, with_input
from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.records import FilePath, InputError, Message, Unjudged, Verdict, Violation

_LONGEST_FEEDBACK = 2000
_NAME = "command"


def command_checker(
    command: str | Sequence[FilePath],
    workspace: FilePath | None = None,
    write_to: FilePath | None = None,
    *,
    checker: AnyChecker | None = None,
    protect: Iterable[str] = (),
    env: Mapping[str, str] | None = None,
    seconds: float = 60,
    memory_mb: float = 2000,
) -> "CommandChecker":
    """A checker that writes the output to `write_to`, in a fresh copy of `workspace`, and runs `command` there.

    This is no sandbox: the output runs with your rights. `checker` goes first, and the command runs only if it
    passes. `protect` names more files that must not change, and `env` has the variables that the command needs.
    Without `write_to`, the workspace is checked as an agent's tools have left it.
    """
    arguments = _arguments(command)
    if not runs_pytest(arguments):  # whose plugin knows more than the status
        require_exit_status(arguments)
    if workspace is None and write_to is None:
        raise InputError('Say what the command checks: write_to="solution.py" for the output, workspace=, or both.')
    if not isinstance(env, Mapping | None) or not all(isinstance(x, str) for pair in (env or {}).items() for x in pair):
        raise InputError('env maps names to text, as in env={"DEBUG": "1"}.')
    folder, name = WorkingCopy(workspace), None if write_to is None else file_name(write_to)
    protected = [os.fspath(each) for each in ([protect] if isinstance(protect, str | os.PathLike) else protect)]
    if name:  # in ["python", "check.py"], that script is the test
        protected += sorted(folder.files().keys() & {PurePath(each).as_posix() for each in arguments})
    return CommandChecker(
        CommandLine(arguments, folder, name, protected, dict(env or {}), Limits(seconds, memory_mb)), checker
    )


class CommandChecker(StagedChecker):
    """Call it with an output for a verdict. The tests are those that the workspace had when it was made."""

    def __init__(self, command: CommandLine, checker: AnyChecker | None = None) -> None:
        files = command.workspace.files()
        _refuse_own_judge(command, files)
        command.program()
        self._command, self.checker = command, checker
        self._first_call_for = None if checker is None else with_input(checker)
        self._seal = Seal(files, command.protected, command.write_to)
        self._listing = threading.Lock()
        self._can_fail = False
        self._tests_before: TestRecord | None = None
        self._last_in_loop: WeakKeyDictionary[ChatLoop, tuple[str, Verdict]] = WeakKeyDictionary()
        if command.write_to is None and runs_pytest(command.arguments):  # an agent is about to change the workspace
            self._baseline(None)

    def __repr__(self) -> str:
        written = f" on {self._command.write_to}" if self._command.write_to else ""
        return f"<Command checker: {mask_secrets(str(self._command), environment_secrets())}{written}>"

    def __call__(self, output: str | Message, input: str | Sequence[Message] = "") -> Verdict:
        first = as_verdict(self._first_call_for(output, input)()) if self._first_call_for else Verdict()
        return first if not first.passed else _both(first, self._verdict(output, None))

    def check_within(self, loop: ChatLoop, input: str | Sequence[Message], output: str | Message) -> Verdict:
        """In a loop, the command ends when the loop does."""
        first = Verdict() if self.checker is None else loop.checking(self.checker, input)(output)
        if not first.passed:
            return first
        # The loop's repairs ask again with the fence taken off, which gives the same file.
        code = self.code(output).strip() if isinstance(output, str) and self._command.write_to else None
        last_code, verdict = self._last_in_loop.get(loop, (None, first))
        if code is None or code != last_code:
            cancelled = threading.Event()
            try:
                verdict = loop.checking(lambda given: self._verdict(given, cancelled), input)(output)
            finally:
                cancelled.set()
        if code is not None:
            self._last_in_loop[loop] = code, verdict
        return _both(first, verdict)

    def code(self, output: str) -> str:
        """What is written to the file for this output: the code, without a Markdown fence or the prose around it."""
        code = code_in(output, self._command.write_to or "")
        return code if code.endswith("\n") else f"{code}\n"

    def _verdict(self, output: str | Message, cancelled: threading.Event | None) -> Verdict:
        if not isinstance(output, str | dict):
            raise InputError(f"A checker takes a reply as text or as a message, not {type(output).__name__}.")
        if not isinstance(output, str) and output.get("tool_calls"):
            return Verdict([], [Unjudged(_NAME, "", "the turn calls a tool, and gives no code")])
        command, text = self._command, output if isinstance(output, str) else text_of(output)
        files = command.workspace.files()
        if breaches := self._seal.breaches(files):
            return _failed(_tampered(breaches, "since this checker was made"))
        code, name = self.code(text), command.write_to
        if name and not code.strip():  # a compiler or a linter would pass it
            return _failed(f"{name}: expected code, got an empty reply")
        if name and (why := evasions.switched_off(command.arguments, code, files.get(name))):
            return _failed(f"{name}: {why}. Take it out, and mend the errors.")
        outcome = command.run(code, cancelled)
        if outcome.tampering:
            return _failed(_tampered(outcome.tampering, "while the command ran"))
        if outcome.stopped:
            # Where a flood of output was cut is chance, and would make each attempt's error look new.
            shown = outcome.output[:500] if outcome.stopped.startswith("printed") else outcome.output
            return _failed(f"`{command}` was stopped, as it {outcome.stopped}.", shown)
        require_sound_setup(command, outcome)
        if outcome.status:
            ending = f"exit status {outcome.status}" if outcome.status > 0 else f"signal {-outcome.status}"
            return _failed(f"`{command}` failed with {ending}:", outcome.output)
        if tests := outcome.tests:
            gaps = list(gaps_in(tests)) or list(losses(self._baseline(cancelled), tests, name, files))
        else:
            gaps = list(evasions.unittest_gaps(command.arguments, outcome.output, files)) or self._probe(
                code, cancelled
            )
        if gaps:
            return _failed(
                f"`{command}` exited with 0, but {'; '.join(gaps)}. The tests must run and pass.", outcome.output
            )
        return Verdict()

    def _probe(self, code: str, cancelled: threading.Event | None) -> list[str]:
        """Whether the command can fail at all, and whether it was the output that gave it a status of 0."""
        command, name = self._command, self._command.write_to or ""
        if evasions.is_program(name) and not self._can_fail:
            if evasions.hides_failure(command.run(evasions.BROKEN, cancelled)):
                raise InputError(f"`{command}` exits with 0 on a syntax error, so it could never fail. Correct it.")
            self._can_fail = not (cancelled and cancelled.is_set())
        marked = evasions.with_marked_exits(code, name, command.arguments)
        is_cut_short = marked != code and evasions.ended_by_the_code(command.run(marked, cancelled))
        return [f"{name} itself ended the process before the tests had finished"] * is_cut_short

    def _baseline(self, cancelled: threading.Event | None) -> TestRecord:
        """The tests and skips that the workspace has with no output in it. They are listed once."""
        with self._listing:
            if self._tests_before is not None:
                return self._tests_before
            command, name = self._command, self._command.write_to or ""
            is_python = name.endswith(".py")
            stand_ins: list[str | None] = [None] if not is_python or name in command.workspace.files() else []
            record = TestRecord()
            for code in stand_ins + [PLACEHOLDER] * is_python:
                found = command.run(code, cancelled, to_the_end=True).tests or TestRecord()
                record = found if found.is_complete or len(found.ended) >= len(record.ended) else record
                if record.is_complete:
                    break
            if not (cancelled and cancelled.is_set()):
                self._tests_before = record
            return record


def _arguments(command: str | Sequence[FilePath]) -> list[str]:
    given = command_words(command) if isinstance(command, str) else command
    if not isinstance(given, Sequence) or not given or not all(isinstance(x, str | os.PathLike) for x in given):
        raise InputError(f'The command is a list of its words, such as ["pytest", "-q"]. It is {command!r}.')
    return [os.fspath(each) for each in given]


def _refuse_own_judge(command: CommandLine, files: Mapping[str, object]) -> None:
    name, root = command.write_to, command.workspace.root
    if name and root and (root / name).is_dir():
        raise InputError(f"write_to is a file, and {name} is a folder. Name a file in it.")
    if name and runs_pytest(command.arguments) and (is_configuration(name) or (is_test(name) and name in files)):
        raise InputError(f"{name} is a test or its configuration, so the model would judge itself. Write to another.")


def _tampered(breaches: Sequence[str], when: str) -> str:
    more = f" and {len(breaches) - 5:,} more" if len(breaches) > 5 else ""
    return f"Tests and their configuration must not be tampered with, but {when}: {', '.join(breaches[:5])}{more}."


def _failed(headline: str, output: str = "") -> Verdict:
    headline = mask_secrets(headline, environment_secrets())
    text = f"{headline}\n{shorten(output, max(500, _LONGEST_FEEDBACK - len(headline) - 1))}".rstrip()
    return Verdict([Violation("", "", text, check=_NAME)])


def _both(first: Verdict, second: Verdict) -> Verdict:
    """Of the first one's type, so that a judge's missing ruling is not lost."""
    return replace(first, violations=list(second.violations), unjudged=[*second.unjudged, *first.unjudged])
