"""What an audit knows at one moment. It never changes, so any thread may read it while the next one is being made."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from prompt2loop.analysis.catalogue import Catalogue, KnownCheck
from prompt2loop.analysis.compiled import CompiledPrompt
from prompt2loop.analysis.coverage import counts_of, coverage_of
from prompt2loop.analysis.decisions import UNCHECKED_KINDS, Decisions, conflict_key
from prompt2loop.analysis.edits import Edit, without_checks
from prompt2loop.analysis.patterns import FoundPattern, find_patterns
from prompt2loop.analysis.results import CheckState, LogSummary, Origin, RuleStats
from prompt2loop.analysis.summary import StoredLogs, summarise
from prompt2loop.backtest import Standing, Tally, doubts_about, standing_of
from prompt2loop.backtest.probes import Probe
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.form import described
from prompt2loop.diagnose import UNEXPLAINED, Health, Ranking, Witness, check_failure_id, health_of, rank_failures
from prompt2loop.prompts.kinds import weigh_evidence
from prompt2loop.records import CheckSpec, Conflict, Declined, Kind, Progress, Relation, Rule, Run
from prompt2loop.runs.sets import union

_OUTLIVED = "Its rule has changed or left the prompt. It stays as it was written; switch it off if it is out of date."


class Analysis:
    """Creating one runs any checks that have not yet seen the logs. All else is worked out when it is first read."""

    def __init__(
        self,
        compiled: CompiledPrompt,
        evidence: StoredLogs,
        decisions: Decisions,
        edit: Edit | None,
        trusted: bool,
        progress: Progress | None = None,
        last: "Analysis | None" = None,
    ) -> None:
        self.compiled = compiled
        self.evidence = evidence
        self.decisions = decisions
        self.edit = edit
        self.trusted = trusted
        made_from = compiled, decisions.written, decisions.stubs, edit if trusted else None
        self.catalogue: Catalogue = (
            last.catalogue if last and last.catalogue.made_from == made_from else Catalogue(*made_from)
        )
        self.probes = self.catalogue.probes(bool(len(evidence.ledger)))
        tallies = evidence.scan(list(self.probes.values()), progress=progress)
        self.tallies: dict[str, Tally] = defaultdict(Tally, zip(self.probes, tallies, strict=True))
        self.labels = evidence.labels(decisions.runs)

    def given(
        self, decisions: Decisions, compiled: CompiledPrompt | None = None, progress: Progress | None = None
    ) -> "Analysis":
        """What the audit would know with other decisions. Nothing is changed."""
        return Analysis(compiled or self.compiled, self.evidence, decisions, self.edit, self.trusted, progress, self)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {rule.id: self._decided(rule) for rule in self.compiled.rules}

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """Those of wording, and those of meaning that the user has approved."""
        found = {conflict_key(conflict): conflict for conflict in self.compiled.conflicts}
        for key, reason in self.decisions.contradictions.items():
            if len(rules := tuple(rule for rule in self.compiled.rules if rule.id in key.split())) == 2:
                found[key] = Conflict(Relation.CONTRADICTION, rules, reason)
        return [replace(each, rules=tuple(self.rules[rule.id] for rule in each.rules)) for each in found.values()]

    @cached_property
    def overruled(self) -> dict[str, Rule]:
        """The rule that each loser of a contradiction lost to."""
        return {
            rule.id: self.rules[winner]
            for conflict in self._contradictions
            if (winner := self.decisions.winners.get(conflict_key(conflict))) in self.rules
            for rule in conflict.rules
            if rule.id != winner
        }

    @cached_property
    def rivals(self) -> dict[str, list[Rule]]:
        """For each rule in a contradiction that is still open, the rules against it."""
        rivals: dict[str, list[Rule]] = defaultdict(list)
        for conflict in self._contradictions:
            standing = [rule for rule in conflict.rules if rule.id not in self.overruled and not self._waived(rule.id)]
            for rule in standing:
                rivals[rule.id] += [other for other in standing if other is not rule]
        return {rule: others for rule, others in rivals.items() if others}

    @cached_property
    def doubts(self) -> dict[str, list[str]]:
        found = {name: self.doubts_about(probe, self.tallies[name]) for name, probe in self.probes.items()}
        return defaultdict(list, found)

    def doubts_about(self, probe: Probe, tally: Tally) -> list[str]:
        return doubts_about(probe, tally, self.evidence, self.labels, self.compiled.text)

    @cached_property
    def checks(self) -> dict[str, CheckState]:
        checks = {name: self._state_of(entry) for name, entry in self.catalogue.entries.items()}
        for name, stub in self.decisions.stubs.items():
            rules = tuple(self.rules[rule] for rule in stub["rules"] if rule in self.rules)
            if rules or not stub["rules"] or name in self.probes:  # an empty stub goes when its rule does
                checks[name] = self._state_of_python(name, stub["rule"], rules)
        for name, probe in self.probes.items():
            if name not in checks:
                checks[name] = self._state_of_python(name, probe.rule, ())
        return checks

    @property
    def enabled(self) -> list[CheckState]:
        return [check for check in self.checks.values() if check.enabled]

    @cached_property
    def logs(self) -> LogSummary:
        broken = union(self.tallies[spec.name].broken for spec in self.compiled.plan.checks)
        return summarise(self.evidence, self.labels, self.compiled.text, broken)

    @cached_property
    def stats(self) -> dict[str, RuleStats]:
        checks = defaultdict(list)
        for check in self.checks.values():
            for rule in check.rules:
                checks[rule.id].append(check)
        return {rule.id: self._stats_of(rule, checks[rule.id]) for rule in self.rules.values()}

    @cached_property
    def ranking(self) -> Ranking:
        made_for = {name: stub["failure"] for name, stub in self.decisions.stubs.items()}
        made_for |= {name: entry.failure for name, entry in self.catalogue.entries.items()}
        scaffolded = defaultdict(list)
        witnesses: list[Witness] = []
        for check in self.checks.values():
            failure = made_for.get(check.name)
            if failure == check_failure_id(check.name):  # a pattern, whose check now speaks for itself
                failure = ""
            if failure:
                scaffolded[failure].append(check.name)
            # A check that was made for an error is not a second failure beside it.
            if check.name in self.probes and (not failure or failure == UNEXPLAINED):
                witnesses.extend(self._witness(check))
        return rank_failures(
            self.evidence,
            self.labels,
            witnesses,
            prompt=self.compiled.text,
            rules=self.rules,
            index=self.compiled.index,
            dollars_each=self.decisions.costs,
            scaffolded=scaffolded,
            patterns=self._offered,
        )

    @property
    def patterns(self) -> list[FoundPattern]:
        return find_patterns(self.compiled, self.evidence, self.probes)

    @cached_property
    def health(self) -> Health:
        causes = {failure.title: self.ranking.runs[failure.id] for failure in self.ranking.failures}
        return health_of(self.evidence.ledger, self.labels, self.evidence.outages, causes)

    @property
    def unwritten(self) -> list[str]:
        """The stubs that nobody has filled in."""
        return [name for name, check in self.checks.items() if not check.is_written]

    def specs(self, *, enabled: bool) -> list[CheckSpec]:
        return [check.spec for check in self.checks.values() if check.spec and check.enabled is enabled]

    @cached_property
    def generated_source(self) -> str:
        return self.catalogue.source({check.name for check in self.enabled})

    @cached_property
    def checker(self) -> Checker:
        source = self.edit.applied_to(self.generated_source) if self.edit and self.trusted else self.generated_source
        off = [check for check in self.checks.values() if not check.enabled]
        declined = [
            *(each for each in self.compiled.plan.declined if not self.catalogue.checks_of.get(each.rule)),
            *(Declined(rule.id, each.note) for each in off for rule in each.rules),
        ]
        specs = [spec for spec in self.specs(enabled=True) if spec.name not in self.catalogue.edited]
        checker = Checker(source, specs, declined)
        if unwanted := {check.name for check in off} & {check.name for check in checker.checks}:
            return Checker(without_checks(source, unwanted), specs, declined)
        return checker

    def labelled_runs(self, progress: Progress | None = None) -> Iterator[Run]:
        """Every run, with the audit's verdict in place of the log's."""
        for first, runs in self.evidence.ledger.batches():
            if progress:
                progress(first, len(self.evidence.ledger))
            yield from (replace(run, passed=self.labels.of(position)) for position, run in enumerate(runs, first))

    @property
    def _contradictions(self) -> list[Conflict]:
        return [conflict for conflict in self.conflicts if conflict.relation is Relation.CONTRADICTION]

    def _decided(self, rule: Rule) -> Rule:
        names = [name for name in self.catalogue.checks_of.get(rule.id, ()) if not self.doubts[name]]
        if rule.id in self.decisions.kinds:
            kind = Kind(self.decisions.kinds[rule.id])
            checkable = kind is Kind.FEEDBACK or (kind is Kind.CONTEXT and (rule.checkable or bool(names)))
            return replace(
                rule, kind=kind, checkable=checkable, reason=f"You marked it as {kind.label}.", confidence=1.0
            )
        if names and rule.kind in UNCHECKED_KINDS:
            rule = replace(rule, kind=Kind.FEEDBACK, checkable=True, reason="Its check shows that code can judge it.")
        elif names and not rule.checkable:
            rule = replace(rule, checkable=True)
        tallies = [self.tallies[name] for name in names]
        broken, judged = union(tally.broken for tally in tallies), union(tally.judged for tally in tallies)
        return weigh_evidence(rule, breaches=broken.bit_count(), chances=judged.bit_count())

    def _waived(self, rule: str) -> bool:
        return self.decisions.kinds.get(rule) in UNCHECKED_KINDS

    def _standing(self, name: str) -> Standing:
        return standing_of(self.tallies[name], self.doubts[name])

    def _state_of(self, entry: KnownCheck) -> CheckState:
        spec, objection = entry.spec, self._objection(entry.spec)
        return CheckState(
            spec.name,
            described(spec),
            spec.quote,
            tuple(self.rules[rule] for rule in spec.rules),
            entry.origin,
            enabled=not objection,
            note=objection or (_OUTLIVED if entry.outlived else entry.note),
            status=self._standing(spec.name),
            level=spec.level,
            covers=spec.covers,
            outlived=entry.outlived,
            spec=spec,
            edited=spec.name in self.catalogue.edited,
        )

    def _state_of_python(self, name: str, rule: str, rules: tuple[Rule, ...]) -> CheckState:
        """A function of the user's own, or a stub for one. It is on until they switch it off."""
        is_stub, enabled = name not in self.probes, self.decisions.checks.get(name, True)
        outlived = bool(self.edit and name not in self.decisions.stubs and self.edit.was_generated(name))
        offer = next((self.compiled.offers[each.id] for each in rules if each.id in self.compiled.offers), None)
        note = _OUTLIVED * outlived
        if is_stub and offer:  # a command never enters the checker, which runs on every logged reply
            note = f"A command decides this rule. Adapt this, and give it to a loop: {offer.source}"
        elif is_stub:
            note = "It cannot judge until you fill in its function."
        origin: Origin = "stub" if is_stub else "user"
        state = CheckState(name, rule or name, rule, rules, origin, enabled, note, self._standing(name))
        return replace(state, outlived=outlived, edited=not is_stub)

    def _objection(self, spec: CheckSpec) -> str:
        """Why a check is off, or nothing. Not even the user can switch on both sides of a contradiction."""
        choice = self.decisions.checks.get(spec.name)
        if choice is False:
            return "You switched it off."
        for rule in spec.rules:
            if rule in self.overruled:
                return f"Its rule lost to line {self.overruled[rule].line}."
            for rival in self.rivals.get(rule, ()):
                if not choice or any(map(self.decisions.checks.get, self.catalogue.checks_of.get(rival.id, ()))):
                    return f"Its rule contradicts line {rival.line}. Choose which of the two wins."
        if choice:
            return ""
        if spec.rules and all(map(self._waived, spec.rules)):
            return f"You marked its rule as {self.decisions.kinds[spec.rules[0]]}."
        return " ".join(self.doubts[spec.name])

    def _witness(self, check: CheckState) -> Iterator[Witness]:
        disputed = any(rule.id in self.rivals for rule in check.rules) and check.name not in self.decisions.checks
        if check.enabled or (disputed and check.status != "doubted"):
            caveat = "" if check.enabled else check.note
            note = check.note if check.origin == "data" and not check.quote else ""
            yield Witness(
                self.probes[check.name], self.tallies[check.name], check.description, check.rules, caveat, note
            )

    def _offered(self) -> Iterator[Witness]:
        """The patterns that are not yet checks of the audit's, and that the backtest does not doubt."""
        for learned, probe, tally, compared in self.patterns:
            if probe.name not in self.checks and not self.doubts_about(probe, tally):
                rules = tuple(self.rules[rule] for rule in probe.spec.rules) if probe.spec else ()
                yield Witness(probe, tally, learned.spec.description, rules, learned=learned.note, compared=compared)

    def _stats_of(self, rule: Rule, checks: list[CheckState]) -> RuleStats:
        counts = counts_of([self.tallies[check.name] for check in checks if check.enabled or check.status != "doubted"])
        declined = self.compiled.declined.get(rule.id, "")
        if not checks and rule.id in self.compiled.offers:
            declined = "A command decides it: see audit.commands."
        coverage, why = coverage_of(rule, checks, declined, bool(len(self.evidence.ledger)))
        return RuleStats(
            rule,
            self.compiled.tokens[rule.id],
            "broken" if counts["breaches"] else "never broken" if counts["chances"] else "never tested",
            coverage,
            why,
            **counts,
            checks=tuple(check.name for check in checks),
            pinned=rule.id in self.decisions.pinned,
            relabelled=rule.id in self.decisions.kinds,
            overruled=rule.id in self.overruled,
        )
