"""Checker: each check with its backtest, the editor, the other authors' suggestions, and the Python."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from prompt2loop.analysis.results import CheckState
from prompt2loop.backtest import Backtest, CheckResult
from prompt2loop.checks.form import fields_of
from prompt2loop.records import Progress
from prompt2loop.ui.style import (
    Html,
    facts,
    group,
    heading,
    html,
    line,
    note,
    paragraph,
    pieces,
    prose,
    scrolling,
    source,
    table,
    tag,
    toned,
)
from prompt2loop.ui.workbench.parts.controls import Sections, across, column
from prompt2loop.ui.workbench.parts.panel import Panel, action, link, row, switch
from prompt2loop.ui.workbench.step import Subject, WorkbenchStep
from prompt2loop.ui.workbench.steps.assistant import AuthorsView
from prompt2loop.ui.workbench.steps.draft import TEST_FIELDS, as_text
from prompt2loop.ui.workbench.steps.examples import author_of, example_card, rule_links, status_tags
from prompt2loop.ui.workbench.steps.python_source import PythonView
from prompt2loop.ui.workbench.steps.writing import WritingView
from prompt2loop.wording import counted

_CHECKS, _WRITE, _SUGGESTIONS, _PYTHON = "Checks", "Write a check", "Suggestions", "Python source"
_UNTRUSTED = (
    "This audit holds checker code that was written or edited by someone else. None of it has run, and the figures "
    "here leave it out. Read the source before you trust it: it will run with your permissions."
)


class CheckerStep(WorkbenchStep):
    name = "checker"
    decides = True

    def build(self) -> list[widgets.Widget]:
        self._trust = Panel(read=lambda: self._sections.open(_PYTHON), trust=self.job("Backtesting", self.audit.trust))
        self._table = self.panel(enable=self.act(self.audit.enable))
        self._detail = self.panel(
            "p2l-detail",
            edit=self.act(lambda name: self.write(self._check(name))),
            remove=self.act(self._remove),
            source=self.act(self._point_at),
        )
        files = self.file_form("checks", self._load, self._save)
        listing = column(across(self._table, column(self._detail), style="list"), files)
        self._authors, self._python = AuthorsView(self), PythonView(self)
        self._writing = WritingView(self, saved=self._saved, hand_over=self.act(self._hand_over))
        self._sections = Sections(
            self.redraw,
            {
                _CHECKS: (listing, self._draw_checks),
                _WRITE: (self._writing.widget, self._writing.draw),
                _SUGGESTIONS: (self._authors.widget, self._authors.draw),
                _PYTHON: (self._python.widget, self._python.draw),
            },
        )
        return [self._trust, self._sections.widget]

    def select(self, key: str) -> None:
        super().select(key)
        self._sections.open(_CHECKS)

    def write(self, subject: Subject) -> None:
        self._writing.open(subject)
        self._sections.open(_WRITE)

    def draw(self, progress: Progress) -> None:
        audit = self.audit
        if not audit.prompt and not audit.logs.read:
            self.say("There is nothing to check yet.", "Load a prompt in the first step.", body=False)
            return
        audit.analyze(progress=progress)
        choice = line(action("Read the source", "read"), action("Trust this code and run it", "trust"))
        self._trust.show("" if audit.trusted else note(group(paragraph(_UNTRUSTED), choice), "warn"))
        self._backtest = backtest = audit.backtest(progress=progress)
        enabled = sum(check.enabled and check.is_written for check in audit.checks)
        found = backtest.summary if audit.logs.read else f"The checker has {counted(enabled, 'check')}."
        self.say(found if enabled else "No check is in the checker yet.", self._advice())
        self._sections.draw()

    def _advice(self) -> object:
        backtest, checks = self._backtest, self.audit.checks
        if self._sections.title == _WRITE:
            return "Say what must hold. Click a name in a real turn to insert it; the figures follow as you type."
        if self._sections.title == _SUGGESTIONS:
            return "Choose an author. Nothing that it suggests joins the checker until you approve it."
        if doubted := next((each for each in checks if each.status == "doubted"), None):
            return html("Next: {}. The logs speak against it.", link("mend a doubted check", "select", doubted.name))
        unchecked, export = self.unchecked_rules(), link("export", "go", "export")
        if not any(each.enabled for each in checks):
            return unchecked or html("Next: {}, or see the suggestions.", link("write one", "write"))
        if unchecked:
            return html("{} Or {} the checker as it is.", unchecked, export)
        if worst := max((each for each in backtest if each.rejected), key=lambda each: each.rejected, default=None):
            look = link("look at the passed runs that it rejects", "select", worst.check)
            return html("Next: {}, since the check or the label is wrong. Then {}.", look, export)
        return html("Next: {}, or {} the checker as it is.", link("measure a shorter prompt", "go", "shrink"), export)

    def _draw_checks(self) -> None:
        checks, backtest = self.audit.checks, self._backtest
        results = {result.check: result for result in backtest}
        chosen = self._check(self.selected)
        chosen = chosen or max(checks, key=lambda check: _weight(results.get(check.name)), default=None)
        self.selected = chosen.name if chosen else ""
        self._table.show(_table(checks, backtest, self.selected) if checks else "", line(action("New check", "write")))
        self._detail.show(_describe(chosen, results.get(chosen.name), self.index) if chosen else "")

    def _check(self, name: object) -> CheckState | None:
        return next((check for check in self.audit.checks if check.name == name), None)

    def _point_at(self, check: str) -> None:
        self._python.point_at(check)
        self._sections.open(_PYTHON)

    def _hand_over(self, author: str, subject: Subject) -> None:
        self._authors.offer(author, subject)
        self._sections.open(_SUGGESTIONS)

    def _saved(self, check: CheckState) -> None:
        self.select(check.name)
        if check.enabled:
            self.activity.tell(f"Saved {check.name}. It is in the checker, and in the next export.")
        else:
            self.activity.tell(prose(f"Saved {check.name}, switched off. {check.note}"), "warn")

    def _remove(self, name: str) -> None:
        self.audit.remove_check(name)
        worded = " The check that the rule's wording gives is in its place." if self._check(name) else ""
        self.activity.tell(f"Removed {name}.{worded} Undo brings it back.")

    def _load(self, path: str, progress: Progress) -> str:
        loaded = self.audit.load_checks(path, progress=progress)
        off = sum(not check.enabled for check in loaded)
        return f"Loaded {counted(len(loaded), 'check')}{f', {off:,} switched off' * bool(off)}."

    def _save(self, path: str) -> str:
        return f"Saved the checks in {self.audit.save_checks(path).absolute()}."


def _weight(result: CheckResult | None) -> int:
    return result.broken if result else -1


def _table(checks: Sequence[CheckState], backtest: Backtest, selected: object) -> Html:
    results = {result.check: result for result in backtest}
    totals = {"Catches": backtest.failed, "Rejects": backtest.passed, "Flags": backtest.unlabelled}
    columns = [name for name, runs in totals.items() if runs]

    first_of = {_test_of(check): check for check in reversed(checks) if check.enabled}

    def cells(check: CheckState) -> list[object]:
        result = results.get(check.name)
        figures = {"Catches": result.caught, "Rejects": result.rejected, "Flags": result.flagged} if result else {}
        return [
            switch(f"Use {check.name}", "enable", check.name, on=check.enabled),
            html(
                '<span class="{}">{}</span><br>{} {} {}',
                "" if check.enabled else "p2l-muted",
                prose(check.description or check.name, 100),
                status_tags(check),
                tag("repeat") if check.enabled and first_of[_test_of(check)] != check else "",
                source(author_of(check)),
            ),
            *(_figure(figures.get(name), alarming=name == "Rejects") for name in columns),
        ]

    rows = (row(cells(check), check.name, selected=check.name == selected) for check in checks)
    meanings = {"Catches": "failed runs", "Rejects": "passed runs", "Flags": "runs without a verdict"}
    legend = " ".join(f"{name}: of {totals[name]:,} {meanings[name]}." for name in columns)
    listing = scrolling(table(["On", "Check", *columns], rows, numbers=range(2, 5)))
    return listing + source(legend and f"{legend} Run here, on the logged replies.")


def _form_of(check: CheckState) -> dict[str, Any]:
    return fields_of(check.spec) if check.spec and not check.edited else {}


def _test_of(check: CheckState) -> str:
    fields = _form_of(check)
    return repr([fields.get(name) for name in TEST_FIELDS]) if fields else check.name


def _figure(count: int | None, *, alarming: bool) -> Html:
    if not count:
        return html('<span class="p2l-muted">{}</span>', "–" if count is None else 0)
    return toned(f"{count:,}", "bad") if alarming else html("<span>{:,}</span>", count)


def _describe(check: CheckState, result: CheckResult | None, example: int) -> Html:
    fields, doubt = _form_of(check), result.doubt if result else ""
    form = {
        name: html("<code>{}</code>", as_text(name, fields[name])) for name in (*TEST_FIELDS, "say") if name in fields
    }
    rules = {"Enforces" if check.covers == "whole" else "In part": rule_links(check.rules)}
    remarks = " ".join(dict.fromkeys(filter(None, [check.note, doubt])))
    # Passed runs come first: they are the ones that need a decision.
    examples = [*result.rejected_examples, *result.caught_examples] if result else []
    passed = examples and examples[min(example, len(examples) - 1)].passed
    return pieces(
        heading(html("<code>{}</code>", check.name), status_tags(check)),
        note(prose(remarks), "warn" if doubt or not check.enabled else "plain"),
        line(
            "" if check.edited else action("Edit" if check.is_written else "Write it", "edit", check.name),
            action("Remove", "remove", check.name) if check.origin != "rule" and not check.edited else "",
            link("Show in the source", "source", check.name) if check.enabled else "",
        ),
        facts({**rules, **form, **(_behaviour(result) if result else {})}),
        example_card("Rejected, yet passed" if passed else "Caught", examples, example),
    )


def _behaviour(result: CheckResult) -> dict[str, str]:
    if not result.judged + result.unjudged + result.crashed:
        return {}
    runs = [f"{counted(result.judged, 'run')}"]
    runs += [f"could not judge {result.unjudged:,}"] if result.unjudged else []
    runs += [f"crashed on {result.crashed:,}"] if result.crashed else []
    took = f"{result.seconds * 1000:,.2f} ms" if result.seconds >= 1e-5 else "under 0.01 ms"
    return {
        "Judged": f"{', '.join(runs)}; {took} a call",
        "Message": "too vague to guide a retry" if result.specific is False else "",
    }
