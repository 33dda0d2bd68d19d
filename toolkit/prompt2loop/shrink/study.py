"""A study from start to end: choose on some of the tasks, then measure every step on the rest."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from prompt2loop.loop import LoopFailed, wait
from prompt2loop.models import ChatModel, NotRecorded, Replies
from prompt2loop.records import InputError, Kind, Progress, Rule
from prompt2loop.shrink import variants
from prompt2loop.shrink.accounts import ONE_TOKEN
from prompt2loop.shrink.calling import Caller, Notify, stopped_by
from prompt2loop.shrink.comparison import has_clearly_lost
from prompt2loop.shrink.condensing import condense, condensed, is_worth_condensing
from prompt2loop.shrink.contending import contender_among
from prompt2loop.shrink.drift import likeness
from prompt2loop.shrink.losses import find_losses
from prompt2loop.shrink.results import Study
from prompt2loop.shrink.running import Runner
from prompt2loop.shrink.search import Search
from prompt2loop.shrink.sections import PromptSection, find_sections, without_sections
from prompt2loop.shrink.setup import Options, Setup
from prompt2loop.shrink.steps import Arm, StudyStep
from prompt2loop.shrink.tasks import split_tasks
from prompt2loop.shrink.trimming import CLUTTER, GONE, RuleChange, prompt_without
from prompt2loop.shrink.variants import Variant
from prompt2loop.wording import clip, counted, listed

_NOTHING_MEASURED = (
    "Nothing was measured: no rule has a check and no task has an expected answer, so any reply passes. "
    "Add a check or expected answers, and run the study again."
)
_NO_TEMPERATURE = "The model refused the logged temperature, so none was sent."

_Tried = tuple[Variant, StudyStep]


def run_study(
    setup: Setup,
    live: ChatModel | None,
    replies: Replies,
    options: Options,
    *,
    model_name: str = "",
    progress: Progress | None = None,
    notify: Notify | None = None,
) -> Study:
    """Replay what `replies` hold, and ask `live` for the rest. Without it, a missing reply raises `NotRecorded`."""
    if unknown := set(options.without) - {rule.id for rule in setup.rules}:
        raise InputError(f"The prompt has no rule {min(unknown)!r} to leave out. Take one from audit.rules.")
    if isinstance(options.condensed, str) and (lost := find_losses(options.condensed, setup.prompt, setup.changes())):
        raise InputError(
            "\n".join(["The condensed prompt is not whole. Mend these, and run it again:", *map(str, lost)])
        )
    caller = Caller(replies, live, options, notify)
    runner = Runner(setup.as_sent_to(live), caller, options.concurrency, progress)
    study = wait(_Experiment(runner, options).run())
    if progress:
        progress(runner.done, runner.done)
    if not len(setup.checker) and not study.graded:
        study = replace(study, preferred=False, notice=_NOTHING_MEASURED)
    if caller.live and caller.live.refused_temperature:
        study = replace(study, remarks=(*study.remarks, _NO_TEMPERATURE))
    return replace(study, model=model_name or caller.line().name, source="live" if live else "replayed")


class _Experiment:
    def __init__(self, runner: Runner, options: Options) -> None:
        self.runner, self.setup, self.options = runner, runner.setup, options
        choosing, self.reporting = split_tasks(self.setup.tasks)
        price = runner.caller.line().price
        self.search = Search(runner, choosing, options, price if price and any(price) else ONE_TOKEN)
        self.remarks: list[str] = []
        self.unrecorded: list[str] = []
        own_steps = len(options.prompts) + len(options.without)
        runner.expected = len(choosing) * (9 + options.search + own_steps) + len(self.reporting) * (8 + own_steps)

    async def run(self) -> Study:
        setup, search = self.setup, self.search
        before = await search.try_out(
            "before", "Before: blind retry", Arm(setup.prompt, "blind", self.options.attempts)
        )
        if len(before.crashes) == before.tasks:
            raise stopped_by(before.crashes[0])
        unjudged = _unable_to_judge(before)
        changes = setup.changes(unjudged)
        lean = await search.choose_feedback(prompt_without(setup.prompt, changes, GONE))
        _, accounts, back = await search.put_back(lean, changes)
        title = f"Original with feedback ({lean.setting.feedback})"
        original = await search.try_out("feedback", title, replace(lean.setting, prompt=setup.prompt))
        search.rival = rival = max(before, original, key=lambda step: step.success_rate.value)
        search.reference = None if self.runner.graded else original

        tried = [await self._try(each, original) for each in variants.shorter(setup.prompt, changes, back)]
        good = [each for each in tried if search.holds_up(each[1], rival.success_rate.value)]
        unchanged = variants.original(setup.prompt, changes), original
        base = min(good, key=lambda each: search.cost(each[1]), default=unchanged)
        tried += await self._cut_further(base, changes)
        tried += [await self._try(each, original) for each in variants.own(setup, changes, self.options)]
        changed = [each for each in tried if each[0].prompt != setup.prompt] or tried
        standing = [step for _, step in changed if not search.has_lost(step) and not search.has_drifted(step)]
        trial = contender_among(
            standing or [step for _, step in changed], rival, len(self.reporting), self.options.margin, search.price
        )
        contender = next(variant for variant, step in changed if step is trial)
        sections = await self._try_sections(base)
        if unneeded := [section for section in sections if not section.needed_by]:
            title = f"Your call: {counted(len(unneeded), 'section')} out"
            prompt = without_sections(setup.prompt, base[0].changes, unneeded)
            tried.append(await self._try(Variant("sections", title, prompt, ()), original))
        if self.unrecorded:
            self.remarks.append(
                f"Not in the recording, so tried only on a live model: {listed(self.unrecorded, 'and')}."
            )

        steps = await self._report(before, original, tried, trial)
        return Study(
            model="",
            source="live",
            tasks=tuple(self.reporting),
            steps=tuple(steps),
            trials=tuple(search.trials),
            contender=contender.name,
            preferred=not search.has_lost(trial),
            changes=tuple(contender.changes),
            accounts=tuple(accounts),
            checks={check.name: check.quote or check.description for check in setup.checks},
            unmeasured=tuple(_unmeasured(setup, changes, unjudged)),
            margin=self.options.margin,
            unit="tokens" if search.price is ONE_TOKEN else "dollars",
            again=await self._again(steps, contender.name),
            sections=tuple(sections),
            remarks=tuple(self.remarks),
        )

    async def _try(self, variant: Variant, like: StudyStep) -> _Tried:
        arm = replace(like.setting, prompt=variant.prompt)
        return variant, await self.search.try_out(variant.name, variant.title, arm)

    async def _again(self, steps: Sequence[StudyStep], contender: str) -> StudyStep | None:
        """How much the original differs from itself, if the contender's outputs differ enough for that to matter."""
        original, changed = (next(step for step in steps if step.name == name) for name in ("feedback", contender))
        alike = None if self.runner.graded or changed.stopped else likeness(original, None, changed)
        is_needed = alike and alike.drift > self.options.margin
        return await self.runner.run_again(original, self.reporting) if is_needed else None

    async def _cut_further(self, base: _Tried, changes: Sequence[RuleChange]) -> list[_Tried]:
        """Fewer examples, and then the best prompt so far condensed."""
        (variant, trial), tried = base, []
        rate = min(step.success_rate.value for step in (trial, self.search.rival or trial))
        with self._if_recorded("fewer examples"):
            if found := await self.search.fewest_examples(variant, trial.setting, rate):
                tried.append(found)
                variant = found[0] if self.search.holds_up(found[1], rate) else variant
        if isinstance(self.options.condensed, str):
            lean = variants.shorter(self.setup.prompt, changes)[-1]
            tried.append(await self._try(condensed(lean, self.options.condensed), trial))
        elif self.options.condensed and is_worth_condensing(variant.changes):
            with self._if_recorded("a condensed prompt"):
                try:
                    writing = condense(self.runner.caller.line(), self.setup.prompt, variant, self.options.attempts)
                    tried.append(await self._try((await self.runner.attend([writing]))[0], trial))
                except LoopFailed as failure:
                    fault = clip(" ".join(failure.error.split()), 200)
                    self.remarks.append(f"The model wrote no condensed prompt that was whole and shorter. ({fault})")
        return tried

    async def _try_sections(self, base: _Tried) -> list[PromptSection]:
        """A task that never succeeds shows no need, so where none does there is nothing to learn."""
        sections = find_sections(self.setup.prompt, base[0].changes)[
            : self.options.sections if base[1].successes else 0
        ]
        with self._if_recorded("sections that no task needs"):
            return [await self.search.try_without(section, *base) for section in sections]
        return []

    @contextmanager
    def _if_recorded(self, step: str) -> Iterator[None]:
        try:
            yield
        except NotRecorded:
            self.unrecorded.append(step)

    async def _report(
        self, before: StudyStep, original: StudyStep, tried: Sequence[_Tried], best: StudyStep
    ) -> list[StudyStep]:
        """A prompt that lost its trial gets a few tasks, for the charts. The `best` one must lose here too."""
        runner, tasks = self.runner, self.reporting
        ladder = [
            ("as_is", "As is", Arm(self.setup.prompt, "blind", 1, repair=False)),
            ("repaired", "With repairs only", Arm(self.setup.prompt, "blind", 1)),
            *((trial.name, trial.title, trial.setting) for trial in (before, original)),
        ]
        runner.expected = runner.done + (len(ladder) + len(tried) + (not runner.graded)) * len(tasks)
        steps = [await runner.run(*rung, tasks) for rung in ladder]
        rivals = steps[-2:]

        def has_lost(step: StudyStep) -> bool:
            return any(has_clearly_lost(step, rival, self.options.margin) for rival in rivals)

        for variant, trial in tried:
            until = (lambda _: True) if trial is not best and self.search.has_lost(trial) else has_lost
            is_changed = variant.prompt != self.setup.prompt
            steps.append(
                await runner.run(variant.name, variant.title, trial.setting, tasks, until if is_changed else None)
            )
        return steps


def _unable_to_judge(step: StudyStep) -> set[str]:
    """Checks that let more than a tenth of the passing outputs through unjudged. They cannot stand in for a rule."""
    last = [outcome.attempts[-1] for outcome in step.outcomes if outcome.passed]
    counts = Counter(name for attempt in last for name in {found.check for found in attempt.verdict.unjudged})
    return {name for name, count in counts.items() if count > len(last) / 10}


def _unmeasured(setup: Setup, changes: Sequence[RuleChange], unjudged: Collection[str]) -> Iterator[Rule]:
    for change in changes:
        asks_for_something = change.rule.kind is not Kind.CONTEXT or change.rule.checkable
        checks = [*change.checks, *setup.functions.get(change.rule.id, ())]
        if change.fate not in CLUTTER and asks_for_something and all(name in unjudged for name in checks):
            yield change.rule
