"""The choices of a study. All are made on the choosing tasks."""

import math
from collections.abc import Sequence
from dataclasses import replace

from prompt2loop.models import Price
from prompt2loop.shrink.accounts import Account, draw_accounts
from prompt2loop.shrink.comparison import has_clearly_lost, paired
from prompt2loop.shrink.drift import changed_tasks, likeness
from prompt2loop.shrink.examples import find_examples, without_examples
from prompt2loop.shrink.running import Runner
from prompt2loop.shrink.sections import PromptSection, without_sections
from prompt2loop.shrink.setup import Options
from prompt2loop.shrink.steps import Arm, Strategy, StudyStep
from prompt2loop.shrink.tasks import Task
from prompt2loop.shrink.trimming import GONE, Fate, RuleChange, prompt_without
from prompt2loop.shrink.variants import Variant
from prompt2loop.wording import counted

_STRATEGIES: tuple[Strategy, ...] = ("reply", "restate")
_TASKS_AT_A_TIME = 10


class Search:
    def __init__(self, runner: Runner, tasks: Sequence[Task], options: Options, price: Price) -> None:
        self.runner, self.tasks, self.options, self.price = runner, tasks, options, price
        self.trials: list[StudyStep] = []
        self.rival: StudyStep | None = None  # the original at its best; a trial ends once it has clearly lost to it
        self.reference: StudyStep | None = None  # the original with feedback, where no answers are expected
        self.again: StudyStep | None = None  # the same once more, which is paid for only when outputs differ from it

    async def try_out(self, name: str, title: str, setting: Arm) -> StudyStep:
        self.trials.append(
            await self.runner.run(name, title, setting, self.tasks, self.has_lost if self.rival else None)
        )
        if self.has_drifted(self.trials[-1]):
            await self._ask_again()
        return self.trials[-1]

    async def _ask_again(self) -> None:
        if self.reference and not self.again:
            self.again = await self.runner.run_again(self.reference, self.tasks)

    def has_lost(self, step: StudyStep) -> bool:
        return self.rival is not None and has_clearly_lost(step, self.rival, self.options.margin)

    def has_drifted(self, step: StudyStep) -> bool:
        alike = likeness(self.reference, self.again, step) if self.reference else None
        return alike is not None and alike.drift > self.options.margin

    def holds_up(self, step: StudyStep, rate: float) -> bool:
        return self.does_as_well(step, rate) and not step.stopped and not self.has_drifted(step)

    async def choose_feedback(self, lean_prompt: str) -> StudyStep:
        """Try each kind of feedback on the shortest prompt, which leans on it most."""
        tried = [
            await self.try_out(way, f"Checked rules out, {way}", Arm(lean_prompt, way, self.options.attempts))
            for way in _STRATEGIES
        ]
        return self.best(tried)

    async def put_back(
        self, lean: StudyStep, changes: Sequence[RuleChange]
    ) -> tuple[StudyStep, list[Account], set[str]]:
        """Put back the rules whose retries cost more than they do, for as long as a trial bears that out.

        A model may break a rule even when it is told, so the accounts only propose. If a batch of rules does not help,
        its more promising half is tried.
        """
        moved_out = [change for change in changes if change.fate is Fate.CHECKED]
        best, back = lean, set[str]()
        accounts = {account.rule.id: account for account in draw_accounts(lean, moved_out, self.price)}
        batch = _worth_trying(list(accounts.values()))
        for number in range(1, self.options.search + 1):
            if not batch:
                break
            prompt = prompt_without(self.runner.setup.prompt, changes, GONE, but={*back, *batch})
            title = f"{len(back) + len(batch)} put back"
            trial = await self.try_out(f"put_back_{number}", title, replace(lean.setting, prompt=prompt))
            if self.best([best, trial]) is best:
                batch = batch[: len(batch) // 2]
                continue
            best, back = trial, {*back, *batch}
            still_out = draw_accounts(best, [change for change in moved_out if change.rule.id not in back], self.price)
            accounts.update({account.rule.id: account for account in still_out})
            batch = _worth_trying(still_out)
        return best, sorted(accounts.values(), key=lambda account: -account.saving), back

    async def fewest_examples(self, base: Variant, arm: Arm, rate: float) -> tuple[Variant, StudyStep] | None:
        """Try 0, 1, 2, 4..., and then halve the range. If every example is needed, this is the nearest miss.

        The small counts go first: they cost least, and one example can do well where two mislead.
        """
        examples = find_examples(base.prompt, self.runner.setup.pinned)
        too_few, enough = -1, len(examples)
        found = None
        while examples and too_few + 1 < enough:
            count = min(max(too_few + 1, 2 * too_few), (too_few + enough + 1) // 2)
            title = f"{count} of {counted(len(examples), 'example')} kept"
            reason = "The prompt is tried with fewer examples."
            prompt = without_examples(base.prompt, examples[count:])
            trial = await self.try_out(f"examples_{count}", title, replace(arm, prompt=prompt))
            holds = self.holds_up(trial, rate)
            if holds or enough == len(examples):
                found = base.rewritten("examples", title, prompt, Fate.EXAMPLE, reason), trial
            too_few, enough = (too_few, count) if holds else (count, enough)
        return found

    async def try_without(self, section: PromptSection, base: Variant, whole: StudyStep) -> PromptSection:
        """A task needs the section if it goes wrong without it twice running: once may be chance."""
        arm = replace(whole.setting, prompt=without_sections(self.runner.setup.prompt, base.changes, [section]))

        async def gone_wrong(step: StudyStep) -> set[str]:
            lost = {new.task for old, new in paired(whole, step) if old.succeeded and not new.succeeded}
            if self.reference and changed_tasks(self.reference, self.again, step):
                await self._ask_again()
                lost |= changed_tasks(self.reference, self.again, step)
            return lost

        for start in range(0, len(self.tasks), _TASKS_AT_A_TIME):
            suspects = self.tasks[start : start + _TASKS_AT_A_TIME]
            for trial in (0, 1):
                if suspects:
                    wrong = await gone_wrong(await self.runner.run("", "", replace(arm, trial=trial), suspects))
                    suspects = [task for task in suspects if task.id in wrong]
            if suspects:
                return replace(section, needed_by=tuple(task.id for task in suspects))
        return section

    def best(self, steps: Sequence[StudyStep]) -> StudyStep:
        """The cheapest step for each success, among those that do as well as the best of them."""
        top = max(step.success_rate.value for step in steps)
        return min((step for step in steps if self.does_as_well(step, top)), key=self.cost)

    def does_as_well(self, step: StudyStep, rate: float) -> bool:
        # Half of the margin, so that a choice on few tasks leaves room for the verdict on the rest.
        return step.success_rate.value >= rate - self.options.margin / 2 - 1e-9

    def cost(self, step: StudyStep) -> float:
        return self.price.of(step.usage) / step.successes if step.successes else math.inf


def _worth_trying(accounts: Sequence[Account]) -> list[str]:
    return [account.rule.id for account in accounts if account.saving > 0]
