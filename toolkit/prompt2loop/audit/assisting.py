"""Ask a model for checks, kinds, contradictions and missing lines. All that it gives is a suggestion."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from prompt2loop.analysis.compiled import text_key
from prompt2loop.analysis.decisions import UNCHECKED_KINDS
from prompt2loop.analysis.lookup import find_rule
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.audit.briefing import by_cost
from prompt2loop.audit.progress import progress_bar
from prompt2loop.audit.questions import Material, is_prose
from prompt2loop.audit.reviewing import allowance_of
from prompt2loop.audit.suggestions import Suggestion, Suggestions, suggest, suggestions, take, try_out
from prompt2loop.audit.workspace import Workspace
from prompt2loop.authors.model import opinions
from prompt2loop.authors.model.asking import Asker, Unanswered
from prompt2loop.authors.model.drafting import draft_check, drafting_question
from prompt2loop.authors.model.excerpts import shown
from prompt2loop.backtest.examples import breach_in
from prompt2loop.diagnose import UNEXPLAINED, Diagnosis, Failure
from prompt2loop.loop import Budget
from prompt2loop.loop.budget import require_budget
from prompt2loop.models import AnyModel, Model, as_model
from prompt2loop.prompts.kinds import UNSURE_BELOW
from prompt2loop.records import CheckSpec, InputError, Progress, Rule, Usage
from prompt2loop.runs.sets import spread
from prompt2loop.shrink import Estimate
from prompt2loop.tokens import estimate_tokens
from prompt2loop.wording import clip, counted

ASSIST_BUDGET = Budget(attempts=3, tokens=100_000, seconds=600)
_USUAL_ATTEMPTS, _USUAL_REPLY = 1.5, 200
_MOST_LINES = 3

Rules = Iterable[Rule | str] | Rule | str | None


class _Question(NamedTuple):
    about: str
    text: str
    ask: Callable[[Asker], list[Suggestion | str]]  # a text is a note for the summary
    drafts: bool = False  # so a second reading may follow


def estimate_assist(
    work: Workspace, model: AnyModel, *, rules: Rules = None, budget: Budget = ASSIST_BUDGET
) -> Estimate:
    """The calls, tokens and dollars that `assist` is likely to take with the same arguments. Nothing is sent."""
    material = Material(work.analysis)
    return _estimate(model, material, _open_questions(work.analysis, material, rules), budget)


def assist(
    work: Workspace,
    model: AnyModel,
    *,
    rules: Rules = None,
    budget: Budget = ASSIST_BUDGET,
    progress: Progress | None = None,
) -> Suggestions:
    """Have a model draft checks for `rules`, or for all that lack one, the costliest first.

    It also gives unsure kinds and, without `rules`, contradictions and missing lines. Nothing changes until you
    `approve`. Its answers are saved, so a call that a cap has stopped goes on where it was.
    """
    material = Material(work.analysis)
    _ask(work, model, material, _open_questions(work.analysis, material, rules), budget, progress)
    return suggestions(work)


def take_drafts(
    work: Workspace, target: Failure | Rule, model: AnyModel, budget: Budget, progress: Progress | None
) -> bool:
    """Ask about one failure or rule, take the drafts that the backtest confirms, and say whether there were any."""
    analysis = work.analysis
    material = Material(analysis)
    if isinstance(target, Rule):
        questions = _open_questions(analysis, material, target)
    elif target.diagnosis is Diagnosis.MISSING_CONTEXT:
        questions = [_line_question(material, target)]
    else:
        is_open = target.diagnosis is not Diagnosis.INFRASTRUCTURE and set(target.checks) <= set(analysis.unwritten)
        ask = partial(_draft_for_failure, analysis, material, target)
        questions = [_Question(target.title, material.failure(target), ask, drafts=True)] * is_open
    given = _ask(work, model, material, questions, budget, progress) if questions else set()
    if confirmed := [each for each in suggestions(work).confirmed if each.slot in given]:
        take(work, confirmed, progress)
    return bool(confirmed)


def _estimate(model: AnyModel, material: Material, questions: Sequence[_Question], budget: Budget) -> Estimate:
    require_budget(budget)
    attempts, opening = min(budget.attempts, _USUAL_ATTEMPTS), estimate_tokens(material.opening)
    calls = [attempts + each.drafts / 2 for each in questions]
    sent = sum(count * (opening + estimate_tokens(each.text)) for count, each in zip(calls, questions, strict=True))
    usage, price = Usage(round(sent), round(sum(calls) * _USUAL_REPLY)), as_model(model).price
    most = sum(1 + each.drafts for each in questions) * budget.attempts
    dollars = price.of(usage) if price else None
    return Estimate(len(questions), round(sum(calls)), most, usage.tokens, dollars, noun="question")


def _ask(
    work: Workspace,
    model: AnyModel,
    material: Material,
    questions: Sequence[_Question],
    budget: Budget,
    progress: Progress | None,
) -> set[str]:
    """Each answer is saved at once, so that a cancel loses nothing. Returns the slots of the suggestions."""
    if progress is None and isinstance(as_model(model), Model):
        print(_estimate(model, material, questions, budget).sentence, file=sys.stderr)
    allowance, slots = allowance_of(work, model, budget), set()
    notes = [] if questions else ["No rule is unsure, or without a check that it could have."]

    def summarise(done: int) -> None:
        spent = f"Asked {allowance.model.name} {counted(done, 'question')}, for {allowance.cost}."
        left = f"{counted(len(questions) - done + 1, 'question')} to go: {allowance.stopped.rstrip('.')}"
        stopped = [f"It stopped early, with {left}. Ask again to go on."] * bool(allowance.stopped)
        work.store.settings.put("assistant", "\n".join([spent, *stopped, *notes]))
        work.touch()

    summarise(0)
    with progress_bar("Asking the model", progress) as report:
        for done, question in enumerate(questions):
            report(done, len(questions))
            try:
                answers = question.ask(Asker(allowance, material.opening))
            except Unanswered as why:
                answers = [str(why)] * (not allowance.stopped)
            for answer in answers:
                if isinstance(answer, str):
                    notes.append(f"Nothing for {question.about}: {clip(answer, 300)}")
                else:
                    suggest(work, answer)
                    slots.add(answer.slot)
            summarise(done + 1)
            if allowance.stopped:
                break
        report(len(questions), len(questions))
    return slots


def _open_questions(analysis: Analysis, material: Material, rules: Rules) -> list[_Question]:
    if not analysis.rules:
        raise InputError("There are no rules to ask about. Load a prompt first.")
    given = [rules] if isinstance(rules, Rule | str) else rules
    chosen = (
        filter(is_prose, analysis.rules.values()) if given is None else {find_rule(analysis, each) for each in given}
    )
    questions = []
    for rule in by_cost(analysis, chosen):
        if (drafts := _lacks_check(rule, analysis, is_named=given is not None)) or rule.confidence < UNSURE_BELOW:
            text = drafting_question(material.tools(rule.statement) + material.rule(rule))
            ask = partial(_draft_for_rule, analysis, material, rule, drafts)
            questions.append(_Question(f"line {rule.line}", text, ask, drafts))
    if given is None:
        lacking = [each for each in analysis.ranking.failures if each.diagnosis is Diagnosis.MISSING_CONTEXT]
        questions[:0] = [_line_question(material, failure) for failure in lacking[:_MOST_LINES]]
        if len(material.listed) > 1:
            text = opinions.contradiction_question(list(material.listed))
            questions.append(_Question("contradictions", text, partial(_contradictions, analysis, material)))
    return questions


def _lacks_check(rule: Rule, analysis: Analysis, is_named: bool) -> bool:
    """A check that the user switched off stands for their wish to have none."""
    if rule.id in analysis.overruled or rule.id in analysis.rivals or rule.id in analysis.compiled.offers:
        return False
    if rule.condition:  # no check can tell which branch of a template a reply was under
        return False
    if rule.kind in UNCHECKED_KINDS and rule.confidence >= UNSURE_BELOW:
        return False
    checks = [analysis.checks[name] for name in analysis.stats[rule.id].checks]
    sound = [check for check in checks if check.is_written and (check.enabled or check.status != "doubted")]
    return not sound or (is_named and all(check.origin == "rule" and check.covers == "part" for check in sound))


def _draft_for_rule(
    analysis: Analysis, material: Material, rule: Rule, drafts: bool, asker: Asker
) -> list[Suggestion | str]:
    blank = Suggestion(rule, asker.allowance.model.name)
    heading = CheckSpec(name=name_for(rule.statement or rule.text, rule.id), rule=rule.text, line=rule.line)
    tools = material.tools(rule.statement)
    backtest = partial(_feedback, analysis, blank)
    draft = draft_check(asker, tools, material.rule(rule), heading if drafts else None, backtest)
    blank = replace(blank, reason=draft.reason)
    found: list[Suggestion | str] = [replace(blank, kind=draft.kind)] * (rule.confidence < UNSURE_BELOW)
    if draft.check:
        return [*found, replace(blank, checks=(draft.check,), objection=draft.objection)]
    return found or [draft.reason or "the model declined"]


def _draft_for_failure(
    analysis: Analysis, material: Material, failure: Failure, asker: Asker
) -> list[Suggestion | str]:
    """For the rules that it breaks. Only an error can do without one, since any limit catches some failed runs."""
    runs, rules = material.failure(failure), list(material.listed.values())
    behind = [rules[at] for at in opinions.rules_behind(asker, runs, list(material.listed))] if rules else []
    found: list[Suggestion | str] = []
    for rule in (each for each in behind if _lacks_check(each, analysis, is_named=True)):
        try:
            found += _draft_for_rule(analysis, material, rule, True, asker)
        except Unanswered as why:
            found.append(str(why))
    is_error = failure.id != UNEXPLAINED and not failure.is_pattern
    if not is_error or any(isinstance(each, Suggestion) and each.checks for each in found):
        return found or ["the model tied it to no rule that lacks a check"]
    blank = Suggestion(None, asker.allowance.model.name, failure=failure.id)
    place = f"Rule: {shown(f'Avoid what leads to this failure: {failure.title}', 300)}"
    heading = CheckSpec(name=name_for(failure.title, failure.id))
    context = f"{material.tools(failure.title)}{runs}\n"
    draft = draft_check(asker, context, place, heading, partial(_feedback, analysis, blank))
    if draft.check:
        return [*found, replace(blank, reason=draft.reason, checks=(draft.check,), objection=draft.objection)]
    return [*found, draft.reason or "the model declined"]


def _feedback(analysis: Analysis, blank: Suggestion, check: CheckSpec) -> list[str]:
    """What speaks against a draft, with a turn that it may have wronged."""
    (showing,) = try_out(analysis, [replace(blank, checks=(check,))])
    ((probe, tally),) = showing.tried
    runs = analysis.evidence.ledger.read(spread(tally.broken & ~analysis.labels.failed, 1)) if showing.problems else []
    wronged = [f"It rejects this logged turn: {shown(breach_in([probe], run).text, 300)}" for _, run in runs]
    return [*(shown(problem, 400)[1:-1] for problem in showing.problems), *wronged]


def _contradictions(analysis: Analysis, material: Material, asker: Asker) -> list[Suggestion | str]:
    rules, known = list(material.listed.values()), [{rule.id for rule in each.rules} for each in analysis.conflicts]
    return [
        Suggestion(rules[first], asker.allowance.model.name, reason, rival=rules[second])
        for first, second, reason in opinions.find_contradictions(asker, list(material.listed))
        if not any({rules[first].id, rules[second].id} <= ids for ids in known)
    ]


def _line_question(material: Material, failure: Failure) -> _Question:
    runs = material.failure(failure)

    def ask(asker: Asker) -> list[Suggestion | str]:
        line, reason = opinions.missing_line(asker, runs)
        return [Suggestion(None, asker.allowance.model.name, reason, line=line, failure=failure.id) if line else reason]

    return _Question(failure.title, opinions.line_question(runs), ask)


def name_for(words: str, key: str) -> str:
    return "_".join([*(re.findall("[a-z]{1,16}", words.lower())[:5] or ["rule"]), text_key(key)[:4]])
