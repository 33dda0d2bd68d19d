"""Open a sample as an audit, with its recording attached."""

from pathlib import Path

from prompt2loop.audit import Audit
from prompt2loop.audit.studying import SampleKit, attach_kit
from prompt2loop.audit.workspace import forget_history
from prompt2loop.models import Recording
from prompt2loop.records import FilePath
from prompt2loop.samples.catalogue import Sample, find_sample
from prompt2loop.shrink import Study


def sample(name: str = "invoices", *, db: FilePath | None = None) -> Audit:
    """A bundled sample: "invoices", "support", "sql" or "coding-agent". The first three replay a real model.

    Your work on it is saved in `db`: by default `<name>.audit.db` in the current folder, and nowhere with ":memory:".
    """
    found = find_sample(name)
    return open_sample(found, f"{name}.audit.db" if db is None else db)


def open_sample(found: Sample, db: FilePath, *, folder: Path | None = None, fallback: bool = True) -> Audit:
    """`folder` holds the logs and the recording. With `fallback`, edits that leave it get the sample's own study."""
    folder = folder or found.folder
    audit = Audit(db=db)
    if found.has_tasks:
        recording = Recording(folder / "recording.jsonl")
        kit = SampleKit(
            found.tasks(),
            recording,
            recording.model,
            reference=(lambda: _study_as_shipped(found)) if fallback else None,
            correct=found.correct,
            prompts={title: found.read(file) for title, file in found.steps.items()},
            extend_checker=found.extend_checker,
        )
        attach_kit(audit, kit)
    if not audit.prompt:
        audit.load_upload(found.prompt.encode(), found.name, "prompt")
        audit.load_logs(folder / found.logs, progress=_quietly)
        if (found.folder / "decisions.toml").exists():
            audit.load_decisions(found.folder / "decisions.toml")
        forget_history(audit)  # undo is for the user's own steps
    return audit


def _study_as_shipped(found: Sample) -> Study:
    return open_sample(found, ":memory:", fallback=False).shrink(progress=_quietly)


def _quietly(_done: int, _total: int | None) -> None:
    """A sample takes a moment, which needs no progress bar."""
