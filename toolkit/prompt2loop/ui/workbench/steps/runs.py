"""The logged runs themselves, a page at a time."""

import math
from typing import Any

from prompt2loop.analysis.results import LoggedRun
from prompt2loop.ui.study import turn_text
from prompt2loop.ui.style import (
    Html,
    excerpt,
    fold,
    heading,
    join,
    line,
    note,
    pieces,
    scrolling,
    source,
    table,
)
from prompt2loop.ui.workbench.parts.controls import across
from prompt2loop.ui.workbench.parts.panel import link, menu, pager, row
from prompt2loop.ui.workbench.step import Pane, WorkbenchStep
from prompt2loop.ui.workbench.steps.examples import label_controls, verdict_tag
from prompt2loop.wording import clip, counted

_PAGE = 10
_TURNS_SHOWN = 200
_LABELS = {"": "All runs", "failed": "Failed", "passed": "Passed", "unlabelled": "Without a verdict"}


class RunsView(Pane):
    def __init__(self, step: WorkbenchStep) -> None:
        super().__init__(step)
        self._failure = ""
        self._label: Any = ""
        self._list = self.panel(only=step.act(self.only), narrow=step.act(self._narrow))
        self._detail = self.panel("p2l-detail")
        self.widget = across(self._list, self._detail, style="list")

    def select(self, key: int) -> None:
        self.selected = key  # the page stays

    def only(self, failure: str = "") -> None:
        self._failure, self._label, self.index = failure, "", 0

    def draw(self) -> None:
        failure = next((each for each in self.audit.failures if each.id == self._failure), None)
        runs = self.audit.runs(failure=failure, label=self._label or None, offset=self.index * _PAGE, limit=_PAGE)
        if not runs and self.index:
            self.index = 0
            self.draw()
            return
        chosen = next((each for each in runs if each.id == self.selected), runs[0] if runs else None)
        rows = (row(_cells(each), each.id, selected=each is chosen) for each in runs)
        self._list.show(
            line(
                menu("Which runs", _LABELS, self._label, "narrow"),
                source(counted(runs.total, "run")),
                pager("turn", self.index, math.ceil(runs.total / _PAGE), "page"),
            ),
            line(source(f"Only: {clip(failure.title, 60)}"), link("Show all", "only")) if failure else "",
            scrolling(table(["Verdict", "Input"], rows)),
        )
        self._detail.show(_describe(chosen) if chosen else "")

    def _narrow(self, label: str) -> None:
        self._label, self.index = label, 0


def _cells(logged: LoggedRun) -> list[object]:
    return [verdict_tag(logged.passed), clip(logged.run.input or logged.run.error or logged.run.output, 70)]


def _describe(logged: LoggedRun) -> Html:
    run = logged.run
    texts = {"Input": run.input, "Output": run.output, "Expected": run.expected}
    turns = join(source(str(turn.get("role"))) + excerpt(turn_text(turn)) for turn in run.messages[:_TURNS_SHOWN])
    cut = f", the first {_TURNS_SHOWN}" if len(run.messages) > _TURNS_SHOWN else ""
    reset = link("Use the log's verdict", "label", logged.id, None) if logged.relabelled else ""
    return pieces(
        line(label_controls(logged.id, logged.passed), reset, source(run.source)),
        note(clip(run.error or "", 600), "warn"),
        *(heading(name) + excerpt(text) for name, text in texts.items() if text),
        fold(f"The conversation ({counted(len(run.messages), 'turn')}{cut})", turns),
    )
