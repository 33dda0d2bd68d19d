"""Failures: what goes wrong in the logs, costliest first, and what to do about each."""

import ipywidgets as widgets

from prompt2loop.diagnose import UNEXPLAINED, costliest_of
from prompt2loop.diagnose.results import Diagnosis, Failure, Failures
from prompt2loop.records import Progress
from prompt2loop.ui.charts import cost_chart, health_chart, logged_attempts_chart
from prompt2loop.ui.style import (
    Html,
    Tone,
    facts,
    heading,
    html,
    line,
    note,
    paragraph,
    pieces,
    prose,
    source,
    tag,
)
from prompt2loop.ui.workbench.parts.controls import (
    Sections,
    across,
    button,
    column,
    field,
    labelled,
    number_in,
    reveal,
    text_box,
)
from prompt2loop.ui.workbench.parts.panel import Panel, action, link, pager
from prompt2loop.ui.workbench.parts.plot import Plot
from prompt2loop.ui.workbench.step import WorkbenchStep
from prompt2loop.ui.workbench.steps.examples import example_card, rule_links
from prompt2loop.ui.workbench.steps.findings import FindingsView
from prompt2loop.ui.workbench.steps.runs import RunsView
from prompt2loop.wording import counted

_NONE_FAILED = "No run failed, and none breaks a check."
_NO_TIMES = "The logs have no times, so there is no trend. A loop that is run with record= writes logs that have them."
_BARS = 8
_TONES: dict[Diagnosis, Tone] = {Diagnosis.MISSING_FEEDBACK: "warn", Diagnosis.MISSING_CONTEXT: "info"}


class FailuresStep(WorkbenchStep):
    name = "failures"
    decides = True

    def build(self) -> list[widgets.Widget]:
        rank = self.act(lambda index: self.select(self.audit.failures[index].id))
        self._ranking, self._totals = Panel(rank=rank), Panel(rank=rank)
        self._chart = Plot(clicked=self.act(self.select))
        self._about = self.panel(adopt=self.job("Adding the check", self._adopt), runs=self.act(self._list_runs))
        self._evidence = self.panel()
        self._draft = text_box("The line to add", 3)
        self._context = column(
            labelled("A line for the prompt. Put the fact in place of the <brackets>.", self._draft),
            across(button("Add this line to the prompt", self.job("Adding the line", self._add_context), primary=True)),
        )
        self._cost = field("none set")
        price = across(
            labelled("Business cost of one such failure, in dollars", self._cost),
            button("Set the cost", self.act(self._set_cost)),
            style="form",
        )
        self._by_cost = across(
            column(self._ranking, self._chart, self._totals, price),
            column(self._about, self._context, self._evidence, style="card"),
            style="list",
        )
        self._none = Panel()
        self._runs, findings = RunsView(self), FindingsView(self)
        self._health, self._trend, self._attempts, self._footnote = Panel(), Plot(), Plot(), Panel()
        health = column(self._health, self._trend, self._attempts, self._footnote)
        self._sections = Sections(
            self.redraw,
            {
                "By cost": (column(self._by_cost, self._none), self._draw_costs),
                "Review": (findings.widget, findings.draw),
                "Runs": (self._runs.widget, self._runs.draw),
                "Retries over time": (health, self._draw_health),
            },
        )
        return [self._sections.widget]

    def draw(self, progress: Progress) -> None:
        logs = self.audit.logs
        if not logs.read:
            advice = "Add logs in the first step. The checker and the export work without them."
            self.say("There are no logs, so no failures to rank.", advice, body=False)
            return
        self.audit.analyze(progress=progress)
        if failures := self.audit.failures:
            kinds = f"{failures.runs:,} of {counted(logs.read, 'run')} went wrong, in {counted(len(failures), 'way')}."
            self.say(_headline(failures), html("{} {}", kinds, self._advice(failures)))
        elif self._is_blind():
            write = link("write a check", "write")
            remedy = html("Next: name the column of verdicts in the first step, label some runs here, or {}.", write)
            self.say(f"Nothing can tell yet whether any of {counted(logs.read, 'run')} failed.", remedy)
        else:
            self.say(
                f"No failure shows in {counted(logs.read, 'run')}.",
                self.unchecked_rules() or "Go on to the checker, which keeps it so.",
            )
        self._sections.draw()

    def _advice(self, failures: Failures) -> Html:
        for failure in failures:
            if failure.draft:
                return html("Next: {}.", link("add the fact that the prompt lacks", "select", failure.id))
            if failure.is_pattern:
                return html("Next: {}, and add it as a check.", link("look at the pattern", "select", failure.id))
            if not (failure.checks or failure.incidental or failure.diagnosis == Diagnosis.INFRASTRUCTURE):
                return html("Next: {} that has none.", link("write a check for the costliest", "write", failure.id))
        return html("Click a bar to see real examples. Next: {}.", link("see how the checks fare", "go", "checker"))

    def _is_blind(self) -> bool:
        logs = self.audit.logs
        return logs.unlabelled == logs.read and not any(row.judged for row in self.audit.backtest())

    def _draw_costs(self) -> None:
        failures = self.audit.failures
        reveal(self._by_cost, failures)
        if not failures:
            found = "No run has a verdict, and no check could judge one." if self._is_blind() else _NONE_FAILED
            self._none.show(paragraph(found, muted=True))
            return
        self._none.show()
        failure = next((each for each in failures if each.id == self.selected), None) or costliest_of(failures)
        self.selected, index = failure.id, failures.index(failure)
        first = index - index % _BARS
        self._ranking.show(heading("Ranked by cost", pager("rank", index, len(failures), "failure")))
        self._chart.show(cost_chart(failures[first : first + _BARS], failure.id, max(each.cost for each in failures)))
        self._totals.show(_totals(failures, first))
        self._about.show(_describe(failure))
        self._evidence.show(example_card("Evidence", failure.examples, self.index))
        reveal(self._context, failure.draft)
        if self.is_new(self._draft, failure.id):
            self._draft.value = failure.draft
        if self.is_new(self._cost, (failure.id, failure.dollars_each)):
            self._cost.value = "" if failure.dollars_each is None else f"{failure.dollars_each:.10g}"

    def _draw_health(self) -> None:
        health = self.audit.health()
        self._health.show(note(health.summary, "warn") if health.drift else paragraph(health.summary))
        self._trend.show(health_chart(health) if health.periods else None)
        self._attempts.show(logged_attempts_chart(health) if health.trials else None)
        self._footnote.show(source("Logged; no model was called. " + ("" if health.periods else _NO_TIMES)))

    def _set_cost(self) -> None:
        self.audit.set_cost(str(self.selected), number_in(self._cost, "The cost"))

    def _add_context(self, progress: Progress) -> None:
        self.audit.add_context(self._draft.value, progress=progress)
        self.activity.tell("The line is now at the end of the prompt. A study will show whether it helps.")

    def _adopt(self, pattern: str, progress: Progress) -> None:
        known = {check.name for check in self.audit.checks}
        self.audit.scaffold(pattern, progress=progress)
        self.frame.go("checker", next((check.name for check in self.audit.checks if check.name not in known), ""))

    def _list_runs(self, failure: str) -> None:
        self._runs.only(failure)
        self._sections.open("Runs")


