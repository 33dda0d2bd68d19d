"""The report's content: the verdict, then charts, diff, failures, checker and method."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from prompt2loop.analysis.results import CheckState
from prompt2loop.audit import Audit
from prompt2loop.audit.exporting import UNTRUSTED
from prompt2loop.charts.steps import size_chart
from prompt2loop.diagnose import Failure
from prompt2loop.records import Kind, Rule
from prompt2loop.shrink import Study
from prompt2loop.ui import charts
from prompt2loop.ui import study as study_views
from prompt2loop.ui.report.narrow import narrow_overview
from prompt2loop.ui.style import (
    Html,
    block,
    bullets,
    code,
    excerpt,
    fold,
    group,
    heading,
    html,
    join,
    kind_tag,
    note,
    paragraph,
    pieces,
    prose,
    scrolling,
    source,
    table,
    tile,
)
from prompt2loop.wording import clip, counted

_FAILURES_SHOWN = 15
_TASKS_SHOWN = 5
_FROM_LOGS = "A check made from the logs"


def body(audit: Audit, log_text: bool) -> Html:
    study = audit.study
    if study and not log_text:
        # The charts name a check by `study.checks`, or else by its name, which may be made of logged words.
        public = {check.name for check in audit.checks if _is_public(check)} | {"", "truncated", "refused"}
        named = {name for step in (study.before, study.after) for name in step.failed_checks()} | study.checks.keys()
        study = replace(study, checks={**study.checks, **dict.fromkeys(named - public, _FROM_LOGS)})
    sections = [
        _verdict(audit, study),
        *([_charts(study), _diff(study)] if study else [_rules(audit)]),
        _failures(audit, log_text),
        _checker(audit, log_text),
        _outputs(study) if study and log_text else "",
        _method(audit, study, log_text),
    ]
    return join(html("<section>{}</section>", section) for section in sections if section)


def _is_public(check: CheckState) -> bool:
    """Whether its name and quote come from the prompt or a person, and cannot come from the logs."""
    return check.origin != "data" and bool(check.rules or (check.origin == "user" and check.spec))


def _verdict(audit: Audit, study: Study | None) -> Html:
    title = paragraph(f"Audit of {audit.name}", muted=True)
    if study:
        found = [html("<h1>{}</h1>", study.headline), paragraph(study.evidence), study_views.study_tiles(study)]
        return pieces(title, note(study.notice, "warn"), *found, source(study.provenance))
    kinds = Counter(rule.kind for rule in audit.rules)
    headline = f"{kinds[Kind.FEEDBACK]} of {counted(kinds.total(), 'rule')} stand in for missing feedback."
    tiles = block("tiles", *(tile(kind.label.capitalize(), kinds[kind]) for kind in Kind))
    unmeasured = paragraph("No study has been run, so nothing here shows that a shorter prompt does as well.")
    return pieces(title, html("<h1>{}</h1>", headline), unmeasured, tiles)


def _charts(study: Study) -> Html:
    return _section(
        "Before and after",
        html('<div class="wide">{}</div><div class="narrow">{}</div>', _chart(study.chart()), narrow_overview(study)),
        html('<div class="roomy">{}</div>', _chart(size_chart(study.ladder())) + _chart(charts.retries_chart(study))),
        fold("Every step as a table", study_views.steps_table(study)),
        fold("What each rule costs", study_views.accounts_table(study)),
    )


def _diff(study: Study) -> Html:
    return _section(
        "The prompt",
        paragraph("Click a changed line for its reason and its checks.", muted=True),
        study_views.prompt_diff(study, _anchor),
        study_views.prompts_to_copy(study),
        study_views.unmeasured_rules(study),
    )


def _rules(audit: Audit) -> Html:
    rows = ([str(rule.line), prose(rule.text, 300), kind_tag(rule.kind), rule.reason] for rule in audit.rules)
    conflicts = [
        f"Lines {' and '.join(str(rule.line) for rule in conflict.rules)}: {conflict.relation}. {conflict.reason}"
        for conflict in audit.conflicts
    ]
    listed = heading("Conflicts") + bullets(conflicts) if conflicts else ""
    return _section("The rules", listed, scrolling(table(["Line", "Rule", "Kind", "Why"], rows)))


def _failures(audit: Audit, log_text: bool) -> Html:
    if not audit.logs.read:
        return Html()
    failures, health = audit.failures, audit.health()
    rows = (
        [_failure(failure, log_text), failure.diagnosis, f"{failure.count:,}", failure.cost_text]
        for failure in failures[:_FAILURES_SHOWN]
    )
    cheaper = len(failures) - _FAILURES_SHOWN
    return _section(
        "Failures in the logs",
        paragraph(audit.logs.summary),
        scrolling(table(["Failure", "Diagnosis", "Runs", "Cost"], rows, numbers=(2, 3))),
        source(f"Costs: {failures[0].cost_source}.") if failures else "",
        paragraph(f"And {counted(cheaper, 'cheaper failure')}.", muted=True) if cheaper > 0 else "",
        _chart(charts.logged_attempts_chart(health)) if health.mean_attempts > 1 else "",
    )


def _failure(failure: Failure, log_text: bool) -> Html:
    def listed(lead: str, rules: Sequence[Rule]) -> Html:
        return join(html("<p>{} line {}: {}</p>", lead, rule.line, prose(rule.statement, 200)) for rule in rules[:3])

    facts = [
        listed("Breaks", failure.rules),
        listed("Possibly related to", failure.related),
        source(failure.rates_text),
    ]
    if not log_text:  # a title, a reason or an example's evidence may quote the logs
        cause = "A check fails" if failure.checks else "A logged failure that no check accounts for"
        return group("" if failure.rules else cause, *facts)
    examples = (
        group(
            source(f"{example.source}: {example.message}"),
            excerpt(example.text, example.span, limit=800),
            source(clip(example.evidence, 400)),
        )
        for example in failure.examples[:2]
    )
    advice = [paragraph(failure.reason), paragraph(failure.advice), excerpt(failure.draft)]
    return group(fold(prose(failure.title, 200), group(*advice, *examples)), *facts)


def _checker(audit: Audit, log_text: bool) -> Html:
    checks = [check for check in audit.checks if check.enabled]
    covered = paragraph(f"Rules: {audit.coverage}.") + note("" if audit.trusted else UNTRUSTED, "warn")
    if not checks:
        return _section("The checker", covered)
    backtest = audit.backtest()
    results = {row.check: (row.caught + row.flagged, row.rejected) for row in backtest}
    rows = (
        html(
            '<tr id="{}"><td><code>{}</code></td><td>{}</td><td>{:,}</td><td>{:,}</td></tr>',
            _anchor(check.name),
            *((check.name, prose(check.quote, 200)) if log_text or _is_public(check) else ("", _FROM_LOGS)),
            *results.get(check.name, (0, 0)),
        )
        for check in checks
    )
    quotes_logs = audit.edited or not all(map(_is_public, checks))
    return _section(
        "The checker",
        covered,
        paragraph(backtest.summary),
        scrolling(table(["Check", "Rule", "Runs caught", "Passed runs rejected"], rows, numbers=(2, 3))),
        fold("checker.py", code(audit.checker.source))
        if log_text or not quotes_logs
        else paragraph("The source is left out, since it may quote the logs.", muted=True),
    )


def _outputs(study: Study) -> Html:
    sides = (("Before", study.before), ("After", study.after))
    folds = []
    for task in study.tasks[:_TASKS_SHOWN]:
        given = study_views.task_input(task)
        columns = (group(heading(name), study_views.task_attempts(step, task.id)) for name, step in sides)
        folds.append(fold(prose(given, 110), group(excerpt(given), block("beside", *columns))))
    return _section("Outputs side by side", source(f"The first {len(folds)} reported tasks."), *folds)


def _method(audit: Audit, study: Study | None, log_text: bool) -> Html:
    points = ["Every check is code, and calls no model. Token counts of prompts are estimated."]
    if audit.logs.read:
        points.append("Failures and the backtest come from the logs. A run with several failures shares out its cost.")
    if study:
        points += [
            f"{study.provenance} Every step ran the same tasks against the same checker.",
            "As is: the original prompt, one attempt, no repair. Before: the same prompt with repairs in code and "
            f"up to {study.before.setting.attempts} attempts, retried blindly. "
            f"After is what is recommended: “{study.after.title}”.",
            "A right answer passes the checks and matches the expected one."
            if study.graded
            else "The tasks have no expected answers that code can compare, so passing here is not being right.",
            "Tasks that gave up count in attempts and cost. Intervals are 95%. The verdict rests on the paired "
            f"difference from the original, blind and with feedback, with a margin of {study.margin * 100:g} points.",
        ]
    if not log_text:
        points.append("Text from the logs and from the model is left out.")
    return _section("Method", bullets(points))


def _section(title: str, *parts: object) -> Html:
    return html("<h2>{}</h2>{}", title, join(parts))


def _chart(figure: Any) -> Html:
    return html('<div class="chart" data-figure="{}"></div>', figure.to_json())


def _anchor(check: str) -> str:
    return f"check-{zlib.crc32(check.encode()):x}"  # not the name itself, which may be made of words from the logs
