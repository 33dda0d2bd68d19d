"""Import logs so that no run is stored twice, however often and under whatever name its log is loaded."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from prompt2loop.logs import LogFile, Logs
from prompt2loop.records import Run
from prompt2loop.store.files import LogFiles, StoredFile
from prompt2loop.store.runs import delete_runs, write_runs


def import_logs(files: LogFiles, logs: Logs, columns: Mapping[str, str] | None, *, uploaded: bool = False) -> bool:
    """Import all of the logs or none, and say whether anything was read."""
    with files.file.transaction():
        work = _Import(files)

        def add(log: LogFile, runs: Iterator[Run]) -> None:
            origin = log.name if uploaded else log.path and str(Path(log.path).resolve())
            work.add(StoredFile(files.next_id(), log, origin, dict(columns or {})), runs)

        scorable = []
        for log, runs in logs.by_file():
            current = next((known for known in work.known.values() if _is_current(known, log, columns)), None)
            if current is None:
                add(log, runs)
            elif current.log.format == "Langfuse":
                scorable.append((log, runs))
        if any(new.log.format == "Langfuse scores" for new in work.added):  # they may judge runs that were read before
            for log, runs in scorable:
                add(log, runs)
        work.finish()
    return bool(work.added)


def _is_current(known: StoredFile, log: LogFile, columns: Mapping[str, str] | None) -> bool:
    if known.log.digest != log.digest or columns not in (None, known.chosen_columns):
        return False
    return not known.incomplete or (columns is None and bool(known.chosen_columns))


class _Import:
    """Each file is written whole, and then compared with those before it: what it is cannot be told sooner."""

    def __init__(self, files: LogFiles) -> None:
        self._files = files
        self._file = files.file
        self._last_old_run = self._file.query("SELECT coalesce(max(id), 0) FROM runs")[0][0]
        self._superseded: list[StoredFile] = []
        self.known = {stored.id: stored for stored in files.all()}
        self.added: list[StoredFile] = []

    def add(self, new: StoredFile, runs: Iterator[Run]) -> None:
        write_runs(self._file, new.id, runs)
        self._files.save(new)  # takes its id
        fingerprints = self._column("fingerprint", new)
        new.first = fingerprints[0] if fingerprints else None
        # The file that holds its inputs, as a batch's does, may come with it next time.
        new.incomplete = bool(self._file.query("SELECT 1 FROM runs WHERE file = ? AND task_key IS NULL", [new.id]))
        for old in list(self.known.values()):
            same_file = old.log.digest == new.log.digest or old.origin == new.origin != ""
            earlier = self._column("fingerprint", old) if old.first == new.first is not None else None
            if earlier and earlier == fingerprints[: len(earlier)]:
                self._grow(old, new, len(earlier))
                fingerprints = []
            elif same_file and (old.log.digest == new.log.digest or self._is_edit(old, new)):
                self._superseded.append(self.known.pop(old.id))
            elif earlier and fingerprints and fingerprints == earlier[: len(fingerprints)]:
                self._share(new, self._column("id", new))
                fingerprints = []
        self._make_way_for(new)
        self.known[new.id] = new
        self.added.append(new)

    def finish(self) -> None:
        if self.added and len(self.known) > 1:
            self._drop_overlap()
        if self._superseded:
            self._files.remove(*self._superseded)
        for new in self.added:
            if new.id in self.known:
                self._files.save(new)

    def _grow(self, old: StoredFile, new: StoredFile, known_runs: int) -> None:
        """The old rows stay where they are, so that nothing which was learned about them is lost."""
        delete_runs(self._file, self._column("id", new)[:known_runs])
        self._file.change("UPDATE runs SET file = ? WHERE file = ?", [new.id, old.id])
        self._file.change("DELETE FROM files WHERE id = ?", [old.id])
        del self.known[old.id]

    def _is_edit(self, old: StoredFile, new: StoredFile) -> bool:
        """Whether a file was corrected, and not replaced with the next day's log."""
        before, after = Counter(self._column("identity", old)), Counter(self._column("identity", new))
        return (before & after).total() * 2 >= min(before.total(), after.total())

    def _drop_overlap(self) -> None:
        """Exports of overlapping days hold the same calls. Only a time tells those from a second, equal call."""
        holder: dict[int, int] = {}
        repeated: dict[int, list[int]] = {}
        timed = self._file.query("SELECT id, file, fingerprint FROM runs WHERE time IS NOT NULL ORDER BY id")
        for run_id, file_id, fingerprint in timed:
            is_repeat = file_id in self.known and holder.setdefault(fingerprint, file_id) != file_id
            if is_repeat and run_id > self._last_old_run:
                repeated.setdefault(file_id, []).append(run_id)
        for file_id, ids in repeated.items():
            self._share(self.known[file_id], ids)

    def _share(self, new: StoredFile, ids: list[int]) -> None:
        delete_runs(self._file, ids)
        new.shared += len(ids)
        new.log.notes.append(f"{len(ids):,} of its runs were already read from another log, and count once.")

    def _make_way_for(self, new: StoredFile) -> None:
        """Users pick a log by its name, so an earlier one of the same name gets a number."""
        for old in self.known.values():
            if old.log.name == new.log.name:
                taken = {each.log.name for each in self.known.values()}
                names = (f"{new.log.name} (earlier{f' {number}' * (number > 1)})" for number in count(1))
                old.log.name = next(name for name in names if name not in taken)
                self._files.save(old)

    def _column(self, name: str, stored: StoredFile) -> list[int]:
        rows = self._file.query(f"SELECT {name} FROM runs WHERE file = ? ORDER BY id", [stored.id])
        return [value for (value,) in rows]
