"""The Rules step: each rule's kind, and the user's decisions on it."""

from dataclasses import replace
from pathlib import Path
from typing import overload

from prompt2loop.audit.decisions import conflict_key, from_toml, parse_kind
from prompt2loop.audit.lookup import find_conflict, find_rule
from prompt2loop.audit.results import RuleStats
from prompt2loop.audit.workspace import Change, Step
from prompt2loop.decoding import read_text
from prompt2loop.records import Conflict, FilePath, InputError, Kind, Rule
from prompt2loop.tables import Table


class RulesStep(Step):
    @property
    def rules(self) -> Table[Rule]:
        """In the prompt's order. Your corrections outrank the logs' evidence, which outranks the wording."""
        return Table(self._work.analysis.rules.values())

    @property
    def conflicts(self) -> Table[Conflict]:
        return Table(self._work.analysis.conflicts)

    @overload
    def rule_stats(self) -> Table[RuleStats]: ...

    @overload
    def rule_stats(self, rule: Rule | str) -> RuleStats: ...

    def rule_stats(self, rule: Rule | str | None = None) -> RuleStats | Table[RuleStats]:
        """The tokens, breaches and chances to be breached of one rule, or of every rule."""
        analysis = self._work.analysis
        return Table(analysis.stats.values()) if rule is None else analysis.stats[find_rule(analysis, rule).id]

    def relabel(self, rule: Rule | str, kind: Kind | str | None) -> None:
        """Correct a rule's kind, or take the correction back with None. Judgement and filler get no check."""
        with self._work.change() as change:
            found = find_rule(change.current, rule)
            change.description = f"relabel line {found.line}"
            change.decide("kinds", {found.id: None if kind is None else str(parse_kind(kind))})
            if change.decisions.kinds.get(found.id) in (Kind.JUDGEMENT, Kind.FILLER):
                forget_switching_on(change, found)

    def pin(self, rule: Rule | str, pinned: bool = True) -> None:
        """Keep a rule in the prompt, whatever a study finds."""
        with self._work.change() as change:
            found = find_rule(change.current, rule)
            change.description = f"{'pin' if pinned else 'unpin'} line {found.line}"
            change.decide("pinned", {found.id: True if pinned else None})

    def resolve(self, conflict: Conflict, winner: Rule | str | None) -> None:
        """Say which rule of a conflict stands. None opens the question again."""
        with self._work.change() as change:
            found = find_conflict(change.current, conflict)
            chosen = None if winner is None else find_rule(change.current, winner)
            lines = " and ".join(str(rule.line) for rule in found.rules)
            if chosen and chosen not in found.rules:
                raise InputError(f"The conflict is between lines {lines}. Its winner must be one of conflict.rules.")
            change.description = f"settle the conflict of lines {lines}"
            change.decide("winners", {conflict_key(found): chosen and chosen.id})
            for rule in found.rules:
                forget_switching_on(change, rule)

    def winner(self, conflict: Conflict) -> Rule | None:
        analysis = self._work.analysis
        return analysis.rules.get(analysis.decisions.winners.get(conflict_key(conflict), ""))

    @property
    def can_undo(self) -> bool:
        return bool(self._work.store.history.names())

    def undo(self) -> str | None:
        """Take back the last decision or edit, and say what it was. None if there is nothing to undo."""
        return self._work.undo()

    def save_decisions(self, path: FilePath) -> None:
        """Write the decisions as TOML. An existing file is replaced only if it is a file of decisions."""
        target = Path(path).expanduser()
        if target.is_file() and target.stat().st_size:
            try:
                from_toml(read_text(target), target.name, [])
            except InputError:
                raise InputError(f"{path} exists and is not a file of decisions. Give another name.") from None
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(self._work.analysis.decisions_text, encoding="utf-8", newline="\n")
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}. Give another path.") from error

    def load_decisions(self, path: FilePath) -> list[str]:
        """Add the decisions in a TOML file to the audit's own. Returns the decided rules that the prompt lacks."""
        text = read_text(path)
        with self._work.change("load decisions") as change:
            loaded, lost = from_toml(text, str(path), change.current.compiled.rules)
            loaded = replace(loaded, stubs=loaded.stubs | change.decisions.stubs)  # ours have their examples
            for table, values in vars(loaded).items():
                change.decide(table, values)
        return lost


def forget_switching_on(change: Change, rule: Rule) -> None:
    """The later decision, on the rule, outranks an earlier one on its checks."""
    names = change.current.compiled.checks_of.get(rule.id, ())
    change.decide("checks", {name: None for name in names if change.decisions.checks.get(name)})
