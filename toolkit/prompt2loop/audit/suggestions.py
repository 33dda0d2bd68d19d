"""The one list of suggestions: any author adds to it, the backtest judges its checks, and the user decides."""

import ast
import hashlib
import json
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from prompt2loop.analysis.results import Origin
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.analysis.versions import with_line
from prompt2loop.audit.checks import take_checks
from prompt2loop.audit.editing import edit_checker, trusted
from prompt2loop.audit.workspace import Change, Workspace
from prompt2loop.backtest import Probe, Standing, Tally, standing_of
from prompt2loop.backtest.drafts import doubts_about_draft
from prompt2loop.backtest.probes import probes_for
from prompt2loop.checks.files import write_checks
from prompt2loop.checks.form import fields_of, restored
from prompt2loop.records import CheckSpec, InputError, Kind, Progress, Rule
from prompt2loop.runs.sets import union
from prompt2loop.tables import Table


@dataclass(frozen=True, repr=False)
class Suggestion:
    """One of: `checks`, a rule's `kind`, a `rival` that contradicts the rule, or a `line` that the prompt lacks."""

    rule: Rule | None
    model: str  # who suggests it: a model's name, or "the logs"
    reason: str = ""
    kind: Kind | None = None
    checks: tuple[CheckSpec, ...] = field(default=(), repr=False)
    rival: Rule | None = None
    line: str = ""
    failure: str = ""  # the id of the one that it is for
    origin: Origin = "model"
    objection: str = ""  # what its author found against it
    standing: Standing | None = None  # of checks, on the logs as they are now
    backtest: str = ""  # the figures, and whatever speaks against it
    status: Literal["open", "approved", "dismissed", "failed"] = "open"
    # Audit files of format 1 hold plain sentences, which are now `checks` too, and Python with a good and a bad reply.
    sentences: tuple[str, ...] = ()
    code: str = ""
    examples: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def id(self) -> str:
        """Made from the content, so that approving by id approves exactly what was shown."""
        content = [self.rule and self.rule.id, self.kind, self.sentences, self.code]
        if not (self.kind or self.sentences or self.code):
            content += [self.rival and self.rival.id, self.line, json.dumps(list(map(fields_of, self.checks)))]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:20]

    @property
    def slot(self) -> str:
        """A newer suggestion takes the place of one with the same."""
        about = self.rule.id if self.rule else self.failure
        if self.checks and self.origin != "model":
            return f"{about} {self.origin} {self.checks[0].name}"
        return f"{about} {'kind' if self.kind else self.rival.id if self.rival else 'line' if self.line else 'check'}"

    @property
    def pair(self) -> str:
        """The `conflict_key` of its rule and the rival."""
        return " ".join(sorted(each.id for each in (self.rule, self.rival) if each))

    @property
    def subject(self) -> str:
        if self.origin == "data" and not self.rule:
            return f"Pattern: {self.checks[0].description}"
        return f"Line {self.rule.line}: {self.rule.statement or self.rule.text}" if self.rule else self.failure

    @property
    def proposal(self) -> str:
        if self.kind:
            return f"Mark it as {self.kind.label}."
        if self.rival:
            return f"It contradicts line {self.rival.line}: {self.rival.statement or self.rival.text}"
        if self.line:
            return f"Add to the prompt: {self.line}"
        said = "".join(f"# {sentence}\n" for sentence in self.sentences)
        return (self.code or said + write_checks(self.checks).partition("\n\n")[2]).rstrip()

    def to_json(self) -> dict[str, Any]:
        rules = {"rule": self.rule and self.rule.id, "rival": self.rival and self.rival.id}
        saved = {each.name: getattr(self, each.name) for each in fields(self)}
        return saved | rules | {"checks": [fields_of(spec) for spec in self.checks]}

    @classmethod
    def from_json(cls, saved: dict[str, Any], rules: Mapping[str, Rule]) -> "Suggestion":
        """Raises KeyError if the prompt has lost its rule."""
        read: dict[str, Any] = {name: saved.get(name) and rules[saved[name]] for name in ("rule", "rival")}
        read |= {"kind": saved["kind"] and Kind(saved["kind"]), "sentences": tuple(saved["sentences"])}
        read["checks"] = tuple(map(restored, saved["checks"]))
        return cls(**saved | read)

    def __repr__(self) -> str:
        details = "\n".join(filter(None, (self.reason, self.proposal, self.backtest)))
        state = ", ".join(filter(None, (self.status, self.standing, f"from {self.model}")))
        return f"{self.subject} ({state})\n{textwrap.indent(details, '    ')}"


