"""Read logs of any format as one stream of runs."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from prompt2loop.logs.files.records import digest_of, read_records
from prompt2loop.logs.files.sources import FileSource, RowSource, Source, find_sources
from prompt2loop.logs.formats import read_runs
from prompt2loop.logs.logfile import LogFile, Reading, Recall, Record
from prompt2loop.logs.tables.names import check_roles
from prompt2loop.records import InputError, Progress, Run


class Logs:
    """The runs of one or more logs, read as they are asked for. `files` tells what each file turned out to be."""

    def __init__(
        self,
        sources: list[Source],
        columns: Mapping[str, str] | None,
        progress: Progress | None,
        *,
        outputs: bool = True,
    ) -> None:
        self._sources = sources
        self._outputs = outputs
        self._columns = None if columns is None else check_roles(columns)
        self._progress = progress
        self._size = sum(source.size for source in sources)
        self._stepping: Iterator[Run] | None = None
        self._shared: dict[str, Any] = {}
        self.files: list[LogFile] = []

    def __repr__(self) -> str:
        return f"Logs({', '.join(source.name for source in self._sources[:3])}{', …' * (len(self._sources) > 3)})"

    def __iter__(self) -> Iterator[Run]:
        """Start again from the first run, unless `next` has been stepping through them."""
        runs = self._stepping or _each_once((runs for _, runs in self.by_file()), alone=len(self._sources) == 1)
        self._stepping = None
        return runs

    def __next__(self) -> Run:
        self._stepping = iter(self)
        return next(self._stepping)

    def by_file(self, recall: Recall | None = None) -> Iterator[tuple[LogFile, Iterator[Run]]]:
        """Each file with its runs. The digest is known first, so that a file read before can be passed over."""
        self.files, self._shared = [], {}
        refusals: list[InputError] = []
        recall = recall if self._columns is None else None
        done = 0
        for source in self._sources:
            on_disk = source.content if isinstance(source, FileSource) else None
            file = LogFile(source.name, path=str(on_disk) if isinstance(on_disk, Path) else "")
            self.files.append(file)
            try:
                file.digest = digest_of(source)
            except InputError as refusal:
                self._refuse(source, file, refusal, refusals)
            else:
                file.chosen = dict(recall(file) if recall else self._columns or {})
                reading = Reading(file, partial(self._neighbours, source), self._outputs, self._shared, recall)
                yield file, self._runs(source, reading, done, refusals)
            done += source.size
            self._report(done)
        if len(refusals) == len(self._sources):
            others = f" None of the other {len(refusals) - 1} files is a log either." if len(refusals) > 1 else ""
            raise InputError(f"{refusals[0]}{others}")

    def _report(self, done: int) -> None:
        if self._progress:
            self._progress(min(done, self._size), self._size)

    def _runs(self, source: Source, reading: Reading, done: int, refusals: list[InputError]) -> Iterator[Run]:
        file = reading.file
        if isinstance(source, RowSource) and source.rows and all(isinstance(row, Run) for row in source.rows):
            file.format, file.runs = "runs", source.size
            yield from source.rows
            return
        try:
            records = read_records(source, reading, lambda position: self._report(done + position))
            for run in read_runs(records, reading):
                file.runs += 1
                yield run
            if not file.runs and not reading.companion:
                raise reading.nothing_read()
        except InputError as refusal:
            self._refuse(source, file, refusal, refusals)

    @staticmethod
    def _refuse(source: Source, file: LogFile, refusal: InputError, refusals: list[InputError]) -> None:
        """A stray file in a folder is listed with the reason, and does not stop the logs around it."""
        if source.named or file.runs:
            raise refusal
        refusals.append(refusal)
        file.format, file.skipped, file.problems = "", 0, [str(refusal)]
        file.notes = [f"Not read: {refusal}"]

    def _neighbours(self, own: Source) -> Iterator[tuple[str, Iterator[Record]]]:
        for source in self._sources:
            if source is not own:
                yield source.name, _quiet_records(source)


def _each_once(files: Iterator[Iterator[Run]], *, alone: bool) -> Iterator[Run]:
    """Pass over a request that comes again, and a trace's outline where another file has its calls."""
    seen: set[int] = set()
    outlines: dict[str, Run] = {}
    for run in chain.from_iterable(files):
        if not run.request_id:
            yield run
        elif run.request_id.endswith("#") and not alone:
            outlines[run.request_id] = run
        elif (key := hash((run.request_id, run.input, run.output, run.time, run.attempt, run.model))) not in seen:
            seen.update((key, hash(run.request_id.partition("#")[0] + "#")))
            yield run
    yield from (run for trace, run in outlines.items() if hash(trace) not in seen)


def _quiet_records(source: Source) -> Iterator[Record]:
    """A neighbour's faults are reported when its own turn comes."""
    with suppress(InputError):
        yield from read_records(source, Reading(LogFile(source.name)), lambda _: None)


def read_logs(
    source: Any, *, columns: Mapping[str, str] | None = None, progress: Progress | None = None, outputs: bool = True
) -> Logs:
    """Read a file, a folder, a glob pattern or a list of those; or a list of dictionaries or of runs, or a DataFrame.

    The format is told from the content. `columns` corrects how a table is read, as in `{"output": "Reply text"}`.
    `progress` is called with the bytes (or rows) read and their total. With `outputs=False`, a table of tasks that
    have not been answered is accepted, and its runs have empty outputs.
    """
    if isinstance(source, Logs):
        return Logs(source._sources, columns or source._columns, progress, outputs=outputs)
    return Logs(find_sources(source), columns, progress, outputs=outputs)


def read_log_bytes(data: bytes, name: str, *, columns: Mapping[str, str] | None = None) -> Logs:
    """Read a log that was pasted or uploaded. `name` is what messages call it."""
    return Logs([FileSource(name, bytes(data), len(data))], columns, None)
