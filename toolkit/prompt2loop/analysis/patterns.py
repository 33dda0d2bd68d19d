"""Patterns that set the unexplained failures apart from passed runs, learned once for a prompt and its logs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from prompt2loop.analysis.compiled import CompiledPrompt, text_key
from prompt2loop.authors.evidence import Learned, learn_checks
from prompt2loop.backtest import Evidence, Probe, Tally, doubts_about
from prompt2loop.backtest.probes import probes_for
from prompt2loop.backtest.tallies import tally_probes
from prompt2loop.checks.form import fields_of, restored
from prompt2loop.runs.ledger import Ledger
from prompt2loop.runs.sets import RunSet, pack, select, set_of, spread, union, unpack

# Past these, only a sample of a log is compared with the patterns, so that they never hold up an audit.
_MOST_UNEXPLAINED_TURNS, _MOST_OTHER_TURNS = 5000, 2000
_BATCH = 250


class FoundPattern(NamedTuple):
    learned: Learned
    probe: Probe
    tally: Tally
    compared: RunSet


def find_patterns(compiled: CompiledPrompt, evidence: Evidence, probes: Mapping[str, Probe]) -> list[FoundPattern]:
    """No decision enters into them, so none has to wait for the learner, and every reader of a file gets the same."""
    ledger = evidence.ledger

    def learn() -> list[dict[str, Any]]:
        labels = evidence.labels({})
        worded = [probes[spec.name] for spec in compiled.plan.checks if spec.name in probes]
        explained = union(
            tally.broken
            for probe, tally in zip(worded, evidence.scan(worded), strict=True)
            if not doubts_about(probe, tally, evidence, labels, compiled.text)
        )
        bad = labels.failed & ~explained & ~union(each.runs for each in evidence.symptoms.groups.values())
        found = learn_checks(ledger, bad, labels.passed, compiled.rules, compiled.text)
        if not found:
            return []
        others = _within(ledger, ledger.everything & ~bad, _MOST_OTHER_TURNS)
        positions = sorted([*_within(ledger, bad, _MOST_UNEXPLAINED_TURNS), *others])
        return [
            {**vars(each), "spec": fields_of(each.spec), "tally": tally.to_json(), "compared": pack(set_of(positions))}
            for each, tally in zip(found, _tallies(found, ledger, positions), strict=True)
        ]

    def load(saved: list[dict[str, Any]]) -> list[FoundPattern]:
        specs = [restored(each["spec"]) for each in saved]
        tied = probes_for([compiled.quotes.tied(spec) or spec for spec in specs])
        return [
            FoundPattern(
                Learned(spec, each["caught"], each["failed"], each["rejected"], each["good"], tuple(each["logged"])),
                probe,
                Tally.from_json(each["tally"]),
                unpack(each["compared"]),
            )
            for each, spec, probe in zip(saved, specs, tied, strict=True)
        ]

    return evidence.kept(f"patterns.{text_key(compiled.text)}", learn, load)


def _within(ledger: Ledger, runs: RunSet, turns: int) -> list[int]:
    return spread(runs, runs.bit_count() * turns // max(sum(select(ledger.turns, runs)), 1))


def _tallies(found: list[Learned], ledger: Ledger, positions: list[int]) -> list[Tally]:
    probes, tallies = probes_for([each.spec for each in found]), [Tally() for _ in found]
    for start in range(0, len(positions), _BATCH):
        runs = [run for _, run in ledger.read(positions[start : start + _BATCH])]
        for tally, later in zip(tallies, tally_probes(probes, runs, 1), strict=True):
            tally.extend(later)
    return [tally.placed(positions) for tally in tallies]
