"""An audit and its backtest as the shell shows them: short enough for a coding agent to read, and specific."""

import re
import shlex
from collections.abc import Collection, Iterator
from textwrap import indent
from typing import Any

from prompt2loop.audit.text import describe_sources
from prompt2loop.backtest import Backtest, CheckResult, Example
from prompt2loop.diagnose import Failures
from prompt2loop.notebook import Audit
from prompt2loop.wording import clip, counted

_BLOCKS_SHOWN = 5
_FAILURES_SHOWN = 10
_RUNS_SHOWN, _RUNS_LISTED = 3, 1000
_COLUMNS = re.compile(r"""columns=\{'(\w+)': (['"])(.*?)\2\}""")
_EXAMPLES_SHOWN = 2


def audit_json(audit: Audit) -> dict[str, Any]:
    failures = audit.failures
    return {
        "rules": [
            _keys(stats.rule, "id line text kind checkable reason confidence")
            | _keys(stats, "tokens status coverage breaches chances runs checks")
            | {"coverage_reason": stats.reason}
            for stats in audit.rule_stats()
        ],
        "conflicts": [_keys(conflict, "relation rules reason") for conflict in audit.conflicts],
        "failures": [
            _keys(failure, "title diagnosis reason count occurrences cost basis draft")
            | _keys(failure, "checks in_passed failed_rate passed_rate incidental rules related")
            for failure in failures
        ],
        "checks": [
            _keys(check, "name origin enabled status level covers note rules")
            | {"runs": _sources(audit, check.name, _RUNS_LISTED)}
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
    checks = {check.name: check for check in audit.checks if check.enabled}
    broken = [row for row in audit.backtest() if row.broken and row.check in checks] if audit.logs.read else []
    if broken:
        yield "\nBroken rules"
    for row in broken:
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


def _keys(record: object, names: str) -> dict[str, Any]:
    """These attributes as JSON, with each rule by its id, line and text."""
    found = {name: getattr(record, name) for name in names.split()}
    for name in found.keys() & {"rules", "related"}:
        found[name] = [_keys(rule, "id line text") for rule in found[name]]
    return found


def block_notes(audit: Audit) -> Iterator[str]:
    """What the Claude Code hooks would have stopped. Blocks in runs that passed come first, as likely false alarms."""
    blocked = sorted(audit.would_block(), key=lambda each: not each.passed)
    yield f"The hooks would have blocked {counted(len(blocked), 'time')} in {counted(audit.logs.read, 'logged run')}."
    for each in blocked[:_BLOCKS_SHOWN]:
        yield f"  {each.hook}, {each.source}{' (a run that passed)' if each.passed else ''}: {clip(each.reason, 200)}"
    if len(blocked) > _BLOCKS_SHOWN:
        yield f"  and {len(blocked) - _BLOCKS_SHOWN:,} more"


def backtest_json(audit: Audit, result: Backtest) -> dict[str, Any]:
    return {
        "checks": [
            {"name": row.check, "status": row.status, "applied": row.judged}
            | _keys(row, "caught rejected flagged unjudged problems")
            | {"runs": [_keys(example, "source passed message") for example in _runs(row)]}
            for row in result
        ],
        "coverage": vars(audit.coverage),
        "unexplained": audit.failures.unexplained,
        "summary": result.summary,
    }


def backtest_lines(audit: Audit, result: Backtest, only: Collection[str] | None) -> Iterator[str]:
    notes = {check.name: check.note for check in audit.checks if not check.enabled and check.status != "doubted"}
    for row in result:
        if only is not None and row.check not in only:
            continue
        counts = {"failed": row.caught, "passed": row.rejected, "with no verdict": row.flagged}
        flags = ", ".join(f"{count:,} {label}" for label, count in counts.items() if count) or "none"
        applied = f"applied to {counted(row.judged, 'run')}, flags {flags}" if row.judged else "judged no logged turn"
        unjudged = f"; {row.unjudged:,} unjudged ({row.why_unjudged})" if row.unjudged else ""
        yield f"{row.status:9}  {row.check}: {applied}{unjudged}"
        yield from (f"    ! {problem}" for problem in filter(None, [*row.problems, notes.get(row.check)]))
        for each in _runs(row):
            verdict = {True: "passed", False: "failed", None: "no verdict"}[each.passed]
            text = each.text[slice(*each.span)] if each.span else each.text
            yield f"    {each.source} ({verdict}): {clip(each.message, 300)}"
            yield "        " + clip(text.strip().replace("\n", "\\n"), 240)
        if (unshown := row.rejected - len(row.rejected_examples)) > 0:
            yield f"    and {counted(unshown, 'more passed run')}; those shown are spread over all of them"
    yield result.summary
    yield f"Rules: {audit.coverage}."
    if unexplained := audit.failures.unexplained:
        yield f"No check or error accounts for {counted(unexplained, 'failed run')}."


def _runs(row: CheckResult) -> list[Example]:
    """Passed runs that it rejects matter most, since the check may be wrong there."""
    return [*row.rejected_examples, *row.caught_examples[:_EXAMPLES_SHOWN]]
