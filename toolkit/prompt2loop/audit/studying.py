"""The Shrink step: measure shorter prompts against the original."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from typing import Any

from prompt2loop.analysis.compiled import text_key
from prompt2loop.analysis.lookup import find_rule
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.arguments import require_limit
from prompt2loop.audit.kit import Correct, SampleKit, UnsavedReplies
from prompt2loop.audit.progress import progress_bar
from prompt2loop.audit.workspace import Workspace
from prompt2loop.checks.form import fields_of
from prompt2loop.models import AnyModel, ChatModel, Model, NotRecorded, Replies, as_model
from prompt2loop.records import FilePath, InputError, Progress, Rule
from prompt2loop.shrink import (
    Estimate,
    Options,
    Setup,
    Study,
    Task,
    estimate,
    read_tasks,
    run_study,
    study_from_json,
    study_to_json,
    tasks_from_runs,
)
from prompt2loop.shrink.breakdown import Breakdown, break_down
from prompt2loop.shrink.calling import Notify
from prompt2loop.shrink.condensing import brief_for
from prompt2loop.shrink.losses import Loss, find_losses
from prompt2loop.shrink.setup import FEWEST_TASKS, AuditedPrompt
from prompt2loop.shrink.variants import shorter
from prompt2loop.store.replies import sole_study

_OUT_OF_DATE = "The prompt, the checker or your decisions have changed since this study. Run it again to measure them."


def tell(text: str) -> None:
    print(text, file=sys.stderr)


def recorded_model(work: Workspace) -> str:
    """The model whose replies a bundled sample replays; empty for any other audit."""
    return work.kit.model_name if work.kit else ""


def latest_study(work: Workspace) -> Study | None:
    """The latest study. Its `notice` says so if the audit has changed since."""
    store = work.store
    latest, known = store.settings.get("study"), work.last_study
    if latest is None:
        return None
    if known is None or known[0] != latest:
        known = work.last_study = latest, study_from_json(json.dumps(store.studies.get(latest["key"])))
    study = known[1]
    return study if latest["of"] == _state_key(work.analysis) else replace(study, notice=_OUT_OF_DATE)


def breakdown(work: Workspace) -> Breakdown:
    """Where the prompt's tokens are, and how far each step of a study could take it. It needs no model and no logs."""
    return break_down(_audited(work.analysis), Options().sections)


def condensing_brief(work: Workspace) -> str:
    """What to tell a coding agent or a colleague who is to condense the prompt, and the text to condense."""
    audited = _audited(work.analysis)
    lean = shorter(audited.prompt, audited.changes())[-1]
    return f"{brief_for(lean.changes)}\n\nThe prompt, less its filler and its checked rules:\n\n{lean.prompt}"


def losses(work: Workspace, condensed: str) -> list[Loss]:
    """Each name, number, quoted string and fact that this condensed prompt has lost. Checked rules need not be said."""
    audited = _audited(work.analysis)
    if not isinstance(condensed, str):
        raise InputError("Give the condensed prompt's text. Read a file with Path.read_text().")
    return find_losses(condensed, audited.prompt, audited.changes())


def estimate_study(
    work: Workspace,
    model: AnyModel | None = None,
    *,
    tasks: FilePath | None = None,
    limit: int | None = 80,
    prompts: Mapping[str, str] | None = None,
    without: Iterable[Rule | str] = (),
    attempts: int = 4,
    search: int = 3,
    condensed: str | bool = True,
    sections: int = 6,
) -> Estimate:
    """The calls, tokens and dollars that `shrink` is likely to take with the same arguments. Nothing is sent."""
    analysis = work.analysis
    steps = _prompts(work, prompts), _rule_ids(analysis, without)
    options = Options(*steps, attempts, search, condensed=condensed, sections=sections)
    live = None if model is None else as_model(model)
    return estimate(setup_of(work, analysis, tasks, limit, None), live, options, _saved_replies(work, model, live))


def shrink(
    work: Workspace,
    model: AnyModel | None = None,
    *,
    tasks: FilePath | None = None,
    limit: int | None = 80,
    prompts: Mapping[str, str] | None = None,
    without: Iterable[Rule | str] = (),
    attempts: int = 4,
    search: int = 3,
    condensed: str | bool = True,
    sections: int = 6,
    margin: float = 0.1,
    dollars: float | None = None,
    tokens: int | None = None,
    concurrency: int = 4,
    correct: Correct | None = None,
    progress: Progress | None = None,
    notify: Notify = tell,
) -> Study:
    """Run up to `limit` tasks, from the logs or a file, under shorter and shorter prompts.

    `prompts` adds steps of your own by title, and `without` a step for each rule left out. `condensed` is a
    condensed prompt to try in place of the model's own, or False for none. `sections` is how many sections are each
    tried without. `dollars` and `tokens` cap the study, and `notify` is told at once of a call that fails. Replies are
    saved as they come, so a study that is stopped goes on where it was. A bundled sample replays its recording when
    given no model.
    """
    analysis = work.analysis
    if model is None and work.kit is None:
        raise InputError('A study needs a model, as in audit.shrink(model="ollama_chat/llama3.2").')
    steps = _prompts(work, prompts), _rule_ids(analysis, without)
    options = Options(*steps, attempts, search, margin, dollars, tokens, concurrency, condensed, sections)
    setup = setup_of(work, analysis, tasks, limit, correct)
    if correct and not all(map(setup.can_grade, setup.tasks)):
        raise InputError(
            "correct compares an output with the task's expected answer, and half of the tasks or more have none. "
            "Give logs, or a file of tasks, with an `expected` column."
        )
    with progress_bar("Running the study", progress) as report:
        if model is not None:
            live = as_model(model)
            if progress is None and isinstance(live, Model):
                tell(repr(break_down(setup, sections)))
                tell(estimate(setup, live, options, _saved_replies(work, model, live)).sentence)
            with in_turn(work, report, notify):
                study = run_study(setup, live, replies_of(work, model, live), options, progress=report, notify=notify)
            work.unfinished = None
        else:
            assert work.kit is not None
            study = _replay(work.kit, setup, options, report)
    _save_study(work, study, analysis)
    return study


