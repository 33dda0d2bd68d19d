"""One connection to an audit file, shared by every thread."""

import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from prompt2loop.records import InputError
from prompt2loop.store.migrations import APPLICATION_ID, FORMAT, migrations

_SECONDS_TO_WAIT_FOR_OTHER_PROCESSES = 30


class AuditFile:
    """An open audit file of the current format; with no path, one that disappears when it is closed."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        # Writers take turns for a whole transaction, but readers only for a statement, so an import blocks no reader.
        self._transaction = threading.RLock()
        self._statement = threading.RLock()
        with self._explained():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            # Unlike ":memory:", the empty name lets SQLite spill a large log to a temporary file.
            self._connection = sqlite3.connect(
                path or "", timeout=_SECONDS_TO_WAIT_FOR_OTHER_PROCESSES, isolation_level=None, check_same_thread=False
            )
            self.close = weakref.finalize(self, self._connection.close)
            self._db = Database(self._connection, execute_plugins=False)
            self._db.execute("PRAGMA trusted_schema = OFF")
            self._bring_up_to_date()

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._statement, self._explained():
            return self._db.execute(sql, parameters).fetchall()

    def change(self, sql: str, parameters: Sequence[Any] = ()) -> None:
        self.change_many(sql, [parameters])

    def change_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction(), self._statement, self._explained():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make the enclosed changes all or not at all. An inner transaction is part of the outer one."""
        with self._transaction:
            if self._connection.in_transaction:
                yield
                return
            self.query("BEGIN IMMEDIATE")
            try:
                yield
                self.query("COMMIT")
            except BaseException:
                with self._statement:
                    self._connection.rollback()
                raise

    def outside_changes(self) -> int:
        """A number that changes whenever another connection writes to the file."""
        return int(self.query("PRAGMA data_version")[0][0])

    def _bring_up_to_date(self) -> None:
        application, version, tables = self.query(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )[0]
        if application != APPLICATION_ID and tables:
            raise InputError(f"{self.path} is another program's SQLite database. Give db= a new file name.")
        if version > FORMAT:
            raise InputError(
                f"{self.path} has format {version}, and this prompt2loop reads formats up to {FORMAT}. "
                "Upgrade with: pip install --upgrade prompt2loop"
            )
        if migrations.pending(self._db) or version < FORMAT:
            with self.transaction():
                migrations.apply(self._db)
                self.query(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"Cannot create {self.path}: {error.strerror}. Give db= another path.") from error
        except sqlite3.DatabaseError as error:
            problem = _PROBLEMS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if problem is None:
                raise
            raise InputError(f"{self.path or 'The temporary audit file'} {problem}") from error


_PROBLEMS = {
    sqlite3.SQLITE_NOTADB: "is not an audit file. Give db= a new file name, or a file that prompt2loop wrote.",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a copy, or give db= a new file name.",
    sqlite3.SQLITE_CANTOPEN: 'cannot be opened. Give db= a file in a folder that you can write to, or ":memory:".',
    sqlite3.SQLITE_READONLY: "is read-only. Copy it to a folder that you can write to, and open the copy.",
    sqlite3.SQLITE_BUSY: "is being written by another process. Try again when that has finished.",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk and its free space, and try again.",
}
