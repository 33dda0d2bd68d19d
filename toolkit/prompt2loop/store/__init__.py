"""An audit's work in one SQLite file."""

from pathlib import Path

from prompt2loop.runs import Ledger
from prompt2loop.store.configuration import approve, is_approved
from prompt2loop.store.database import AuditFile
from prompt2loop.store.documents import Documents
from prompt2loop.store.files import LogFiles, StoredFile
from prompt2loop.store.importing import import_logs
from prompt2loop.store.replies import StoredReplies
from prompt2loop.store.runs import read_ledger, read_texts

__all__ = ["Documents", "Store", "StoredFile", "approve", "import_logs", "is_approved"]


class Store:
    """With no path, nothing outlasts the process. Any thread may use it."""

    def __init__(self, path: Path | None) -> None:
        self.file = AuditFile(path)
        self.settings = Documents(self.file, "setting")
        self.prompts = Documents(self.file, "prompt")
        self.readings = Documents(self.file, "reading")  # the checks that each prompt's wording gave
        self.edits = Documents(self.file, "edit")
        self.history = Documents(self.file, "history")
        self.studies = Documents(self.file, "study")
        self.findings = Documents(self.file, "finding")
        self.suggestions = Documents(self.file, "suggestion")
        self.scans = Documents(self.file, "scan")
        self.logs = LogFiles(self.file, self.settings, self.scans)

    def ledger(self) -> Ledger:
        return read_ledger(self.file, self.logs.generation)

    def replies(self, model: str) -> StoredReplies:
        return StoredReplies(self.file, model)

    def system_prompts(self, limit: int) -> dict[str, int]:
        """The most used system prompts in the logs, each with its number of runs."""
        counts = self.file.query(
            "SELECT system, count(*) FROM runs WHERE system IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?", [limit]
        )
        texts = read_texts(self.file, (text for text, _ in counts))
        return {texts[text]: runs for text, runs in counts}
