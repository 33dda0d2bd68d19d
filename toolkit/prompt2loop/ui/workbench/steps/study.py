"""A study's result: the verdict's figures, its charts, the prompt's diff, and one task's attempts side by side."""

from prompt2loop.charts.steps import size_chart
from prompt2loop.shrink.results import Study
from prompt2loop.ui import charts
from prompt2loop.ui.study import (
    accounts_table,
    prompt_diff,
    prompts_to_copy,
    steps_table,
    study_tiles,
    task_attempts,
    task_input,
    unmeasured_rules,
)
from prompt2loop.ui.style import (
    block,
    excerpt,
    fold,
    group,
    heading,
    paragraph,
    scrolling,
    source,
)
from prompt2loop.ui.workbench.parts.controls import Sections, column, reveal
from prompt2loop.ui.workbench.parts.panel import Panel, menu, pager
from prompt2loop.ui.workbench.parts.plot import Plot
from prompt2loop.ui.workbench.step import Pane, WorkbenchStep

_TERMS = "As is: the original prompt, one attempt. Before: the original, retried without feedback."


class StudyView(Pane):
    def __init__(self, step: WorkbenchStep) -> None:
        super().__init__(step)
        self._study: Study
        self._sides: dict[str, str] = {}
        self._tiles = Panel()
        self._overview, self._sizes, self._causes = Plot(), Plot(), Plot()
        self._steps, self._accounts, self._diff = Panel(), Panel(), Panel()
        self._attempts = self.panel(side=step.act(self._sides.__setitem__))
        self._sections = Sections(
            step.redraw,
            {
                "Charts": (column(self._overview, self._sizes), self._draw_charts),
                "Every step": (column(self._steps), self._draw_steps),
                "Causes of retries": (column(self._causes, self._accounts), self._draw_causes),
                "The new prompt": (column(self._diff), self._draw_prompt),
                "One task": (column(self._attempts), self._draw_task),
            },
        )
        self.widget = column(self._tiles, self._sections.widget, style="stack hidden")

    def draw(self, study: Study | None) -> None:
        reveal(self.widget, study)
        if study:
            self._study = study
            self._tiles.show(study_tiles(study), source(f"{_TERMS} {study.provenance}"))
            self._sections.draw()

    def _draw_charts(self) -> None:
        # Figures take plotly a good part of a second to build, so each is built once for a study.
        if self.is_new(self._overview, self._study.steps):
            self._overview.show(self._study.chart())
            self._sizes.show(size_chart(self._study.ladder()))

    def _draw_steps(self) -> None:
        self._steps.show(steps_table(self._study), unmeasured_rules(self._study))

    def _draw_causes(self) -> None:
        if self.is_new(self._causes, self._study.steps):
            self._causes.show(charts.retries_chart(self._study))
        self._accounts.show(accounts_table(self._study))

    def _draw_prompt(self) -> None:
        self._diff.show(scrolling(prompt_diff(self._study)), prompts_to_copy(self._study))

    def _draw_task(self) -> None:
        study = self._study
        steps = {step.name: step for step in study.steps}
        sides = {
            "left": steps.get(self._sides.get("left", ""), study.before),
            "right": steps.get(self._sides.get("right", ""), study.after),
        }
        ran = {outcome.task for step in study.steps for outcome in step.outcomes}
        tasks = [task for task in study.tasks if task.id in ran]
        if not tasks:
            self._attempts.show(paragraph("Outages left no task to show.", muted=True))
            return
        if self.is_new(self._attempts, tasks):
            retried = {outcome.task for outcome in study.after.outcomes if len(outcome.attempts) > 1}
            self.index = next((index for index, task in enumerate(tasks) if task.id in retried), 0)
        task = tasks[self.index]
        titles = {step.name: step.title for step in study.steps}
        columns = (
            group(menu("Step to show", titles, step.name, "side", side), task_attempts(step, task.id))
            for side, step in sides.items()
        )
        self._attempts.show(
            heading("Input", pager("turn", self.index, len(tasks), "task")),
            excerpt(task_input(task)),
            fold("The expected answer", excerpt(task.expected)),
            block("beside", *columns),
        )
