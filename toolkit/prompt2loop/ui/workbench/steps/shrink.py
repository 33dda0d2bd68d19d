"""Shrink: choose a model, see what a study would cost, run it, and read the result."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from prompt2loop.records import Progress
from prompt2loop.shrink import Study
from prompt2loop.ui.study import breakdown_tables
from prompt2loop.ui.style import Html, html, join, line, note, source
from prompt2loop.ui.workbench.parts.controls import (
    across,
    button,
    column,
    field,
    folded,
    labelled,
    number_in,
    path_in,
    reveal,
    text_box,
)
from prompt2loop.ui.workbench.parts.model_picker import ModelPicker
from prompt2loop.ui.workbench.parts.panel import Panel, action, link
from prompt2loop.ui.workbench.step import WorkbenchStep
from prompt2loop.ui.workbench.steps.study import StudyView
from prompt2loop.wording import clip

_UNDECIDED = "Some rules still contradict each other, so a study keeps them and does not check them. {}"
_CANCELLED = "Cancelled. Every reply so far is saved: run the study again to resume without paying twice."


class ShrinkStep(WorkbenchStep):
    name = "shrink"

    def build(self) -> list[widgets.Widget]:
        self._recording = self.panel(replay=self.job("Replaying the study", self.audit.shrink))
        self._studying = studying = self.local_activity()
        self._picker = ModelPicker(changed=self._withdraw_estimate)
        self._limit = field("all", "80")
        self._attempts = field("4", "4")
        self._tasks = field("optional: tasks.jsonl or .csv")
        self._without = widgets.Dropdown(options=[("(none)", "")])
        self._own = text_box("optional", 4)
        self._condensed = text_box("optional: otherwise the model writes one", 4)
        for option in (self._limit, self._attempts, self._tasks, self._without, self._own, self._condensed):
            option.observe(lambda _: self._withdraw_estimate(), "value")
        options = folded(
            "Tasks and extra steps",
            across(
                labelled("Tasks at most", self._limit),
                labelled("Attempts for each", self._attempts),
                labelled("A file of tasks, in place of the logs' inputs", self._tasks),
                style="row spread",
            ),
            labelled("Also try removing this rule", self._without),
            labelled("Also try a prompt of your own", self._own),
            labelled("A condensed prompt, which must have lost no name, number or quoted string", self._condensed),
        )
        self._estimate = Panel()
        self._dollars, self._tokens = field("no cap"), field("no cap")
        self._dollar_cap = labelled("Stop at this many dollars", self._dollars)
        self._confirmation = column(
            self._estimate,
            across(
                self._dollar_cap,
                labelled("Stop at this many tokens", self._tokens),
                button(
                    "Run the study", studying.job("Running the study", self._run, if_cancelled=_CANCELLED), primary=True
                ),
                style="row spread",
            ),
            style="stack hidden",
        )
        self._ask = across(button("Estimate the cost", studying.job("Estimating", self._make_estimate), primary=True))
        self._live = folded(
            "Run a study on a live model",
            column(self._picker.widget, options, self._ask, self._confirmation, style="card"),
        )
        self._study = StudyView(self)
        self._breakdown = Panel()
        self._sizes = folded("Where the prompt's tokens are", self._breakdown)
        return [self._recording, self._sizes, self._live, self._studying.widget, self._study.widget]

    def draw(self, progress: Progress) -> None:
        audit, study = self.audit, self.audit.study
        if not audit.prompt:
            self.say("There is no prompt to shrink yet.", "Load one in the first step.", body=False)
            return
        if study:
            self.say(study.headline, study.evidence)
        else:
            start = "Replay the recording, or name a model." if audit.recorded_model else "Name a model to begin."
            advice = f"A study runs the same tasks with shorter and shorter prompts, and the checker in a loop. {start}"
            self.say("No shorter prompt has been measured yet.", advice)
        warning = note(html(_UNDECIDED, link("Choose which wins", "go", "rules")), "warn")
        self._recording.show(
            _status(study, audit.recorded_model), warning if not study and self.open_contradictions() else ""
        )
        wanted = bool(study.notice) if study else not audit.recorded_model
        if self.is_new(self._live, wanted):  # otherwise it stays open or shut as the user left it
            self._live.selected_index = 0 if wanted else None
        self._study.draw(study)
        self._breakdown.show(breakdown_tables(audit.breakdown))
        if self.is_new(self._sizes, bool(study)):
            self._sizes.selected_index = None if study else 0
        self._picker.suggest()
        rules = [("(none)", ""), *((f"Line {rule.line}: {clip(rule.statement, 90)}", rule.id) for rule in audit.rules)]
        if list(self._without.options) != rules:
            self._without.options = rules

    def _options(self) -> dict[str, Any]:
        limit = number_in(self._limit, "The number of tasks")
        attempts = number_in(self._attempts, "The number of attempts")
        return {
            "tasks": path_in(self._tasks) or None,
            "limit": None if limit is None else int(limit),
            "attempts": 4 if attempts is None else int(attempts),
            "without": [self._without.value] if self._without.value else [],
            "prompts": {"Your own prompt": self._own.value} if self._own.value.strip() else None,
            "condensed": self._condensed.value if self._condensed.value.strip() else True,
        }

    def _make_estimate(self, progress: Progress) -> None:
        estimate = self.audit.estimate(self._picker.model(), **self._options())
        self._estimate.show(note(estimate.sentence))
        reveal(self._dollar_cap, estimate.dollars is not None or self._dollars.value)
        reveal(self._confirmation, True)
        reveal(self._ask, False)

    def _withdraw_estimate(self) -> None:
        """No study starts on the strength of an estimate that was made for another."""
        reveal(self._confirmation, False)
        reveal(self._ask, True)

    def _run(self, progress: Progress) -> None:
        dollars, tokens = number_in(self._dollars, "The dollar cap"), number_in(self._tokens, "The token cap")
        caps: dict[str, Any] = {"dollars": dollars, "tokens": None if tokens is None else int(tokens)}
        warn = partial(self._studying.tell, tone="warn")
        self.audit.shrink(self._picker.model(), **self._options(), **caps, progress=progress, notify=warn)
        self._studying.message.show()
        self._withdraw_estimate()


def _status(study: Study | None, recorded_model: str) -> Html:
    if study and not study.notice:
        return Html()
    about = f"The replies of {recorded_model} are replayed, while the checks and the loop run now. No key is needed."
    replay = line(action("Replay the recorded study", "replay", style="" if study else "primary"), source(about))
    return join([note(study.notice, "warn") if study else "", replay if recorded_model else ""])
