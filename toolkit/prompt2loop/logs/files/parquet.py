"""Parquet tables, a batch of rows at a time."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from prompt2loop.logs.files.sources import as_json
from prompt2loop.logs.jsontext import as_object
from prompt2loop.logs.logfile import Reading, Record
from prompt2loop.records import InputError


def read_parquet(stream: BinaryIO, reading: Reading) -> Iterator[Record]:
    from arro3.io import read_parquet

    reading.container = "Parquet"
    damaged = f"{reading.file.name} is a Parquet file that is damaged or cut short. Export it again."
    stream.seek(-4, io.SEEK_END)
    if stream.read() != b"PAR1":
        raise InputError(damaged)
    try:
        rows = (row for batch in read_parquet(stream) for row in batch.to_struct_array().to_pylist())
        for number, row in enumerate(rows, 1):
            yield f"row {number}", as_object(as_json(row))
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # the reader is written in Rust, and its panics are no Exceptions
        raise InputError(damaged) from error
