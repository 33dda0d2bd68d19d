"""An audit as the shell shows it."""

import re
import shlex
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from prompt2loop.audit import Audit
from prompt2loop.audit.text import describe_sources
from prompt2loop.diagnose import Failures
from prompt2loop.records import Rule
from prompt2loop.wording import clip, counted

_BLOCKS_SHOWN = 5
_FAILURES_SHOWN = 10
_COLUMNS = re.compile(r"""columns=\{'(\w+)': (['"])(.*?)\2\}""")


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
                for name in ("title", "diagnosis", "reason", "count", "occurrences", "cost", "basis", "draft")
            }
            | {"rules": list(map(_reference, failure.rules))}
            for failure in failures
        ],
        "runs": {"read": audit.logs.read, "failed": failures.runs, "skipped": audit.logs.skipped},
    }


def audit_lines(audit: Audit) -> Iterator[str]:
    told = set(reading_notes(audit))
    yield from (line for line in repr(audit).splitlines() if line.strip() not in told)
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
    if failures := audit.failures:
        yield "\nFailures, costliest first"
        yield indent(repr(Failures(failures[:_FAILURES_SHOWN])), "  ")
    if len(failures) > _FAILURES_SHOWN:
        yield f"  And {len(failures) - _FAILURES_SHOWN:,} more, which --json lists."


def in_flags(message: str) -> str:
    """Messages are written for Python, and here the same fix is a flag."""
    message = _COLUMNS.sub(lambda found: f"--column {shlex.quote(f'{found[1]}={found[3]}')}", message)
    return message.replace("Give db= ", "Give --db ")


def reading_notes(audit: Audit) -> Iterator[str]:
    """What was skipped or assumed in the logs."""
    for file in audit.logs.files:
        if renamed := [f"{role}={column}" for role, column in file.mapping.items() if role != column]:
            yield f"{file.name}: read {', '.join(renamed)}. Change that with --column ROLE=NAME."
        yield from (f"{file.name}: {note}" for note in file.notes)
        yield from (f"skipped: {problem}" for problem in file.problems[:5])
    yield from filter(None, [describe_sources(audit.logs), *audit.logs.notes])


def _reference(rule: Rule) -> dict[str, Any]:
    return {"id": rule.id, "line": rule.line, "text": rule.text}


def block_notes(audit: Audit) -> Iterator[str]:
    """What the Claude Code hooks would have stopped. Blocks in runs that passed come first, as likely false alarms."""
    blocked = sorted(audit.would_block(), key=lambda each: not each.passed)
    yield f"The hooks would have blocked {counted(len(blocked), 'time')} in {counted(audit.logs.read, 'logged run')}."
    for each in blocked[:_BLOCKS_SHOWN]:
        yield f"  {each.hook}, {each.source}{' (a run that passed)' if each.passed else ''}: {clip(each.reason, 200)}"
    if len(blocked) > _BLOCKS_SHOWN:
        yield f"  and {len(blocked) - _BLOCKS_SHOWN:,} more"
