"""JSON documents in an audit file: decisions, prompt versions, studies, findings, replies and cached scans."""

import json
from collections.abc import Mapping
from typing import Any

from prompt2loop.masking import environment_secrets, mask_strings
from prompt2loop.store.database import AuditFile


class Documents:
    """The documents of one kind, by key, in the order in which they were first put."""

    def __init__(self, file: AuditFile, kind: str) -> None:
        self._file = file
        self._kind = kind

    def get(self, key: str, default: Any = None) -> Any:
        rows = self._file.query("SELECT value FROM documents WHERE kind = ? AND key = ?", [self._kind, key])
        return json.loads(rows[0][0]) if rows else default

    def put(self, key: str, value: Any) -> None:
        self._file.change(
            "INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
            [self._kind, key, masked_json(value, environment_secrets())],
        )

    def put_all(self, values: Mapping[str, Any]) -> None:
        with self._file.transaction():
            for key, value in values.items():
                self.put(key, value)

    def names(self) -> list[str]:
        rows = self._file.query("SELECT key FROM documents WHERE kind = ? ORDER BY rowid", [self._kind])
        return [key for (key,) in rows]

    def values(self) -> list[Any]:
        rows = self._file.query("SELECT value FROM documents WHERE kind = ? ORDER BY rowid", [self._kind])
        return [json.loads(value) for (value,) in rows]

    def delete(self, key: str) -> None:
        self._file.change("DELETE FROM documents WHERE kind = ? AND key = ?", [self._kind, key])

    def clear(self) -> None:
        self._file.change("DELETE FROM documents WHERE kind = ?", [self._kind])


def masked_json(value: Any, secrets: tuple[str, ...]) -> str:
    # Strings are masked before they are escaped: in JSON, "\nsk-…" hides the start of the key.
    return json.dumps(mask_strings(value, secrets, keys=True), separators=(",", ":"), default=str)
