"""The review: findings on how runs went, and the user's decisions on them."""

from dataclasses import replace
from functools import cache

from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.analysis.versions import Version, weakening
from prompt2loop.arguments import require_limit
from prompt2loop.audit.loading import usable_prompt
from prompt2loop.audit.progress import progress_bar
from prompt2loop.audit.studying import in_turn, replies_of, setup_of, tell
from prompt2loop.audit.workspace import Workspace
from prompt2loop.authors.wording import checks_from_sentence
from prompt2loop.loop import Budget
from prompt2loop.loop.allowance import Allowance
from prompt2loop.loop.run import ready_model
from prompt2loop.models import AnyModel, Recorded
from prompt2loop.records import FilePath, InputError, Progress
from prompt2loop.review import Finding, Findings, Proposal, Reviewed, Reviewer, review_runs, select_runs
from prompt2loop.runs.sets import union
from prompt2loop.shrink import Options
from prompt2loop.shrink.calling import Caller
from prompt2loop.shrink.versions import VersionStudy, study_versions

REVIEW_BUDGET = Budget(attempts=2, tokens=100_000, seconds=600)


def findings(work: Workspace) -> Findings:
    """The latest review's findings, and any earlier ones that you decided on."""
    store, version = work.store, Version.of(work.analysis)
    summary = store.settings.get("review")
    found = [_as_it_stands(Finding.from_json(saved), version) for saved in store.findings.values()]
    return Findings(found, summary=summary) if summary else Findings()


def review(
    work: Workspace,
    model: AnyModel | None = None,
    *,
    budget: Budget = REVIEW_BUDGET,
    limit: int | None = 1000,
    seed: int = 0,
    progress: Progress | None = None,
) -> Findings:
    """Look at how up to `limit` runs went: failures, retries, expensive ones and a sample of the rest.

    Code needs no model. One that is given adds its opinions until `budget` is spent. No verdict changes.
    """
    require_limit(limit, "runs to review")
    analysis = work.refresh(progress)
    ledger, labels = analysis.evidence.ledger, analysis.labels
    if not len(ledger):
        raise InputError("There are no runs to review. Load logs, or give a loop record=audit.")
    reviewer = None if model is None else Reviewer(allowance_of(work, model, budget), analysis.compiled.text)
    enabled = [name for name in analysis.probes if analysis.checks[name].enabled]
    logs = Reviewed(ledger, labels, [(analysis.probes[name], analysis.tallies[name].broken) for name in enabled])
    with progress_bar("Choosing runs", progress) as report:
        selection = select_runs(ledger, labels, union(analysis.ranking.runs.values()), limit, seed, report)
    with progress_bar("Reviewing", progress) as report:
        found = review_runs(logs, selection, reviewer, findings(work), report)
    _save_review(work, found, analysis)
    return findings(work)


def decide(
    work: Workspace,
    finding: Finding | str,
    accept: bool | None,
    *,
    text: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> None:
    """Accept a finding, which applies its proposal; reject it; or open it again with None.

    `text` is your own wording of the line or the rule to add. A change that weakens the checker needs `force`.
    """
    if accept is not None and not isinstance(accept, bool):
        raise InputError(f"accept must be True, False or None, and it is {accept!r}.")
    with work.change("accept a finding" if accept else "take back a finding", progress) as change:
        found, version = _finding(work, finding), Version.of(change.current)
        others = [each.proposal for each in findings(work) if each.status == "accepted" and each.id != found.id]
        if found.status == "accepted" and found.proposal and found.proposal not in others:
            version = version.without(found.proposal)
        if accept and (proposal := found.proposal if text is None else _reworded(found.proposal, text)):
            _require_check(proposal, change.current)
            version = version.adding(proposal)
            warning = weakening(change.current, version.analysed(change.current, progress))
            if warning and not force:
                raise InputError(f"This change weakens the checker. {warning} To accept it anyway, add force=True.")
            found = replace(found, proposal=proposal, warning=warning or found.warning * (text is None))
        change.prompt, change.decisions = version.prompt, version.decisions
        found = replace(found, status="open" if accept is None else "accepted" if accept else "rejected")
        work.store.findings.put(found.id, found.to_json())


def compare(
    work: Workspace,
    model: AnyModel,
    *,
    tasks: FilePath | None = None,
    limit: int | None = 80,
    dollars: float | None = None,
    tokens: int | None = None,
    progress: Progress | None = None,
) -> VersionStudy:
    """Run the same tasks with the prompt and checker as they are, and without the findings that you accepted."""
    analysis = work.analysis
    old = Version.of(analysis)
    for finding in findings(work):
        if finding.status == "accepted" and finding.proposal:
            old = old.without(finding.proposal)
    if old == Version.of(analysis):
        raise InputError("No accepted finding has changed the prompt or checker. Accept one with audit.decide.")
    options, live = Options(dollars=dollars, tokens=tokens), ready_model(model)
    before = setup_of(work, old.analysed(analysis, progress), tasks, limit, None)
    after = replace(before, prompt=analysis.compiled.text, checker=analysis.checker)
    with progress_bar("Comparing the versions", progress) as report, in_turn(work, report, tell):
        caller = Caller(replies_of(work, model, live), live, options, tell)
        return study_versions(before.as_sent_to(live), after.as_sent_to(live), caller, options, report)


def allowance_of(work: Workspace, model: AnyModel, budget: Budget) -> Allowance:
    live = ready_model(model)
    return Allowance(Recorded(replies_of(work, model, live), live), budget)


def _finding(work: Workspace, finding: Finding | str) -> Finding:
    name = finding.id if isinstance(finding, Finding) else finding
    found = next((each for each in findings(work) if each.id == name), None)
    if found is None:
        raise InputError(f"There is no finding {name!r}. Give one of audit.findings, or its id.")
    return found


def _save_review(work: Workspace, found: Findings, analysis: Analysis) -> None:
    @cache
    def warning(proposal: Proposal | None) -> str:
        return weakening(analysis, Version.of(analysis).adding(proposal).analysed(analysis)) if proposal else ""

    fresh = {each.id: replace(each, warning=warning(each.proposal)) for each in found}
    store = work.store
    with store.file.transaction():
        for old in findings(work):
            if old.status != "open":
                new = fresh.get(old.id, old)
                fresh[old.id] = replace(new, status=old.status, proposal=old.proposal, warning=old.warning)
        store.findings.clear()
        store.findings.put_all({name: each.to_json() for name, each in fresh.items()})
        store.settings.put("review", found.summary)
    work.touch()


def _as_it_stands(finding: Finding, version: Version) -> Finding:
    """Undo, or an edit, may have taken an accepted change out again."""
    is_undone = finding.status == "accepted" and finding.proposal and not version.has(finding.proposal)
    return replace(finding, status="open") if is_undone else finding


def _reworded(proposal: Proposal | None, text: str) -> Proposal:
    if proposal and proposal.action == "switch off":
        raise InputError("This finding switches a check off, so it has no text to reword. Leave out text=.")
    if not isinstance(text, str) or not text.strip():
        raise InputError("text is the line or the rule to add. Write one, or leave out text=.")
    return Proposal(proposal.action if proposal else "add line", usable_prompt(" ".join(text.split())))


def _require_check(proposal: Proposal, analysis: Analysis) -> None:
    if proposal.action == "add check" and not checks_from_sentence(proposal.text):
        raise InputError(f"No check compiles from {proposal.text!r}. Reword it as a plain rule.")
    if proposal.action == "switch off" and proposal.text not in analysis.checks:
        raise InputError(f"The check {proposal.text} is gone since this review. Run audit.review() again.")
