"""Run a process under limits on time, memory and output, and end everything that it started."""

import atexit
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from prompt2loop.records import InputError

_MEGABYTE = 1_000_000
_POLL_SECONDS = 0.05
_MARK = "PROMPT2LOOP_COMMAND"


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: float
    output_mb: float = 5

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
                raise InputError(f"{name} must be a number above 0, and it is {value!r}.")


@dataclass(frozen=True)
class Finished:
    status: int
    output: str  # standard output and standard error, in the order in which they were written
    stopped: str  # any limit that it met, as the end of a sentence: "ran for more than 60 seconds"


def run_limited(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    limits: Limits,
    cancelled: threading.Event | None = None,
) -> Finished:
    mark = uuid.uuid4().hex
    # Not a pipe, which a server left running by the command would hold open.
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**environment, _MARK: mark},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(f"Cannot run {command[0]}: {error.strerror}. Correct the command.") from error
        tree = _Tree(process, mark)
        atexit.register(tree.end)  # a checker runs on a daemon thread, whose `finally` never comes at exit
        try:
            stopped = _watch(tree, log, limits, cancelled or threading.Event())
        finally:
            tree.end()
            atexit.unregister(tree.end)
        log.seek(0)
        output = log.read(int(limits.output_mb * _MEGABYTE)).decode(errors="replace")
    return Finished(process.returncode, output, stopped)


class _Tree:
    def __init__(self, process: "subprocess.Popen[bytes]", mark: str) -> None:
        self.process = process
        self._mark = mark
        self._root = psutil.Process(process.pid)
        self._born = self._root.create_time()
        self._members = {self._root}  # remembered, since a child whose parent ends is no longer a descendant

    def memory(self) -> int:
        """Resident memory. A cap on address space would stop Java, Go and Node from starting at all."""
        with suppress(psutil.Error):
            self._members.update(self._root.children(recursive=True))
        total = 0
        for member in list(self._members):
            try:
                total += member.memory_info().rss
            except psutil.Error:
                self._members.discard(member)
        return total

    def end(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        for member in [*self._members, *filter(self._is_marked, psutil.process_iter())]:
            with suppress(psutil.Error):
                member.kill()
        self.process.kill()
        self.process.wait()

    def _is_marked(self, process: psutil.Process) -> bool:
        """A daemon leaves both the process group and the tree, but keeps the environment that it was given."""
        try:
            return process.create_time() >= self._born and process.environ().get(_MARK) == self._mark
        except (psutil.Error, OSError):
            return False


def _watch(tree: _Tree, log: IO[bytes], limits: Limits, cancelled: threading.Event) -> str:
    deadline = time.monotonic() + limits.seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            tree.process.wait(_POLL_SECONDS)
        if os.fstat(log.fileno()).st_size > limits.output_mb * _MEGABYTE:
            return f"printed more than {limits.output_mb:,g} MB"
        if tree.process.returncode is not None:
            return ""
        if tree.memory() > limits.memory_mb * _MEGABYTE:
            return f"used more than {limits.memory_mb:,g} MB of memory"
        if time.monotonic() > deadline:
            return f"ran for more than {limits.seconds:,g} second{'s' * (limits.seconds != 1)}"
        if cancelled.is_set():
            return "was cancelled"
