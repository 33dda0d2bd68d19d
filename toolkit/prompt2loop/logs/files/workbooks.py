"""The tables in an Excel workbook."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any, BinaryIO

from prompt2loop.logs.files.grids import TITLE_ROWS, find_header, name_cells
from prompt2loop.logs.logfile import Reading, Record
from prompt2loop.logs.tables.names import roles_named

_Row = tuple[int, tuple[Any, ...]]

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_MOST_MERGED_CELLS = 1_000_000  # openpyxl makes an object of each


def _merges_rows(sheets: Iterable[IO[bytes]], reading: Reading) -> bool:
    """Whether the sheets' XML has a cell that spans rows."""
    from openpyxl.worksheet.cell_range import CellRange

    sizes = [CellRange(cells.decode()).size for sheet in sheets for cells in _merged_ranges(sheet)]
    if sum(size["rows"] * size["columns"] for size in sizes) > _MOST_MERGED_CELLS:
        reading.note("So many cells are merged that each value was taken for its first row only.")
        return False
    return any(size["rows"] > 1 for size in sizes)


def _merged_ranges(sheet: IO[bytes]) -> set[bytes]:
    found, tail = set(), b""
    with sheet:
        while chunk := sheet.read(1 << 20):
            found.update(_MERGED.findall(tail + chunk))
            tail = chunk[-50:]
    return found


def read_workbook(stream: BinaryIO, sheet_files: Iterable[IO[bytes]], reading: Reading) -> Iterator[Record]:
    """openpyxl shows merged cells only in a workbook that it holds in memory, so all others are streamed."""
    from openpyxl import load_workbook

    merged = _merges_rows(sheet_files, reading)
    sheets: list[Any] = load_workbook(stream, read_only=not merged, data_only=True).worksheets
    tables = []
    for sheet in sheets:
        if not merged:
            sheet.reset_dimensions()  # many writers state them wrongly
        rows = enumerate(sheet.iter_rows(values_only=True), 1)
        top = list(islice(rows, TITLE_ROWS))
        at, _ = find_header([cells for _, cells in top], reading)
        if at >= 0:
            body: Iterable[_Row] = chain(top[at + 1 :], rows)
            tables.append((sheet.title, top[at][1], _filled_down(body, sheet) if merged else body))
    with_calls = [table for table in tables if _has_calls(table[1], reading)] or tables[:1]
    if left_out := [sheet.title for sheet in sheets if sheet.title not in [title for title, _, _ in with_calls]]:
        reading.note(f"Sheets with no column of outputs were left out: {', '.join(left_out)}.")
    for title, header, body in with_calls:
        prefix = f"sheet {title}, " if len(sheets) > 1 else ""
        padding = (None,) * len(header)
        padded = ((f"{prefix}row {number}", (*cells, *padding[len(cells) :])) for number, cells in body)
        for where, fields in name_cells(header, padded, reading):
            yield where, {name: "" if cell is None else cell for name, cell in fields.items()}


def _filled_down(rows: Iterable[_Row], sheet: Any) -> Iterator[_Row]:
    """A text or a verdict in a merged cell holds for all its rows. A number may be their total, and counts once."""
    last_rows = {(cells.min_row, cells.min_col): cells.max_row for cells in sheet.merged_cells.ranges}
    held: dict[int, tuple[Any, int]] = {}
    for number, cells in rows:
        for column, cell in enumerate(cells, 1):
            if (number, column) in last_rows and isinstance(cell, str | bool):
                held[column] = cell, last_rows[number, column]
        filled = {column: cell for column, (cell, last) in held.items() if number <= last}
        is_empty = all(cell is None for cell in cells)
        yield number, cells if is_empty else tuple(filled.get(column, cell) for column, cell in enumerate(cells, 1))


def _has_calls(header: tuple[Any, ...], reading: Reading) -> bool:
    return any(cell in reading.columns.values() or roles_named(str(cell)) & {"output", "messages"} for cell in header)
