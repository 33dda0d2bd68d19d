"""What the logs hold, in figures that they can support."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from prompt2loop.analysis.results import ImportedFile, LoggedPrompt, LogSummary
from prompt2loop.backtest.evidence import Evidence
from prompt2loop.logs import prompt_versions, template_values
from prompt2loop.runs.ledger import Labels
from prompt2loop.runs.sets import RunSet
from prompt2loop.store import Store
from prompt2loop.tables import Table
from prompt2loop.wording import counted

# A template filled with each run's own values gives as many system prompts as runs; this many show its shape.
_MOST_SYSTEM_PROMPTS = 2000


def logged_prompts(store: Store) -> Table[LoggedPrompt]:
    versions = prompt_versions(store.system_prompts(_MOST_SYSTEM_PROMPTS))
    return Table(LoggedPrompt(version.text, version.runs) for version in versions)


class StoredLogs(Evidence):
    """The runs that an audit file holds at one moment, and the logs that they came from."""

    def __init__(self, store: Store) -> None:
        super().__init__(store.ledger(), store.scans)
        self._store = store
        self.files = _imported_files(store)  # now, since the file may soon hold half of another import

    @cached_property
    def prompts(self) -> Table[LoggedPrompt]:
        return logged_prompts(self._store)


def _imported_files(store: Store) -> Table[ImportedFile]:
    counts = store.logs.run_counts()
    shared = {
        file: [f"{runs:,} of its runs were already read from another log, and count once."]
        for file, runs in store.logs.shared_counts().items()
    }
    return Table(
        ImportedFile(
            (log := stored.log).name,
            log.format,
            counts.get(stored.id, 0),
            log.skipped,
            tuple(log.problems),
            tuple(log.columns),
            dict(log.mapping),
            (*log.notes, *shared.get(stored.id, ())),
            dict(log.chosen),
        )
        for stored in store.logs.all()
    )


def summarise(logs: StoredLogs, labels: Labels, prompt: str, broken: RunSet) -> LogSummary:
    """`broken` are the runs that the checks from the prompt's wording reject."""
    ledger, files = logs.ledger, logs.files
    if not len(ledger):
        return LogSummary(files=files)
    passed, failed = labels.passed.bit_count(), labels.failed.bit_count()
    found = LogSummary(
        files=files,
        read=len(ledger),
        skipped=sum(file.skipped for file in files),
        passed=passed,
        failed=failed,
        unlabelled=len(ledger) - passed - failed,
        # A log of failures alone says nothing of how many calls went well.
        failure_rate=failed / (passed + failed) if passed else None,
        tasks=ledger.tasks,
        always_fail=labels.always_fail,
        sometimes_fail=labels.sometimes_fail,
        prompt_versions=logs.prompts,
        notes=(*_notes(prompt, logs.prompts), *_lenient_verdicts(logs, labels, broken)),
    )
    return replace(found, summary=" ".join(_sentences(found)))


def _sentences(logs: LogSummary) -> Iterator[str]:
    runs = counted(logs.read, "run")
    if logs.failure_rate is not None:
        labelled = f" of the {logs.passed + logs.failed:,} with a verdict" if logs.unlabelled else ""
        yield f"{runs}: {logs.failed:,}{labelled} failed ({logs.failure_rate:.0%})."
    elif logs.failed:
        yield f"{runs}: {logs.failed:,} failed, and none is marked as passed, so there is no failure rate."
    else:
        yield f"{runs} with no verdicts, so any failures are those that checks and errors show."
    if logs.passed and (logs.always_fail or logs.sometimes_fail):
        yield f"Of {logs.tasks:,} tasks, {logs.always_fail:,} always fail and {logs.sometimes_fail:,} only sometimes."
    if logs.skipped:
        yield f"{counted(logs.skipped, 'broken record was', 'broken records were')} skipped."


def _notes(prompt: str, versions: Table[LoggedPrompt]) -> Iterator[str]:
    if len(versions) > 1:
        yield f"The logs hold {len(versions):,} versions of the system prompt. Every run is checked against one prompt."
    if versions and prompt and not any(_is_version(prompt, version.text) for version in versions):
        yield "The prompt differs from the one in the logs, so a run may break a rule that it was never given."


def _lenient_verdicts(logs: StoredLogs, labels: Labels, broken: RunSet) -> Iterator[str]:
    """A log's "success" often means only that the call returned, and would then hide every failure."""
    column = next((file.mapping["passed"] for file in logs.files if "passed" in file.mapping), None)
    excused = broken & labels.vouched & ~labels.confirmed
    if column and excused and not broken & labels.failed & ~logs.showing({"outage"}):
        yield (
            f"Checks reject {counted(excused.bit_count(), 'run')} that `{column}` marks as passed, and so no failure "
            "counts them. If it says only that the call returned, set columns={'passed': ''}."
        )


def _is_version(prompt: str, logged: str) -> bool:
    return prompt.split() == logged.split() or any(
        template_values(*pair) is not None for pair in ((prompt, logged), (logged, prompt))
    )
