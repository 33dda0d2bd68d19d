"""An audit as plain text, for a terminal and for viewers that show no widgets."""

from collections import Counter
from collections.abc import Iterator, Sequence

from prompt2loop.analysis.coverage import summarised
from prompt2loop.analysis.results import LogSummary
from prompt2loop.audit import loading
from prompt2loop.audit.workspace import Workspace
from prompt2loop.records import Kind
from prompt2loop.tokens import estimate_tokens
from prompt2loop.wording import clip, counted

_FAILURES_SHOWN = 5
_FILES_SHOWN = 4


def describe(work: Workspace) -> Iterator[str]:
    analysis, logs = work.analysis, loading.logs(work)
    yield f"Audit of {loading.name(work)}{' (a sample)' * bool(loading.sample(work))}"
    yield from (f"            {note}" for note in loading.prompt_notes(work))
    kinds = Counter(rule.kind for rule in analysis.rules.values())
    if kinds:
        by_kind = ", ".join(f"{kinds[kind]} {kind.label}" for kind in Kind if kinds[kind])
        yield f"  Rules     {kinds.total()}, in about {estimate_tokens(analysis.compiled.text):,} tokens: {by_kind}"
    else:
        yield "  Rules     No prompt is loaded."
    coverage = summarised(analysis.stats.values())
    if kinds:
        yield f"  Coverage  {coverage}"
    if coverage.broken:
        yield f"            {counted(coverage.broken, 'rule')} broken. The logs say nothing of those without a check."
    if relations := Counter(conflict.relation for conflict in analysis.conflicts):
        counts = (counted(count, relation) for relation, count in relations.items())
        yield f"  Conflicts {', '.join(counts)}"
    if analysis.checks:
        doubted = sum(check.status == "doubted" for check in analysis.checks.values())
        enabled = f"{len(analysis.enabled)} of {len(analysis.checks)} enabled"
        yield f"  Checks    {enabled}{f', {doubted} doubted' * bool(doubted)}"
    for check in (each for each in analysis.enabled if each.outlived):
        yield f"            {check.name} is on, but the prompt no longer says “{clip(check.quote, 60)}”"
    if not analysis.trusted:
        yield "            This file holds code that has not run. Read audit.checker_source, then call audit.trust()."
    yield f"  Logs      {logs.summary}"
    yield from (f"            {note}" for note in (*describe_sources(logs), *logs.notes))
    failures = analysis.ranking.failures
    if failures:
        yield f"  Failures  {len(failures)}, by the cost that they explain"
        width = max(len(failure.cost_text) for failure in failures[:_FAILURES_SHOWN])
        for failure in failures[:_FAILURES_SHOWN]:
            yield f"    {failure.cost_text:>{width}}  {failure.diagnosis:16}  {clip(failure.title, 70)}"


def describe_sources(logs: LogSummary) -> Iterator[str]:
    """An audit file keeps the logs of earlier days, which is easy to forget."""
    if files := [f"{file.name} ({file.runs:,})" for file in logs.files if file.runs]:
        yield f"The runs come from {file_list(files)}."
    if logs.earlier:
        yield f"Not named this time, and still held: {file_list(logs.earlier)}. audit.remove_log(name) takes one out."
    if logs.left_out:
        yield f"Left out, since you removed it: {file_list(list(logs.left_out))}. audit.load_logs(path) puts it back."


def file_list(files: Sequence[str]) -> str:
    return ", ".join(files[:_FILES_SHOWN]) + f" and {len(files) - _FILES_SHOWN:,} more" * (len(files) > _FILES_SHOWN)
