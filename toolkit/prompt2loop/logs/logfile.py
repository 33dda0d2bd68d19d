"""What is known about one log, and the state that its readers share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from json import JSONDecodeError
from typing import Any

from prompt2loop.logs import limits
from prompt2loop.records import InputError

Fields = dict[str, Any]
Record = tuple[str, Fields]  # where it is ("line 12"), and what it holds

_LISTED = 100


class BrokenRecord(ValueError):
    """One record cannot be read. The message says why."""


class UnmappedTable(InputError):
    """A table was found, but the user has to say which of its `columns` is which."""

    name = ""
    columns: tuple[str, ...] = ()


# Logs put any type in any field. A reader assumes its format's shape, and these are what another shape raises.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


@dataclass
class LogFile:
    """What reading one file found. Counts, problems and notes are complete once its runs have been read."""

    name: str
    format: str = ""  # empty for a file of a folder that turned out to be no log
    digest: str = ""
    runs: int = 0
    skipped: int = 0
    problems: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    path: str = ""  # empty for a log that is not a file on disk
    chosen: dict[str, str] = field(default_factory=dict)  # the user's part of the mapping


# Gives the columns that the user chose for a log before. A table asks again once its own columns are known.
Recall = Callable[[LogFile], Mapping[str, str]]


@dataclass
class Reading:
    """One pass over one file."""

    file: LogFile
    neighbours: Callable[[], Iterable[tuple[str, Iterator[Record]]]] = tuple  # the other files given, by name
    outputs: bool = True  # False for a file of tasks, which need not have been answered
    shared: dict[str, Any] = field(default_factory=dict)  # what one file found in its neighbours, for the next
    recall: Recall | None = None  # set unless the user chose columns for this reading
    container: str = ""  # "JSON Lines", "CSV" and so on
    decimal_comma: bool = False  # what the file's own conventions suggest, where its numbers do not tell
    companion: bool = False  # it has no runs of its own, and completes those of another file

    @property
    def columns(self) -> Mapping[str, str]:
        """The user's choices, by role."""
        return self.file.chosen

    def locate(self, where: str) -> str:
        return f"{self.file.name}, {where}" if where else self.file.name

    def note(self, text: str) -> None:
        if len(self.file.notes) < _LISTED and text not in self.file.notes:
            self.file.notes.append(text)

    def skip(self, where: str, reason: str | Exception) -> None:
        if isinstance(reason, InputError):  # it refuses the whole file
            raise reason
        if isinstance(reason, KeyError):
            reason = f"it has no {reason}"
        elif isinstance(reason, JSONDecodeError):
            reason = f"it is not valid JSON ({reason.msg.removesuffix(' at').removesuffix(' starting')})"
        elif not isinstance(reason, str | BrokenRecord):
            reason = f"a field has an unexpected shape ({str(reason)[:100]})"
        self.file.skipped += 1
        if len(self.file.problems) < _LISTED:
            self.file.problems.append(f"{self.locate(where)}: {reason}")
        if not self.file.runs and self.file.skipped >= limits.BROKEN_BEFORE_FIRST_RUN:
            raise self.nothing_read()

    @contextmanager
    def skipping(self, where: str) -> Iterator[None]:
        """Count the record as broken if the block cannot make sense of it."""
        try:
            yield
        except MISSHAPEN as error:
            self.skip(where, error)

    def unmapped(self, message: str) -> UnmappedTable:
        error = UnmappedTable(message)
        error.name, error.columns = self.file.name, tuple(self.file.columns)
        return error

    def accompany(self, completes: Callable[[Fields], bool], alone: str, note: str) -> None:
        """Accept a file with no runs of its own, if another file starts with a record that it completes."""
        if not any(completes(record) for _, records in self.neighbours() for _, record in islice(records, 1)):
            raise InputError(f"{self.file.name} holds no model call: {alone}")
        self.companion = True
        self.note(note)

    def nothing_read(self) -> InputError:
        file = self.file
        if file.problems:
            others = f" (and {file.skipped - 1:,} more)" if file.skipped > 1 else ""
            return InputError(f"No run could be read. {file.problems[0]}{others}. Mend the file, or export it again.")
        kind = f" ({file.format})" if file.format else ""
        return InputError(f"{file.name}{kind} holds no model call. Export a log with the model's inputs and outputs.")
