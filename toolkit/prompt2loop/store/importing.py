"""Import logs so that each run is stored once and none is lost, however often and under whatever name a log comes."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from prompt2loop.logs import Cuts, LogFile, Logs
from prompt2loop.records import CUT_BY_EXPORT, Run
from prompt2loop.store.files import LogFiles, StoredFile
from prompt2loop.store.matching import Entry, Pairs, StoredRuns, pair_edits
from prompt2loop.store.runs import Update, delete_repeats, merge_runs, read_columns, write_runs


def import_logs(
    files: LogFiles, logs: Logs, *, uploaded: bool = False, known_only: bool = False, unless_removed: bool = False
) -> bool:
    """Import all of the logs or none, and say whether anything was read. `known_only` passes over changed files."""

    def origin_of(log: LogFile) -> str:
        return log.name if uploaded else log.path and str(Path(log.path).resolve())

    def recall(log: LogFile) -> Mapping[str, str]:
        """The columns that the user chose for this file, or for a table with the same header."""
        origin = origin_of(log)
        for old in reversed(work.known.values()):
            same_header = old.log.chosen and old.log.columns == log.columns != []
            if same_header or old.log.digest == log.digest or old.origin == origin != "":
                return old.log.chosen
        return {}

    with files.file.transaction():
        work = _Comparison(files)
        scorable = []
        for log, runs in logs.by_file(recall):
            if files.was_removed(log):
                if unless_removed or known_only:
                    continue
                files.admit(log)
            copy = next((old for old in work.known.values() if old.log.digest == log.digest), None)
            if copy and not copy.incomplete and copy.log.chosen == log.chosen:
                scorable += [(log, runs)] * (copy.log.format == "Langfuse")
            elif copy or not known_only:
                work.add(log, origin_of(log), runs)
        if "Langfuse scores" in work.formats:  # they may judge runs that were read before
            for log, runs in scorable:
                work.add(log, origin_of(log), runs)
        if work.disturbed:
            files.sweep()
    return bool(work.formats)


class _Comparison:
    """Each file is written whole, and then compared with those before it: what it is cannot be told sooner."""

    def __init__(self, files: LogFiles) -> None:
        self._files = files
        self._file = files.file
        self._stored = StoredRuns()
        self.known = {stored.id: stored for stored in files.all()}
        self.formats: set[str] = set()  # of the files that were read
        self.disturbed = False  # whether a stored run was changed or let go

    def add(self, log: LogFile, origin: str, runs: Iterator[Run]) -> None:
        new = StoredFile(self._files.next_id(), log, origin)
        cuts = Cuts()
        written = write_runs(self._file, cuts.watch(runs))
        length, cut = cuts.found()
        if cut:
            marked = [(CUT_BY_EXPORT, written[position]) for position in cut]
            self._file.change_many("UPDATE runs SET finish_reason = ? WHERE id = ?", marked)
            log.notes.append(f"{len(cut):,} outputs stop short at a length of {length:,}, so no check judges them.")
        ids = delete_repeats(self._file, written)
        if repeats := len(written) - len(ids):
            log.notes.append(f"{repeats:,} of its records repeat a call with the same request id, and count once.")
        # The file that holds its inputs, as a batch's does, may come with it next time.
        unasked = "SELECT 1 FROM runs WHERE id >= ? AND task_key IS NULL LIMIT 1"
        new.incomplete = bool(self._file.query(unasked, [written.start]))
        self._files.hold(new.id, self._reconcile(new, self._entries(ids)) if self.known else ids)
        self._make_way_for(new)
        self._files.save(new)
        self.known[new.id] = new
        self.formats.add(log.format)

    def _reconcile(self, new: StoredFile, runs: list[Entry]) -> list[int]:
        """The log's runs. Those that were stored before stay where they are, with all that was learned about them."""
        stored = self._stored
        for file_id in sorted(self.known.keys() - stored.logs.keys()):
            stored.add(file_id, self._entries(self._files.runs_of(file_id)))
        old = self._earlier_version(new)
        before = stored.logs[old.id] if old else []
        reread = old is not None and old.log.digest == new.log.digest
        remapped = old is not None and old.log.chosen != new.log.chosen
        pairs: Pairs = {}
        if reread and len(before) == len(runs):
            pairs = {run.id: was for run, was in zip(runs, before, strict=True)}
        stored.pair(runs, pairs)
        edited = reread
        if old and (reread or (old.origin and not _rolls_on(before, runs, pairs))):
            edited |= pair_edits(before, runs, pairs, remapped=remapped or reread)
        own = {run.id for run in before if reread or remapped or (edited and stored.times_held(run) == 1)}
        updates = [(was.id, run.id, _update(was, run, was.id in own)) for run in runs if (was := pairs.get(run.id))]
        self.disturbed |= merge_runs(self._file, updates, runs[0].id) if updates else False
        ids = [pairs.get(run.id, run).id for run in runs]
        if old:
            self._retire(old, _outlasting(before, runs, pairs, edited=edited) if not reread else [], set(ids))
        return ids

    def _earlier_version(self, new: StoredFile) -> StoredFile | None:
        copies = [old for old in self.known.values() if old.log.digest == new.log.digest]
        named = [old for old in self.known.values() if old.origin == new.origin]
        return next(reversed(copies or [old for old in named if old.origin or old.log.name == new.log.name]), None)

    def _retire(self, old: StoredFile, kept: list[int], current: set[int]) -> None:
        """An earlier version stays listed only if it has runs that the new one lacks."""
        self.disturbed |= not {run.id for run in self._stored.remove(old.id)} <= current.union(kept)
        if current.issuperset(kept):
            self._files.unlist(self.known.pop(old.id).id)
        else:
            self._files.hold(old.id, kept)

    def _make_way_for(self, new: StoredFile) -> None:
        """Users pick a log by its name, so an earlier one of the same name gets a number."""
        for old in self.known.values():
            if old.log.name == new.log.name:
                taken = {each.log.name for each in self.known.values()}
                names = (f"{new.log.name} (earlier{f' {number}' * (number > 1)})" for number in count(1))
                old.log.name = next(name for name in names if name not in taken)
                self._files.save(old)

    def _entries(self, ids: list[int]) -> list[Entry]:
        by_id = {row[0]: Entry(*row) for row in read_columns(self._file, Entry._fields, ids)}
        return [by_id[run] for run in ids]


