"""Rows of cells, from CSV or a sheet: find the header, and name the cells under it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from prompt2loop.logs.formats.promptfoo_csv import OUTPUT_COLUMN
from prompt2loop.logs.logfile import Reading, Record
from prompt2loop.logs.tables.names import roles_named

TITLE_ROWS = 30

_NAME = re.compile(r"[^\W\d][\w .()/$%#?\[\]-]{0,40}")
_UNIT = re.compile(r"[\[(]?(?:[$€£%#]|:?-*:?|usd|m?s|sec|tokens|text|utc)[\])]?", re.IGNORECASE)  # or a rule of dashes
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


def find_header(rows: Sequence[Sequence[Any]], reading: Reading) -> tuple[int, int]:
    """Which row is the header, and how many columns it names that are known. -1 if no row can be one."""
    chosen = set(reading.columns.values())
    named = [list(filter(None, map(_text, row))) for row in rows]
    scores = [sum(2 if cell in chosen else _weight(cell) for cell in set(row)) for row in named]
    widths = Counter(len(row) for row, cells in zip(rows, named, strict=True) if len(cells) > 1)
    usual = widths.most_common(1)[0][0] if widths else 0
    for at, cells in enumerate(named):
        wide = len(cells) > 1 and len(rows[at]) >= usual - 1
        if scores[at] and scores[at] == max(scores) and (wide or scores[at] > 1):
            return at, scores[at]
        # A row of data can name roles by chance ("error", "answer"), so a plausible header above it wins.
        full = len(set(cells)) == usual > 2 and all(map(_NAME.fullmatch, cells[:3]))
        if (wide and scores[at] > 1 and 2 * len(cells) > len(rows[at])) or (full and (scores[at] or max(scores) == 1)):
            return at, scores[at]
    for at, cells in enumerate(named):
        if len(cells) > 1 and len(rows[at]) == usual and all(map(_NAME.fullmatch, cells)):
            return at, 0
    return -1, 0


def _weight(name: str) -> int:
    """How much a cell says that its row is the header. One of promptfoo's columns settles it."""
    if OUTPUT_COLUMN.fullmatch(name):
        return 2 if "{{" in name else ":" in name.partition("]")[0].strip("[0123456789-: ,.TZ")
    return len(name) < 60 and (bool(roles_named(name)) or name.lower() in ("role", "speaker"))


def name_cells(header: Sequence[Any], rows: Iterable[tuple[str, Sequence[Any]]], reading: Reading) -> Iterator[Record]:
    names = _distinct(header)
    width = len(names)
    ragged = False
    for at, (where, cells) in enumerate(rows):
        if at == 0 and any(cells) and all(_UNIT.fullmatch(_text(cell)) for cell in cells):
            continue
        if not any(cells) and all(cell in (None, "") for cell in cells):
            continue
        if cells[0] == header[0] and list(cells) == list(header):
            continue  # exports that were joined end to end
        if len(cells) > width and any(cell not in (None, "") for cell in cells[width:]):
            reading.skip(where, f"it has {len(cells)} cells, and the header has {width}; a quote may be missing")
        elif isinstance(cells[0], str) and len(cells[0]) < 14 and _is_no_call(cells):
            if cells[0].strip():
                reading.note(f"{where.capitalize()} holds totals, and was left out.")
        else:
            if len(cells) < width and not ragged:
                ragged = True
                reading.note(
                    f"Some rows have fewer cells than the header, first {where}. The rest were taken as empty."
                )
            yield where, dict(zip(names, cells, strict=False))


def _is_no_call(cells: Sequence[Any]) -> bool:
    if not (label := cells[0].strip()):
        return not any(map(_text, cells))
    is_total = _TOTAL.fullmatch(label) and any(cell in (None, "") for cell in cells)
    return bool(is_total) and not any(re.search(r"[^\W\d]", str(cell or "")) for cell in cells[1:])


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _distinct(header: Sequence[Any]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for at, cell in enumerate(header, 1):
        name = _text(cell).strip(" \ufeff") or f"column {at}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
