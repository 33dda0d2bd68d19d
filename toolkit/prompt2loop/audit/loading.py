"""The Load step: prompts and logs."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from prompt2loop.analysis.compiled import text_key
from prompt2loop.analysis.results import ImportedFile, LogSummary
from prompt2loop.analysis.summary import logged_prompts
from prompt2loop.audit.progress import progress_bar
from prompt2loop.audit.workspace import Change, Workspace
from prompt2loop.logs import Logs, read_log_bytes, read_logs
from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.prompts import prompt_from_bytes, read_prompt, split
from prompt2loop.records import FilePath, InputError, Progress, Run
from prompt2loop.store import StoredFile, import_logs

Columns = Mapping[str, str]


def prompt(work: Workspace) -> str:
    """The prompt's text, with any secrets masked; empty if there is none yet."""
    return work.analysis.compiled.text


def prompt_history(work: Workspace) -> list[str]:
    """Every version of the prompt that this audit has held, oldest first."""
    return work.store.prompts.values()


def name(work: Workspace) -> str:
    """The prompt's name, which a new audit file takes too."""
    return str(work.store.settings.get("name", "untitled"))


def sample(work: Workspace) -> str:
    """The name of the bundled sample that this is; empty for an audit of your own."""
    return str(work.store.settings.get("sample", ""))


def prompt_notes(work: Workspace) -> list[str]:
    """What the prompt lacks of its file, such as an import, and where it came from if that may surprise you."""
    held, named = (work.store.settings.get(key, {}) for key in ("prompt file", "named prompt"))
    notes = list(held.get("notes", ()))
    if named.get("path") and held.get("path") != named["path"]:
        first = Path(named["path"]).name
        notes.append(f"{name(work)} was loaded in place of {first}. Load that to go back: your decisions are kept.")
    if work.copied_from:
        notes.append(f"This audit began as a copy of {work.copied_from.name}, where you had loaded this prompt.")
    return notes


def logs(work: Workspace) -> LogSummary:
    """Counts of runs, the versions of the prompt that they hold, and each file with its columns and problems."""
    found = work.analysis.logs
    earlier = tuple(file.name for file in found.files if file.runs and file.name in work.earlier_logs)
    return replace(found, earlier=earlier, left_out={file.name: file.path for file in work.left_out})


def load_prompt(work: Workspace, path: FilePath, *, progress: Progress | None = None) -> None:
    """Read the prompt from a file. Decisions on rules that it still has are kept."""
    refuse_in_sample(work)
    notes: list[str] = []
    text = read_prompt(os.fspath(path), notes.append)
    with work.change("load a prompt", progress) as change:
        take_prompt(work, change, text, Path(path).name, str(Path(path).expanduser().resolve()), notes)


def set_prompt(work: Workspace, text: str, *, progress: Progress | None = None) -> None:
    """Replace the prompt's text. Decisions on unchanged rules are kept, and no file of yours is written."""
    with work.change("edit the prompt", progress) as change:
        change.prompt = usable_prompt(text)
        if sample(work) and is_another_prompt(change.prompt, prompt_history(work)[0]):
            refuse_in_sample(work)


def load_logs(
    work: Workspace, source: Any, *, columns: Columns | None = None, progress: Progress | None = None
) -> None:
    """Add whatever `read_logs` takes. Runs that the audit already has are not added again."""
    refuse_in_sample(work)
    with work.change(progress=progress) as change:
        take_logs(work, change, source, columns, progress)


def load_upload(
    work: Workspace,
    data: bytes,
    name: str,
    role: Literal["prompt", "logs"],
    *,
    columns: Columns | None = None,
    progress: Progress | None = None,
) -> None:
    """Load a prompt or a log from the bytes of a file that was uploaded or pasted."""
    if role not in ("prompt", "logs"):
        raise InputError(f'role must be "prompt" or "logs", and it is {role!r}.')
    refuse_in_sample(work)
    with work.change("load a prompt" if role == "prompt" else "", progress) as change:
        if role == "prompt":
            notes: list[str] = []
            take_prompt(work, change, prompt_from_bytes(bytes(data), name, notes.append), name, "", notes)
        else:
            take_upload(work, change, bytes(data), name, columns)


def remap(work: Workspace, name: str, columns: Columns, *, progress: Progress | None = None) -> None:
    """Read one of `logs.files` again, with other columns for some roles."""
    refuse_in_sample(work)
    stored = _stored_file(work, name)
    if stored.log.digest in work.uploads:
        load_upload(work, work.uploads[stored.log.digest], name, "logs", columns=columns, progress=progress)
    elif _is_on_disk(stored, work.store.logs.all()):
        with work.change(progress=progress) as change:
            take_logs(work, change, stored.origin, columns, progress)
    else:
        raise InputError(f"The audit keeps the runs of {name}, but not the file. Load it again first.")


