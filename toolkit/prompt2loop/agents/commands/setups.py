"""Set-ups that no output could pass, or that none could fail. They are the user's to mend, and never the model's."""

import re
from pathlib import PurePath

from prompt2loop.agents.commands.evidence import PLUGIN, runs_pytest
from prompt2loop.agents.commands.running import CommandLine, CommandRun
from prompt2loop.agents.commands.tampering import is_configuration, is_test
from prompt2loop.records import InputError

_NO_TESTS = 5  # pytest's exit status
# Each is what a launcher says when it lacks a name, and counts only if the command itself gives that name.
_MISSING = (
    re.compile(r"^\S{0,200}sh: (?:line )?(?:\d+: )?([\w.+-]+): (?:command )?not found$", re.MULTILINE),
    re.compile(r"\A\S{0,300}python\S{0,9}: No module named ([\w.]+)\Z"),
    re.compile(r"\Ag?make: \S+ No rule to make target [`']([\w-]+)'\. +Stop\.\Z"),
    re.compile(r'\Anpm (?:ERR!|error) Missing script: "([\w:-]+)"'),
    re.compile(r"^\S{1,40}(?: -m pytest)?: error: unrecognized arguments: (--?[\w-]+)", re.MULTILINE),
)
_MISSING_TESTS = re.compile(r"^ERROR: file or directory not found: \S+$", re.MULTILINE)


def require_sound_setup(command: CommandLine, outcome: CommandRun) -> None:
    if outcome.tests is not None and outcome.tests.events["bypassed"]:
        raise InputError(
            "The tests import the file from your own folder and not from the copy, as an editable install can make "
            'them. Name the folder of your code, as in env={"PYTHONPATH": "{workspace}/src"}.'
        )
    has_not_started = outcome.tests is not None and not outcome.tests.events["started"]
    if has_not_started and (PLUGIN in outcome.output or "No module named pytest" in outcome.output):
        raise InputError(
            f"pytest could not start: {outcome.output.splitlines()[-1]}. Install it, and if the command sets "
            "PYTHONPATH, give that with env= instead."
        )
    if outcome.status and (said := _what_is_missing(command, outcome)):
        raise InputError(f"`{command}` cannot pass, whatever the output. Correct the command or the workspace: {said}")


def _what_is_missing(command: CommandLine, outcome: CommandRun) -> str:
    written = command.write_to
    if written and (is_configuration(written) or is_test(written)):
        return ""
    words = set(re.findall(r"[\w.:+-]+", " ".join(command.arguments)))
    for pattern in _MISSING if written else _MISSING[:1]:  # an agent's tools may yet add a module or a target
        if (found := pattern.search(outcome.output)) and found[1] in words:
            return found[0]
    if not written or not runs_pytest(command.arguments):
        return ""
    if found := _MISSING_TESTS.search(outcome.output):
        return found[0]
    may_hold_tests = PurePath(written).name in words or any("doctest" in word for word in words)
    if outcome.status != _NO_TESTS or may_hold_tests:
        return ""
    has_tests = any(is_test(name) or is_configuration(name) for name in command.workspace.files())
    return "" if has_tests else "pytest finds no tests there."
