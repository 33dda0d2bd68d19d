"""The formats that are told by the fields of their records. Anything else is read as a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from prompt2loop.logs.formats import attempts, tau_bench
from prompt2loop.logs.logfile import MISSHAPEN, Fields, Reading, Record
from prompt2loop.records import Run

Reader = Callable[[Iterator[Record], Reading], Iterator[Run]]


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[Fields], bool]
    read: Reader
    partial: bool = False  # its records also occur as parts of other formats' records


def _each(read: Callable[[Fields, Reading], Run]) -> Reader:
    """The reader of a format in which one record is one run."""

    def read_all(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
        for where, record in records:
            try:
                run = read(record, reading)
            except MISSHAPEN as error:
                reading.skip(where, error)
            else:
                yield replace(run, source=reading.locate(where))

    return read_all


FORMATS = (
    Format("prompt2loop attempts", attempts.recognises, _each(attempts.read)),
    Format("tau-bench", tau_bench.recognises, _each(tau_bench.read)),
)


def recognise(record: Fields) -> Format | None:
    return next((known for known in FORMATS if known.recognises(record)), None)


def choose_format(sample: list[Fields]) -> Format | None:
    for known in FORMATS:
        count = sum(map(known.recognises, sample))
        if count and (not known.partial or 2 * count > len(sample)):
            return known
    return None
