"""What the systems behind the samples make of a reply. They know the answers, which no checker does."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from prompt2loop.answers import wrong_fields
from prompt2loop.checks.reading.fences import unfenced

# From a reply and the expected answer to an error text, or None if the reply is right.
Marking = Callable[[str, str], str | None]

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)
_MOST_INSTRUCTIONS = 5_000_000


def mark_invoice(output: str, expected: str) -> str | None:
    """An importer that takes off a code fence and nothing else, and a ledger that it is reconciled with."""
    try:
        invoice, ledger = json.loads(unfenced(output)), json.loads(expected)
    except json.JSONDecodeError as error:
        return f"JSONDecodeError: {error}"
    if not isinstance(invoice, dict) or set(invoice) != set(ledger):
        return "ImportError: the columns do not match the ledger's"
    if not isinstance(invoice["total"], int | float):
        return "TypeError: total is not a number"
    wrong = wrong_fields(output, expected)
    return f"ReconciliationError: {wrong[0].field} differs from the ledger" if wrong else None


def mark_query(database: Path, output: str, expected: str) -> str | None:
    try:
        return None if _rows(database, output) == _rows(database, expected) else "The query returned the wrong rows"
    except (sqlite3.Error, ValueError) as error:
        return f"sqlite3.{type(error).__name__}: {error}"


def same_rows(database: Path, output: str, expected: str) -> bool:
    return mark_query(database, output, expected) is None


def _rows(database: Path, query: str) -> Counter[Any]:
    """Run a model's query on a fresh copy in memory, where it can only read, and not for long."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(database.read_text(encoding="utf-8"))
        connection.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
        connection.set_progress_handler(lambda: 1, _MOST_INSTRUCTIONS)
        return Counter(connection.execute(query))
