"""CSV and its relatives."""

import csv
import io
import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from prompt2loop.logs import limits
from prompt2loop.logs.files.grids import TITLE_ROWS, find_header, name_cells
from prompt2loop.logs.logfile import Reading, Record
from prompt2loop.logs.tables.names import roles_named

_CELL_LIMIT_LOCK = threading.RLock()


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: list[str]
    known: int  # how many of the columns have a name that is recognised
    spaced: bool = False  # a space follows each delimiter
    regular: bool = True  # most rows are as wide as the header, unlike the lines under a title with a comma in it


def find_layout(head: str, reading: Reading) -> Layout | None:
    layouts = []
    for delimiter in ",\t;|":
        reader = csv.reader(io.StringIO(head[:100_000], newline=""), delimiter=delimiter)
        try:
            rows = list(islice(filter(None, reader), TITLE_ROWS))
        except csv.Error:
            continue
        at, known = find_header(rows, reading)
        if at >= 0:
            spaced = all(cell[:1] == " " for cell in rows[at][1:])
            regular = 2 * sum(len(row) == len(rows[at]) for row in rows[at + 1 :]) >= len(rows[at + 1 :])
            layouts.append(Layout(delimiter, rows[at], known, spaced, regular))
    best = max(layouts, key=lambda layout: (layout.known, len(layout.header)), default=None)
    if best and best.known:
        return best
    only = head.splitlines()[0].strip('"')
    if only.replace("_", "").isalpha() and (roles_named(only) & {"output", "error", "messages", "input"}):
        return Layout(",", [only], 1)
    return best


def read_delimited(lines: Iterator[str], layout: Layout, reading: Reading) -> Iterator[Record]:
    reading.container = "TSV" if layout.delimiter == "\t" else "CSV"
    reading.decimal_comma = layout.delimiter == ";"
    rows = _Rows(lines, layout, reading)
    return name_cells(rows.header, iter(rows), reading)


class _Rows:
    """The rows under the header. One with a stray quote costs its own line, and not the rows that it swallowed."""

    def __init__(self, lines: Iterator[str], layout: Layout, reading: Reading) -> None:
        self.lines, self.layout, self.reading = lines, layout, reading
        self.again: deque[str] = deque()
        self.taken: list[str] = []
        self.line = 1
        self.header = layout.header
        wanted = [cell.strip(' "') for cell in layout.header]
        reader = self._reader(strict=False)
        while (row := self._next(reader)) is not None:
            self.line += len(self.taken)
            if [cell.strip(' "') for cell in row] == wanted:
                self.header = row
                break

    def _feed(self) -> Iterator[str]:
        while line := self.again.popleft() if self.again else next(self.lines, ""):
            self.taken.append(line)
            yield line

    def _reader(self, *, strict: bool) -> Iterator[list[str]]:
        return csv.reader(
            self._feed(), delimiter=self.layout.delimiter, skipinitialspace=self.layout.spaced, strict=strict
        )

    def _next(self, reader: Iterator[list[str]]) -> list[str] | None:
        self.taken.clear()
        # The size of a cell is a setting of the whole process, so it is raised for one row and put back.
        with _CELL_LIMIT_LOCK:
            before = csv.field_size_limit(limits.RECORD_SIZE)
            try:
                return next(reader, None)
            except csv.Error:
                limits.check_record_size(sum(map(len, self.taken)), self.reading.locate(f"line {self.line}"))
                raise
            finally:
                csv.field_size_limit(before)

    def __iter__(self) -> Iterator[tuple[str, list[str]]]:
        reader = self._reader(strict=True)
        width = len(self.header)
        padded = self.layout.delimiter == "|" and any(cell.endswith(" ") for cell in self.header)  # as in Markdown
        wreckage = False  # the lines after a broken row may be the rest of it
        while True:
            where = f"line {self.line}"
            try:
                row = self._next(reader)
            except csv.Error:
                self.again.extendleft(reversed(self.taken[1:]))
                del self.taken[1:]
                reader = self._reader(strict=True)
                row = self._unquoted(self.taken[0], width)
                if not row and not wreckage:
                    self.reading.skip(where, "a quote is not closed, or stands in the middle of a cell")
                wreckage = not row
            if row is None:
                return
            self.line += len(self.taken)
            wreckage = wreckage and len(row) != width
            if row and not wreckage:
                if padded:
                    row = [cell.strip() for cell in row]
                yield where, row if width > 1 else [self.layout.delimiter.join(row)]

    def _unquoted(self, line: str, width: int) -> list[str]:
        """Tab-separated files are often written with no quoting, so that a quote is only a character."""
        cells = line.rstrip("\r\n").split(self.layout.delimiter)
        return cells if len(cells) == width and (self.layout.delimiter == "\t" or line.count('"') % 2 == 0) else []
