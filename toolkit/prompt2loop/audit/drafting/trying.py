"""Try a draft of a check on the logs, without adding it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from time import monotonic
from typing import Any, Literal

from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.audit.checks import admitted
from prompt2loop.audit.drafting.logged_turns import LoggedTurn, closeness, turn_in
from prompt2loop.audit.workspace import Workspace
from prompt2loop.backtest import CheckResult, Probe, Tally
from prompt2loop.backtest.probes import probes_for
from prompt2loop.backtest.scoring import result_of
from prompt2loop.backtest.tallies import tally_probes
from prompt2loop.checks.form import check_from
from prompt2loop.checks.functions import FieldError
from prompt2loop.records import CheckSpec, InputError, Progress, Run
from prompt2loop.runs.ledger import Ledger
from prompt2loop.runs.sets import select, set_of

RunGroup = Literal["caught", "rejected", "flagged", "unjudged", "missed", "applies", "all"]

_BATCH, _RETESTS = 20, 5
_TESTS = ("require", "schema", "builtin")
_NOT_IN_THE_VERDICT = {"name", "rule", "say", "passes", "fails"}


@dataclass(frozen=True)
class TriedCheck:
    """What a draft makes of the logs. `result` is None while a mistake keeps it from running."""

    errors: dict[str, str]  # by field
    result: CheckResult | None
    tried: int  # runs; fewer than `total` are a sample from across the logs
    total: int
    failed: int  # of the runs that were tried
    passed: int
    runs: Mapping[RunGroup, Sequence[int]] = field(repr=False)  # ids; "missed" are failed runs that it lets through
    # Takes a run's id and a turn's number, by default the turn that shows most of the check.
    turn: Callable[[int, int | None], LoggedTurn] = field(repr=False, compare=False)


def try_check(
    work: Workspace, /, *, seconds: float = math.inf, progress: Progress | None = None, **fields: Any
) -> TriedCheck:
    """Backtest the fields of the form, on as many runs as `seconds` allow. Nothing is added, and no mistake raises.

    A draft that does not yet say what it requires still shows where it applies.
    """
    analysis, deadline = work.analysis, monotonic() + seconds
    evidence, labels, ledger = analysis.evidence, analysis.labels, analysis.evidence.ledger
    spec, errors = _as_far_as_valid(analysis, fields)
    probe = probes_for([spec])[0] if spec else None
    tally, order, near = Tally(), list[int](), dict[int, int]()
    for positions, runs in _batches(ledger):
        order += positions
        if probe:
            tally.extend(tally_probes([probe], runs, 0 if tally.judged else _RETESTS)[0])
        else:
            near |= dict(zip(positions, map(partial(closeness, str(fields.get("rule"))), runs), strict=True))
        if progress:
            progress(len(order), len(ledger))
        if tally.timed_out or monotonic() > deadline:
            break
    tally = tally.placed(order)
    tried = set_of(order) & ~evidence.outages
    groups: dict[RunGroup, int] = {
        "caught": tally.broken & labels.failed,
        "rejected": tally.broken & labels.passed,
        "flagged": tally.broken & ~labels.failed & ~labels.passed,
        "unjudged": tally.unjudged,
        "missed": tried & labels.failed & ~tally.broken,
        "applies": tally.judged | tally.unjudged,
    }
    ids = {name: list(select(ledger.id, runs)) for name, runs in groups.items()}
    everything = sorted(select(range(len(ledger)), tried), key=lambda position: -near.get(position, 0))
    return TriedCheck(
        errors,
        result_of(probe, tally, evidence, labels, analysis.compiled.text) if probe else None,
        tried=len(order),
        total=len(ledger),
        failed=(tried & labels.failed).bit_count(),
        passed=(tried & labels.passed).bit_count(),
        runs={**ids, "all": [ledger.id[position] for position in everything]},
        turn=partial(_turn, analysis, None if tally.timed_out else probe, fields),
    )


def kept_drafts(work: Workspace) -> dict[str, Any]:
    """The checks that were left unsaved in the editor, by what each is for."""
    return dict(work.store.settings.get("check drafts", {}))


def keep_draft(work: Workspace, subject: str, draft: Mapping[str, Any] | None) -> None:
    """Hold an unsaved check through a restart; None lets it go. It is only data, and changes no figure."""
    kept = kept_drafts(work)
    if kept.get(subject) != draft:
        work.store.settings.put("check drafts", {key: each for key, each in (kept | {subject: draft}).items() if each})


def _as_far_as_valid(analysis: Analysis, given: Mapping[str, Any]) -> tuple[CheckSpec | None, dict[str, str]]:
    """Each wrong field is set aside in turn, so that one mistake hides neither the others nor the figures."""
    fields, errors = dict(given), dict[str, str]()
    while True:
        try:
            spec = admitted(analysis, check_from(fields))
            break
        except FieldError as error:
            name = error.field.partition(".")[0]
            is_last = name in errors or name in ("each", "let")  # the other fields would seem to misspell their names
            errors.setdefault(name, str(error).removeprefix(f"`{name}`: "))
            if is_last:
                return None, errors
            fields[name] = {"name": "draft check", "require": "True"}.get(name)
    is_begun = not any(given.get(name) for name in _TESTS) and bool(spec.each or spec.when)
    if errors.keys() - _NOT_IN_THE_VERDICT - ({"require"} if is_begun else set()):
        return None, errors
    return replace(spec, passes=(), fails=()) if is_begun else spec, errors


def _batches(ledger: Ledger) -> Iterator[tuple[list[int], list[Run]]]:
    """In a shuffled order, the same each time, so that stopping after any of them leaves a fair sample."""
    order = Random(0).sample(range(len(ledger)), len(ledger))
    for start in range(0, len(order), _BATCH):
        read = ledger.read(order[start : start + _BATCH])
        yield [position for position, _ in read], [run for _, run in read]


def _turn(
    analysis: Analysis, probe: Probe | None, fields: Mapping[str, Any], run: int, number: int | None = None
) -> LoggedTurn:
    ledger = analysis.evidence.ledger
    if (position := ledger.position_of(run)) is None:
        raise InputError(f"There is no run {run!r}. Give one of the ids in `runs`.")
    [(_, found)] = ledger.read([position])
    return turn_in(replace(found, passed=analysis.labels.of(position)), number, probe, fields)
