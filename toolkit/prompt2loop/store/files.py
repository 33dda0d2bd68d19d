"""Import log files, so that no run is stored twice however often, and under whatever name, its log is loaded."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from prompt2loop.logs import LogFile, Logs
from prompt2loop.masking import environment_secrets
from prompt2loop.records import Run
from prompt2loop.store.database import AuditFile
from prompt2loop.store.documents import Documents, masked_json
from prompt2loop.store.runs import delete_runs, delete_unused_texts, write_runs

RECORDED = "recorded attempts"


@dataclass
class StoredFile:
    id: int
    log: LogFile
    origin: str = ""  # the file's full path, or an upload's name; empty for rows that came from Python
    chosen_columns: dict[str, str] = field(default_factory=dict)
    sequence: str = ""  # a hash of all its runs in order, by which a longer version of it is known
    lacks_inputs: bool = False


class LogFiles:
    def __init__(self, file: AuditFile, settings: Documents, scans: Documents) -> None:
        self._file = file
        self._settings = settings
        self._scans = scans

    @property
    def generation(self) -> int:
        """Changes whenever runs are removed, which moves those that come after them."""
        return int(self._settings.get("generation", 0))

    def all(self) -> list[StoredFile]:
        rows = self._file.query("SELECT id, details FROM files ORDER BY id")
        saved = [(file_id, json.loads(details)) for file_id, details in rows]
        return [
            StoredFile(**{**details, "id": file_id, "log": LogFile(**details["log"])}) for file_id, details in saved
        ]

    def run_counts(self) -> dict[int, int]:
        return dict(self._file.query("SELECT file, count(*) FROM runs GROUP BY file"))

    def add(self, logs: Logs, columns: Mapping[str, str] | None, *, uploaded: bool = False) -> bool:
        """Import all of the logs or none, and say whether anything was read."""
        changed = False
        with self._file.transaction():
            for log, runs in logs.by_file():
                origin = log.name if uploaded else log.path and str(Path(log.path).resolve())
                if not any(_is_current(known, log, columns) for known in self.all()):
                    self._add_file(StoredFile(self._next_id(), log, origin, dict(columns or {})), runs)
                    changed = True
        return changed

    def record(self, run: Run) -> None:
        with self._file.transaction():
            found = self._file.query("SELECT id FROM files WHERE name = ? AND digest = ''", [RECORDED])
            file_id = found[0][0] if found else self._next_id()
            if not found:
                self._save(StoredFile(file_id, LogFile(RECORDED, format="prompt2loop attempts")))
            write_runs(self._file, file_id, [run])

    def remove(self, stored: StoredFile) -> None:
        with self._file.transaction():
            self._file.change("DELETE FROM runs WHERE file = ?", [stored.id])
            self._file.change("DELETE FROM files WHERE id = ?", [stored.id])
            delete_unused_texts(self._file)
            self._settings.put("generation", self.generation + 1)
            self._scans.clear()

    def _add_file(self, new: StoredFile, runs: Iterator[Run]) -> None:
        known = self.all()
        write_runs(self._file, new.id, runs)
        ids, fingerprints = self._column("id", new), self._column("fingerprint", new)
        new.sequence = _sequence(fingerprints)
        new.lacks_inputs = bool(self._file.query("SELECT 1 FROM runs WHERE file = ? AND task_key IS NULL", [new.id]))
        grown_from = [old for old in known if old.log.runs and old.sequence == _sequence(fingerprints[: old.log.runs])]
        if grown_from:
            # The old rows stay where they are, so that nothing which was learned about them is lost.
            old = max(grown_from, key=lambda each: each.log.runs)
            delete_runs(self._file, ids[: old.log.runs])
            self._file.change("UPDATE runs SET file = ? WHERE file = ?", [new.id, old.id])
            self._file.change("DELETE FROM files WHERE id = ?", [old.id])
        for old in self.all():
            if old.log.digest == new.log.digest or (old.origin == new.origin != "" and self._is_edit(old, new)):
                self.remove(old)
        if known:
            self._drop_overlap(new, ids[0] if ids else 0)
        self._make_way_for(new)
        self._save(new)

    def _is_edit(self, old: StoredFile, new: StoredFile) -> bool:
        """Whether a file was corrected, and not replaced with the next day's log."""
        before, after = Counter(self._column("identity", old)), Counter(self._column("identity", new))
        return (before & after).total() * 2 >= min(before.total(), after.total())

    def _drop_overlap(self, new: StoredFile, first_id: int) -> None:
        """Exports of overlapping days hold the same calls. Only a time tells those from a second, equal call."""
        elsewhere = "SELECT fingerprint FROM runs WHERE file != ?1 AND time IS NOT NULL"
        repeated = f"SELECT id FROM runs WHERE file = ?1 AND id >= ?2 AND fingerprint IN ({elsewhere})"
        if ids := [run_id for (run_id,) in self._file.query(repeated, [new.id, first_id])]:
            delete_runs(self._file, ids)
            new.log.notes.append(f"{len(ids):,} of its runs were already read from another log, and count once.")

    def _make_way_for(self, new: StoredFile) -> None:
        """Users pick a log by its name, so an earlier one of the same name gets a number."""
        known = self.all()
        for old in known:
            if old.log.name == new.log.name:
                taken = {each.log.name for each in known}
                names = (
                    f"{old.log.name} (earlier{f' {number}' * (number > 1)})" for number in range(1, len(known) + 2)
                )
                old.log.name = next(name for name in names if name not in taken)
                self._save(old)

    def _column(self, name: str, stored: StoredFile) -> list[int]:
        rows = self._file.query(f"SELECT {name} FROM runs WHERE file = ? ORDER BY id", [stored.id])
        return [value for (value,) in rows]

    def _next_id(self) -> int:
        return int(self._file.query("SELECT coalesce(max(id), 0) + 1 FROM files")[0][0])

    def _save(self, stored: StoredFile) -> None:
        details = masked_json(asdict(stored), environment_secrets())
        name = json.loads(details)["log"]["name"].encode(errors="replace").decode()
        self._file.change("REPLACE INTO files VALUES (?, ?, ?, ?)", [stored.id, name, stored.log.digest, details])


def _is_current(known: StoredFile, log: LogFile, columns: Mapping[str, str] | None) -> bool:
    if known.log.digest != log.digest or columns not in (None, known.chosen_columns):
        return False
    # The file that holds its inputs, as a batch's does, may have come with it this time.
    return not known.lacks_inputs or bool(known.chosen_columns)


def _sequence(fingerprints: Sequence[int]) -> str:
    return hashlib.sha256(str(fingerprints).encode()).hexdigest()[:32]
