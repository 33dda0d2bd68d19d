"""A finished study: its steps, its recommendation, and the words for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from prompt2loop.charts.steps import Ladder, Rung, overview_chart
from prompt2loop.records import Rule
from prompt2loop.shrink.accounts import Account
from prompt2loop.shrink.comparison import Comparison, Ruling, compare
from prompt2loop.shrink.deciding import Advice, Obstacle, advise
from prompt2loop.shrink.sections import PromptSection
from prompt2loop.shrink.steps import StudyStep
from prompt2loop.shrink.tasks import Task, tasks_to_report
from prompt2loop.shrink.trimming import Fate, RuleChange
from prompt2loop.tables import dataframe
from prompt2loop.wording import counted, listed

_WITH_THE_ORIGINAL = {
    "as_is": "Change nothing",
    "repaired": "Keep the original prompt, with repairs and no retries",
    "before": "Keep the original prompt, and retry blindly",
    "feedback": "Keep the original prompt, and retry with feedback",
}
_WHY = {
    Obstacle.UNCHANGED: "no step found anything to cut",
    Obstacle.OUTAGES: "outages leave the shorter prompt untested",
    Obstacle.HURT: "shrinking hurt",
    Obstacle.DRIFTED: "the shorter prompt's outputs drifted from the original's",
    Obstacle.NO_GAIN: "the shorter prompt that was chosen gained nothing",
    Obstacle.BEHIND: "the shorter prompt that was chosen fell behind",
    Obstacle.UNPROVEN: "a shorter prompt is promising, but unproven",
}
_UNDECIDED = (Obstacle.BEHIND, Obstacle.UNPROVEN)


@dataclass(frozen=True, repr=False)
class Study:
    """`steps` hold only the reported tasks, which no choice was made on. `trials` hold the others."""

    model: str
    source: Literal["live", "replayed"]
    tasks: tuple[Task, ...]
    steps: tuple[StudyStep, ...]
    trials: tuple[StudyStep, ...]
    contender: str  # the name of the changed prompt that promised most in the trials
    preferred: bool  # false if the trials ruled it out
    changes: tuple[RuleChange, ...]  # what the contender does with each rule
    accounts: tuple[Account, ...]
    checks: dict[str, str]  # what each check requires, by its name
    unmeasured: tuple[Rule, ...]  # rules that no check judged
    margin: float
    unit: Literal["dollars", "tokens"]
    notice: str = ""  # why this is not the study that was asked for, or why it shows nothing
    again: StudyStep | None = None  # the original with feedback a second time, where outputs had to be compared
    sections: tuple[PromptSection, ...] = ()  # those that the prompt was tried without
    remarks: tuple[str, ...] = ()  # on what could not be done as asked

    def step(self, name: str) -> StudyStep:
        return {step.name: step for step in self.steps}[name]

    @property
    def as_is(self) -> StudyStep:
        return self.step("as_is")

    @property
    def before(self) -> StudyStep:
        return self.step("before")

    @cached_property
    def advice(self) -> Advice:
        steps = {step.name: step for step in self.steps}
        priced = self.unit == "dollars"
        return advise(
            steps, steps[self.contender], self.margin, preferred=self.preferred, again=self.again, dollars=priced
        )

    @property
    def after(self) -> StudyStep:
        """What is recommended: the contender if it is shown no worse, or else the best way to run the original."""
        return self.advice.after

    @property
    def promising(self) -> StudyStep | None:
        """The contender, if it looks as good and cheaper, and the tasks are too few to show it."""
        return self.step(self.contender) if self.advice.obstacle is Obstacle.UNPROVEN else None

    @property
    def more_tasks(self) -> int | None:
        """How many more tasks would decide the verdict, if the rates stayed as they are."""
        found = self.advice.comparison
        if found is None or found.tasks_needed is None or self.advice.obstacle not in _UNDECIDED:
            return None
        return max(1, tasks_to_report(found.tasks_needed + len(self.tasks) - found.tasks) - self._tasks_in_all)

    @property
    def _tasks_in_all(self) -> int:
        return len(self.tasks) + max(trial.tasks + trial.outages for trial in self.trials)

    @property
    def unneeded(self) -> list[PromptSection]:
        """The sections that no task needed. They stay, since the tasks may just not cover them."""
        return [section for section in self.sections if not section.needed_by]

    @property
    def prompt(self) -> str:
        return self.after.prompt

    def compare(self, step: StudyStep) -> Comparison | None:
        """A step against `before`, task by task."""
        return compare(self.before, step, self.margin)

    @property
    def verdict(self) -> Ruling:
        """Of the contender against `before`, or against the original with feedback if it fares less well there."""
        return self.advice.comparison.verdict if self.advice.comparison else Ruling.TOO_FEW

    @property
    def graded(self) -> bool:
        return self.before.correct is not None

    @property
    def success_name(self) -> str:
        return "right answer" if self.graded else "pass"

    @property
    def put_back(self) -> set[str]:
        return {change.rule.id for change in self.changes if change.fate is Fate.PUT_BACK}

    @property
    def provenance(self) -> str:
        how = "Replayed from a recording of" if self.source == "replayed" else "Run live on"
        chosen_on = self._tasks_in_all - len(self.tasks)
        usage = " Token usage is estimated." if any(step.usage.estimated for step in self.steps) else ""
        outages = sum(step.outages for step in self.steps)
        lost = (
            f" {outages} runs ended in a provider's outage, and are left out of both sides of a comparison."
            if outages
            else ""
        )
        return (
            f"{how} {self.model}. Chosen on {chosen_on} tasks, reported on {len(self.tasks)} others. "
            f"Prompt sizes are estimated.{usage}{lost}"
        )

    @property
    def headline(self) -> str:
        """The recommendation, in one sentence."""
        before, after, obstacle = self.before, self.after, self.advice.obstacle
        if obstacle:
            return f"{_WITH_THE_ORIGINAL[after.name]}: {_WHY[obstacle]}."
        found = self.compare(after)
        assert found is not None
        did = "were right" if self.graded else "passed the checks"
        return (
            f"Use the {after.prompt_tokens:,}-token prompt in place of the {before.prompt_tokens:,}-token one: "
            f"{found.successes[1]} of {found.tasks} tasks {did}, against {found.successes[0]} before."
        )

    @property
    def evidence(self) -> str:
        """The verdict on the contender, with the interval that it rests on."""
        contender, advice = self.step(self.contender), self.advice
        found = advice.comparison
        if advice.obstacle is Obstacle.UNCHANGED:
            return "No rule is filler, a repeat or wholly checked. Add checks, or try a prompt of your own."
        if found is None or advice.obstacle is Obstacle.OUTAGES:
            return "No verdict: outages took too many of the tasks. Run the study again, which pays only for those."
        if not any(found.successes):
            suspects = "the checker and the expected answers" if self.graded else "the checker"
            return (
                f"No task succeeded, before or with “{contender.title}”, so the two cannot be compared. "
                f"Read the outputs beside {suspects}."
            )
        words = found.verdict.capitalize()
        if found.verdict is Ruling.NO_WORSE:
            words += f", within {self.margin * 100:g} points"
        if not self.graded and found.verdict is not Ruling.TOO_FEW:
            words += ", on these checks only"
        value, low, high = (f"{figure * 100:+.0f}" for figure in found.success)
        rate = "right answers" if self.graded else "the pass rate"
        against = "" if advice.against is self.before else " against the original with feedback"
        said = [
            f"{words}: “{contender.title}” changed {rate} by {value} points{against} "
            f"(95% interval {low} to {high}, {found.tasks} paired tasks)."
        ]
        if advice.likeness:
            said.append(advice.likeness.sentence)
        if self.promising:
            said.append(f"At {contender.prompt_tokens:,} tokens it is promising, but unproven.")
        if more := self.more_tasks:
            said.append(f"About {counted(more, 'more task')} would decide it, {self._tasks_in_all + more:,} in all.")
        more_gave_up = self.before.pass_rate.value - contender.pass_rate.value > self.margin / 2
        if self.after is contender and self.graded and more_gave_up:
            now, before = (step.tasks - step.passed for step in (contender, self.before))
            said.append(
                f"It gave up more often, with no output that passed: on {counted(now, 'task')}, "
                f"against {before} before."
            )
        best = max(self.steps, key=lambda step: step.successes)
        if self.after is contender and best.successes > contender.successes:
            said.append(f"“{best.title}” did better on these tasks, but the choice was made on other ones.")
        return " ".join(said)

    @property
    def notes(self) -> list[str]:
        """What else a reader should know, a sentence each."""
        notes = list(self.remarks)
        if self.unneeded:
            notes.append(
                f"No task needed {listed([str(each) for each in self.unneeded], 'or')}. "
                "The tasks may just not cover what is said there, so it stays unless you remove it."
            )
        if stopped := [f"“{step.title}” after {counted(step.tasks, 'task')}" for step in self.steps if step.stopped]:
            notes.append(f"Stopped early, having clearly lost: {listed(stopped, 'and')}.")
        if crashes := sum(len(step.crashes) for step in self.steps):
            notes.append(
                f"{counted(crashes, 'run')} crashed a check or the call, or timed out, which counts as failing."
            )
        return notes

    def summary(self) -> dict[str, Any]:
        return {
            "as_is": self.as_is.summary(),
            "before": self.before.summary(),
            "after": self.after.summary(),
            "verdict": str(self.verdict),
            "model": self.model,
            "source": self.source,
            "prompt": self.prompt,
            "recommended": self.after.name,
            "promising": self.promising and self.promising.prompt,
            "more_tasks": self.more_tasks,
            "unneeded": [{"title": s.title, "lines": s.lines, "tokens": s.tokens} for s in self.unneeded],
            "notes": self.notes,
            "steps": [{"name": step.name, "title": step.title, **step.summary()} for step in self.steps],
        }

    def table(self) -> list[dict[str, Any]]:
        """One row a step."""
        return [self._row(step) for step in self.steps]

    def to_dataframe(self) -> Any:
        return dataframe(self.table())

    def chart(self) -> Any:
        """A plotly figure: attempts before and after, and each step's prompt size against its results."""
        return overview_chart(self.ladder())

    def ladder(self) -> Ladder:
        """The figures that the charts draw."""
        rungs = {
            step.name: Rung(
                step.title + " (stopped)" * step.stopped,
                step.prompt_tokens,
                step.setting.feedback != "blind",
                step.attempts_to_pass(),
                step.mean_attempts,
                step.pass_rate,
                step.success_rate,
                step.cost_per_success(dollars=self.unit == "dollars"),
            )
            for step in self.steps
        }
        ends = rungs["before"], rungs[self.after.name], rungs[self.contender]
        return Ladder(
            list(rungs.values()), *ends, self.before.setting.attempts, self.graded, self.unit, self.provenance
        )

    def _row(self, step: StudyStep) -> dict[str, Any]:
        cost = step.cost_per_success(dollars=self.unit == "dollars")
        mark = " (after)" if step is self.after else " (stopped)" if step.stopped else ""
        return {
            "step": step.title + mark,
            "prompt tokens": step.prompt_tokens,
            "passed": f"{step.passed}/{step.tasks}",
            **({"right": f"{step.correct}/{step.tasks}"} if self.graded else {}),
            "mean attempts": round(step.mean_attempts.value, 2),
            f"{self.unit} per {self.success_name}": cost and round(cost.value, 6 if self.unit == "dollars" else None),
        }

    def __repr__(self) -> str:
        rows = self.table()
        cells = [list(rows[0]), *(["-" if value is None else str(value) for value in row.values()] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells]
        lines = [self.notice, self.headline, self.evidence, "", *lines, "", *self.notes, self.provenance]
        if self.unmeasured and not self.graded:
            numbers = ", ".join(dict.fromkeys(str(rule.line) for rule in self.unmeasured))
            lines.append(f"Lines with rules that nothing measured: {numbers}.")
        return "\n".join(lines).strip()
