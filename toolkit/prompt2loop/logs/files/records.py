"""Tell from its content what kind of file a source is, and stream its records."""

import hashlib
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

from prompt2loop.logs.files import streams
from prompt2loop.logs.files.delimited import find_layout, read_delimited
from prompt2loop.logs.files.json_document import read_json_document
from prompt2loop.logs.files.json_lines import has_embedded_calls, is_json_lines, read_json_lines
from prompt2loop.logs.files.parquet import read_parquet
from prompt2loop.logs.files.prose import has_log_lines, read_prose
from prompt2loop.logs.files.sources import FileSource, RowSource, Source, as_json
from prompt2loop.logs.files.wrappers import records_in
from prompt2loop.logs.jsontext import decode_at
from prompt2loop.logs.logfile import LogFile, Reading, Record

_JSON_START = re.compile(r'(?://[^\n]*\n\s*)*(?:\{\s*(?:["\'}]|//|$)|\[\s*(?:[\[{\]"]|//|null|$))')
_FENCE = re.compile(r"^(\s*)```[\w-]*")
_TABLE_NAME = re.compile(r"\.[ct]sv(?:\.gz)?$", re.IGNORECASE)
_RECORDS_A_REPORT = 50


def digest_of(source: Source) -> str:
    """The same for a file and its gzipped copy."""
    digest = hashlib.sha256()
    if isinstance(source, RowSource):
        for row in source.rows:
            digest.update(as_json(row).encode())
    else:
        with source.open() as stream:
            for piece in streams.byte_pieces(stream, Reading(LogFile(source.name))):
                digest.update(piece)
    return digest.hexdigest()


def read_records(source: Source, reading: Reading, moved: Callable[[int], None]) -> Iterator[Record]:
    """`moved` is told the position, in bytes as stored or in rows. No reader catches what it raises."""
    if isinstance(source, RowSource):
        yield from _read_rows(source, reading, moved)
        return
    with source.open() as stream:
        for number, record in enumerate(_read_file(stream, source, reading)):
            if number % _RECORDS_A_REPORT == 0:
                moved(stream.tell())
            yield record


def _read_rows(source: RowSource, reading: Reading, moved: Callable[[int], None]) -> Iterator[Record]:
    """By way of JSON, so that rows meet the same limits as a file and share nothing with the caller."""
    reading.container = "Python"
    for number, row in enumerate(source.rows, 1):
        if number % _RECORDS_A_REPORT == 0:
            moved(number)
        where = f"row {number}"
        try:
            value = decode_at(as_json(row), 0)[0]
        except ValueError:
            reading.skip(where, "it is nested too deeply, or contains itself")
            continue
        if source.size > 1 and isinstance(value, dict):
            yield where, value
        else:
            yield from records_in(value, where, reading)


def _read_file(stream: BinaryIO, source: FileSource, reading: Reading) -> Iterator[Record]:
    signature = stream.read(4)
    stream.seek(0)
    if signature == b"PAR1":
        return read_parquet(stream, reading)
    if signature == b"PK\x03\x04":
        from prompt2loop.logs.files.archives import read_archive

        return read_archive(stream, reading)
    return _read_text(streams.text_pieces(streams.byte_pieces(stream, reading), reading), source, reading)


def _read_text(pieces: Iterator[str], source: FileSource, reading: Reading) -> Iterator[Record]:
    head, pieces = streams.peek(pieces, reading)
    if _FENCE.match(head):  # copied from a chat or a ticket
        head, pieces = streams.peek(_unfenced(pieces), reading)
    lines = streams.lines(pieces, source.name)
    if is_json_lines(head):
        reading.container = "JSON Lines"
        return read_json_lines(lines, reading)
    if _JSON_START.match(head):
        reading.container = "JSON"
        return read_json_document(pieces, reading)
    layout = find_layout(head, reading)
    if layout and (layout.known > 1 or _TABLE_NAME.search(source.name)):
        return read_delimited(lines, layout, reading)
    if has_embedded_calls(head, reading):
        reading.container = "JSON Lines"
        reading.note("Only the JSON on each line was read; lines without any were left out.")
        return read_json_lines(lines, reading, embedded=True)
    opens_with_header = layout and layout.regular and head.startswith((layout.header[0], '"'))
    # The rows of a table of errors look like a log's lines, and only its header does not.
    telling = head.partition("\n")[0] if layout and layout.known and len(layout.header) > 1 else head
    if layout and opens_with_header and not has_log_lines(telling) and _is_terse(layout.header):
        return read_delimited(lines, layout, reading)
    return read_prose(lines, head, reading, named=source.named)


def _unfenced(pieces: Iterator[str]) -> Iterator[str]:
    held = _FENCE.sub(r"\1", next(pieces), count=1)
    for piece in pieces:
        held += piece
        yield held[:-100]
        held = held[-100:]
    yield held.rstrip().removesuffix("```")


def _is_terse(header: list[str]) -> bool:
    """A sentence with commas in it is no header."""
    return all(len(cell.split()) <= 3 for cell in header)
