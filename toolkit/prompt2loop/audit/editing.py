"""The checker's Python: read it, edit it, and trust what someone else wrote."""

from typing import NamedTuple

from prompt2loop.analysis.edits import Edit
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.audit.workspace import Change, Workspace
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.merge import listed_checks, merge_source, read_module
from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.records import InputError, Progress
from prompt2loop.store import approve, is_approved


class _SourceDraft(NamedTuple):
    source: str
    error: str = "It did not load when it was saved."
    base: str = ""  # the checker that it was an edit of


def checker_source(work: Workspace) -> str:
    """The text for an editor: an edit that awaits trust, the last draft if it did not load, or the checker's."""
    analysis = work.analysis
    if analysis.edit and not analysis.trusted:  # first, so that nothing can hide what `trust` would approve
        return analysis.edit.source
    return draft.source if (draft := _draft(work)) else _in_force(analysis)


def draft_error(work: Workspace) -> str:
    """Why `checker_source` is only a draft, and not what runs. Empty if it is no draft."""
    return draft.error if work.analysis.trusted and (draft := _draft(work)) else ""


def edited(work: Workspace) -> bool:
    """Whether the checker's Python has an edit or a draft."""
    return work.analysis.edit is not None or _draft(work) is not None


def trusted(work: Workspace) -> bool:
    """False while the audit file holds code that this user neither wrote nor approved, even as a draft."""
    draft = _draft(work)
    return work.analysis.trusted and (draft is None or is_approved(draft.source))


def trust(work: Workspace, *, progress: Progress | None = None) -> None:
    """Approve the code in `checker_source`, which runs it. Read it first."""
    with work.change(progress=progress):
        if not trusted(work):
            approve(checker_source(work))


def edit_checker(work: Workspace, source: str | None, *, base: str = "", progress: Progress | None = None) -> None:
    """Make `source` the checker, which runs it. Your changes outlast later changes to the rules; None drops them.

    Source that does not load is kept as a draft in `checker_source`, and the checker stays as it was. `base` is the
    text that you started from, if the checker may have changed since: only your changes to it are then applied.
    """
    if not isinstance(source, str | None):
        raise InputError(f"edit_checker takes Python source as text, not {type(source).__name__}.")
    loaded = None if source is None else _load_or_keep_as_draft(work, source, base)
    with work.change("edit the checker" if source else "drop the checker's edits", progress) as change:
        work.store.settings.delete("draft")
        change.edit = None if loaded is None else _as_edit(change, loaded)
        if change.edit:
            approve(change.edit.source)


def _draft(work: Workspace) -> _SourceDraft | None:
    source = work.store.settings.get("draft")
    return _SourceDraft(str(source), **work.store.settings.get("about the draft", {})) if source else None


def _in_force(analysis: Analysis) -> str:
    try:
        return analysis.checker.source
    except InputError:
        return analysis.edit.source if analysis.edit else analysis.generated_source


def _load_or_keep_as_draft(work: Workspace, source: str, base: str) -> Checker:
    analysis, draft = work.analysis, _draft(work)
    current = _in_force(analysis)
    # Someone else's file could give any text as the base, and a merge takes imports from it.
    base = draft.base * is_approved(draft.base) if draft else base or current
    try:
        if mask_secrets(source, environment_secrets()) != source:
            raise InputError("The source holds what looks like a key, which an audit never stores. Use os.environ.")
        loaded = Checker(source)
        if base == current:
            return loaded
        # A draft from before bases were kept says nothing of the checks that it lacks.
        base = base or analysis.catalogue.source(listed_checks(read_module(source)))
        return Checker(merge_source(base, source, current))
    except InputError as error:
        work.store.settings.put_all({"draft": source, "about the draft": {"error": str(error), "base": base}})
        approve(work.store.settings.get("draft"))  # as it was stored, with any key masked
        approve(base)
        work.touch()
        raise


def _as_edit(change: Change, edited: Checker) -> Edit | None:
    """Deleting a generated check's line is the same as switching it off, so that `enable` can bring it back."""
    current = change.current
    kept = {check.name for check in edited.checks}
    changed = change.decisions.checks
    gone = [check.name for check in current.enabled if check.name not in kept and check.origin != "user"]
    back = [name for name in kept if name in current.checks and not current.checks[name].enabled]
    change.decide("checks", dict.fromkeys(gone, False) | dict.fromkeys(back, True))
    if changed != change.decisions.checks:
        current = current.given(change.decisions)
    generated = current.generated_source
    return None if edited.source == generated else Edit.between(Checker(generated), edited)
