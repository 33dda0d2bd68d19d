"""An audit as the shell shows it."""

from collections.abc import Iterator
from typing import Any

from prompt2loop.audit import Audit
from prompt2loop.records import Rule
from prompt2loop.ui.style import clip, counted

_FAILURES_SHOWN = 10


def audit_json(audit: Audit) -> dict[str, Any]:
    failures = audit.failures
    return {
        "rules": [
            _reference(rule)
            | {name: getattr(rule, name) for name in ("kind", "checkable", "reason", "confidence")}
            | {name: getattr(stats, name) for name in ("tokens", "breaches", "chances", "checks")}
            for rule, stats in zip(audit.rules, audit.rule_stats(), strict=True)
        ],
        "conflicts": [
            {"relation": conflict.relation, "rules": list(map(_reference, conflict.rules)), "reason": conflict.reason}
            for conflict in audit.conflicts
        ],
        "failures": [
            {
                name: getattr(failure, name)
                for name in ("title", "diagnosis", "reason", "count", "cost", "basis", "draft")
            }
            | {"rules": list(map(_reference, failure.rules))}
            for failure in failures
        ],
        "runs": {"read": audit.logs.read, "failed": failures.runs, "skipped": audit.logs.skipped},
    }


def audit_lines(audit: Audit) -> Iterator[str]:
    yield repr(audit)
    yield "\nRules"
    for stats in audit.rule_stats():
        rule = stats.rule
        evidence = f"broken {stats.breaches:,}/{stats.chances:,}" if stats.breaches else "checked" * bool(stats.checks)
        yield f"  {rule.line:4}  {rule.kind:9}  {clip(rule.statement, 76):76}  {evidence}".rstrip()
    if audit.conflicts:
        yield "\nConflicts"
    for conflict in audit.conflicts:
        lines = " and ".join(str(rule.line) for rule in conflict.rules)
        yield f"  {conflict.relation}, lines {lines}: {conflict.reason}"
    if audit.failures:
        yield "\nFailures, costliest first"
    for failure in audit.failures[:_FAILURES_SHOWN]:
        yield f"  {clip(failure.title, 110)}"
        yield f"      {counted(failure.count, 'run')}, {failure.cost_text}; {failure.diagnosis}. {failure.reason}"
        if failure.draft:
            yield f"      Add to the prompt: {failure.draft}"


def reading_notes(audit: Audit) -> Iterator[str]:
    """What was skipped or assumed in the logs."""
    for file in audit.logs.files:
        if renamed := [f"{role}={column}" for role, column in file.mapping.items() if role != column]:
            yield f"{file.name}: read {', '.join(renamed)}. Change that with --column ROLE=NAME."
        yield from (f"{file.name}: {note}" for note in file.notes)
        yield from (f"skipped: {problem}" for problem in file.problems[:5])
    yield from audit.logs.notes


def _reference(rule: Rule) -> dict[str, Any]:
    return {"id": rule.id, "line": rule.line, "text": rule.text}