class Suggestions(Table[Suggestion]):
    """In the prompt's order. `summary` says what the last call of a model cost, and what it left undone."""

    def __init__(self, suggestions: Iterable[Suggestion] = (), *, summary: str = "") -> None:
        super().__init__(suggestions)
        self.summary = summary or "No model has been asked."

    @property
    def confirmed(self) -> list[Suggestion]:
        """The open checks that the backtest confirms, which `audit.approve()` takes all at once."""
        return [each for each in self if each.status == "open" and each.standing == "confirmed"]

    def __repr__(self) -> str:
        return "\n\n".join([self.summary, *map(repr, self)])


class Showing(NamedTuple):
    """How a suggestion's checks fare."""

    standing: Standing
    figures: str
    problems: list[str]
    tried: list[tuple[Probe, Tally]]


_SHOWINGS: WeakKeyDictionary[Analysis, dict[str, Showing]] = WeakKeyDictionary()


def suggestions(work: Workspace) -> Suggestions:
    """What a model or the logs suggest. Each check has its backtest on the logs as they are now."""
    analysis = work.analysis
    found = [_as_it_stands(each, analysis) for each in _saved(work)]
    known = _SHOWINGS.setdefault(analysis, {})
    new = [each for each in found if each.checks and each.id not in known]
    known.update(zip((each.id for each in new), try_out(analysis, new), strict=True))
    judged = [_judged(each, known[each.id]) if each.checks else each for each in found]
    judged.sort(key=lambda each: each.rule.start if each.rule else len(analysis.compiled.text))
    return Suggestions(judged, summary=work.store.settings.get("assistant", ""))


def _saved(work: Workspace) -> list[Suggestion]:
    rules, found = work.analysis.rules, []
    for saved in work.store.suggestions.values():
        with suppress(KeyError):
            found.append(Suggestion.from_json(saved, rules))
    return found


def suggest(work: Workspace, suggestion: Suggestion) -> None:
    """The one way into the list. What the user has decided on the very same suggestion stands."""
    same = next((each for each in _saved(work) if each.id == suggestion.id), suggestion)
    _save(work, replace(suggestion, status=same.status))


def approve(
    work: Workspace,
    suggestion: Suggestion | str | None = None,
    approved: bool = True,
    *,
    progress: Progress | None = None,
) -> None:
    """Take a suggestion, or dismiss it with False. With none given, take every confirmed check, as one step of undo."""
    listed, name = suggestions(work), suggestion.id if isinstance(suggestion, Suggestion) else suggestion
    chosen = listed.confirmed if name is None else [each for each in listed if each.id == name][:1]
    if name is not None and not chosen:
        raise InputError(f"There is no suggestion {name!r}. Give one of audit.suggestions, or its id.")
    if approved:
        take(work, [each for each in chosen if each.status != "approved"], progress)
    elif any(each.status == "approved" for each in chosen):
        raise InputError("It is approved already. Take that back with audit.undo(), or switch its check off.")
    else:
        for each in chosen:
            _save(work, replace(each, status="dismissed"))


def take(work: Workspace, chosen: Sequence[Suggestion], progress: Progress | None) -> None:
    for each in chosen:
        if each.code:
            _take_code(work, each, progress)
    with work.change("approve a suggestion" if len(chosen) == 1 else "approve suggestions", progress) as change:
        for each in chosen:
            _apply(change, each)
    for each in chosen:
        _save(work, replace(each, status="approved"))


def try_out(analysis: Analysis, proposed: Sequence[Suggestion]) -> list[Showing]:
    """The backtest of checks that the audit does not have, in one pass over the logs."""
    every = [spec for each in proposed for spec in each.checks]
    probes = probes_for([replace(spec, name=f"draft_{at}") for at, spec in enumerate(every)])  # theirs may clash
    tried = zip(probes, analysis.evidence.scan(probes), strict=True)
    return [_showing(analysis, each, list(islice(tried, len(each.checks)))) for each in proposed]


