"""Everything that is learned by reading the runs. Each run is read once for each check, and the outcome is kept."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from functools import cached_property
from typing import Any, Protocol, TypeVar

from prompt2loop.backtest.probes import OutsideChecker, Probe
from prompt2loop.backtest.tallies import Tally, tally_batch
from prompt2loop.records import Progress
from prompt2loop.runs.cost import Costs, costs_of
from prompt2loop.runs.keys import keys_in
from prompt2loop.runs.ledger import Labels, Ledger
from prompt2loop.runs.sets import RunSet, select, set_of, spread, union
from prompt2loop.runs.symptoms import Symptoms

# Raise this when a change to symptoms or tallies makes those that audit files have kept wrong.
_METHOD = 2
_RUNS_READ_FOR_KEYS = 500
_RETESTS_IN_FIRST_BATCH = 25

T = TypeVar("T")


class Cache(Protocol):
    def get(self, key: str) -> Any: ...

    def put_all(self, values: Mapping[str, Any]) -> None: ...


class Evidence:
    """Two threads may scan at once: at worst they do the same work twice."""

    def __init__(self, ledger: Ledger, cache: Cache) -> None:
        self.ledger = ledger
        self._cache = cache
        self._tallies: dict[str, Tally] = {}
        self._kept: dict[str, Any] = {}
        self._labels: tuple[Mapping[str, bool], Labels] | None = None
        self.symptoms = self._saved_symptoms()

    @cached_property
    def costs(self) -> Costs:
        return costs_of(self.ledger)

    @cached_property
    def keys(self) -> set[str]:
        """The keys of replies, arguments and results in runs from across the logs."""
        return {
            key
            for _, run in self.ledger.read(spread(self.ledger.everything, _RUNS_READ_FOR_KEYS))
            for key in keys_in(run)
        }

    def scan(
        self, probes: Sequence[Probe], *, executor: Executor | None = None, progress: Progress | None = None
    ) -> list[Tally]:
        """Bring the symptoms and these checks' tallies up to date, in one pass over the runs that they lack."""
        size = len(self.ledger)
        wanted = {probe.key: probe for probe in probes if probe.key not in self._tallies}
        tallies = {key: self._saved_tally(key) for key in wanted}
        behind = {key: tally for key, tally in tallies.items() if tally.covered < size}
        if behind or self.symptoms.covered < size:
            symptoms = self._saved_symptoms() if self.symptoms.covered < size else None
            start = min([(symptoms or self.symptoms).covered, *(tally.covered for tally in behind.values())])
            # Tallies that stopped at different places start again together.
            if any(tally.covered != start for tally in behind.values()):
                start, behind = 0, {key: Tally() for key in behind}
            self._read(start, [wanted[key] for key in behind], behind, symptoms, executor, progress)
            # A busy machine may be what made a check slow, so that is found out anew each time.
            found: dict[str, Tally | Symptoms] = {key: tally for key, tally in behind.items() if not tally.timed_out}
            if symptoms:
                symptoms.settle(self.costs.amounts)
                found["symptoms"] = self.symptoms = symptoms
            self._cache.put_all({self._key(key): each.to_json() for key, each in found.items()})
        self._tallies.update(tallies | behind)
        return [self._tallies[probe.key] for probe in probes]

    def scan_once(self, probe: Probe, *, executor: Executor | None = None, progress: Progress | None = None) -> Tally:
        """The tally of a check that has no lasting key."""
        tally = Tally()
        self._read(0, [probe], {probe.key: tally}, None, executor, progress)
        return tally

    def kept(self, name: str, find: Callable[[], Any], load: Callable[[Any], T]) -> T:
        """What is found in these very runs, worked out when first asked for. The audit file keeps it, as JSON."""
        if name not in self._kept:
            saved = self._saved(name)
            if not saved or saved["covered"] < len(self.ledger):
                saved = {"covered": len(self.ledger), "found": find()}
                self._cache.put_all({self._key(name): saved})
            self._kept[name] = load(saved["found"])
        found: T = self._kept[name]
        return found

    def labels(self, corrections: Mapping[str, bool]) -> Labels:
        """The user's labels, else the log's, else what an expected answer or a retry implies."""
        known = self._labels
        if known and known[0] == corrections:
            return known[1]
        passed, failed = self._logged_labels
        corrected = self.ledger.positions_of(corrections)
        confirmed = set_of(position for key, position in corrected.items() if corrections[key])
        denied = set_of(position for key, position in corrected.items() if not corrections[key])
        passed, failed = passed & ~denied | confirmed, failed & ~confirmed | denied
        failures = Counter(select(self.ledger.task_key, failed & ~self.outages))
        del failures[None]
        both = failures.keys() & select(self.ledger.task_key, passed)
        labels = Labels(
            passed,
            failed,
            vouched=self._logged_passes & ~denied | confirmed,
            confirmed=confirmed,
            corrected=confirmed | denied,
            flaky=self.ledger.runs_of(both),
            always_fail=sum(failures[task] > 1 for task in failures.keys() - both),
            sometimes_fail=len(both),
        )
        self._labels = dict(corrections), labels
        return labels

    @property
    def outages(self) -> RunSet:
        return self.showing({"outage"})

    def showing(self, families: Collection[str]) -> RunSet:
        """The runs with a symptom of their own, not a tool's, from one of these families."""
        groups = self.symptoms.groups.values()
        return union(group.runs for group in groups if group.family in families and not group.in_tool)

    @cached_property
    def _logged_passes(self) -> RunSet:
        return self.ledger.labelled(True)

    @cached_property
    def _logged_labels(self) -> tuple[RunSet, RunSet]:
        passed, failed = self._logged_passes, self.ledger.labelled(False)
        failed |= (self.showing({"wrong answer"}) | self.ledger.retried) & ~passed
        return passed | self.symptoms.right & ~failed, failed

    def _read(
        self,
        start: int,
        probes: list[Probe],
        tallies: dict[str, Tally],
        symptoms: Symptoms | None,
        executor: Executor | None,
        progress: Progress | None,
    ) -> None:
        by_source: dict[str | OutsideChecker, list[Probe]] = defaultdict(list)
        for probe in probes:
            by_source[probe.code].append(probe)
        work = [(source, [probe.position for probe in group]) for source, group in by_source.items()]
        in_order = [tallies[probe.key] for group in by_source.values() for probe in group]

        def batches() -> Iterator[tuple[Any, ...]]:
            for first, runs in self.ledger.batches(start):
                if symptoms:
                    symptoms.add(first, runs)
                if progress:
                    progress(first - start, len(self.ledger) - start)
                if work:
                    yield (
                        work,
                        runs,
                        _RETESTS_IN_FIRST_BATCH if first == start else 1,
                        {number for number, tally in enumerate(in_order) if tally.timed_out},
                    )

        results = _on_executor(executor, batches()) if executor else (tally_batch(*batch) for batch in batches())
        for found in results:
            for tally, later in zip(in_order, found, strict=True):
                tally.extend(later)
        if progress:
            progress(len(self.ledger) - start, len(self.ledger) - start)

    def _key(self, name: str) -> str:
        return f"{_METHOD}.{self.ledger.generation}.{name}"

    def _saved(self, name: str) -> Any:
        saved = self._cache.get(self._key(name)) if len(self.ledger) else None
        return saved if saved and saved["covered"] <= len(self.ledger) else None

    def _saved_symptoms(self) -> Symptoms:
        return Symptoms.from_json(saved) if (saved := self._saved("symptoms")) else Symptoms()

    def _saved_tally(self, key: str) -> Tally:
        return Tally.from_json(saved) if (saved := self._saved(key)) else Tally()


def _on_executor(executor: Executor, batches: Iterator[tuple[Any, ...]]) -> Iterator[list[Tally]]:
    """Results in order. `Executor.map` would read every batch into memory before the first result came back."""
    most_waiting = max(64, 2 * (os.cpu_count() or 1))
    waiting: deque[Future[list[Tally]]] = deque()
    try:
        for batch in batches:
            waiting.append(executor.submit(tally_batch, *batch))
            while waiting and (waiting[0].done() or len(waiting) >= most_waiting):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()
