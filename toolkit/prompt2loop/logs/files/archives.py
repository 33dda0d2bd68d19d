"""Logs that are zip archives: Excel workbooks and Inspect's .eval files."""

import sys
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from prompt2loop.logs import limits
from prompt2loop.logs.files.grids import TITLE_ROWS, find_header, name_cells
from prompt2loop.logs.files.json_lines import not_json
from prompt2loop.logs.jsontext import decode_at
from prompt2loop.logs.logfile import Reading, Record
from prompt2loop.logs.tables.names import roles_named
from prompt2loop.records import InputError

# Inspect compresses its archives with Zstandard.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_DAMAGE = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, OSError, RuntimeError)


def read_archive(stream: BinaryIO, reading: Reading) -> Iterator[Record]:
    name = reading.file.name
    try:
        archive = zipfile.ZipFile(stream)
    except (*_DAMAGE, ValueError):
        raise InputError(
            f"{name} is a zip archive or workbook that is damaged or cut short. Export it again."
        ) from None
    members = archive.infolist()
    limits.check_expansion(sum(m.compress_size for m in members), sum(m.file_size for m in members), name)
    names = archive.namelist()
    if "xl/workbook.xml" in names:
        reading.container = "Excel"
        return _read_workbook(stream, reading)
    if "header.json" in names or "_journal/start.json" in names:
        return _read_samples(archive, reading)
    raise InputError(f"{name} is a zip archive, but no .xlsx workbook or Inspect log. Unpack it and give the folder.")


def _read_samples(archive: zipfile.ZipFile, reading: Reading) -> Iterator[Record]:
    # A sample that was run again is appended under the same name, and the later one counts.
    for member in {m.filename: m for m in archive.infolist() if m.filename.startswith("samples/")}.values():
        if member.is_dir():
            continue
        limits.check_record_size(member.file_size, reading.locate(member.filename))
        try:
            sample = decode_at(archive.read(member).decode("utf-8", "replace").strip(), 0)[0]
        except ValueError as error:
            reading.skip(member.filename, not_json(error))
        except _DAMAGE as error:
            reading.skip(member.filename, f"the archive is damaged ({error})")
        else:
            yield member.filename, sample if isinstance(sample, dict) else {}


def _read_workbook(stream: BinaryIO, reading: Reading) -> Iterator[Record]:
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(stream, read_only=True, data_only=True)
        yield from _read_sheets(workbook.worksheets, reading)
    except InputError:
        raise
    except (*_DAMAGE, ValueError, KeyError, TypeError, SyntaxError) as error:  # XML errors are SyntaxErrors
        raise InputError(f"{reading.file.name} is a damaged workbook ({error}). Save it again, or as CSV.") from None


def _read_sheets(sheets: list[Any], reading: Reading) -> Iterator[Record]:
    tables = []
    for sheet in sheets:
        sheet.reset_dimensions()  # many writers state them wrongly
        rows = enumerate(sheet.iter_rows(values_only=True), 1)
        top = list(islice(rows, TITLE_ROWS))
        at, _ = find_header([cells for _, cells in top], reading)
        if at >= 0:
            tables.append((sheet.title, top[at][1], chain(top[at + 1 :], rows)))
    with_calls = [table for table in tables if _has_calls(table[1], reading)] or tables[:1]
    if left_out := [sheet.title for sheet in sheets if sheet.title not in [title for title, _, _ in with_calls]]:
        reading.note(f"Sheets with no column of outputs were left out: {', '.join(left_out)}.")
    for title, header, body in with_calls:
        prefix = f"sheet {title}, " if len(sheets) > 1 else ""
        padding = (None,) * len(header)
        padded = ((f"{prefix}row {number}", (*cells, *padding[len(cells) :])) for number, cells in body)
        for where, fields in name_cells(header, padded, reading):
            yield where, {name: "" if cell is None else cell for name, cell in fields.items()}


def _has_calls(header: tuple[Any, ...], reading: Reading) -> bool:
    return any(cell in reading.columns.values() or roles_named(str(cell)) & {"output", "messages"} for cell in header)