def _prompts(work: Workspace, given: Mapping[str, str] | None) -> dict[str, str]:
    if not isinstance(given, Mapping | None) or not all(isinstance(text, str) for text in (given or {}).values()):
        raise InputError('prompts maps a title to a prompt\'s text, as in prompts={"My version": text}.')
    return {**(work.kit.prompts if work.kit else {}), **(given or {})}


def setup_of(
    work: Workspace, analysis: Analysis, tasks: FilePath | None, limit: int | None, correct: Correct | None
) -> Setup:
    audited = _audited(analysis)
    prompt = audited.prompt
    require_limit(limit, "tasks to run")
    if limit is not None and limit < FEWEST_TASKS:
        raise InputError(f"A study needs at least {FEWEST_TASKS} tasks, and limit is {limit}.")
    chosen: Sequence[Task]
    if tasks is not None:
        chosen = read_tasks(tasks, prompt, limit)
    elif work.kit:
        chosen, correct = work.kit.tasks[:limit], correct or work.kit.correct
    else:
        chosen = tasks_from_runs(analysis.labelled_runs(), prompt, limit)
    own = {check.name for check in analysis.checks.values() if check.enabled and check.edited}
    functions = {rule: [name for name in stats.checks if name in own] for rule, stats in analysis.stats.items()}
    setup = Setup(**vars(audited), checker=analysis.checker, tasks=chosen, functions=functions, correct=correct)
    return setup.graded_part()


def _audited(analysis: Analysis) -> AuditedPrompt:
    if not analysis.compiled.text:
        raise InputError("There is no prompt to shrink. Load one first.")
    return AuditedPrompt(
        analysis.compiled.text,
        list(analysis.rules.values()),
        analysis.conflicts,
        analysis.specs(enabled=True),
        disabled=analysis.specs(enabled=False),
        overruled=set(analysis.overruled),
        pinned=set(analysis.decisions.pinned),
    )


def replies_of(work: Workspace, model: AnyModel, live: ChatModel) -> Replies:
    if isinstance(live, Model):
        return work.store.replies(repr(live))  # with its options: another temperature is another model
    # Nothing names a function for good, so its replies serve only to resume it while this process lasts.
    if work.unfinished is None or work.unfinished[0] != model:
        work.unfinished = model, UnsavedReplies()
    return work.unfinished[1]


def _saved_replies(work: Workspace, model: AnyModel | None, live: ChatModel | None) -> Replies | None:
    if isinstance(live, Model):
        stored = work.store.replies(repr(live))
        return None if stored.is_empty else stored
    return work.unfinished[1] if work.unfinished and work.unfinished[0] == model else None


def in_turn(work: Workspace, progress: Progress, notify: Notify) -> AbstractContextManager[None]:
    say_once = cache(notify)

    def waiting() -> None:
        say_once("Another study of this audit is running. This one waits for it, so that no reply is paid for twice.")
        progress(0, None)

    return sole_study(work.store.file, waiting)


def _save_study(work: Workspace, study: Study, analysis: Analysis) -> None:
    text = study_to_json(study)
    latest: dict[str, Any] = {"key": text_key(text), "of": _state_key(analysis)}
    store = work.store
    with store.file.transaction():
        store.studies.put(latest["key"], json.loads(text))
        store.settings.put("study", latest)
    work.last_study = latest, study
    work.touch()


def whole_study(work: Workspace, concurrency: int) -> tuple[Setup, Options]:
    """The study of all of a sample's tasks, which is what its recording must answer."""
    return setup_of(work, work.analysis, None, None, None), Options(_prompts(work, None), concurrency=concurrency)


def _replay(kit: SampleKit, setup: Setup, options: Options, progress: Progress) -> Study:
    try:
        return run_study(setup, None, kit.replies, options, model_name=kit.model_name, progress=progress)
    except NotRecorded:
        if kit.reference is None:
            raise
    notice = (
        f"Your changes ask for replies that are not in the recording of {kit.model_name}, so this is the study of the "
        'sample as it ships. To measure your version, give a live model: audit.shrink(model="...").'
    )
    return replace(kit.reference(), notice=notice)


def _rule_ids(analysis: Analysis, rules: Iterable[Rule | str]) -> list[str]:
    return [find_rule(analysis, rule).id for rule in ([rules] if isinstance(rules, Rule | str) else rules)]


def _state_key(analysis: Analysis) -> str:
    """Changes when anything does that a study depends on, without generating the checker to find out."""
    decisions = analysis.decisions
    on = [check for check in analysis.checks.values() if check.enabled]
    # A check that was written may change under its name; the others' names follow from what they do.
    enabled = [
        fields_of(check.spec) if check.spec and check.origin in ("user", "model") else check.name
        for check in sorted(on, key=lambda check: (check.spec is None, check.origin != "rule"))
    ]
    edit = analysis.edit.source if analysis.edit and analysis.trusted else ""
    state = [analysis.compiled.text, enabled, edit, decisions.kinds, decisions.pinned, decisions.winners]
    return text_key(json.dumps(state, sort_keys=True))
