"""Read the settings of someone else's audit file, which is neither migrated nor changed."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from prompt2loop.records import InputError
from prompt2loop.store.migrations import APPLICATION_ID, FORMAT


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def peek_at_settings(path: Path) -> dict[str, Any]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            application, version = database.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if application != APPLICATION_ID:
                raise InputError(f"{path.name} is another program's SQLite database. Give an audit file.")
            if version > FORMAT:
                raise InputError(f"{path.name} has format {version}, from a newer prompt2loop. Upgrade to read it.")
            rows = database.execute("SELECT key, value FROM documents WHERE kind = 'setting'")
            return {key: json.loads(value) for key, value in rows}
    except (sqlite3.Error, json.JSONDecodeError, TypeError) as error:
        raise InputError(f"{path.name} is damaged or in use ({error}). Ask for another copy.") from error