def remove_log(work: Workspace, name: str, *, progress: Progress | None = None) -> None:
    """Take the runs of one of `logs.files` out, until you load it again with `load_logs`. The file is not touched."""
    refuse_in_sample(work)
    with work.change(progress=progress) as change:
        logs = work.store.logs
        for other in logs.all():  # format 1 listed a run under one log only, so the others must claim theirs
            if other.shared and _is_on_disk(other, logs.all()):
                import_logs(logs, read_logs(other.origin), known_only=True)
        logs.remove(_stored_file(work, name))
        change.runs_changed = True


def record(work: Workspace, run: Run) -> None:
    """Add one run. A loop that is given `record=audit` calls this for each attempt."""
    if not isinstance(run, Run):
        raise InputError(f"record takes a Run, not {type(run).__name__}. For dictionaries, use load_logs([...]).")
    refuse_in_sample(work)
    work.record(run)


def refuse_in_sample(work: Workspace) -> None:
    if called := sample(work):
        raise InputError(
            f"This is the {called} sample, whose prompt and logs cannot be replaced or added to. "
            'Give your files an audit of their own: in the Load step, or with p2l.Audit("prompt.md", "calls.csv").'
        )


def is_another_prompt(text: str, original: str) -> bool:
    """An edit keeps at least half of the rules, or else is mostly made of them."""
    new, old = ({rule.id for rule in split(each)} for each in (text, original))
    return 2 * len(new & old) < max(1, min(len(new), len(old)))


def take_prompt(work: Workspace, change: Change, text: str, name: str, path: str, notes: list[str]) -> None:
    """The "prompt file" is where the prompt came from, and the "named prompt" the one that `Audit` was last given."""
    settings = work.store.settings
    change.prompt = usable_prompt(text)
    file = {"path": path, "text": text_key(text), "notes": notes}
    named = settings.get("named prompt", settings.get("prompt file", {}))  # format 1 had only the latter
    named = file if path and path == named.get("path") else named
    settings.put_all({"name": name, "prompt file": file, "named prompt": named})


def take_logs(
    work: Workspace,
    change: Change,
    source: Any,
    columns: Columns | None,
    progress: Progress | None,
    *,
    opening: bool = False,
) -> None:
    with progress_bar("Reading the logs", progress) as report:
        _import(work, change, read_logs(source, columns=columns, progress=report), opening=opening)


def take_upload(
    work: Workspace, change: Change, data: bytes, name: str, columns: Columns | None, *, opening: bool = False
) -> None:
    logs = read_log_bytes(data, name, columns=columns)
    _import(work, change, logs, uploaded=True, opening=opening)
    work.uploads.update((file.digest, data) for file in logs.files)


def _import(work: Workspace, change: Change, logs: Logs, *, uploaded: bool = False, opening: bool) -> None:
    """A cell is run again and again, so on `opening` a log that was removed stays out."""
    store = work.store
    change.runs_changed |= import_logs(store.logs, logs, uploaded=uploaded, unless_removed=opening)
    given, held = {file.digest for file in logs.files}, {each.log.name: each.log.digest for each in store.logs.all()}
    if opening:
        work.left_out = list(filter(store.logs.was_removed, logs.files))
        work.earlier_logs = {name for name, digest in held.items() if digest and digest not in given}
    else:
        work.left_out = list(filter(store.logs.was_removed, work.left_out))
        work.earlier_logs -= {name for name, digest in held.items() if digest in given}
    if not change.prompt and (versions := logged_prompts(store)):
        change.prompt = versions[0].text
        store.settings.put("name", "the system prompt in the logs")


def _stored_file(work: Workspace, name: str | ImportedFile) -> StoredFile:
    files = work.store.logs.all()
    wanted = name.name if isinstance(name, ImportedFile) else os.fspath(name)
    for stored in reversed(files):
        if wanted == stored.log.name or os.path.realpath(wanted) == stored.origin:
            return stored
    loaded = ", ".join(stored.log.name for stored in files) or "none"
    raise InputError(f"No log named {wanted!r} is loaded. The loaded ones are: {loaded}.")


def _is_on_disk(stored: StoredFile, files: list[StoredFile]) -> bool:
    """An earlier version of a file is not, although its path is."""
    replaced = any(other.origin == stored.origin and other.id > stored.id for other in files)
    return not replaced and Path(stored.origin).is_absolute() and Path(stored.origin).is_file()


def usable_prompt(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"A prompt is text, not {type(text).__name__}. To read a file, use load_prompt(path).")
    if not text.strip():
        raise InputError("The prompt is empty. Give the text of a system prompt.")
    return mask_secrets(text, environment_secrets()).encode(errors="replace").decode()