def _showing(analysis: Analysis, suggestion: Suggestion, tried: list[tuple[Probe, Tally]]) -> Showing:
    labels, prompt, rule, problems = analysis.labels, analysis.compiled.text, suggestion.rule, []
    for probe, tally in tried:
        problems += analysis.doubts_about(probe, tally)
        if suggestion.origin == "model" and not suggestion.sentences:
            around = prompt[max(0, rule.start - 400) : rule.end + 400] + " ".join(rule.headings) if rule else ""
            problems += doubts_about_draft(probe, tally, labels, around)
    broken, judged = (union(getattr(tally, name) for _, tally in tried) for name in ("broken", "judged"))
    shown_in = None if rule else analysis.ranking.runs.get(suggestion.failure)
    if shown_in is not None and not broken & shown_in:
        problems.append("It rejects none of the runs that show the failure.")
    others = analysis.evidence.ledger.everything & ~labels.failed & ~labels.passed
    groups = {"failed runs": labels.failed, "passed runs": labels.passed, "runs with no verdict": others}
    parts = [f"{(broken & runs).bit_count():,} of {runs.bit_count():,} {name}" for name, runs in groups.items() if runs]
    figures = f"It rejects {', '.join(parts)}." if judged else "No logged turn gave it a chance."
    widest = max((tally for _, tally in tried), key=lambda each: each.judged)
    return Showing(standing_of(widest, problems), figures, problems, tried)


def _judged(suggestion: Suggestion, showing: Showing) -> Suggestion:
    text = " ".join(filter(None, [showing.figures, *showing.problems, suggestion.objection]))
    return replace(suggestion, standing="doubted" if suggestion.objection else showing.standing, backtest=text)


def _apply(change: Change, suggestion: Suggestion) -> None:
    rule, note = suggestion.rule, f"From {suggestion.model}. {suggestion.reason}".strip()
    take_checks(change, suggestion.checks, suggestion.origin, note=note, failure=suggestion.failure)
    for name in change.current.unwritten if suggestion.checks else ():
        stub = change.current.decisions.stubs[name]
        if rule.id in stub["rules"] if rule else suggestion.failure == stub["failure"] != "":
            change.decide("stubs", {name: None})
    if rule and suggestion.kind:
        change.relabel(rule, suggestion.kind)
    if suggestion.rival:
        change.decide("contradictions", {suggestion.pair: suggestion.reason or note})
    if blank := re.search("<[^<>]+>", suggestion.line):
        raise InputError(f"The line has a blank. Put the fact in place of {blank[0]}, and give it to add_context.")
    if suggestion.line:
        change.prompt = with_line(change.prompt, suggestion.line)


def _take_code(work: Workspace, suggestion: Suggestion, progress: Progress | None) -> None:
    """Python that an audit file of format 1 holds becomes an edit of the user's own, which runs it."""
    if not trusted(work) or work.store.settings.get("draft"):
        raise InputError("The checker has an edit that is untrusted or does not load. Trust, mend or drop it first.")
    assert suggestion.rule
    name = f"drafted_{suggestion.rule.id}".replace("-", "_")
    with work.change("scaffold a check", progress) as change:
        change.decide(
            "stubs", {name: {"rule": suggestion.rule.statement, "rules": [suggestion.rule.id], "failure": ""}}
        )
    lines = (source := work.analysis.checker.source).replace("\r\n", "\n").split("\n")
    stub = next(node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef) and node.name == name)
    lines[stub.lineno - 1 : stub.end_lineno] = [suggestion.code.replace("def drafted(", f"def {name}(", 1).rstrip()]
    edit_checker(work, "\n".join(lines), progress=progress)


def _as_it_stands(suggestion: Suggestion, analysis: Analysis) -> Suggestion:
    """Undo, or a later decision, may have taken an approved one out again."""
    rule, decisions = suggestion.rule, analysis.decisions
    if rule and suggestion.kind:
        holds = decisions.kinds.get(rule.id) == suggestion.kind
    elif rule and suggestion.code:
        holds = any(name in analysis.catalogue.edited for name in analysis.stats[rule.id].checks)
    elif suggestion.checks:
        holds = all(spec.name in analysis.catalogue.entries for spec in suggestion.checks)
    else:
        holds = suggestion.pair in decisions.contradictions if rule else suggestion.line in analysis.compiled.text
    return replace(suggestion, status="open") if suggestion.status == "approved" and not holds else suggestion


def _save(work: Workspace, suggestion: Suggestion) -> None:
    work.store.suggestions.put(suggestion.slot, suggestion.to_json())
    work.touch()
