"""One run of a command, in a copy of the workspace that is then thrown away."""

import os
import shlex
import shutil
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from prompt2loop.agents.commands.environment import clean_environment, search_path
from prompt2loop.agents.commands.evidence import PytestWitness, TestRecord, runs_pytest
from prompt2loop.agents.commands.output import steady
from prompt2loop.agents.commands.process import Finished, Limits, run_limited
from prompt2loop.agents.commands.tampering import Seal
from prompt2loop.agents.commands.workspace import WorkingCopy, write_file
from prompt2loop.records import InputError


@dataclass(frozen=True)
class CommandRun(Finished):
    tampering: list[str]
    tests: TestRecord | None  # None unless the command is pytest


@dataclass(frozen=True)
class CommandLine:
    arguments: Sequence[str]
    workspace: WorkingCopy
    write_to: str | None
    protected: Sequence[str]
    environment: Mapping[str, str]
    limits: Limits

    def __str__(self) -> str:
        text = shlex.join([Path(self.arguments[0]).name, *self.arguments[1:]])
        return text if len(text) <= 100 else f"{text[:99]}…"

    def program(self) -> str:
        """The first argument as a path that a copy can use, which for a program in the workspace is a relative one."""
        first, root = self.arguments[0], self.workspace.root
        if first.startswith("{workspace}") or os.path.normpath(first) == self.write_to != first:
            return first
        if os.path.dirname(first):  # noqa: PTH120 - Path drops the dot of "./run"
            path = Path(os.path.normpath((root or Path.cwd()) / first))
            found = shutil.which(path)
            if found and (name := self.workspace.name_of(path)):
                return f"./{name}"
        else:
            found = shutil.which(first, path=self.environment.get("PATH") or search_path())
        if found is None:
            raise InputError(f"The command {first} was not found, or may not be run. Install it, or give its path.")
        return os.path.abspath(found)  # noqa: PTH100 - resolving a virtual environment's python would leave it

    def run(
        self, code: str | None, cancelled: threading.Event | None = None, *, to_the_end: bool = False
    ) -> CommandRun:
        with tempfile.TemporaryDirectory(prefix="prompt2loop-", ignore_cleanup_errors=True) as name:
            temporary = Path(name).resolve()
            if self.workspace.name_of(temporary):
                raise InputError(
                    f"The workspace holds the folder for temporary files, {temporary.parent}. Give another."
                )
            copy = temporary / "workspace"
            self.workspace.copy_to(copy)
            if self.write_to and code is not None:
                write_file(copy, self.write_to, code)
            seal = Seal(WorkingCopy(copy).files(), self.protected, self.write_to)
            environment = self._environment(copy, temporary)
            witness = self._witness(copy, temporary, to_the_end)
            arguments = [self._placed(each, copy, temporary) for each in (self.program(), *self.arguments[1:])]
            if arguments[0].startswith("./"):  # Windows would look for it in this process's folder
                arguments[0] = str(copy / arguments[0])
            finished = run_limited(
                arguments, copy, witness.added_to(environment) if witness else environment, self.limits, cancelled
            )
            output, tests = steady(finished.output, copy, temporary), witness.record() if witness else None
            return CommandRun(finished.status, output, finished.stopped, _tampering(seal, copy), tests)

    def _environment(self, copy: Path, temporary: Path) -> dict[str, str]:
        environment = {**clean_environment(temporary), **self.environment}
        return {
            name: os.pathsep.join(self._placed(part, copy, temporary) for part in value.split(os.pathsep))
            for name, value in environment.items()
        }

    def _witness(self, copy: Path, temporary: Path, to_the_end: bool) -> PytestWitness | None:
        if not runs_pytest(self.arguments):
            return None
        root = self.workspace.root
        settings = {
            "copy": str(copy),
            "workspace": root and str(root),
            "original": root and self.write_to and str(root / self.write_to),
            "to_the_end": to_the_end,
        }
        return PytestWitness(temporary / "witness", settings)

    def _placed(self, text: str, copy: Path, temporary: Path) -> str:
        """With the placeholders filled in, and a path into the user's folder turned into one into the copy."""
        option, equals, value = text.partition("=") if text.startswith("-") else ("", "", text)
        if os.path.isabs(value) and "\n" not in value:  # noqa: PTH117
            paths = (Path(os.path.normpath(value)), Path(os.path.realpath(value)))
            if name := next(filter(None, map(self.workspace.name_of, paths)), None):
                return f"{option}{equals}{copy / name}"
        return text.replace("{workspace}", str(copy)).replace("{temporary}", str(temporary))


def _tampering(seal: Seal, copy: Path) -> list[str]:
    try:
        return seal.breaches(WorkingCopy(copy).files(), even_if_restored=True)
    except InputError:  # the output's doing, and no fault of the user's
        return ["the workspace was removed, made unreadable or filled up"]
