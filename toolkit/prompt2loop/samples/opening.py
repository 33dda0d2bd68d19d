"""Open a sample as an audit, with its recording attached."""

from pathlib import Path
from typing import TypeVar

from prompt2loop.audit import Audit
from prompt2loop.audit.kit import SampleKit
from prompt2loop.audit.loading import is_another_prompt, take_logs, usable_prompt
from prompt2loop.audit.opening import numbered_files
from prompt2loop.models import Recording
from prompt2loop.records import FilePath, InputError
from prompt2loop.samples.catalogue import Sample, find_sample
from prompt2loop.shrink import Study

AnyAudit = TypeVar("AnyAudit", bound=Audit)


def open_named(kind: type[AnyAudit], name: str, db: FilePath | None = None) -> AnyAudit:
    found = find_sample(name)
    for path in numbered_files(name) if db is None else [db]:
        audit = kind(db=path)
        if not _holds_other_work(audit, found):
            return open_sample(audit, found)
        audit.close()
    raise InputError(f"{db} holds another audit, which the {name} sample must not join. Give another file.")


def open_sample(audit: AnyAudit, found: Sample, *, folder: Path | None = None, fallback: bool = True) -> AnyAudit:
    """`folder` holds the logs and the recording. With `fallback`, edits that leave it get the sample's own study."""
    folder = folder or found.folder
    if found.has_tasks:
        recording = Recording(folder / "recording.jsonl")
        audit._work.kit = SampleKit(
            found.tasks(),
            recording,
            recording.model,
            reference=(lambda: _study_as_shipped(found)) if fallback else None,
            correct=found.correct,
            prompts={title: found.read(file) for title, file in found.steps.items()},
        )
    is_new = not audit.prompt
    if is_new:
        with audit._work.change(progress=_quietly) as change:
            change.prompt = usable_prompt(found.prompt)
            audit._work.store.settings.put("name", found.name)
            take_logs(audit._work, change, folder / found.logs, None, _quietly)
        if (found.folder / "decisions.toml").exists():
            audit.load_decisions(found.folder / "decisions.toml")
    if not audit.sample:
        audit._work.store.settings.put("sample", found.name)
    # Once only, so that a check which the user removes stays out.
    if (found.folder / "checks.toml").exists() and not audit._work.store.settings.get("sample's checks"):
        audit.load_checks(found.folder / "checks.toml", progress=_quietly)
        audit._work.store.settings.put("sample's checks", True)
    if is_new:
        audit._work.store.history.clear()  # undo is for the user's own steps
    return audit


def _holds_other_work(audit: Audit, found: Sample) -> bool:
    """Format 1 did not mark a sample, and let a prompt or logs of the user's into it. Such a file is now theirs."""
    if audit.sample or not (audit.prompt or audit.logs.files):
        return audit.sample not in ("", found.name)
    shipped = {path.name for path in found.folder.rglob("*")}
    has_others = any(Path(file.name).name not in shipped for file in audit.logs.files)
    return audit.name != found.name or has_others or is_another_prompt(audit.prompt, found.prompt)


def _study_as_shipped(found: Sample) -> Study:
    return open_sample(Audit(db=":memory:"), found, fallback=False).shrink(progress=_quietly)


def _quietly(_done: int, _total: int | None) -> None:
    """A sample takes a moment, which needs no progress bar."""