def _describe(failure: Failure) -> Html:

    passed = f", and {failure.in_passed:,} that passed" if failure.in_passed else ", and none that passed"
    loop_helps = failure.diagnosis in (Diagnosis.MISSING_FEEDBACK, Diagnosis.UNKNOWN)
    if failure.checks:
        onward = action("Open its check", "go", "checker", failure.checks[0])
    elif failure.is_pattern:
        onward = action("Add it as a check", "adopt", failure.id, style="primary")
        onward += action("Write a check for this", "write", failure.id)
    else:
        onward = action("Write a check for this", "write", failure.id, style="primary" if loop_helps else "")
    known = {
        "Cost": html("{} {}", failure.cost_text, source(failure.cost_source)),
        "Seen in": link(counted(failure.count, "run"), "runs", failure.id) + passed,
        "Rate": failure.rates_text,
        "Breaks": rule_links(failure.rules),
        "Possibly related": rule_links(failure.related),
        "What to do": failure.advice,
    }
    return pieces(
        heading(prose(failure.title, 240)),
        html("<p>{} {}</p>", tag(failure.diagnosis, _TONES.get(failure.diagnosis, "plain")), prose(failure.reason)),
        facts(known),
        "" if failure.diagnosis == Diagnosis.INFRASTRUCTURE else line(onward),
    )


def _headline(failures: Failures) -> Html:
    top = costliest_of(failures)
    if top.id == UNEXPLAINED:
        return html("No check or error explains {}.", counted(top.count, "failed run"))
    which = "failure with a known cause" if any(each.cost > top.cost for each in failures) else "failure"
    return html("The costliest {}, at {}: {}.", which, top.cost_text, prose(top.title.rstrip("."), 110))


def _totals(failures: Failures, first: int) -> Html:
    later = len(failures[first + _BARS :])
    pages = line(
        link("Back to the costliest", "rank", 0) if first else "",
        link(counted(later, "cheaper failure"), "rank", first + _BARS) if later else "",
    )
    total = f"In all: {failures.total_text}. A run with several failures is counted once."
    unexplained = f" {counted(failures.unexplained, 'failed run')} unexplained." if failures.unexplained else ""
    return pages + source(total + unexplained)
