"""JSON Lines, also with a logger's prefix before each record."""

import re
from collections.abc import Iterable, Iterator

from prompt2loop.logs.files.wrappers import likeness, records_in
from prompt2loop.logs.jsontext import decode_record, unpacked
from prompt2loop.logs.logfile import Reading, Record

_OBJECT_START = re.compile(r"\{\s*[\"']")
_WHOLE_LINE = re.compile(r"\{.*\}|\[\s*\{.*\]")
_PADDING = " \t\r\n\ufeff\x1e\x00"
_SHAPES_KEPT = 1000


def is_json_lines(head: str) -> bool:
    found = [line for line in re.split(r"[\r\n]+", head, maxsplit=50)[:50] if line.strip()]
    whole = [bool(_WHOLE_LINE.fullmatch(line.strip(_PADDING))) for line in found]
    return len(found) > 1 and (whole[0] or (2 * sum(whole) >= len(found) and found[0].strip() not in "[{"))


def has_embedded_calls(head: str, reading: Reading) -> bool:
    starts = (line[match.start() :] for line in head.splitlines()[:200] if (match := _OBJECT_START.search(line)))
    return any(likeness(unpacked(text), reading) >= 2 for text in starts)


def read_json_lines(lines: Iterable[str], reading: Reading, *, embedded: bool = False) -> Iterator[Record]:
    # Looking for a wrapper costs more than parsing the line, and the answer is the same for the same keys.
    plain_shapes: set[tuple[str, ...]] = set()
    for number, line in enumerate(lines, 1):
        line = line.strip(_PADDING)
        if embedded and (start := _OBJECT_START.search(line)):
            line = line[start.start() :]
        elif embedded or not line or line.startswith(("#", "//")):
            continue
        where = f"line {number}"
        for value in _values(line, where, reading):
            if type(value) is dict and tuple(value) in plain_shapes:
                yield where, value
                continue
            for record in records_in(value, where, reading):
                if record[1] is value and len(plain_shapes) < _SHAPES_KEPT:
                    plain_shapes.add(tuple(record[1]))
                yield record


def _values(line: str, where: str, reading: Reading) -> list[object]:
    """Usually one. Two writers that share a file can leave two on a line."""
    values: list[object] = []
    end = 0
    try:
        while end < len(line):
            value, end = decode_record(line, end)
            values.append(unpacked(value) if type(value) is str else value)
            if type(value) not in (dict, list, str):
                break
            while end < len(line) and line[end] in ", \t\ufeff":
                end += 1
    except ValueError as error:
        if not values and not isinstance(literal := unpacked(line), str):
            return [literal]
        reading.skip(where, error)
    return values
