"""The logs that an audit holds."""

import json
from dataclasses import asdict, dataclass, field

from prompt2loop.logs import LogFile
from prompt2loop.masking import environment_secrets
from prompt2loop.records import Run
from prompt2loop.store.database import AuditFile
from prompt2loop.store.documents import Documents, masked_json
from prompt2loop.store.runs import delete_unused_texts, write_runs

_RECORDED = "recorded attempts"


@dataclass
class StoredFile:
    id: int
    log: LogFile
    origin: str = ""  # the file's full path, or an upload's name; empty for rows that came from Python
    chosen_columns: dict[str, str] = field(default_factory=dict)
    first: int | None = None  # the fingerprint of its first run, which a longer version of it shares
    shared: int = 0  # runs that are stored under another log
    incomplete: bool = False  # reading it again may give more, although it has not changed


class LogFiles:
    def __init__(self, file: AuditFile, settings: Documents, scans: Documents) -> None:
        self.file = file
        self._settings = settings
        self._scans = scans

    @property
    def generation(self) -> int:
        """Changes whenever runs are removed, which moves those that come after them."""
        return int(self._settings.get("generation", 0))

    def all(self) -> list[StoredFile]:
        saved = [json.loads(details) for (details,) in self.file.query("SELECT details FROM files ORDER BY id")]
        return [StoredFile(**{**details, "log": LogFile(**details["log"])}) for details in saved]

    def run_counts(self) -> dict[int, int]:
        return dict(self.file.query("SELECT file, count(*) FROM runs GROUP BY file"))

    def next_id(self) -> int:
        return int(self.file.query("SELECT coalesce(max(id), 0) + 1 FROM files")[0][0])

    def save(self, stored: StoredFile) -> None:
        details = masked_json(asdict(stored), environment_secrets())
        name = json.loads(details)["log"]["name"].encode(errors="replace").decode()
        self.file.change("REPLACE INTO files VALUES (?, ?, ?, ?)", [stored.id, name, stored.log.digest, details])

    def record(self, run: Run) -> None:
        with self.file.transaction():
            found = self.file.query("SELECT id FROM files WHERE name = ? AND digest = ''", [_RECORDED])
            file_id = found[0][0] if found else self.next_id()
            if not found:
                self.save(StoredFile(file_id, LogFile(_RECORDED, format="prompt2loop attempts")))
            write_runs(self.file, file_id, [run])

    def remove(self, *files: StoredFile) -> None:
        with self.file.transaction():
            self.file.change_many("DELETE FROM runs WHERE file = ?", [[stored.id] for stored in files])
            self.file.change_many("DELETE FROM files WHERE id = ?", [[stored.id] for stored in files])
            delete_unused_texts(self.file)
            self._settings.put("generation", self.generation + 1)
            self._scans.clear()
            for stored in self.all():
                if stored.shared:
                    stored.incomplete = True
                    self.save(stored)
