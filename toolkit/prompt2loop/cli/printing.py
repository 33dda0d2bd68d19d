"""An audit as the shell shows it."""

import re
import shlex
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from prompt2loop.audit.text import describe_sources
from prompt2loop.diagnose import Failures
from prompt2loop.notebook import Audit
from prompt2loop.records import Rule
from prompt2loop.wording import clip, counted

_BLOCKS_SHOWN = 5
_FAILURES_SHOWN = 10
_RUNS_SHOWN, _RUNS_LISTED = 3, 1000
_COLUMNS = re.compile(r"""columns=\{'(\w+)': (['"])(.*?)\2\}""")


def audit_json(audit: Audit) -> dict[str, Any]:
    failures = audit.failures
    return {
        "rules": [
            _reference(rule)
            | {name: getattr(rule, name) for name in ("kind", "checkable", "reason", "confidence")}
            | {
                name: getattr(stats, name)
                for name in ("tokens", "status", "coverage", "breaches", "chances", "runs", "checks")
            }
            | {"coverage_reason": stats.reason}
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
            | {
                name: getattr(failure, name)
                for name in ("checks", "in_passed", "failed_rate", "passed_rate", "incidental")
            }
            | {name: list(map(_reference, getattr(failure, name))) for name in ("rules", "related")}
            for failure in failures
        ],
        "checks": [
            {name: getattr(check, name) for name in ("name", "origin", "enabled", "status", "level", "covers", "note")}
            | {"rules": list(map(_reference, check.rules)), "runs": _sources(audit, check.name, _RUNS_LISTED)}
            for check in audit.checks
        ],
        "coverage": vars(audit.coverage),
        "runs": {"read": audit.logs.read, "failed": failures.runs, "skipped": audit.logs.skipped},
    }


def audit_lines(audit: Audit) -> Iterator[str]:
    told = set(reading_notes(audit))
    yield from (line for line in repr(audit).splitlines() if line.strip() not in told)
    yield "\nRules"
    for stats in audit.rule_stats():
        rule = stats.rule
        evidence = f"broken {stats.breaches:,}/{stats.chances:,}" if stats.breaches else ""
        evidence = ", ".join(filter(None, [stats.coverage * bool(stats.checks or rule.checkable), evidence]))
        yield f"  {rule.line:4}  {rule.kind:9}  {clip(rule.statement, 76):76}  {evidence}".rstrip()
    yield from _broken_rules(audit)
    if audit.conflicts:
        yield "\nConflicts"
    for conflict in audit.conflicts:
        lines = " and ".join(str(rule.line) for rule in conflict.rules)
        yield f"  {conflict.relation}, lines {lines}: {conflict.reason}"
    if failures := audit.failures:
        yield "\nFailures, by the cost that they explain"
        yield indent(repr(Failures(failures[:_FAILURES_SHOWN])), "  ")
    if len(failures) > _FAILURES_SHOWN:
        yield f"  And {len(failures) - _FAILURES_SHOWN:,} more, which --json lists."


def _broken_rules(audit: Audit) -> Iterator[str]:
    """Each check that failed, with its runs, also where those passed and so are no failure."""
    broken = [row for row in audit.backtest() if row.broken] if audit.logs.read else []
    checks = {check.name: check for check in audit.checks if check.enabled}
    if any(row.check in checks for row in broken):
        yield "\nBroken rules"
    for row in (each for each in broken if each.check in checks):
        check, total = checks[row.check], row.broken
        line = check.rules[0].line if check.rules else ""
        warns = ", a warning" * (check.level == "warn")
        more = f", and {total - _RUNS_SHOWN:,} more" * (total > _RUNS_SHOWN)
        yield f"  {line:4}  {clip(check.quote or check.description, 100)}"
        yield f"        {check.name}{warns}: {counted(total, 'run')} ({row.caught:,} failed, {row.rejected:,} passed)"
        yield f"        {'; '.join(_sources(audit, check.name, _RUNS_SHOWN))}{more}"


def _sources(audit: Audit, check: str, limit: int) -> list[str]:
    return [each.run.source for each in audit.runs(check=check, limit=limit)]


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
    logs = audit.logs
    yield from audit.prompt_notes
    yield from describe_sources(logs) if len(logs.files) > 1 or logs.earlier or logs.left_out else ()
    yield from logs.notes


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