def _update(old: Entry, new: Entry, corrected: bool) -> Update:
    if (new.is_outline and not old.is_outline) or (new.turns < old.turns and not corrected):
        return Update.FILL_GAPS
    return Update.REPLACE if corrected and old.is_outline == new.is_outline else Update.OVERLAY


def _rolls_on(old: list[Entry], new: list[Entry], pairs: Pairs) -> bool:
    """Whether the new version has lost one end of the old one and added to the other, as a rolling export does."""
    found = {run.id for run in pairs.values()}
    if not (old and new and found):
        return False
    oldest_first = old[0].id not in found and old[-1].id in found and new[0].id in pairs and new[-1].id not in pairs
    newest_first = old[-1].id not in found and old[0].id in found and new[-1].id in pairs and new[0].id not in pairs
    return oldest_first or newest_first


def _outlasting(old: list[Entry], new: list[Entry], pairs: Pairs, *, edited: bool) -> list[int]:
    """The earlier version's runs, less those that were plainly deleted from the middle of the file."""
    found = {run.id for run in pairs.values()}
    kept = [at for at, run in enumerate(old) if run.id in found]
    if not (edited and kept and len(pairs) == len(new)):
        return [run.id for run in old]
    earliest = min((run.time for run in new if run.time is not None), default=0)
    return [
        run.id
        for at, run in enumerate(old)
        if run.id in found or not kept[0] < at < kept[-1] or (run.time is not None and run.time < earliest)
    ]
