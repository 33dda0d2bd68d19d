"""JSON documents of any size, read one record at a time.

The standard decoder parses every value. This module only steps through the arrays and objects around the records, so
that it can go on after a broken one and accept the NaN that Python writes; streaming parsers do neither.
"""

import json
import re
from collections import deque
from collections.abc import Generator, Iterator
from itertools import chain, islice
from typing import Any

from prompt2loop.logs import limits
from prompt2loop.logs.files.wrappers import as_record, likeness, listed, lists_in, records_in, shared_fields
from prompt2loop.logs.jsontext import TooDeep, decode_record
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading, Record

_READ_WHOLE = 4 * limits.MEGABYTE
_DEEPEST_WRAPPER = 4
_PARTS_OF_A_RECORD = frozenset(["messages", "history", "trajectory", "traj"])
_PARTS_OF_A_TRACE = frozenset(["spans", "observations"])
_SPACE = re.compile(r"(?:[\s,\ufeff]+|//[^\n]*\n)*")
_OPENING = re.compile(r'\{\s*"[^"\n]{0,100}"')


class _TooLong(ValueError):
    pass


class _Cursor:
    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self.pieces, self.name = pieces, name
        self.text = ""
        self.at = 0
        self._line, self._counted = 1, 0

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self._line

    def extend(self) -> bool:
        """Drop what has been read, and at least double what has not. False at the end of the file."""
        rest = [self.text[self.at :]]
        added = 0
        for piece in self.pieces:
            rest.append(piece)
            added += len(piece)
            if added > len(rest[0]):
                break
        self._line = self.line
        self.text, self.at, self._counted = "".join(rest), 0, 0
        return added > 0

    def peek(self) -> str:
        """The next character that is neither space nor a comma, or "" at the end."""
        while True:
            space = _SPACE.match(self.text, self.at)
            self.at = space.end() if space else self.at
            if self.at < len(self.text) or not self.extend():
                return self.text[self.at : self.at + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self.at += found
        return found

    def value(self, longest: int | None = None) -> Any:
        """Decode the next value. If that fails, the cursor stays before it."""
        self.peek()
        while True:
            try:
                value, end = decode_record(self.text, self.at)
            except json.JSONDecodeError as error:
                unfinished = error.msg.startswith("Unterminated") or error.pos > len(self.text) - 16
                if unfinished and longest and len(self.text) - self.at > longest:
                    raise _TooLong from None
                limits.check_record_size(
                    len(self.text) - self.at if unfinished else 0, f"{self.name}, line {self.line}"
                )
                if not unfinished or not self.extend():
                    raise
            else:
                size = end - self.at
                if size > limits.RECORD_SIZE:
                    limits.check_record_size(size, f"{self.name}, line {self.line}")
                # A number at the end of a piece may go on in the next.
                if size > 32 or end < len(self.text) - 2 or not self.extend():
                    self.at += size
                    return value

    def opening(self) -> str:
        """How the next object starts, with its indentation. Its siblings start the same way."""
        match = _OPENING.match(self.text, self.at)
        before = self.text[max(0, self.at - 80) : self.at]
        indented = before[len(before.rstrip(" \t")) - 1 :]
        return indented + "{" if indented.startswith("\n") else match[0] if match else ""

    def skip_to(self, opening: str) -> None:
        self.at = min(self.at + 1, len(self.text))
        while not opening or (found := self.text.find(opening, self.at)) < 0:
            self.at = max(self.at, len(self.text) - len(opening))
            if not self.extend():
                self.at = len(self.text)
                return
        self.at = found


def read_json_document(pieces: Iterator[str], reading: Reading) -> Iterator[Record]:
    cursor = _Cursor(pieces, reading.file.name)
    count = 0
    while cursor.peek():
        count += 1
        line = f"line {cursor.line}"
        try:
            yield from _read_value(cursor, line if count > 1 else "", reading)
        except ValueError as error:
            reading.skip(f"line {cursor.line}", error)
            cursor.skip_to("\n{")


def _read_value(cursor: _Cursor, where: str, reading: Reading) -> Iterator[Record]:
    try:
        value = cursor.value(_READ_WHOLE)
    except (_TooLong, json.JSONDecodeError, TooDeep):
        if cursor.take("["):
            yield from _read_array(cursor, "", reading)
            return
        if not cursor.take("{"):
            raise BrokenRecord("it is not JSON") from None
        streamed: list[Fields] = []
        value = yield from _read_object(cursor, "", streamed, reading)
        if streamed:
            for path, items in lists_in(value):
                if _is_alike(items[0], streamed[0], reading):
                    yield from listed(items, path, shared_fields(value, path, items[0]), reading)
            return
    yield from records_in(value, where, reading)


def _read_object(
    cursor: _Cursor, path: str, streamed: list[Fields], reading: Reading
) -> Generator[Record, None, Fields]:
    """Stream the arrays that are too long or too broken to decode, and return the other fields.

    `streamed` gets the first record of each such array.
    """
    fields: Fields = {}
    while not cursor.take("}"):
        if streamed and not cursor.peek():
            break  # the array has already reported the cut
        key = cursor.value()
        if not isinstance(key, str) or not cursor.take(":"):
            raise BrokenRecord("it is not valid JSON (expecting a name and a colon)")
        part = key in _PARTS_OF_A_RECORD or (key in _PARTS_OF_A_TRACE and fields.keys() & {"trace", "id", "traceID"})
        try:
            fields[key] = cursor.value(None if part else _READ_WHOLE // 4)
        except (_TooLong, json.JSONDecodeError, TooDeep):
            if not part and cursor.take("["):
                records = _read_array(cursor, f"{path}{key}, ", reading)
                opening = list(islice(records, 1))
                streamed.append(opening[0][1] if opening else {})
                if streamed[-1] is streamed[0] or _is_alike(streamed[-1], streamed[0], reading):
                    shared = shared_fields(fields, path + key, streamed[-1])
                    yield from ((where, shared | record) for where, record in chain(opening, records))
                else:
                    reading.note(f"`{path}{key}` was left out: its records are unlike those of the first long list.")
                    deque(records, maxlen=0)
            elif path.count(".") < _DEEPEST_WRAPPER and cursor.take("{"):
                fields[key] = yield from _read_object(cursor, f"{path}{key}.", streamed, reading)
            else:
                fields[key] = cursor.value()
    return fields


def _is_alike(item: Any, first: Fields, reading: Reading) -> bool:
    """A failed call may have an error in place of its output, so half of the same fields will do."""
    fields = as_record(item) or {}
    return likeness(fields, reading) >= 2 or 2 * len(fields.keys() & first.keys()) >= max(1, len(fields))


def _read_array(cursor: _Cursor, path: str, reading: Reading) -> Iterator[Record]:
    number = 0
    opening = ""
    while not cursor.take("]"):
        if not cursor.peek():
            reading.skip(f"{path}record {number + 1}", "the file is cut short here")
            return
        number += 1
        where = f"{path}record {number}"
        opening = opening or cursor.opening()
        try:
            item = cursor.value()
        except ValueError as error:
            reading.skip(f"{where} (line {cursor.line})", error)
            cursor.skip_to(opening)
            if not cursor.peek():
                return
            continue
        if fields := as_record(item):
            yield where, fields
        elif item is not None and item != {}:
            reading.skip(where, "it is not a JSON object")
